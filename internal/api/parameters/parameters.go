// Package parameters serves parameter contexts and their assets.
package parameters

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

// GroupEntity describes a group. It is handed in, since the package that has it imports this one.
type GroupEntity func(resource.View, *flow.Group) *wire.ProcessGroupEntity

type handlers struct {
	node        *node.Node
	group       GroupEntity
	updates     *resource.Requests[update]
	validations *resource.Requests[[]wire.ComponentValidationResultEntity]
}

// Routes returns the function that adds the routes.
func Routes(group GroupEntity) func(*rest.Router, *node.Node) {
	return func(r *rest.Router, n *node.Node) {
		h := &handlers{
			n, group, resource.NewRequests[update](n, "update request"),
			resource.NewRequests[[]wire.ComponentValidationResultEntity](n, "validation request"),
		}
		r = r.Under(resource.NiFi)
		rest.Get(r, "/flow/parameter-contexts", "Lists the parameter contexts.", h.list)
		r = r.Under(resource.Path(flow.KindParameterContext))
		rest.Post(r, "", "Creates a parameter context.", h.create).Replies(http.StatusCreated)
		rest.Get(r, "/{id}", "Reads a parameter context.", h.read).
			Query("includeInheritedParameters", "Whether to list the parameters that it inherits too.")
		rest.Put(r, "/{id}", "Changes a parameter context, if nothing that this affects is running.", h.put)
		resource.RevisionInQuery(rest.Delete(r, "/{id}", "Deletes a parameter context, and unbinds its groups.", h.remove))
		r = r.Under("/{id}")
		h.routeRequests(r)
		h.routeAssets(r)
	}
}

// context is the start of every call on one context, which all need the right to read it.
func (h *handlers) context(call *rest.Call) (resource.View, *flow.ParameterContext, error) {
	return resource.Read[*flow.ParameterContext](h.node, call, flow.KindParameterContext)
}

// contextToChange also needs the right to write, which the door would not ask of a request that changes nothing.
func (h *handlers) contextToChange(call *rest.Call) (resource.View, *flow.ParameterContext, error) {
	v, c, err := h.context(call)
	if err == nil {
		err = v.Allow(control.Component.Write(c.ID))
	}
	return v, c, err
}

func find(s *control.Snapshot, id string) (*flow.ParameterContext, error) {
	return resource.Find[*flow.ParameterContext](s, flow.KindParameterContext, id)
}

func (h *handlers) list(call *rest.Call) (*wire.ParameterContextsEntity, error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return nil, err
	}
	d := h.describer(v)
	out := &wire.ParameterContextsEntity{ParameterContexts: []*wire.ParameterContextEntity{}, CurrentTime: wire.Clock(time.Now())}
	for _, c := range v.Document.Contexts() {
		out.ParameterContexts = append(out.ParameterContexts, d.entity(c.ID, false))
	}
	return out, nil
}

func (h *handlers) read(call *rest.Call) (*wire.ParameterContextEntity, error) {
	v, c, err := h.context(call)
	if err != nil {
		return nil, err
	}
	return h.describer(v).entity(c.ID, call.Bool("includeInheritedParameters", false)), nil
}

func (h *handlers) create(call *rest.Call, in *wire.ParameterContextEntity) (*wire.ParameterContextEntity, error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return nil, err
	}
	if in.Component == nil || in.Component.Name == nil {
		return nil, refusal.Invalid.Errorf("the request needs a parameter context with a name")
	}
	id := uuid.NewString()
	claims, err := resource.ClaimNew(id, in.Revision)
	if err != nil {
		return nil, err
	}
	v, err = v.Edit(call.Context(), control.Edit{
		Summary: fmt.Sprintf("Add parameter context %q", *in.Component.Name), Claims: claims,
		Change: func(s *control.Snapshot) (*flow.Document, error) {
			return changed(s, &flow.ParameterContext{Meta: flow.Meta{ID: id}}, in.Component)
		},
	})
	if err != nil {
		return nil, err
	}
	out := h.describer(v).entity(id, false)
	call.Reply.Header().Set("Location", out.URI)
	return out, nil
}

// editOf turns a request into an edit, which still lacks its Verify.
func editOf(c *flow.ParameterContext, in *wire.ParameterContextEntity) (control.Edit, error) {
	switch {
	case in.Component == nil:
		return control.Edit{}, refusal.Invalid.Errorf("the request needs a parameter context")
	case in.Component.ID != c.ID:
		return control.Edit{}, refusal.Invalid.Errorf("the parameter context in the request must have the id that is in the path, %s", c.ID)
	}
	claims, err := resource.Claim(c.ID, in.Revision)
	return control.Edit{
		Summary: fmt.Sprintf("Configure parameter context %q", c.Name), Claims: claims, OnlyClaimed: true,
		Change: changeOf(c.ID, in.Component),
	}, err
}

func changeOf(id string, req *wire.ParameterContext) func(*control.Snapshot) (*flow.Document, error) {
	return func(s *control.Snapshot) (*flow.Document, error) {
		c, err := find(s, id)
		if err != nil {
			return nil, err
		}
		return changed(s, c, req)
	}
}

func (h *handlers) put(call *rest.Call, in *wire.ParameterContextEntity) (*wire.ParameterContextEntity, error) {
	v, c, err := h.contextToChange(call)
	if err != nil {
		return nil, err
	}
	if in.ID != c.ID {
		return nil, refusal.Invalid.Errorf("the request must have the id that is in the path, %s", c.ID)
	}
	e, err := editOf(c, in)
	if err != nil {
		return nil, err
	}
	e.Verify = func(before *control.Snapshot, after *plan.Plan) error {
		return refuseInUse(v.At(before), after, "stop or disable it, or use an update request")
	}
	if v, err = v.Edit(call.Context(), e); err != nil {
		return nil, err
	}
	return h.describer(v).entity(c.ID, false), nil
}

func (h *handlers) remove(call *rest.Call) (*wire.ParameterContextEntity, error) {
	v, c, err := h.contextToChange(call)
	if err != nil {
		return nil, err
	}
	claims, err := resource.ClaimOfQuery(c.ID, call)
	if err != nil {
		return nil, err
	}
	out := h.describer(v).entity(c.ID, false)
	out.Revision, out.URI = nil, ""
	_, err = v.Edit(call.Context(), control.Edit{
		Summary: fmt.Sprintf("Remove parameter context %q", c.Name), Claims: claims, OnlyClaimed: true,
		Change: func(s *control.Snapshot) (*flow.Document, error) {
			c, err := find(s, c.ID)
			if err != nil {
				return nil, err
			}
			for _, other := range s.Document.Contexts() {
				if slices.Contains(other.Inherits, c.Name) {
					return nil, refusal.Conflict.Errorf("the parameter context %q cannot be deleted while %s inherits from it", c.Name, v.At(s).NameOf(other))
				}
			}
			return rebound(s.Plan, s.Document.Without(c.ID), c.Name, ""), nil
		},
		Verify: func(before *control.Snapshot, after *plan.Plan) error {
			return refuseInUse(v.At(before), after, "stop or disable it first")
		},
	})
	return out, err
}
