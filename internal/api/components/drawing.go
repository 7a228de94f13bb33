package components

import (
	"slices"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/parameters"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

func registerDrawing(r *rest.Router, n *node.Node) {
	rest.Get(r, "/process-groups/{id}/drawing", "Read the shapes and connections of a group, without their settings and figures.", func(call *rest.Call) (*wire.Drawing, error) {
		v, g, err := resource.Locate[*flow.Group](n, call, flow.KindGroup)
		if err != nil {
			return nil, err
		}
		out := &wire.Drawing{
			ID: g.ID, ParameterContext: parameters.Reference(v, g.ParameterContext), ReadOnly: !v.Allows(control.Component.Write(g.ID)),
			Stateless: statelessAround(v, g.ID) != nil, Shapes: []wire.Shape{}, Links: []wire.Link{},
		}
		for around := range v.Document.Lineage(g.ID) {
			out.Trail = append(out.Trail, wire.FlowBreadcrumb{ID: around.ID, Name: drawnOf(v, around).Name})
		}
		slices.Reverse(out.Trail)
		for c := range v.Document.Members(g.ID) {
			switch c := c.(type) {
			case *flow.Service:
			case *flow.Connection:
				out.Links = append(out.Links, linkOf(v, c))
			default:
				out.Shapes = append(out.Shapes, shapeOf(v, c))
			}
		}
		return out, nil
	})
}

func drawnOf(v resource.View, c flow.Component) wire.Drawn {
	m := c.Info()
	d := wire.Drawn{
		ID: m.ID, Version: v.Revision(m.ID).Version,
		Hidden: !v.Allows(control.Component.Read(m.ID)), ReadOnly: !v.Allows(control.Component.Write(m.ID)),
	}
	if !d.Hidden {
		d.Name = m.Name
	}
	return d
}

func shapeOf(v resource.View, c flow.Component) wire.Shape {
	m := c.Info()
	s := wire.Shape{Drawn: drawnOf(v, c), Kind: string(c.Kind()), Position: (*wire.Position)(m.Position)}
	if l, ok := c.(*flow.Label); ok {
		s.Size, s.ZIndex = &wire.Dimensions{Width: l.Width, Height: l.Height}, l.ZIndex
	}
	if p, ok := c.(*flow.Port); ok {
		s.Public = p.AllowRemoteAccess
	}
	if s.Hidden {
		return s
	}
	s.Comments = m.Comments
	for _, p := range v.Node.Engine.Problems(v.Plan, m.ID) {
		s.Problems = append(s.Problems, p.Message)
	}
	switch c := c.(type) {
	case *flow.Processor:
		about := descriptionOf(v, c)
		s.Type, s.Missing, s.TakesNoInput = c.Type, about == unknownType, about.Input == component.InputForbidden
		s.State, s.Style, s.Relationships = string(c.State), c.Style, waysOut(v.Snapshot, c).names(v.Document)
	case *flow.Port:
		s.State = string(c.State)
	case *flow.Label:
		s.Text, s.Style = c.Text, c.Style
	case *flow.Group:
		s.Stateless = statelessAround(v, c.ID) != nil
	case *flow.RemoteGroup:
		s.Type = c.TargetURIs
	}
	for member := range v.Document.Members(m.ID) {
		switch member.Kind() {
		case flow.KindInputPort, flow.KindRemoteInputPort:
			s.Inputs = append(s.Inputs, endOf(v, m.GroupID, member))
		case flow.KindOutputPort, flow.KindRemoteOutputPort:
			s.Outputs = append(s.Outputs, endOf(v, m.GroupID, member))
		}
	}
	return s
}

func linkOf(v resource.View, c *flow.Connection) wire.Link {
	source := v.Document.Get(c.SourceID)
	l := wire.Link{
		Drawn: drawnOf(v, c), Source: endOf(v, c.GroupID, source), Destination: endOf(v, c.GroupID, v.Document.Get(c.DestinationID)),
		Bends: bendsOf(c), LabelIndex: c.LabelIndex,
	}
	if l.ZIndex = c.ZIndex; l.Hidden {
		return l
	}
	l.BackPressureCount, l.BackPressureSize, l.Expiration = c.BackPressureCount, c.BackPressureSize, c.Expiration
	if p, ok := source.(*flow.Processor); ok {
		ways := waysOut(v.Snapshot, p)
		retried := ways.set(p.Retried)
		l.Relationships = ways.sorted(c.Relationships)
		l.Retried = slices.ContainsFunc(l.Relationships, func(name string) bool { return retried[name] })
	}
	return l
}

// endOf describes a component as the drawing of a group has it.
func endOf(v resource.View, groupID string, c flow.Component) wire.LinkEnd {
	m := c.Info()
	end := wire.LinkEnd{ID: m.ID, Kind: string(c.Kind()), ShapeID: m.ID}
	if m.GroupID != groupID {
		end.ShapeID, end.Port = m.GroupID, drawnOf(v, c).Name
	}
	return end
}
