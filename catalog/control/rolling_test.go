package control

import (
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func TestRollingWindowOutlivesARestartAndMovesOn(t *testing.T) {
	processor := `type: AttributeRollingWindow, terminate: [failure, set state fail], properties: {Value to Track: "${n}", Time Window: 1 min}`
	withFlow(t, single(processor, "", "success"), func(r *rig) {
		sumAfter := func(content, want string) {
			r.Helper()
			r.feed(content)
			if got := r.got("success", content)[0].Attributes["rolling_window_value"]; got != want {
				r.Errorf("the sum is %s, want %s", got, want)
			}
		}
		sumAfter("a1e30", "1.0E30")
		time.Sleep(40 * time.Second)
		sumAfter("a2", "1.0E30")
		r.restartAfter(40 * time.Second)
		sumAfter("a3", "5.0")
		time.Sleep(time.Hour)
		if sumAfter("a4", "4.0"); len(r.state()) != 1 {
			r.Errorf("the state is %v", r.state())
		}
	})
}

type mapState map[string]string

func (m mapState) Set(key, value string)          { m[key] = value }
func (m mapState) Delete(key string)              { delete(m, key) }
func (m mapState) All() iter.Seq2[string, string] { return maps.All(m) }

func (m mapState) Get(key string) (string, bool) {
	value, ok := m[key]
	return value, ok
}

func TestRollingFiguresAreThoseOfTheValues(t *testing.T) {
	rng, r, state := rand.New(rand.NewPCG(7, 8)), &roller{span: 40}, mapState{}
	var times []int64
	var values []float64
	for now := int64(0); now < 10_000; now += rng.Int64N(4) * rng.Int64N(1+rng.Int64N(25)) {
		if rng.IntN(20) == 0 {
			r.window = nil
		}
		times, values = append(times, now), append(values, 1e6+rng.NormFloat64())
		for now-times[0] > r.span {
			times, values = times[1:], values[1:]
		}
		var sum, squares float64
		for _, x := range values {
			sum += x
		}
		for _, x := range values {
			squares += (x - sum/float64(len(values))) * (x - sum/float64(len(values)))
		}
		got := r.add(state, now, values[len(values)-1])
		if got.count != int64(len(values)) || math.Abs(got.sum-sum) > 1e-6 || math.Abs(got.squares-squares) > 1e-6 {
			t.Fatalf("at %d: %v, want %d %v %v", now, got, len(values), sum, squares)
		}
	}
}
