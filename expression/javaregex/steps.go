package javaregex

import (
	"math/bits"
	"slices"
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
	if all := n.shapes(); all != nil {
		return c.shapesStep(all, next)
	}
	switch n.kind {
	case setNode:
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

// sequence makes one step of as many parts as have few enough shapes together.
func (c *compiler) sequence(parts []*node, next sequel) sequel {
	gathered := []shape{{}}
	for _, part := range slices.Backward(parts) {
		own := part.shapes()
		switch all := product(own, gathered); {
		case c.size > maxSteps:
			return next
		case all != nil:
			gathered = all
		case own != nil:
			next, gathered = c.shapesStep(gathered, next), own
		default:
			next, gathered = c.compile(part, c.shapesStep(gathered, next)), []shape{{}}
		}
	}
	return c.shapesStep(gathered, next)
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
