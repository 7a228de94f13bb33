package treap

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestAgreesWithBuiltInMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	type version struct {
		m     Map[int]
		model map[string]int
	}
	versions := []version{{model: map[string]int{}}}
	for step := 1; step <= 1500; step++ {
		last := versions[len(versions)-1]
		next, key := version{model: maps.Clone(last.model)}, strconv.Itoa(random.IntN(150))
		switch random.IntN(9) {
		case 0, 1, 2:
			next.m = last.m.Without(key)
			delete(next.model, key)
		case 3:
			entries := map[string]int{}
			for range random.IntN(30) {
				entries[strconv.Itoa(random.IntN(150))] = step
			}
			next.m = last.m.WithAll(entries)
			maps.Copy(next.model, entries)
		default:
			next.m, next.model[key] = last.m.With(key, step), step
		}
		versions = append(versions, next)

		old, prefix := versions[random.IntN(len(versions))], key[:random.IntN(2)]
		var values []int
		var want, got [][2]int
		keys := slices.AppendSeq(slices.Collect(maps.Keys(old.model)), maps.Keys(next.model))
		slices.Sort(keys)
		for _, k := range slices.Compact(keys) {
			if old.model[k] != next.model[k] {
				want = append(want, [2]int{old.model[k], next.model[k]})
			}
			if old.model[k] != 0 && strings.HasPrefix(k, prefix) {
				values = append(values, old.model[k])
			}
		}
		for a, b := range Diff(old.m, next.m) {
			got = append(got, [2]int{a, b})
		}
		if !slices.Equal(got, want) || !slices.Equal(slices.Collect(old.m.Values(prefix)), values) || old.m.Get(key) != old.model[key] {
			t.Fatalf("step %d: differs from the model; diff %v, want %v", step, got, want)
		}
	}
}
