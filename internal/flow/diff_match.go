package flow

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// matcher decides which components of two documents are the same component.
type matcher struct {
	before, after  side
	pairs          [][2]Component
	removed, added []Component
}

// Match yields the components of a and b that [Diff] takes for the same, unless they are one pointer.
func Match(a, b *Document, catalog Catalog) iter.Seq2[Component, Component] {
	return func(yield func(Component, Component) bool) {
		for _, pair := range newMatcher(a, b, catalog).pairs {
			if !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}

func newMatcher(a, b *Document, catalog Catalog) *matcher {
	m := &matcher{before: side{a, catalog, map[string]string{}}, after: side{b, catalog, nil}}
	removed, added := map[int][]Component{}, map[int][]Component{}
	rootsDiffer := a.rootID != b.rootID
	if rootsDiffer {
		m.pair(a.Root(), b.Root())
	}
	for before, after := range Replaced(a, b) {
		if rootsDiffer && before == Component(a.Root()) {
			before = nil
		}
		if rootsDiffer && after == Component(b.Root()) {
			after = nil
		}
		if before != nil && after != nil && before.Kind() == after.Kind() {
			m.pair(before, after)
			continue
		}
		if before != nil {
			removed[a.stage(before)] = append(removed[a.stage(before)], before)
		}
		if after != nil {
			added[b.stage(after)] = append(added[b.stage(after)], after)
		}
	}
	stages := slices.AppendSeq(slices.Collect(maps.Keys(removed)), maps.Keys(added))
	slices.Sort(stages)
	for _, stage := range slices.Compact(stages) {
		m.matchByPath(removed[stage], added[stage])
	}
	return m
}

// stage orders the matching: a component is known by its group, and a connection by its ends, so
// those must be matched before it.
func (d *Document) stage(c Component) int {
	switch c.(type) {
	case *Connection:
		return MaxDepth + 3
	case *RemotePort:
		return MaxDepth + 2
	}
	return len(slices.Collect(d.Lineage(c.Info().GroupID)))
}

func (m *matcher) pair(before, after Component) {
	m.pairs = append(m.pairs, [2]Component{before, after})
	m.before.renamed[before.Info().ID] = after.Info().ID
}

// matchByPath pairs components that have the same place in the flow. Namesakes pair up by as much
// else as they have in common, the most alike first.
func (m *matcher) matchByPath(removed, added []Component) {
	for _, traits := range [][]trait{
		{side.address, side.settings, side.neighbours, side.position},
		{side.address, side.settings, side.neighbours},
		{side.address, side.neighbours},
		{side.address, side.settings},
		{side.address},
	} {
		if len(removed) == 0 || len(added) == 0 {
			break
		}
		candidates, taken := map[string][]Component{}, map[Component]bool{}
		for _, c := range added {
			key := m.after.key(c, traits)
			candidates[key] = append(candidates[key], c)
		}
		removed = slices.DeleteFunc(removed, func(c Component) bool {
			key := m.before.key(c, traits)
			if len(candidates[key]) == 0 {
				return false
			}
			match := candidates[key][0]
			candidates[key], taken[match] = candidates[key][1:], true
			m.pair(c, match)
			return true
		})
		added = slices.DeleteFunc(added, func(c Component) bool { return taken[c] })
	}
	m.removed, m.added = append(m.removed, removed...), append(m.added, added...)
}

// trait describes one aspect of a component without using an id that matching has yet to reach.
type trait func(side, Component) []string

func (s side) key(c Component, traits []trait) string {
	var parts []string
	for _, t := range traits {
		parts = append(parts, t(s, c)...)
	}
	return strings.Join(parts, "\x00")
}

func (s side) address(c Component) []string {
	if connection, ok := c.(*Connection); ok {
		return []string{string(KindConnection), s.commonID(connection.SourceID), s.commonID(connection.DestinationID)}
	}
	return []string{string(c.Kind()), s.commonID(c.Info().GroupID), c.Info().Name}
}

func (s side) settings(c Component) []string {
	var texts []string
	for name, f := range s.facts(c) {
		if !f.place && name != "from" && name != "to" {
			texts = append(texts, name+"="+f.text)
		}
	}
	slices.Sort(texts)
	return texts
}

// neighbours names a component's connections, or a group's members.
func (s side) neighbours(c Component) []string {
	var titles []string
	id := c.Info().ID
	for _, connection := range slices.AppendSeq(slices.Collect(s.Incoming(id)), s.Outgoing(id)) {
		titles = append(titles, s.title(connection))
	}
	for member := range s.Members(id) {
		titles = append(titles, s.title(member))
	}
	slices.Sort(titles)
	return titles
}

func (side) position(c Component) []string {
	fs := facts{}
	if p := c.Info().Position; p != nil {
		fs.setPlace(factPosition, *p)
	}
	return []string{fs[factPosition].text}
}
