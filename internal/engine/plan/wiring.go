package plan

import (
	"maps"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store/lane"
)

// Connection is a planned connection. A limit of zero is off.
type Connection struct {
	*flow.Connection
	MaxBytes int64
	MaxAge   time.Duration
	Order    lane.Order
}

var prioritizers = map[string]lane.Order{
	flow.FirstInFirstOut: lane.FirstInFirstOut, flow.OldestFirst: lane.OldestFirst,
	flow.NewestFirst: lane.NewestFirst, flow.PriorityAttribute: lane.PriorityAttribute,
}

func (p *Plan) addConnection(c *flow.Connection) {
	planned := &Connection{Connection: c, MaxAge: p.duration(c, "expiration", c.Expiration)}
	p.Connections = p.Connections.With(c.ID, planned)
	var err error
	if planned.MaxBytes, err = component.ParseDataSize(c.BackPressureSize); err != nil {
		p.report(c, component.Invalid, "back pressure size: %v", err)
	}
	for _, name := range c.Prioritizers {
		order, ok := prioritizers[name]
		if !ok {
			p.report(c, component.UnknownType, "unknown prioritizer %s%s", name, flow.Hint(name, slices.Sorted(maps.Keys(prioritizers))))
		}
		planned.Order += order
	}
}

// Group is a planned process group.
type Group struct {
	*flow.Group
	// Stateless is the outermost stateless group that holds this one or is it, or nil.
	Stateless *flow.Group
	Timeout   time.Duration
	// Tolerant is whether it, or a group above it, is loss-tolerant.
	Tolerant bool
}

func (p *Plan) addGroup(c *flow.Group) {
	planned := &Group{Group: c}
	p.Groups = p.Groups.With(c.ID, planned)
	for g := range p.Document.Lineage(c.ID) {
		planned.Tolerant = planned.Tolerant || g.LossTolerant
		if g.Engine == flow.EngineStateless {
			planned.Stateless = g
		}
	}
	if planned.Stateless == c {
		planned.Timeout = p.duration(c, "stateless timeout", c.StatelessTimeout)
	}
	if planned.Stateless != nil {
		for processor := range flow.In[*flow.Processor](p.Document, c.ID) {
			if processor.State == flow.Disabled && p.HasInput(processor.ID) {
				p.report(c, component.Invalid, "a stateless group runs only as a whole, and %q is disabled", processor.Name)
			}
		}
	}
	if len(c.Variables) > 0 {
		p.report(c, component.Unsupported, "not supported: variables (%s); make them parameters", strings.Join(slices.Sorted(maps.Keys(c.Variables)), ", "))
	}
}

func (p *Plan) checkPort(c *flow.Port) {
	if c.AllowRemoteAccess {
		p.report(c, component.Unsupported, "not supported: remote access to a port")
		return
	}
	leads := false
	for range p.Document.Outgoing(c.ID) {
		leads = true
	}
	// The ports of the outermost group lead to wherever the flow is imported.
	outermost := c.GroupID == p.Document.Root().ID
	if !p.HasInput(c.ID) && (c.Output || !outermost) {
		p.report(c, component.Invalid, "the port has no incoming connection")
	}
	if !leads && (!c.Output || !outermost) {
		p.report(c, component.Invalid, "the port has no outgoing connection")
	}
}
