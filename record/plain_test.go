package record

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"runnel.example/runnel/expression/javatime"
)

var dated = Formats{Date: javatime.MustCompile("yyyy-MM-dd"), Timestamp: javatime.MustCompile("yyyy-MM-dd HH:mm:ss"), Zone: time.UTC}

func TestShortCutsAgreeWithTheGeneralWay(t *testing.T) {
	texts := rapid.StringMatching(`-?[0-9]{0,19}|-?[0-9]{0,9}\.[0-9]{0,12}|[0-9]{1,4}\.[0-9]{1,3}|true|false|True|n/a|2027-0[0-3]-[0-3][0-9]( 2[0-4]:00:00)?`)
	for range 20 {
		rapid.Check(t, func(t *rapid.T) {
			v, k := String(texts.Draw(t, "text")), Kind(rapid.IntRange(int(KindBoolean), int(KindDate)).Draw(t, "kind"))
			got, ok := dated.plainText(v.Text(), k)
			if want, err := dated.convert(v, k.Type()); ok && (err != nil || !got.Equal(want)) {
				t.Fatalf("%v as %v is %v, want %v, %v", v, k, got, want, err)
			}
			choices := []*Type{k.Type(), KindString.Type()}
			chosen, got := dated.choosePlainly(v, choices)
			if _, want, err := dated.chooseByFit(v, choices); chosen != nil && (err != nil || !got.Equal(want)) {
				t.Fatalf("%v as %v or string is the %v %v, want the %v %v", v, k, got.kind, got, want.kind, want)
			}
		})
	}
}

func TestUsualConversionsAllocateNothing(t *testing.T) {
	mixed := ChoiceOf(KindInt.Type(), KindDate.Type(), KindString.Type())
	for text, to := range map[string]*Type{
		"42": KindLong.Type(), "-1.25": KindDouble.Type(), "19.99": DecimalOf(4, 2), "2027-01-31 10:00:00": KindTimestamp.Type(),
		"7": mixed, "n/a": mixed, "007": mixed, "6ba7b810-9dad-11d1-80b4-00c04fd430c8": KindUUID.Type(),
	} {
		room := make([]byte, 0, 64)
		if n := testing.AllocsPerRun(10, func() {
			v, _ := dated.Convert(String(text), to)
			room = dated.AppendText(room[:0], v)
		}); n > 0 || string(room) != text {
			t.Errorf("%s as %s is %s, in %v allocations", text, to, room, n)
		}
	}
}

func TestAWriterLeavesAStringInAChoiceAlone(t *testing.T) {
	a := Aligner{Schema: NewSchema().With("a", ArrayOf(ChoiceOf(KindInt.Type(), KindString.Type())))}
	given := Array([]Value{Int(1), String("2")})
	if got, err := a.Align(Record{Schema: a.Schema, Values: []Value{given}}); err != nil || !got[0].Equal(given) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestEditsWithEqualTypesShareASchema(t *testing.T) {
	s := NewSchema()
	edited := func() *Schema { return s.With("a", DecimalOf(5, 2)).With("b", ArrayOf(KindInt.Type())) }
	if first := edited(); first != edited() || testing.AllocsPerRun(10, func() { edited() }) > 0 {
		t.Error("the same edits give another schema, or allocate")
	}
}
