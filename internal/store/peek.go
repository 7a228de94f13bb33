package store

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"runnel.example/runnel/internal/store/content"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/lane"
	"runnel.example/runnel/internal/store/provenance"
)

// maxSought is how many FlowFiles [Store.Find] reads from disk.
const maxSought = 1_000_000

// ErrNotQueued is why [Store.Find] found nothing.
var ErrNotQueued = errors.New("it is not in the queue")

// Standing is where in its queue a FlowFile is.
type Standing int

// The standings, in the order that [Store.Peek] lists them.
const (
	Ready Standing = iota
	// Penalized FlowFiles have the end of their penalty, which may be past, as their Rank.
	Penalized
	// InUse means taken by the queue's destination.
	InUse
	// Held means in a merger's bin, or set aside to be dropped.
	Held
)

// Queued is a copy of a queued FlowFile, as of its last commit.
type Queued struct {
	*flowfile.FlowFile
	Standing Standing
}

// inspect shows each part of a queue at one moment. look must be quick, and copy what it keeps.
func (s *Store) inspect(q *Queue, look func(*lane.Lane, Standing)) {
	lookAtWaiting := func() {
		look(q.waiting.ready, Ready)
		look(q.waiting.penalized, Penalized)
	}
	q.mu.Lock()
	if q.size.Count == q.waiting.ready.Len()+q.waiting.penalized.Len() {
		defer q.mu.Unlock()
		lookAtWaiting()
		return
	}
	q.mu.Unlock()

	// The others are changed by their owners' commits, so look between two of those.
	s.steady.Lock()
	defer s.steady.Unlock()
	s.mu.Lock()
	taken := s.spool.NewLane("")
	for _, f := range s.taken()[q] {
		taken.Push(f)
	}
	s.mu.Unlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	lookAtWaiting()
	look(taken, InUse)
	for members := range q.bins {
		look(members, Held)
	}
}

// lanePart is a copy of one part of a queue.
type lanePart struct {
	files    *lane.Lane
	standing Standing
}

// eachOf yields up to limit FlowFiles, and reads from disk with no lock held.
func eachOf(parts []lanePart, limit int64) iter.Seq2[Queued, error] {
	return func(yield func(Queued, error) bool) {
		for _, part := range parts {
			for ; limit > 0; limit-- {
				f, err := part.files.Pop()
				if f == nil && err == nil {
					break
				}
				if !yield(Queued{f, part.standing}, err) || err != nil {
					return
				}
			}
		}
	}
}

// Peek yields up to limit FlowFiles of a queue as it is now, in order, and takes none.
// Of those on disk, it may leave out some that have left since.
func (s *Store) Peek(q *Queue, limit int64) iter.Seq2[Queued, error] {
	var parts []lanePart
	wanted := limit
	s.inspect(q, func(l *lane.Lane, standing Standing) {
		if wanted > 0 {
			parts, wanted = append(parts, lanePart{l.Copy(wanted), standing}), wanted-l.Len()
		}
	})
	return eachOf(parts, limit)
}

// Find returns a queued FlowFile, or [ErrNotQueued].
func (s *Store) Find(ctx context.Context, q *Queue, uuid string) (found Queued, err error) {
	epoch, id, ok := flowfile.ParseUUID(uuid)
	if !ok {
		return found, ErrNotQueued
	}
	is := func(f *flowfile.FlowFile) bool { return f.ID == id && f.Epoch == epoch }
	var spilled []lanePart
	s.inspect(q, func(l *lane.Lane, standing Standing) {
		if found.FlowFile != nil {
			return
		}
		if f := l.Resident(is); f != nil {
			found = Queued{new(*f), standing}
		} else if rest := l.Spilled(); rest.Len() > 0 {
			spilled = append(spilled, lanePart{rest, standing})
		}
	})
	if found.FlowFile != nil {
		return found, nil
	}
	read := 0
	for f, err := range eachOf(spilled, maxSought) {
		if err != nil || is(f.FlowFile) {
			return f, err
		}
		if read++; read%1024 == 0 && ctx.Err() != nil {
			return found, ctx.Err()
		}
	}
	if read == maxSought {
		return found, fmt.Errorf("%w, as far as its first million FlowFiles go", ErrNotQueued)
	}
	return found, ErrNotQueued
}

// HasContent reports whether queued or archived content can still be read.
func (s *Store) HasContent(c flowfile.Claim) bool { return s.content.Has(c) }

// OpenContent opens queued or archived content, or fails with [content.ErrGone].
func (s *Store) OpenContent(c flowfile.Claim) (*content.Stream, error) { return s.content.Stream(c) }

// NewHistory returns a reader of the store's provenance. It sees what is durable.
func (s *Store) NewHistory() *provenance.Reader {
	return provenance.NewReader(s.opts.FS, JournalDir(s.opts.Dir))
}
