package extension

import (
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/status"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
)

// Affected describes a processor or a service that a change reaches. Of any other id it has only the envelope.
func Affected(v resource.View, id string) wire.AffectedComponentEntity {
	e := wire.AffectedComponentEntity{Entity: Envelope(v, id)}
	c, ok := v.Document.Get(id).(flow.Configurable)
	if !ok {
		return e
	}
	if e.ReferenceType = "PROCESSOR"; c.Kind() == flow.KindService {
		e.ReferenceType = "CONTROLLER_SERVICE"
	}
	if g := v.Document.Group(c.Info().GroupID); g != nil {
		if e.ProcessGroup = (&wire.ProcessGroupName{ID: g.ID, Name: g.ID}); v.Allows(control.Component.Read(g.ID)) {
			e.ProcessGroup.Name = g.Name
		}
	}
	if e.Permissions.CanRead {
		e.Bulletins = Bulletins(v, id)
		e.Component = &wire.AffectedComponent{ProcessGroupID: c.Info().GroupID, ID: id, ReferenceType: e.ReferenceType, Name: c.Info().Name}
		e.Component.State, e.Component.ActiveThreadCount = Activity(v, c)
		_, e.Component.ValidationErrors = Validation(v, id)
	}
	return e
}

// Envelope is that of a component which is mentioned in another's reply.
func Envelope(v resource.View, id string) wire.Entity {
	return wire.Entity{Revision: v.WireRevision(id), ID: id, Permissions: v.Permissions(control.Component, id)}
}

// Bulletins is never nil, since that stands for a component that the caller cannot read.
func Bulletins(v resource.View, id string) []wire.BulletinEntity {
	return append([]wire.BulletinEntity{}, status.Bulletins(v, id)...)
}

// Activity returns NiFi's word for a component's state and, for a processor, how many of its tasks are at work.
func Activity(v resource.View, c flow.Configurable) (state string, tasks *int) {
	if s, ok := c.(*flow.Service); ok {
		return string(v.Node.Engine.ServiceState(s)), nil
	}
	if state = string(flow.StateOf(c)); flow.StateOf(c) == flow.Enabled {
		state = "STOPPED"
	}
	return state, new(v.Node.Engine.Condition(c.Info().ID).Active)
}
