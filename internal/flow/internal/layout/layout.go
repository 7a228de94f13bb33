// Package layout places a group's members on the canvas, from top to bottom along the flow.
//
// A member's place depends on the group's names and connections, never on positions. So the JSON
// writer can give it to a member that has no position, the YAML writer can leave out a position
// that equals it, and converting back and forth changes nothing.
package layout

import (
	"cmp"
	"slices"

	"runnel.example/runnel/internal/flow"
)

// The grid leaves room for NiFi's boxes (a group is 384 by 176) and a connection's label.
const (
	ColumnWidth = 520
	RowHeight   = 280
)

// Layout is the arrangement of one group.
type Layout struct {
	// Order lists the members that are drawn as boxes, each before those it feeds.
	Order []flow.Component
	// Places is keyed by id. A lookup of the root group rightly gives the origin.
	Places map[string]flow.Point
}

// Of arranges a group.
func Of(d *flow.Document, groupID string) Layout {
	var boxes, labels []flow.Component
	for c := range d.Members(groupID) {
		switch c.(type) {
		case *flow.Connection, *flow.Service:
		case *flow.Label:
			labels = append(labels, c)
		default:
			boxes = append(boxes, c)
		}
	}
	slices.SortStableFunc(boxes, byName)
	feeds := edges(d, groupID)
	l := Layout{Order: flowOrder(boxes, feeds), Places: map[string]flow.Point{}}

	rowOf, filled := map[flow.Component]int{}, map[int]int{}
	for _, c := range l.Order {
		row := rowOf[c]
		l.Places[c.Info().ID] = flow.Point{X: float64(filled[row] * ColumnWidth), Y: float64(row * RowHeight)}
		filled[row]++
		for _, next := range feeds[c] {
			rowOf[next] = max(rowOf[next], row+1)
		}
	}
	for row, c := range labels {
		l.Places[c.Info().ID] = flow.Point{X: -ColumnWidth, Y: float64(row * RowHeight)}
	}
	return l
}

func byName(a, b flow.Component) int {
	return cmp.Or(cmp.Compare(a.Info().Name, b.Info().Name), cmp.Compare(a.Info().ID, b.Info().ID))
}

// Box returns the member of a connection's group at which one of its ends is drawn: for a port of
// a child group or remote group, that group.
func Box(d *flow.Document, c *flow.Connection, endID string) flow.Component {
	end := d.Get(endID)
	if end.Info().GroupID == c.GroupID {
		return end
	}
	return d.Get(end.Info().GroupID)
}

func edges(d *flow.Document, groupID string) map[flow.Component][]flow.Component {
	feeds := map[flow.Component][]flow.Component{}
	for c := range flow.In[*flow.Connection](d, groupID) {
		if from, to := Box(d, c, c.SourceID), Box(d, c, c.DestinationID); from != to {
			feeds[from] = append(feeds[from], to)
		}
	}
	for _, targets := range feeds {
		slices.SortFunc(targets, byName)
	}
	return feeds
}

// flowOrder is the reverse postorder of a search from the sources, which tolerates loops.
func flowOrder(boxes []flow.Component, feeds map[flow.Component][]flow.Component) []flow.Component {
	fed, seen := map[flow.Component]bool{}, map[flow.Component]bool{}
	for _, targets := range feeds {
		for _, c := range targets {
			fed[c] = true
		}
	}
	var order []flow.Component
	var visit func(c flow.Component)
	visit = func(c flow.Component) {
		if seen[c] {
			return
		}
		seen[c] = true
		for _, next := range slices.Backward(feeds[c]) {
			visit(next)
		}
		order = append(order, c)
	}
	for _, c := range slices.Backward(boxes) {
		if !fed[c] {
			visit(c)
		}
	}
	for _, c := range boxes {
		visit(c)
	}
	slices.Reverse(order)
	return order
}
