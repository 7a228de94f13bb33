package components

import (
	"net/http"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

// family is one kind of component, whose envelope is E. All kinds are created, read,
// listed, updated and deleted in the same way.
type family[C flow.Component, E any] struct {
	n    *node.Node
	kind flow.Kind
	// noun has its article: "an input port".
	noun string
	show func(resource.View, C, detail) *E
	// head returns what the requests of all kinds share.
	head func(*E) head
	// blank returns a new component, to which apply is then given the same request.
	blank func(v resource.View, parent *flow.Group, req *E) (C, error)
	// apply returns the flow after a request. It may change c, which is a copy, and is
	// not in the view if it is new.
	apply func(v resource.View, c C, req *E) (*flow.Document, error)
}

type head struct {
	revision *wire.Revision
	// component is nil if the request has none.
	component *wire.Component
	// state is the run state that it asks for, if any.
	state string
}

func (f family[C, E]) register(r *rest.Router) {
	f.registerReadAndDelete(r)
	path := resource.Path(f.kind)
	rest.Put(r, path+"/{id}", "Change "+f.noun+".", f.update)
	rest.Post(r, "/process-groups/{id}"+path, "Create "+f.noun+".", f.create).Replies(http.StatusCreated)
}

func (f family[C, E]) registerReadAndDelete(r *rest.Router) {
	path := resource.Path(f.kind) + "/{id}"
	rest.Get(r, path, "Read "+f.noun+".", f.read)
	resource.RevisionInQuery(rest.Delete(r, path, "Delete "+f.noun+".", f.remove))
}

func (f family[C, E]) registerRunStatus(r *rest.Router) {
	rest.Put(r, resource.Path(f.kind)+"/{id}/run-status", "Start, stop, enable or disable "+f.noun+".", f.setRunStatus)
}

func (f family[C, E]) read(call *rest.Call) (*E, error) {
	v, c, err := resource.Read[C](f.n, call, f.kind)
	if err != nil {
		return nil, err
	}
	return f.show(v, c, usual), nil
}

// list returns the members of the group that the path names.
func (f family[C, E]) list(call *rest.Call, atAnyDepth bool) ([]*E, error) {
	v, g, err := resource.Read[*flow.Group](f.n, call, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	members, entities := flow.In[C], []*E{}
	if atAnyDepth {
		members = flow.Under[C]
	}
	for c := range members(v.Document, g.ID) {
		if c.Kind() == f.kind {
			entities = append(entities, f.show(v, c, usual))
		}
	}
	return entities, nil
}

func (f family[C, E]) create(call *rest.Call, req *E) (*E, error) {
	v, parent, err := resource.Write[*flow.Group](f.n, call, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	h, id := f.head(req), uuid.NewString()
	switch {
	case h.component == nil:
		return nil, refusal.Invalid.Errorf("the request needs a component: the %s to create", f.kind)
	case h.component.ID != "":
		return nil, refusal.Invalid.Errorf("a new %s cannot have an id; the server gives it one", f.kind)
	case h.component.ParentGroupID != "" && h.component.ParentGroupID != parent.ID && h.component.ParentGroupID != call.Var("id"):
		return nil, refusal.Invalid.Errorf("the parentGroupId is not that of the group in the path, %s", parent.ID)
	}
	claims, err := resource.ClaimNew(id, h.revision)
	if err != nil {
		return nil, err
	}
	v, err = edit{id: id, claims: claims, change: func(v resource.View) (*flow.Document, error) {
		parent, err := resource.Find[*flow.Group](v.Snapshot, flow.KindGroup, parent.ID)
		if err != nil {
			return nil, err
		}
		c, err := f.blank(v, parent, req)
		if err != nil {
			return nil, err
		}
		c.Info().ID, c.Info().GroupID = id, parent.ID
		place(c, &wire.Position{})
		return f.placeAndApply(v, c, req)
	}}.make(call.Context(), v)
	if err != nil {
		return nil, err
	}
	call.Reply.Header().Set("Location", v.URI("%s/%s", resource.Path(f.kind), id))
	return f.reply(v, id, created)
}

func (f family[C, E]) update(call *rest.Call, req *E) (*E, error) {
	v, c, err := resource.Write[C](f.n, call, f.kind)
	if err != nil {
		return nil, err
	}
	h, id := f.head(req), c.Info().ID
	switch {
	case h.component == nil:
		return nil, refusal.Invalid.Errorf("the request needs a component: the changes to the %s", f.kind)
	case h.component.ID != id && h.component.ID != call.Var("id"):
		return nil, refusal.Invalid.Errorf("the component's id must be the one in the path, %s", id)
	}
	return f.change(call, v, id, h, func(v resource.View, c C) (*flow.Document, error) {
		return f.placeAndApply(v, flow.Copy(c), req)
	})
}

func (f family[C, E]) setRunStatus(call *rest.Call, req *wire.RunStatus) (*E, error) {
	v, c, err := resource.Locate[C](f.n, call, f.kind)
	if err != nil {
		return nil, err
	}
	id := c.Info().ID
	if err := v.Allow(v.ToOperate(id)); err != nil {
		return nil, err
	}
	if req.State == "" {
		return nil, refusal.Invalid.Errorf("the request needs a state")
	}
	return f.change(call, v, id, head{revision: req.Revision, state: req.State},
		func(v resource.View, _ C) (*flow.Document, error) { return v.Document, nil })
}

// change configures a component, and then puts it in the state that is asked for.
func (f family[C, E]) change(call *rest.Call, v resource.View, id string, h head, configure func(resource.View, C) (*flow.Document, error)) (*E, error) {
	claims, err := resource.Claim(id, h.revision)
	if err != nil {
		return nil, err
	}
	v, err = edit{id: id, claims: claims, state: h.state, change: func(v resource.View) (*flow.Document, error) {
		c, err := resource.Find[C](v.Snapshot, f.kind, id)
		if err != nil {
			return nil, err
		}
		doc, err := configure(v, c)
		if err != nil || h.state == "" {
			return doc, err
		}
		state, err := transition(v, c, h.state)
		return doc.With(flow.WithState(doc.Get(id), state)), err
	}}.make(call.Context(), v)
	if err != nil {
		return nil, err
	}
	return f.reply(v, id, usual)
}

func (f family[C, E]) placeAndApply(v resource.View, c C, req *E) (*flow.Document, error) {
	place(c, f.head(req).component.Position)
	return f.apply(v, c, req)
}

func place(c flow.Component, at *wire.Position) {
	if at != nil && c.Kind() != flow.KindConnection {
		c.Info().Position = &flow.Point{X: at.X, Y: at.Y}
	}
}

func (f family[C, E]) reply(v resource.View, id string, d detail) (*E, error) {
	c, err := resource.Find[C](v.Snapshot, f.kind, id)
	if err != nil {
		return nil, err
	}
	return f.show(v, c, d), nil
}

func (f family[C, E]) remove(call *rest.Call) (*E, error) {
	v, c, err := resource.Write[C](f.n, call, f.kind)
	if err != nil {
		return nil, err
	}
	id := c.Info().ID
	claims, err := resource.ClaimOfQuery(id, call)
	if err != nil {
		return nil, err
	}
	_, err = v.Edit(call.Context(), control.Edit{
		Summary: "Delete " + v.Document.Describe(c), Claims: claims,
		Change: func(s *control.Snapshot) (*flow.Document, error) {
			c, err := resource.Find[C](s, f.kind, id)
			if err != nil {
				return nil, err
			}
			if err := CheckRemovable(v.At(s), c); err != nil {
				return nil, err
			}
			return graft.Remove(s.Document, id), nil
		},
	})
	if err != nil {
		return nil, err
	}
	return f.show(v, c, deleted), nil
}
