package components

import (
	"slices"
	"time"

	"runnel.example/runnel/internal/api/parameters"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

// registerCanvas adds the routes that need only the right to see the flow. What the
// caller cannot read is in their replies as a bare envelope.
func registerCanvas(r *rest.Router, n *node.Node) {
	rest.Get(r, "/flow/process-groups/{id}", "Read all that the canvas shows of a group.", func(call *rest.Call) (*wire.ProcessGroupFlowEntity, error) {
		v, g, err := resource.Locate[*flow.Group](n, call, flow.KindGroup)
		if err != nil {
			return nil, err
		}
		d := usual
		if call.Bool("uiOnly", false) {
			d = drawn
		}
		return &wire.ProcessGroupFlowEntity{
			Revision: v.WireRevision(g.ID), Permissions: v.Permissions(control.Component, g.ID),
			ProcessGroupFlow: wire.ProcessGroupFlow{
				ID: g.ID, URI: v.URI("/flow/process-groups/%s", g.ID), ParentGroupID: g.GroupID,
				ParameterContext: parameters.Reference(v, g.ParameterContext), Breadcrumb: breadcrumbs(v, g),
				Flow: showFlow(v, slices.Collect(v.Document.Members(g.ID)), d), LastRefreshed: wire.Clock(time.Now()),
			},
		}, nil
	}).Query("uiOnly", "If true, processors come without their properties.")

	rest.Get(r, "/flow/process-groups/{id}/breadcrumbs", "Read the way from a group up to the root.", func(call *rest.Call) (*wire.FlowBreadcrumbEntity, error) {
		v, g, err := resource.Locate[*flow.Group](n, call, flow.KindGroup)
		if err != nil {
			return nil, err
		}
		return breadcrumbs(v, g), nil
	})
}

func breadcrumbs(v resource.View, g *flow.Group) *wire.FlowBreadcrumbEntity {
	if g == nil {
		return nil
	}
	e := &wire.FlowBreadcrumbEntity{ID: g.ID, Permissions: v.Permissions(control.Component, g.ID), ParentBreadcrumb: breadcrumbs(v, v.Document.Group(g.GroupID))}
	if e.Permissions.CanRead {
		e.Breadcrumb = &wire.FlowBreadcrumb{ID: g.ID, Name: g.Name}
	}
	return e
}

// FlowOf returns the envelopes of some components. It passes over the kinds that are not on the canvas.
func FlowOf(v resource.View, components []flow.Component) *wire.Flow {
	return showFlow(v, components, usual)
}

func showFlow(v resource.View, components []flow.Component, d detail) *wire.Flow {
	all := &wire.Flow{
		ProcessGroups: []*wire.ProcessGroupEntity{}, RemoteProcessGroups: []*wire.RemoteProcessGroupEntity{},
		Processors: []*wire.ProcessorEntity{}, InputPorts: []*wire.PortEntity{}, OutputPorts: []*wire.PortEntity{},
		Connections: []*wire.ConnectionEntity{}, Labels: []*wire.LabelEntity{}, Funnels: []*wire.FunnelEntity{},
	}
	for _, c := range components {
		switch c := c.(type) {
		case *flow.Group:
			all.ProcessGroups = append(all.ProcessGroups, showGroup(v, c, d))
		case *flow.RemoteGroup:
			all.RemoteProcessGroups = append(all.RemoteProcessGroups, showRemoteGroup(v, c, d))
		case *flow.Processor:
			all.Processors = append(all.Processors, showProcessor(v, c, d))
		case *flow.Port:
			if c.Output {
				all.OutputPorts = append(all.OutputPorts, showPort(v, c, d))
			} else {
				all.InputPorts = append(all.InputPorts, showPort(v, c, d))
			}
		case *flow.Connection:
			all.Connections = append(all.Connections, showConnection(v, c, d))
		case *flow.Label:
			all.Labels = append(all.Labels, showLabel(v, c, d))
		case *flow.Funnel:
			all.Funnels = append(all.Funnels, showFunnel(v, c, d))
		}
	}
	return all
}
