package javaregex

import (
	"fmt"
	"strings"
)

const (
	// endOfPattern is what the scanner reads past the last character.
	endOfPattern rune = -1

	// quoted marks a character between \Q and \E, so that it equals no
	// character with a meaning.
	quoted rune = 1 << 30
)

// A scanner reads a pattern character by character. After the first error it
// is at the end, which stops every loop of the parser.
type scanner struct {
	pattern string
	flags   Flags
	chars   []rune // the pattern without \Q and \E
	columns []int  // of each character, and of the end
	pos     int
	err     *SyntaxError
}

func newScanner(pattern string, flags Flags) scanner {
	s := scanner{pattern: pattern, flags: flags}
	source := []rune(pattern)
	inQuote := flags&Literal != 0
	add := func(i int) {
		r := source[i]
		if inQuote {
			r |= quoted
		}
		s.chars, s.columns = append(s.chars, r), append(s.columns, i+1)
	}
	for i := 0; i < len(source); i++ {
		switch {
		case source[i] != '\\' || i+1 == len(source) || flags&Literal != 0:
			add(i)
		case !inQuote && source[i+1] == 'Q', inQuote && source[i+1] == 'E':
			inQuote = !inQuote
			i++
		case inQuote:
			add(i)
		default:
			add(i)
			i++
			add(i)
		}
	}
	s.columns = append(s.columns, len(source)+1)
	return s
}

func (s *scanner) has(flag Flags) bool { return s.flags&flag != 0 }

func (s *scanner) fail(at int, format string, args ...any) {
	if s.err == nil {
		s.err = &SyntaxError{Pattern: s.pattern, Column: s.columns[at], Reason: fmt.Sprintf(format, args...)}
	}
	s.pos = len(s.chars)
}

// ahead returns the character n places on, even if it is a blank to be ignored.
func (s *scanner) ahead(n int) rune {
	if s.err != nil || s.pos+n >= len(s.chars) {
		return endOfPattern
	}
	return s.chars[s.pos+n]
}

// peek moves past blanks and comments, if they are allowed, and returns the
// character after them.
func (s *scanner) peek() rune {
	for inComment := false; s.has(Comments); s.pos++ {
		switch r := s.ahead(0); {
		case r == endOfPattern:
			return r
		case r == '#':
			inComment = true
		case r == '\n', r == '\r' && !s.has(UnixLines):
			inComment = false
		case !inComment && r != ' ' && (r < '\t' || r > '\r'):
			return r
		}
	}
	return s.ahead(0)
}

// take reads the very next character, and next the next that counts.
func (s *scanner) take() rune {
	r := s.ahead(0)
	if r != endOfPattern {
		s.pos++
	}
	return r
}

func (s *scanner) next() rune {
	s.peek()
	return s.take()
}

func (s *scanner) accept(r rune) bool {
	if s.peek() != r {
		return false
	}
	s.pos++
	return true
}

// number reads at most maxDigits digits in a base, stopping before one that
// would take the value past limit.
func (s *scanner) number(base, maxDigits int, limit int64) (value rune, digits int) {
	for ; digits < maxDigits; digits++ {
		r := s.peek()
		if isLetter(r) {
			r |= 'a' - 'A'
		}
		digit := strings.IndexRune("0123456789abcdef"[:base], r)
		longer := int64(value)*int64(base) + int64(digit)
		if digit < 0 || longer > limit {
			break
		}
		value = rune(longer)
		s.pos++
	}
	return value, digits
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
