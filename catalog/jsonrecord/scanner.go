package jsonrecord

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"runnel.example/runnel/expression/jsontext"
	"runnel.example/runnel/record"
)

// failed is the offset that a scanner's methods return after an error.
const failed = -1

var errTooDeep = fmt.Errorf("arrays and objects nest deeper than %d levels", record.MaxDepth)

// scanner checks the syntax of a piece of JSON. Each method takes the offset where something
// starts and returns the offset after it.
type scanner struct {
	text      string
	maxString int
	// lenient says that the text has been made strict, so that advice to do so is no use.
	lenient bool
	// untidy is the last offset at which the text is not spelled as a writer would.
	untidy   int
	failedAt int
	err      error
}

func (s *scanner) reset(text string) { s.text, s.untidy, s.err = text, -1, nil }

func (s *scanner) fail(at int, err error) int {
	s.failedAt, s.err = at, err
	return failed
}

// failIn adds to the path of the error that has just occurred.
func (s *scanner) failIn(name string) int {
	s.err = record.InField(strings.Clone(name), s.err)
	return failed
}

func (s *scanner) expected(at int, what string) int {
	rest := s.text[min(at, len(s.text)):]
	reason := jsontext.Unexpected(rest, what)
	switch unsigned := strings.TrimPrefix(rest, "-"); {
	case strings.HasPrefix(rest, "NaN"), strings.HasPrefix(unsigned, "Infinity"):
		reason = "JSON has no NaN or Infinity; in quotes, they can be read as a double"
	case strings.IndexAny(rest, "]}") == 0 && strings.HasSuffix(strings.TrimSpace(s.text[:at]), ",") && !s.lenient:
		reason += "; for a comma at the end, set Parsing Strategy to LENIENT"
	case strings.IndexAny(rest, "/#'") == 0 && !s.lenient:
		reason += "; for comments and single quotes, set Parsing Strategy to LENIENT"
	}
	return s.fail(at, errors.New(reason))
}

// at returns the byte at an offset, or 0 past the end.
func (s *scanner) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}

func (s *scanner) space(i int) int {
	if uint(i) < uint(len(s.text)) && s.text[i] > ' ' {
		return i
	}
	return s.skipSpace(i)
}

//go:noinline
func (s *scanner) skipSpace(i int) int {
	s.untidy = i
	return jsontext.SkipSpace(s.text, i)
}

// quoted passes a string, and reports whether it has an escape.
func (s *scanner) quoted(start int) (end int, escaped bool) {
	i := jsontext.SkipPlain(s.text, start+1)
	if s.at(i) == '"' && i-start <= s.maxString {
		return i + 1, false
	}
	spare := 0 // bytes beyond one for each character
	for {
		size := 0
		switch c := s.at(i); {
		case i-start-1-spare > s.maxString:
			return s.fail(start, fmt.Errorf("a string has more than %d characters, which is the Max String Length", s.maxString)), false
		case c == '"':
			return i + 1, escaped
		case c == '\\':
			if _, size = jsontext.Unescape(s.text[i:]); size == 0 {
				return s.fail(i, errors.New(jsontext.BadEscape)), false
			}
			if escaped = true; size > 2 || s.text[i+1] == '/' {
				s.untidy = i
			}
		case c >= utf8.RuneSelf:
			if _, size = utf8.DecodeRuneInString(s.text[i:]); size == 1 {
				return s.expected(i, "a character"), false
			}
		case c == 0:
			return s.expected(i, "the closing quote of a string"), false
		default:
			return s.fail(i, fmt.Errorf("a string holds the control character %q: close the string, escape it, or set Parsing Strategy to LENIENT", c)), false
		}
		i, spare = jsontext.SkipPlain(s.text, i+size), spare+size-1
	}
}

// string returns what a string stands for, which is a part of the text unless it has an escape.
func (s *scanner) string(start int) (string, int) {
	if i := jsontext.SkipPlain(s.text, start+1); s.at(i) == '"' && i-start <= s.maxString {
		return s.text[start+1 : i], i + 1
	}
	end, escaped := s.quoted(start)
	if end == failed {
		return "", failed
	}
	rest := s.text[start+1 : end-1]
	if !escaped {
		return rest, end
	}
	var out strings.Builder
	out.Grow(len(rest))
	for i := strings.IndexByte(rest, '\\'); i >= 0; i = strings.IndexByte(rest, '\\') {
		r, size := jsontext.Unescape(rest[i:])
		if utf16.IsSurrogate(r) && !s.lenient {
			return "", s.fail(start, fmt.Errorf("%s is half of a surrogate pair, and no character; with Parsing Strategy LENIENT it is read as U+FFFD", rest[i:i+size]))
		}
		out.WriteString(rest[:i])
		out.WriteRune(r)
		rest = rest[i+size:]
	}
	out.WriteString(rest)
	return out.String(), end
}

// name reads a member's name, and returns the offset of its value.
func (s *scanner) name(start int) (string, int) {
	if s.at(start) != '"' {
		return "", s.expected(start, "a name in double quotes")
	}
	if i := jsontext.SkipPlain(s.text, start+1); i+2 < len(s.text) && s.text[i:i+2] == `":` {
		return s.text[start+1 : i], s.space(i + 2)
	}
	name, i := s.string(start)
	if i == failed {
		return "", failed
	}
	if i = s.space(i); s.at(i) != ':' {
		return "", s.expected(i, "':'")
	}
	return name, s.space(i + 1)
}

// first enters an array or an object. It returns the offset of the first thing in it or, if
// there is none, the offset after it.
func (s *scanner) first(start, depth int, closer byte) (i int, more bool) {
	if depth >= record.MaxDepth {
		return s.fail(start, errTooDeep), false
	}
	if i = s.space(start + 1); s.at(i) == closer {
		return i + 1, false
	}
	return i, true
}

// next is first for what follows a value.
func (s *scanner) next(end int, closer byte) (i int, more bool) {
	switch i = s.space(end); s.at(i) {
	case ',':
		return s.space(i + 1), true
	case closer:
		return i + 1, false
	}
	return s.expected(i, "',' or '"+string(closer)+"'"), false
}

func (s *scanner) word(i int, word string) int {
	if !strings.HasPrefix(s.text[i:], word) {
		return s.expected(i, "a value")
	}
	return i + len(word)
}

// skip passes a value without decoding it.
func (s *scanner) skip(start, depth int) int {
	switch c := s.at(start); c {
	case '"':
		end, _ := s.quoted(start)
		return end
	case '{', '[':
		closer := c + '}' - '{'
		i, more := s.first(start, depth, closer)
		for ; more; i, more = s.next(i, closer) {
			if c == '{' {
				if _, i = s.name(i); i == failed {
					return failed
				}
			}
			if i = s.skip(i, depth+1); i == failed {
				return failed
			}
		}
		return i
	case 't':
		return s.word(start, "true")
	case 'f':
		return s.word(start, "false")
	case 'n':
		return s.word(start, "null")
	}
	return s.number(start, new(number))
}

// number is digits / 10^scale, unless it is complex.
type number struct {
	digits uint64
	scale  int
	// whole counts the digits before the point.
	whole int32
	// complex marks one with an exponent, or too many digits to count.
	negative, complex bool
}

func (s *scanner) digits(i int, sum uint64) (int, uint64) {
	for text := s.text; uint(i) < uint(len(text)) && text[i]-'0' <= 9; i++ {
		sum = sum*10 + uint64(text[i]-'0')
	}
	return i, sum
}

func (s *scanner) number(start int, n *number) (i int) {
	const mostDigits = 18
	whole := start
	if n.negative = s.at(start) == '-'; n.negative {
		whole++
	}
	switch i, n.digits = s.digits(whole, 0); {
	case i == whole:
		return s.expected(start, "a value")
	case s.text[whole] == '0' && i > whole+1:
		return s.fail(whole, errors.New("a number has a leading zero: put it in quotes, or set Parsing Strategy to LENIENT"))
	}
	n.whole = int32(i - whole)
	if point := i; s.at(point) == '.' {
		if i, n.digits = s.digits(point+1, n.digits); i == point+1 {
			return s.expected(i, "a digit")
		}
		if n.scale = i - point - 1; !jsontext.AsJavaWrites(s.text[whole:point], s.text[point+1:i]) {
			s.untidy = start
		}
	} else if n.negative && n.digits == 0 {
		s.untidy = start
	}
	if n.complex = int(n.whole)+n.scale > mostDigits; s.at(i)|0x20 == 'e' {
		exponent := i + 1
		if c := s.at(exponent); c == '+' || c == '-' {
			exponent++
		}
		if i, _ = s.digits(exponent, 0); i == exponent {
			return s.expected(i, "a digit")
		}
		n.complex, s.untidy = true, start
	}
	if i == len(s.text) { // it may go on in what has not been read yet
		return s.expected(i, "more after a number")
	}
	return i
}
