package provenance

import (
	"cmp"
	"slices"
	"sort"

	"runnel.example/runnel/internal/store/wire"
)

// idSet is some FlowFile ids. The nil set has them all.
type idSet map[uint64]struct{}

func (s idSet) has(id uint64) bool {
	if s == nil {
		return true
	}
	_, ok := s[id]
	return ok
}

func (s idSet) ranges() ranges {
	if s == nil {
		return ranges{{0, ^uint64(0)}}
	}
	rs := make(ranges, 0, len(s))
	for id := range s {
		rs = append(rs, span{id, id})
	}
	return rs.merged()
}

// span is the numbers from low to high, both included.
type span struct{ low, high uint64 }

func (s span) has(n uint64) bool    { return s.low <= n && n <= s.high }
func (s span) overlaps(o span) bool { return s.low <= o.high && o.low <= s.high }

// noSpan is the span of nothing, ready to be widened.
var noSpan = span{low: ^uint64(0)}

func (s *span) widen(o span) { s.low, s.high = min(s.low, o.low), max(s.high, o.high) }

func (s span) append(b []byte) []byte {
	return wire.AppendUint(wire.AppendUint(b, s.low), s.high-s.low)
}

func decodeSpan(d *wire.Decoder) span {
	low := d.Uint()
	return span{low, low + d.Uint()}
}

// ranges covers some FlowFile ids, and perhaps others between them.
type ranges []span

// add is quick for ids that rise in a few interleaved series, as a flow's do. The
// ranges must be merged before they are searched.
func (rs *ranges) add(id uint64) {
	const series, gap = 3, 16
	for i := len(*rs) - 1; i >= max(0, len(*rs)-series); i-- {
		if s := &(*rs)[i]; id >= s.low && id <= s.high+gap {
			s.high = max(s.high, id)
			return
		}
	}
	*rs = append(*rs, span{id, id})
}

// merged sorts the ranges in place, and joins those that touch.
func (rs ranges) merged() ranges {
	slices.SortFunc(rs, func(a, b span) int { return cmp.Compare(a.low, b.low) })
	return rs.bridged(1)
}

// bridged joins sorted ranges that are at most gap apart, in place.
func (rs ranges) bridged(gap uint64) ranges {
	out := rs[:0]
	for _, s := range rs {
		if n := len(out) - 1; n >= 0 && (s.low <= out[n].high || s.low-out[n].high <= gap) {
			out[n].widen(s)
		} else {
			out = append(out, s)
		}
	}
	return out
}

// reduced merges the ranges, and closes the narrowest gaps until at most limit are left.
func (rs ranges) reduced(limit int) ranges {
	rs = rs.merged()
	for gap := uint64(2); len(rs) > limit; gap = max(gap, gap*2) {
		rs = rs.bridged(gap)
	}
	return rs
}

func (rs ranges) touches(s span) bool {
	i := sort.Search(len(rs), func(i int) bool { return rs[i].high >= s.low })
	return i < len(rs) && rs[i].low <= s.high
}

func (rs ranges) has(id uint64) bool { return rs.touches(span{id, id}) }

// overlaps needs both to be merged.
func (rs ranges) overlaps(other ranges) bool {
	if len(rs) > len(other) {
		rs, other = other, rs
	}
	return slices.ContainsFunc(rs, other.touches)
}

func (rs ranges) append(b []byte) []byte {
	b = wire.AppendUint(b, uint64(len(rs)))
	for _, s := range rs {
		b = s.append(b)
	}
	return b
}

func decodeRanges(d *wire.Decoder) ranges {
	rs := make(ranges, d.Count())
	for i := range rs {
		rs[i] = decodeSpan(d)
	}
	return rs
}
