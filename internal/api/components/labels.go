package components

import (
	"math"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

func registerLabels(r *rest.Router, n *node.Node) {
	f := family[*flow.Label, wire.LabelEntity]{
		n: n, kind: flow.KindLabel, noun: "a label", show: showLabel, apply: applyLabel,
		blank: func(resource.View, *flow.Group, *wire.LabelEntity) (*flow.Label, error) { return flow.NewLabel(), nil },
		head: func(e *wire.LabelEntity) head {
			if e.Component == nil {
				return head{}
			}
			return head{revision: e.Revision, component: &e.Component.Component}
		},
	}
	f.register(r)
	rest.Get(r, "/process-groups/{id}/labels", "List a group's labels.", func(call *rest.Call) (wire.LabelsEntity, error) {
		list, err := f.list(call, false)
		return wire.LabelsEntity{Labels: list}, err
	})
}

func applyLabel(v resource.View, l *flow.Label, e *wire.LabelEntity) (*flow.Document, error) {
	var set patch
	req := e.Component
	set.text("label", &l.Text, req.Label, maxText)
	number(&set, "width", &l.Width, req.Width, 0, math.MaxFloat32)
	number(&set, "height", &l.Height, req.Height, 0, math.MaxFloat32)
	resource.Set(&l.ZIndex, req.ZIndex)
	set.style(&l.Style, l.Style, req.Style)
	return v.Document.With(l), set.err
}

func showLabel(v resource.View, l *flow.Label, d detail) *wire.LabelEntity {
	e := &wire.LabelEntity{Entity: envelope(v, l, d), Dimensions: &wire.Dimensions{Width: l.Width, Height: l.Height}, ZIndex: l.ZIndex}
	if e.Permissions.CanRead {
		e.Component = describeLabel(l)
	}
	return e
}

func describeLabel(l *flow.Label) *wire.Label {
	return &wire.Label{Component: resource.Component(l), Label: ifSet(l.Text), Width: &l.Width, Height: &l.Height, ZIndex: &l.ZIndex, Style: styleOf(l.Style)}
}
