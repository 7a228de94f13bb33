package jolt

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/expression/jsontext"
	"runnel.example/runnel/record"
)

func transformed(operation, spec, input string) (string, error) {
	transform, err := Compile(operation, spec)
	if err != nil {
		return "", err
	}
	var w Workspace
	doc, err := w.Parse(input)
	if err == nil {
		doc, err = transform.Apply(&w, doc)
	}
	var p jsontext.Printer
	if err == nil {
		err = doc.Print(&p)
	}
	return string(p.Out), err
}

var examples = []struct{ operation, spec, input, want string }{
	{Shift, `{"*-*-*":"&(0,3).&(0,1)"}`, `{"é--b-c":1}`, `^{"c":{"é":1}}$`},
	{Shift, `{"a":"x[@(1,i)]"}`, `{"a":1,"i":2}`, `^{"x":\[null,null,1\]}$`},
	{Shift, `{"a":"x[@(1,i)]"}`, `{"a":1,"i":2000000000}`, `very large array index`},
	{Shift, `{"*":"&(0,1)"}`, `{"a":1}`, `asks for star 1`},
	{Shift, `{"a":{"b":"x[y]"}}`, `{}`, `^"a": "b": the path "x\[y\]": \[y\] is no index`},
	{Shift, `{"a|b":"x","b":"y"}`, `{}`, `given twice`},
	{Shift, "/* a\ncomment */ {\"a\" 1}", `{}`, `line 2, column 17`},
	{Default, `{"a":1}`, `[]`, `the document is an array`},
	{Remove, `{"*":{"a":""}}`, `[{"a":1,"b":2,"b":3}]`, `^\[{"b":3}\]$`},
	{Cardinality, `{"*":{"@":"MANY"}}`, `[1,[2]]`, `^\[\[1\],\[2\]\]$`},
	{ModifyOverwrite, `{"a":"@(1)"}`, `{"b":1}`, `^{"b":1,"a":{"b":1}}$`},
	{ModifyOverwrite, `{"a":{"*":1}}`, `{"a":"x"}`, `neither an object nor an array`},
	{ModifyOverwrite, `{"a":"=uuid","b":"=nowEpochMillis"}`, `{}`, `^{"a":"[-0-9a-f]{36}","b":\d{13}}$`},
	{ModifyOverwrite, `{"a":"=multiply(@(0),@(0))"}`, `{"a":5000000000}`, `^{"a":25000000000000000000}$`},
	{ModifyOverwrite, `{"a":"=multiplyAndRound(1,@(0),2)"}`, `{"a":123456789012345678.91}`, `^{"a":246913578024691357.8}$`},
	{Chain, `[{"operation":"sort"},{"operation":"shfit"}]`, `{}`, `^step 2: there is no operation "shfit"`},
}

func TestResultsAndErrors(t *testing.T) {
	for _, e := range examples {
		got, err := transformed(e.operation, e.spec, e.input)
		if err != nil {
			got = err.Error()
		}
		if !regexp.MustCompile(e.want).MatchString(got) {
			t.Errorf("%s %s on %s gives %s, want %s", e.operation, e.spec, e.input, got, e.want)
		}
	}
}

func TestWideObjectsKeepTheirOrder(t *testing.T) {
	var input, want []string
	for i := range 50_000 {
		if input = append(input, fmt.Sprintf(`"k%d":%d`, i*7919%50_000, i)); i != 0 {
			want = append(want, input[i])
		}
	}
	const spec = `[{"operation":"shift","spec":{"*":"&"}},{"operation":"remove","spec":{"k0":""}},{"operation":"default","spec":{"k1":0,"k0":0}}]`
	got, err := transformed(Chain, spec, "{"+strings.Join(input, ",")+"}")
	if err != nil || got != "{"+strings.Join(want, ",")+`,"k0":0}` {
		t.Errorf("got %.80s, %v", got, err)
	}
}

func TestMovedValuesKeepTheirKinds(t *testing.T) {
	transform, err := Compile(Shift, `{"*":"&"}`)
	if err != nil {
		t.Fatal(err)
	}
	in := record.New(record.NewSchema())
	for i, v := range []record.Value{
		record.Long(1), record.Float(0.1), record.Date(3), record.Timestamp(time.Unix(4, 5)), record.Null(),
		record.Bytes([]byte{0xff}), record.Textual(record.KindDecimal, "1.50"), record.Array([]record.Value{record.Int(1)}),
	} {
		in.Set(fmt.Sprint("f", i), v)
	}
	var w Workspace
	doc, err := transform.Apply(&w, w.FromRecord(&in))
	if err != nil {
		t.Fatal(err)
	}
	if out, err := new(Recorder).Append(nil, doc); err != nil || len(out) != 1 || !out[0].Equal(in) {
		t.Errorf("got %v, %v", out, err)
	}
}

// FuzzTransform checks that nothing panics, and that every result is JSON.
func FuzzTransform(f *testing.F) {
	for _, e := range examples {
		f.Add(e.operation, e.spec, e.input)
	}
	for name := range functions {
		f.Add(ModifyOverwrite, `{"*":"=`+name+`(2,@(1,a),'b')","c?":["=`+name+`","^x"]}`, `{"a":1.5,"c":["x","y",1,null]}`)
	}
	f.Fuzz(func(t *testing.T, operation, spec, input string) {
		if out, err := transformed(operation, spec, input); err == nil && len(out) < record.MaxDepth {
			parsed(t, new(Workspace), out)
		}
	})
}

// order returns a chain, and a function that runs it on a document of 2 KB.
func order(t testing.TB) (size int, run func()) {
	transform, err := Compile(Chain, `[
		{"operation":"shift","spec":{"id":"order.id","user":{"*":"buyer.&"},"items":{"*":{"price":["lines[&1].price","prices[]"],"*":"lines[&1].&"}}}},
		{"operation":"modify-overwrite","spec":{"buyer":{"name":"=concat(@(1,first),' ',@(1,last))"},"total":"=doubleSum(@(1,prices))","count":"=size(@(1,lines))"}}]`)
	if err != nil {
		t.Fatal(err)
	}
	const item = `{"sku":"ab-123456","quantity":3,"price":19.25,"title":"A fairly long description of the thing that was ordered, as shops write them","gift":false}`
	input := `{"id":123456,"user":{"first":"Ann","last":"Lee"},"items":[` + strings.Repeat(item+",", 12) + item + `]}`
	var w Workspace
	var p jsontext.Printer
	return len(input), func() {
		w.Reset()
		doc, err := transform.Apply(&w, parsed(t, &w, input))
		if p.Out = p.Out[:0]; err != nil || doc.Print(&p) != nil {
			t.Fatal("the order was not transformed:", err)
		}
	}
}

func TestOnlyNewTextIsAllocated(t *testing.T) {
	_, run := order(t)
	for range 10 { // until the workspace has grown
		run()
	}
	if n := testing.AllocsPerRun(100, run); n > 2 {
		t.Errorf("%v allocations for a document", n)
	}
}

func BenchmarkChain(b *testing.B) {
	size, run := order(b)
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		run()
	}
}
