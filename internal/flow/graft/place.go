package graft

import (
	"math"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/internal/layout"
)

// isDrawn reports whether a component has a place on the canvas.
func isDrawn(c flow.Component) bool {
	switch c.(type) {
	case *flow.Connection, *flow.Service, *flow.RemotePort, *flow.ParameterContext:
		return false
	}
	return true
}

// place gives a position to each new member's copy that has none: where the layout of the file
// puts it, or to the right of that if something is there.
func (g *grafting) place(components []flow.Component) {
	placed, waiting := map[string][]flow.Component{}, map[string][]int{}
	for i, c := range components {
		if was := g.members[i].Info(); c.Info().Position != nil {
			placed[was.GroupID] = append(placed[was.GroupID], c)
		} else if isDrawn(c) && g.matches[was.ID] == nil {
			waiting[was.GroupID] = append(waiting[was.GroupID], i)
		}
	}
	for groupID, indexes := range waiting {
		places, taken := layout.Of(g.file, groupID).Places, newGrid(placed[groupID])
		for _, i := range indexes {
			components[i].Info().Position = new(taken.claim(places[g.members[i].Info().ID]))
		}
	}
}

// grid maps each cell of the layout that is taken to a column further right, where to look next.
type grid map[cell]float64

type cell struct{ column, row float64 }

// farthest keeps a cell's number small enough that adding one to it changes it.
const farthest = 1 << 40

func cellOf(p flow.Point) cell {
	return cell{min(max(math.Round(p.X/layout.ColumnWidth), -farthest), farthest), math.Round(p.Y / layout.RowHeight)}
}

func newGrid(components []flow.Component) grid {
	g := grid{}
	for _, c := range components {
		if p := c.Info().Position; p != nil {
			g[cellOf(*p)] = cellOf(*p).column + 1
		}
	}
	return g
}

func (g grid) claim(p flow.Point) flow.Point {
	at := cellOf(p)
	passed := []cell{at}
	for next, taken := g[at]; taken; next, taken = g[at] {
		at.column, p.X = next, next*layout.ColumnWidth
		passed = append(passed, at)
	}
	for _, c := range passed {
		g[c] = at.column + 1
	}
	return p
}

// Shift returns a file with its root's members moved, so that their top left corner is at origin.
func Shift(file *flow.Document, origin flow.Point) *flow.Document {
	corner := flow.Point{X: math.Inf(1), Y: math.Inf(1)}
	var moved []flow.Component
	var points []*flow.Point
	for c := range file.Members(file.Root().ID) {
		c = flow.Copy(c)
		if m := c.Info(); m.Position != nil {
			m.Position = new(*m.Position)
			points = append(points, m.Position)
		}
		if connection, ok := c.(*flow.Connection); ok {
			connection.Bends = append([]flow.Point(nil), connection.Bends...)
			for i := range connection.Bends {
				points = append(points, &connection.Bends[i])
			}
		}
		moved = append(moved, c)
	}
	for _, p := range points {
		corner = flow.Point{X: min(corner.X, p.X), Y: min(corner.Y, p.Y)}
	}
	for _, p := range points {
		p.X, p.Y = p.X-corner.X+origin.X, p.Y-corner.Y+origin.Y
	}
	return file.With(moved...)
}
