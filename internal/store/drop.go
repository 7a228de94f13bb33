package store

import (
	"context"
	"errors"

	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/lane"
)

// Expire removes the waiting FlowFiles of a queue that entered the flow before a
// time, and returns how much that was.
func (t *Txn) Expire(q *Queue, entered int64) (Size, error) {
	return t.dropAll(journal.Op{Expired: true}, func(Size) error { return t.TakeOlder(q, entered) })
}

// dropAll commits the end of what take takes, until that is nothing.
func (t *Txn) dropAll(how journal.Op, take func(dropped Size) error) (dropped Size, err error) {
	defer t.Release()
	for {
		if err := take(dropped); err != nil || len(t.taken) == 0 {
			return dropped, err
		}
		ops, after := make([]Op, len(t.taken)), dropped
		for i, taken := range t.taken {
			how.File = taken.File
			ops[i] = Op{Op: how, Source: taken.Queue, Taken: i + 1}
			after.Add(taken.File.Content.Length)
		}
		if _, err := t.Commit(Change{Ops: ops}); err != nil {
			return dropped, err
		}
		dropped = after
		t.Release()
	}
}

// Doomed is the FlowFiles that waited in a queue at one moment, set aside to be dropped.
// Those that arrive later stay, so emptying ends however fast they come. So do those
// that were taken or in bins. As with a bin, the journal does not hear of it.
type Doomed struct {
	store *Store
	queue *Queue
	files waiting
	// Spared is how many were in the queue too, and did not wait.
	Spared int64
}

// Doom sets aside all that waits in a queue. [Txn.Drop] must follow.
func (s *Store) Doom(q *Queue) *Doomed {
	s.steady.RLock()
	defer s.steady.RUnlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	d := &Doomed{store: s, queue: q, files: q.waiting}
	d.Spared = q.size.Count - d.Len()
	q.waiting = s.newWaiting(d.files.ready.Order())
	q.bins[d.files.ready], q.bins[d.files.penalized] = struct{}{}, struct{}{}
	return d
}

// Len is how many FlowFiles are set aside.
func (d *Doomed) Len() int64 { return d.files.ready.Len() + d.files.penalized.Len() }

// Drop removes doomed FlowFiles a batch at a time, and tells progress, if there is one,
// how much has gone. If it fails or ctx ends, the rest wait in their queue again.
func (t *Txn) Drop(ctx context.Context, d *Doomed, reason string, progress func(Size)) (Size, error) {
	dropped, err := t.dropAll(journal.Op{Events: []journal.Event{{Type: "DROP", Details: reason}}}, func(dropped Size) error {
		if progress != nil {
			progress(dropped)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		return t.takeDoomed(d)
	})
	return dropped, errors.Join(err, d.spare())
}

// Empty drops all that waits in a queue.
func (t *Txn) Empty(q *Queue, reason string) (Size, error) {
	return t.Drop(context.Background(), t.store.Doom(q), reason, nil)
}

func (t *Txn) takeDoomed(d *Doomed) error {
	t.store.steady.RLock()
	defer t.store.steady.RUnlock()
	d.queue.mu.Lock()
	defer d.queue.mu.Unlock()
	defer d.files.settle()
	for _, l := range []*lane.Lane{d.files.ready, d.files.penalized} {
		for l.Len() > 0 && len(t.taken) < t.store.opts.LargeCommit {
			f, err := l.Pop()
			if err != nil {
				return t.store.fail(err)
			}
			t.add(f, d.queue)
		}
	}
	return nil
}

func (d *Doomed) spare() error {
	q := d.queue
	defer q.notify(d.Len() > 0, false)
	d.store.steady.RLock()
	defer d.store.steady.RUnlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.bins, d.files.ready)
	delete(q.bins, d.files.penalized)
	return d.store.fail(q.waiting.absorb(d.files))
}

// dropVolatile empties the queues that must not outlive a restart.
func (s *Store) dropVolatile() error {
	for _, q := range s.Queues() {
		if !q.volatile {
			continue
		}
		t := s.NewTxn(&Actor{ID: q.id, Type: "Connection"})
		_, err := t.Empty(q, "The node restarted during a run of the stateless group.")
		if t.Close(); err != nil {
			return err
		}
	}
	return nil
}
