package engine_test

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store/vfs"
)

func TestApplyRestartsOnlyWhatChanged(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.run(`
parameters: {greeting: hello, setting: one}
services:
	G1: {type: Greeter, properties: {Greeting: "#{greeting}"}}
	G2: {type: Greeter, properties: {Greeting: hi}}
funnels: {In: {to: A}}
processors:
	A: {type: Step, to: B, properties: {Greeter: G1}}
	B: {type: Step, terminate: success, properties: {Greeter: G2, Setting: "#{setting}"}}`)
		r.events = nil
		set := func(name, value string) {
			doc, err := r.doc.WithParameter(name, value)
			r.must(err)
			r.must(r.apply(doc))
		}
		r.must(r.apply(r.doc))
		r.noted("")
		set("setting", "two")
		r.noted("start:B:hi")
		set("greeting", "howdy")
		r.noted("disable:hello enable:howdy start:A:howdy")
		r.feed("A", "a")
		wait(time.Second)
		r.noted("A:a B:a")
	})
}

func TestApplyRefusesToOrphanData(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.run(oneStep("", ""))
		r.feed("A", "a")
		wait(time.Second)
		a := *r.named("A").(*flow.Processor)
		a.AutoTerminated = []string{"success"}
		without := r.doc.Without(r.into("Out")).With(&a)
		if err := r.apply(without); !errors.Is(err, engine.ErrOrphans) || !strings.Contains(err.Error(), "A -[success]-> funnel") {
			r.Fatalf("got %v", err)
		}
		r.feed("A", "b")
		wait(time.Second)
		r.got("Out", "a", "b")
		r.must(r.apply(without))
	})
}

func TestNoDataMovesIfAnythingFailsToStart(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.poll = func(func(string, func()) error) error { r.note("polled"); return nil }
		err := r.apply(r.load("processors: {Poll: {to: Broken}, Broken: {type: Step, terminate: success}}"))
		if wait(time.Second); err == nil || err.Error() != `processor "Broken" did not start: the port is taken` {
			r.Errorf("got %v", err)
		}
		r.noted("")
	})
}

func TestANewPrioritizerSortsWhatIsQueued(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.run(oneStep("state: disabled", ""))
		r.feed("A", "a=3", "b=1", "c=2")
		r.run(oneStep("", "prioritizers: PriorityAttributePrioritizer"))
		wait(time.Second)
		r.got("Out", "b", "c", "a")
	})
}

func TestIdleFlushesUpstreamFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, engine.Options{UntilIdle: true})
		r.run("{funnels: {In: {to: Z}, Out: {}}, processors: {Z: {type: Join, to: A}, A: {type: Join, to: Out}}}")
		r.feed("Z", "a", "b", "c", "d")
		r.must(r.engine.Idle(t.Context()))
		r.got("Out", "abcd")
	})
}

func TestIdleGivesUpOnWhatKeepsFailing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, engine.Options{UntilIdle: true})
		r.step = func(_ string, f component.FlowFile) (string, error) {
			if text(f) == "poison" {
				panic("boom")
			}
			return "success", nil
		}
		r.run(oneStep("", ""))
		r.feed("A", "poison", "a")
		r.must(r.engine.Idle(t.Context()))
		r.got("Out", "a")
		r.queued("A", 1)
		if errs := r.engine.Unfinished(); len(errs) != 1 || errs[0].Error() != `processor "A" kept failing: panic: boom` {
			t.Errorf("unfinished: %v", errs)
		}
	})
}

func TestIdleGivesUpOnAFailingDisk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, engine.Options{})
		var broken atomic.Bool
		r.close()
		r.open(engine.Options{UntilIdle: true}, func(op vfs.Op, path string) error {
			if op == vfs.OpWrite && strings.Contains(path, "content") && broken.Load() {
				return errors.New("bad sector")
			}
			return nil
		})
		r.run("{funnels: {In: {to: Join}, Out: {}}, processors: {Join: {to: Out}}}")
		r.feed("Join", "a", "b")
		broken.Store(true)
		r.must(r.engine.Idle(t.Context()))
		r.queued("Join", 2)
		if errs := r.engine.Unfinished(); len(errs) != 1 || !strings.Contains(errs[0].Error(), "bad sector") {
			t.Errorf("unfinished: %v", errs)
		}
	})
}

func TestStopLeavesAStuckProcessorBehind(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.step = func(string, component.FlowFile) (string, error) { wait(time.Hour); return "success", nil }
		r.run(oneStep("", ""))
		r.feed("A", "a")
		wait(time.Second)
		if r.close(); r.elapsed() > 22*time.Second {
			r.Errorf("stopping took %s", r.elapsed())
		}
		wait(2 * time.Hour)
		r.open(engine.Options{}, nil)
		r.queued("A", 1)
	})
}

func TestARefusedEditMakesNoQueueVolatile(t *testing.T) {
	inBubble(t, func(r *rig) {
		const flow = "funnels: {A: {to: B}, B: {to: C}, C: {to: D}, D: {to: E}, E: {}}\n"
		r.run(flow)
		r.feed("E", "a")
		if err := r.apply(r.load(flow + "engine: STATELESS")); err == nil {
			r.Fatal("a queue with data became volatile")
		}
		r.engine.Stop()
		for _, name := range []string{"B", "C", "D"} {
			r.feed(name, "b")
		}
		r.close()
		r.open(engine.Options{}, nil)
		for _, name := range []string{"B", "C", "D", "E"} {
			r.queued(name, 1)
		}
	})
}

func TestIdleEndsFailureLoops(t *testing.T) {
	for back, want := range map[string]int64{"A": 3, "Round": 102} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t, engine.Options{UntilIdle: true})
			r.step = func(string, component.FlowFile) (string, error) { return "", errors.New("bad") }
			r.run("{funnels: {Round: {to: A}}, processors: {A: {type: Step, terminate: success, to: {failure: " + back + "}}}}")
			r.feed("A", "a")
			r.must(r.engine.Idle(t.Context()))
			if status := r.engine.Status(); status.Queued.Count != 1 || status.Processors[0].Failed != want || len(r.engine.Unfinished()) != 1 {
				t.Errorf("by way of %s: %+v", back, status)
			}
		})
	}
}
