package javaregex

import (
	"strings"
	"unicode/utf8"
)

// Direct matching tries alternatives in the engine's order, and so finds the same match. It is
// quicker because it reads the text's own bytes, and because each step knows which bytes can come
// next, so that an alternative which cannot succeed is not tried. It keeps no clock and no stack of
// its own: when a search has used up its effort, it is dropped, and the engine does it again within
// the engine's limits.

// A step matches a part of the pattern and all that follows it. It also returns true when the
// effort is used up, which is the quickest way out.
type step func(m *Matcher, at int) bool

const (
	// A search may look at so many bytes and alternatives, and so many more for each byte of text.
	baseEffort, effortPerByte = 1 << 20, 16
	// maxDepth is how many steps the rounds of repeated groups may put on the call stack.
	maxDepth = 20_000
)

type directProgram struct {
	run step
	// first is what a match can begin with, and prefix what each does begin with.
	first   starts
	prefix  string
	atStart bool
	// opener is the class that the pattern begins with any number of. If there is no match at
	// the start of a run of those, there is none within the run either.
	opener *class
}

// directState is a Matcher's part in direct matching.
type directState struct {
	direct *directProgram
	whole  bool // only the end of the text ends a match
	end    int  // where the pattern, or the latest lookahead or atomic group, ended
	effort int  // what is left
	depth  int
}

func (m *Matcher) begin(whole bool) {
	for i := range m.spans {
		m.spans[i] = -1
	}
	m.found, m.whole, m.depth, m.effort = false, whole, 0, baseEffort+effortPerByte*len(m.text)
}

// settle keeps a match, and reports whether it is one.
func (m *Matcher) settle(start int) bool {
	if m.found = m.effort >= 0; m.found {
		m.spans[0], m.spans[1], m.next, m.wasEmpty = start, m.end, m.end, start == m.end
	}
	return m.found
}

// matchDirect does the work of Matches, unless it returns false.
func (m *Matcher) matchDirect() bool {
	if m.begin(true); m.direct.run(m, 0) {
		return m.settle(0)
	}
	return m.effort >= 0
}

// findDirect does the work of Find, unless it returns false.
func (m *Matcher) findDirect() bool {
	p, text, at := m.direct, m.text, m.next
	m.begin(false)
	if m.wasEmpty {
		at = nextChar(text, at)
	} else if at == 0 && len(m.re.required) > 1 && !p.atStart && !strings.Contains(text, m.re.required) {
		return true
	}
	for ; at <= len(text) && (at == 0 || !p.atStart); at = nextChar(text, at) {
		if p.prefix != "" {
			skip := strings.Index(text[at:], p.prefix)
			if skip < 0 {
				break
			}
			at += skip
		}
		if !p.first.at(text, at) {
			continue
		}
		if p.run(m, at) {
			return m.settle(at)
		}
		if m.effort--; m.effort < 0 {
			return false
		}
		if p.opener != nil {
			at = p.opener.span(text, at)
		}
	}
	return true
}

// nextChar returns the place after the character at a place, which may be the end.
func nextChar(text string, at int) int {
	if at >= len(text) || text[at] < utf8.RuneSelf {
		return at + 1
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	return at + size
}

// compileDirect returns nil for a pattern that needs the engine.
func compileDirect(tree *node) *directProgram {
	if tree == nil {
		return nil
	}
	var c compiler
	all := c.compile(tree, sequel{first: anyStart, run: func(m *Matcher, at int) bool {
		m.end = at
		return !m.whole || at == len(m.text)
	}})
	if c.size > maxSteps {
		return nil
	}
	p := &directProgram{run: all.run, first: *all.first}
	for i, part := range tree.leading() {
		if i == 0 && part.kind == repeatNode && part.most == noLimit && part.parts[0].kind == setNode {
			p.opener = newClass(part.parts[0].set)
		}
		if p.atStart = i == 0 && part.atStart; !part.isASCII() || part.set.size() != 1 {
			break
		}
		p.prefix += string(part.set[0].first)
	}
	return p
}
