package store

import (
	"context"
	"sync/atomic"
	"time"

	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/lane"
	"runnel.example/runnel/internal/store/wire"
)

// idsPerStart is skipped at each start. That is more FlowFiles than one segment
// can have made, so no id is used twice, even of those that a crash lost.
const idsPerStart = 1 << 36

// segment is the journal segment being written. Its plain fields change only
// while steady is held for writing.
type segment struct {
	number  uint64
	started time.Time

	bytes    atomic.Int64 // appended since the checkpoint
	limit    atomic.Int64
	known    atomic.Int64 // live FlowFiles that replay would hold in memory
	rotating atomic.Bool
}

func (s *Store) append(content int64, frames ...journal.Frame) (uint64, error) {
	for _, f := range frames {
		s.segment.bytes.Add(int64(len(f.Body)))
	}
	return s.log.Append(content, frames...)
}

// afterAppend starts a new segment once replaying this one would take too much
// time or memory.
func (s *Store) afterAppend() {
	s.upkeep.noteTraffic()
	due := func() bool {
		return s.segment.bytes.Load() >= s.segment.limit.Load() || s.segment.known.Load() >= s.opts.SegmentFiles
	}
	if !due() || !s.segment.rotating.CompareAndSwap(false, true) {
		return
	}
	defer s.segment.rotating.Store(false)
	s.steady.Lock()
	defer s.steady.Unlock()
	if due() {
		_, _ = s.rotate() // only a failed store refuses, and the next commit reports that
	}
}

// Checkpoint starts a new segment, and returns once that is durable.
func (s *Store) Checkpoint() error {
	s.steady.Lock()
	seq, err := s.rotate()
	s.steady.Unlock()
	if err != nil {
		return err
	}
	return s.log.Wait(context.Background(), seq)
}

// rotate needs steady held for writing.
func (s *Store) rotate(with ...journal.Frame) (uint64, error) {
	checkpoint, retired := s.encodeCheckpoint(), s.spool.Retired()
	s.segment.number++
	s.segment.started = time.Now()
	s.segment.bytes.Store(0)
	s.segment.known.Store(0)
	// A large checkpoint earns a long segment, so it stays a small share of the writing.
	s.segment.limit.Store(max(s.opts.SegmentBytes, 2*int64(len(checkpoint))))

	number := s.segment.number
	durable := func() {
		s.history.Retire(number)
		s.upkeep.removeRuns(retired)
	}
	return s.log.Rotate(number, durable, append([]journal.Frame{{Kind: journal.Checkpoint, Count: 1, Body: checkpoint}}, with...)...)
}

// encodeCheckpoint follows the diagram in docs/formats/checkpoint.md.
func (s *Store) encodeCheckpoint() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := wire.AppendUint(nil, s.lastID.Load())
	b = s.content.AppendCheckpoint(b)

	for name, state := range s.states {
		if len(state.entries) > 0 {
			b = wire.AppendUint(wire.AppendString(b, name), uint64(len(state.entries)))
			for key, value := range state.entries {
				b = wire.AppendString(wire.AppendString(b, key), value)
			}
		}
	}
	b = wire.AppendString(b, "")

	taken := s.taken()
	for _, q := range s.queues {
		b = q.appendCheckpoint(b, taken[q])
	}
	return wire.AppendString(b, "")
}

// taken needs steady held for writing, and mu.
func (s *Store) taken() map[*Queue][]*flowfile.FlowFile {
	taken := map[*Queue][]*flowfile.FlowFile{}
	for t := range s.txns {
		for _, each := range t.taken {
			if each.File != nil {
				taken[each.Queue] = append(taken[each.Queue], each.File)
			}
		}
	}
	return taken
}

func (q *Queue) appendCheckpoint(b []byte, taken []*flowfile.FlowFile) []byte {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.size.Count == 0 && !q.volatile && q.waiting.ready.Order() == "" {
		return b
	}
	b = wire.AppendBool(wire.AppendString(b, q.id), q.volatile)
	b = wire.AppendUint(b, uint64(q.size.Bytes))
	b = q.waiting.penalized.AppendCheckpoint(q.waiting.ready.AppendCheckpoint(b))
	b = lane.AppendFiles(b, new(flowfile.Codec), taken)
	b = wire.AppendUint(b, uint64(len(q.bins)))
	for members := range q.bins {
		b = members.AppendCheckpoint(b)
	}
	return b
}

func (s *Store) decodeCheckpoint(body []byte) error {
	d := wire.NewDecoder(body)
	s.lastID.Store(d.Uint() + idsPerStart)
	s.content.DecodeCheckpoint(d)
	for name := d.Text(); name != ""; name = d.Text() {
		state := s.State(name)
		for range d.Count() {
			key := d.Text()
			state.entries[key] = d.Text()
		}
	}
	for id := d.Text(); id != ""; id = d.Text() {
		if err := s.decodeQueue(d, s.Queue(id)); err != nil {
			return err
		}
	}
	return d.Err()
}

func (s *Store) decodeQueue(d *wire.Decoder, q *Queue) (err error) {
	q.volatile, q.size.Bytes = d.Bool(), int64(d.Uint())
	if q.waiting.ready, err = s.spool.DecodeLane(d); err != nil {
		return err
	}
	if q.waiting.penalized, err = s.spool.DecodeLane(d); err != nil {
		return err
	}
	for _, f := range lane.DecodeFiles(d, new(flowfile.Codec)) {
		q.waiting.ready.Push(f)
	}
	for range d.Count() {
		members, err := s.spool.DecodeLane(d)
		if err == nil {
			err = q.unhold(members)
		}
		if err != nil {
			return err
		}
	}
	q.size.Count = q.waiting.ready.Len() + q.waiting.penalized.Len()
	return nil
}
