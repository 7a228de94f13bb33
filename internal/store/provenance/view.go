package provenance

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"runnel.example/runnel/internal/store/flowfile"
)

// view is the segments as one query sees them. Its methods take a segment's place
// in numbers, and note what goes wrong instead of returning it.
type view struct {
	ctx       context.Context
	reader    *Reader
	numbers   []uint64
	summaries []*summary
	finished  map[uint64]bool // large commits
	lastEpoch epochSpan
	problems  []error

	maxRelatives int // of one event
}

func (r *Reader) view(ctx context.Context) *view {
	numbers, err := r.list()
	v := &view{
		ctx: ctx, reader: r, numbers: numbers, summaries: r.knownSummaries(numbers),
		finished: map[uint64]bool{}, lastEpoch: epochSpan{ids: noSpan}, maxRelatives: MaxRelatives,
	}
	v.note(err)
	return v
}

func (v *view) note(err error) {
	same := func(other error) bool { return other.Error() == err.Error() }
	if err != nil && v.ctx.Err() == nil && !slices.ContainsFunc(v.problems, same) {
		v.problems = append(v.problems, err)
	}
}

func (v *view) err() error { return errors.Join(append(v.problems, v.ctx.Err())...) }

// summary is empty for a segment that has gone or does not read.
func (v *view) summary(at int) *summary {
	if v.summaries[at] == nil {
		if s := v.open(at); s != nil {
			s.close()
		}
	}
	return v.summaries[at]
}

// open returns nil for a segment that has gone or does not read.
func (v *view) open(at int) *sealed {
	// The raw file goes only once the sealed one is there, so three tries find it.
	s, err := v.reader.openSealed(v.numbers[at])
	if errors.Is(err, fs.ErrNotExist) {
		s, err = v.openRaw(at)
	}
	if errors.Is(err, fs.ErrNotExist) {
		s, err = v.reader.openSealed(v.numbers[at])
	}
	if err != nil {
		if v.summaries[at] = (&summary{bounds: bounds{seqs: noSpan, times: noSpan}}); !errors.Is(err, fs.ErrNotExist) {
			v.note(err)
		}
		return nil
	}
	v.summaries[at] = s.summary
	return s
}

func (v *view) openRaw(at int) (*sealed, error) {
	m, err := v.reader.image(v.ctx, v.numbers[at], v.summaries[at] != nil)
	if err != nil {
		return nil, err
	}
	if v.note(m.damaged); m.damaged == nil && m.whole < m.rawSize && at < len(v.numbers)-1 {
		v.note(tornError(m.path, m.whole))
	}
	return &m.sealed, nil
}

// spareRecords saves each query from growing a record to a batch's size again.
var spareRecords = sync.Pool{New: func() any { return new(record) }}

// cursor reads the blocks of one segment.
type cursor struct {
	*sealed
	view   *view
	at     int
	record *record
	gap    bool
}

// cursor returns nil for a segment that has gone or does not read. With borrow, a
// record's strings last only until the next block.
func (v *view) cursor(at int, borrow bool) *cursor {
	s := v.open(at)
	if s == nil {
		return nil
	}
	if err := v.reader.readIndex(s); err != nil {
		v.note(err)
		s.close()
		return nil
	}
	c := &cursor{sealed: s, view: v, at: at, record: spareRecords.Get().(*record)}
	c.record.decoder.Borrow = borrow
	return c
}

func (c *cursor) close() {
	c.sealed.close()
	spareRecords.Put(c.record)
}

// visit visits the records of a block that happened, and reports whether to go on.
func (c *cursor) visit(b *block, visit func(*record) bool) bool {
	r := c.record
	more, err := c.records(b, r, func() bool {
		if r.Large != 0 && !c.view.isFinished(c.at, r.Large) {
			return true
		}
		r.afterGap, c.gap = c.gap, false
		return visit(r)
	})
	c.gap = c.gap || err != nil
	c.view.note(err)
	return more && c.view.ctx.Err() == nil
}

// isFinished reports whether a large commit with a part in a segment has an end.
func (v *view) isFinished(at int, large uint64) bool {
	finished, known := v.finished[large]
	for ; !known && !finished && at < len(v.numbers); at++ {
		finished = slices.Contains(v.summary(at).ends, large)
	}
	v.finished[large] = finished
	return finished
}

// epoch returns the epoch of a FlowFile, looking back from a segment and then ahead.
func (v *view) epoch(near int, id uint64) (uint64, bool) {
	for i := 0; !v.lastEpoch.ids.has(id); i++ {
		if i == len(v.numbers) {
			return 0, false
		}
		at := i
		if i <= near {
			at = near - i
		}
		for _, e := range v.summary(at).epochs {
			if e.ids.has(id) {
				v.lastEpoch = e
			}
		}
	}
	return v.lastEpoch.epoch, true
}

// resolve returns the id of a uuid, or 0 if the history cannot hold it.
func (v *view) resolve(uuid string) uint64 {
	if epoch, id, ok := flowfile.ParseUUID(uuid); ok {
		if found, ok := v.epoch(len(v.numbers)-1, id); ok && found == epoch {
			return id
		}
	}
	return 0
}

// walk visits a segment's records that may concern some ids, and reports whether to go on.
func (v *view) walk(at int, ids ranges, borrow bool, visit func(*record) bool) bool {
	if !v.summary(at).ids.overlaps(ids) {
		return true
	}
	c := v.cursor(at, borrow)
	if c == nil {
		return true
	}
	defer c.close()
	for i := range c.blocks {
		if b := &c.blocks[i]; b.ids.overlaps(ids) && !c.visit(b, visit) {
			return false
		}
	}
	return true
}

// scan visits, oldest first, the records that may concern some FlowFiles. Their
// strings are borrowed.
func (v *view) scan(ids idSet, visit func(at int, r *record) bool) {
	covered := ids.ranges()
	for at := range v.numbers {
		if !v.walk(at, covered, true, func(r *record) bool { return visit(at, r) }) {
			return
		}
	}
}

// replay visits a segment's records that may concern some FlowFiles, with their
// events and with those FlowFiles as each operation found them. A FlowFile's first
// operation in a segment is whole, so no other segment is needed.
//
// A damaged block may hide any change, so the FlowFiles that came before it stay
// unknown: see [record.known].
func (v *view) replay(at int, ids idSet, visit func(*record) bool) {
	live := map[uint64]flowfile.FlowFile{}
	v.walk(at, ids.ranges(), false, func(r *record) bool {
		if r.derive(); r.afterGap {
			clear(live)
		}
		for i := range r.ops {
			op := &r.ops[i]
			if !ids.has(op.file.ID) {
				continue
			}
			if !op.Whole {
				before, ok := live[op.file.ID]
				if !ok {
					continue
				}
				op.file, op.Whole = before, true
			}
			// A large commit ends the segment, so nothing here follows from its parts.
			if after := op.file; op.To == "" || r.Large != 0 {
				delete(live, after.ID)
			} else {
				op.Apply(&after, r.Time, 0)
				live[after.ID] = after
			}
		}
		return visit(r)
	})
}
