package store

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/lane"
)

// Size is a number of FlowFiles and the bytes of their content.
type Size struct{ Count, Bytes int64 }

// Add counts one FlowFile.
func (s *Size) Add(bytes int64) { s.Count, s.Bytes = s.Count+1, s.Bytes+bytes }

// Plus is the sum of two sizes.
func (s Size) Plus(o Size) Size { return Size{s.Count + o.Count, s.Bytes + o.Bytes} }

// Minus is the difference of two sizes.
func (s Size) Minus(o Size) Size { return Size{s.Count - o.Count, s.Bytes - o.Bytes} }

// Watcher hears of a queue's changes. It is called with no lock held and must not block.
type Watcher interface {
	// Arrived means that FlowFiles were added or put back.
	Arrived()
	// Departed means that FlowFiles left, or went into a bin.
	Departed()
}

// Queue is the FlowFiles of one connection. It is safe for concurrent use.
type Queue struct {
	id      string
	watcher atomic.Pointer[Watcher]

	mu       sync.Mutex
	waiting  waiting
	bins     map[*lane.Lane]struct{}
	size     Size // waiting, taken and held
	held     Size
	entered  Size // since the store was opened
	left     Size
	volatile bool
	// joined is the position of the last large commit that added to the queue. Its
	// FlowFiles are durable only then, later than their own positions say.
	joined uint64
}

// waiting is FlowFiles that nobody has taken.
type waiting struct{ ready, penalized *lane.Lane }

func (s *Store) newWaiting(order lane.Order) waiting {
	return waiting{ready: s.spool.NewLane(order), penalized: s.spool.NewLane(lane.ByRank)}
}

func (w waiting) push(f *flowfile.FlowFile, now int64) {
	if f.Rank > now {
		w.penalized.Push(f)
	} else {
		w.ready.Push(f)
	}
}

func (w waiting) settle() {
	w.ready.Settle()
	w.penalized.Settle()
}

func (w waiting) absorb(other waiting) error {
	if err := w.ready.Absorb(other.ready); err != nil {
		return err
	}
	return w.penalized.Absorb(other.penalized)
}

// Queue returns the queue with that id, which starts empty and first in, first out.
func (s *Store) Queue(id string) *Queue {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.queues[id] == nil {
		s.queues[id] = &Queue{id: id, waiting: s.newWaiting(""), bins: map[*lane.Lane]struct{}{}}
	}
	return s.queues[id]
}

// QueueConfig is how a queue should behave.
type QueueConfig struct {
	Queue *Queue
	Order lane.Order
	// Volatile queues are emptied by a restart. Their sources have not been
	// acknowledged, and deliver again.
	Volatile bool
}

// ErrQueueNotEmpty is why [Store.Configure] refuses.
var ErrQueueNotEmpty = errors.New("only an empty queue can move into or out of a stateless group")

// Configure changes queues durably, all or none. A new order sorts what is queued.
func (s *Store) Configure(configs ...QueueConfig) error {
	seq, err := s.configure(configs)
	if err != nil {
		return err
	}
	return s.log.Wait(context.Background(), seq)
}

func (s *Store) configure(configs []QueueConfig) (seq uint64, err error) {
	s.steady.Lock()
	defer s.steady.Unlock()
	for _, c := range configs {
		if q := c.Queue; c.Volatile != q.volatile && q.size.Count > 0 {
			return 0, fmt.Errorf("%w: queue %s holds %d FlowFiles", ErrQueueNotEmpty, q.id, q.size.Count)
		}
	}
	changed := false
	for _, c := range configs {
		q := c.Queue
		q.mu.Lock()
		old := q.waiting.ready
		changed, q.volatile = changed || c.Volatile != q.volatile || c.Order != old.Order(), c.Volatile
		if c.Order != old.Order() {
			q.waiting.ready = s.spool.NewLane(c.Order)
			err = q.waiting.ready.Absorb(old)
		}
		if q.mu.Unlock(); err != nil {
			return 0, s.fail(err)
		}
	}
	if !changed {
		return 0, nil
	}
	return s.rotate()
}

// relieveQueues lets idle queues spill too when all together hold too much, or else
// the busy ones would pay for them.
func (s *Store) relieveQueues() {
	for _, q := range s.Queues() {
		s.steady.RLock()
		q.mu.Lock()
		q.waiting.settle()
		q.mu.Unlock()
		s.steady.RUnlock()
	}
}

// ID is the id of the queue's connection.
func (q *Queue) ID() string { return q.id }

// Watch sets who hears of changes.
func (q *Queue) Watch(w Watcher) { q.watcher.Store(&w) }

func (q *Queue) notify(arrived, departed bool) {
	w := q.watcher.Load()
	if w != nil && arrived {
		(*w).Arrived()
	}
	if w != nil && departed {
		(*w).Departed()
	}
}

// Size returns all that the queue answers for, taken or not, and how much of
// that is held in bins.
func (q *Queue) Size() (all, held Size) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.size, q.held
}

// Waiting returns how many FlowFiles are ready, and when the next penalty ends,
// which may be past, or 0 if none is penalized.
func (q *Queue) Waiting() (ready, penaltyEnds int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if next := q.waiting.penalized.Peek(); next != nil {
		penaltyEnds = next.Rank
	}
	return q.waiting.ready.Len(), penaltyEnds
}

// pardon makes up to limit FlowFiles ready whose penalty has ended.
func (q *Queue) pardon(now int64, limit int) error {
	for ; limit > 0; limit-- {
		if next := q.waiting.penalized.Peek(); next == nil || next.Rank > now {
			break
		}
		f, err := q.waiting.penalized.Pop()
		if err != nil {
			return err
		}
		q.waiting.ready.Push(f)
	}
	return nil
}

// unhold makes the members of a bin ready again.
func (q *Queue) unhold(members *lane.Lane) error {
	delete(q.bins, members)
	if members.Order() != lane.ByRank { // they were doomed or in a line, and have no ranks to clear
		return q.waiting.ready.Absorb(members)
	}
	return members.Drain(func(f *flowfile.FlowFile) {
		f.Rank = 0
		q.waiting.ready.Push(f)
		q.waiting.ready.Settle()
	})
}

// Entered is all that has joined the queue since the store was opened.
func (q *Queue) Entered() Size {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.entered
}

// Passed is all that has joined the queue, and all that has left it, since the store was opened.
func (q *Queue) Passed() (entered, left Size) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.entered, q.left
}

// AllEmpty reports whether some queues were all empty at one moment. One look at
// each could miss a FlowFile that moves between them, so it takes two.
func AllEmpty(queues []*Queue) bool {
	var entered [2]int64
	for look := range entered {
		for _, q := range queues {
			q.mu.Lock()
			count := q.size.Count
			entered[look] += q.entered.Count
			q.mu.Unlock()
			if count > 0 {
				return false
			}
		}
	}
	return entered[0] == entered[1]
}
