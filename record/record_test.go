package record_test

import (
	"slices"
	"strconv"
	"testing"

	"runnel.example/runnel/record"
)

var text, number = record.KindString.Type(), record.KindInt.Type()

func TestRecordsEditedAlikeShareASchema(t *testing.T) {
	var arena record.Arena
	s := record.NewSchema(record.Field{Name: "a", Type: text})
	first, second := arena.Record(s), arena.Record(s)
	second.Set("a", record.String("kept"))
	first.Set("b", record.Int(1))
	second.Set("b", record.Int(2))
	if first.Schema != second.Schema || len(s.Fields) != 1 || second.Get("a").Text() != "kept" {
		t.Errorf("the records are %v and %v", record.Nested(&first), record.Nested(&second))
	}
	kept := second.Clone()
	second.Remove(0)
	arena.Reset()
	if got := record.Nested(&kept).String(); got != "MapRecord[{a=kept, b=2}]" {
		t.Errorf("the clone is %s", got)
	}
}

func TestAligner(t *testing.T) {
	to := record.NewSchema(
		record.Field{Name: "id", Type: number, Aliases: []string{"key"}},
		record.Field{Name: "city", Type: text, Default: record.String("Oslo")},
	)
	from := record.NewSchema(record.Field{Name: "other", Type: text}, record.Field{Name: "key", Type: text})
	a := record.Aligner{Schema: to}
	want := []record.Value{record.Int(7), record.String("Oslo")}
	for _, r := range []record.Record{
		{Schema: from, Values: []record.Value{record.String("x"), record.String("7")}},
		{Schema: to, Values: []record.Value{record.String("7"), {}}},
		{Schema: to, Values: want},
	} {
		before := r.Clone()
		if got, err := a.Align(r); err != nil || !slices.EqualFunc(got, want, record.Value.Equal) || !r.Equal(before) {
			t.Errorf("%v gave %v, %v", before.Values, got, err)
		}
		if n := testing.AllocsPerRun(10, func() { _, _ = a.Align(r) }); n > 0 {
			t.Errorf("%v takes %v allocations", r.Values, n)
		}
	}
}

func TestSchemasThatHoldThemselvesCompareAndMerge(t *testing.T) {
	list := func() *record.Schema {
		return record.Define(record.Identity{}, func(self *record.Schema) []record.Field {
			return []record.Field{{Name: "next", Type: self.Type(), Nullable: true}}
		})
	}
	if a, b := list(), list(); !a.Equal(b) || record.MergeSchemas(a, b) != a || a.Equal(b.With("x", text)) {
		t.Error("two lists differ, or a longer one does not")
	}
}

func TestUniqueNames(t *testing.T) {
	names := []string{"qty", "item", "qty", "qty_1", "qty"}
	if record.UniqueNames(names); !slices.Equal(names, []string{"qty", "item", "qty_2", "qty_1", "qty_3"}) {
		t.Errorf("got %v", names)
	}
}

func TestASchemaSharesEditsAgainAfterAFloodOfNames(t *testing.T) {
	s, text := record.NewSchema(), record.KindString.Type()
	edited := func() *record.Schema { return s.With("a", text).With("b", text) }
	for i := range 2 * record.MaxFields {
		s.With(strconv.Itoa(i), text)
	}
	edited() // which may be the one that finds the family full
	if first, second := edited(), edited(); first != second {
		t.Error("records that are edited alike each get a schema")
	}
}
