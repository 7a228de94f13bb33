package components

import (
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/status"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

func registerPorts(r *rest.Router, n *node.Node) {
	register := func(kind flow.Kind) family[*flow.Port, wire.PortEntity] {
		f := family[*flow.Port, wire.PortEntity]{
			n: n, kind: kind, noun: "an " + string(kind), show: showPort, apply: applyPort,
			blank: func(resource.View, *flow.Group, *wire.PortEntity) (*flow.Port, error) {
				return flow.NewPort(kind == flow.KindOutputPort), nil
			},
			head: func(e *wire.PortEntity) head {
				if e.Component == nil {
					return head{}
				}
				return head{e.Revision, &e.Component.Component, e.Component.State}
			},
		}
		f.register(r)
		f.registerRunStatus(r)
		return f
	}
	inputs, outputs := register(flow.KindInputPort), register(flow.KindOutputPort)
	rest.Get(r, "/process-groups/{id}/input-ports", "List a group's input ports.", func(call *rest.Call) (wire.InputPortsEntity, error) {
		list, err := inputs.list(call, false)
		return wire.InputPortsEntity{InputPorts: list}, err
	})
	rest.Get(r, "/process-groups/{id}/output-ports", "List a group's output ports.", func(call *rest.Call) (wire.OutputPortsEntity, error) {
		list, err := outputs.list(call, false)
		return wire.OutputPortsEntity{OutputPorts: list}, err
	})
}

func applyPort(v resource.View, p *flow.Port, e *wire.PortEntity) (*flow.Document, error) {
	req, function := e.Component, p.Function
	doc, err := ConfigurePort(v, p, e)
	if err != nil {
		return nil, err
	}
	if req.Name != nil || req.Comments != nil || req.ConcurrentlySchedulableTaskCount != nil || req.AllowRemoteAccess != nil || p.Function != function {
		return doc, checkAtRest(v, p, "configure")
	}
	return doc, nil
}

// ConfigurePort returns the flow after a request, whatever runs. It changes p, which must be a copy.
func ConfigurePort(v resource.View, p *flow.Port, e *wire.PortEntity) (*flow.Document, error) {
	var set patch
	req, was := e.Component, *p
	place(p, req.Position)
	set.requiredName(&p.Name, req.Name, v.Document.Get(p.ID) == nil)
	set.text("comments", &p.Comments, req.Comments, maxText)
	number(&set, "concurrentlySchedulableTaskCount", &p.ConcurrentTasks, req.ConcurrentlySchedulableTaskCount, 1, plan.MaxConcurrentTasks)
	choose(&set, "portFunction", &p.Function, req.PortFunction, p.Function.Choices())
	resource.Set(&p.AllowRemoteAccess, req.AllowRemoteAccess)
	if set.err != nil {
		return nil, set.err
	}
	if p.Name != was.Name {
		for other := range flow.In[*flow.Port](v.Document, p.GroupID) {
			if other.Name == p.Name && other.Output == p.Output {
				// Clients recognise this by the words "already exists".
				return nil, refusal.Conflict.Errorf("an %s named %q already exists in this group", p.Kind(), p.Name)
			}
		}
	}
	return v.Document.With(p), nil
}

func showPort(v resource.View, p *flow.Port, d detail) *wire.PortEntity {
	e := &wire.PortEntity{
		Entity: envelope(v, p, d), PortType: endTypes[p.Kind()],
		OperatePermissions: v.OperatePermissions(p.ID), AllowRemoteAccess: p.AllowRemoteAccess,
	}
	if e.Permissions.CanRead {
		e.Component, e.Bulletins = describePort(v, p), bulletins(v, p, d)
	}
	if d != deleted {
		e.Status = status.Port(v, p)
	}
	return e
}

func describePort(v resource.View, p *flow.Port) *wire.Port {
	out := &wire.Port{
		Component: resource.Component(p), Name: &p.Name, Comments: ifSet(p.Comments), Type: endTypes[p.Kind()],
		// A port is never started while it is invalid, so one that is meant to run says so.
		State: shownState(p, physicalState(v, p), true), ValidationErrors: problemsOf(v, p),
		ConcurrentlySchedulableTaskCount: &p.ConcurrentTasks, PortFunction: new(string(p.Function)),
	}
	if p.AllowRemoteAccess {
		out.AllowRemoteAccess = &p.AllowRemoteAccess
	}
	return out
}
