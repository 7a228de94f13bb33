package xmltext

import (
	"fmt"
	"slices"
)

// The namespaces that XML keeps for itself.
const (
	xmlSpace   = "http://www.w3.org/XML/1998/namespace"
	xmlnsSpace = "http://www.w3.org/2000/xmlns/"
)

// scope is the namespaces in force.
type scope struct {
	byDefault string
	prefixed  map[string]string
	// hidden has, for each declaration in force, what its prefix meant before.
	hidden []Namespace
}

func (s *scope) lookup(prefix string) string {
	switch prefix {
	case "":
		return s.byDefault
	case "xml":
		return xmlSpace
	}
	return s.prefixed[prefix]
}

func (s *scope) set(n Namespace) {
	switch {
	case n.Prefix == "":
		s.byDefault = n.Space
	case n.Space == "":
		delete(s.prefixed, n.Prefix)
	case s.prefixed == nil:
		s.prefixed = map[string]string{n.Prefix: n.Space}
	default:
		s.prefixed[n.Prefix] = n.Space
	}
}

func (s *scope) unwind(length int) {
	for _, n := range slices.Backward(s.hidden[length:]) {
		s.set(n)
	}
	s.hidden = s.hidden[:length]
}

func (a Attr) declares() bool { return a.Prefix == "xmlns" || a.Prefix == "" && a.Local == "xmlns" }

// resolve puts a start tag's declarations in force, parts them from its attributes, and gives each name its namespace.
func (s *scope) resolve(t *Token) (err error) {
	for _, a := range t.Attrs {
		if a.declares() {
			if err := s.declare(t, a); err != nil {
				return err
			}
		}
	}
	if t.Name.Space, err = s.spaceOf(t.Name); err != nil {
		return err
	}
	for i := range t.Attrs {
		if a := &t.Attrs[i]; a.declares() {
			a.Space = xmlnsSpace
		} else if a.Prefix != "" {
			if a.Space, err = s.spaceOf(a.Name); err != nil {
				return err
			}
		}
	}
	if name := repeated(t.Attrs); name != "" {
		return fmt.Errorf("the attribute %.100s is given twice", name)
	}
	if len(t.Namespaces) > 0 {
		t.Attrs = slices.DeleteFunc(t.Attrs, Attr.declares)
	}
	return nil
}

func (s *scope) declare(t *Token, a Attr) error {
	n := Namespace{Space: a.Value}
	if a.Prefix != "" {
		n.Prefix = a.Local
	}
	if n.Prefix == "xmlns" || n.Space == xmlnsSpace || (n.Prefix == "xml") != (n.Space == xmlSpace) || n.Prefix != "" && n.Space == "" {
		return fmt.Errorf("the prefix %.100q cannot stand for the namespace %.100q", n.Prefix, n.Space)
	}
	t.Namespaces, s.hidden = append(t.Namespaces, n), append(s.hidden, Namespace{n.Prefix, s.lookup(n.Prefix)})
	s.set(n)
	return nil
}

func (s *scope) spaceOf(n Name) (string, error) {
	space := s.lookup(n.Prefix)
	if space == "" && n.Prefix != "" {
		return "", fmt.Errorf("no xmlns:%.100s declares the prefix of %.100s", n.Prefix, n.Local)
	}
	return space, nil
}

// repeated returns the local name of an attribute that comes twice, or "".
func repeated(attrs []Attr) string {
	const mostScanned = 16
	if len(attrs) <= mostScanned {
		for i := 1; i < len(attrs); i++ {
			for j := range i {
				if attrs[i].Local == attrs[j].Local && attrs[i].Space == attrs[j].Space {
					return attrs[i].Local
				}
			}
		}
		return ""
	}
	seen := make(map[[2]string]bool, len(attrs))
	for _, a := range attrs {
		name := [2]string{a.Space, a.Local}
		if seen[name] {
			return a.Local
		}
		seen[name] = true
	}
	return ""
}
