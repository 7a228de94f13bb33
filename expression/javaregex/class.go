package javaregex

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf16"
)

// class reads a bracketed character class, whose [ was at start.
func (t *translator) class(start int) charSet {
	negated := t.ahead(0) == '^'
	if negated {
		t.pos++
	}
	set := t.classBody(start)
	if !t.accept(']') {
		t.fail(start, "character class has no closing ]")
	}
	if negated {
		return set.complement()
	}
	return set
}

// classBody reads up to the closing ]. Members unite, and && intersects what
// stands on its two sides. A ] that comes first is a member.
func (t *translator) classBody(start int) charSet {
	defer t.nest(start)()
	var members []charSet
	for r := t.peek(); r != endOfPattern && (r != ']' || len(members) == 0); r = t.peek() {
		switch {
		case t.accept('['):
			members = append(members, t.class(t.pos-1))
		case r == '&' && t.ahead(1) == '&':
			t.pos += 2
			right := t.intersected(start)
			switch {
			case len(members) > 0 && len(right) > 0:
				members = []charSet{union(members...).intersect(union(right...))}
			case len(members) == 0 && len(right) == 0:
				t.fail(start, "&& has nothing to intersect")
			default:
				members = append(members, right...)
			}
		default:
			members = append(members, t.classMember())
		}
	}
	return union(members...)
}

// intersected reads the right side of &&: any nested classes and then, from
// the first bare member on, the rest of the class.
func (t *translator) intersected(start int) (members []charSet) {
	for t.accept('[') {
		members = append(members, t.class(t.pos-1))
	}
	if r := t.peek(); r != ']' && r != '&' {
		members = append(members, t.classBody(start))
	}
	return members
}

// classMember reads a character, a range or a class written as an escape.
func (t *translator) classMember() charSet {
	start := t.pos
	// In a range, \v is the vertical tab and not the class.
	if t.ahead(1) != 'v' || t.ahead(2) != '-' {
		if set, ok := t.escapedClass(); ok {
			return set
		}
	}
	first := t.char()
	last := first
	if t.peek() == '-' && t.ahead(1) != ']' && t.ahead(1) != '[' && t.ahead(1) != endOfPattern {
		t.pos++
		if last = t.char(); last < first {
			t.fail(start, "character range runs backwards")
			return nil
		}
	}
	return charRange{first, last}.withOtherCases(t.flags)
}

// escapedClass reads \d, \p{name} and the like, if one is next.
func (t *translator) escapedClass() (charSet, bool) {
	if t.peek() != '\\' {
		return nil, false
	}
	start, letter := t.pos, t.ahead(1)
	if set, ok := shorthandClass(letter, t.flags); ok {
		t.pos += 2
		return set, true
	}
	if letter != 'p' && letter != 'P' {
		return nil, false
	}
	t.pos += 2
	var name strings.Builder
	if t.accept('{') {
		for t.peek(); t.ahead(0) != '}' && t.ahead(0) != endOfPattern; {
			name.WriteRune(t.take() &^ quoted)
		}
		if t.take() != '}' {
			t.fail(start, "character property has no closing }")
		}
	} else if r := t.next(); r != endOfPattern {
		name.WriteRune(r &^ quoted)
	}
	set := property(name.String(), t.flags)
	if set == nil {
		t.fail(start, "unknown character property %q", name.String())
	}
	if letter == 'P' {
		set = set.complement()
	}
	return set, true
}

// char reads one character, written as itself or as an escape.
func (t *translator) char() rune {
	r := t.next()
	if r != '\\' {
		return max(r, 0) &^ quoted
	}
	start := t.pos - 1
	r = t.take()
	if i := strings.IndexRune("aefnrtv", r); i >= 0 {
		return rune("\a\x1b\f\n\r\t\v"[i])
	}
	switch {
	case r == '0':
		value, digits := t.number(8, 3, 0o377)
		if digits == 0 {
			t.fail(start, `\0 needs an octal digit`)
		}
		return value
	case r == 'x':
		return t.hexEscape(start)
	case r == 'u':
		return t.utf16Escape(start)
	case r == 'c' && t.peek() != endOfPattern:
		return t.take()&^quoted ^ '@'
	case r == 'N':
		t.fail(start, `\N{name} is not supported; write the code point as \x{h...h}`)
	case r == endOfPattern:
		t.fail(start, "pattern ends in a backslash")
	case isLetter(r) || isDigit(r):
		t.fail(start, `\%c has no meaning here`, r)
	default:
		return r
	}
	return 0
}

func (t *translator) hexEscape(start int) rune {
	if !t.accept('{') {
		return t.hexDigits(start, 2)
	}
	value, digits := t.number(16, math.MaxInt, unicode.MaxRune)
	if digits == 0 || !t.accept('}') {
		t.fail(start, `\x{...} needs a hexadecimal code point up to 10FFFF`)
	}
	return value
}

// utf16Escape reads the digits of \u, and joins a surrogate pair.
func (t *translator) utf16Escape(start int) rune {
	unit := t.hexDigits(start, 4)
	if after := t.pos; utf16.IsSurrogate(unit) {
		if t.accept('\\') && t.accept('u') {
			if r := utf16.DecodeRune(unit, t.hexDigits(after, 4)); r != unicode.ReplacementChar {
				return r
			}
		}
		t.pos = after
	}
	return unit
}

func (t *translator) hexDigits(start, count int) rune {
	value, digits := t.number(16, count, unicode.MaxRune)
	if digits < count {
		t.fail(start, "escape needs %d hexadecimal digits", count)
	}
	return value
}
