package store

// NewLine returns an empty bin that keeps the order of its members' queues. If it
// is pressing, they do not count as held, and so still fill those queues.
func (s *Store) NewLine(pressing bool) *Bin { return &Bin{store: s, isLine: true, pressing: pressing} }

// Recall takes the first member of a line, which must have one. Among queues, that
// is the head which was queued first.
func (t *Txn) Recall(b *Bin) error {
	t.store.steady.RLock()
	defer t.store.steady.RUnlock()
	var first *binShare
	for i := range b.shares {
		if head := b.shares[i].members.Peek(); head != nil && (first == nil || head.Seq < first.members.Peek().Seq) {
			first = &b.shares[i]
		}
	}
	q := first.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	f, err := first.members.Pop()
	if err != nil {
		return t.store.fail(err)
	}
	first.members.Settle()
	one := Size{Count: 1, Bytes: f.Content.Length}
	if b.size = b.size.Minus(one); !b.pressing {
		first.size, q.held = first.size.Minus(one), q.held.Minus(one)
	}
	t.add(f, q)
	return nil
}
