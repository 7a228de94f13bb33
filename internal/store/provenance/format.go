package provenance

import (
	"encoding/binary"
	"path/filepath"

	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/vfs"
	"runnel.example/runnel/internal/store/wire"
)

// The layout of a sealed file. docs/formats/provenance.md has the diagrams.
const (
	suffix  = ".provenance"
	magic   = "RUNNEL-P"
	version = 1

	headerSize  = 16
	trailerSize = 8
)

func sealedPath(dir string, segment uint64) string {
	return filepath.Join(dir, vfs.NumberedName(segment, suffix))
}

// segmentOf returns the number of a raw or sealed segment with that file name.
func segmentOf(name string) (number uint64, ok bool) {
	if number, ok = journal.Segment(name); ok {
		return number, true
	}
	return vfs.Number(name, suffix)
}

func appendHeader(b []byte) []byte {
	b = binary.LittleEndian.AppendUint32(append(b, magic...), version)
	return binary.LittleEndian.AppendUint32(b, wire.Checksum(b[len(b)-12:]))
}

// extent is a checksummed part of a sealed file.
type extent struct {
	offset, length uint64
	checksum       uint32
}

func (e extent) append(b []byte) []byte {
	return wire.AppendUint(wire.AppendUint(wire.AppendUint(b, e.offset), e.length), uint64(e.checksum))
}

func decodeExtent(d *wire.Decoder) extent { return extent{d.Uint(), d.Uint(), uint32(d.Uint())} }

// bounds is what a block or a segment covers.
type bounds struct {
	seqs, times span
	// ids covers the FlowFiles that operations are on, came from or were merged into.
	ids ranges
}

func (b *bounds) reset() { *b = bounds{seqs: noSpan, times: noSpan, ids: b.ids[:0]} }

func (b *bounds) append(dst []byte) []byte { return b.ids.append(b.times.append(b.seqs.append(dst))) }

func decodeBounds(d *wire.Decoder) bounds {
	return bounds{decodeSpan(d), decodeSpan(d), decodeRanges(d)}
}

// summary is the little that a Reader remembers of every segment.
type summary struct {
	number uint64
	bounds
	// ends is the large commits that finished in the segment.
	ends []uint64
	// epochs turn ids into uuids. Each start of a node has its own span of ids.
	epochs []epochSpan
	index  extent
}

type epochSpan struct {
	epoch uint64
	ids   span
}

func (s *summary) append(b []byte) []byte {
	b = s.bounds.append(wire.AppendUint(b, s.number))
	b = wire.AppendUint(b, uint64(len(s.ends)))
	for _, large := range s.ends {
		b = wire.AppendUint(b, large)
	}
	b = wire.AppendUint(b, uint64(len(s.epochs)))
	for _, e := range s.epochs {
		b = e.ids.append(wire.AppendUint(b, e.epoch))
	}
	return s.index.append(b)
}

func decodeSummary(d *wire.Decoder) *summary {
	s := &summary{number: d.Uint(), bounds: decodeBounds(d)}
	for range d.Count() {
		s.ends = append(s.ends, d.Uint())
	}
	for range d.Count() {
		s.epochs = append(s.epochs, epochSpan{d.Uint(), decodeSpan(d)})
	}
	s.index = decodeExtent(d)
	return s
}

// index is what a query reads of a segment that may concern it.
type index struct {
	stripes [stripes]extent
	blocks  []block
	// names holds each component's names and types, in order.
	names map[string][]naming
}

type block struct {
	extent
	bounds
	// filter and words place the block's filter in each stripe, in words.
	filter, words uint64
}

// naming is what a component was called from a position on.
type naming struct {
	seq uint64
	Component
}

func (n naming) append(b []byte) []byte {
	return wire.AppendString(wire.AppendString(wire.AppendString(wire.AppendUint(b, n.seq), n.ID), n.Name), n.Type)
}

func decodeIndex(d *wire.Decoder) *index {
	x := new(index)
	for i := range x.stripes {
		x.stripes[i] = decodeExtent(d)
	}
	var filter uint64
	for range d.Count() {
		b := block{decodeExtent(d), decodeBounds(d), filter, d.Uint()}
		if b.words == 0 || b.words > x.stripes[0].length/wordSize-filter {
			d.Fail()
			break
		}
		x.blocks, filter = append(x.blocks, b), filter+b.words
	}
	for _, stripe := range x.stripes {
		if stripe.length != filter*wordSize {
			d.Fail()
		}
	}
	x.names = map[string][]naming{}
	for d.Len() > 0 {
		n := naming{d.Uint(), Component{d.Text(), d.Text(), d.Text()}}
		x.names[n.ID] = append(x.names[n.ID], n)
	}
	return x
}

// component names a component as of a position. With concurrent tasks, the record
// that names it may come after others of its own.
func (x *index) component(id string, seq uint64) Component {
	names := x.names[id]
	for i := len(names) - 1; i >= 0; i-- {
		if names[i].seq <= seq || i == 0 {
			return names[i].Component
		}
	}
	return Component{ID: id}
}
