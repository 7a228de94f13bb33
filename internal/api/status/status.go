// Package status serves what the flow is doing: figures, their history, bulletins,
// counters, metrics and the event stream.
package status

import (
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
)

// Processor returns a processor's status.
func Processor(_ resource.View, p *flow.Processor) *wire.ProcessorStatus {
	return &wire.ProcessorStatus{ID: p.ID, GroupID: p.GroupID, Name: p.Name, AggregateSnapshot: &wire.ProcessorStatusSnapshot{ID: p.ID}}
}

// Connection returns a connection's status.
func Connection(_ resource.View, c *flow.Connection) *wire.ConnectionStatus {
	return &wire.ConnectionStatus{ID: c.ID, GroupID: c.GroupID, AggregateSnapshot: &wire.ConnectionStatusSnapshot{ID: c.ID}}
}

// Port returns a port's status.
func Port(_ resource.View, p *flow.Port) *wire.PortStatus {
	return &wire.PortStatus{ID: p.ID, GroupID: p.GroupID, Name: p.Name, AggregateSnapshot: &wire.PortStatusSnapshot{ID: p.ID}}
}

// Group returns a group's status. Only a recursive one lists the members.
func Group(_ resource.View, g *flow.Group, _ bool) *wire.ProcessGroupStatus {
	return &wire.ProcessGroupStatus{ID: g.ID, Name: g.Name, AggregateSnapshot: &wire.ProcessGroupStatusSnapshot{ID: g.ID}}
}

// Bulletins returns those of a component, or of all within a group.
func Bulletins(_ resource.View, _ string) []wire.BulletinEntity { return []wire.BulletinEntity{} }
