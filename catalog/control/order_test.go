package control

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

func orderFlow(loop, success string) string {
	return single(`type: EnforceOrder, terminate: failure, properties: {Group Identifier: "${g}", Order Attribute: n}`, "",
		"wait,"+loop, "success,"+success, "overtook", "skipped")
}

func TestEarlyFlowFilesWaitAtNoCostAcrossRestarts(t *testing.T) {
	withFlow(t, orderFlow("", ""), func(r *rig) {
		r.feed("a3 a0 b1 a2 b0")
		r.got("success", "a0 b0 b1")
		r.pressing("wait", 2)
		r.rests(4 * time.Minute)
		r.restartAfter(time.Minute)
		r.rests(4 * time.Minute)
		r.must(r.engine.Idle(r.Context()))
		r.feed("a1")
		r.got("success", "a1 a2 a3")
		r.got("overtook", "")
	})
}

func TestAnyShuffleComesOutInOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{2, 50, 30_000} { // the last is more than a line keeps in memory
		withFlow(t, orderFlow("backPressureCount: 0", "backPressureCount: 0"), func(r *rig) {
			want := series("a", n)
			rest := slices.Clone(want[1:])
			rng.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
			r.feed(strings.Join(rest[:n/2], " "))
			r.restartAfter(0)
			r.feed(strings.Join(slices.Insert(rest[n/2:], len(rest[n/2:])/2, want[0]), " "))
			r.got("success", strings.Join(want, " "))
		})
	}
}

func TestReleaseStopsAtAFullConnection(t *testing.T) {
	withFlow(t, orderFlow("", "backPressureCount: 2"), func(r *rig) {
		r.feed("a4 a3 a2 a1")
		r.feed("a0")
		time.Sleep(time.Hour)
		for _, want := range []string{"a0 a1", "a2 a3", "a4"} {
			r.got("success", want)
			settle()
		}
	})
}

func TestATimeoutSkipsNoneThatHasCome(t *testing.T) {
	withFlow(t, orderFlow("", ""), func(r *rig) {
		r.feed("a4")
		time.Sleep(9 * time.Minute)
		r.feed("a1 a2 a7")
		time.Sleep(time.Minute)
		r.got("overtook", "a1 a4")
		r.got("success", "a2")
		r.rests(8 * time.Minute)
		time.Sleep(time.Minute)
		r.got("overtook", "a7")
		r.feed("a0")
		r.got("skipped", "a0")
	})
}

func TestALongStopOvertakesNothingThatIsQueued(t *testing.T) {
	withFlow(t, orderFlow("", ""), func(r *rig) {
		r.feed("a0 a3000")
		r.engine.Stop()
		r.feed(strings.Join(series("a", 3000)[1:], " "))
		r.restartAfter(24 * time.Hour)
		r.got("success", strings.Join(series("a", 3001), " "))
	})
}

func TestInactiveGroupsAreForgotten(t *testing.T) {
	withFlow(t, orderFlow("", ""), func(r *rig) {
		r.feed("a0 a1 b0")
		time.Sleep(20 * time.Minute)
		r.feed("b1")
		time.Sleep(11 * time.Minute)
		if state := r.state(); len(state) != 2 || state["b.target"] != "2" {
			r.Errorf("the state is %v", state)
		}
		r.restartAfter(time.Hour)
		r.feed("b0")
		r.got("success", "a0 a1 b0 b1 b0")
	})
}

func TestAFullLoopHoldsInputBackUntilTheTimeout(t *testing.T) {
	withFlow(t, orderFlow("backPressureCount: 2", ""), func(r *rig) {
		r.feed("a1 a2")
		r.feed("b0")
		r.pressing("in", 1)
		time.Sleep(10 * time.Minute)
		r.got("overtook", "a1")
		r.got("success", "a2 b0")
	})
}

func TestDeadlinesGiveTheEarliestOfThoseLeft(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		var d deadlines
		var all []deadlineStep
		for range 1 + rng.IntN(30) {
			step := deadlineStep{rng.Int64N(15), rng.Int64N(15)}
			all = append(all, step)
			d.add(step.order, step.millis)
		}
		slices.SortFunc(all, func(a, b deadlineStep) int { return int(a.order - b.order) })
		for _, first := range all {
			want := int64(math.MaxInt64)
			for _, step := range all {
				if step.order >= first.order {
					want = min(want, step.millis)
				}
			}
			if got := d.firstFrom(first.order); got != want {
				t.Fatalf("from %d of %v: %d, want %d", first.order, all, got, want)
			}
		}
	}
}
