package xpaths

import (
	"slices"

	"runnel.example/runnel/catalog/internal/xmltext"
)

type axis uint8

// Those from parent on run against document order.
const (
	child axis = iota
	attribute
	self
	descendant
	descendantOrSelf
	followingSibling
	following
	parent
	ancestor
	ancestorOrSelf
	precedingSibling
	preceding
)

var axisNames = []string{
	"child", "attribute", "self", "descendant", "descendant-or-self", "following-sibling", "following",
	"parent", "ancestor", "ancestor-or-self", "preceding-sibling", "preceding",
}

// nodeTest chooses among the nodes of an axis. The zero one takes all.
type nodeTest struct {
	// kind is Start for a name, on the attribute axis too.
	kind xmltext.Kind
	// local is empty for any name.
	local, space string
	anySpace     bool
}

func (t *nodeTest) fits(name *xmltext.Name) bool {
	return (t.local == "" || t.local == name.Local) && (t.anySpace || t.space == name.Space)
}

// A step is an axis with its test and predicates.
type step struct {
	axis axis
	test nodeTest
	// filters are the first predicates, as long as they do not depend on position. They are
	// tried during the walk, which can then end once it has found limit nodes, unless that is 0.
	filters, rest []*expr
	limit         int
}

func (s *step) add(predicate *expr) {
	if len(s.rest) == 0 && !predicate.positional {
		s.filters = append(s.filters, predicate)
		return
	}
	if n := predicate.literal; len(s.rest) == 0 && n.kind == anInteger {
		s.limit = int(min(n.bits, xmltext.MaxNodes))
	}
	s.rest = append(s.rest, predicate)
}

func (s *step) run(e *evaluation, f focus) {
	if f.isValue() {
		fail("a path cannot go on from %s", f.describe())
	}
	w := walk{e, s, len(e.stack)}
	w.from(f.place())
	for _, predicate := range s.rest {
		e.filter(w.base, predicate)
	}
	if s.axis >= parent {
		slices.Reverse(e.stack[w.base:])
	}
}

// A walk pushes the nodes that a step finds from one node, in the order of its axis.
type walk struct {
	*evaluation
	*step
	base int
}

func (w *walk) from(at, attr int32) {
	nodes := w.doc.nodes
	n, hasSiblings := &nodes[at], at > 0 && attr == 0
	if (w.axis == self || w.axis == descendantOrSelf || w.axis == ancestorOrSelf) && !w.visit(at, attr) {
		return
	}
	// An attribute has nothing within it, and its element's content follows it.
	end, up := n.end, n.parent
	if attr > 0 {
		end, up = at+1, at
	} else if at == 0 {
		up = -1
	}
	switch w.axis {
	case self:
	case child:
		w.siblings(at+1, end)
	case descendant, descendantOrSelf:
		w.span(at+1, end)
	case following:
		w.span(end, nodes[0].end)
	case followingSibling:
		if hasSiblings {
			w.siblings(end, nodes[up].end)
		}
	case attribute:
		for i, more := n.attrs.from, attr == 0; more && i < n.attrs.to; i++ {
			more = w.visit(at, i+1)
		}
	case parent, ancestor, ancestorOrSelf:
		for up >= 0 && w.visit(up, 0) && up > 0 && w.axis != parent {
			up = nodes[up].parent
		}
	case precedingSibling:
		for i := n.previous; hasSiblings && i > 0 && w.visit(i, 0); {
			i = nodes[i].previous
		}
	case preceding:
		for i := at - 1; i > 0 && (nodes[i].end > at || w.visit(i, 0)); {
			i--
		}
	}
}

func (w *walk) siblings(at, end int32) {
	for at < end && w.visit(at, 0) {
		at = w.doc.nodes[at].end
	}
}

func (w *walk) span(at, end int32) {
	for at < end && w.visit(at, 0) {
		at++
	}
}

// visit reports whether the walk must go on.
func (w *walk) visit(at, attr int32) bool {
	if w.spend(1); !w.passes(at, attr) {
		return true
	}
	it := nodeAt(at, attr)
	for _, filter := range w.filters {
		if !w.holds(filter, focus{item: it}) {
			return true
		}
	}
	w.push(it)
	return len(w.stack)-w.base != w.limit
}

func (w *walk) passes(at, attr int32) bool {
	switch t := &w.test; {
	case t.kind == 0:
		return true
	case attr > 0:
		return t.kind == xmltext.Start && w.axis == attribute && t.fits(&w.doc.attrs[attr-1].Name)
	default:
		n := &w.doc.nodes[at]
		return n.kind == t.kind && (t.kind != xmltext.Start || t.fits(&n.name))
	}
}
