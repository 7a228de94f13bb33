package services

import (
	"maps"
	"slices"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

func (h handlers) references(call *rest.Call) (*wire.ControllerServiceReferencingComponentsEntity, error) {
	v, s, err := resource.Read[*flow.Service](h.node, call, flow.KindService)
	if err != nil {
		return nil, err
	}
	return &wire.ControllerServiceReferencingComponentsEntity{ControllerServiceReferencingComponents: usersOf(v, s, fullUsers)}, nil
}

func (h handlers) setReferences(call *rest.Call, in *wire.UpdateControllerServiceReferenceRequestEntity) (*wire.ControllerServiceReferencingComponentsEntity, error) {
	v, s, err := resource.Locate[*flow.Service](h.node, call, flow.KindService)
	switch {
	case err != nil:
		return nil, err
	case in.ID != s.ID:
		return nil, refusal.Invalid.Errorf("the id in the request must be the one in the URL, %s", s.ID)
	case in.ReferencingComponentRevisions == nil:
		return nil, refusal.Invalid.Errorf("the request needs referencingComponentRevisions")
	case verbs[in.State] == "":
		return nil, refusal.Invalid.Errorf("the state must be RUNNING or STOPPED for the referencing processors, or ENABLED or DISABLED for the services")
	}
	claims, err := operating(v, in.ReferencingComponentRevisions)
	if err != nil {
		return nil, err
	}
	after, err := v.Edit(call.Context(), control.Edit{
		Summary: verbs[in.State] + " what uses " + v.Document.Describe(s), Claims: claims,
		Change: func(now *control.Snapshot) (*flow.Document, error) {
			s, err := find(now, s.ID)
			if err != nil {
				return nil, err
			}
			users := now.AllServiceUsers(s)
			doc, err := withUsers(v.At(now), users, in.State)
			if err != nil {
				return nil, err
			}
			return doc, checkClaimed(v.At(now), doc, users, claims)
		},
	})
	if err != nil {
		return nil, err
	}
	return &wire.ControllerServiceReferencingComponentsEntity{ControllerServiceReferencingComponents: usersOf(after, s, detailFor(in.UIOnly))}, nil
}

// withUsers changes the processors or the services among a service's users, as the state
// says. A processor that is started while invalid begins to run once it is valid.
func withUsers(v resource.View, users []flow.Configurable, state string) (*flow.Document, error) {
	var services []*flow.Service
	var changed []flow.Component
	for _, user := range users {
		switch s, isService := user.(*flow.Service); {
		case isService:
			services = append(services, s)
		case state == "STOPPED" && isActive(user):
			changed = append(changed, deactivated(user))
		case state == "RUNNING" && isActive(user):
			return nil, refusal.Conflict.Errorf("%s cannot be started because it is not stopped", v.NameOf(user))
		case state == "RUNNING" && flow.StateOf(user) == flow.Enabled && !waitsForGroup(v, user):
			changed = append(changed, flow.WithState(user, flow.Running))
		}
	}
	if state, err := parseState(state); err == nil {
		return withStates(v, services, state)
	}
	return v.Document.With(changed...), nil
}

// waitsForGroup reports whether a processor is in a stateless group that has not been started.
func waitsForGroup(v resource.View, processor flow.Component) bool {
	outer := v.Groups.Get(processor.Info().GroupID).Stateless
	return outer != nil && outer.State != flow.Running
}

// checkClaimed sees that a request quotes the revision of all that it changes, and only of users.
func checkClaimed(v resource.View, after *flow.Document, users []flow.Configurable, claims resource.Claims) error {
	strangers := maps.Clone(claims)
	for _, user := range users {
		delete(strangers, user.Info().ID)
	}
	if len(strangers) > 0 {
		return refusal.NotFound.Errorf("Unable to find referencing component with id '%s'.", slices.Min(slices.Collect(maps.Keys(strangers))))
	}
	for _, user := range users {
		id := user.Info().ID
		if _, claimed := claims[id]; !claimed && flow.StateOf(after.Get(id)) != flow.StateOf(user) {
			return refusal.Invalid.Errorf("the request needs the revision of %s, whose id is %s", v.NameOf(user), id)
		}
	}
	return nil
}
