package graft

import (
	"cmp"
	"math"
	"slices"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/internal/layout"
)

// The sides of a component, in rows of the layout.
const (
	above = -1.0
	below = 1.0
)

func cellsOf(doc *flow.Document, groupID string) grid {
	return newGrid(slices.Collect(doc.Members(groupID)))
}

// besideEnd claims a place next to the member of a group that is an end, or whose port that is.
func besideEnd(doc *flow.Document, groupID, endID string, side float64, taken grid) *flow.Point {
	m := doc.Get(endID).Info()
	if m.GroupID != groupID {
		m = doc.Get(m.GroupID).Info()
	}
	if m.Position == nil {
		return nil
	}
	const inset = 56 // centres a port on a processor
	return new(taken.claim(flow.Point{X: m.Position.X + inset, Y: m.Position.Y + side*layout.RowHeight}))
}

// clearOfOthers returns after with some moved members shifted as one, so that they cover nothing
// in their new group. Those that have left a group start from where that group is drawn.
func clearOfOthers(before, after *flow.Document, fromID, toID string, ids []string) *flow.Document {
	corner, far := flow.Point{X: math.Inf(1), Y: math.Inf(1)}, flow.Point{X: math.Inf(-1), Y: math.Inf(-1)}
	for _, id := range ids {
		if p := before.Get(id).Info().Position; p != nil {
			corner, far = flow.Point{X: min(corner.X, p.X), Y: min(corner.Y, p.Y)}, flow.Point{X: max(far.X, p.X), Y: max(far.Y, p.Y)}
		}
	}
	at := corner
	if left := before.Group(fromID); left.GroupID == toID && left.Position != nil {
		at = *left.Position
	}
	var others []flow.Point
	for c := range before.Members(toID) {
		if p := c.Info().Position; p != nil && c.Kind() != flow.KindLabel {
			others = append(others, *p)
		}
	}
	slices.SortFunc(others, func(a, b flow.Point) int { return cmp.Compare(a.X, b.X) })
	const width, height = 384, 176 // of the largest box
	for _, p := range others {
		if p.X+width > at.X && p.X < at.X+far.X-corner.X+width && p.Y+height > at.Y && p.Y < at.Y+far.Y-corner.Y+height {
			at.X = p.X + layout.ColumnWidth
		}
	}
	if at == corner || math.IsInf(corner.X, 0) {
		return after
	}
	return shifted(after, fromID, ids, flow.Point{X: at.X - corner.X, Y: at.Y - corner.Y})
}

// shifted moves some components, and the bends of a group's connections that start at them.
func shifted(doc *flow.Document, groupID string, ids []string, by flow.Point) *flow.Document {
	add := func(p flow.Point) flow.Point { return flow.Point{X: p.X + by.X, Y: p.Y + by.Y} }
	var moved []flow.Component
	for _, id := range ids {
		if c := flow.Copy(doc.Get(id)); c.Info().Position != nil {
			c.Info().Position = new(add(*c.Info().Position))
			moved = append(moved, c)
		}
	}
	inside := idsOf(closure(doc, ids))
	for c := range flow.In[*flow.Connection](doc, groupID) {
		if inside[c.SourceID] && len(c.Bends) > 0 {
			c = flow.Copy(c)
			c.Bends = slices.Clone(c.Bends)
			for i, bend := range c.Bends {
				c.Bends[i] = add(bend)
			}
			moved = append(moved, c)
		}
	}
	return doc.With(moved...)
}
