package engine_test

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"
	"weak"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// change edits the running flow as a server does, and waits a second at most for what must stop.
func (r *rig) change(doc *flow.Document, persist error) error {
	next := plan.New(doc, r.catalog)
	if now := r.engine.Plan(); now != nil {
		next = now.Next(doc)
	}
	ctx, cancel := context.WithTimeout(r.Context(), time.Second)
	defer cancel()
	_, err := r.engine.Change(ctx, next, func() error { return persist })
	if err == nil {
		r.doc = doc
	}
	return err
}

func (r *rig) setState(name string, state flow.State) {
	r.Helper()
	r.must(r.change(r.doc.With(flow.WithState(r.named(name), state)), nil))
}

func (r *rig) is(name string, phase engine.Phase, active int) {
	r.Helper()
	wait(time.Millisecond)
	if got := r.engine.Condition(r.named(name).Info().ID); got.Phase != phase || got.Active != active {
		r.Errorf("%s is %+v, want phase %d with %d active", name, got, phase, active)
	}
}

func (r *rig) withoutOutput() *flow.Document {
	a := flow.Copy(r.named("A").(*flow.Processor))
	a.AutoTerminated = []string{"success"}
	return r.doc.Without(r.into("Out")).With(a)
}

func (r *rig) takes(d time.Duration) {
	r.step = func(string, component.FlowFile) (string, error) { wait(d); return "success", nil }
}

func TestAFailedStartIsRetriedWhileOthersRun(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.must(r.change(r.load(`
services: {G: {type: Greeter, properties: {Greeting: hi}}}
funnels: {In: {to: A}}
processors:
	A: {type: Step, to: Broken}
	Broken: {type: Step, terminate: success, properties: {Greeter: G}}`), nil))
		wait(3500 * time.Millisecond)
		r.noted("enable:hi start:Broken:hi start:Broken:hi start:Broken:hi")
		r.is("A", engine.Running, 0)
		r.is("Broken", engine.Starting, 0)
		if c := r.engine.Condition(r.named("Broken").Info().ID); c.Failure == nil {
			t.Errorf("Broken is %+v", c)
		}
		r.setState("Broken", flow.Enabled)
		wait(time.Minute)
		r.noted("")
	})
}

func TestASlowProcessorFinishesItsWorkAndHoldsUpNoEdit(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.takes(time.Hour)
		r.run(oneStep("", ""))
		r.feed("A", "a")
		r.is("A", engine.Running, 1)
		r.setState("A", flow.Enabled)
		r.is("A", engine.Stopping, 1)
		if err := r.change(r.withoutOutput(), nil); !errors.Is(err, engine.ErrBusy) {
			t.Errorf("removing its output: %v", err)
		}
		r.setState("A", flow.Running)
		r.is("A", engine.Starting, 1)
		if r.elapsed() > 2*time.Second {
			t.Errorf("the edits took %s", r.elapsed())
		}
		wait(3 * time.Hour)
		r.is("A", engine.Running, 0)
		r.got("Out", "a")
	})
}

func TestATerminatedProcessorCommitsNothingLater(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.takes(time.Hour)
		r.run(oneStep("", ""))
		r.feed("A", "a")
		r.is("A", engine.Running, 1)
		r.setState("A", flow.Enabled)
		id := r.named("A").Info().ID
		r.engine.Terminate(id).Wait(r.Context())
		if c := r.engine.Condition(id); c != (engine.Condition{Abandoned: 1}) {
			t.Errorf("it is %+v", c)
		}
		wait(2 * time.Hour)
		r.got("Out")
		r.queued("A", 1)
	})
}

func TestRunOnceTakesOneRun(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.run(oneStep("", ""))
		id := r.named("A").Info().ID
		if _, err := r.engine.RunOnce(id); err == nil {
			t.Error("it ran once while it was running")
		}
		r.setState("A", flow.Enabled)
		r.feed("A", "a", "b")
		r.is("A", engine.Stopped, 0)
		_, err := r.engine.RunOnce(id)
		r.must(err)
		r.is("A", engine.Stopped, 0)
		r.got("Out", "a")
	})
}

func TestLooksRestartNothing(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.run("services: {G: {type: Greeter, properties: {Greeting: hi}}}\n" + oneStep("properties: {Greeter: G}", ""))
		r.noted("enable:hi start:A:hi")
		doc := r.doc
		for c := range r.doc.Components() {
			c = flow.Copy(c)
			c.Info().Position, c.Info().Comments = &flow.Point{X: 1}, "moved"
			doc = doc.With(c)
		}
		r.must(r.change(doc, nil))
		wait(time.Second)
		r.noted("")
	})
}

func TestAChangeThatIsNotStoredIsTakenBack(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.run(oneStep("", ""))
		full := errors.New("no space")
		if err := r.change(r.withoutOutput(), full); !errors.Is(err, full) {
			t.Fatal(err)
		}
		r.feed("A", "a")
		wait(time.Second)
		r.got("Out", "a")
	})
}

func TestAConnectionKeepsItsSourceWhileThatCanStillAddToIt(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.takes(time.Hour)
		r.run(oneStep("", ""))
		r.feed("A", "a")
		r.is("A", engine.Running, 1)
		rerouted := flow.Copy(r.doc.Get(r.into("Out")).(*flow.Connection))
		rerouted.SourceID, rerouted.Relationships = r.named("In").Info().ID, nil
		removed := r.withoutOutput()
		if err := errors.Join(r.change(removed.With(rerouted), nil), r.change(removed, nil)); !errors.Is(err, engine.ErrBusy) {
			t.Errorf("giving it another source, and then removing it: %v", err)
		}
		wait(2 * time.Hour)
		if stranded := r.engine.Orphans(r.engine.Plan()); len(stranded) > 0 {
			t.Errorf("data is stranded: %+v", stranded)
		}
	})
}

func TestAServiceThatIsStoppingGetsNoNewUser(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.run("services: {G: {type: Greeter, properties: {Greeting: hi}}}\n" + oneStep("properties: {Greeter: G}", ""))
		running := r.engine.Plan()
		disabled := running.Next(r.doc.With(flow.WithState(r.named("G"), flow.Disabled), flow.WithState(r.named("A"), flow.Enabled)))
		for i := 0; i < 200 && !t.Failed(); i++ {
			r.setState("A", flow.Enabled)
			r.is("A", engine.Stopped, 0)
			for _, p := range []*plan.Plan{disabled, running} {
				_, err := r.engine.Change(r.Context(), p, func() error { return nil })
				r.must(err)
			}
			r.is("G", engine.Running, 0)
			r.is("A", engine.Running, 0)
		}
	})
}

func TestAStatelessGroupThatIsRecoveringFollowsAnEditOfItsService(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.step = func(name string, _ component.FlowFile) (string, error) {
			if name == "Sluggish" && r.elapsed() < 20*time.Second {
				wait(6 * time.Second)
			}
			return "success", nil
		}
		r.run(`
services: {Greeter: {properties: {Greeting: hi}}}
funnels: {In: {to: G}, Out: {}}
groups:
	G: {engine: STATELESS, statelessTimeout: 5 sec, to: {out: Out}, inputPorts: {in: {to: Sluggish}}, outputPorts: [out],
		processors: {Sluggish: {type: Step, to: B}, B: {type: Step, to: out, properties: {Greeter: Greeter}}}}`)
		r.feed("in", "a")
		wait(40 * time.Second) // the run has timed out, the penalty is over, and Sluggish is starting again
		service := flow.Copy(r.named("Greeter").(*flow.Service))
		service.Extension = service.WithProperties(flow.Properties{"Greeting": new("hello")})
		r.must(r.change(r.doc.With(service), nil))
		wait(time.Hour)
		r.is("B", engine.Running, 0)
		r.got("Out", "a")
	})
}

func TestAStoppedProcessorLetsGoOfItsMemory(t *testing.T) {
	inBubble(t, func(r *rig) {
		type cache [1 << 20]byte
		made := make(chan weak.Pointer[cache], 1)
		r.catalog = plan.NewCatalog(component.Source("Hoard", "", func(s *component.Spec) component.SourceFunc {
			var held *cache
			s.OnStart(func(context.Context) error { held = new(cache); made <- weak.Make(held); return nil })
			return func(context.Context, component.Emitter) error { held[0]++; return nil }
		}))
		r.run("processors: [Hoard]")
		r.setState("Hoard", flow.Enabled)
		r.is("Hoard", engine.Stopped, 0)
		if runtime.GC(); (<-made).Value() != nil {
			t.Error("its instance is still reachable")
		}
	})
}

func (r *rig) editProcessor(name string, edit func(*flow.Processor)) {
	r.Helper()
	p := flow.Copy(r.named(name).(*flow.Processor))
	edit(p)
	r.must(r.change(r.doc.With(p), nil))
	wait(time.Minute)
}

func TestARestartKeepsATimersDueTime(t *testing.T) {
	inBubble(t, func(r *rig) {
		var failure error
		r.poll = func(func(string, func()) error) error {
			r.note("%s", r.elapsed().Truncate(time.Minute))
			return failure
		}
		r.run("{funnels: [Out], processors: {Poll: {schedule: 1 hour, to: Out}}}")
		wait(time.Minute)
		output := r.doc.Get(r.into("Out"))
		r.must(r.change(r.doc.Without(r.into("Out")), nil))
		wait(time.Minute)
		r.must(r.change(r.doc.With(output), nil))
		wait(time.Hour)
		r.noted("0s 1h0m0s")

		r.setState("Poll", flow.Enabled)
		r.setState("Poll", flow.Running)
		wait(time.Minute)
		r.noted("1h2m0s")

		failure = errors.New("connection reset")
		r.editProcessor("Poll", func(p *flow.Processor) { p.Schedule = "2 hours" })
		r.noted("1h3m0s")
		failure = nil
		r.editProcessor("Poll", func(p *flow.Processor) { p.RetryCount++ })
		r.editProcessor("Poll", func(p *flow.Processor) { p.RetryCount++ })
		r.noted("1h4m0s")
	})
}

func TestARestartKeepsAConsumersRate(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.noteTimes()
		r.run(oneStep("schedule: 1 hour", ""))
		r.feed("A", "a", "b")
		wait(time.Minute)
		r.editProcessor("A", func(p *flow.Processor) { p.RetryCount++ })
		wait(time.Hour)
		r.noted("a@0s b@1h0m0s")
	})
}
