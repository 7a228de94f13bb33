package javaregex

import (
	"math/bits"
	"slices"
	"unicode/utf8"
)

// A shape is one way through a part of a pattern that has few, such as a date or a list of words.
// All the shapes of such a part are tried at once, each as a bit of a mask, which spares the calls
// and the mispredicted branches of trying them in turn.
type shape struct {
	sets  []charSet // one for each byte
	marks []mark
}

// A mark is where in a shape a group starts or ends.
type mark struct{ span, offset int }

const maxShapes, maxWidth = 64, 24

// shapes lists a node's in the order in which they are tried. It returns nil if they are too many or too wide.
func (n *node) shapes() []shape {
	switch n.kind {
	case setNode:
		if n.isASCII() {
			return []shape{{sets: []charSet{n.set}}}
		}
	case markNode:
		return []shape{{marks: []mark{{span: n.span}}}}
	case sequenceNode:
		all := []shape{{}}
		for i := 0; i < len(n.parts) && all != nil; i++ {
			all = product(all, n.parts[i].shapes())
		}
		return all
	case choiceNode:
		var all []shape
		for _, part := range n.parts {
			some := part.shapes()
			if all = append(all, some...); some == nil || len(all) > maxShapes {
				return nil
			}
		}
		return all
	case repeatNode:
		if n.most <= maxWidth && n.most-n.least <= 1 {
			return n.repeatedShapes()
		}
	default:
	}
	return nil
}

func (n *node) repeatedShapes() []shape {
	round, all := n.parts[0].shapes(), []shape{{}}
	switch {
	case round == nil || len(round) == maxShapes:
		return nil
	case n.most > n.least && n.lazy:
		all = append(all, round...)
	case n.most > n.least:
		all = append(round[:len(round):len(round)], all...)
	}
	for range n.least {
		all = product(round, all)
	}
	return all
}

// product returns each of the first shapes followed by each of the second.
func product(first, second []shape) (all []shape) {
	if len(first)*len(second) > maxShapes {
		return nil
	}
	for _, a := range first {
		for _, b := range second {
			if len(a.sets)+len(b.sets) > maxWidth {
				return nil
			}
			// Later marks come first: see note.
			both := shape{slices.Concat(a.sets, b.sets), slices.Concat(b.marks, a.marks)}
			for i := range b.marks {
				both.marks[i].offset += len(a.sets)
			}
			all = append(all, both)
		}
	}
	return all
}

func (n *node) isASCII() bool {
	return n.kind == setNode && (len(n.set) == 0 || n.set[len(n.set)-1].last < utf8.RuneSelf)
}

// note is called on the way back from a match, so that a failure has nothing to undo. Of a
// group that repeats, the last round comes back first, and that is the one to keep.
func (m *Matcher) note(marks []mark, at int) {
	for _, k := range marks {
		if span := &m.spans[k.span]; *span < 0 {
			*span = at + k.offset
		}
	}
}

func (c *compiler) shapesStep(all []shape, next sequel) sequel {
	if c.size++; len(all) == 1 {
		return shapeStep(all[0], next)
	}
	// fitting says, for each offset and byte, which shapes that does not rule out. The
	// byte after a shape must be one that the rest of the pattern can begin with.
	var fitting [][len(starts{})]uint64
	for _, s := range all {
		for len(fitting) <= len(s.sets) {
			fitting = append(fitting, [len(starts{})]uint64{})
		}
	}
	for i, s := range all {
		for offset := range fitting {
			allowed := anyStart
			if offset < len(s.sets) {
				allowed = s.sets[offset].starts()
			} else if offset == len(s.sets) {
				allowed = next.first
			}
			for b, can := range allowed {
				if can {
					fitting[offset][b] |= 1 << i
				}
			}
		}
	}
	c.size += len(fitting)
	first, run := new(starts), next.run
	for b, mask := range &fitting[0] {
		first[b] = mask != 0
	}
	return sequel{first: first, run: func(m *Matcher, at int) bool {
		left, text := ^uint64(0), m.text[at:]
		if len(text) < len(fitting) {
			left = fitting[len(text)][endOfText]
		}
		for offset := range min(len(text), len(fitting)) {
			left &= fitting[offset][text[offset]]
		}
		for ; left != 0; left &= left - 1 {
			s := &all[bits.TrailingZeros64(left)]
			if m.effort--; m.effort < 0 || run(m, at+len(s.sets)) {
				m.note(s.marks, at)
				return true
			}
		}
		return false
	}}
}

// shapeStep is for a lone shape, which needs far smaller tables.
func shapeStep(s shape, next sequel) sequel {
	if len(s.sets)+len(s.marks) == 0 {
		return next
	}
	places, width, marks, run := new([256]uint32), len(s.sets), s.marks, next.run // for each byte, the offsets where it may be
	for offset, set := range s.sets {
		for _, r := range set {
			for b := r.first; b <= r.last; b++ {
				places[b] |= 1 << offset
			}
		}
	}
	first := next.first
	if width > 0 {
		first = s.sets[0].starts()
	}
	return sequel{first: first, run: func(m *Matcher, at int) bool {
		if at+width > len(m.text) {
			return false
		}
		place := uint32(1)
		for _, b := range []byte(m.text[at : at+width]) {
			if places[b]&place == 0 {
				return false
			}
			place <<= 1
		}
		if !run(m, at+width) {
			return false
		}
		m.note(marks, at)
		return true
	}}
}
