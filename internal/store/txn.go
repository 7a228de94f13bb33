package store

import (
	"sync/atomic"
	"time"

	"runnel.example/runnel/internal/store/content"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/lane"
	"runnel.example/runnel/internal/store/vfs"
)

// Actor is a component as provenance names it.
type Actor struct {
	ID, Name, Type string
	describedIn    atomic.Uint64
}

// Taken is a FlowFile that a Txn has taken from a queue. File is nil once it is
// committed or held.
type Taken struct {
	File  *flowfile.FlowFile
	Queue *Queue
}

// Txn is one goroutine's way to move FlowFiles: it takes some, commits what became
// of them, and releases the rest. Then it starts over.
type Txn struct {
	store   *Store
	actor   *Actor
	Content *content.Session

	taken   []Taken
	needs   uint64
	emptied []*Queue // by Hold, and so owed a notice

	encoder journal.Encoder
	effects effects
	large   *largeCommit
}

// NewTxn returns a Txn that must be closed.
func (s *Store) NewTxn(actor *Actor) *Txn {
	t := &Txn{store: s, actor: actor, Content: s.content.NewSession()}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.txns[t] = struct{}{}
	return t
}

// Close releases the Txn for good.
func (t *Txn) Close() {
	t.Release()
	t.store.mu.Lock()
	defer t.store.mu.Unlock()
	delete(t.store.txns, t)
}

// NewFile returns a FlowFile that exists once an operation commits it.
func (t *Txn) NewFile(now int64) *flowfile.FlowFile {
	return &flowfile.FlowFile{ID: t.store.lastID.Add(1), Epoch: t.store.epoch, Entered: now, LineageStart: now, Queued: now}
}

// Taken returns what was taken since the last Release. Callers must not change it.
func (t *Txn) Taken() []Taken { return t.taken }

// Needs is the position that must be durable for all that was taken to be.
func (t *Txn) Needs() uint64 { return t.needs }

// Take takes ready FlowFiles from the head of a queue until it has limit.Count
// of them or limit.Bytes of content, and returns how much it took.
func (t *Txn) Take(q *Queue, limit Size, now int64) (took Size, err error) {
	t.store.steady.RLock()
	defer t.store.steady.RUnlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	defer q.waiting.settle()
	if err := q.pardon(now, t.store.opts.LargeCommit); err != nil {
		return took, t.store.fail(err)
	}
	for took.Count < limit.Count && took.Bytes < limit.Bytes {
		f, err := q.waiting.ready.Pop()
		if f == nil {
			return took, t.store.fail(err)
		}
		t.add(f, q)
		took.Add(f.Content.Length)
	}
	return took, nil
}

func (t *Txn) add(f *flowfile.FlowFile, q *Queue) {
	t.taken, t.needs = append(t.taken, Taken{f, q}), max(t.needs, f.Seq, q.joined)
}

// TakeOlder takes waiting FlowFiles, penalized or not, that entered the flow
// before a time. Of those on disk it takes only a batch, from the head of the
// queue, so call it until it takes none.
func (t *Txn) TakeOlder(q *Queue, entered int64) error {
	t.store.steady.RLock()
	defer t.store.steady.RUnlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	defer q.waiting.settle()
	older := func(f *flowfile.FlowFile) bool { return f != nil && f.Entered < entered }
	for _, l := range []*lane.Lane{q.waiting.ready, q.waiting.penalized} {
		for _, f := range l.TakeIf(older) {
			t.add(f, q)
		}
		for n := 0; n < t.store.opts.LargeCommit && older(l.Peek()); n++ {
			f, err := l.Pop()
			if err != nil {
				return t.store.fail(err)
			}
			t.add(f, q)
		}
	}
	return nil
}

// Penalize makes the i-th taken FlowFile wait until a time once it is released.
// The journal does not hear of it.
func (t *Txn) Penalize(i int, until int64) {
	t.store.steady.RLock()
	defer t.store.steady.RUnlock()
	if f := t.taken[i].File; f != nil {
		f.Rank = until
	}
}

// Release puts back what was taken and not committed, and discards what was
// staged or written and not committed.
func (t *Txn) Release() {
	t.Unstage()
	full := vfs.IsFull(t.Content.Err())
	t.Content.Release()
	for _, q := range t.putBack() {
		q.notify(true, false)
	}
	for _, q := range t.emptied {
		q.notify(false, true)
	}
	t.emptied, t.needs = t.emptied[:0], 0
	if full {
		t.store.upkeep.roomForContent()
	}
}

func (t *Txn) putBack() (queues []*Queue) {
	if len(t.taken) == 0 {
		return nil
	}
	t.store.steady.RLock()
	defer t.store.steady.RUnlock()
	for _, taken := range t.taken {
		if q := taken.Queue; taken.File != nil {
			q.mu.Lock()
			q.waiting.push(taken.File, time.Now().UnixNano())
			q.mu.Unlock()
			queues = appendOnce(queues, q)
		}
	}
	clear(t.taken)
	t.taken = t.taken[:0]
	return queues
}

func appendOnce(queues []*Queue, q *Queue) []*Queue {
	for _, other := range queues {
		if other == q {
			return queues
		}
	}
	return append(queues, q)
}
