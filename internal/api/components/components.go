// Package components serves what lies on the canvas: processors, connections, ports,
// funnels, labels and groups, the view of a whole group, scheduling and search.
package components

import (
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

// Register adds the routes.
func Register(r *rest.Router, n *node.Node) {
	registerOutline(r.Under(resource.Runnel), n)
	registerDrawing(r.Under(resource.Runnel), n)
	registerSelections(r.Under(resource.Runnel), n)
	r = r.Under(resource.NiFi)
	registerProcessors(r, n)
	registerConnections(r, n)
	registerPorts(r, n)
	registerFunnels(r, n)
	registerLabels(r, n)
	registerGroups(r, n)
	registerRemoteGroups(r, n)
	registerCanvas(r, n)
	registerScheduling(r, n)
	registerSearch(r, n)
}

// detail says how much of a component a reply has.
type detail int

const (
	usual detail = iota
	// drawn leaves out the properties of processors, which the canvas does not show.
	drawn
	// created adds the contents of a group.
	created
	// deleted leaves out what only a living component has.
	deleted
)

func envelope(v resource.View, c flow.Component, d detail) wire.Entity {
	e := v.Entity(c)
	if d == deleted {
		e.Revision, e.URI = nil, ""
	}
	return e
}

// ifSet is for a text that replies have only if it is not empty.
func ifSet(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func styleOf(style map[string]string) map[string]string {
	if style == nil {
		return map[string]string{}
	}
	return style
}
