package services

import (
	"cmp"
	"maps"
	"slices"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// verbs has what the history calls a change to each state that a request can ask for.
var verbs = map[string]string{"ENABLED": "Enable", "DISABLED": "Disable", "RUNNING": "Start", "STOPPED": "Stop"}

func parseState(text string) (flow.State, error) {
	if state := flow.State(text); state == flow.Enabled || state == flow.Disabled {
		return state, nil
	}
	return "", refusal.Invalid.Errorf("the state of a controller service must be ENABLED or DISABLED")
}

// operating returns the claims on some components, each of which the caller must have the right to operate.
// The door would not ask if nothing changed, and would still raise the revisions.
func operating(v resource.View, revisions map[string]*wire.Revision) (resource.Claims, error) {
	claims := resource.Claims{}
	for id, revision := range revisions {
		claim, err := resource.Claim(id, revision)
		if err = cmp.Or(err, v.Allow(v.ToOperate(id))); err != nil {
			return nil, err
		}
		maps.Copy(claims, claim)
	}
	return claims, nil
}

// isActive reports whether a processor is started, or a service enabled.
func isActive(c flow.Component) bool {
	return flow.StateOf(c) == flow.Running || c.Kind() == flow.KindService && flow.StateOf(c) != flow.Disabled
}

// deactivated returns an active processor stopped, and a service disabled.
func deactivated(c flow.Component) flow.Component {
	if c.Kind() == flow.KindService {
		return flow.WithState(c, flow.Disabled)
	}
	return flow.WithState(c, flow.Enabled)
}

func checkCanEnable(v resource.View, s *flow.Service) error {
	if v.Node.Engine.ServiceState(s) == engine.ServiceDisabling {
		return refusal.Conflict.Errorf("%s cannot be enabled while it is still DISABLING", v.NameOf(s))
	}
	return nil
}

// withState enables a service, valid or not, or disables it. As in NiFi, that also stops
// the processors and disables the services that depend on it.
func withState(v resource.View, doc *flow.Document, s *flow.Service, state flow.State) (*flow.Document, error) {
	if state == flow.Enabled {
		return doc.With(flow.WithState(s, state)), checkCanEnable(v, s)
	}
	if !isActive(s) {
		return doc, nil
	}
	changed := []flow.Component{deactivated(s)}
	for _, user := range v.AllServiceUsers(s) {
		if isActive(user) {
			changed = append(changed, deactivated(user))
		}
	}
	return doc.With(changed...), nil
}

// withStates changes some services together. It disables none that something else still depends on.
func withStates(v resource.View, services []*flow.Service, state flow.State) (*flow.Document, error) {
	doc := v.Document
	for _, s := range services {
		doc = doc.With(flow.WithState(s, state))
	}
	for _, s := range services {
		if state == flow.Enabled {
			if err := checkCanEnable(v, s); err != nil {
				return nil, err
			}
		} else if isActive(s) {
			for _, user := range v.AllServiceUsers(s) {
				if isActive(doc.Get(user.Info().ID)) {
					return nil, refusal.Conflict.Errorf("%s cannot be disabled because it is referenced by %s, which is still active", v.NameOf(s), v.NameOf(user))
				}
			}
		}
	}
	return doc, nil
}

func (h handlers) setRunStatus(call *rest.Call, in *wire.ControllerServiceRunStatus) (*wire.ControllerServiceEntity, error) {
	v, s, err := resource.Locate[*flow.Service](h.node, call, flow.KindService)
	if err != nil {
		return nil, err
	}
	state, err := parseState(in.State)
	if err != nil {
		return nil, err
	}
	claims, err := operating(v, map[string]*wire.Revision{s.ID: in.Revision})
	if err != nil {
		return nil, err
	}
	return edit(v, call, s, verbs[in.State], claims, detailFor(in.UIOnly), func(v resource.View, s *flow.Service) (*flow.Document, error) {
		return withState(v, v.Document, s, state)
	})
}

func (h handlers) activate(call *rest.Call, in *wire.ActivateControllerServicesEntity) (*wire.ActivateControllerServicesEntity, error) {
	v, g, err := resource.Locate[*flow.Group](h.node, call, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	if in.ID != call.Var("id") {
		return nil, refusal.Invalid.Errorf("the id in the request must be the one in the URL, %s", call.Var("id"))
	}
	state, err := parseState(in.State)
	if err != nil {
		return nil, err
	}
	claims, err := operating(v, in.Components)
	if err != nil {
		return nil, err
	}
	if in.Components == nil { // each keeps its last writer, who may go on without reading it again
		for _, s := range eligible(v, g.ID, state) {
			claims[s.ID] = control.Claim{Version: v.Revision(s.ID).Version, ClientID: v.Revision(s.ID).ClientID}
		}
	}
	_, err = v.Edit(call.Context(), control.Edit{
		Summary: verbs[in.State] + " the services in " + v.Document.Describe(g), Claims: claims,
		Change: func(now *control.Snapshot) (*flow.Document, error) {
			v := v.At(now)
			if in.Components == nil {
				return withStates(v, eligible(v, g.ID, state), state)
			}
			services, err := picked(v, g.ID, slices.Sorted(maps.Keys(in.Components)))
			if err != nil {
				return nil, err
			}
			return withStates(v, services, state)
		},
	})
	if err != nil {
		return nil, err
	}
	return &wire.ActivateControllerServicesEntity{ID: in.ID, State: in.State}, nil
}

// eligible returns the services that a request for a whole group means. It leaves an invalid one disabled.
func eligible(v resource.View, groupID string, state flow.State) (services []*flow.Service) {
	for s := range flow.Under[*flow.Service](v.Document, groupID) {
		if changes := state == flow.Disabled && isActive(s) || state == flow.Enabled && !isActive(s) && v.Valid(s.ID); changes && v.Allows(v.ToOperate(s.ID)) {
			services = append(services, s)
		}
	}
	return services
}

func picked(v resource.View, groupID string, ids []string) (services []*flow.Service, err error) {
	for _, id := range ids {
		s, err := find(v.Snapshot, id)
		if err != nil {
			return nil, err
		}
		if !v.Document.Within(s.GroupID, groupID) {
			return nil, refusal.Invalid.Errorf("%s is not within the group %s", v.NameOf(s), groupID)
		}
		services = append(services, s)
	}
	return services, nil
}
