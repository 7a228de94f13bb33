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
	apply    func(resource.View, T) (*flow.Document, error)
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
			return c.apply(v.At(now), current)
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
	return change[*flow.Processor]{flow.KindProcessor, "Configure", in.Revision, func(v resource.View, p *flow.Processor) (*flow.Document, error) {
		next, err := components.ConfigureProcessor(v.Snapshot, p, in.Component)
		if err = cmp.Or(checkUnchanged(p, in.Component.Component, in.Component.State), err); err != nil {
			return nil, err
		}
		return v.Document.With(next), nil
	}}.make(h, call)
}

func (h *handlers) editService(call *rest.Call, in *wire.ControllerServiceEntity) (*wire.LiveChange, error) {
	if in.Component == nil {
		return nil, errNoComponent
	}
	return change[*flow.Service]{flow.KindService, "Configure", in.Revision, func(v resource.View, service *flow.Service) (*flow.Document, error) {
		next, err := services.Configure(v.Snapshot, service, in.Component)
		if err = cmp.Or(checkUnchanged(service, in.Component.Component, in.Component.State), err); err != nil {
			return nil, err
		}
		return v.Document.With(next), nil
	}}.make(h, call)
}

func (h *handlers) editConnection(call *rest.Call, in *wire.ConnectionEntity) (*wire.LiveChange, error) {
	if in.Component == nil {
		return nil, errNoComponent
	}
	return change[*flow.Connection]{flow.KindConnection, "Configure", in.Revision, func(v resource.View, c *flow.Connection) (*flow.Document, error) {
		doc, err := components.ConfigureConnection(v, flow.Copy(c), in)
		return doc, cmp.Or(checkUnchanged(c, in.Component.Component, ""), err)
	}}.make(h, call)
}

func (h *handlers) editPort(kind flow.Kind) func(*rest.Call, *wire.PortEntity) (*wire.LiveChange, error) {
	return func(call *rest.Call, in *wire.PortEntity) (*wire.LiveChange, error) {
		if in.Component == nil {
			return nil, errNoComponent
		}
		return change[*flow.Port]{kind, "Configure", in.Revision, func(v resource.View, p *flow.Port) (*flow.Document, error) {
			doc, err := components.ConfigurePort(v, flow.Copy(p), in)
			return doc, cmp.Or(checkUnchanged(p, in.Component.Component, in.Component.State), err)
		}}.make(h, call)
	}
}

func (h *handlers) editGroup(call *rest.Call, in *wire.ProcessGroupEntity) (*wire.LiveChange, error) {
	if in.Component == nil {
		return nil, errNoComponent
	}
	return change[*flow.Group]{flow.KindGroup, "Configure", in.Revision, func(v resource.View, g *flow.Group) (*flow.Document, error) {
		doc, err := components.ConfigureGroup(v, flow.Copy(g), in)
		return doc, cmp.Or(checkUnchanged(g, in.Component.Component, ""), err)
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
	return change[flow.Component]{kind, "Delete", revision, func(v resource.View, c flow.Component) (*flow.Document, error) {
		return graft.Remove(v.Document, c.Info().ID), nil
	}}.make(h, call)
}
