package store

// A commit, step by step:
//
//  1. Write the new content to its file, unsynced.
//  2. Encode one record for the whole batch. No lock that another commit needs
//     is held, so commits encode side by side.
//  3. Append the record to the journal's buffer. This gives it its position.
//  4. Count content references, change state, and put the FlowFiles in their
//     next queues, where they can be taken at once.
//
// The journal makes records durable later, in order, and each only after its
// content. These invariants follow:
//
//   - What recovery finds is a prefix of what was committed. A FlowFile can be
//     worked on before it is durable, since the record of that work comes after.
//   - Nothing may leave the node before the position it depends on is durable:
//     see [Txn.Needs] and [Store.WaitDurable].
//   - Content is counted before its FlowFile can be taken, and freed only when
//     the position that released it is durable.
//
// Waiting for the sync in step 3 would be simpler, and twenty times slower.
// large.go has the commits that do not fit in memory.

import (
	"time"

	"runnel.example/runnel/internal/store/content"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
)

// Op is what a commit does to one FlowFile. The store fills in Whole, From and To.
type Op struct {
	journal.Op
	// Source is nil for a new FlowFile, and Target for one that leaves the flow.
	Source, Target *Queue
	// Taken is 1 + the FlowFile's place in [Txn.Taken], or 0 if it is new or in a bin.
	Taken int
}

// Change is all that one commit does.
type Change struct {
	Ops   []Op
	State []journal.StateChange
	// Bins are emptied. Each of their members must have an operation.
	Bins []*Bin
}

// effects is what a commit does to the store's accounts.
type effects struct {
	tally content.Tally
	flows []flow
	known int64 // the change in how many live FlowFiles the segment holds
}

// flow is what enters and leaves one queue.
type flow struct {
	queue    *Queue
	in, out  Size
	arrivals []*flowfile.FlowFile
	staged   []flowfile.FlowFile // see stageForTaps
}

func (e *effects) reset() {
	e.tally.Reset()
	for i := range e.flows {
		clear(e.flows[i].arrivals)
		e.flows[i].staged = nil
	}
	e.flows, e.known = e.flows[:0], 0
}

func (e *effects) flow(q *Queue) *flow {
	for i := range e.flows {
		if e.flows[i].queue == q {
			return &e.flows[i]
		}
	}
	if len(e.flows) == cap(e.flows) {
		e.flows = append(e.flows, flow{})
	} else {
		e.flows = e.flows[:len(e.flows)+1]
	}
	f := &e.flows[len(e.flows)-1]
	*f = flow{queue: q, arrivals: f.arrivals[:0]}
	return f
}

// apply changes f, the operation's FlowFile or a copy of it, and accounts for that.
func (e *effects) apply(op *Op, f *flowfile.FlowFile, now int64, seq uint64) {
	var before, after flowfile.Claim
	if op.Source != nil {
		before = f.Content
		e.flow(op.Source).out.Add(before.Length)
	}
	if op.Target != nil {
		op.Apply(f, now, seq)
		after = f.Content
		to := e.flow(op.Target)
		to.in.Add(after.Length)
		to.arrivals = append(to.arrivals, f)
	}
	e.tally.Replace(before, after)
}

// Commit makes a change, with all that was staged, and returns its position. If it
// fails, nothing has changed or the store has failed.
func (t *Txn) Commit(c Change) (uint64, error) {
	s := t.store
	if err := s.log.Throttle(); err != nil {
		return 0, err
	}
	commit := t.commitSmall
	if t.large != nil {
		commit = t.commitLarge
	}
	defer t.effects.reset()
	seq, err := commit(c)
	if err != nil {
		return 0, err
	}
	for i := range t.effects.flows {
		f := &t.effects.flows[i]
		f.queue.notify(f.in.Count > 0, f.out.Count > 0)
	}
	s.afterAppend()
	return seq, nil
}

func (t *Txn) commitSmall(c Change) (uint64, error) {
	s := t.store
	inline, unsynced, err := t.Content.Flush()
	if err != nil {
		return 0, err
	}
	s.steady.RLock()
	defer s.steady.RUnlock()
	now := time.Now()
	frames := [2]journal.Frame{
		{Kind: journal.Content, Body: inline},
		t.encode(journal.Commit, &journal.Record{Time: now.UnixNano(), State: c.State}, c.Ops),
	}
	first := 0
	if inline == nil {
		first = 1
	}
	seq, err := s.append(unsynced, frames[first:]...)
	if err != nil {
		return 0, err
	}
	t.actor.describedIn.Store(s.segment.number)
	for i := range c.Ops {
		op := &c.Ops[i]
		if op.Whole {
			t.effects.known++
		}
		if op.Target == nil {
			t.effects.known--
		}
		if op.Taken > 0 {
			t.taken[op.Taken-1].File = nil
		}
		op.File.LoggedIn = s.segment.number
		t.effects.apply(op, op.File, now.UnixNano(), seq)
		seq++
	}
	s.segment.known.Add(t.effects.known)
	s.publish(&t.effects, c, seq, now)
	return seq, nil
}

// encode returns a frame that is valid until the next.
func (t *Txn) encode(kind journal.Kind, r *journal.Record, ops []Op) journal.Frame {
	segment := t.store.segment.number
	r.Component = t.actor.ID
	if kind == journal.Part || t.actor.describedIn.Load() != segment {
		r.Name, r.Type = t.actor.Name, t.actor.Type
	}
	t.encoder.Begin(r)
	for i := range ops {
		op := &ops[i]
		op.Whole, op.From, op.To = op.File.LoggedIn != segment, "", ""
		if op.Source != nil {
			op.From = op.Source.id
		}
		if op.Target != nil {
			op.To = op.Target.id
		}
		t.encoder.Add(&op.Op)
	}
	return journal.Frame{Kind: kind, Count: uint64(len(ops)) + 1, Body: t.encoder.Bytes()}
}

// publish makes a commit visible. Queues gain before others lose, so that the
// flow never looks empty in between.
func (s *Store) publish(e *effects, c Change, seq uint64, now time.Time) {
	s.content.Apply(&e.tally, seq, now)
	s.applyState(c.State)
	s.showTaps(e)
	for i := range e.flows {
		if f, q := &e.flows[i], e.flows[i].queue; f.in.Count > 0 {
			q.mu.Lock()
			q.size, q.entered = q.size.Plus(f.in), q.entered.Plus(f.in)
			for _, arrival := range f.arrivals {
				q.waiting.push(arrival, now.UnixNano())
			}
			q.waiting.settle()
			q.mu.Unlock()
		}
	}
	for _, b := range c.Bins {
		b.consume()
	}
	for i := range e.flows {
		if f, q := &e.flows[i], e.flows[i].queue; f.out.Count > 0 {
			q.mu.Lock()
			q.size, q.left = q.size.Minus(f.out), q.left.Plus(f.out)
			q.mu.Unlock()
		}
	}
}
