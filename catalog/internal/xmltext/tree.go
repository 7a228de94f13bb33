package xmltext

import (
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
)

// MaxNodes is how many nodes and attributes a tree may have. Each takes about 170 bytes.
const MaxNodes = 5_000_000

// Node is a token with what it holds. An element has the kind Start.
type Node struct {
	Token
	Parent   *Node
	Children []*Node
}

// Parse reads a whole document into memory. For the size, see [Scanner.Reset].
func Parse(in io.Reader, size int64) (*Node, error) {
	var s Scanner
	s.Reset(in, size)
	document := new(Node)
	if err := s.readInto(document); !errors.Is(err, io.EOF) {
		return nil, err
	}
	return document, nil
}

// Element reads the rest of the element whose Start was the last token.
func (s *Scanner) Element() (*Node, error) {
	element := newNode(&s.token, nil)
	return element, s.readInto(element)
}

func (s *Scanner) readInto(top *Node) error {
	for parent, nodes := top, 0; parent != nil; {
		t, err := s.Next()
		switch {
		case err != nil:
			return err
		case t.Kind == End:
			parent = parent.Parent
		case nodes >= MaxNodes:
			return s.errorAt(s.pos, "the tree has more nodes and attributes than the limit of %d", MaxNodes)
		default:
			n := newNode(t, parent)
			nodes += 1 + len(n.Attrs) + len(n.Namespaces)
			if parent.Children = append(parent.Children, n); t.Kind == Start {
				parent = n
			}
		}
	}
	return nil
}

func newNode(t *Token, parent *Node) *Node {
	n := &Node{Token: Token{Kind: t.Kind}, Parent: parent}
	switch t.Kind {
	case Start:
		n.Name, n.Attrs, n.Namespaces = t.Name, append([]Attr(nil), t.Attrs...), append([]Namespace(nil), t.Namespaces...)
	case Instruction:
		n.Name, n.Text = t.Name, t.Text
	default:
		n.Text = t.Text
	}
	return n
}

// Root returns a document's element.
func (n *Node) Root() *Node {
	return n.Children[slices.IndexFunc(n.Children, func(child *Node) bool { return child.Kind == Start })]
}

// Elements yields the child elements that have a local name.
func (n *Node) Elements(local string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, child := range n.Children {
			if child.Kind == Start && child.Name.Local == local && !yield(child) {
				return
			}
		}
	}
}

// Attr returns the value of an attribute that is in no namespace, and whether there is one.
func (n *Node) Attr(local string) (string, bool) {
	for _, a := range n.Attrs {
		if a.Local == local && a.Space == "" {
			return a.Value, true
		}
	}
	return "", false
}

// Content returns all the text within an element, that of its descendants included.
func (n *Node) Content() string {
	var text strings.Builder
	n.writeContent(&text)
	return text.String()
}

func (n *Node) writeContent(out *strings.Builder) {
	if n.Kind == Text || n.Kind == CDATA {
		out.WriteString(n.Text)
	}
	for _, child := range n.Children {
		child.writeContent(out)
	}
}
