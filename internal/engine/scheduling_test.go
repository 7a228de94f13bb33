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
	"runnel.example/runnel/internal/store/vfs"
)

func inBubble(t *testing.T, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) { test(newRig(t, engine.Options{})) })
}

// oneStep is In > A > Out, with settings for A and for its incoming connection.
func oneStep(settings, connection string) string {
	return fmt.Sprintf(`
funnels: [In, Out, Failed]
processors:
	A: {type: Step, to: {success: Out, failure: Failed}, %s}
connections:
	- {from: In, to: A, %s}`, settings, connection)
}

func (r *rig) noteTimes() {
	r.step = func(_ string, f component.FlowFile) (string, error) {
		r.note("%s@%s", text(f), r.elapsed().Truncate(time.Second))
		f.Set("edited", "yes")
		return "success", nil
	}
}

func TestPeriodLimitsTheRate(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.noteTimes()
		r.run(oneStep("schedule: 10 sec", ""))
		r.feed("A", "a", "b", "c")
		wait(time.Minute)
		r.feed("A", "d")
		wait(time.Second)
		r.noted("a@0s b@10s c@20s d@1m0s")
	})
}

func TestCronRunsSourcesAndConsumersOnTime(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.noteTimes()
		r.poll = func(emit func(string, func()) error) error { return emit(r.elapsed().String(), nil) }
		r.run(`
processors:
	Poll: {cron: "0/20 * * * * ?", to: A}
	A: {type: Step, cron: "30 * * * * *", terminate: success}`)
		wait(100 * time.Second)
		r.noted("20s@30s 40s@1m30s")
	})
}

func TestEmptyPollerBacksOff(t *testing.T) {
	inBubble(t, func(r *rig) {
		var passes atomic.Int64
		r.poll = func(func(string, func()) error) error { passes.Add(1); return nil }
		r.run("processors: {Poll: {terminate: success}}")
		if wait(time.Minute); passes.Load() < 60 || passes.Load() > 70 {
			r.Errorf("%d passes in a minute", passes.Load())
		}
	})
}

func TestWakeEndsAPollersBackoffButNotItsPeriod(t *testing.T) {
	for schedule, want := range map[string]int64{"0 sec": 1, "1 hour": 0} {
		inBubble(t, func(r *rig) {
			var passes atomic.Int64
			r.poll = func(func(string, func()) error) error { passes.Add(1); return nil }
			r.run("processors: {Poll: {schedule: " + schedule + ", terminate: success}}")
			wait(time.Minute)
			passes.Store(0)
			r.wakePoll()
			if wait(time.Millisecond); passes.Load() != want {
				r.Errorf("every %s: %d passes after the wake", schedule, passes.Load())
			}
		})
	}
}

func TestFailingSourceKeepsWhatItEmittedAndYields(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.poll = func(emit func(string, func()) error) error {
			return errors.Join(emit(r.elapsed().String(), nil), errors.New("connection reset"))
		}
		r.run("{funnels: [Out], processors: {Poll: {yield: 5 sec, to: Out}}}")
		wait(11 * time.Second)
		r.got("Out", "0s", "5s", "10s")
	})
}

func TestBackPressure(t *testing.T) {
	for limit, want := range map[string]int64{"backPressureCount: 5": 5, "backPressureSize: 25 B": 3} {
		inBubble(t, func(r *rig) {
			r.poll = func(emit func(string, func()) error) error {
				for {
					if err := emit("ten bytes.", nil); err != nil {
						return err
					}
				}
			}
			r.run("{funnels: [Out], processors: [Poll], connections: [{from: Poll, to: Out, " + limit + "}]}")
			for range 2 { // relief wakes the source
				wait(time.Second)
				r.queued("Out", want)
				r.collect("Out")
			}
		})
	}
}

func TestFullLoopHoldsBackNewInputAndDoesNotBlock(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.step = func(_ string, f component.FlowFile) (string, error) {
			if r.note("%s", text(f)); f.Get("seen") != "" {
				return "success", nil
			}
			f.Set("seen", "yes")
			f.Penalize()
			return "other", nil
		}
		r.run(oneStep("", "") + "\n\t- {from: A, to: A, relationships: other, backPressureCount: 1}")
		r.feed("A", "a", "b")
		wait(2 * time.Minute)
		r.noted("a a b b")
	})
}

func TestPrioritizers(t *testing.T) {
	for prioritizer, want := range map[string]string{
		"FirstInFirstOutPrioritizer": "a b c d e", "OldestFlowFileFirstPrioritizer": "a b c d e",
		"NewestFlowFileFirstPrioritizer": "e d c b a", "PriorityAttributePrioritizer": "d b e c a",
	} {
		inBubble(t, func(r *rig) {
			r.run(oneStep("", "prioritizers: "+prioritizer))
			r.feed("A", "a", "b=9", "c=text", "d=-1", "e=10")
			wait(time.Second)
			r.got("Out", strings.Fields(want)...)
		})
	}
}

func TestExpiry(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.run(oneStep("schedule: 4 sec", "expiration: 10 sec"))
		r.feed("A", "a", "b", "c", "d", "e")
		wait(time.Minute)
		r.got("Out", "a", "b", "c")
		if got := r.engine.Status().Processors[0].Expired; got != 2 {
			r.Errorf("%d expired", got)
		}
		r.run(oneStep("state: disabled", "expiration: 10 sec"))
		r.feed("A", "f")
		wait(21 * time.Second)
		r.queued("A", 0)
	})
}

func TestRetryBacksOffAndUndoesEdits(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.noteTimes()
		r.run(oneStep("retry: success, retryCount: 4, penalty: 2 sec, maxBackoff: 10 sec", ""))
		r.feed("A", "a")
		wait(3 * time.Second)
		if waiting := r.collect("A")[0]; waiting.Attributes["edited"] != "" || waiting.Attributes["retryCount."+r.named("A").Info().ID] != "2" {
			r.Errorf("the waiting FlowFile has %v", waiting.Attributes)
		}
		r.noted("a@0s a@2s")
		r.began = time.Now()
		r.feed("A", "b")
		wait(time.Minute)
		r.noted("b@0s b@2s b@6s b@14s b@24s")
		if got := r.got("Out", "b")[0].Attributes; len(got) != 4 || got["edited"] != "yes" {
			r.Errorf("it left with %v", got)
		}
	})
}

func TestRetryByYieldingKeepsTheOrder(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.noteTimes()
		r.run(oneStep("retry: success, retryCount: 2, backoff: YIELD_PROCESSOR", ""))
		r.feed("A", "a", "b")
		wait(time.Minute)
		r.noted("a@0s a@1s a@3s b@3s b@4s b@6s")
	})
}

func TestErrorsAreRetriedAndSecretsHidden(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.step = func(_ string, f component.FlowFile) (string, error) {
			if r.note("%s", text(f)); text(f) == "passing" && r.elapsed() < time.Second {
				return "", component.Retry(errors.New("not now"))
			} else if text(f) == "passing" {
				return "success", nil
			}
			return "", errors.New("login with hunter2 refused")
		}
		r.run(oneStep("retry: failure, retryCount: 1, penalty: 5 sec, properties: {Password: hunter2}", ""))
		r.feed("A", "bad", "passing")
		wait(time.Minute)
		r.noted("bad passing bad passing")
		r.got("Out", "passing")
		if got := r.got("Failed", "bad")[0].Attributes[component.FailureReason]; got != "login with ******** refused" {
			r.Errorf("the reason is %q", got)
		}
	})
}

func TestTrapSharedContentSurvivesARewriteOnOneBranch(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.step = func(name string, f component.FlowFile) (string, error) {
			if name != "A" {
				_, _ = f.Write().WriteString("rewritten")
			}
			if name == "Fails" {
				return "", errors.New("no")
			}
			return "success", nil
		}
		r.run(`
funnels: {In: {to: A}, Kept: {}, New: {}, Failed: {}}
processors:
	A: {type: Step, to: [Kept, Rewrites, Fails], terminate: success}
	Rewrites: {type: Step, to: New}
	Fails: {type: Step, terminate: success, to: {failure: Failed}}`)
		r.feed("A", "original")
		wait(time.Second)
		kept, rewritten := r.got("Kept", "original")[0].Attributes, r.got("New", "rewritten")[0].Attributes
		r.got("Failed", "original")
		if kept["uuid"] == rewritten["uuid"] || kept["filename"] != rewritten["filename"] {
			r.Errorf("the copies have %v and %v", kept, rewritten)
		}
	})
}

func TestConcurrentTasksShareASlowQueue(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.step = func(string, component.FlowFile) (string, error) { wait(time.Second); return "success", nil }
		r.run(oneStep("concurrentTasks: 4", ""))
		r.feed("A", strings.Fields("a b c d e f g h i j k l")...)
		wait(3*time.Second + time.Millisecond)
		r.queued("Out", 12)
	})
}

func TestRunDurationCapsABatch(t *testing.T) {
	inBubble(t, func(r *rig) {
		var slow atomic.Bool
		r.step = func(string, component.FlowFile) (string, error) {
			if slow.Load() {
				wait(time.Second)
			}
			return "success", nil
		}
		r.run(oneStep("runDurationMillis: 3000", ""))
		r.feed("A", make([]string, 100)...) // lets the batches grow
		wait(time.Second)
		r.collect("Out")
		slow.Store(true)
		r.feed("A", make([]string, 10)...)
		wait(2500 * time.Millisecond)
		r.queued("Out", 0)
		wait(time.Second)
		r.queued("Out", 3)
	})
}

func TestAcknowledgementWaitsForTheSyncUnlessLossIsTolerated(t *testing.T) {
	for tolerant, want := range map[bool]int64{false: 1, true: 0} {
		inBubble(t, func(r *rig) {
			flow := fmt.Sprintf("{lossTolerant: %v, funnels: [Out], processors: {Listen: {to: Out}}}", tolerant)
			r.run(flow)
			wait(time.Second)
			r.must(r.send())
			r.powerCut()
			r.run(flow)
			r.queued("Out", want)
		})
	}
}

func TestNothingLeavesBeforeItIsDurable(t *testing.T) {
	inBubble(t, func(r *rig) {
		var broken atomic.Bool
		r.close()
		r.open(engine.Options{}, func(op vfs.Op, _ string) error {
			if op == vfs.OpSync && broken.Load() {
				return errors.New("the disk has gone")
			}
			return nil
		})
		r.run(oneStep("", ""))
		wait(time.Second)
		broken.Store(true)
		r.feed("A", "a")
		wait(time.Second)
		r.noted("")
		if err := r.store.Err(); err == nil || !strings.Contains(err.Error(), "the disk has gone") {
			r.Errorf("the store says %v", err)
		}
	})
}

func TestPenaltyAndAgeCountFromTheEndOfSlowWork(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.poll = func(emit func(string, func()) error) error { wait(40 * time.Second); return emit("a", nil) }
		r.step = func(name string, f component.FlowFile) (string, error) {
			if r.note("%s@%s", name, r.elapsed().Truncate(time.Second)); name == "A" {
				wait(31 * time.Second)
				f.Penalize()
			}
			return "success", nil
		}
		r.run(`
processors: {Poll: {schedule: 1 day}, A: {type: Step, to: B}, B: {type: Step, terminate: success}}
connections: [{from: Poll, to: A, expiration: 30 sec}]`)
		wait(time.Hour)
		r.noted("A@40s B@1m41s")
	})
}

func TestTheNextProcessorWaitsForTheAcknowledgement(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.poll = func(emit func(string, func()) error) error {
			return emit("a", func() { wait(time.Second); r.note("ack") })
		}
		r.run("processors: {Poll: {schedule: 1 day, to: A}, A: {type: Step, terminate: success}}")
		wait(time.Minute)
		r.noted("ack A:a")
	})
}
