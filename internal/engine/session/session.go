// Package session is what a processor's code talks to. A [Session] records units
// of work as store operations, undoes one that fails, and commits the rest as a
// batch. It schedules nothing.
package session

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/journal"
)

// Session is one task's batch of work. It implements [component.Session].
//
// All that a batch does is appended to a few slices. A unit of work is the part
// of them past the mark, so undoing a unit is cutting them back.
type Session struct {
	wiring *Wiring
	txn    *store.Txn
	// err is a repository error. It ends the batch.
	err error
	// Calling is set while a sink is given what it has called from its lines.
	Calling bool

	ops    []store.Op
	edits  []byte // what the operations' Edits point into
	events []journal.Event
	bins   []*store.Bin
	acks   []outcome
	state  stateChanges
	totals Totals
	output store.Size

	unit unit
	mark mark

	now, lastCreated int64
	made, sent       int64
	yield            time.Duration
	rolledBack       error
	requeued         bool

	committed  uint64
	pending    bool
	due        []outcome   // acknowledgements of committed units
	handles    []*flowFile // all that were made
	spare      []*flowFile
	holding    map[*bin]struct{}
	retryAttr  string
	lastNumber struct {
		value int64
		text  string
	}
}

// outcome is what to do once a unit is durable, or once it is undone.
type outcome struct {
	ack  func() error
	undo func()
}

func (o outcome) acknowledges() bool { return o.ack != nil }

func rollBack(outcomes []outcome, log *slog.Logger) {
	for _, o := range slices.Backward(outcomes) {
		if o.undo == nil {
			continue
		}
		if err := Guard(func() error { o.undo(); return nil }); err != nil {
			log.Error("the source could not be told of a rollback", "error", err)
		}
	}
}

// mark is where the current unit starts.
type mark struct{ ops, bins, acks, state int }

// New returns a session that must be closed.
func New(w *Wiring) *Session {
	s := &Session{wiring: w, txn: w.Store.NewTxn(w.Actor), holding: map[*bin]struct{}{}}
	s.totals = Totals{Out: make([]store.Size, len(w.Routes)), Counters: map[string]int64{}, Gauges: map[string]float64{}}
	s.unit.out = make([]store.Size, len(w.Routes))
	if slices.ContainsFunc(w.Routes, func(r Route) bool { return r.Retried }) {
		s.retryAttr = "retryCount." + w.Actor.ID
	}
	return s
}

// Close rolls back what is open, and lets go of what bins hold.
func (s *Session) Close() {
	s.Rollback()
	for b := range s.holding {
		b.letGo()
	}
	s.setPending(false)
	s.txn.Close()
}

// Begin notes the time for the FlowFiles of a new batch.
func (s *Session) Begin(now time.Time) { s.now = now.UnixNano() }

// Take takes input for the batch, and returns how much. Inputs are numbered from 0
// in the order taken.
func (s *Session) Take(q *store.Queue, limit store.Size) (store.Size, error) {
	return s.txn.Take(q, limit, s.now)
}

// TakeAll takes all that waits in a queue, penalized or not.
func (s *Session) TakeAll(q *store.Queue) error {
	for {
		if took, err := s.txn.Take(q, Unlimited, math.MaxInt64); err != nil || took.Count == 0 {
			return err
		}
	}
}

// Input returns the i-th input.
func (s *Session) Input(i int) store.Taken { return s.txn.Taken()[i] }

// Inputs is how many inputs were taken.
func (s *Session) Inputs() int { return len(s.txn.Taken()) }

// WaitForInput returns once all that was taken is durable.
func (s *Session) WaitForInput(ctx context.Context) error {
	return s.wiring.Store.WaitDurable(ctx, s.txn.Needs())
}

// Output is what the open batch sends to connections.
func (s *Session) Output() store.Size { return s.output }

// Made is how many FlowFiles the session has ever made.
func (s *Session) Made() int64 { return s.made }

// Sent is how many FlowFiles the session has ever given a route.
func (s *Session) Sent() int64 { return s.sent }

// Wrote is the bytes of large content that the open batch has written.
func (s *Session) Wrote() int64 { return s.txn.Content.Large() }

// Operations is how much the open batch holds.
func (s *Session) Operations() int { return len(s.ops) + len(s.state.list) }

// Yield implements [component.Session].
func (s *Session) Yield() { s.yield = max(s.yield, s.wiring.Yield) }

// Yielding reports whether the batch should end because the processor must pause.
func (s *Session) Yielding() bool { return s.yield > 0 }

// Requeued reports whether the batch has sent an input to [component.Requeue].
func (s *Session) Requeued() bool { return s.requeued }

// Stuck reports whether an input has failed and kept its place, so that none behind it can get by.
func (s *Session) Stuck() bool {
	failure, ok := errors.AsType[*component.Failure](s.rolledBack)
	return ok && failure.To == component.Requeue
}

// Outcome returns, and forgets, how long the processor must pause and the last
// error that sent an input back to its queue.
func (s *Session) Outcome() (yield time.Duration, rolledBack error) {
	yield, rolledBack, s.yield, s.rolledBack = s.yield, s.rolledBack, 0, nil
	return yield, rolledBack
}

// Err returns the repository error that has ended the batch, if any.
func (s *Session) Err() error {
	if s.err == nil {
		s.err = s.txn.Content.Err()
	}
	return s.err
}

// Commit commits the batch and puts back the inputs that it did not use.
func (s *Session) Commit() error {
	err := s.commitFinished()
	s.Rollback()
	return err
}

// commitFinished commits all before the mark, and keeps the current unit open.
func (s *Session) commitFinished() error {
	if s.wiring.Abandoned.Load() {
		s.err = errors.New("the processor was terminated")
	}
	if s.Err() != nil {
		return s.err
	}
	change := store.Change{Ops: s.ops[:s.mark.ops], Bins: s.bins[:s.mark.bins], State: s.state.latest(s.mark.state)}
	acks := s.acks[:s.mark.acks]
	if d := s.wiring.Deferred; d != nil {
		d.add(change.State, acks)
		change.State, acks = nil, nil
	}
	if slices.ContainsFunc(acks, outcome.acknowledges) {
		s.setPending(true)
	}
	if len(change.Ops) > 0 || len(change.State) > 0 || s.txn.Staged() {
		if s.committed, s.err = s.txn.Commit(change); s.err != nil {
			return s.err
		}
	}
	for _, o := range acks {
		if o.acknowledges() {
			s.due = append(s.due, o)
		}
	}
	s.ops, s.bins, s.acks = slices.Delete(s.ops, 0, s.mark.ops), slices.Delete(s.bins, 0, s.mark.bins), slices.Delete(s.acks, 0, s.mark.acks)
	s.state.keep(s.mark.state, len(s.state.list))
	s.mark = mark{}
	s.totals.Read = s.txn.Content.Consumed()
	s.wiring.Committed(&s.totals)
	s.totals.reset()
	return nil
}

// Rollback undoes the batch and puts back its inputs.
func (s *Session) Rollback() {
	s.mark, s.requeued = mark{}, false
	s.undo()
	s.recycleAll()
	s.txn.Release()
	s.totals.reset()
	s.state.unlock(s.wiring)
	const largestKept = 1 << 20
	if cap(s.edits) > largestKept {
		s.edits = nil
	}
	clear(s.events)
	s.edits, s.events, s.output, s.err = s.edits[:0], s.events[:0], store.Size{}, nil
}

// PenalizeInput makes the i-th input wait once it is put back.
func (s *Session) PenalizeInput(i int, penalty time.Duration) {
	s.txn.Penalize(i, later(time.Now().UnixNano(), penalty))
}

// later adds without overflow, since a penalty may be "forever".
func later(now int64, d time.Duration) int64 { return max(now+min(int64(d), 1<<62), now) }

// Acknowledge runs the acknowledgements of what was committed, once that is
// durable or, if the flow tolerates loss, at once.
func (s *Session) Acknowledge(tolerant bool) error {
	defer s.setPending(false)
	if len(s.due) == 0 {
		return nil
	}
	due := s.due
	s.due = nil
	if !tolerant {
		// A unit that only acknowledges may rest on an earlier commit of any task.
		if err := s.wiring.Store.Sync(context.Background()); err != nil {
			return err
		}
	}
	for _, o := range due {
		if err := Guard(o.ack); err != nil {
			s.wiring.Log.Error("the source could not be told that its data is safe, so it may come again", "error", err)
		}
	}
	return nil
}

// Position is the journal position of the last commit.
func (s *Session) Position() uint64 { return s.committed }

// AfterCommit implements [component.Session].
func (s *Session) AfterCommit(ack func() error) { s.acks = append(s.acks, outcome{ack: ack}) }

// OnRollback implements [component.Session].
func (s *Session) OnRollback(undo func()) { s.acks = append(s.acks, outcome{undo: undo}) }

// Acknowledges reports whether the open batch has a source waiting to hear of it.
func (s *Session) Acknowledges() bool { return slices.ContainsFunc(s.acks, outcome.acknowledges) }

// Count implements [component.Session].
func (s *Session) Count(name string, delta int64) {
	s.unit.counts = append(s.unit.counts, count{name, delta})
}

// Gauge implements [component.Session].
func (s *Session) Gauge(name string, value float64) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		s.unit.fail(fmt.Errorf("the processor set the gauge %q to %v", name, value))
	}
	s.unit.readings = append(s.unit.readings, reading{name, value})
}

// HasRoom implements [component.Session].
func (s *Session) HasRoom(r *component.Relationship) bool {
	route, err := s.route(r)
	return err == nil && (route == nowhere || route.hasRoomAfter(s.totals.Out[r.Index].Plus(s.unit.out[r.Index])))
}

// Connected implements [component.Session].
func (s *Session) Connected(r *component.Relationship) bool {
	route, err := s.route(r)
	return err == nil && len(route.Outlets) > 0
}

// Loops implements [component.Session].
func (s *Session) Loops(r *component.Relationship) bool {
	route, err := s.route(r)
	return err == nil && route.Loops
}

var nowhere = &Route{}

func (s *Session) route(r *component.Relationship) (*Route, error) {
	switch {
	case r == component.Drop:
		return nowhere, nil
	case r == nil:
		return nil, errors.New("the processor named no relationship for a FlowFile")
	case r.Index < 0 || r.Index >= len(s.wiring.Routes):
		return nil, fmt.Errorf("the processor used the relationship %q, which this configuration lacks", r.Name)
	}
	return &s.wiring.Routes[r.Index], nil
}
