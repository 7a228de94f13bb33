package provenance

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/s2"

	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/wire"
)

const (
	// A block ends with the record that takes it to either of these. It is what a
	// query decodes to reach one operation, and most operations take only a few bytes.
	blockSize       = 64 << 10
	blockOperations = 1000
	writeSize       = 256 << 10

	blockRanges   = 16
	segmentRanges = 64
)

// sealer turns raw segments into sealed ones, and reuses its memory from one to
// the next. Records are stored as they are. It decodes them only to index them.
type sealer struct {
	scanner journal.Scanner

	out     io.Writer
	err     error
	pending []byte // not yet written
	written uint64

	summary summary
	blocks  []block
	namings []naming
	named   map[string]Component
	filters filters

	block      []byte
	operations uint64 // in the block
	bounds     bounds
	seen       seen

	decoder journal.Decoder
	head    journal.Record
	op      journal.Op
}

// seen is what the open block's filter has been told last, since most operations
// repeat the one before.
type seen struct {
	base, own, edits attr.Layer
	reported         string
	origins          [journal.Noted + 1]bool
	edited           bool
	rewritten        bool
	dropped, expired bool
}

// seal writes the sealed form of a raw segment, and returns how many of its
// bytes were whole. After a [journal.DamageError] the output is still well formed,
// and holds what came before the damage.
func (s *sealer) seal(ctx context.Context, raw journal.Source, out io.Writer) (whole int64, err error) {
	s.begin(raw.Segment, out)
	whole, err = s.feed(ctx, raw, 0)
	if err != nil && !isDamage(err) {
		return whole, err
	}
	if s.finish(); s.err != nil {
		return whole, s.err
	}
	return whole, err
}

func (s *sealer) begin(number uint64, out io.Writer) {
	s.out, s.err, s.pending, s.written = out, nil, appendHeader(s.pending[:0]), 0
	s.summary = summary{number: number, bounds: s.summary.bounds}
	s.blocks, s.namings, s.named = s.blocks[:0], s.namings[:0], map[string]Component{}
	s.block, s.operations, s.seen, s.decoder.Borrow = s.block[:0], 0, seen{}, true
	s.summary.reset()
	s.bounds.reset()
	s.filters.reset()
}

// feed takes in a raw segment from the end of what was whole before.
func (s *sealer) feed(ctx context.Context, raw journal.Source, from int64) (whole int64, err error) {
	return s.scanner.Resume(raw, from, func(f journal.Frame) error {
		return errors.Join(s.frame(f), s.err, ctx.Err())
	})
}

func isDamage(err error) bool {
	_, ok := errors.AsType[*journal.DamageError](err)
	return ok
}

// tornError is for a segment that has a successor, and so was synced to its end.
func tornError(path string, whole int64) error {
	return &journal.DamageError{Path: path, Offset: whole, Reason: "its end does not read, and a later segment shows that it was synced"}
}

// empty reports whether the sealed segment says nothing.
func (s *sealer) empty() bool { return len(s.blocks) == 0 && len(s.summary.ends) == 0 }

func (s *sealer) frame(f journal.Frame) error {
	switch f.Kind {
	case journal.Commit, journal.Part:
		return s.record(f)
	case journal.End:
		d := wire.NewDecoder(f.Body)
		s.summary.ends = append(s.summary.ends, d.Uint())
		return d.Err()
	}
	return nil
}

func (s *sealer) record(f journal.Frame) error {
	head := &s.head
	if err := s.decoder.Begin(f.Body, head); err != nil {
		return err
	}
	if c := (Component{head.Component, head.Name, head.Type}); (c.Name != "" || c.Type != "") && s.named[c.ID] != c {
		c = Component{strings.Clone(c.ID), strings.Clone(c.Name), strings.Clone(c.Type)}
		s.named[c.ID], s.namings = c, append(s.namings, naming{f.Seq, c})
	}
	// These point into the record before, whose memory may have been reused.
	s.seen.base, s.seen.own, s.seen.edits, s.seen.reported = "", "", "", ""
	var ops uint64
	for ; s.decoder.Next(&s.op); ops++ {
		s.indexOp(&s.op)
	}
	if err := s.decoder.Err(); err != nil || ops == 0 {
		return err
	}
	s.filters.add(componentKey(head.Component))
	s.bounds.seqs.widen(span{f.Seq, f.Seq + ops})
	s.bounds.times.widen(span{uint64(head.Time), uint64(head.Time)})
	s.block, s.operations = wire.AppendString(wire.AppendUint(s.block, f.Seq), f.Body), s.operations+ops
	if len(s.block) >= blockSize || s.operations >= blockOperations {
		s.endBlock()
	}
	return nil
}

func (s *sealer) indexOp(op *journal.Op) {
	seen := &s.seen
	s.bounds.ids.add(op.File.ID)
	if op.Whole {
		if op.Origin == journal.Noted {
			s.indexEpoch(op.File.Epoch, op.Parent)
		} else {
			s.indexEpoch(op.File.Epoch, op.File.ID)
		}
		s.indexLayer(op.File.Attrs.Base, &seen.base)
		s.indexLayer(op.File.Attrs.Own, &seen.own)
	}
	if op.Edits != "" {
		seen.edited = true
		s.indexLayer(op.Edits, &seen.edits)
	}
	if hasParent(op) {
		s.bounds.ids.add(op.Parent)
	}
	if op.MergedInto != 0 {
		s.bounds.ids.add(op.MergedInto)
	}
	for i := range op.Events {
		if reported := op.Events[i].Type; reported != seen.reported {
			seen.reported = reported
			s.filters.add(typeKey(reported))
		}
	}
	seen.origins[min(op.Origin, journal.Noted)] = true
	seen.rewritten, seen.dropped, seen.expired = seen.rewritten || op.Rewritten, seen.dropped || op.To == "", seen.expired || op.Expired
}

func (s *sealer) indexLayer(layer attr.Layer, last *attr.Layer) {
	if layer == "" || layer == *last {
		return
	}
	*last = layer
	for e := range layer.Entries() {
		s.filters.add(attributeKey(e.Name, e.Value))
	}
}

func (s *sealer) indexEpoch(epoch, id uint64) {
	for i := range s.summary.epochs {
		if e := &s.summary.epochs[i]; e.epoch == epoch {
			e.ids.widen(span{id, id})
			return
		}
	}
	s.summary.epochs = append(s.summary.epochs, epochSpan{epoch, span{id, id}})
}

// indexTypes adds the types of event that the block's operations may imply.
func (s *sealer) indexTypes() {
	seen := &s.seen
	for _, each := range []struct {
		name    string
		implied bool
	}{
		{Create, seen.origins[journal.Created]}, {Fork, seen.origins[journal.Forked]},
		{Clone, seen.origins[journal.Cloned]}, {Join, seen.origins[journal.Joined]},
		{AttributesModified, seen.edited}, {ContentModified, seen.rewritten}, {Drop, seen.dropped}, {Expire, seen.expired},
	} {
		if each.implied {
			s.filters.add(typeKey(each.name))
		}
	}
}

// endBlock compresses with S2. The fastest zstd halves the size, but makes sealing
// cost half as much again, and that comes out of the flow's CPU.
func (s *sealer) endBlock() {
	if len(s.block) == 0 {
		return
	}
	start := len(s.pending)
	s.pending = slices.Grow(s.pending, s2.MaxEncodedLen(len(s.block)))
	//nolint:staticcheck // its successor takes no block over 8 MB, and a record may be larger
	s.pending = s.pending[:start+len(s2.Encode(s.pending[start:cap(s.pending)], s.block))]

	s.indexTypes()
	s.bounds.ids = s.bounds.ids.reduced(blockRanges)
	b := block{extent: s.endExtent(start), bounds: s.bounds, filter: uint64(len(s.filters.stripes[0]) / wordSize)}
	b.ids, b.words = slices.Clone(b.ids), uint64(s.filters.endBlock())
	s.summary.seqs.widen(s.bounds.seqs)
	s.summary.times.widen(s.bounds.times)
	s.summary.ids = append(s.summary.ids, s.bounds.ids...)

	s.blocks, s.block, s.operations, s.seen = append(s.blocks, b), s.block[:0], 0, seen{}
	s.bounds.reset()
}

// endExtent describes the pending bytes from start on.
func (s *sealer) endExtent(start int) extent {
	e := extent{s.written + uint64(start), uint64(len(s.pending) - start), wire.Checksum(s.pending[start:])}
	if len(s.pending) >= writeSize {
		s.flush()
	}
	return e
}

func (s *sealer) put(data []byte) extent {
	s.pending = append(s.pending, data...)
	return s.endExtent(len(s.pending) - len(data))
}

func (s *sealer) flush() {
	if s.err == nil {
		_, s.err = s.out.Write(s.pending)
	}
	s.written, s.pending = s.written+uint64(len(s.pending)), s.pending[:0]
}

func (s *sealer) finish() {
	s.endBlock()
	b := s.block
	for _, stripe := range s.filters.stripes {
		b = s.put(stripe).append(b)
	}
	b = wire.AppendUint(b, uint64(len(s.blocks)))
	for i := range s.blocks {
		each := &s.blocks[i]
		b = wire.AppendUint(each.bounds.append(each.extent.append(b)), each.words)
	}
	for _, n := range s.namings {
		b = n.append(b)
	}
	s.summary.index, s.summary.ids = s.put(b), s.summary.ids.reduced(segmentRanges)

	last := s.put(s.summary.append(b[:0]))
	s.pending = binary.LittleEndian.AppendUint32(s.pending, uint32(last.length))
	s.pending = binary.LittleEndian.AppendUint32(s.pending, last.checksum)
	s.flush()
}
