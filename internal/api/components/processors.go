package components

import (
	"net/http"
	"slices"

	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/status"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

type processors struct {
	family[*flow.Processor, wire.ProcessorEntity]
}

func registerProcessors(r *rest.Router, n *node.Node) {
	f := processors{family[*flow.Processor, wire.ProcessorEntity]{
		n: n, kind: flow.KindProcessor, noun: "a processor", show: showProcessor, blank: NewProcessor, apply: applyProcessor,
		head: func(e *wire.ProcessorEntity) head {
			if e.Component == nil {
				return head{}
			}
			return head{e.Revision, &e.Component.Component, e.Component.State}
		},
	}}
	f.register(r)
	f.registerRunStatus(r)
	rest.Get(r, "/process-groups/{id}/processors", "List a group's processors.", func(call *rest.Call) (wire.ProcessorsEntity, error) {
		list, err := f.list(call, call.Bool("includeDescendantGroups", false))
		return wire.ProcessorsEntity{Processors: list}, err
	}).Query("includeDescendantGroups", "If true, those of the groups within are listed too.")
	rest.Delete(r, "/processors/{id}/threads", "Cancel and roll back the work of a processor that is stopping.", f.terminate)
	rest.Post(r, "/processors/run-status-details/queries", "Tell whether some processors run, and why they cannot.", f.runStatusDetails)

	const backlog = "/processors/{id}/backlog-requests"
	rest.Raw(r, http.MethodPost, backlog, "Ask how much a source has yet to fetch. No type can tell, so this is refused.", f.refuseBacklog)
	rest.Raw(r, http.MethodGet, backlog+"/{requestId}", "Read a backlog request. There never is one.", f.missingBacklog)
	rest.Raw(r, http.MethodDelete, backlog+"/{requestId}", "Delete a backlog request. There never is one.", f.missingBacklog)
}

// NewProcessor returns a processor of the type that a request names, with no id and no group.
func NewProcessor(v resource.View, _ *flow.Group, req *wire.ProcessorEntity) (*flow.Processor, error) {
	if req.Component.Type == "" {
		return nil, refusal.Invalid.Errorf("a new processor needs a type")
	}
	t, err := extension.FindType(v.Snapshot, flow.KindProcessor, req.Component.Type, req.Component.Bundle)
	if err != nil {
		return nil, err
	}
	p := flow.NewProcessor(t)
	p.Name = t.ShortName
	return p, nil
}

func applyProcessor(v resource.View, p *flow.Processor, e *wire.ProcessorEntity) (*flow.Document, error) {
	req := e.Component
	next, err := ConfigureProcessor(v.Snapshot, p, req)
	if err != nil {
		return nil, err
	}
	if req.Name != nil || req.Bundle != nil || hasSettings(req.Config) {
		err = checkAtRest(v, p, "configure")
	}
	return v.Document.With(next), err
}

func (f processors) terminate(call *rest.Call) (*wire.ProcessorEntity, error) {
	v, p, err := resource.Locate[*flow.Processor](f.n, call, f.kind)
	if err != nil {
		return nil, err
	}
	v, err = operate(call.Context(), v, p.ID, "Terminate", "Terminate %s", func(v resource.View) (engine.Settling, error) {
		switch p, err := resource.Find[*flow.Processor](v.Snapshot, f.kind, p.ID); {
		case err != nil:
			return nil, err
		case p.State == flow.Running:
			return nil, refusal.Conflict.Errorf("cannot terminate: %s is not stopped; stop it first", v.NameOf(p))
		case p.State == flow.Disabled && !active(v, p):
			return nil, refusal.Conflict.Errorf("cannot terminate: %s is disabled", v.NameOf(p))
		}
		return f.n.Engine.Terminate(p.ID), nil
	})
	if err != nil {
		return nil, err
	}
	return f.reply(v, p.ID, usual)
}

func (f processors) runStatusDetails(call *rest.Call, req *wire.RunStatusDetailsRequest) (*wire.ProcessorsRunStatusDetailsEntity, error) {
	v, err := resource.Look(f.n, call)
	if err != nil {
		return nil, err
	}
	if req.ProcessorIDs == nil {
		return nil, refusal.Invalid.Errorf("the request needs processorIds")
	}
	reply := &wire.ProcessorsRunStatusDetailsEntity{RunStatusDetails: []wire.ProcessorRunStatusDetailsEntity{}}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(req.ProcessorIDs))) {
		p, err := resource.Find[*flow.Processor](v.Snapshot, f.kind, id)
		if err != nil {
			return nil, err
		}
		now := status.Processor(v, p)
		e := wire.ProcessorRunStatusDetailsEntity{
			Revision: v.WireRevision(id), Permissions: v.Permissions(control.Component, id),
			RunStatusDetails: wire.ProcessorRunStatusDetails{ID: id, RunStatus: now.RunStatus, ActiveThreadCount: now.AggregateSnapshot.ActiveThreadCount},
		}
		if e.Permissions.CanRead {
			e.RunStatusDetails.Name, e.RunStatusDetails.ValidationErrors = p.Name, wire.OrEmpty(problemsOf(v, p))
		}
		reply.RunStatusDetails = append(reply.RunStatusDetails, e)
	}
	return reply, nil
}

func (f processors) refuseBacklog(call *rest.Call) error {
	v, p, err := resource.Read[*flow.Processor](f.n, call, f.kind)
	if err != nil {
		return err
	}
	return refusal.Conflict.Errorf("%s cannot report a backlog", v.NameOf(p))
}

func (f processors) missingBacklog(call *rest.Call) error {
	if _, _, err := resource.Read[*flow.Processor](f.n, call, f.kind); err != nil {
		return err
	}
	return refusal.NotFound.Errorf("there is no backlog request with the id %s", call.Var("requestId"))
}
