package recordpath

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// scanner reads the words of a path. After its first error it is at the end, so that
// the parser need not check each call.
type scanner struct {
	text string
	at   int
	err  error
}

func (s *scanner) failAt(at int, format string, args ...any) {
	if s.err == nil {
		s.err = &SyntaxError{utf8.RuneCountInString(s.text[:at]) + 1, fmt.Sprintf(format, args...)}
	}
	s.at = len(s.text)
}

func (s *scanner) expected(what string) {
	if rest := s.rest(); rest == "" {
		s.failAt(s.at, "it ends where %s should be", what)
	} else {
		s.failAt(s.at, "expected %s, and found %.20q", what, rest)
	}
}

// rest skips white space, and returns what is left.
func (s *scanner) rest() string {
	rest := strings.TrimLeft(s.text[s.at:], " \t\r\n\f")
	s.at = len(s.text) - len(rest)
	return rest
}

// atAny reports whether one of some characters comes next.
func (s *scanner) atAny(characters string) bool {
	rest := s.rest()
	return rest != "" && strings.IndexByte(characters, rest[0]) >= 0
}

func (s *scanner) take(word string) bool {
	found := strings.HasPrefix(s.rest(), word)
	if found {
		s.at += len(word)
	}
	return found
}

func (s *scanner) need(word string) {
	if !s.take(word) {
		s.expected(word)
	}
}

const (
	quotes       = `'"`
	digits       = "0123456789"
	numberStarts = "-" + digits
	nameEnds     = "/[]*\"',\t\r\n =?<>()"
)

// name reads a name without quotes, or returns "".
func (s *scanner) name() string {
	if s.atAny(numberStarts + ".") {
		return ""
	}
	start := s.at
	for s.at < len(s.text) && strings.IndexByte(nameEnds, s.text[s.at]) < 0 && !strings.HasPrefix(s.text[s.at:], "!=") {
		s.at++
	}
	return s.text[start:s.at]
}

func (s *scanner) number() int64 {
	rest := s.rest()
	word := rest[:len(rest)-len(strings.TrimLeft(strings.TrimPrefix(rest, "-"), digits))]
	n, err := strconv.ParseInt(word, 10, 64)
	switch after := rest[len(word):]; {
	case word == "" || word == "-":
		s.expected("a number")
	case err != nil:
		s.failAt(s.at, "the number does not fit in 64 bits")
	case strings.HasPrefix(after, ".") && !strings.HasPrefix(after, ".."):
		s.failAt(s.at, "a number with a point needs quotes, as in '1.5'")
	default:
		s.at += len(word)
	}
	return n
}

// quoted reads text in quotes. Other backslashes than those of the five escapes stay, even
// a doubled one, so that a regular expression can be written as it is.
func (s *scanner) quoted() string {
	if !s.atAny(quotes) {
		s.expected("text in quotes")
		return ""
	}
	start := s.at
	var out []byte
	for s.at++; s.at < len(s.text); s.at++ {
		switch c := s.text[s.at]; {
		case c == s.text[start]:
			s.at++
			return string(out)
		case c == '\n' || c == '\r' || c == '\t':
			s.failAt(s.at, `a line break or a tab in quotes must be written as \n, \r or \t`)
			return ""
		case c != '\\' || s.at+1 == len(s.text):
			out = append(out, c)
		default:
			s.at++
			if i := strings.IndexByte(`'"nrt`, s.text[s.at]); i >= 0 {
				out = append(out, "'\"\n\r\t"[i])
			} else {
				out = append(out, c, s.text[s.at])
			}
		}
	}
	s.failAt(start, "the quote is never closed")
	return ""
}
