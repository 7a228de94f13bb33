package recordpath

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

type editFunc func(*Evaluator, []*Field) error

func setTo(v record.Value) editFunc {
	return func(e *Evaluator, fields []*Field) error {
		for _, f := range fields {
			if err := e.Set(f, v, nil); err != nil {
				return err
			}
		}
		return nil
	}
}

func renameBy(name func(string) string) editFunc {
	return func(e *Evaluator, fields []*Field) error {
		names := make([]string, len(fields))
		for i, f := range fields {
			names[i] = name(f.Name)
		}
		return e.Rename(fields, names)
	}
}

var (
	remove    = (*Evaluator).Remove
	setX      = setTo(record.String("x"))
	everyEdit = []editFunc{remove, setX, setTo(record.Null()), setTo(record.Long(1 << 40)), renameBy(func(s string) string { return s + "_" })}
)

func TestEdits(t *testing.T) {
	for _, c := range []struct {
		before, path string
		edit         editFunc
		want         string
	}{
		{`{"map":{"a":1}}`, "/map['a', 'b', 'c']", setX, `{map:{a:"x",b:"x",c:"x"}}`},
		{`{"a":[[1,2]]}`, "/a[0][1]", setX, `{a:[[1,"x"]]}`},
		{`{"a":1}`, "/x/y/z", setX, `{a:1,x:{y:{z:"x"}}}`},
		{`{"a":1}`, "/x/y", setTo(record.Null()), `{a:1}`},
		{`{"a":1,"b":{}}`, "/*/c", setX, `{a:1,b:{c:"x"}}`},
		{`{"a":1.5,"b":true,"c":1}`, "/*", setTo(record.String("2")), `{a:2.0,b:"2",c:2}`},
		{`{"a":1}`, "count(/a)", setX, "computed value"},
		{`{"a":1}`, "/", setX, "only a record"},
		{`{"map":{"a":1,"b":2,"c":3}}`, "/map['a', 'c', 'z']", remove, `{map:{b:2}}`},
		{`{"a":[[1,2],[3,4]]}`, "/a[*][*]", remove, `{a:[[],[]]}`},
		{`{"a":[[1,2,3]]}`, "/a[0, 0][0, 0]", remove, `{a:[[2,3]]}`},
		{`{"a":{"b":1},"map":{"c":{"d":1},"e":2},"f":1}`, "//*", remove, `{}`},
		{`{"a":{"x":1},"aa":2}`, "//*", renameBy(func(s string) string { return s + s }), `{aa:{xx:1},aaaa:2}`},
		{`{"a":1,"b":2}`, "/*", renameBy(strings.NewReplacer("a", "b", "b", "a").Replace), `{a:2,b:1}`},
	} {
		r, e := parse(t, c.before), new(Evaluator)
		fields, err := e.Select(MustCompile(c.path), r)
		if err == nil {
			err = c.edit(e, fields)
		}
		if got := canonical(record.Nested(r)); err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s on %s gave %s, %v; want %s", c.path, c.before, got, err, c.want)
		}
	}
}

func TestSetCopies(t *testing.T) {
	r, e := parse(t, `{"a":{"n":1}}`), new(Evaluator)
	for _, step := range []struct {
		path string
		edit editFunc
	}{{"/a/self", setTo(r.Values[0])}, {"/a/n", setX}} {
		fields, _ := e.Select(MustCompile(step.path), r)
		if err := step.edit(e, fields); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := canonical(record.Nested(r)), `{a:{n:"x",self:{n:1}}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRemovingFromANullRecordChangesItsType(t *testing.T) {
	r, e := parse(t, `{"a":{"b":{"secret":1,"open":2}}}`), new(Evaluator)
	r.Values[0] = record.Null()
	fields, _ := e.Select(MustCompile("/a/b/secret"), r)
	if err := e.Remove(fields); err != nil {
		t.Fatal(err)
	}
	if left := r.Schema.Fields[0].Type.Schema.Fields[0].Type.Schema.Fields; len(left) != 1 || left[0].Name != "open" {
		t.Errorf("the fields left are %v", left)
	}
}

func TestARemovedFieldDoesNotComeBackAsItsDefault(t *testing.T) {
	s := record.NewSchema(record.Field{Name: "a", Type: record.KindString.Type(), Default: record.String("default")})
	checkShapeHolds(t, []record.Record{{Schema: s, Values: []record.Value{record.String("kept")}}, {Schema: s.Without(0)}})
}

// flatten lists the scalars in a value, each with the way to it.
func flatten(way string, v record.Value) (all []string) {
	if r := v.Record(); r != nil {
		for i, value := range r.Values {
			all = append(all, flatten(way+"/"+r.Schema.Fields[i].Name, value)...)
		}
	}
	for _, element := range v.Array() {
		all = append(all, flatten(way+"[]", element)...)
	}
	for _, entry := range v.Map() {
		all = append(all, flatten(way+"["+entry.Key+"]", entry.Value)...)
	}
	if !v.IsNull() && !holdsOthers(v) {
		text := v.String()
		if v.Kind().IsNumber() && strings.Contains(text, ".") && !strings.Contains(text, "E") {
			text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		all = append(all, way+"="+text)
	}
	slices.Sort(all)
	return all
}

// checkShapeHolds checks that no value is lost or changed on the way to the schema of some records.
func checkShapeHolds(t interface{ Fatalf(string, ...any) }, records []record.Record) {
	var shape Shape
	if err := shape.Add(records); err != nil {
		t.Fatalf("%v", err)
	}
	aligner := record.Aligner{Schema: shape.Schema()}
	for _, r := range records {
		values, err := aligner.Align(r)
		if err != nil {
			t.Fatalf("%v does not fit: %v", record.Nested(&r), err)
		}
		for i, f := range aligner.Schema.Fields {
			if values[i].IsNull() && !f.Nullable {
				t.Fatalf("%s is null, and required", f.Name)
			}
		}
		got, want := flatten("", record.Nested(&record.Record{Schema: aligner.Schema, Values: values})), flatten("", record.Nested(&r))
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestShapeOfRandomRecords(t *testing.T) {
	paths := []string{"/*", "//*", "/*/*", "/*[*]", "/*[0]", "/added", "/*/added", "/*[*]/added", "//*[. > 0]"}
	rapid.Check(t, func(t *rapid.T) {
		var kinds recordtest.Shape
		schema := kinds.Schema(t)
		records := kinds.Records(t, schema)
		var untouched Shape
		if err := untouched.Add(records); err != nil || len(records) > 0 && untouched.Schema() != schema {
			t.Fatalf("records that fit their schema gave another, or %v", err)
		}
		var e Evaluator
		for i := range records {
			e.Reset()
			fields, err := e.Select(MustCompile(rapid.SampledFrom(paths).Draw(t, "path")), &records[i])
			if err != nil {
				t.Fatal(err)
			}
			if err := everyEdit[rapid.IntRange(0, len(everyEdit)-1).Draw(t, "edit")](&e, fields); err != nil && !strings.Contains(err.Error(), "bytes") {
				t.Fatal(err)
			}
		}
		checkShapeHolds(t, records)
	})
}
