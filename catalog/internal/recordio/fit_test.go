package recordio

import (
	"strings"
	"testing"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// object makes a record of pairs of name and value, as a format with no schema would.
func object(pairs ...any) *record.Record {
	r := record.New(record.NewSchema())
	for i := 0; i < len(pairs); i += 2 {
		r.Set(pairs[i].(string), pairs[i+1].(record.Value))
	}
	return &r
}

func TestFit(t *testing.T) {
	schema, err := avroschema.Parse(`{"type":"record","name":"r","fields":[
		{"name":"id","type":"int","aliases":["key"]},
		{"name":"unit","type":["string","null"],"default":"kg"},
		{"name":"lines","type":["null",{"type":"array","items":{"type":"record","name":"l","fields":[{"name":"n","type":"long"}]}}]}]}`)
	if err != nil {
		t.Fatal(err)
	}
	one, text := record.Int(1), record.String
	lines := func(pairs ...any) record.Value { return record.Array([]record.Value{record.Nested(object(pairs...))}) }
	for _, c := range []struct {
		opts record.ReadOptions
		raw  *record.Record
		want string
	}{
		{raw: object("key", text("007"), "x", one), want: "{id=7, unit=kg}"},
		{raw: object("id", one, "key", text("2"), "unit", record.Null()), want: "{id=1, unit=null}"},
		{raw: object(), want: `field "id": it has no value`},
		{raw: object("id", text("7.5")), want: `field "id": "7.5" cannot be read as int`},
		{raw: object("id", one, "lines", lines("m", one)), want: `field "lines[0]/n": it has no value`},
		{record.ReadOptions{KeepUnknown: true}, object("x", one, "id", one, "lines", lines("n", one, "m", one)), "lines=[MapRecord[{n=1, m=1}]], x=1}"},
		{record.ReadOptions{KeepUnfit: true}, object("lines", lines("n", text("many"))), "{unit=kg, lines=[MapRecord[{n=many}]]}"},
		{record.ReadOptions{Uncoerced: true}, object("id", text("007")), "{id=007,"},
		{record.ReadOptions{Only: func(name string) bool { return name == "unit" }}, object("id", text("x")), "{unit=kg}"},
	} {
		r, err := (&Fit{Options: c.opts}).Record(*c.raw, schema, new(record.Arena))
		got := record.Nested(&r).String()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
