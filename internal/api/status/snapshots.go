package status

import (
	"cmp"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/monitor"
	"runnel.example/runnel/internal/store"
)

// RunStatus returns Running, Stopped, Invalid or Disabled for a processor or a port.
func RunStatus(v resource.View, c flow.Component) string { return string(read(v, c).RunStatus) }

// Processor returns a processor's status.
func Processor(v resource.View, p *flow.Processor) *wire.ProcessorStatus {
	s := processorSnapshot(v, p, read(v, p))
	return &wire.ProcessorStatus{GroupID: p.GroupID, ID: p.ID, Name: s.Name, RunStatus: s.RunStatus, StatsLastRefreshed: clock(), AggregateSnapshot: s}
}

// Connection returns a connection's status.
func Connection(v resource.View, c *flow.Connection) *wire.ConnectionStatus {
	s := connectionSnapshot(v, c, read(v, c))
	return &wire.ConnectionStatus{
		ID: c.ID, GroupID: c.GroupID, Name: s.Name, StatsLastRefreshed: clock(), AggregateSnapshot: s,
		SourceID: c.SourceID, SourceName: s.SourceName, DestinationID: c.DestinationID, DestinationName: s.DestinationName,
	}
}

// Port returns a port's status.
func Port(v resource.View, p *flow.Port) *wire.PortStatus {
	s := portSnapshot(v, p, read(v, p))
	return &wire.PortStatus{ID: p.ID, GroupID: p.GroupID, Name: s.Name, RunStatus: s.RunStatus, StatsLastRefreshed: clock(), AggregateSnapshot: s}
}

// Group returns a group's status. Only a recursive one lists the members.
func Group(v resource.View, g *flow.Group, recursive bool) *wire.ProcessGroupStatus {
	if recursive {
		return groupStatus(v, g, listAll)
	}
	return groupStatus(v, g, listNone)
}

// listing says which groups list their members.
type listing int

const (
	listNone listing = iota
	listMembers
	listAll
)

// groupStatus makes one pass, in which each group comes after its members.
func groupStatus(v resource.View, top *flow.Group, list listing) *wire.ProcessGroupStatus {
	open := map[string]*wire.ProcessGroupStatusSnapshot{}
	// snapshot returns nil for a group that lists nothing.
	snapshot := func(id string) *wire.ProcessGroupStatusSnapshot {
		if list == listNone || list == listMembers && id != top.ID {
			return nil
		}
		if open[id] == nil {
			open[id] = &wire.ProcessGroupStatusSnapshot{
				ConnectionStatusSnapshots: []wire.ConnectionStatusSnapshotEntity{}, ProcessorStatusSnapshots: []wire.ProcessorStatusSnapshotEntity{},
				ProcessGroupStatusSnapshots: []wire.ProcessGroupStatusSnapshotEntity{}, RemoteProcessGroupStatusSnapshots: []wire.RemoteProcessGroupStatusSnapshotEntity{},
				InputPortStatusSnapshots: []wire.PortStatusSnapshotEntity{}, OutputPortStatusSnapshots: []wire.PortStatusSnapshotEntity{},
			}
		}
		return open[id]
	}
	r := v.Node.Monitor.Walk(v.Plan, top, func(r *monitor.Reading) {
		meta := r.Component.Info()
		if parent := snapshot(meta.GroupID); parent == nil || meta.ID == top.ID {
			return
		} else if g, ok := r.Component.(*flow.Group); !ok {
			addMember(v, parent, r)
		} else {
			parent.ProcessGroupStatusSnapshots = append(parent.ProcessGroupStatusSnapshots, wire.ProcessGroupStatusSnapshotEntity{
				ID: g.ID, ProcessGroupStatusSnapshot: groupSnapshot(v, g, r, snapshot(g.ID)), CanRead: canRead(v, g.ID),
			})
		}
	})
	s := groupSnapshot(v, top, r, snapshot(top.ID))
	return &wire.ProcessGroupStatus{ID: top.ID, Name: s.Name, StatsLastRefreshed: clock(), AggregateSnapshot: s}
}

func addMember(v resource.View, s *wire.ProcessGroupStatusSnapshot, r *monitor.Reading) {
	switch c := r.Component.(type) {
	case *flow.Processor:
		s.ProcessorStatusSnapshots = append(s.ProcessorStatusSnapshots,
			wire.ProcessorStatusSnapshotEntity{ID: c.ID, ProcessorStatusSnapshot: processorSnapshot(v, c, r), CanRead: canRead(v, c.ID)})
	case *flow.Connection:
		s.ConnectionStatusSnapshots = append(s.ConnectionStatusSnapshots,
			wire.ConnectionStatusSnapshotEntity{ID: c.ID, ConnectionStatusSnapshot: connectionSnapshot(v, c, r), CanRead: canRead(v, c.ID)})
	case *flow.Port:
		ports := &s.InputPortStatusSnapshots
		if c.Output {
			ports = &s.OutputPortStatusSnapshots
		}
		*ports = append(*ports, wire.PortStatusSnapshotEntity{ID: c.ID, PortStatusSnapshot: portSnapshot(v, c, r), CanRead: canRead(v, c.ID)})
	case *flow.RemoteGroup:
		remote := &wire.RemoteProcessGroupStatusSnapshot{ID: c.ID, GroupID: c.GroupID, Name: nameOf(v, c), TransmissionStatus: "NotTransmitting", Exchange: exchange(&r.Recent)}
		if canRead(v, c.ID) {
			remote.TargetURI, _, _ = strings.Cut(c.TargetURIs, ",")
		}
		s.RemoteProcessGroupStatusSnapshots = append(s.RemoteProcessGroupStatusSnapshots,
			wire.RemoteProcessGroupStatusSnapshotEntity{ID: c.ID, RemoteProcessGroupStatusSnapshot: remote, CanRead: canRead(v, c.ID)})
	}
}

// groupSnapshot fills in the figures of s, which has the lists or is nil.
func groupSnapshot(v resource.View, g *flow.Group, r *monitor.Reading, s *wire.ProcessGroupStatusSnapshot) *wire.ProcessGroupStatusSnapshot {
	if s == nil {
		s = &wire.ProcessGroupStatusSnapshot{}
	}
	f, moved := &r.Recent, r.Transferred
	s.ID, s.Name = g.ID, nameOf(v, g)
	s.Traffic, s.Backlog, s.ContentUse, s.Exchange = traffic(f), backlog(r.Queued), contentUse(f), exchange(f)
	s.FlowFilesTransferred, s.BytesTransferred, s.Transferred = moved.Count, moved.Bytes, wire.CountAndSize(moved.Count, moved.Bytes)
	s.ActiveThreadCount, s.TerminatedThreadCount, s.ProcessingNanos = r.Active, r.Abandoned, f[engine.TaskNanos]
	s.ProcessingPerformanceStatus = wire.ProcessingPerformanceStatus{Identifier: g.ID, SessionCommitDuration: f[engine.CommitNanos]}
	if v.Groups.Get(g.ID).Stateless != nil {
		s.StatelessActiveThreadCount = r.Active
	}
	return s
}

func processorSnapshot(v resource.View, p *flow.Processor, r *monitor.Reading) *wire.ProcessorStatusSnapshot {
	f := &r.Recent
	s := &wire.ProcessorStatusSnapshot{
		ID: p.ID, GroupID: p.GroupID, Name: nameOf(v, p), Type: typeOf(v, p), RunStatus: string(r.RunStatus), ExecutionNode: string(p.ExecutionNode),
		ContentUse: contentUse(f), Traffic: traffic(f), ActiveThreadCount: r.Active, TerminatedThreadCount: r.Abandoned,
		TaskCount: f[engine.Tasks], TasksDurationNanos: f[engine.TaskNanos],
		Tasks: wire.Count(f[engine.Tasks]), TasksDuration: wire.Elapsed(time.Duration(f[engine.TaskNanos])),
	}
	if *f != (engine.Figures{}) {
		s.ProcessingPerformanceStatus = &wire.ProcessingPerformanceStatus{Identifier: p.ID, SessionCommitDuration: f[engine.CommitNanos]}
	}
	return s
}

func portSnapshot(v resource.View, p *flow.Port, r *monitor.Reading) *wire.PortStatusSnapshot {
	return &wire.PortStatusSnapshot{
		ID: p.ID, GroupID: p.GroupID, Name: nameOf(v, p), ActiveThreadCount: r.Active, Traffic: traffic(&r.Recent), RunStatus: string(r.RunStatus),
	}
}

func connectionSnapshot(v resource.View, c *flow.Connection, r *monitor.Reading) *wire.ConnectionStatusSnapshot {
	s := &wire.ConnectionStatusSnapshot{
		ID: c.ID, GroupID: c.GroupID, Name: nameOf(v, c), Traffic: traffic(&r.Recent), Backlog: backlog(r.Queued),
		FlowFileAvailability: "ACTIVE_QUEUE_EMPTY", LoadBalanceStatus: "LOAD_BALANCE_INACTIVE",
	}
	s.SourceName, s.DestinationName = endNames(v, c)
	limit := limitOf(v, c.ID)
	if limit.Count > 0 {
		s.PercentUseCount = new(monitor.Percent(r.Queued.Count, limit.Count))
	}
	if limit.Bytes > 0 {
		s.PercentUseBytes = new(monitor.Percent(r.Queued.Bytes, limit.Bytes))
	}
	if c.LoadBalance == flow.DoNotLoadBalance {
		s.LoadBalanceStatus = "LOAD_BALANCE_NOT_CONFIGURED"
	}
	if r.Queued.Count > 0 {
		switch ready, penaltyEnds := v.Node.Data.Queue(c.ID).Waiting(); {
		case ready == 0 && penaltyEnds > time.Now().UnixNano():
			s.FlowFileAvailability = "HEAD_OF_QUEUE_PENALIZED"
		case ready > 0 || penaltyEnds != 0:
			s.FlowFileAvailability = "FLOWFILE_AVAILABLE"
		}
	}
	return s
}

// nameOf gives the id in place of a name that the caller may not read.
func nameOf(v resource.View, c flow.Component) string {
	meta := c.Info()
	if !canRead(v, meta.ID) {
		return meta.ID
	}
	switch c := c.(type) {
	case *flow.Funnel:
		return cmp.Or(c.Name, "Funnel")
	case *flow.Connection:
		if c.Name == "" {
			return strings.Join(c.Relationships, ", ")
		}
	}
	return meta.Name
}

func endNames(v resource.View, c *flow.Connection) (source, destination string) {
	return nameOf(v, v.Document.Get(c.SourceID)), nameOf(v, v.Document.Get(c.DestinationID))
}

func typeOf(v resource.View, p *flow.Processor) string {
	if !canRead(v, p.ID) {
		return "Processor"
	}
	return component.ShortName(p.Type)
}

// limitOf returns where a connection's back pressure starts. A zero is off.
func limitOf(v resource.View, id string) store.Size {
	c := v.Connections.Get(id)
	return store.Size{Count: c.BackPressureCount, Bytes: c.MaxBytes}
}

func traffic(f *engine.Figures) wire.Traffic {
	return wire.Traffic{
		FlowFilesIn: f[engine.CountIn], BytesIn: f[engine.BytesIn], Input: wire.CountAndSize(f[engine.CountIn], f[engine.BytesIn]),
		FlowFilesOut: f[engine.CountOut], BytesOut: f[engine.BytesOut], Output: wire.CountAndSize(f[engine.CountOut], f[engine.BytesOut]),
	}
}

func contentUse(f *engine.Figures) wire.ContentUse {
	return wire.ContentUse{
		BytesRead: f[engine.BytesRead], Read: wire.Size(f[engine.BytesRead]),
		BytesWritten: f[engine.BytesWritten], Written: wire.Size(f[engine.BytesWritten]),
	}
}

func exchange(f *engine.Figures) wire.Exchange {
	return wire.Exchange{
		FlowFilesReceived: f[engine.CountReceived], BytesReceived: f[engine.BytesReceived],
		FlowFilesSent: f[engine.CountSent], BytesSent: f[engine.BytesSent],
		Received: wire.CountAndSize(f[engine.CountReceived], f[engine.BytesReceived]), Sent: wire.CountAndSize(f[engine.CountSent], f[engine.BytesSent]),
	}
}

func backlog(queued store.Size) wire.Backlog {
	return wire.Backlog{
		FlowFilesQueued: queued.Count, BytesQueued: queued.Bytes,
		Queued: wire.CountAndSize(queued.Count, queued.Bytes), QueuedCount: wire.Count(queued.Count), QueuedSize: wire.Size(queued.Bytes),
	}
}
