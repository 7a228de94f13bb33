package store

import (
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/lane"
)

// Bin holds FlowFiles aside for a merge. The journal does not hear of it: to
// recovery the members are simply still in their queues. It is for one goroutine,
// and ends with Release or with the commit that names it in [Change.Bins].
type Bin struct {
	store  *Store
	shares []binShare
	size   Size
	// See [Store.NewLine].
	isLine, pressing, ranked bool
}

// binShare is the members that came from one queue.
type binShare struct {
	queue   *Queue
	members *lane.Lane
	size    Size // what counts as held
}

// NewBin returns an empty bin.
func (s *Store) NewBin() *Bin { return &Bin{store: s} }

// Size is how much the bin holds.
func (b *Bin) Size() Size { return b.size }

// Hold moves the i-th taken FlowFile into a bin.
func (t *Txn) Hold(i int, b *Bin, rank int64) {
	f, q := t.taken[i].File, t.taken[i].Queue
	t.store.steady.RLock()
	defer t.store.steady.RUnlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	share := b.share(q)
	f.Rank, t.taken[i].File = rank, nil
	share.members.Push(f)
	share.members.Settle()
	if b.size.Add(f.Content.Length); !b.pressing {
		share.size.Add(f.Content.Length)
		q.held.Add(f.Content.Length)
	}
	t.emptied = appendOnce(t.emptied, q)
}

func (b *Bin) share(q *Queue) *binShare {
	for i := range b.shares {
		if b.shares[i].queue == q {
			return &b.shares[i]
		}
	}
	order := lane.ByRank
	if b.isLine && !b.ranked {
		order = q.waiting.ready.Order()
	}
	members := b.store.spool.NewLane(order)
	q.bins[members] = struct{}{}
	b.shares = append(b.shares, binShare{queue: q, members: members})
	return &b.shares[len(b.shares)-1]
}

// Each visits the members in order, and leaves them in the bin.
func (b *Bin) Each(visit func(Taken) error) error {
	cursors := make([]*lane.Lane, len(b.shares))
	for i, share := range b.shares {
		cursors[i] = share.members.Cursor()
	}
	for range b.size.Count {
		var first int
		var head *flowfile.FlowFile
		for i, cursor := range cursors {
			if f := cursor.Peek(); f != nil && (head == nil || lane.ByRank.Compare(f, head) < 0) {
				first, head = i, f
			}
		}
		if _, err := cursors[first].Pop(); err != nil {
			return b.store.fail(err)
		}
		if err := visit(Taken{head, b.shares[first].queue}); err != nil {
			return err
		}
	}
	return nil
}

// Release makes the members wait in their queues again.
func (b *Bin) Release() {
	for _, share := range b.shares {
		q := share.queue
		b.store.steady.RLock()
		q.mu.Lock()
		q.held = q.held.Minus(share.size)
		_ = b.store.fail(q.unhold(share.members)) // the next commit reports it
		q.mu.Unlock()
		b.store.steady.RUnlock()
		q.notify(true, false)
	}
	b.shares, b.size = nil, Size{}
}

// consume forgets the members, which a commit has moved on.
func (b *Bin) consume() {
	for _, share := range b.shares {
		q := share.queue
		q.mu.Lock()
		q.held = q.held.Minus(share.size)
		delete(q.bins, share.members)
		q.mu.Unlock()
		share.members.Discard()
	}
	*b = Bin{store: b.store}
}
