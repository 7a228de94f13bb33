// Package status serves what the flow is doing: figures, their history, bulletins,
// counters, metrics and the event stream.
package status

import (
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/monitor"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

type handlers struct{ *node.Node }

// Register adds the routes.
func Register(r *rest.Router, n *node.Node) {
	h, nifi, own := handlers{n}, r.Under(resource.NiFi), r.Under(resource.Runnel)
	h.routeStatus(nifi)
	h.routeHistory(nifi)
	h.routeBulletins(nifi)
	h.routeCounters(nifi)
	h.routeDiagnostics(nifi)
	h.routeMetrics(nifi)
	h.routeErrorHistory(own)
	h.routeNodeDiagnostics(own)
	h.routeEvents(own)
}

func (h handlers) routeStatus(r *rest.Router) {
	rest.Get(r, "/flow/status", "Sums up the whole flow.", h.controllerStatus)
	route(h, r, flow.KindGroup, "status", "Gives a group's figures, and its members'.", func(v resource.View, c *rest.Call, g *flow.Group) wire.ProcessGroupStatusEntity {
		list := listMembers
		if c.Bool("recursive", false) {
			list = listAll
		}
		return wire.ProcessGroupStatusEntity{ProcessGroupStatus: groupStatus(v, g, list), CanRead: canRead(v, g.ID)}
	}).Query("recursive", "Whether the members of the groups within are listed too.")
	route(h, r, flow.KindProcessor, "status", "Gives a processor's figures.", func(v resource.View, _ *rest.Call, p *flow.Processor) wire.ProcessorStatusEntity {
		return wire.ProcessorStatusEntity{ProcessorStatus: Processor(v, p), CanRead: canRead(v, p.ID)}
	})
	route(h, r, flow.KindConnection, "status", "Gives a connection's figures.", func(v resource.View, _ *rest.Call, c *flow.Connection) wire.ConnectionStatusEntity {
		return wire.ConnectionStatusEntity{ConnectionStatus: Connection(v, c), CanRead: canRead(v, c.ID)}
	})
	for _, kind := range []flow.Kind{flow.KindInputPort, flow.KindOutputPort} {
		route(h, r, kind, "status", "Gives a port's figures.", func(v resource.View, _ *rest.Call, p *flow.Port) wire.PortStatusEntity {
			return wire.PortStatusEntity{PortStatus: Port(v, p), CanRead: canRead(v, p.ID)}
		})
	}
	route(h, r, flow.KindConnection, "statistics", "Forecasts when a connection will be full.", forecast)
}

// route adds a route below /flow about one component. As in NiFi, its figures need only
// the right to see the flow, and its name needs the right to read it.
func route[T flow.Component, Out any](h handlers, r *rest.Router, kind flow.Kind, below, summary string, reply func(resource.View, *rest.Call, T) Out) *rest.Route {
	return forNodes(rest.Get(r, "/flow"+resource.Path(kind)+"/{id}/"+below, summary, func(c *rest.Call) (out Out, err error) {
		if err := checkNodes(c); err != nil {
			return out, err
		}
		v, component, err := resource.Locate[T](h.Node, c, kind)
		if err != nil {
			return out, err
		}
		return reply(v, c, component), nil
	}))
}

func forNodes(route *rest.Route) *rest.Route {
	return route.Query("nodewise", "Asks for each node of a cluster. A single node has only the sum.").
		Query("clusterNodeId", "Asks one node of a cluster. A single node answers for itself.")
}

func checkNodes(c *rest.Call) error {
	if c.Bool("nodewise", false) && c.Query("clusterNodeId") != "" {
		return refusal.Invalid.Errorf("nodewise asks for every node, so it cannot go with clusterNodeId")
	}
	return nil
}

// allow refuses unless the caller may see the flow, and has one more right.
func (h handlers) allow(c *rest.Call, a control.Access) error {
	v, err := resource.Look(h.Node, c)
	if err != nil {
		return err
	}
	return v.Allow(a)
}

func canRead(v resource.View, id string) bool { return v.Allows(control.Component.Read(id)) }

func clock() string { return wire.Clock(time.Now()) }

func read(v resource.View, c flow.Component) *monitor.Reading { return v.Node.Monitor.Read(v.Plan, c) }

func (h handlers) controllerStatus(c *rest.Call) (out wire.ControllerStatusEntity, err error) {
	v, err := resource.Look(h.Node, c)
	if err != nil {
		return out, err
	}
	var remotePorts int
	r := h.Monitor.Walk(v.Plan, v.Document.Root(), func(r *monitor.Reading) {
		if r.Component.Kind() == flow.KindRemoteGroup {
			for range v.Document.Members(r.Component.Info().ID) {
				remotePorts++
			}
		}
	})
	out.ControllerStatus = wire.ControllerStatus{
		ActiveThreadCount: r.Active, TerminatedThreadCount: r.Abandoned,
		Queued: wire.Count(r.Queued.Count) + " / " + wire.Size(r.Queued.Bytes), FlowFilesQueued: r.Queued.Count, BytesQueued: r.Queued.Bytes,
		RunningCount: r.Members.Running, StoppedCount: r.Members.Stopped, InvalidCount: r.Members.Invalid, DisabledCount: r.Members.Disabled,
		InactiveRemotePortCount: remotePorts,
	}
	return out, nil
}

// forecast draws a straight line through what the queue held five minutes ago and holds now.
func forecast(v resource.View, _ *rest.Call, c *flow.Connection) wire.ConnectionStatisticsEntity {
	const ahead = 3 * time.Minute
	r, limit := read(v, c), limitOf(v, c.ID)
	line := func(queued, growth, limit int64) (untilFull, next, percentNext int64) {
		perMilli := float64(growth) / float64(monitor.Window.Milliseconds())
		next = max(0, queued+int64(perMilli*float64(ahead.Milliseconds())))
		switch {
		case limit <= 0:
			return -1, next, -1
		case queued < limit && growth <= 0:
			untilFull = -1
		case queued < limit:
			untilFull = int64(min(float64(limit-queued)/perMilli, 1<<53))
		}
		return untilFull, next, monitor.Percent(next, limit)
	}
	s := wire.ConnectionStatisticsSnapshot{ID: c.ID, PredictionIntervalMillis: ahead.Milliseconds()}
	s.PredictedMillisUntilCountBackpressure, s.PredictedCountAtNextInterval, s.PredictedPercentCount =
		line(r.Queued.Count, r.Recent[engine.CountIn]-r.Recent[engine.CountOut], limit.Count)
	s.PredictedMillisUntilBytesBackpressure, s.PredictedBytesAtNextInterval, s.PredictedPercentBytes =
		line(r.Queued.Bytes, r.Recent[engine.BytesIn]-r.Recent[engine.BytesOut], limit.Bytes)
	return wire.ConnectionStatisticsEntity{
		ConnectionStatistics: wire.ConnectionStatistics{ID: c.ID, StatsLastRefreshed: clock(), AggregateSnapshot: s}, CanRead: canRead(v, c.ID),
	}
}
