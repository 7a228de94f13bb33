package javaregex

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// A node is part of a pattern that can be matched directly. Whatever holds a part that
// cannot is nil.
type node struct {
	kind  nodeKind
	parts []*node

	set         charSet // of a setNode
	least, most int     // of a repeatNode
	lazy        bool
	span        int                           // which a markNode sets
	negated     bool                          // of an aheadNode
	holds       func(m *Matcher, at int) bool // of an anchorNode
	atStart     bool                          // the anchor holds only at the start of the text
}

type nodeKind uint8

const (
	setNode nodeKind = iota
	sequenceNode
	choiceNode
	repeatNode
	markNode // the start or end of a capturing group
	atomicNode
	aheadNode
	anchorNode
)

// join makes a sequence or a choice, without nesting one in another of its kind.
func join(kind nodeKind, parts []*node) *node {
	if slices.Contains(parts, nil) {
		return nil
	}
	if len(parts) == 1 {
		return parts[0]
	}
	n := &node{kind: kind}
	for _, part := range parts {
		if part.kind == kind {
			n.parts = append(n.parts, part.parts...)
		} else {
			n.parts = append(n.parts, part)
		}
	}
	return n
}

func groupTree(opening string, number int, body *node) *node {
	switch {
	case body == nil || opening == "(?:":
		return body
	case opening == "(":
		return join(sequenceNode, []*node{{kind: markNode, span: 2 * number}, body, {kind: markNode, span: 2*number + 1}})
	case body.captures(): // what follows could not take them back
		return nil
	case opening == "(?>":
		return &node{kind: atomicNode, parts: []*node{body}}
	case opening == "(?=" || opening == "(?!":
		return &node{kind: aheadNode, negated: opening == "(?!", parts: []*node{body}}
	case body.kind != setNode:
		return nil
	}
	behind, wanted := newClass(body.set), opening == "(?<="
	return anchor(func(m *Matcher, at int) bool {
		r, size := utf8.DecodeLastRuneInString(m.text[:at])
		return (size > 0 && behind.has(r)) == wanted
	})
}

func repeatTree(repeat node, possessive bool, body *node) *node {
	// Engines part ways over a round that matches nothing, so that is left to one of them.
	if body == nil || repeat.most > 1 && body.canBeEmpty() {
		return nil
	}
	if possessive && body.kind != setNode {
		if body = groupTree("(?>", 0, body); body == nil {
			return nil
		}
	}
	repeat.parts = []*node{body}
	if possessive {
		return groupTree("(?>", 0, &repeat)
	}
	return &repeat
}

func (n *node) captures() bool {
	return n.kind == markNode || slices.ContainsFunc(n.parts, (*node).captures)
}

func (n *node) canBeEmpty() bool {
	switch n.kind {
	case setNode:
		return false
	case sequenceNode:
		return !slices.ContainsFunc(n.parts, func(part *node) bool { return !part.canBeEmpty() })
	case aheadNode, anchorNode, markNode:
		return true
	default:
		return n.kind == repeatNode && n.least == 0 || slices.ContainsFunc(n.parts, (*node).canBeEmpty)
	}
}

// leading returns the nodes that every match begins with, in order.
func (n *node) leading() []*node {
	if n.kind != sequenceNode {
		return []*node{n}
	}
	return slices.DeleteFunc(slices.Clone(n.parts), func(part *node) bool { return part.kind == markNode })
}

func anchor(holds func(m *Matcher, at int) bool) *node { return &node{kind: anchorNode, holds: holds} }

// escapeTree is for the letter of an escape that is not a set of characters.
func escapeTree(letter rune, flags Flags) *node {
	switch letter {
	case 'A':
		return caretTree(0)
	case 'Z':
		return dollarTree(flags &^ Multiline)
	case 'z':
		return anchor(func(m *Matcher, at int) bool { return at == len(m.text) })
	case 'b', 'B':
		wanted, wide := letter == 'b', flags&UnicodeCharacterClass != 0
		return anchor(func(m *Matcher, at int) bool {
			var before, after byte
			if at > 0 {
				before = m.text[at-1]
			}
			if at < len(m.text) {
				after = m.text[at]
			}
			if before|after >= utf8.RuneSelf && (wide || touchesAccent(m.text, at)) {
				m.effort = -1
			}
			return (wordBytes[before] != wordBytes[after]) == wanted
		})
	}
	return nil
}

var wordBytes = func() (is [256]bool) {
	for c := range rune(utf8.RuneSelf) {
		is[c] = isLetter(c) || isDigit(c) || c == '_'
	}
	return is
}()

func touchesAccent(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return unicode.Is(unicode.Mn, before) || unicode.Is(unicode.Mn, after)
}

func caretTree(flags Flags) *node {
	if flags&Multiline == 0 {
		return &node{kind: anchorNode, atStart: true, holds: func(_ *Matcher, at int) bool { return at == 0 }}
	}
	return anchor(func(m *Matcher, at int) bool {
		before, _ := utf8.DecodeLastRuneInString(m.text[:at])
		return at < len(m.text) && (at == 0 || endsLine(before, flags) && (before != '\r' || m.text[at] != '\n'))
	})
}

func dollarTree(flags Flags) *node {
	return anchor(func(m *Matcher, at int) bool {
		rest := m.text[at:]
		r, size := utf8.DecodeRuneInString(rest)
		if !endsLine(r, flags) {
			return rest == ""
		}
		insideCRLF := flags&UnixLines == 0 && r == '\n' && at > 0 && m.text[at-1] == '\r'
		return !insideCRLF && (flags&Multiline != 0 || size == len(rest) || rest == "\r\n")
	})
}

func endsLine(r rune, flags Flags) bool {
	return r == '\n' || flags&UnixLines == 0 && (r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029')
}
