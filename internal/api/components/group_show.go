package components

import (
	"runnel.example/runnel/internal/api/parameters"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/services"
	"runnel.example/runnel/internal/api/status"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
)

// GroupEntity returns a group in its envelope.
func GroupEntity(v resource.View, g *flow.Group) *wire.ProcessGroupEntity {
	return showGroup(v, g, usual)
}

// CreatedGroupEntity is GroupEntity for a group that the call has made, which comes with its contents.
func CreatedGroupEntity(v resource.View, g *flow.Group) *wire.ProcessGroupEntity {
	return showGroup(v, g, created)
}

func showGroup(v resource.View, g *flow.Group, d detail) *wire.ProcessGroupEntity {
	e := &wire.ProcessGroupEntity{
		Entity: envelope(v, g, d), GroupCounts: countsOf(v, g),
		Bulletins: bulletins(v, g, d), ParameterContext: parameters.Reference(v, g.ParameterContext),
	}
	if e.Permissions.CanRead {
		if e.Component = describeGroup(v, g, e.GroupCounts); d == created {
			e.Component.Contents = contentsOf(v, g)
		}
	}
	if d != deleted {
		e.Status = status.Group(v, g, false)
	}
	return e
}

func describeGroup(v resource.View, g *flow.Group, counts wire.GroupCounts) *wire.ProcessGroup {
	out := &wire.ProcessGroup{
		Component: resource.Component(g), GroupCounts: counts, Name: &g.Name, Comments: &g.Comments,
		ParameterContext:    parameters.Reference(v, g.ParameterContext),
		FlowfileConcurrency: new(string(g.Concurrency)), FlowfileOutboundPolicy: new(string(g.OutboundPolicy)),
		DefaultFlowFileExpiration: &g.DefaultExpiration, DefaultBackPressureObjectThreshold: &g.DefaultBackPressureCount,
		DefaultBackPressureDataSizeThreshold: &g.DefaultBackPressureSize, LogFileSuffix: ifSet(g.LogFileSuffix),
		ExecutionEngine: new(string(g.Engine)), MaxConcurrentTasks: &g.MaxConcurrentTasks, StatelessFlowTimeout: &g.StatelessTimeout,
		StatelessGroupScheduledState: stopped,
	}
	if statelessRuns(v, g) {
		out.StatelessGroupScheduledState = running
	}
	return out
}

func countsOf(v resource.View, g *flow.Group) (n wire.GroupCounts) {
	for c := range v.Document.Descendants(g.ID) {
		if p, ok := c.(*flow.RemotePort); ok && connected(v.Document, p) {
			n.InactiveRemotePortCount++
		}
		if p, ok := c.(*flow.Port); ok && p.GroupID == g.ID {
			countPort(&n, p)
		}
		if schedulable(c) {
			countState(&n, v, c)
		}
	}
	n.InputPortCount, n.OutputPortCount = n.LocalInputPortCount+n.PublicInputPortCount, n.LocalOutputPortCount+n.PublicOutputPortCount
	return n
}

// countState has what is still stopping as running, since clients wait for that count to
// reach zero before they delete. What waits to become valid does no work, and is invalid.
func countState(n *wire.GroupCounts, v resource.View, c flow.Component) {
	switch physical := physicalState(v, c); {
	case flow.StateOf(c) == flow.Disabled:
		n.DisabledCount++
	case physical != starting && !atRest(physical):
		n.RunningCount++
	case len(problemsOf(v, c)) > 0:
		n.InvalidCount++
	case physical == starting:
		n.RunningCount++
	default:
		n.StoppedCount++
	}
}

func countPort(n *wire.GroupCounts, p *flow.Port) {
	switch {
	case p.Output && p.AllowRemoteAccess:
		n.PublicOutputPortCount++
	case p.Output:
		n.LocalOutputPortCount++
	case p.AllowRemoteAccess:
		n.PublicInputPortCount++
	default:
		n.LocalInputPortCount++
	}
}

// contentsOf returns the members that the caller can read. The groups among them come without their own.
func contentsOf(v resource.View, g *flow.Group) *wire.GroupContents {
	all := &wire.GroupContents{
		ProcessGroups: []*wire.ProcessGroup{}, RemoteProcessGroups: []*wire.RemoteProcessGroup{}, Processors: []*wire.Processor{},
		InputPorts: []*wire.Port{}, OutputPorts: []*wire.Port{}, Connections: []*wire.Connection{}, Labels: []*wire.Label{},
		Funnels: []*wire.Component{}, ControllerServices: []*wire.ControllerService{},
	}
	for c := range v.Document.Members(g.ID) {
		if !v.Allows(control.Component.Read(c.Info().ID)) {
			continue
		}
		switch c := c.(type) {
		case *flow.Group:
			all.ProcessGroups = append(all.ProcessGroups, describeGroup(v, c, countsOf(v, c)))
		case *flow.RemoteGroup:
			all.RemoteProcessGroups = append(all.RemoteProcessGroups, describeRemoteGroup(v, c))
		case *flow.Processor:
			all.Processors = append(all.Processors, describeProcessor(v, c, physicalState(v, c), usual))
		case *flow.Port:
			if c.Output {
				all.OutputPorts = append(all.OutputPorts, describePort(v, c))
			} else {
				all.InputPorts = append(all.InputPorts, describePort(v, c))
			}
		case *flow.Connection:
			all.Connections = append(all.Connections, describeConnection(v, c))
		case *flow.Label:
			all.Labels = append(all.Labels, describeLabel(c))
		case *flow.Funnel:
			all.Funnels = append(all.Funnels, new(resource.Component(c)))
		case *flow.Service:
			all.ControllerServices = append(all.ControllerServices, services.Entity(v, c).Component)
		}
	}
	return all
}
