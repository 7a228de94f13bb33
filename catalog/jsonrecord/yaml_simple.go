package jsonrecord

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"runnel.example/runnel/record"
)

// simpleYAML translates the documents that programs write for data, ten times as fast as the
// library: block mappings and sequences, with keys that are words and values on one line.
// It declines all else, mistakes too, so it need only be right about what it accepts.
type simpleYAML struct {
	*yamlToJSON
	rest string
	// text is what is left of the present line, and starts at column. After the last line, column is -1.
	text           string
	column, number int
}

// translateSimple reports whether it has appended the document, which starts at a line, to the printer's output.
func (y *yamlToJSON) translateSimple(document string, line int) bool {
	if !hasOnlyOrdinaryCharacters(document) {
		return false
	}
	s := simpleYAML{yamlToJSON: y, rest: document, number: line - 1}
	s.advance()
	return s.column < 0 || s.block(0) && s.column < 0
}

func hasOnlyOrdinaryCharacters(text string) bool {
	for i, r := range text {
		switch {
		case r >= ' ' && r <= '~' || r == '\n' || r == '\r' && strings.HasPrefix(text[i:], "\r\n"):
		case r < 0xa0 || r == '\u2028' || r == '\u2029' || r == '\ufeff' || r >= utf8.RuneError && r <= 0xffff:
			return false
		}
	}
	return true
}

// advance moves to the next line that is neither blank nor a comment.
func (s *simpleYAML) advance() {
	for s.rest != "" {
		var line string
		line, s.rest, _ = strings.Cut(s.rest, "\n")
		s.number++
		s.text, s.column = strings.TrimSuffix(line, "\r"), 0
		if s.skip(0) {
			return
		}
	}
	s.text, s.column = "", -1
}

// skip passes some bytes and the spaces after them, and reports whether the line has more than a comment.
func (s *simpleYAML) skip(n int) bool {
	for n < len(s.text) && s.text[n] == ' ' {
		n++
	}
	s.text, s.column = s.text[n:], s.column+n
	return s.text != "" && s.text[0] != '#'
}

func (s *simpleYAML) atItem() bool { return s.text == "-" || strings.HasPrefix(s.text, "- ") }

// keyLength is 0 unless the text starts with a key.
func (s *simpleYAML) keyLength() int {
	const longest = 200
	for i := range min(len(s.text), longest) {
		switch c := s.text[i]; {
		case c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c >= utf8.RuneSelf:
		case i > 0 && (c == '-' || c == '.' || c == ' '):
		case i > 0 && c == ':' && s.text[i-1] != ' ' && (i+1 == len(s.text) || s.text[i+1] == ' '):
			return i
		default:
			return 0
		}
	}
	return 0
}

func (s *simpleYAML) block(depth int) bool {
	s.reach(s.number)
	p, column := &s.printer, s.column
	switch {
	case depth >= record.MaxDepth:
		return false
	case s.atItem():
		p.OpenArray()
		for first := true; s.column == column && s.atItem(); first = false {
			p.Element(first)
			if !s.item(column, depth) {
				return false
			}
		}
		p.CloseArray()
	default:
		p.OpenObject()
		for first := true; s.column == column; first = false {
			if !s.member(column, depth, first) {
				return false
			}
		}
		p.CloseObject(false)
	}
	return s.column <= column
}

func (s *simpleYAML) item(column, depth int) bool {
	switch {
	case !s.skip(1):
		return s.below(column, depth, false)
	case s.atItem() || s.keyLength() > 0:
		return s.block(depth + 1)
	}
	return s.lone()
}

func (s *simpleYAML) member(column, depth int, first bool) bool {
	n := s.keyLength()
	if n == 0 {
		return false
	}
	s.reach(s.number)
	s.printer.Name(s.text[:n], first)
	if !s.skip(n + 1) {
		return s.below(column, depth, true)
	}
	return s.lone()
}

// below translates the value of a key or a dash that ends its line. A key's sequence need not be indented.
func (s *simpleYAML) below(column, depth int, ofKey bool) bool {
	s.reach(s.number)
	if s.advance(); s.column > column || ofKey && s.column == column && s.atItem() {
		return s.block(depth + 1)
	}
	s.printer.Out = append(s.printer.Out, "null"...)
	return true
}

// lone translates a value that takes the rest of the line.
func (s *simpleYAML) lone() bool {
	s.reach(s.number)
	text, p := s.text, &s.printer
	s.advance()
	if quote := text[:1]; quote == `"` || quote == "'" {
		value, after, closed := strings.Cut(text[1:], quote)
		return closed && endsLine(after) && (quote == "'" || !strings.Contains(value, `\`)) && p.String(value)
	}
	if strings.HasPrefix(text, "[]") || strings.HasPrefix(text, "{}") {
		p.Out = append(p.Out, text[:2]...)
		return endsLine(text[2:])
	}
	text, _, _ = strings.Cut(text, " #")
	text = strings.TrimRight(text, " ")
	switch {
	case strings.IndexByte("?:,[]{}&*!|>%@`<=", text[0]) >= 0, text == "-", strings.HasPrefix(text, "- "),
		strings.HasSuffix(text, ":"), strings.Contains(text, ": "):
		return false
	case len(text) <= len("false") && strings.IndexByte("tTfFnN~.+-", text[0]) >= 0:
		return s.scalar(&yaml.Node{Kind: yaml.ScalarNode, Value: text}) == nil
	}
	return s.numberOrString(text) == nil
}

func endsLine(text string) bool {
	after := strings.TrimLeft(text, " ")
	return after == "" || after[0] == '#' && len(after) < len(text)
}
