package javaregex

import (
	"math/bits"
	"slices"
	"unicode/utf8"
)

// A sequel is the rest of a pattern from some point on.
type sequel struct {
	run   step
	first *starts
}

// maxSteps bounds a program, in which a group with a count is written out that many times.
const maxSteps = 10_000

// A compiler works from the end of a pattern to its start, since each step calls the next.
type compiler struct{ size int }

// ended is the sequel within a lookahead or an atomic group.
var ended = sequel{first: anyStart, run: func(m *Matcher, at int) bool {
	m.end = at
	return true
}}

func (c *compiler) compile(n *node, next sequel) sequel {
	if c.size++; c.size > maxSteps {
		return next
	}
	switch n.kind {
	case setNode:
		if n.isASCII() {
			return fixedStep([]*node{n}, next)
		}
		return runStep(newClass(n.set), 1, 1, next)
	case sequenceNode:
		return c.sequence(n.parts, next)
	case choiceNode:
		branches := make([]sequel, len(n.parts))
		for i, part := range n.parts {
			branches[i] = c.compile(part, next)
		}
		return choiceStep(branches)
	case repeatNode:
		return c.repeat(n, next)
	case captureNode:
		return openStep(n.group, c.compile(n.parts[0], closeStep(n.group, next)))
	case atomicNode:
		body, run := c.compile(n.parts[0], ended), next.run
		return sequel{first: body.first, run: func(m *Matcher, at int) bool { return body.run(m, at) && (m.effort < 0 || run(m, m.end)) }}
	case aheadNode:
		body, run, negated := c.compile(n.parts[0], ended), next.run, n.negated
		return sequel{first: next.first, run: func(m *Matcher, at int) bool {
			return (body.first.at(m.text, at) && body.run(m, at)) != negated && run(m, at)
		}}
	default:
		holds, run := n.holds, next.run
		return sequel{first: next.first, run: func(m *Matcher, at int) bool { return holds(m, at) && run(m, at) }}
	}
}

const maxFixed = 32

func (c *compiler) sequence(parts []*node, next sequel) sequel {
	var fixed []*node // from last to first
	flush := func() {
		if len(fixed) > 0 {
			slices.Reverse(fixed)
			c.size++
			next, fixed = fixedStep(fixed, next), nil
		}
	}
	for _, part := range slices.Backward(parts) {
		times := 1
		if part.kind == repeatNode && part.least == part.most && part.most <= maxFixed && part.parts[0].isASCII() {
			times, part = part.most, part.parts[0]
		}
		if !part.isASCII() {
			flush()
			next = c.compile(part, next)
			continue
		}
		for range times {
			if fixed = append(fixed, part); len(fixed) == maxFixed {
				flush()
			}
		}
	}
	flush()
	return next
}

func (n *node) isASCII() bool {
	return n.kind == setNode && (len(n.set) == 0 || n.set[len(n.set)-1].last < utf8.RuneSelf)
}

// fixedStep matches one byte of each set.
func fixedStep(sets []*node, next sequel) sequel {
	places, width, run := new([256]uint32), len(sets), next.run // for each byte, the places where it may be
	for i, n := range sets {
		for _, r := range n.set {
			for c := r.first; c <= r.last; c++ {
				places[c] |= 1 << i
			}
		}
	}
	first := sets[0].set.starts()
	if width == 1 {
		return sequel{first: first, run: func(m *Matcher, at int) bool {
			return at < len(m.text) && first[m.text[at]] && run(m, at+1)
		}}
	}
	return sequel{first: first, run: func(m *Matcher, at int) bool {
		if at+width > len(m.text) {
			return false
		}
		place := uint32(1)
		for _, c := range []byte(m.text[at : at+width]) {
			if places[c]&place == 0 {
				return false
			}
			place <<= 1
		}
		return run(m, at+width)
	}}
}

// choiceStep tries, in order, the branches that can begin with the next byte.
func choiceStep(branches []sequel) sequel {
	const most = 32
	if len(branches) > most {
		groups := make([]sequel, 0, len(branches)/most+1)
		for group := range slices.Chunk(branches, most) {
			groups = append(groups, choiceStep(group))
		}
		return choiceStep(groups)
	}
	first, viable, runs := new(starts), new([len(starts{})]uint32), new([most]step)
	for i, branch := range branches {
		runs[i] = branch.run
		for c, can := range branch.first {
			if can {
				first[c], viable[c] = true, viable[c]|1<<i
			}
		}
	}
	return sequel{first: first, run: func(m *Matcher, at int) bool {
		left := viable[endOfText]
		if at < len(m.text) {
			left = viable[m.text[at]]
		}
		for ; left != 0; left &= left - 1 {
			if m.effort--; m.effort < 0 || runs[bits.TrailingZeros32(left)%most](m, at) {
				return true
			}
		}
		return false
	}}
}

func openStep(group int, next sequel) sequel {
	run := next.run
	return sequel{first: next.first, run: func(m *Matcher, at int) bool {
		before := m.opened[group]
		if m.opened[group] = at; run(m, at) {
			return true
		}
		m.opened[group] = before
		return false
	}}
}

// closeStep notes a group on the way back from a match, so that a failure has nothing to undo.
// Of a group that repeats, the last round comes back first.
func closeStep(group int, next sequel) sequel {
	run := next.run
	return sequel{first: next.first, run: func(m *Matcher, at int) bool {
		start := m.opened[group]
		if !run(m, at) {
			return false
		}
		if m.spans[2*group] < 0 {
			m.spans[2*group], m.spans[2*group+1] = start, at
		}
		return true
	}}
}

func (c *compiler) repeat(n *node, next sequel) sequel {
	body := n.parts[0]
	switch {
	case body.kind == setNode && n.lazy:
		return lazyRunStep(newClass(body.set), n.least, n.most, next)
	case body.kind == setNode:
		return runStep(newClass(body.set), n.least, n.most, next)
	}
	optional := func(round sequel) sequel {
		if n.lazy {
			return choiceStep([]sequel{next, round})
		}
		return choiceStep([]sequel{round, next})
	}
	rest := next
	if n.most == noLimit {
		var loop step
		steps, before := 0, c.size
		// What a round begins with is not known yet, so anything may follow one.
		rest = optional(c.compile(body, sequel{first: anyStart, run: func(m *Matcher, at int) bool {
			if m.depth += steps; m.depth > maxDepth {
				m.effort = -1
			}
			matched := loop(m, at)
			m.depth -= steps
			return matched
		}}))
		loop, steps = rest.run, c.size-before
	} else {
		for i := n.least; i < n.most && c.size <= maxSteps; i++ {
			rest = optional(c.compile(body, rest))
		}
	}
	for i := 0; i < n.least && c.size <= maxSteps; i++ {
		rest = c.compile(body, rest)
	}
	return rest
}
