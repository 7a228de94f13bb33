package xpaths

import (
	"fmt"

	"github.com/antchfx/xpath"

	"runnel.example/runnel/catalog/internal/xmltext"
)

// MaxSteps is how many moves through the tree one evaluation may make.
const MaxSteps = 2_000_000_000

// step ends an evaluation that must not go on. The evaluator has no way out but a panic.
func (d *Document) step() {
	if d.steps++; d.steps%(1<<16) != 0 {
		return
	}
	if err := d.ctx.Err(); err != nil {
		panic(err)
	}
	if d.steps > MaxSteps {
		panic(fmt.Errorf("it visits more nodes than the limit of %d", MaxSteps))
	}
}

// navigator is a place in a document: a node or, if attr is not 0, its attribute with that number.
type navigator struct {
	doc      *Document
	at, attr int32
}

func (n *navigator) node() *node { return &n.doc.nodes[n.at] }

func (n *navigator) attribute() *xmltext.Attr { return &n.doc.attrs[n.node().attrs.from+n.attr-1] }

func (n *navigator) name() *xmltext.Name {
	if n.attr > 0 {
		return &n.attribute().Name
	}
	return &n.node().name
}

// Identity also rises in document order.
func (n *navigator) Identity() uint64 { return uint64(n.at)<<32 | uint64(n.attr) } //nolint:gosec // neither is negative

func (n *navigator) NodeType() xpath.NodeType {
	switch kind := n.node().kind; {
	case n.attr > 0:
		return xpath.AttributeNode
	case kind == xmltext.Start:
		return xpath.ElementNode
	case kind == xmltext.Text:
		return xpath.TextNode
	case kind == xmltext.Comment:
		return xpath.CommentNode
	}
	return xpath.RootNode
}

func (n *navigator) LocalName() string    { return n.name().Local }
func (n *navigator) Prefix() string       { return n.name().Prefix }
func (n *navigator) NamespaceURL() string { return n.name().Space }

func (n *navigator) Value() string {
	if n.attr > 0 {
		return n.attribute().Value
	}
	return n.doc.value(n.at)
}

func (n *navigator) Copy() xpath.NodeNavigator {
	other := *n
	return &other
}

func (n *navigator) MoveTo(other xpath.NodeNavigator) bool {
	*n = *other.(*navigator)
	return true
}

func (n *navigator) MoveToRoot() { n.at, n.attr = 0, 0 }

func (n *navigator) MoveToParent() bool {
	if n.attr > 0 {
		n.attr = 0
		return true
	}
	return n.move(n.node().parent, n.at > 0)
}

func (n *navigator) MoveToNextAttribute() bool {
	if attrs := n.node().attrs; n.attr == attrs.to-attrs.from {
		return false
	}
	n.attr++
	return true
}

func (n *navigator) MoveToChild() bool { return n.move(n.at+1, n.at+1 < n.node().end) }

func (n *navigator) MoveToFirst() bool { return n.move(n.node().parent+1, n.node().previous > 0) }

func (n *navigator) MoveToPrevious() bool { return n.move(n.node().previous, n.node().previous > 0) }

func (n *navigator) MoveToNext() bool {
	return n.move(n.node().end, n.node().end < n.doc.nodes[n.node().parent].end)
}

func (n *navigator) move(to int32, exists bool) bool {
	if n.doc.step(); !exists || n.attr > 0 {
		return false
	}
	n.at = to
	return true
}
