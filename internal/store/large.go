package store

// A commit too large for memory, such as a million-way split, is staged a part at
// a time. Each part goes into the journal for provenance alone, and its FlowFiles
// into private lanes that spill to disk. Nothing has happened yet, and checkpoints
// may come and go.
//
// The commit itself is a checkpoint: the lanes join their queues, and the result
// starts a new segment in one cut with the frame that ends the parts. Recovery
// therefore never replays a large commit, and needs no memory for one.

import (
	"time"

	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/wire"
)

type largeCommit struct {
	id      uint64
	effects effects
	staged  map[*Queue]waiting
	taken   []int
}

// Stage adds operations to the next Commit without keeping them in memory.
func (t *Txn) Stage(ops []Op) error {
	if err := t.store.log.Throttle(); err != nil {
		return err
	}
	if err := t.stage(ops); err != nil {
		return err
	}
	t.store.afterAppend()
	return nil
}

// Staged reports whether the next Commit has staged operations.
func (t *Txn) Staged() bool { return t.large != nil }

func (t *Txn) stage(ops []Op) error {
	s := t.store
	if t.large == nil {
		// FlowFile ids are never used twice, which is all that this id needs.
		t.large = &largeCommit{id: s.lastID.Add(1), staged: map[*Queue]waiting{}}
	}
	large, now := t.large, time.Now().UnixNano()
	s.steady.RLock()
	seq, err := s.append(0, t.encode(journal.Part, &journal.Record{Time: now, Large: large.id}, ops))
	s.steady.RUnlock()
	if err != nil {
		return err
	}
	for i := range ops {
		op := &ops[i]
		f := op.File
		if op.Source != nil && op.Target != nil {
			copied := *f // the original stays in its queue until the commit
			f, copied.LoggedIn = &copied, 0
		}
		if op.Taken > 0 {
			large.taken = append(large.taken, op.Taken-1)
		}
		large.effects.apply(op, f, now, seq+uint64(i))
	}
	for i := range large.effects.flows {
		large.spool(s, &large.effects.flows[i], now)
	}
	return nil
}

// spool moves a flow's arrivals into the private lanes.
func (l *largeCommit) spool(s *Store, f *flow, now int64) {
	if len(f.arrivals) == 0 {
		return
	}
	s.stageForTaps(f)
	staged, ok := l.staged[f.queue]
	if !ok {
		f.queue.mu.Lock()
		staged = s.newWaiting(f.queue.waiting.ready.Order())
		f.queue.mu.Unlock()
		l.staged[f.queue] = staged
	}
	for _, arrival := range f.arrivals {
		staged.push(arrival, now)
	}
	staged.settle()
	clear(f.arrivals)
	f.arrivals = f.arrivals[:0]
}

// Unstage discards the staged operations.
func (t *Txn) Unstage() {
	if t.large == nil {
		return
	}
	for _, staged := range t.large.staged {
		staged.ready.Discard()
		staged.penalized.Discard()
	}
	t.large = nil
}

func (t *Txn) commitLarge(c Change) (uint64, error) {
	s, large := t.store, t.large
	if err := t.stage(c.Ops); err != nil {
		return 0, err
	}
	// The checkpoint syncs all content, so none needs to ride in the journal.
	if _, _, err := t.Content.Flush(); err != nil {
		return 0, err
	}
	s.steady.Lock()
	defer s.steady.Unlock()
	// Nothing else can append now, so this is where the new segment's first cut ends.
	seq := s.log.Last() + 1
	t.large, t.effects = nil, large.effects
	for _, i := range large.taken {
		t.taken[i].File = nil
	}
	s.publish(&t.effects, c, seq, time.Now())
	for q, staged := range large.staged {
		if err := q.absorb(staged, seq); err != nil {
			return 0, s.fail(err)
		}
	}
	return s.rotate(journal.Frame{Kind: journal.End, Body: wire.AppendUint(nil, large.id)})
}

func (q *Queue) absorb(staged waiting, seq uint64) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.joined = seq
	return q.waiting.absorb(staged)
}
