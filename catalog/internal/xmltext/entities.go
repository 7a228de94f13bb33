package xmltext

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// entities is those that the DOCTYPE declares, and how many bytes they have given.
type entities struct {
	declared map[string]entity
	expanded int64
}

type entity struct {
	text     string
	external bool
}

var errBareAmpersand = errors.New(`an "&" that starts no reference must be written as "&amp;"`)

// unescape returns a part of the chunk with its references replaced. In an attribute's value,
// white space that is written as it is becomes spaces.
func (s *Scanner) unescape(start, end int, inValue bool) (string, error) {
	raw := s.chunk[start:end]
	if !inValue && !strings.Contains(raw, "&") {
		return raw, nil
	}
	var out strings.Builder
	out.Grow(len(raw))
	if at, err := s.expand(&out, raw, inValue, 0); err != nil {
		return "", s.errorAt(start+at, "%v", err)
	}
	return out.String(), nil
}

var breaksToSpaces = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ")

// expand writes raw with its references replaced, or returns the place of the one that cannot be.
func (s *Scanner) expand(out *strings.Builder, raw string, inValue bool, depth int) (int, error) {
	for rest := raw; ; {
		plain, after, found := strings.Cut(rest, "&")
		if inValue {
			plain = breaksToSpaces.Replace(plain)
		}
		if out.WriteString(plain); !found {
			return 0, nil
		}
		var name string
		err := errBareAmpersand
		if name, rest, found = strings.Cut(after, ";"); found {
			err = s.reference(out, name, inValue, depth)
		}
		if err != nil {
			return len(raw) - len(after) - 1, err
		}
	}
}

func (s *Scanner) reference(out *strings.Builder, name string, inValue bool, depth int) error {
	if c := predefined(name); c != 0 {
		return out.WriteByte(c)
	}
	if strings.HasPrefix(name, "#") {
		return writeCharacter(out, name)
	}
	e, declared := s.entities.declared[name]
	s.entities.expanded += int64(len(e.text))
	switch {
	case !IsLocalName(name):
		return errBareAmpersand
	case !declared:
		return fmt.Errorf("the entity &%.100s; is not declared in the document", name)
	case e.external:
		return fmt.Errorf("the entity &%.100s; is external, and those are never loaded", name)
	case depth == MaxEntityDepth:
		return fmt.Errorf("the entity &%.100s; refers to itself, or entities nest deeper than the limit of %d", name, MaxEntityDepth)
	case s.entities.expanded > FreeExpansion+ExpansionRatio*(s.before+int64(len(s.chunk))) || out.Len()+len(e.text) > MaxTokenBytes:
		return fmt.Errorf("entities expand past the limit of %d MB and %d times the content", FreeExpansion>>20, ExpansionRatio)
	case strings.Contains(e.text, "<"):
		return fmt.Errorf("the entity &%.100s; holds markup, and only those that hold text are supported", name)
	}
	_, err := s.expand(out, e.text, inValue, depth+1)
	return err
}

func predefined(name string) byte {
	switch name {
	case "amp":
		return '&'
	case "lt":
		return '<'
	case "gt":
		return '>'
	case "quot":
		return '"'
	case "apos":
		return '\''
	}
	return 0
}

// writeCharacter takes a reference such as #233 or #xE9.
func writeCharacter(out *strings.Builder, name string) error {
	digits, base := name[len("#"):], 10
	if hex, found := strings.CutPrefix(digits, "x"); found {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(digits, base, 31)
	if err != nil || !isChar(rune(code)) {
		return fmt.Errorf("&%.20s; is no character that XML can hold", name)
	}
	out.WriteRune(rune(code))
	return nil
}
