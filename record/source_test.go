package record

import "testing"

func TestAnyEditDropsTheSource(t *testing.T) {
	inner, outer := NewSchema(Field{Name: "n"}), NewSchema(Field{Name: "s"}, Field{Name: "list"}, Field{Name: "map"}, Field{Name: "sourced"}, Field{Name: "plain"})
	for name, edit := range map[string]func(r *Record){
		"value":        func(r *Record) { r.Values[0] = String("b") },
		"element":      func(r *Record) { r.Values[1].Array()[0] = Int(2) },
		"key":          func(r *Record) { r.Values[2].Map()[0].Key = "other" },
		"entry":        func(r *Record) { r.Values[2].Map()[0].Value = Null() },
		"nested":       func(r *Record) { r.Values[3].Record().Values[0] = Long(1) },
		"nested plain": func(r *Record) { r.Values[4].Record().Values[0] = Int(2) },
		"nested name":  func(r *Record) { r.Values[4].Record().Schema = NewSchema(Field{Name: "m"}) },
		"added":        func(r *Record) { r.Set("new", Null()) },
		"removed":      func(r *Record) { r.Remove(4) },
	} {
		var a Arena
		nested := func() Record { return Record{Schema: inner, Values: []Value{Int(1)}} }
		r := a.WithSource(Record{Schema: outer, Values: []Value{
			String("a"), Array([]Value{Int(1)}), Map([]Entry{{"k", Int(1)}}), a.Nest(a.WithSource(nested(), "inner", true)), a.Nest(nested()),
		}}, "outer", true)
		if s := r.Source(); s == nil || s.Text != "outer" {
			t.Fatalf("the unchanged record has the source %v", s)
		}
		if edit(&r); r.Source() != nil {
			t.Errorf("%s: the source outlived the edit", name)
		}
	}
}
