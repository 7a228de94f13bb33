package attr

import (
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestSetBehavesAsAMap(t *testing.T) {
	for seed := range uint64(50) {
		rng := rand.New(rand.NewPCG(seed, 0))
		names := 1 + rng.IntN(300)
		var set Set
		model := map[string]string{}
		for range 30 {
			before, modelBefore := set, maps.Clone(model)
			var edits []byte
			for _, n := range rng.Perm(names)[:1+rng.IntN(names)] {
				e := Entry{Name: strconv.Itoa(n), Value: strings.Repeat("é", rng.IntN(80)), Removed: rng.IntN(4) == 0}
				if edits, model[e.Name] = Append(edits, e), e.Value; e.Removed {
					delete(model, e.Name)
				}
			}
			set = set.With(View(edits))
			clear(edits)
			if !maps.Equal(maps.Collect(set.All()), model) || !maps.Equal(maps.Collect(Set{Base: set.Flat()}.All()), model) {
				t.Fatalf("seed %d: the set differs from the model", seed)
			}
			if !maps.Equal(maps.Collect(before.All()), modelBefore) {
				t.Fatalf("seed %d: an edit changed the set it was made from", seed)
			}
			name := strconv.Itoa(rng.IntN(names))
			want, exists := model[name]
			if got, ok := set.Get(name); got != want || ok != exists {
				t.Fatalf("seed %d: Get(%q) = %q, %v", seed, name, got, ok)
			}
		}
	}
}

func FuzzLayer(f *testing.F) {
	f.Add(Append(Append(nil, Entry{Name: "a", Value: "b"}), Entry{Name: "c", Removed: true}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if layer := Layer(data); layer.Valid() && !(Set{Base: layer}).With(layer).Flat().Valid() {
			t.Error("merging made a layer that is not valid")
		}
	})
}
