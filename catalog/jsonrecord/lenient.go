package jsonrecord

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"runnel.example/runnel/expression/jsontext"
	"runnel.example/runnel/record"
)

// translator is a reader of what a function makes, piece by piece.
type translator struct {
	// more appends the next piece. With an error it may still append one.
	more func(out []byte) ([]byte, error)
	out  []byte
	read int
	err  error
}

func (t *translator) Read(p []byte) (int, error) {
	for t.read == len(t.out) {
		if t.err != nil {
			return 0, t.err
		}
		t.out, t.err = t.more(t.out[:0])
		t.read = 0
	}
	n := copy(p, t.out[t.read:])
	t.read += n
	return n, nil
}

// lenientJSON makes strict JSON of lenient. What it does not know it passes on, for the parser to refuse.
type lenientJSON struct {
	in   *bufio.Reader
	err  error
	line int64
	// open has the brackets that are not closed yet, and last is the first byte of the last token.
	open []byte
	last byte
	// quote is that of the string that is open, and breaks counts the line breaks in it. They
	// are written after it, which keeps the lines of what follows.
	quote  byte
	breaks int
	word   []byte
}

func newLenientTranslator(in io.Reader) io.Reader {
	l := &lenientJSON{in: bufio.NewReader(in), line: 1}
	if start, _ := l.in.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
		_, _ = l.in.Discard(len(start)) // it has been peeked at
	}
	return &translator{more: l.more}
}

// byte returns 0 and sets err at the end.
func (l *lenientJSON) byte() byte {
	if l.err != nil {
		return 0
	}
	var c byte
	if c, l.err = l.in.ReadByte(); c == '\n' {
		l.line++
	}
	return c
}

func (l *lenientJSON) peek() byte {
	next, err := l.in.Peek(1)
	if err == nil {
		return next[0]
	}
	if !errors.Is(err, io.EOF) {
		l.err = err
	}
	return 0
}

func (l *lenientJSON) more(out []byte) ([]byte, error) {
	for len(out) < 16<<10 && l.err == nil {
		switch c := l.byte(); {
		case l.err != nil:
			if l.last == ',' { // so that it is not lost after the last record
				out = append(out, ',')
			}
		case l.quote != 0:
			out = l.inString(out, c)
		case c == ' ' || c == '\n' || c == '\t' || c == '\r':
			out = append(out, c)
		case c == '#' || c == '/' && (l.peek() == '/' || l.peek() == '*'):
			out = l.comment(out, c)
		default:
			out = l.token(out, c)
		}
	}
	return out, l.err
}

func (l *lenientJSON) inString(out []byte, c byte) []byte {
	switch {
	case c == l.quote:
		for out, l.quote = append(out, '"'), 0; l.breaks > 0; l.breaks-- {
			out = append(out, '\n')
		}
		return out
	case c == '\\' && l.peek() == '\'':
		return append(out, l.byte())
	case c == '\\':
		return append(out, c, l.byte())
	case c == '\n':
		l.breaks++
	case c >= ' ' && c != '"':
		return append(out, c)
	}
	return jsontext.AppendEscaped(out, rune(c))
}

func (l *lenientJSON) comment(out []byte, opener byte) []byte {
	if opener == '#' || l.byte() == '/' {
		for c := l.peek(); c != '\n' && c != '\r' && l.err == nil; c = l.peek() {
			l.byte()
		}
		if errors.Is(l.err, io.EOF) {
			l.err = nil // the next read finds it again
		}
		return out
	}
	start := l.line
	for c := l.byte(); c != '*' || l.peek() != '/'; c = l.byte() {
		if errors.Is(l.err, io.EOF) {
			l.err = &record.Malformed{Line: start, Err: errors.New("the comment that starts here has no end")}
		}
		if l.err != nil {
			return out
		}
		if c == '\n' {
			out = append(out, c)
		}
	}
	l.byte()
	return append(out, ' ')
}

// token holds a comma back until it is known to be no trailing one.
func (l *lenientJSON) token(out []byte, c byte) []byte {
	var in byte
	if len(l.open) > 0 {
		in = l.open[len(l.open)-1]
	}
	last, closes := l.last, c == ']' || c == '}'
	if l.last = c; last == ',' && (!closes || in == 0) {
		out = append(out, ',')
	}
	switch {
	case c == ',' && in == '[' && (last == ',' || last == '['):
		return append(out, "null"...)
	case c == ',' && last != '{' && last != ':':
		return out
	case c == '"' || c == '\'':
		l.quote, c = c, '"'
	case c == '{' || c == '[':
		l.open = append(l.open, c)
	case closes && in != 0:
		l.open = l.open[:len(l.open)-1]
	case isWordByte(c):
		return l.bareWord(out, c, in == '{' && (last == '{' || last == ','))
	}
	return append(out, c)
}

func isWordByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' <= 9 || c >= 0x80 || strings.IndexByte("_$@*+-.", c) >= 0
}

func (l *lenientJSON) bareWord(out []byte, first byte, isName bool) []byte {
	const longest = 64 << 10
	for l.word = append(l.word[:0], first); isWordByte(l.peek()) && l.err == nil; {
		if l.word = append(l.word, l.byte()); len(l.word) > longest {
			l.err = &record.Malformed{Line: l.line, Err: fmt.Errorf("a name or a number without quotes has more than %d bytes", longest)}
		}
	}
	word := l.word
	if isName {
		return append(append(append(out, '"'), word...), '"')
	}
	if len(word) > 1 && (first == '+' || first == '-') && word[1]-'0' <= 9 {
		if word = word[1:]; first == '-' {
			out = append(out, first)
		}
	}
	for len(word) > 1 && word[0] == '0' && word[1]-'0' <= 9 {
		word = word[1:]
	}
	if whole, rest, pointed := bytes.Cut(word, []byte(".")); pointed && (len(rest) == 0 || rest[0]|0x20 == 'e') {
		return append(append(append(out, whole...), ".0"...), rest...)
	}
	return append(out, word...)
}
