package components

import (
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

func registerFunnels(r *rest.Router, n *node.Node) {
	f := family[*flow.Funnel, wire.FunnelEntity]{
		n: n, kind: flow.KindFunnel, noun: "a funnel", show: showFunnel,
		head:  func(e *wire.FunnelEntity) head { return head{revision: e.Revision, component: e.Component} },
		blank: func(resource.View, *flow.Group, *wire.FunnelEntity) (*flow.Funnel, error) { return &flow.Funnel{}, nil },
		apply: func(v resource.View, c *flow.Funnel, _ *wire.FunnelEntity) (*flow.Document, error) {
			return v.Document.With(c), nil
		},
	}
	f.register(r)
	rest.Get(r, "/process-groups/{id}/funnels", "List a group's funnels.", func(call *rest.Call) (wire.FunnelsEntity, error) {
		list, err := f.list(call, false)
		return wire.FunnelsEntity{Funnels: list}, err
	})
}

func showFunnel(v resource.View, c *flow.Funnel, d detail) *wire.FunnelEntity {
	e := &wire.FunnelEntity{Entity: envelope(v, c, d)}
	if e.Permissions.CanRead {
		e.Component = new(resource.Component(c))
	}
	return e
}
