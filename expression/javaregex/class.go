package javaregex

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf16"
)

// class reads a bracketed character class, whose [ was at start. Members
// unite, && intersects what stands on its two sides, and ^ negates the result.
func (t *translator) class(start int) charSet {
	defer t.nest(start)()
	negated := t.ahead(0) == '^'
	if negated {
		t.pos++
	}
	result, empty := anyChar, true
	var members []charSet // since the last &&
	closeOperand := func() {
		if len(members) > 0 {
			result, members = result.intersect(union(members...)), nil
		}
	}
	for {
		switch r := t.peek(); {
		case r == endOfPattern:
			t.fail(start, "character class has no closing ]")
			return nil
		case r == ']' && !empty:
			t.pos++
			if closeOperand(); negated {
				return result.complement()
			}
			return result
		case r == '&' && t.ahead(1) == '&':
			t.pos += 2
			if empty && (t.peek() == ']' || t.peek() == '&') {
				t.fail(start, "&& has nothing to intersect")
			}
			closeOperand()
		case r == '[':
			t.pos++
			members, empty = append(members, t.class(t.pos-1)), false
		default:
			members, empty = append(members, t.classMember()), false
		}
	}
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
