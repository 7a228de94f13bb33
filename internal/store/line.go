package store

import "runnel.example/runnel/internal/store/lane"

// NewLine returns an empty bin that keeps the order of its members' queues. If it
// is pressing, they do not count as held, and so still fill those queues.
func (s *Store) NewLine(pressing bool) *Bin { return &Bin{store: s, isLine: true, pressing: pressing} }

// OrderByRank makes an empty line order its members as a bin does.
func (b *Bin) OrderByRank() { b.ranked = true }

// first is the share with the first member of a line, which must have one. Among
// queues, that is the head with the lowest rank, or else the one that was queued first.
func (b *Bin) first() (first *binShare) {
	for i := range b.shares {
		if head := b.shares[i].members.Peek(); head != nil && (first == nil || lane.ByRank.Compare(head, first.members.Peek()) < 0) {
			first = &b.shares[i]
		}
	}
	return first
}

// FirstRank is the rank of the first member of a line, which must have one.
func (b *Bin) FirstRank() int64 {
	b.store.steady.RLock()
	defer b.store.steady.RUnlock()
	return b.first().members.Peek().Rank
}

// Recall takes the first member of a line, which must have one.
func (t *Txn) Recall(b *Bin) error {
	t.store.steady.RLock()
	defer t.store.steady.RUnlock()
	return t.recall(b, b.first())
}

// RecallOlder takes a line's first members from a queue, as long as they entered the
// flow before a time and the Txn has taken fewer than limit in all. It leaves a bin alone.
func (t *Txn) RecallOlder(b *Bin, q *Queue, entered int64, limit int) error {
	t.store.steady.RLock()
	defer t.store.steady.RUnlock()
	for i := range b.shares {
		for share := &b.shares[i]; b.isLine && share.queue == q && len(t.taken) < limit; {
			if head := share.members.Peek(); head == nil || head.Entered >= entered {
				break
			}
			if err := t.recall(b, share); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Txn) recall(b *Bin, share *binShare) error {
	q := share.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	f, err := share.members.Pop()
	if err != nil {
		return t.store.fail(err)
	}
	share.members.Settle()
	f.Rank = 0 // in a queue it would be a penalty
	one := Size{Count: 1, Bytes: f.Content.Length}
	if b.size = b.size.Minus(one); !b.pressing {
		share.size, q.held = share.size.Minus(one), q.held.Minus(one)
	}
	t.add(f, q)
	return nil
}
