package xmltext

import (
	"strings"
)

func (s *Scanner) startTag() error {
	chunk, start := s.chunk, s.pos+len("<")
	end, local := nameEnd(chunk, start)
	if end == start {
		return s.errorAt(s.pos, `%.20q starts no tag; in text, "<" must be written as "&lt;"`, chunk[s.pos:])
	}
	t := &s.token
	t.Kind, t.Attrs, t.Namespaces = Start, t.Attrs[:0], t.Namespaces[:0]
	t.Name = Name{Prefix: chunk[start:max(start, local-1)], Local: chunk[local:end]}
	opened := element{chunk[start:end], len(s.scope.hidden)}
	if end < len(chunk) && chunk[end] == '>' {
		end++
	} else {
		var err error
		if end, err = s.attributes(end); err != nil {
			return err
		}
	}
	switch {
	case len(s.open) == 0 && s.seenRoot:
		return s.errorAt(s.pos, "<%.100s> is a second root element; several documents need one element around them", opened.name)
	case len(s.open) == MaxDepth:
		return s.errorAt(s.pos, "elements nest deeper than the limit of %d", MaxDepth)
	}
	if t.Name.Space = s.scope.byDefault; local > start || len(t.Attrs) > 0 {
		if err := s.scope.resolve(t); err != nil {
			return s.errorAt(s.pos, "<%.100s>: %v", opened.name, err)
		}
	}
	s.open, s.seenRoot, s.empty, s.pos = append(s.open, opened), true, chunk[end-2] == '/', end
	return nil
}

// attributes reads the rest of a start tag, and returns its end.
func (s *Scanner) attributes(at int) (int, error) {
	// A tag that the chunk cuts short is read again, and must not pay twice for its entities.
	chunk, expanded := s.chunk, s.entities.expanded
	for {
		start := skipSpace(chunk, at)
		var err error
		switch rest := chunk[start:]; {
		case strings.HasPrefix(rest, ">"):
			return start + len(">"), nil
		case strings.HasPrefix(rest, "/>"):
			return start + len("/>"), nil
		case len(rest) < len("/>"):
			err = errShort
		case start == at:
			err = s.errorAt(at, `the tag has %.1q where a space or ">" should be`, rest)
		case len(s.token.Attrs) == MaxAttrs:
			err = s.errorAt(at, "the element has more attributes than the limit of %d", MaxAttrs)
		default:
			at, err = s.attribute(start)
		}
		if err != nil {
			s.entities.expanded = expanded
			return 0, err
		}
	}
}

func (s *Scanner) attribute(start int) (int, error) {
	chunk := s.chunk
	end, local := nameEnd(chunk, start)
	equals := skipSpace(chunk, end)
	quote := skipSpace(chunk, equals+1)
	switch {
	case quote >= len(chunk):
		return 0, errShort
	case end == start || chunk[equals] != '=' || chunk[quote] != '"' && chunk[quote] != '\'':
		return 0, s.errorAt(start, `%.20q is no attribute of the form name="value"`, chunk[start:])
	}
	closing, plain := quote+1, true
	for ; closing < len(chunk) && chunk[closing] != chunk[quote]; closing++ {
		if classes[chunk[closing]]&endsPlainValue != 0 {
			if plain = false; chunk[closing] == '<' {
				return 0, s.errorAt(closing, `the value of %.100s lacks its closing quote, or has a "<" that must be written as "&lt;"`, chunk[start:end])
			}
		}
	}
	if closing == len(chunk) {
		return 0, errShort
	}
	value := chunk[quote+1 : closing]
	if !plain {
		var err error
		if value, err = s.unescape(quote+1, closing, true); err != nil {
			return 0, err
		}
	}
	s.token.Attrs = append(s.token.Attrs, Attr{Name{Prefix: chunk[start:max(start, local-1)], Local: chunk[local:end]}, value})
	return closing + 1, nil
}

func (s *Scanner) endTag() error {
	chunk, start := s.chunk, s.pos+len("</")
	if len(s.open) == 0 {
		return s.errorAt(s.pos, "the end tag %.20q has no start tag", chunk[s.pos:])
	}
	name := s.open[len(s.open)-1].name
	if strings.HasPrefix(chunk[start:], name) {
		if end := skipSpace(chunk, start+len(name)); end < len(chunk) && chunk[end] == '>' {
			s.pos = end + 1
			s.closeElement()
			return nil
		}
	}
	found, _, whole := strings.Cut(chunk[start:], ">")
	if !whole {
		return errShort
	}
	return s.errorAt(s.pos, "found </%.100s> where </%.100s> should be", found, name)
}

// Leaf is a short cut after a Start. If only plain text and the End follow, it reads both and
// returns the text. Otherwise, or if that is not evident, it reads nothing.
func (s *Scanner) Leaf() (text string, ok bool) {
	chunk, end, name := s.chunk, s.plainTextEnd(), s.open[len(s.open)-1].name
	closing := end + len("</") + len(name)
	if s.empty || closing >= len(chunk) || chunk[end:end+len("</")] != "</" || chunk[closing] != '>' || chunk[end+len("</"):closing] != name {
		return "", false
	}
	text, s.pos = chunk[s.pos:end], closing+1
	s.closeElement()
	return text, true
}

func (s *Scanner) closeElement() {
	last := len(s.open) - 1
	if bindings := s.open[last].bindings; bindings < len(s.scope.hidden) {
		s.scope.unwind(bindings)
	}
	s.token.Kind, s.open = End, s.open[:last]
}
