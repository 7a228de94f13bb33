package xmltext

import (
	"slices"
	"strings"
)

// doctype passes over the DOCTYPE and keeps its entities. Of the other declarations it only finds the ends.
func (s *Scanner) doctype() error {
	chunk, after := s.chunk, s.pos+len(doctypeStart)
	at, err := s.findUnquoted(after, "[>")
	if err != nil {
		return err
	}
	if name := skipSpace(chunk, after); name == after || localEnd(chunk, name) == name {
		return s.errorAt(after, "the DOCTYPE must name the root element")
	}
	declared := map[string]entity{}
	if chunk[at] == '[' {
		if at, err = s.internalSubset(at+1, declared); err != nil {
			return err
		}
		if at = skipSpace(chunk, at); at == len(chunk) {
			return errShort
		} else if chunk[at] != '>' {
			return s.errorAt(at, `the DOCTYPE must end with ">" here`)
		}
	}
	s.entities.declared, s.seenDoctype, s.pos = declared, true, at+1
	return nil
}

// findUnquoted returns the place of the first of some marks that is not in quotes.
func (s *Scanner) findUnquoted(at int, marks string) (int, error) {
	for quote := byte(0); at < len(s.chunk); at++ {
		switch c := s.chunk[at]; {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case strings.IndexByte(marks, c) >= 0:
			return at, nil
		case c == '<':
			return 0, s.errorAt(at, `a declaration before this lacks its ">"`)
		}
	}
	return 0, errShort
}

// internalSubset returns the place after its closing bracket.
func (s *Scanner) internalSubset(at int, declared map[string]entity) (_ int, err error) {
	for err == nil {
		at = skipSpace(s.chunk, at)
		switch rest := s.chunk[at:]; {
		case strings.HasPrefix(rest, "]"):
			return at + 1, nil
		case !strings.Contains(rest, ">"):
			err = errShort
		case strings.HasPrefix(rest, "<!--"):
			at, err = s.commentEnd(at)
		case strings.HasPrefix(rest, "<?"):
			body, _, found := strings.Cut(rest[len("<?"):], "?>")
			if at += len(body) + len("<??>"); !found {
				err = errShort
			}
		case rest[0] == '%' && rest[localEnd(rest, 1)] == ';': // a parameter entity, which is not followed
			at += localEnd(rest, 1) + 1
		case strings.HasPrefix(rest, "<!"):
			at, err = s.markupDeclaration(at, declared)
		default:
			err = s.errorAt(at, "%.20q cannot stand in a DOCTYPE", rest)
		}
	}
	return 0, err
}

func (s *Scanner) markupDeclaration(start int, declared map[string]entity) (int, error) {
	end, err := s.findUnquoted(start+len("<!"), ">")
	if err != nil {
		return 0, err
	}
	keyword, rest := cutName(s.chunk[start+len("<!") : end])
	if slices.Contains([]string{"ELEMENT", "ATTLIST", "NOTATION"}, keyword) || keyword == "ENTITY" && strings.HasPrefix(rest, "%") {
		return end + 1, nil
	}
	name, definition := cutName(rest)
	e, ok := parseEntity(definition)
	if keyword != "ENTITY" || name == "" || !ok {
		return 0, s.errorAt(start, "%.40q is no valid declaration", s.chunk[start:end+1])
	}
	if _, known := declared[name]; !known { // the first one counts
		declared[name] = e
	}
	return end + 1, nil
}

// cutName parts a name from what follows the space after it.
func cutName(text string) (name, rest string) {
	end, _ := nameEnd(text, 0)
	return text[:end], text[skipSpace(text, end):]
}

// parseEntity replaces character references at once. Those to entities wait until it is used.
func parseEntity(definition string) (e entity, ok bool) {
	if keyword, _ := cutName(definition); keyword != "" || definition == "" {
		return entity{external: true}, keyword == "SYSTEM" || keyword == "PUBLIC"
	}
	rest, after, closed := strings.Cut(definition[1:], definition[:1])
	if definition[0] != '"' && definition[0] != '\'' || !closed || !IsSpace(after) || strings.Contains(rest, "%") {
		return e, false
	}
	var text strings.Builder
	for {
		at := strings.Index(rest, "&#")
		if at < 0 {
			return entity{text: text.String() + rest}, true
		}
		text.WriteString(rest[:at])
		var name string
		if name, rest, closed = strings.Cut(rest[at+1:], ";"); !closed || writeCharacter(&text, name) != nil {
			return e, false
		}
	}
}

// HasDoctype reports whether a DOCTYPE has been passed over.
func (s *Scanner) HasDoctype() bool { return s.seenDoctype }
