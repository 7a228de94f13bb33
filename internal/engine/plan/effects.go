package plan

import (
	"iter"
	"slices"

	"runnel.example/runnel/internal/flow"
)

// What a component can refer to by name.
const (
	usesService   = "s"
	usesParameter = "p"
)

func usersPrefix(kind, name string) string { return kind + name + "\x00" }

// noteUse records a reference, whether or not it leads anywhere yet.
func (p *Plan) noteUse(id, kind, name string) {
	key, v := usersPrefix(kind, name)+id, p.verdict(id)
	v.uses, p.users = append(v.uses, key), p.users.With(key, id)
}

// ParameterUsers yields the ids of the processors and services, in any group, that
// refer to a parameter of that name.
func (p *Plan) ParameterUsers(name string) iter.Seq[string] {
	return p.users.Values(usersPrefix(usesParameter, name))
}

// ServiceUsers returns the ids of the processors and services that refer directly to a
// service, even where that closes a cycle.
func (p *Plan) ServiceUsers(s *flow.Service) []string {
	return slices.DeleteFunc(p.mentions(s), func(id string) bool {
		for _, ref := range []string{s.ID, s.InstanceID, s.VersionedID} {
			if p.users.Get(usersPrefix(usesService, ref)+id) != "" && p.Document.Service(p.Document.Get(id).Info().GroupID, ref) == p.Document.Get(s.ID) {
				return false
			}
		}
		return true
	})
}

// AllServiceUsers returns what refers to a service directly or through other services, each once.
func (p *Plan) AllServiceUsers(s *flow.Service) (users []flow.Configurable) {
	seen := map[string]bool{s.ID: true}
	for waiting := []*flow.Service{s}; len(waiting) > 0; waiting = waiting[1:] {
		for _, id := range p.ServiceUsers(waiting[0]) {
			if seen[id] {
				continue
			}
			user := p.Document.Get(id).(flow.Configurable)
			seen[id], users = true, append(users, user)
			if service, ok := user.(*flow.Service); ok {
				waiting = append(waiting, service)
			}
		}
	}
	return users
}

// mentions returns the components that hold any of a service's ids, whether or not they can see it.
func (p *Plan) mentions(s *flow.Service) (ids []string) {
	for _, ref := range []string{s.ID, s.InstanceID, s.VersionedID} {
		if ref != "" {
			ids = slices.AppendSeq(ids, p.users.Values(usersPrefix(usesService, ref)))
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// effects finds the components whose plan an edit can have changed.
type effects struct {
	before            *Plan
	after             *flow.Document
	stale             map[string]bool
	parametersChanged bool
	// restated is the valid processors that were only started, stopped or moved about.
	restated []*flow.Processor
}

func (e *effects) find(recheck []string) {
	for _, id := range recheck {
		e.mark(id)
	}
	for was, is := range flow.Replaced(e.before.Document, e.after) {
		if p, ok := is.(*flow.Processor); ok && was != nil && e.before.Valid(p.ID) && flow.RunsAlike(flow.WithState(was, p.State), p) {
			e.restated = append(e.restated, p)
			e.markIfStateless(p.GroupID)
			continue
		}
		onlyLooks := flow.RunsAlike(was, is)
		for _, c := range []flow.Component{was, is} {
			if c != nil {
				e.markEdited(c, onlyLooks)
			}
		}
	}
	if e.parametersChanged {
		e.markParameterUsers()
	}
}

func (e *effects) markEdited(c flow.Component, onlyLooks bool) {
	e.mark(c.Info().ID)
	if onlyLooks {
		return
	}
	switch c := c.(type) {
	case *flow.Connection:
		e.mark(c.SourceID)
		e.mark(c.DestinationID)
		e.markIfStateless(c.GroupID)
	case *flow.Processor:
		e.markIfStateless(c.GroupID)
	case *flow.ParameterContext:
		e.parametersChanged = true
	case *flow.Group:
		e.markGroup(c)
	}
}

// mark also marks all that uses a service, since each holds its planned form.
func (e *effects) mark(id string) {
	if e.stale[id] {
		return
	}
	e.stale[id] = true
	for _, doc := range []*flow.Document{e.before.Document, e.after} {
		if s, ok := doc.Get(id).(*flow.Service); ok {
			for _, user := range e.before.mentions(s) {
				e.mark(user)
			}
		}
	}
}

// markIfStateless is for a group that is valid only while all its members can run.
func (e *effects) markIfStateless(groupID string) {
	if g := e.before.Groups.Get(groupID); g != nil && g.Stateless != nil {
		e.mark(groupID)
	}
}

// markGroup marks what inherits a group's settings, and the neighbours of its ports.
func (e *effects) markGroup(g *flow.Group) {
	if e.before.Groups.Get(g.ID) == nil {
		return // its members are new or have moved, and so are marked themselves
	}
	for c := range e.after.Descendants(g.ID) {
		e.mark(c.Info().ID)
	}
	for port := range flow.In[*flow.Port](e.after, g.ID) {
		for c := range e.after.Incoming(port.ID) {
			e.markEdited(c, false)
		}
	}
}

func (e *effects) markParameterUsers() {
	for _, context := range e.after.Contexts() {
		was, is := newScope(e.before.Document, context.Name), newScope(e.after, context.Name)
		for _, name := range slices.Concat(was.names, is.names) {
			old, existed := was.lookup(name)
			if now, exists := is.lookup(name); existed == exists && old == now && was.locked[name] == is.locked[name] {
				continue
			}
			for id := range e.before.ParameterUsers(name) {
				if c := e.after.Get(id); c != nil && contextOf(e.after, c.Info().GroupID) == context.Name {
					e.mark(id)
				}
			}
		}
	}
}
