package store

// Recovery reads one file: the newest segment, which starts with a checkpoint.
//
//  1. Find how much of it is whole, and write that to a fresh file. The page cache
//     may hold bytes that a failed sync never stored; now they are on disk.
//  2. Load the checkpoint, and replay the records on top of it. Each FlowFile's
//     first record in the segment holds all of it, so nothing is looked up in a run.
//  3. Take out of the checkpoint's queues what replay saw leave. That was near
//     their heads, so the length of a backlog does not matter.
//  4. Write again the content that rode in the journal, and check that all content
//     is there.
//
// The store then starts a new segment, before any work.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/lane"
	"runnel.example/runnel/internal/store/vfs"
	"runnel.example/runnel/internal/store/wire"
)

// recover returns the next journal position.
func (s *Store) recover() (uint64, error) {
	data, err := s.newestSegment()
	if err != nil || data == nil {
		return 1, err
	}
	path := journal.Path(JournalDir(s.opts.Dir), s.segment.number)
	if err := vfs.WriteFile(s.opts.FS, path, data); err != nil {
		return 0, err
	}
	r := &replay{store: s, live: map[uint64]Taken{}, gone: map[*Queue]map[uint64]struct{}{}}
	if _, err := scan(path, s.segment.number, data, r.frame); err != nil {
		return 0, err
	}
	if err := r.finish(); err != nil {
		return 0, err
	}
	if err := s.content.Restore(r.inline); err != nil {
		return 0, err
	}
	return r.next, s.content.Verify()
}

// newestSegment returns the whole part of the newest segment and sets its number.
// It returns nil for a new data folder.
func (s *Store) newestSegment() ([]byte, error) {
	fs, dir := s.opts.FS, JournalDir(s.opts.Dir)
	entries, err := fs.List(dir)
	if err != nil {
		return nil, err
	}
	var newest uint64
	for _, e := range entries {
		if segment, ok := journal.Segment(e.Name); ok {
			newest = segment
		} else if strings.HasSuffix(e.Name, vfs.TempSuffix) {
			_ = fs.Remove(filepath.Join(dir, e.Name)) // if it stays, it only takes space
		}
	}
	if newest == 0 {
		return nil, s.checkNew()
	}
	// A crash may have torn the newest segment's checkpoint. The one before it was
	// not retired then, and the next checkpoint takes the torn one's place.
	for _, segment := range []uint64{newest, newest - 1} {
		if segment == 0 {
			return nil, s.checkNew()
		}
		path := journal.Path(dir, segment)
		data, err := vfs.ReadFile(fs, path)
		if err != nil && segment == newest {
			return nil, err
		}
		whole, scanErr := scan(path, segment, data, func(journal.Frame) error { return nil })
		if scanErr != nil || whole > 0 {
			s.segment.number = segment
			return data[:whole], scanErr
		}
		if err != nil {
			return nil, errors.Join(noCheckpoint(dir, newest), err)
		}
	}
	return nil, noCheckpoint(dir, newest)
}

func scan(path string, segment uint64, data []byte, visit func(journal.Frame) error) (int64, error) {
	return new(journal.Scanner).Scan(journal.Source{ReaderAt: bytes.NewReader(data), Size: int64(len(data)), Path: path, Segment: segment}, visit)
}

func noCheckpoint(dir string, segment uint64) error {
	return &journal.DamageError{Path: journal.Path(dir, segment), Reason: "its checkpoint does not read"}
}

// checkNew refuses to start afresh over content, which the archive would then delete.
func (s *Store) checkNew() error {
	if s.content.Empty() {
		return nil
	}
	return fmt.Errorf("%s holds no journal, but there is content in %q", JournalDir(s.opts.Dir), s.opts.Volumes)
}

type replay struct {
	store *Store
	next  uint64
	// live is the FlowFiles that records left in a queue, and gone those that they
	// took from a queue of the checkpoint.
	live   map[uint64]Taken
	gone   map[*Queue]map[uint64]struct{}
	inline [][]byte

	decoder journal.Decoder
	record  journal.Record
	effects effects
	route   journal.Route
	op      Op
}

func (r *replay) frame(f journal.Frame) error {
	first := r.next == 0
	r.next = f.Seq + f.Count
	switch {
	case first != (f.Kind == journal.Checkpoint), f.Kind == 0, f.Kind > journal.Content:
		return wire.ErrMalformed
	case first:
		return r.store.decodeCheckpoint(f.Body)
	case f.Kind == journal.Commit:
		return r.commit(f)
	case f.Kind == journal.Content:
		r.inline = append(r.inline, slices.Clone(f.Body))
	}
	return nil
}

func (r *replay) commit(f journal.Frame) error {
	if err := r.decoder.Begin(f.Body, &r.record); err != nil {
		return err
	}
	for seq := f.Seq; r.decoder.Next(&r.op.Op); seq++ {
		if err := r.apply(&r.op, seq); err != nil {
			return err
		}
	}
	for i := range r.effects.flows {
		flow := &r.effects.flows[i]
		flow.queue.size = flow.queue.size.Plus(flow.in).Minus(flow.out)
	}
	r.store.content.Apply(&r.effects.tally, f.Seq, time.Unix(0, r.record.Time))
	r.store.applyState(r.record.State)
	r.effects.reset()
	return r.decoder.Err()
}

func (r *replay) queue(id string) *Queue {
	if id == "" {
		return nil
	}
	return r.store.Queue(id)
}

func (r *replay) apply(op *Op, seq uint64) error {
	if op.Route != r.route {
		r.route, op.Source, op.Target = op.Route, r.queue(op.From), r.queue(op.To)
	}
	id := op.File.ID
	f := r.live[id].File
	if f == nil {
		if !op.Whole {
			return fmt.Errorf("%w: a record moves a FlowFile that none before it made", wire.ErrMalformed)
		}
		f = new(flowfile.FlowFile)
		*f = *op.File
		if op.Source != nil {
			if r.gone[op.Source] == nil {
				r.gone[op.Source] = map[uint64]struct{}{}
			}
			r.gone[op.Source][id] = struct{}{}
		}
	}
	r.effects.apply(op, f, r.record.Time, seq)
	if op.Target == nil {
		delete(r.live, id)
	} else {
		r.live[id] = Taken{f, op.Target}
	}
	return nil
}

func (r *replay) finish() error {
	for q, gone := range r.gone {
		if err := r.remove(q, gone); err != nil {
			return err
		}
	}
	now := time.Now().UnixNano()
	bySeq := func(a, b Taken) int { return cmp.Compare(a.File.Seq, b.File.Seq) }
	for _, each := range slices.SortedFunc(maps.Values(r.live), bySeq) {
		each.Queue.waiting.push(each.File, now)
		each.Queue.waiting.settle()
	}
	return nil
}

// remove takes FlowFiles out of a queue by id.
func (r *replay) remove(q *Queue, gone map[uint64]struct{}) error {
	isGone := func(f *flowfile.FlowFile) bool {
		_, ok := gone[f.ID]
		delete(gone, f.ID)
		return ok
	}
	kept := r.store.newWaiting(q.waiting.ready.Order())
	lanes := [][2]*lane.Lane{{q.waiting.ready, kept.ready}, {q.waiting.penalized, kept.penalized}}
	for _, pair := range lanes {
		pair[0].TakeIf(isGone)
	}
	for len(gone) > 0 {
		if q.waiting.ready.Len()+q.waiting.penalized.Len() == 0 {
			return fmt.Errorf("the journal takes %d FlowFiles from queue %s that its checkpoint lacks", len(gone), q.id)
		}
		for _, pair := range lanes {
			f, err := pair[0].Pop()
			if err != nil {
				return err
			}
			if f != nil && !isGone(f) {
				pair[1].Push(f)
				pair[1].Settle()
			}
		}
	}
	return q.absorb(kept, 0)
}
