package graft

import "runnel.example/runnel/internal/flow"

// stopped returns c as a download has it.
func stopped(c flow.Component) flow.Component {
	switch {
	case c.Kind() == flow.KindService:
		return flow.WithState(c, flow.Disabled)
	case flow.StateOf(c) == flow.Running:
		return flow.WithState(c, flow.Enabled)
	}
	return c
}

// setStates gives the members' copies their run states.
func (g *grafting) setStates(components []flow.Component) {
	// A stateless group runs only as a whole, so what joins one that runs must start.
	busy := map[string]bool{}
	for _, old := range g.matches {
		if groupID := old.Info().GroupID; flow.StateOf(old) == flow.Running && g.live.Engine(groupID) == flow.EngineStateless {
			for group := range g.live.Lineage(groupID) {
				busy[group.ID] = g.live.Engine(group.ID) == flow.EngineStateless
			}
		}
	}
	for i, c := range components {
		m := c.Info()
		if c.Kind() == flow.KindGroup && busy[m.GroupID] {
			busy[m.ID] = true
		}
		components[i] = flow.WithState(c, g.state(c, g.matches[g.members[i].Info().ID], busy[m.GroupID]))
	}
}

// state takes from the file only whether a component is disabled, and not even that for a service,
// since a download has them all so. old is nil for a component that is new.
func (g *grafting) state(c, old flow.Component, joinsRunning bool) flow.State {
	var was flow.State
	if old != nil {
		was = flow.StateOf(old)
	}
	start := g.StartAll || g.Start && old == nil
	group, isGroup := c.(*flow.Group)
	switch _, isPort := c.(*flow.Port); {
	case c.Kind() == flow.KindService && start:
		return flow.Enabled
	case c.Kind() == flow.KindService && old != nil:
		return was
	case c.Kind() == flow.KindService || flow.StateOf(c) == flow.Disabled:
		return flow.Disabled
	case was == flow.Running:
		return was
	case isGroup && group.Engine == flow.EngineStateless && start:
		return flow.Running
	case (isPort || c.Kind() == flow.KindProcessor) && (start || g.Start && was == flow.Disabled || joinsRunning && was != flow.Enabled):
		return flow.Running
	}
	return flow.Enabled
}

// withNeededServices enables the new services that something which runs has come to use.
func (g *grafting) withNeededServices(doc *flow.Document, changed []flow.Component) *flow.Document {
	if len(g.matches) == 0 {
		return doc
	}
	found, needed := usesIn(doc, g.Catalog), idsOf(changed)
	var enabled []flow.Component
	var enableFor func(c flow.Component)
	enableFor = func(c flow.Component) {
		for _, s := range found.services(c) {
			if needed[s.ID] && g.live.Get(s.ID) == nil {
				needed[s.ID], enabled = false, append(enabled, flow.WithState(s, flow.Enabled))
				enableFor(s)
			}
		}
	}
	for c := range doc.Descendants(g.groupID) {
		if state := flow.StateOf(c); state == flow.Running || c.Kind() == flow.KindService && state != flow.Disabled {
			enableFor(c)
		}
	}
	return doc.With(enabled...)
}
