// Package services serves controller services: those of groups and the controller's
// own, their states, and the components that refer to them.
package services

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

type handlers struct{ node *node.Node }

// Register adds the routes of controller services, but for those in package extension.
func Register(r *rest.Router, n *node.Node) {
	const (
		uiOnly     = "Whether to leave out the properties of referencing components."
		references = "Whether to list what refers to each service. The default is true."
	)
	h, r := handlers{n}, r.Under(resource.NiFi)
	rest.Post(r, "/process-groups/{id}/controller-services", "Add a controller service to a group", h.createInGroup).Replies(http.StatusCreated)
	rest.Post(r, "/controller/controller-services", "Add a service of the controller's own", h.createInController).Replies(http.StatusCreated)
	rest.Get(r, "/controller-services/{id}", "Get a controller service", h.get).Query("uiOnly", uiOnly)
	rest.Put(r, "/controller-services/{id}", "Configure a disabled controller service, or change its state", h.update)
	resource.RevisionInQuery(rest.Delete(r, "/controller-services/{id}", "Delete a disabled controller service", h.delete))
	rest.Put(r, "/controller-services/{id}/run-status", "Enable a controller service, or disable it and all that uses it", h.setRunStatus)
	rest.Get(r, "/controller-services/{id}/references", "List what refers to a controller service", h.references)
	rest.Put(r, "/controller-services/{id}/references", "Start, stop, enable or disable what refers to a controller service", h.setReferences)
	rest.Get(r, "/flow/process-groups/{id}/controller-services", "List the controller services of a group", h.listInGroup).
		Query("includeAncestorGroups", "Whether to add those of the groups above. The default is true.").
		Query("includeDescendantGroups", "Whether to add those of the groups below.").
		Query("includeReferencingComponents", references).Query("uiOnly", uiOnly)
	rest.Put(r, "/flow/process-groups/{id}/controller-services", "Enable or disable the controller services within a group", h.activate)
	rest.Get(r, "/flow/controller/controller-services", "List the controller's own services", h.listInController).
		Query("includeReferencingComponents", references).Query("uiOnly", uiOnly)
}

func find(s *control.Snapshot, id string) (*flow.Service, error) {
	return resource.Find[*flow.Service](s, flow.KindService, id)
}

func (h handlers) get(call *rest.Call) (*wire.ControllerServiceEntity, error) {
	v, s, err := resource.Read[*flow.Service](h.node, call, flow.KindService)
	if err != nil {
		return nil, err
	}
	return entity(v, s, detailFor(call.Bool("uiOnly", false))), nil
}

func (h handlers) listInGroup(call *rest.Call) (*wire.ControllerServicesEntity, error) {
	v, g, err := resource.Locate[*flow.Group](h.node, call, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	var found []*flow.Service
	above, below := call.Bool("includeAncestorGroups", true), call.Bool("includeDescendantGroups", false)
	for s := range v.Document.VisibleServices(g.ID) {
		if s.GroupID == g.ID && !below || s.GroupID != g.ID && above {
			found = append(found, s)
		}
	}
	if below {
		found = slices.AppendSeq(found, flow.Under[*flow.Service](v.Document, g.ID))
	}
	return list(v, call, found), nil
}

func (h handlers) listInController(call *rest.Call) (*wire.ControllerServicesEntity, error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return nil, err
	}
	return list(v, call, slices.Collect(v.Document.VisibleServices(""))), nil
}

func list(v resource.View, call *rest.Call, services []*flow.Service) *wire.ControllerServicesEntity {
	users := detailFor(call.Bool("uiOnly", false))
	if !call.Bool("includeReferencingComponents", true) {
		users = noUsers
	}
	out := &wire.ControllerServicesEntity{CurrentTime: wire.Clock(time.Now()), ControllerServices: []wire.ControllerServiceEntity{}}
	for _, s := range services {
		out.ControllerServices = append(out.ControllerServices, *entity(v, s, users))
	}
	return out
}

func (h handlers) createInGroup(call *rest.Call, in *wire.ControllerServiceEntity) (*wire.ControllerServiceEntity, error) {
	v, g, err := resource.Locate[*flow.Group](h.node, call, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	return create(v, call, g.ID, in)
}

func (h handlers) createInController(call *rest.Call, in *wire.ControllerServiceEntity) (*wire.ControllerServiceEntity, error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return nil, err
	}
	return create(v, call, "", in)
}

var errNoComponent = refusal.Invalid.Errorf("the request needs the controller service, as component")

// create makes a disabled service, whatever state the request has.
func create(v resource.View, call *rest.Call, groupID string, in *wire.ControllerServiceEntity) (*wire.ControllerServiceEntity, error) {
	asked, id := in.Component, uuid.NewString()
	switch {
	case asked == nil:
		return nil, errNoComponent
	case asked.ID != "":
		return nil, refusal.Invalid.Errorf("a new controller service cannot be given an id")
	case asked.ParentGroupID != "" && (groupID == "" || asked.ParentGroupID != groupID && asked.ParentGroupID != call.Var("id")):
		return nil, refusal.Invalid.Errorf("the parentGroupId %s is not where the URL puts the controller service", asked.ParentGroupID)
	}
	claims, err := resource.ClaimNew(id, in.Revision)
	if err != nil {
		return nil, err
	}
	t, err := extension.FindType(v.Snapshot, flow.KindService, asked.Type, asked.Bundle)
	if err != nil {
		return nil, err
	}
	s := flow.NewService(t)
	s.Meta = flow.Meta{ID: id, GroupID: groupID, Name: t.ShortName, VersionedID: asked.VersionedComponentID}
	if s, err = Configure(v.Snapshot, s, asked); err != nil {
		return nil, err
	}
	v, err = v.Edit(call.Context(), control.Edit{
		Summary: "Add " + v.Document.With(s).Describe(s), Claims: claims,
		Change: func(now *control.Snapshot) (*flow.Document, error) { return now.Document.With(s), nil },
	})
	if err != nil {
		return nil, err
	}
	out := entity(v, v.Document.Get(id).(*flow.Service), noUsers)
	call.Reply.Header().Set("Location", out.URI)
	return out, nil
}

func (h handlers) update(call *rest.Call, in *wire.ControllerServiceEntity) (*wire.ControllerServiceEntity, error) {
	v, s, err := resource.Locate[*flow.Service](h.node, call, flow.KindService)
	asked := in.Component
	switch {
	case err != nil:
		return nil, err
	case asked == nil:
		return nil, errNoComponent
	case asked.ID != s.ID:
		return nil, refusal.Invalid.Errorf("the id of the component must be the one in the URL, %s", s.ID)
	}
	claims, err := resource.Claim(s.ID, in.Revision)
	if err = cmp.Or(err, v.Allow(control.Component.Write(s.ID))); err != nil {
		return nil, err
	}
	verb, state := "Configure", flow.State("")
	if asked.State != "" {
		if state, err = parseState(asked.State); err != nil {
			return nil, err
		}
		if !configures(asked) {
			verb = verbs[asked.State]
		}
	}
	return edit(v, call, s, verb, claims, fullUsers, func(v resource.View, s *flow.Service) (*flow.Document, error) {
		doc := v.Document
		if configures(asked) {
			if err := extension.AtRest(v, s, "updated"); err != nil && asked.Properties != nil {
				return nil, refusal.Invalid.Wrap(err) // NiFi's status where the request has properties
			} else if err != nil {
				return nil, err
			}
			configured, err := Configure(v.Snapshot, s, asked)
			if err != nil {
				return nil, err
			}
			s, doc = configured, doc.With(configured)
		}
		if state == "" {
			return doc, nil
		}
		return withState(v, doc, s, state)
	})
}

// edit changes one service as it is once the door opens, and replies with it. As in NiFi,
// the users that stop with it keep their revisions.
func edit(v resource.View, call *rest.Call, s *flow.Service, verb string, claims resource.Claims, users detail,
	change func(resource.View, *flow.Service) (*flow.Document, error),
) (*wire.ControllerServiceEntity, error) {
	after, err := v.Edit(call.Context(), control.Edit{
		Summary: verb + " " + v.Document.Describe(s), Claims: claims, OnlyClaimed: true,
		Change: func(now *control.Snapshot) (*flow.Document, error) {
			s, err := find(now, s.ID)
			if err != nil {
				return nil, err
			}
			return change(v.At(now), s)
		},
	})
	if err != nil {
		return nil, err
	}
	if s, err := find(after.Snapshot, s.ID); err == nil {
		return entity(after, s, users), nil
	}
	deleted := entity(v, s, noUsers)
	deleted.Revision, deleted.URI, deleted.Bulletins = nil, "", nil
	return deleted, nil
}

// delete leaves the references to the service as they are, so its users become invalid
// and say what they miss, and an undo makes them whole again.
func (h handlers) delete(call *rest.Call) (*wire.ControllerServiceEntity, error) {
	v, s, err := resource.Locate[*flow.Service](h.node, call, flow.KindService)
	if err != nil {
		return nil, err
	}
	claims, err := resource.ClaimOfQuery(s.ID, call)
	if err = cmp.Or(err, v.Allow(control.Component.Write(s.ID))); err != nil {
		return nil, err
	}
	return edit(v, call, s, "Delete", claims, noUsers, func(v resource.View, s *flow.Service) (*flow.Document, error) {
		return v.Document.Without(s.ID), extension.AtRest(v, s, "deleted")
	})
}
