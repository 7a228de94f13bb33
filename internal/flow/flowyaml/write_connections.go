package flowyaml

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/internal/layout"
)

// connections writes a group's connections: as the "to" of the member they leave where that says
// it all, and otherwise as items of a list.
func (w *writer) connections(g *flow.Group, order []flow.Component) (targets map[flow.Component]*yaml.Node, rest *yaml.Node) {
	rank := map[flow.Component]int{}
	for i, c := range order {
		rank[c] = i
	}
	connections := slices.SortedStableFunc(flow.In[*flow.Connection](w.doc, g.ID), func(a, b *flow.Connection) int {
		return cmp.Or(
			cmp.Compare(rank[layout.Box(w.doc, a, a.SourceID)], rank[layout.Box(w.doc, b, b.SourceID)]),
			cmp.Compare(rank[layout.Box(w.doc, a, a.DestinationID)], rank[layout.Box(w.doc, b, b.DestinationID)]),
		)
	})
	rest = list()
	routes := map[flow.Component]map[string][]string{}
	for _, c := range connections {
		if n, hasOptions := w.connection(c, g); hasOptions || len(c.Relationships) > 1 {
			rest.Content = append(rest.Content, n)
			continue
		}
		box, route := layout.Box(w.doc, c, c.SourceID), ""
		if len(c.Relationships) == 1 {
			route = c.Relationships[0]
		} else if box.Info().ID != c.SourceID {
			route = w.keys[c.SourceID]
		}
		if routes[box] == nil {
			routes[box] = map[string][]string{}
		}
		routes[box][route] = append(routes[box][route], w.endName(c, c.DestinationID))
	}
	targets = map[flow.Component]*yaml.Node{}
	for box, destinations := range routes {
		targets[box] = routesNode(destinations)
	}
	return targets, rest
}

// routesNode takes destinations by relationship or port. A funnel or port has only the route "".
func routesNode(destinations map[string][]string) *yaml.Node {
	if only, ok := destinations[""]; ok {
		return texts(only)
	}
	b := newBlock()
	for _, route := range slices.Sorted(maps.Keys(destinations)) {
		b.set(route, texts(destinations[route]))
	}
	return b.Node
}

// connection writes the long form, and reports whether it has more than ends and relationships.
func (w *writer) connection(c *flow.Connection, g *flow.Group) (n *yaml.Node, hasOptions bool) {
	e := newEntry()
	e.block.set("from", text(w.endName(c, c.SourceID)))
	e.block.setAny("relationships", texts(c.Relationships))
	e.block.set("to", text(w.endName(c, c.DestinationID)))
	essentials := len(e.block.Content)

	short, defaults := *c, flow.NewConnection(g)
	short.Prioritizers, defaults.Relationships = shortPrioritizers(c.Prioritizers), c.Relationships
	e.describe(&short, defaults, connectionID(c), nil)
	bends := inline(list())
	for _, bend := range c.Bends {
		bends.Content = append(bends.Content, point(bend))
	}
	e.details.setAny("bends", bends)
	n = e.node()
	return n, len(n.Content) > essentials
}

func shortPrioritizers(names []string) []string {
	short := slices.Clone(names)
	for i, name := range names {
		if slices.Contains(prioritizers, name) {
			short[i] = strings.TrimPrefix(name, prioritizerPackage)
		}
	}
	return short
}

func (w *writer) endName(c *flow.Connection, id string) string {
	if ownerID := w.doc.Get(id).Info().GroupID; ownerID != c.GroupID {
		return w.keys[ownerID] + "/" + w.keys[id]
	}
	return w.keys[id]
}
