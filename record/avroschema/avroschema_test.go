package avroschema

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/twmb/avro"
	"pgregory.net/rapid"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

func withField(field string) string {
	return `{"type":"record","name":"r","fields":[{"name":"f",` + field + `}]}`
}

func TestTypesAndDefaults(t *testing.T) {
	for field, want := range map[string]string{
		`"type":"int","default":7`:                                                                          "int=7",
		`"type":["null","long"],"default":null`:                                                             "long?",
		`"type":["null","string"],"default":"x"`:                                                            "string?=x",
		`"type":"null"`:                                                                                     "string?",
		`"type":["int","null","string"]`:                                                                    "int or string?",
		`"type":"double","default":"NaN"`:                                                                   "double=NaN",
		`"type":"bytes","default":"a\u00ff"`:                                                                "bytes=a\xff",
		`"type":{"type":"string","logicalType":"uuid"}`:                                                     "uuid",
		`"type":{"type":"string","logicalType":"date"}`:                                                     "string",
		`"type":{"type":"long","logicalType":"local-timestamp-millis"}`:                                     "long",
		`"type":{"type":"long","logicalType":"timestamp-micros"},"default":5000`:                            "timestamp=5",
		`"type":{"type":"bytes","logicalType":"decimal","precision":4,"scale":2},"default":"ÿ"`:             "decimal(4,2)=-0.01",
		`"type":{"type":"fixed","name":"x","size":1,"logicalType":"decimal","precision":3}`:                 "bytes",
		`"type":{"type":"enum","name":"e","symbols":["A","B"]},"default":"B"`:                               "enum=B",
		`"type":{"type":"map","values":{"type":"array","items":"int"}},"default":{"k":[1,2]}`:               "map of array of int={k=[1, 2]}",
		`"type":{"type":"record","name":"n","fields":[{"name":"a","type":"int","default":1}]},"default":{}`: "record=MapRecord[{a=1}]",
	} {
		s, err := Parse(withField(field))
		if err != nil {
			t.Fatalf("%s: %v", field, err)
		}
		f := s.Fields[0]
		got := f.Type.String()
		if f.Nullable {
			got += "?"
		}
		if !f.Default.IsNull() {
			got += "=" + f.Default.String()
		}
		if got != want {
			t.Errorf("%s is %q, want %q", field, got, want)
		}
		if rebuilt, err := Parse(Text(record.NewSchema(f))); err != nil || !rebuilt.Equal(s) {
			t.Errorf("%s came back as %s: %v", field, Text(record.NewSchema(f)), err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		" ":                                       "it is empty",
		"{\n\"type\":\nrecord}":                   "line 3: it is not JSON",
		`{"type":"record"`:                        "not JSON",
		`"int" "int"`:                             "more follows",
		`"int"`:                                   "must be that of a record",
		`{"type":"record","name":"r"}`:            `"fields"`,
		withField(`"type":"strng"`):               `field "f": there is no type "strng"`,
		withField(`"type":["int","int"]`):         "int twice",
		withField(`"type":[["int"]]`):             "holds another",
		withField(`"type":"int","default":"1"`):   `default "1" does not suit`,
		withField(`"type":"int"},{"name":"f"`):    `"f" twice`,
		withField(`"type":` + withField(`"a":1`)): "defined twice",
		withField(`"type":{"type":"array"}`):      `needs "items"`,
		strings.Repeat("[", 100_000):              "nests more than",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v, want %s", text, err, want)
		}
	}
}

const linked = `/* a list */ {"name": "a.b.Node", "aliases": ["Old"], "type": "record", "doc": "see http://x", "fields": [
	{"name": "first name", "aliases": ["n"], "type": {"type": "string"}, "order": "ascending"}, // any name will do
	{"name": "kind", "type": {"type": "enum", "name": "K", "namespace": "c", "symbols": ["A"]}},
	{"name": "next", "default": null, "type": ["null", "a.b.Node", "c.K"]}]}`

func TestRecursionCommentsAndSpelling(t *testing.T) {
	s, err := Parse(linked)
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"type":"record","name":"Node","namespace":"a.b","doc":"see http://x","fields":[{"name":"first name","type":"string","aliases":["n"]},` +
		`{"name":"kind","type":{"type":"enum","name":"K","namespace":"c","symbols":["A"]}},{"name":"next","type":["null","Node","c.K"],"default":null}],"aliases":["Old"]}`
	if again, _ := Parse(linked); again != s || s.Fields[2].Type.Choices[0].Schema != s || s.Index("n") != 0 || s.Subject != "Node" || Text(s) != want {
		t.Errorf("got %s", Text(s))
	}
	if n, _ := Shared.Tree(linked); n.Validate() == nil {
		t.Error("a name with a space is valid")
	}
	if _, err := avro.Parse(Text(s.With("more", record.KindInt.Type()))); err != nil {
		t.Errorf("an edited schema that holds itself: %v", err)
	}
}

func TestBuiltSchemasAreLegal(t *testing.T) {
	field := func(name string, t *record.Type) record.Field { return record.Field{Name: name, Type: t} }
	for want, s := range map[string]*record.Schema{
		`{"name":"a_b_1","type":"int","aliases":["a b"]},{"name":"a_b","type":"string"}`: record.NewSchema(field("a b", record.KindShort.Type()), field("a_b", record.KindBigInt.Type())),
		`"type":["int","string"]`:  record.NewSchema(field("f", record.ChoiceOf(record.KindInt.Type(), record.KindDate.Type()))),
		`"items":["int","string"]`: record.NewSchema(field("f", record.ChoiceOf(record.ArrayOf(record.KindInt.Type()), record.ArrayOf(record.KindString.Type())))),
		`"name":"_st_xType"`:       record.NewSchema(field("1st", record.NewSchema(field("x", record.NewSchema().Type())).Type())),
		`"timestamp-nanos"`:        record.NewSchema(field("f", &record.Type{Kind: record.KindTimestamp, Unit: time.Nanosecond})),
	} {
		if _, err := avro.Parse(Text(s)); err != nil || !strings.Contains(Text(s), want) {
			t.Errorf("got %s, want %s: %v", Text(s), want, err)
		}
	}
}

func TestRandomSchemasComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := recordtest.Shape{}.Schema(t)
		n, err := Shared.Tree(Text(s))
		theirs, theirErr := avro.Parse(Text(s))
		if err != nil || theirErr != nil || !n.Type.Schema.Equal(s) || string(n.Canonical()) != string(theirs.Canonical()) {
			t.Fatalf("%s: %v, %v", Text(s), err, theirErr)
		}
	})
}

func TestTimestampsKeepTheWholeRange(t *testing.T) {
	for _, name := range []string{"timestamp-millis", "timestamp-micros", "timestamp-nanos"} {
		n := logical(Long, name)
		for _, x := range []int64{math.MinInt64, -1, 0, 1_700_000_000_123, math.MaxInt64} {
			v, _ := n.FromLong(x)
			if back, err := n.ToLong(v); back != x || err != nil {
				t.Errorf("%s %d came back as %d: %v", name, x, back, err)
			}
		}
	}
	if _, err := logical(Long, "timestamp-nanos").ToLong(record.Timestamp(time.Date(2300, 1, 1, 0, 0, 0, 0, time.UTC))); err == nil {
		t.Error("the year 2300 fits in nanoseconds")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(linked)
	f.Add(withField(`"type":{"type":"map","values":["r",{"type":"fixed","name":"x","size":2,"logicalType":"decimal","precision":3}]},"default":{"a":"ab"}`))
	f.Fuzz(func(t *testing.T, text string) {
		n, err := parse(text, nil)
		if err != nil {
			return
		}
		if again, err := parse(n.String(), nil); err != nil || !again.Same(n) {
			t.Fatalf("%s does not come back: %v", n, err)
		}
		if s, err := n.Schema(); err == nil {
			if _, err := parse(build(s).String(), nil); err != nil {
				t.Fatalf("%s: %v", build(s), err)
			}
		}
	})
}
