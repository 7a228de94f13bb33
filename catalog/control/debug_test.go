package control

import (
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func TestDebugRollsBackInEachWay(t *testing.T) {
	for property, delay := range map[string]time.Duration{
		"FlowFile Rollback Iterations: 1":         0,
		"FlowFile Rollback Yield Iterations: 1":   time.Second,
		"FlowFile Rollback Penalty Iterations: 1": 30 * time.Second,
		"FlowFile Exception Iterations: 1":        30 * time.Second,
		"OnTrigger Pause Time: 5 sec":             10 * time.Second,
	} {
		withFlow(t, single("type: DebugFlow, terminate: failure, properties: {"+property+"}", "", "success"), func(r *rig) {
			began := time.Now()
			r.feed("a b")
			r.must(r.engine.Idle(r.Context()))
			if r.got("success", "a b"); time.Since(began).Round(time.Second) != delay {
				r.Errorf("with %s it took %v, want %v", property, time.Since(began), delay)
			}
		})
	}
}

func TestDebugEndsARunThatCanGetNowhere(t *testing.T) {
	run := componenttest.New(t, DebugFlow, "FlowFile Success Iterations", "0", "FlowFile Rollback Iterations", "1")
	run.Enqueue("a")
	if run.Drain(); run.Queued() != 1 {
		t.Errorf("%d are queued", run.Queued())
	}
}

func TestDebugWithoutInput(t *testing.T) {
	run := componenttest.New(t, DebugFlow, "Generate State Entries", "3", "State Scope", "CLUSTER",
		"No FlowFile Skip Iterations", "0", "No FlowFile Exception Iterations", "1", "No FlowFile Exception Class", "com.example.Oops")
	run.Drain()
	if state := run.State(component.Cluster); len(state) != 3 || !strings.Contains(strings.Join(run.Logs(), "\n"), "com.example.Oops") {
		t.Errorf("the state is %v, and the log %q", state, run.Logs())
	}
	run.Set("Generate State Entries", "1").Restart()
	if run.Drain(); len(run.State(component.Cluster)) != 1 {
		t.Errorf("the state is %v", run.State(component.Cluster))
	}
}

func TestDebugFailsToStartAndToStop(t *testing.T) {
	if err := componenttest.New(t, DebugFlow, "Fail When @OnScheduled called", "true").TryStart(); err == nil || !strings.Contains(err.Error(), "@OnScheduled") {
		t.Errorf("the start gave %v", err)
	}
	run := componenttest.New(t, DebugFlow, "Fail When @OnUnscheduled Called", "true", "Fail When @OnStopped Called", "true")
	run.Start().Stop()
	if log := strings.Join(run.Logs(), "\n"); !strings.Contains(log, "@OnUnscheduled") || !strings.Contains(log, "@OnStopped") {
		t.Errorf("the log is %q", log)
	}
}

func TestDebugWritesRandomContent(t *testing.T) {
	run := componenttest.New(t, DebugFlow, "Write Iterations", "2", "Content Size", "1.5 MB")
	run.Enqueue("a")
	if run.Drain(); len(run.Next("success").Bytes) != 3<<19 {
		t.Error("the content has another size")
	}
}
