package nifitarget

import (
	"context"
	"maps"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flowtest"
	"runnel.example/runnel/internal/peer/nifi"
)

// NiFi never says that a flow has finished, so its status is watched until it stops changing.
const (
	// patience is how long a flow that is not where the test expects it must stand still.
	patience = 10 * time.Second
	// hesitation is how long one must that holds FlowFiles back, as expected.
	hesitation = time.Second
	// passes is how many runs of a poller must find nothing. The first may have begun too early.
	passes = 3
)

func isListener(p *plan.Processor) bool {
	return p.Checked.Description.Shape == component.ShapeListener
}

// awaitRest returns once two successive looks show the same queues and no running thread,
// every source has had its turn, and the goal is met or patience has run out.
func (t *target) awaitRest(ctx context.Context, goal flowtest.Goal) error {
	var changed nifi.Status // the last look that showed a change
	var since time.Time
	return nifi.Poll(ctx, "the flow to rest", func() (bool, error) {
		now, err := t.client.Status(ctx, t.group)
		if err != nil || since.IsZero() || !maps.Equal(queues(now), queues(changed)) {
			changed, since = now, time.Now()
			return false, err
		}
		still, out := time.Since(since), t.inOutlets(now)
		switch {
		case now.ActiveThreads > 0:
			return still > 3*patience, nil
		case now.FlowFiles-out != goal.Queued, out-len(t.collected) < goal.Out, !t.sourcesDone(changed, now):
			return still > patience, nil
		}
		return goal.Queued == 0 || still > hesitation, nil
	})
}

func queues(status nifi.Status) map[string]nifi.Connection {
	byID := map[string]nifi.Connection{}
	for _, c := range status.Connections {
		byID[c.ID] = c
	}
	return byID
}

func (t *target) sourcesDone(changed, now nifi.Status) bool {
	for _, source := range t.rig.Sources() {
		switch ran := runs(now, source.Name); {
		case isListener(source):
		case source.Checked.Endless():
			if ran == runs(t.before, source.Name) {
				return false
			}
		case ran < runs(changed, source.Name)+passes:
			return false
		}
	}
	return true
}

// runs goes by name, because NiFi gives what is uploaded new ids.
func runs(status nifi.Status, name string) (n int) {
	for _, p := range status.Processors {
		if p.Name == name {
			n += p.TaskCount
		}
	}
	return n
}
