package components

import (
	"maps"
	"math"
	"slices"
	"strings"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

var prioritizers = []string{flow.FirstInFirstOut, flow.NewestFirst, flow.OldestFirst, flow.PriorityAttribute}

func connections(n *node.Node) family[*flow.Connection, wire.ConnectionEntity] {
	return family[*flow.Connection, wire.ConnectionEntity]{
		n: n, kind: flow.KindConnection, noun: "a connection", show: showConnection, blank: newConnection, apply: applyConnection,
		head: func(e *wire.ConnectionEntity) head {
			if e.Component == nil {
				return head{}
			}
			return head{revision: e.Revision, component: &e.Component.Component}
		},
	}
}

// Connect returns a handler that creates a connection whatever runs.
func Connect(n *node.Node) func(*rest.Call, *wire.ConnectionEntity) (*wire.ConnectionEntity, error) {
	f := connections(n)
	f.apply = ConfigureConnection
	return f.create
}

func registerConnections(r *rest.Router, n *node.Node) {
	f := connections(n)
	f.register(r)
	rest.Get(r, "/process-groups/{id}/connections", "List a group's connections.", func(call *rest.Call) (wire.ConnectionsEntity, error) {
		list, err := f.list(call, false)
		return wire.ConnectionsEntity{Connections: list}, err
	})
	rest.Get(r, "/flow/prioritizers", "List the orders that a queue can have.", func(call *rest.Call) (reply wire.PrioritizerTypesEntity, err error) {
		bundle := wire.Bundle{Group: "org.apache.nifi", Artifact: "nifi-framework-nar", Version: plan.ReferenceVersion}
		for _, name := range prioritizers {
			reply.PrioritizerTypes = append(reply.PrioritizerTypes, wire.PrioritizerType{Type: name, Bundle: bundle, Tags: []string{}})
		}
		_, err = resource.Look(n, call)
		return reply, err
	})
}

func newConnection(v resource.View, parent *flow.Group, e *wire.ConnectionEntity) (c *flow.Connection, err error) {
	c = flow.NewConnection(parent)
	c.LabelIndex = 1
	if c.SourceID, err = findEnd(v, "source", e.Component.Source); err == nil {
		c.DestinationID, err = findEnd(v, "destination", e.Component.Destination)
	}
	return c, err
}

// findEnd leaves it to the door whether the end is in a group that the connection can reach.
func findEnd(v resource.View, role string, end *wire.Connectable) (id string, err error) {
	if end == nil || end.ID == "" {
		return "", refusal.Invalid.Errorf("the %s needs an id", role)
	}
	types := slices.Sorted(maps.Values(endTypes))
	switch c := v.Document.Get(end.ID); {
	case end.Type != "" && !slices.Contains(types, end.Type):
		return "", refusal.Invalid.Errorf("the type of the %s must be one of %s", role, strings.Join(types, ", "))
	case c == nil || endTypes[c.Kind()] == "":
		return "", refusal.NotFound.Errorf("the %s, %.100s, is no processor, port or funnel of the flow", role, end.ID)
	}
	return end.ID, nil
}

func applyConnection(v resource.View, c *flow.Connection, e *wire.ConnectionEntity) (*flow.Document, error) {
	req := e.Component
	was, _ := v.Document.Get(c.ID).(*flow.Connection)
	if was == nil && req.Source.Type == "" || req.Destination != nil && req.Destination.Type == "" {
		return nil, refusal.Invalid.Errorf("each end of a connection needs an id and a type")
	}
	doc, err := ConfigureConnection(v, c, e)
	if err != nil {
		return nil, err
	}
	return doc, checkCanRewire(v, was, c, req)
}

// ConfigureConnection returns the flow after a request, whatever runs. It changes c, which must be a copy.
func ConfigureConnection(v resource.View, c *flow.Connection, e *wire.ConnectionEntity) (_ *flow.Document, err error) {
	req, doc := e.Component, v.Document
	if req.Source != nil && req.Source.ID != c.SourceID {
		return nil, refusal.Conflict.Errorf("the source of a connection cannot be changed; make a new connection")
	}
	if req.Destination != nil {
		if c.DestinationID, err = findEnd(v, "destination", req.Destination); err != nil {
			return nil, err
		}
	}
	var set patch
	set.queue(c, req)
	set.drawing(c, req)
	source := doc.Get(c.SourceID)
	if p, ok := source.(*flow.Processor); ok && (doc.Get(c.ID) == nil || req.SelectedRelationships != nil) {
		ways := waysOut(v.Snapshot, p)
		set.relationships(doc, c, ways, req.SelectedRelationships)
		doc = doc.With(ways.connecting(c.Relationships))
	}
	switch {
	case set.err != nil:
		return nil, set.err
	case source.Kind() == flow.KindFunnel && c.SourceID == c.DestinationID:
		return nil, refusal.Invalid.Errorf("a funnel cannot be connected to itself")
	}
	return doc.With(c), nil
}

func (set *patch) queue(c *flow.Connection, req *wire.Connection) {
	number(set, "backPressureObjectThreshold", &c.BackPressureCount, req.BackPressureObjectThreshold, 0, math.MaxInt64)
	set.dataSize("backPressureDataSizeThreshold", &c.BackPressureSize, req.BackPressureDataSizeThreshold)
	set.duration("flowFileExpiration", &c.Expiration, req.FlowFileExpiration)
	if req.Prioritizers != nil && !slices.Equal(req.Prioritizers, c.Prioritizers) {
		c.Prioritizers = nil
		for _, name := range req.Prioritizers {
			if !slices.Contains(prioritizers, name) {
				set.fail(refusal.Conflict.Errorf("there is no prioritizer %.200q; /flow/prioritizers lists them", name))
			} else if !slices.Contains(c.Prioritizers, name) {
				c.Prioritizers = append(c.Prioritizers, name)
			}
		}
	}
	choose(set, "loadBalanceStrategy", &c.LoadBalance, req.LoadBalanceStrategy, c.LoadBalance.Choices())
	choose(set, "loadBalanceCompression", &c.LoadBalanceCompression, req.LoadBalanceCompression, c.LoadBalanceCompression.Choices())
	set.text("loadBalancePartitionAttribute", &c.PartitionAttribute, req.LoadBalancePartitionAttribute, maxName)
	if (req.LoadBalanceStrategy != nil || req.LoadBalancePartitionAttribute != nil) && c.LoadBalance == flow.PartitionByAttribute && c.PartitionAttribute == "" {
		set.refuse("PARTITION_BY_ATTRIBUTE needs a loadBalancePartitionAttribute")
	}
}

func (set *patch) drawing(c *flow.Connection, req *wire.Connection) {
	set.text("name", &c.Name, req.Name, maxName)
	number(set, "labelIndex", &c.LabelIndex, req.LabelIndex, 0, math.MaxInt32)
	resource.Set(&c.ZIndex, req.ZIndex)
	if req.Bends != nil && set.count("bends", len(req.Bends)) {
		c.Bends = nil
		for _, bend := range req.Bends {
			c.Bends = append(c.Bends, flow.Point(bend))
		}
	}
}

func (set *patch) relationships(doc *flow.Document, c *flow.Connection, ways ways, requested []string) {
	if len(requested) == 0 {
		reason := refusal.Invalid
		if doc.Get(c.ID) == nil {
			reason = refusal.Conflict // as in NiFi
		}
		set.fail(reason.Errorf("a connection from a processor needs at least one of its relationships in selectedRelationships"))
	}
	if slices.Equal(ways.sorted(requested), ways.sorted(c.Relationships)) {
		return
	}
	set.names("selectedRelationships", &c.Relationships, requested)
	for _, name := range c.Relationships {
		if set.err == nil && !ways.possible(name) {
			set.refuse("the source has no relationship %q%s", name, flow.Hint(name, ways.names(doc)))
		}
	}
}

// checkCanRewire has NiFi's rules for connections whose ends are at work. was is nil for a new one.
func checkCanRewire(v resource.View, was, is *flow.Connection, req *wire.Connection) error {
	rewires := was == nil || was.DestinationID != is.DestinationID || !slices.Equal(was.Relationships, is.Relationships)
	if g := statelessAround(v, is.GroupID); rewires && g != nil && statelessRuns(v, g) {
		return refusal.Conflict.Errorf("cannot connect: the stateless %s is running; stop it first", v.NameOf(g))
	}
	if was == nil {
		return nil
	}
	configures := req.Name != nil || req.Destination != nil || req.SelectedRelationships != nil || req.Prioritizers != nil ||
		req.BackPressureObjectThreshold != nil || req.BackPressureDataSizeThreshold != nil || req.FlowFileExpiration != nil
	if destination := v.Document.Get(was.DestinationID); configures && destination.Kind() != flow.KindInputPort {
		if err := checkAtRest(v, destination, "configure a connection"); err != nil {
			return refusal.Invalid.Wrap(err) // NiFi has 400 for this one
		}
	}
	if !slices.Equal(was.Relationships, is.Relationships) {
		return checkAtRest(v, v.Document.Get(was.SourceID), "change a connection's relationships")
	}
	return nil
}
