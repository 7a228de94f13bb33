package engine

import (
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/store"
)

// Figure is something that is counted for a component.
type Figure int

// The figures. Their numbers are stored, so a new one goes last. A connection has
// only the first four, which there are what entered and what left it.
const (
	CountIn Figure = iota
	BytesIn
	// CountOut is what went to connections, once for each. Removed is what left the flow.
	CountOut
	BytesOut
	Tasks
	TaskNanos
	// CommitNanos is the part of TaskNanos that was spent committing.
	CommitNanos
	BytesRead
	BytesWritten
	Removed
	// LineageMillis sums the ages of what went out or was removed.
	LineageMillis
	CountReceived
	BytesReceived
	CountSent
	BytesSent
	Failed
	figureCount
)

// Figures has a value for each [Figure].
type Figures [figureCount]int64

// Add adds other figures to f.
func (f *Figures) Add(other *Figures) {
	for i, value := range other {
		f[i] += value
	}
}

// Subtract takes other figures from f.
func (f *Figures) Subtract(other *Figures) {
	for i, value := range other {
		f[i] -= value
	}
}

func trafficFigures(in, out store.Size) Figures {
	return Figures{CountIn: in.Count, BytesIn: in.Bytes, CountOut: out.Count, BytesOut: out.Bytes}
}

// commit counts what a commit did.
func (m *meter) commit(t *session.Totals) {
	f := trafficFigures(t.In, t.Queued)
	f[BytesRead], f[BytesWritten], f[Failed] = t.Read, t.Written, t.Failed
	f[Removed], f[LineageMillis] = t.Removed, t.LineageMillis
	f[CountReceived], f[BytesReceived], f[CountSent], f[BytesSent] = t.Received.Count, t.Received.Bytes, t.Sent.Count, t.Sent.Bytes
	m.add(&f)
}

// meter is what one component has done since it was last gathered.
type meter struct {
	id      string
	changes *changes
	// listed is set while it is among the changes.
	listed atomic.Bool
	// queue is set for a connection, which counts for itself.
	queue atomic.Pointer[store.Queue]

	mu      sync.Mutex
	figures Figures // of a connection: its queue's totals when last gathered
}

// changes is the meters that have moved, so that gathering never visits an idle one.
type changes struct {
	mu     sync.Mutex
	meters []*meter
	signal chan struct{}
}

func (m *meter) add(f *Figures) {
	m.mu.Lock()
	m.figures.Add(f)
	m.mu.Unlock()
	m.touch()
}

func (m *meter) touch() {
	if m.listed.Load() || m.listed.Swap(true) {
		return
	}
	c := m.changes
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.meters = append(c.meters, m); len(c.meters) == 1 {
		select {
		case c.signal <- struct{}{}:
		default:
		}
	}
}

func (m *meter) gather() (f Figures) {
	m.listed.Store(false)
	m.mu.Lock()
	defer m.mu.Unlock()
	var kept Figures
	if f = m.figures; m.queue.Load() != nil {
		kept = trafficFigures(m.queue.Load().Passed())
		f = kept
		f.Subtract(&m.figures)
	}
	m.figures = kept
	return f
}

// Moved receives once there is something to [Engine.Gather]. It is for one receiver.
func (e *Engine) Moved() <-chan struct{} { return e.changes.signal }

// Gather hands over, and forgets, what each component has done since the last call.
func (e *Engine) Gather(take func(id string, f *Figures)) {
	e.changes.mu.Lock()
	meters := e.changes.meters
	e.changes.meters = nil
	e.changes.mu.Unlock()
	if len(meters) == 0 {
		return
	}
	f := new(Figures)
	for _, m := range meters {
		if *f = m.gather(); *f != (Figures{}) {
			take(m.id, f)
		}
	}
}

// clock counts the task's runs and their time, up to the end of its batch.
func (t *task) clock() {
	t.node.meter.add(&Figures{Tasks: t.runs, TaskNanos: int64(time.Since(t.started)), CommitNanos: int64(t.committing)})
	t.runs, t.committing = 0, 0
}
