package graft

import (
	"slices"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// Sync makes a group equal to a file, but for the group's own name and position.
//
// A component of the file takes the place of the one in the group that has its id, as a versioned
// id or as its own, or failing that has its path. It keeps that one's id, and so its queue and
// state, along with its run state and any secret that the file lacks. What does not differ stays
// the same pointer, and if nothing does, the result is doc itself.
func Sync(doc *flow.Document, groupID string, file *flow.Document, o Options) (Result, error) {
	g, err := newGrafting(doc, groupID, file, o)
	if err != nil {
		return Result{}, err
	}
	present := slices.Collect(doc.Descendants(groupID))
	g.matchByID(present)
	g.assignIDs()
	g.matchByPath(present)
	for _, c := range g.members {
		switch m, old := c.Info(), g.matches[c.Info().ID]; {
		case old == nil:
		case !g.sameType(c, old):
			// State and secrets mean nothing to another type, so it only takes over the connections.
			g.ids[m.ID] = g.freshID(c)
		case m.FileID() != old.Info().ID && m.FileID() != old.Info().VersionedID:
			g.relabelled[old.Info().ID] = true
		}
	}
	components := append(g.components(), g.root())

	var gone []string
	staying := idsOf(components)
	for _, c := range present {
		if !staying[c.Info().ID] {
			gone = append(gone, c.Info().ID)
		}
	}
	if err := checkPorts(doc, groupID, staying); err != nil {
		return Result{}, err
	}
	if len(gone) > 0 {
		doc = doc.Without(gone...)
	}
	return g.finish(doc, components)
}

func (g *grafting) root() flow.Component {
	old, root := g.live.Group(g.groupID), g.translate(g.file.Root())
	g.inherit(root, old)
	m := root.Info()
	m.GroupID, m.Name, m.Position, m.VersionedID = old.GroupID, old.Name, old.Position, old.VersionedID
	return flow.WithState(root, g.state(root, old, false))
}

// checkPorts refuses to remove a port that the group around it is connected to.
func checkPorts(doc *flow.Document, groupID string, staying map[string]bool) error {
	for port := range flow.In[*flow.Port](doc, groupID) {
		if staying[port.ID] {
			continue
		}
		for _, c := range slices.AppendSeq(slices.Collect(doc.Incoming(port.ID)), doc.Outgoing(port.ID)) {
			if c.GroupID != groupID {
				return refusal.Conflict.Errorf("the file lacks %s, which %s needs; remove that connection first", doc.Describe(port), doc.Describe(c))
			}
		}
	}
	return nil
}

// matchByID looks only at what is in the group, so no id in a file reaches outside it. Copies of
// one file share their ids, so a match in the same group comes first.
func (g *grafting) matchByID(present []flow.Component) {
	if len(present) == 0 {
		return
	}
	type inGroup struct{ groupID, id string }
	free, beside := idsOf(present), make(map[inGroup]flow.Component, len(present))
	anywhere, repeats := make(map[string]flow.Component, len(present)), map[string]int{}
	for _, c := range present {
		m := c.Info()
		beside[inGroup{m.GroupID, m.FileID()}] = c
		if _, repeated := anywhere[m.FileID()]; repeated {
			c = nil
		}
		anywhere[m.FileID()] = c
	}
	for _, c := range present {
		beside[inGroup{c.Info().GroupID, c.Info().ID}] = c
	}
	for _, c := range g.members {
		repeats[c.Info().FileID()]++
	}
	groups := map[string]string{g.file.Root().ID: g.groupID}
	for _, c := range g.members {
		m := c.Info()
		candidates := []flow.Component{beside[inGroup{groups[m.GroupID], m.FileID()}], g.live.Get(m.ID), nil}
		if repeats[m.FileID()] == 1 {
			candidates[2] = anywhere[m.FileID()]
		}
		for _, old := range candidates {
			if old != nil && free[old.Info().ID] && old.Kind() == c.Kind() {
				g.matches[m.ID], groups[m.ID], free[old.Info().ID] = old, old.Info().ID, false
				break
			}
		}
	}
}

// matchByPath pairs what is left over on both sides, as a diff of the two would.
func (g *grafting) matchByPath(present []flow.Component) {
	if len(g.matches) == len(present) || len(g.matches) == len(g.members) {
		return
	}
	// Both sides are stopped, so that run states do not hide which namesakes are alike.
	proposed, inFile := make([]flow.Component, len(g.members)), map[string]string{}
	for i, c := range g.members {
		proposed[i], inFile[g.ids[c.Info().ID]] = stopped(g.translate(c)), c.Info().ID
	}
	var unmatched []flow.Component
	var ids []string
	for _, c := range present {
		if id := c.Info().ID; inFile[id] == "" {
			unmatched, ids = append(unmatched, stopped(c)), append(ids, id)
		}
	}
	for was, is := range flow.Match(g.live.With(unmatched...), g.live.Without(ids...).With(proposed...), g.Catalog) {
		g.matches[inFile[is.Info().ID]] = g.live.Get(was.Info().ID)
	}
	g.assignIDs()
}
