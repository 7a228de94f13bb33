package live

import (
	"cmp"

	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/services"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/refusal"
)

var errNoComponent = refusal.Invalid.Errorf("the request needs a component")

// change is an edit of the component that a call's path names.
type change[T flow.Component] struct {
	kind flow.Kind
	// verb starts the summary in the history.
	verb     string
	revision *wire.Revision
	apply    func(*control.Snapshot, T) (*flow.Document, error)
}

// make passes the change through the door, whose engine restarts what it touches.
func (c change[T]) make(h *handlers, call *rest.Call) (*wire.LiveChange, error) {
	v, seen, err := resource.Locate[T](h.node, call, c.kind)
	if err != nil {
		return nil, err
	}
	id := seen.Info().ID
	dryRun, badDryRun := call.Flag("dryRun")
	allowInvalid, badAllow := call.Flag("allowInvalid")
	claims, err := resource.Claim(id, c.revision)
	if err = cmp.Or(v.Allow(control.Component.Write(id)), err, badDryRun, badAllow); err != nil {
		return nil, err
	}
	var affected []flow.Component
	v, err = v.Edit(call.Context(), control.Edit{
		Summary: c.verb + " " + v.Document.Describe(seen), Claims: claims, DryRun: dryRun,
		Change: func(now *control.Snapshot) (*flow.Document, error) {
			current, err := resource.Find[T](now, c.kind, id)
			if err != nil {
				return nil, err
			}
			return c.apply(now, current)
		},
		Verify: func(before *control.Snapshot, after *plan.Plan) error {
			affected = reached(before.Plan, after, id)
			return checkKeepsRunning(v.At(before), after, affected, allowInvalid)
		},
	})
	if err != nil {
		return nil, err
	}
	return describeChange(v, id, affected, dryRun), nil
}

// savedStates maps the states that a reply can have to those that are saved.
var savedStates = map[string]flow.State{
	"RUNNING": flow.Running, "STOPPED": flow.Enabled, "ENABLED": flow.Enabled, "ENABLING": flow.Enabled,
	"DISABLED": flow.Disabled, "DISABLING": flow.Disabled,
}

// checkUnchanged lets a client send back what it read, and refuses what this call would otherwise ignore.
func checkUnchanged(c flow.Component, asked wire.Component, state string) error {
	switch m := c.Info(); {
	case asked.ID != "" && asked.ID != m.ID:
		return refusal.Invalid.Errorf("the id of the component must be the one in the URL, %s", m.ID)
	case asked.ParentGroupID != "" && asked.ParentGroupID != m.GroupID:
		return refusal.Invalid.Errorf("this call does not move a component to another group")
	case state != "" && savedStates[state] != flow.StateOf(c):
		return refusal.Invalid.Errorf("this call keeps the run state as it is; to change that, use run-status under %s", resource.NiFi)
	}
	return nil
}

func (h *handlers) editProcessor(call *rest.Call, in *wire.ProcessorEntity) (*wire.LiveChange, error) {
	if in.Component == nil {
		return nil, errNoComponent
	}
	return change[*flow.Processor]{flow.KindProcessor, "Configure", in.Revision, func(s *control.Snapshot, p *flow.Processor) (*flow.Document, error) {
		next, err := components.ConfigureProcessor(s, p, in.Component)
		if err = cmp.Or(checkUnchanged(p, in.Component.Component, in.Component.State), err); err != nil {
			return nil, err
		}
		return s.Document.With(next), nil
	}}.make(h, call)
}

func (h *handlers) editService(call *rest.Call, in *wire.ControllerServiceEntity) (*wire.LiveChange, error) {
	if in.Component == nil {
		return nil, errNoComponent
	}
	return change[*flow.Service]{flow.KindService, "Configure", in.Revision, func(s *control.Snapshot, service *flow.Service) (*flow.Document, error) {
		next, err := services.Configure(s, service, in.Component)
		if err = cmp.Or(checkUnchanged(service, in.Component.Component, in.Component.State), err); err != nil {
			return nil, err
		}
		return s.Document.With(next), nil
	}}.make(h, call)
}

func (h *handlers) retarget(call *rest.Call, in *wire.Retarget) (*wire.LiveChange, error) {
	if in.DestinationID == "" {
		return nil, refusal.Invalid.Errorf("the request needs a destinationId")
	}
	return change[*flow.Connection]{flow.KindConnection, "Retarget", in.Revision, func(s *control.Snapshot, c *flow.Connection) (*flow.Document, error) {
		// The door checks that the connection can end there.
		switch to := s.Document.Get(in.DestinationID); {
		case to == nil:
			return nil, refusal.NotFound.Errorf("the flow has no component with the id %.100s", in.DestinationID)
		case to.Kind() == flow.KindFunnel && c.SourceID == in.DestinationID:
			return nil, refusal.Invalid.Errorf("a funnel cannot be connected to itself")
		}
		c = flow.Copy(c)
		c.DestinationID = in.DestinationID
		return s.Document.With(c), nil
	}}.make(h, call)
}

func (h *handlers) deleteConnection(call *rest.Call) (*wire.LiveChange, error) {
	return h.remove(call, flow.KindConnection)
}

func (h *handlers) deleteProcessor(call *rest.Call) (*wire.LiveChange, error) {
	return h.remove(call, flow.KindProcessor)
}

func (h *handlers) remove(call *rest.Call, kind flow.Kind) (*wire.LiveChange, error) {
	version, err := call.Int("version", -1)
	if err != nil {
		return nil, err
	}
	revision := &wire.Revision{Version: &version, ClientID: call.Query("clientId")}
	return change[flow.Component]{kind, "Delete", revision, func(s *control.Snapshot, c flow.Component) (*flow.Document, error) {
		return graft.Remove(s.Document, c.Info().ID), nil
	}}.make(h, call)
}
