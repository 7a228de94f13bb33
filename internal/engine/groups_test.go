package engine_test

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
)

// inGroup is In > G(in > A > B > out) > Out, with A's other way out at the port alt.
func inGroup(settings, a, alt string) string {
	return fmt.Sprintf(`
funnels: {In: {to: G}, Out: {}, Alt: {}}
groups:
	G:
		{%s, to: {out: Out, alt: Alt}, inputPorts: {in: {to: A}}, outputPorts: {out: {}, alt: {%s}},
		processors: {A: {%s}, B: {type: Step, to: out}}}`, settings, alt, a)
}

const twoWays = "type: Step, to: {success: B, other: alt}"

func (r *rig) slowSteps() {
	r.step = func(name string, f component.FlowFile) (string, error) {
		r.note("%s:%s", name, text(f))
		wait(time.Second)
		if text(f) == "odd" {
			return "other", nil
		}
		return "success", nil
	}
}

func TestSingleFlowFileAtATime(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.slowSteps()
		r.run(inGroup("flowFileConcurrency: SINGLE_FLOWFILE_PER_NODE", twoWays, ""))
		r.feed("in", "a", "b")
		wait(time.Minute)
		r.noted("A:a B:a A:b B:b")
	})
}

func TestSingleBatchWithBatchOutput(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.slowSteps()
		r.run(inGroup("flowFileConcurrency: SINGLE_BATCH_PER_NODE, outboundPolicy: BATCH_OUTPUT, defaultBackPressureCount: 1", twoWays, ""))
		r.feed("in", "odd", "a", "b")
		wait(3500 * time.Millisecond)
		r.feed("in", "late")
		r.queued("Out", 0)
		r.queued("Alt", 0)
		wait(time.Minute)
		r.got("Alt", "odd")
		out := r.got("Out", "a", "b", "late")
		for i, want := range []string{"2 1", "2 1", "1 0"} {
			if got := out[i].Attributes["batch.output.out"] + " " + out[i].Attributes["batch.output.alt"]; got != want {
				r.Errorf("FlowFile %d has the counts %s, want %s", i, got, want)
			}
		}
	})
}

func TestStatelessRunsSucceedOrFailWhole(t *testing.T) {
	inBubble(t, func(r *rig) {
		var mended atomic.Bool
		r.step = func(name string, f component.FlowFile) (string, error) {
			switch content := text(f); {
			case name == "A":
				_, _ = f.Write().WriteString(content + "+")
				if content == "odd" {
					return "other", nil
				}
			case content == "flaky+" && !mended.Load():
				return "", component.Retry(errors.New("not now"))
			case content == "slow+" && !mended.Load():
				f.Penalize()
				wait(6 * time.Second)
			}
			return "success", nil
		}
		r.run(inGroup("engine: STATELESS, statelessTimeout: 5 sec", twoWays, "function: FAILURE"))
		r.feed("in", "a", "odd", "flaky", "slow", "b")
		wait(20 * time.Second)
		r.got("Out", "a+", "b+")
		r.got("Alt", "odd") // the original, not what reached the port
		r.queued("in", 2)
		r.queued("B", 0)
		mended.Store(true)
		wait(time.Minute)
		r.got("Out", "flaky+", "slow+")
	})
}

func TestStatelessReadsAheadToMerge(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.run(inGroup("engine: STATELESS", "type: Join, to: B", ""))
		r.feed("in", "a", "b", "c", "d", "e")
		wait(time.Second)
		r.got("Out", "abc", "de")
	})
}

func TestStatelessAcknowledgesItsSourceLast(t *testing.T) {
	inBubble(t, func(r *rig) {
		var acked atomic.Bool
		r.slowSteps()
		r.poll = func(emit func(string, func()) error) error {
			if acked.Load() {
				return nil
			}
			return emit("a", func() { r.note("ack"); acked.Store(true) })
		}
		const flow = "{engine: STATELESS, processors: {Poll: {to: A}, A: {type: Step, to: B}, B: {type: Step, terminate: success}}}"
		r.run(flow)
		wait(1500 * time.Millisecond)
		r.powerCut()
		r.noted("A:a B:a")
		r.run(flow)
		wait(time.Minute)
		r.noted("A:a B:a ack") // once: what the cut left in the group's queues is gone
	})
}

func TestChainedGroupsPassAWholeBatchWhateverTheBackPressure(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.step = func(_ string, f component.FlowFile) (string, error) {
			if text(f) == "late" {
				f.Penalize()
			}
			return "success", nil
		}
		r.run(`
defaultBackPressureCount: 1
funnels: {In: {to: First}, Out: {}}
groups:
	First: {flowFileConcurrency: SINGLE_BATCH_PER_NODE, outboundPolicy: BATCH_OUTPUT, to: {out: Second},
		inputPorts: {in: {to: A}}, outputPorts: [out], processors: {A: {type: Step, to: out}}}
	Second: {flowFileConcurrency: SINGLE_BATCH_PER_NODE, to: {exit: Out}, defaultBackPressureCount: 0, inputPorts: {entry: {to: exit}}, outputPorts: [exit]}`)
		r.feed("in", "a", "b", "late")
		wait(time.Hour)
		r.queued("out", 0)
		r.queued("entry", 0)
	})
}

func TestStatelessStopsReadingAheadInTime(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.slowSteps()
		r.run(`
funnels: {In: {to: G}, Out: {}}
groups:
	G: {engine: STATELESS, statelessTimeout: 2500 ms, to: {out: Out}, inputPorts: {in: {to: A}}, outputPorts: [out],
		processors: {A: {type: Step, to: Join}, Join: {to: out}}}`)
		r.feed("in", "a", "b", "c")
		wait(time.Minute)
		r.got("Out", "ab", "c")
	})
}

func TestAnUndoneRunTellsItsSourceAndKeepsSecrets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, engine.Options{UntilIdle: true, Attempts: 1})
		r.poll = func(emit func(string, func()) error) error { return emit("a", func() { r.note("ack") }) }
		r.step = func(string, component.FlowFile) (string, error) {
			return "", component.Retry(errors.New("hunter2 refused"))
		}
		r.run("{engine: STATELESS, processors: {Poll: {to: A}, A: {type: Step, terminate: success, properties: {Password: hunter2}}}}")
		r.must(r.engine.Idle(t.Context()))
		r.noted("rollback:a")
		if got := fmt.Sprint(r.engine.Unfinished()); !strings.Contains(got, `processor "A": ******** refused`) {
			t.Error(got)
		}
	})
}

func TestStatelessStopsReadingAheadAtAFailure(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.slowSteps()
		r.run(`
funnels: {In: {to: G}, Out: {}, Alt: {}}
groups:
	G: {engine: STATELESS, to: {out: Out, alt: Alt}, inputPorts: {in: {to: A}}, outputPorts: {out: {}, alt: {function: FAILURE}},
		processors: {A: {type: Step, to: {success: Join, other: alt}}, Join: {to: out}}}`)
		r.feed("in", "a", "odd", "b", "c")
		wait(time.Minute)
		r.got("Out", "bc")
		if reason := r.got("Alt", "a", "odd")[0].Attributes[component.FailureReason]; !strings.Contains(reason, "reached a failure port") {
			r.Errorf("the reason is %q", reason)
		}
	})
}
