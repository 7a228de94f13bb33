package control

import (
	"cmp"
	"maps"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// Resource is a kind of thing that rights are given over, by NiFi's name for it.
type Resource string

// The resources of one component, which an [Access] names by its id.
const (
	// Component is its configuration. With no id, it is the controller's.
	Component Resource = "component"
	// Running is starting, stopping, enabling and disabling it.
	Running Resource = "operation"
	// Data is the attributes and content of the FlowFiles that are in it or went through it.
	Data Resource = "data"
	// Events is its provenance.
	Events Resource = "provenance-data"
)

// The resources of the whole node.
const (
	Flow       Resource = "flow"
	Provenance Resource = "provenance"
	Counters   Resource = "counters"
	Diagnosis  Resource = "system"
)

// Access is a right that something needs.
type Access struct {
	Resource Resource
	ID       string
	Write    bool
}

// Read is the right to see a resource.
func (r Resource) Read(id string) Access { return Access{Resource: r, ID: id} }

// Write is the right to change a resource.
func (r Resource) Write(id string) Access { return Access{Resource: r, ID: id, Write: true} }

// Authorizer decides what users may do.
type Authorizer interface {
	// Allows is given a document that has the component, unless that was deleted long ago.
	Allows(user string, doc *flow.Document, a Access) bool
}

// Allow returns a refusal unless a user has a right.
func (c *Control) Allow(s *Snapshot, user string, a Access) error {
	return c.allow(s.Document, user, a)
}

// Allows is Allow for what is merely left out of a reply.
func (c *Control) Allows(s *Snapshot, user string, a Access) bool {
	return c.allows(s.Document, user, a)
}

func (c *Control) allows(doc *flow.Document, user string, a Access) bool {
	return c.opts.Authorizer == nil || user == System || c.opts.Authorizer.Allows(user, doc, a)
}

func (c *Control) allow(doc *flow.Document, user string, a Access) error {
	if c.allows(doc, user, a) {
		return nil
	}
	verb := "read"
	if a.Write {
		verb = "write"
	}
	// It gives the id, since the user may have no right to the name.
	return refusal.Forbidden.Errorf("%s has no right to %s /%s/%s", user, verb, a.Resource, a.ID)
}

// authorize checks the rights that an edit needs. They follow from what it changes
// and not from how it was asked for, so no route can forget one.
func (c *Control) authorize(e Edit, before, after *plan.Plan) (err error) {
	if c.opts.Authorizer == nil {
		return nil
	}
	need := func(p *plan.Plan, a Access) { err = cmp.Or(err, c.allow(p.Document, e.User, a)) }
	needToOperate := func(id string) {
		if !c.allows(before.Document, e.User, Component.Write(id)) {
			need(before, Running.Write(id))
		}
	}
	for was, is := range flow.Replaced(before.Document, after.Document) {
		switch {
		case was == nil:
		case is != nil && flow.EqualButForState(was, is):
			needToOperate(was.Info().ID)
			continue
		default:
			need(before, Component.Write(was.Info().ID))
		}
		if was == nil || is == nil || was.Info().GroupID != is.Info().GroupID {
			for p, c := range map[*plan.Plan]flow.Component{before: was, after: is} {
				if c != nil {
					need(p, Component.Write(c.Info().GroupID))
				}
			}
		}
		for _, id := range newEnds(was, is) {
			need(after, Component.Write(id))
		}
	}
	// A reference can also come about through a parameter, by a move into another scope, or by a
	// service that is added under the id that a property holds.
	for id := range after.Replanned(before) {
		known := references(before, id)
		for ref := range references(after, id) {
			if known[ref] {
				continue
			}
			need(after, Component.Read(ref.id))
			if after.Services.Get(ref.id) != nil && before.Extension(id) != nil {
				need(before, Component.Write(id))
			}
		}
		if was, is := before.Extension(id), after.Extension(id); was != nil && is != nil && !maps.Equal(was.Parameters, is.Parameters) {
			need(before, Component.Write(id))
		}
	}
	// A claim raises a revision, and so makes others' edits stale, even if nothing changes.
	for id := range e.Claims {
		if before.Document.Get(id) != nil {
			needToOperate(id)
		}
	}
	return err
}

// newEnds returns what a connection leads from and to, unless it did so before.
func newEnds(was, is flow.Component) []string {
	old, _ := was.(*flow.Connection)
	now, _ := is.(*flow.Connection)
	if now == nil || old != nil && old.SourceID == now.SourceID && old.DestinationID == now.DestinationID {
		return nil
	}
	return []string{now.SourceID, now.DestinationID}
}

// reference is the use of a service or a parameter context, or of one parameter in it.
type reference struct{ id, parameter string }

func references(p *plan.Plan, id string) map[reference]bool {
	refs := map[reference]bool{}
	context := func(name, parameter string) {
		if c := p.Document.Context(name); c != nil {
			refs[reference{c.ID, parameter}] = true
		}
	}
	switch c := p.Document.Get(id).(type) {
	case *flow.Group:
		context(c.ParameterContext, "")
	case *flow.ParameterContext:
		for _, name := range c.Inherits {
			context(name, "")
		}
	case flow.Configurable:
		x := p.Extension(id)
		for _, service := range x.Services {
			refs[reference{id: service.ID}] = true
		}
		if g := p.Document.Group(c.Info().GroupID); g != nil {
			for parameter := range x.Parameters {
				context(g.ParameterContext, parameter)
			}
		}
	}
	return refs
}
