package infer

import (
	"math/big"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/expression/javatime"
	_ "runnel.example/runnel/internal/rapidseed"
	"runnel.example/runnel/record"
)

var formats = record.Formats{Date: javatime.MustCompile("yyyy-MM-dd")}

func TestColumns(t *testing.T) {
	for texts, want := range map[string]string{
		"":                         "string",
		"1 -2":                     "int",
		"1 2147483648":             "long",
		"123456789012345678901":    "string",
		"12345 00731":              "string",
		"1.5 3 12345.67 .5":        "float",
		"-1.5":                     "double",
		"19999999.99":              "double",
		"0.5 16777217":             "double",
		"0.30000000000000004":      "double",
		"123456789012345678.91 .1": "decimal(20,2)",
		"0.5 9007199254740993":     "decimal(17,1)",
		"1.200 950,5":              "string",
		"true FALSE":               "boolean",
		"1 n/a":                    "int or string",
		"1e5 +1 1. - . 1,5 1.2.3":  "string",
		"2027-01-31":               "date",
		"2027-01-31 2027-02-31":    "date or string",
	} {
		var n Node
		for text := range strings.FieldsSeq(texts) {
			n.AddText(text, formats)
		}
		if got := n.Type().String(); got != want {
			t.Errorf("%q is %s, want %s", texts, got, want)
		}
	}
}

func TestNoValueChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringMatching(`-?[0-9]{1,20}(\.[0-9]{1,12})?|[a-c]|[0-9]{1,2}[eE][0-9]`), 1, 4).Draw(t, "texts")
		var n Node
		for _, text := range texts {
			n.AddText(text, formats)
		}
		for _, text := range texts {
			v, err := formats.Convert(record.String(text), n.Type())
			same := v.String() == text
			if v.Kind().IsNumber() && !strings.ContainsAny(text, "eE") {
				before, _ := new(big.Rat).SetString(text)
				after, _ := new(big.Rat).SetString(v.String())
				same = before.Cmp(after) == 0
			}
			if err != nil || !same {
				t.Fatalf("%s as %s is %s, %v", text, n.Type(), v, err)
			}
		}
	})
}

func TestNestedRecordsMerge(t *testing.T) {
	var root Node
	add := func() {
		root.Field("id").AddKind(record.KindInt)
		root.Field("lines").Elem().Field("qty").AddText("2", formats)
		root.Field("id").AddValue(record.Long(1))
		root.Field("lines").Elem().Field("note")
	}
	add()
	s, err := root.Schema()
	line := record.NewSchema(record.Field{Name: "qty", Type: record.KindInt.Type(), Nullable: true}).With("note", record.KindString.Type())
	if want := record.NewSchema().With("id", record.KindLong.Type()).With("lines", record.ArrayOf(line.Type())); err != nil || !s.Equal(want) {
		t.Errorf("got %v, %v", s.Fields, err)
	}
	if n := testing.AllocsPerRun(10, add); n > 0 {
		t.Errorf("known places take %v allocations", n)
	}
}

func TestTooManyNames(t *testing.T) {
	var root Node
	for i := range record.MaxFields + 1 {
		root.Field(strconv.Itoa(i))
	}
	if _, err := root.Schema(); err == nil {
		t.Error("the schema was accepted")
	}
}
