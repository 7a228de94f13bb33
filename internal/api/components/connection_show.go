package components

import (
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/status"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
)

// endTypes has the kinds that a connection can end at.
var endTypes = map[flow.Kind]string{
	flow.KindProcessor: "PROCESSOR", flow.KindFunnel: "FUNNEL",
	flow.KindInputPort: "INPUT_PORT", flow.KindOutputPort: "OUTPUT_PORT",
	flow.KindRemoteInputPort: "REMOTE_INPUT_PORT", flow.KindRemoteOutputPort: "REMOTE_OUTPUT_PORT",
}

func showConnection(v resource.View, c *flow.Connection, d detail) *wire.ConnectionEntity {
	source, destination := v.Document.Get(c.SourceID), v.Document.Get(c.DestinationID)
	e := &wire.ConnectionEntity{
		Entity: envelope(v, c, d), Bends: bendsOf(c), LabelIndex: c.LabelIndex, ZIndex: c.ZIndex,
		SourceID: c.SourceID, SourceGroupID: source.Info().GroupID, SourceType: endTypes[source.Kind()],
		DestinationID: c.DestinationID, DestinationGroupID: destination.Info().GroupID, DestinationType: endTypes[destination.Kind()],
	}
	if e.Permissions.CanRead {
		e.Component = describeConnection(v, c)
	}
	if d != deleted {
		e.Status = status.Connection(v, c)
	}
	return e
}

func bendsOf(c *flow.Connection) []wire.Position {
	bends := make([]wire.Position, len(c.Bends))
	for i, bend := range c.Bends {
		bends[i] = wire.Position(bend)
	}
	return bends
}

func describeConnection(v resource.View, c *flow.Connection) *wire.Connection {
	out := &wire.Connection{
		Component: resource.Component(c), Source: describeEnd(v, c.SourceID), Destination: describeEnd(v, c.DestinationID),
		Name: ifSet(c.Name), LabelIndex: &c.LabelIndex, ZIndex: &c.ZIndex, Bends: bendsOf(c),
		BackPressureObjectThreshold: &c.BackPressureCount, BackPressureDataSizeThreshold: &c.BackPressureSize,
		FlowFileExpiration: &c.Expiration, Prioritizers: wire.OrEmpty(c.Prioritizers),
		LoadBalanceStrategy: new(string(c.LoadBalance)), LoadBalancePartitionAttribute: ifSet(c.PartitionAttribute),
		LoadBalanceCompression: new(string(c.LoadBalanceCompression)), LoadBalanceStatus: "LOAD_BALANCE_NOT_CONFIGURED",
	}
	if c.LoadBalance != flow.DoNotLoadBalance {
		out.LoadBalanceStatus = "LOAD_BALANCE_INACTIVE" // one node has none to send to
	}
	if p, ok := v.Document.Get(c.SourceID).(*flow.Processor); ok {
		ways := waysOut(v.Snapshot, p)
		out.SelectedRelationships = ways.sorted(c.Relationships)
		if v.Allows(control.Component.Read(p.ID)) {
			out.AvailableRelationships = ways.names(v.Document)
		}
		retried := ways.set(p.Retried)
		for _, name := range out.SelectedRelationships {
			if retried[name] {
				out.RetriedRelationships = append(out.RetriedRelationships, name)
			}
		}
	}
	return out
}

func describeEnd(v resource.View, id string) *wire.Connectable {
	c := v.Document.Get(id)
	m := c.Info()
	end := &wire.Connectable{ID: id, VersionedComponentID: m.VersionedID, Type: endTypes[c.Kind()], GroupID: m.GroupID, Name: m.Name, Running: active(v, c), Comments: &m.Comments}
	switch c.(type) {
	case *flow.Funnel:
		end.Name, end.Running = "Funnel", true
	case *flow.Port:
		end.Comments = ifSet(m.Comments)
	case *flow.RemotePort:
		end.Comments, end.Transmitting, end.Exists = ifSet(m.Comments), new(false), new(false)
	}
	if !v.Allows(control.Component.Read(id)) {
		end.Name, end.Comments = id, nil
	}
	return end
}
