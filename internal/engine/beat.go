package engine

import (
	"sync/atomic"
	"time"

	"runnel.example/runnel/internal/flow"
)

// beat is when a processor with a period last ran. It passes from a worker to its
// successor, so that the restart which an edit causes adds no run. A nil one keeps nothing.
type beat struct {
	period time.Duration
	ended  atomic.Pointer[time.Time]
}

// beatFor returns the node's beat, or a new one if the period has changed.
func (n *node) beatFor(period time.Duration) *beat {
	b := n.beat.Load()
	if b == nil || b.period != period {
		b = &beat{period: period}
		n.beat.Store(b)
	}
	return b
}

// mark notes the end of a run. If it failed or was cut short, a successor runs at once.
func (b *beat) mark(complete bool) {
	switch {
	case b == nil || b.period == 0:
	case complete:
		b.ended.Store(new(time.Now()))
	default:
		b.ended.Store(nil)
	}
}

// lastRun is zero if the next run need not wait.
func (b *beat) lastRun() time.Time {
	if b != nil {
		if ended := b.ended.Load(); ended != nil {
			return *ended
		}
	}
	return time.Time{}
}

// forgetBeats has the processors that a change stopped or deleted run at once when they are next started.
func (e *Engine) forgetBeats(r *rewiring) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for id := range r.units {
		if p, n := r.plan.Processors.Get(id), e.nodes[id]; n != nil && (p == nil || p.State != flow.Running) {
			n.beat.Store(nil)
		}
	}
}
