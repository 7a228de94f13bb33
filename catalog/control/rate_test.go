package control

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/engine"
)

func rateFlow(properties, input, output string) string {
	return single("type: ControlRate, terminate: failure, properties: {Rate Control Criteria: flowfile count, "+properties+"}", input, "success,"+output)
}

// eachWayOfHolding runs a test on FlowFiles that stay in the queue, and on some in a line.
func eachWayOfHolding(t *testing.T, properties, input, output string, test func(r *rig)) {
	t.Run("ungrouped", func(t *testing.T) { withFlow(t, rateFlow(properties, input, output), test) })
	t.Run("grouped", func(t *testing.T) { withFlow(t, rateFlow(properties+", Grouping Attribute: g", input, output), test) })
}

func TestRateHoldsInOrderUnderBackPressureAcrossRestarts(t *testing.T) {
	eachWayOfHolding(t, "Maximum Rate: 2", "", "", func(r *rig) {
		r.feed("a1 a2 a3 a4 a5 a6")
		r.got("success", "a1 a2")
		r.pressing("in", 4)
		if obstacle := r.engine.Obstacle(r.id("P")); obstacle != engine.RateLimit {
			r.Errorf("it waits for %q", obstacle)
		}
		r.rests(30 * time.Second)
		r.restartAfter(time.Second)
		r.feed("a7")
		r.rests(28 * time.Second)
		r.got("success", "")
		time.Sleep(time.Second)
		r.got("success", "a3 a4")
		time.Sleep(time.Hour)
		r.got("success", "a5 a6 a7")
		if state := r.state(); len(state) != 1 {
			r.Errorf("more than the settings are remembered: %v", state)
		}
	})
}

func TestRateKeepsTheOrderOfALargeBacklog(t *testing.T) {
	eachWayOfHolding(t, "Maximum Rate: 3000", "", "backPressureCount: 0", func(r *rig) {
		all := series("a", 12000)
		r.feed(strings.Join(all, " "))
		for ; len(all) > 0; all = all[3000:] {
			r.got("success", strings.Join(all[:3000], " "))
			time.Sleep(time.Minute)
		}
	})
}

func TestRateStopsAtAFullConnection(t *testing.T) {
	eachWayOfHolding(t, "Maximum Rate: 3", "", "backPressureCount: 4", func(r *rig) {
		r.feed("a1 a2 a3 a4 a5 a6 a7 a8")
		time.Sleep(time.Hour)
		r.got("success", "a1 a2 a3 a4")
		settle()
		r.got("success", "a5 a6 a7")
	})
}

func TestHeldFlowFilesExpire(t *testing.T) {
	eachWayOfHolding(t, "Maximum Rate: 1", "expiration: 5 sec", "", func(r *rig) {
		r.feed("a1 a2 a3")
		time.Sleep(11 * time.Second)
		r.pressing("in", 0)
		r.must(r.engine.Idle(r.Context()))
		time.Sleep(time.Hour)
		r.got("success", "a1")
	})
}

func TestAnUngroupedQueueCanBeEmptied(t *testing.T) {
	withFlow(t, rateFlow("Maximum Rate: 1", "", ""), func(r *rig) {
		r.feed("a1 a2 a3")
		r.must(r.engine.Empty(r.Context(), []string{r.id("in")}, "", func(engine.Emptied) {}))
		r.pressing("in", 0)
		r.must(r.engine.Idle(r.Context()))
	})
}

func TestOneGroupStallsNoOther(t *testing.T) {
	withFlow(t, rateFlow("Maximum Rate: 1, Grouping Attribute: g", "", ""), func(r *rig) {
		r.feed(strings.Join(series("a", 3000), " ") + " b1")
		r.got("success", "a0 b1")
		time.Sleep(30 * time.Second)
		r.feed("c1 c2 b2")
		r.got("success", "c1")
		time.Sleep(61 * time.Second)
		if got, _ := r.store.Queue(r.id("success")).Size(); got.Count != 3 {
			r.Errorf("%d passed in the next period, want one of each group", got.Count)
		}
	})
}

func TestIdleWaitsForTheRateBeforeItFlushesBins(t *testing.T) {
	const yaml = `
funnels: [In, Out]
processors:
	P: {type: ControlRate, properties: {Rate Control Criteria: flowfile count, Maximum Rate: 1, GROUPING}, to: Merge, terminate: failure}
	Merge: {type: MergeContent, properties: {Minimum Number of Entries: 100}, terminate: [original, failure]}
connections: [{name: in, from: In, to: P}, {name: out, from: Merge, relationships: merged, to: Out}]`
	for _, grouping := range []string{"", "Grouping Attribute: g"} {
		withFlow(t, strings.Replace(yaml, "GROUPING", grouping, 1), func(r *rig) {
			began := time.Now()
			r.feed("a1 a2 a3")
			r.must(r.engine.Idle(r.Context()))
			if r.got("out", "a1a2a3"); time.Since(began).Round(time.Second) != 2*time.Minute {
				r.Errorf("it took %v", time.Since(began))
			}
		})
	}
}

func TestRateWorksInAStatelessGroup(t *testing.T) {
	withFlow(t, `
funnels: [In, Out]
groups:
	G:
		engine: STATELESS
		inputPorts: {enter: {to: P}}
		outputPorts: [leave]
		processors:
			P: {type: ControlRate, properties: {Rate Control Criteria: flowfile count, Maximum Rate: 1, Time Duration: 40 sec}, to: leave, terminate: failure}
connections: [{name: in, from: In, to: G/enter}, {name: out, from: G/leave, to: Out}]`, func(r *rig) {
		r.feed("a1 a2 a3 a4")
		for _, want := range []string{"a1", "a2", "a3", "a4"} {
			r.got("out", want)
			time.Sleep(40 * time.Second)
		}
	})
}

func TestCountsOutliveARestartThoughTheFirstBatchUnderNewSettingsWasUndone(t *testing.T) {
	undoing := component.Sink("test.ControlRate", "Undoes a batch that has the attribute undo.", func(s *component.Spec) component.SinkFunc {
		deliver := declareRate(s)
		return func(ctx context.Context, batch []component.Parcel) error {
			if err := deliver(ctx, batch); err != nil || batch[0].Get("undo") == "" {
				return err
			}
			return errors.New("undone")
		}
	})
	run := componenttest.New(t, undoing, "Rate Control Criteria", byCount, "Maximum Rate", "1", "Time Duration", "1 day", "Rate Exceeded Strategy", routeExcess)
	send := func(to string, attributes ...string) {
		t.Helper()
		run.Enqueue("", attributes...)
		run.Settle()
		run.Next(to)
	}
	send("success")
	run.Stop()
	run.Set("Maximum Rate", "2")
	run.Enqueue("", "undo", "yes")
	run.Settle()
	run.Next("failure")
	send("success")
	send("rate exceeded")
	run.Restart()
	send("rate exceeded")
}

func TestALargeFlowFileIsMadeUpFor(t *testing.T) {
	var w window
	r := rate{amount{bytes: 100}, time.Second}
	if !w.admit(r, 0, amount{1000, 1}) || w.opens != int64(10*time.Second) {
		t.Errorf("it opens after %v", time.Duration(w.opens))
	}
	if w.admit(r, w.opens, amount{1<<63 - 1, 1}); w.opens < int64(100*365*24*time.Hour) {
		t.Errorf("the largest amount wrapped round to %v", time.Duration(w.opens))
	}
}

// A FlowFile passes only while less than the limit has in the period before it, and little of the allowance is lost.
func TestWindowKeepsAndUsesItsLimit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		r, largest := rate{amount{bytes: 50 + rng.Int64N(500)}, time.Second}, 1+rng.Int64N(5)
		var w window
		var passed []slot
		var now, total int64
		for ; now < int64(20*time.Second); now += rng.Int64N(int64(time.Millisecond)) {
			cost := amount{1 + rng.Int64N(largest), 1}
			if !w.admit(r, now, cost) {
				continue
			}
			var recent int64
			for len(passed) > 0 && passed[0].until <= now {
				passed = passed[1:]
			}
			for _, p := range passed {
				recent += p.bytes
			}
			if recent >= r.limit.bytes || len(w.slots) > slotsPerPeriod+2 {
				t.Fatalf("one passed after %d of %d, with %d slots", recent, r.limit.bytes, len(w.slots))
			}
			passed, total = append(passed, slot{now + int64(r.period), cost}), total+cost.bytes
		}
		if total < 17*r.limit.bytes {
			t.Errorf("only %d passed in 20 periods of %d", total, r.limit.bytes)
		}
		if again := parseWindow(w.String()); !reflect.DeepEqual(again, w) {
			t.Errorf("%v was read back as %v", w, again)
		}
	}
}

func FuzzStoredFigures(f *testing.F) {
	f.Add("5 10 1 1")
	f.Add("2 1.5 0.25")
	f.Fuzz(func(t *testing.T, text string) {
		w := parseWindow(text)
		w.admit(rate{amount{3, 3}, time.Second}, 7, amount{1, 1})
		if again := parseWindow(w.String()); again.String() != w.String() {
			t.Errorf("%v was read back as %v", w, again)
		}
		if m, ok := parseMoments(text); ok {
			if again, _ := parseMoments(m.String()); again.String() != m.String() {
				t.Errorf("%v was read back as %v", m, again)
			}
		}
	})
}
