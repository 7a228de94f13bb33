package javaregex

import (
	"slices"
	"unicode/utf8"
)

// starts says with which bytes something can begin, and whether it can match at the end of the text.
type starts [endOfText + 1]bool

const endOfText = 256

var anyStart = anyChar.starts().or(&starts{endOfText: true})

func (s *starts) at(text string, at int) bool {
	if at < len(text) {
		return s[text[at]]
	}
	return s[endOfText]
}

func (s *starts) or(other *starts) *starts {
	var either starts
	for c := range either {
		either[c] = s[c] || other[c]
	}
	return &either
}

// starts does not tell apart the bytes beyond ASCII.
func (s charSet) starts() *starts {
	var first starts
	for _, r := range s {
		last := r.last
		if last >= utf8.RuneSelf {
			last = endOfText - 1
		}
		for c := min(r.first, utf8.RuneSelf); c <= last; c++ {
			first[c] = true
		}
	}
	return &first
}

// A class is a charSet made quick to ask.
type class struct {
	ascii [256]bool
	set   charSet
	first *starts
	// wide says that it has characters beyond ASCII, and all that it has every character.
	wide, all bool
}

func newClass(set charSet) *class {
	c := &class{set: set, first: set.starts(), all: slices.Equal(set, anyChar)}
	copy(c.ascii[:], c.first[:utf8.RuneSelf])
	c.wide = c.first[utf8.RuneSelf]
	return c
}

func (c *class) has(r rune) bool {
	if r < utf8.RuneSelf {
		return c.ascii[r]
	}
	i, _ := slices.BinarySearchFunc(c.set, r, func(in charRange, r rune) int { return int(in.last - r) })
	return i < len(c.set) && c.set[i].first <= r
}

// width returns the length of the character at a place, or 0 if it is not of the class.
func (c *class) width(text string, at int) int {
	if at < len(text) && c.ascii[text[at]] {
		return 1
	}
	if !c.wide {
		return 0
	}
	return c.wideWidth(text[at:])
}

func (c *class) wideWidth(text string) int {
	if r, size := utf8.DecodeRuneInString(text); c.has(r) {
		return size
	}
	return 0
}

// span returns where a run of the class ends.
func (c *class) span(text string, at int) int {
	if c.all {
		return len(text)
	}
	for {
		for uint(at) < uint(len(text)) && c.ascii[text[at]] {
			at++
		}
		if !c.wide || at == len(text) || text[at] < utf8.RuneSelf {
			return at
		}
		size := c.wideWidth(text[at:])
		if size == 0 {
			return at
		}
		at += size
	}
}

// take passes over at most n characters of the class, and returns where they end and how many they are.
func (c *class) take(text string, at, n int) (end, taken int) {
	for ; taken < n; taken++ {
		size := c.width(text, at)
		if size == 0 {
			break
		}
		at += size
	}
	return at, taken
}

func (c *class) firstOfRun(least int, next sequel) *starts {
	if least == 0 {
		return c.first.or(next.first)
	}
	return c.first
}

// runStep matches as many characters of a class as it can, and gives them back one by one.
func runStep(c *class, least, most int, next sequel) sequel {
	run, follows := next.run, next.first
	// It is no use to give back a character that what follows cannot begin with.
	overlaps := false
	for b, in := range c.first {
		overlaps = overlaps || in && follows[b]
	}
	return sequel{first: c.firstOfRun(least, next), run: func(m *Matcher, at int) bool {
		text := m.text
		floor, taken := c.take(text, at, least)
		if taken < least {
			m.effort -= taken
			return false
		}
		var end int
		if most == noLimit {
			end = c.span(text, floor)
		} else {
			end, _ = c.take(text, floor, most-least)
		}
		if m.effort -= end - at + 1; m.effort < 0 {
			return true
		}
		for !follows.at(text, end) || !run(m, end) {
			if end == floor || !overlaps {
				return false
			}
			if end--; text[end] >= utf8.RuneSelf {
				_, size := utf8.DecodeLastRuneInString(text[:end+1])
				end -= size - 1
			}
		}
		return true
	}}
}

// lazyRunStep matches as few characters of a class as it can.
func lazyRunStep(c *class, least, most int, next sequel) sequel {
	run, follows := next.run, next.first
	passed := new([256]bool) // the bytes at which there is nothing to try
	for b := range passed {
		passed[b] = c.ascii[b] && !follows[b] && most == noLimit
	}
	return sequel{first: c.firstOfRun(least, next), run: func(m *Matcher, at int) bool {
		text := m.text
		end, taken := c.take(text, at, least)
		for ; taken >= least; taken++ {
			for uint(end) < uint(len(text)) && passed[text[end]] {
				end++
			}
			if m.effort -= end - at + 1; m.effort < 0 || follows.at(text, end) && run(m, end) {
				return true
			}
			size := c.width(text, end)
			if size == 0 || taken == most {
				return false
			}
			at, end = end, end+size
		}
		m.effort -= taken
		return false
	}}
}
