package jolt

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/expression/jsontext"
	_ "runnel.example/runnel/internal/rapidseed"
)

type object = map[string]any

// Few names, so that a document and a specification often share one.
var anyName = rapid.SampledFrom([]string{"a", "b", "c", "ab", "é", "Z"})

var anyScalar = rapid.OneOf(
	rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.String().AsAny(),
	rapid.Map(rapid.StringMatching(`-?[1-9][0-9]{0,24}`), func(digits string) any { return json.Number(digits) }),
)

func anyValue(depth int) *rapid.Generator[any] {
	if depth == 0 {
		return anyScalar
	}
	return rapid.OneOf(anyScalar, anyObject(depth-1).AsAny(), rapid.SliceOfN(anyValue(depth-1), 0, 3).AsAny())
}

func anyObject(depth int) *rapid.Generator[object] {
	return rapid.MapOfN(anyName, anyValue(depth), 0, 5)
}

func encoded(t *rapid.T, v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func applied(t *rapid.T, operation, spec, input string) string {
	out, err := transformed(operation, spec, input)
	if err != nil {
		t.Fatalf("%s %s on %s: %v", operation, spec, input, err)
	}
	return out
}

// expect compares two documents, whatever the order of their members.
func expect(t *rapid.T, got string, want any) {
	var decoded any
	decoder := json.NewDecoder(strings.NewReader(got))
	decoder.UseNumber()
	if err := decoder.Decode(&decoded); err != nil || !reflect.DeepEqual(decoded, want) {
		t.Fatalf("got %s, want %s (%v)", got, encoded(t, want), err)
	}
}

func TestSortForgetsTheOrderAndNothingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := anyObject(3).Draw(t, "document")
		var members []string
		for _, name := range rapid.Permutation(slices.Sorted(maps.Keys(doc))).Draw(t, "order") {
			members = append(members, encoded(t, name)+":"+encoded(t, doc[name]))
		}
		got := applied(t, Sort, "", `[{`+strings.Join(members, ",")+`}]`)
		expect(t, got, []any{doc})
		if other := applied(t, Sort, "", encoded(t, []any{doc})); got != other {
			t.Fatalf("two orders gave %s and %s", got, other)
		}
	})
}

func TestAShiftCanBeUndone(t *testing.T) {
	const thereAndBack = `[{"operation":"shift","spec":{"*":"moved.x-&.value"}},{"operation":"shift","spec":{"moved":{"x-*":{"value":"&(1,1)"}}}}]`
	rapid.Check(t, func(t *rapid.T) {
		doc := rapid.MapOfN(anyName, anyValue(3), 1, 5).Draw(t, "document")
		expect(t, applied(t, Chain, thereAndBack, encoded(t, doc)), doc)
	})
}

func TestWhatIsWrittenTwiceIsTwoValues(t *testing.T) {
	const spec = `[{"operation":"shift","spec":{"in":["kept","emptied"]}},{"operation":"remove","spec":{"emptied":{"*":""}}}]`
	rapid.Check(t, func(t *rapid.T) {
		doc := anyObject(2).Draw(t, "document")
		expect(t, applied(t, Chain, spec, encoded(t, object{"in": doc})), object{"kept": doc, "emptied": object{}})
	})
}

func TestEachEditTouchesJustTheMembersThatItShould(t *testing.T) {
	fill := func(when func(old any, present bool) bool) func(object, string) {
		return func(doc object, name string) {
			if old, present := doc[name]; when(old, present) {
				doc[name] = "new"
			}
		}
	}
	isNull := func(old any, _ bool) bool { return old == nil }
	for _, c := range []struct {
		operation, value string
		model            func(doc object, name string)
	}{
		{Remove, "", func(doc object, name string) { delete(doc, name) }},
		{Default, "new", fill(isNull)},
		{ModifyDefault, "new", fill(isNull)},
		{ModifyDefine, "new", fill(func(_ any, present bool) bool { return !present })},
		{ModifyOverwrite, "new", fill(func(any, bool) bool { return true })},
		{Cardinality, "ONE", func(doc object, name string) {
			if list, isList := doc[name].([]any); isList {
				doc[name] = append(list, nil)[0]
			}
		}},
	} {
		t.Run(c.operation, rapid.MakeCheck(func(t *rapid.T) {
			doc, spec := anyObject(2).Draw(t, "document"), object{}
			want := maps.Clone(doc)
			for _, name := range rapid.SliceOfNDistinct(anyName, 1, 4, rapid.ID).Draw(t, "names") {
				spec[name] = c.value
				c.model(want, name)
			}
			expect(t, applied(t, c.operation, encoded(t, object{"in": spec}), encoded(t, object{"in": doc, "beside": doc})), object{"in": want, "beside": doc})
		}))
	}
}

// A chain keeps its documents in one workspace, which is used again. Neither may show in the result.
func TestAChainIsItsStepsInTurn(t *testing.T) {
	steps := [][2]string{
		{Shift, `{"*":["&","all[]"]}`}, {Shift, `{"*":{"$":"names[]","@":"by.&"}}`}, {Default, `{"a":1,"list":[1,{"b":2}]}`},
		{Remove, `{"a*":""}`}, {Cardinality, `{"*":"MANY"}`}, {Cardinality, `{"*":"ONE"}`}, {Sort, `{}`},
		{ModifyOverwrite, `{"b":"@(1,c)","n":"=size(@(1,all))"}`}, {ModifyOverwrite, `{"*":"=recursivelySquashNulls"}`},
	}
	var used Workspace
	rapid.Check(t, func(t *rapid.T) {
		input := encoded(t, rapid.MapOfN(anyName, anyValue(2), 1, 5).Draw(t, "document"))
		want, chain := input, []string(nil)
		for _, step := range rapid.SliceOfN(rapid.SampledFrom(steps), 1, 5).Draw(t, "steps") {
			want, chain = applied(t, step[0], step[1], want), append(chain, `{"operation":"`+step[0]+`","spec":`+step[1]+`}`)
		}
		transform, err := Compile(Chain, "["+strings.Join(chain, ",")+"]")
		if err != nil {
			t.Fatal(err)
		}
		for range 2 { // the first run must not change the specification
			used.Reset()
			var p jsontext.Printer
			doc, err := used.Parse(input)
			if err == nil {
				doc, err = transform.Apply(&used, doc)
			}
			if err != nil || doc.Print(&p) != nil || string(p.Out) != want {
				t.Fatalf("got %s, %v; want %s", p.Out, err, want)
			}
		}
	})
}
