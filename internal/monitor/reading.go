package monitor

import (
	"time"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
)

// RunStatus is the state that a processor or a port is shown in.
type RunStatus string

// The run statuses, by NiFi's names.
const (
	Running  RunStatus = "Running"
	Stopped  RunStatus = "Stopped"
	Invalid  RunStatus = "Invalid"
	Disabled RunStatus = "Disabled"
)

// Reading is what a component is doing at one instant. A group's sums all that is in it
// at any depth, except that its in and out are those of its own ports.
type Reading struct {
	Component flow.Component
	// Recent is of the last five minutes, and Total since the node started.
	Recent, Total engine.Figures
	Queued        store.Size
	// Held is the part of a connection's Queued that is in a merger's bins. The rest is
	// what counts for back pressure, and PercentFull is how near that is to the nearer limit.
	Held        store.Size
	PercentFull int64
	// Transferred is what recently entered a group's connections, plus what left them.
	Transferred store.Size
	// Condition counts one that is stopping as active, since clients wait for that to end.
	engine.Condition
	RunStatus RunStatus
	// Members counts a group's processors and ports.
	Members Members
}

// Members counts processors and ports by their [RunStatus].
type Members struct{ Running, Stopped, Invalid, Disabled int }

// Read returns the reading of one component.
func (m *Monitor) Read(p *plan.Plan, c flow.Component) *Reading {
	return m.Walk(p, c, func(*Reading) {})
}

// Walk is Read, and visits the reading of each component within, and at last of c itself.
// A group follows its members. A reading is valid only during its visit, and is added to
// its group's after it.
func (m *Monitor) Walk(p *plan.Plan, c flow.Component, visit func(*Reading)) *Reading {
	m.window.update(time.Now())
	r := new(Reading)
	m.walk(p, c, r, visit)
	return r
}

func (m *Monitor) walk(p *plan.Plan, c flow.Component, r *Reading, visit func(*Reading)) {
	*r = Reading{Component: c}
	id := c.Info().ID
	switch c.Kind() {
	case flow.KindGroup:
		member := new(Reading)
		for each := range p.Document.Members(id) {
			m.walk(p, each, member, visit)
			r.include(member)
		}
	case flow.KindConnection:
		m.window.read(id, r)
		r.Queued, r.Held = m.opts.Store.Queue(id).Size()
		if limits, waiting := p.Connections.Get(id), r.Queued.Minus(r.Held); waiting.Count > 0 {
			r.PercentFull = max(Percent(waiting.Count, limits.BackPressureCount), Percent(waiting.Bytes, limits.MaxBytes))
		}
	case flow.KindProcessor, flow.KindInputPort, flow.KindOutputPort, flow.KindFunnel, flow.KindService:
		m.window.read(id, r)
		if r.Condition = m.opts.Engine.Condition(id); r.Phase == engine.Stopping && c.Kind() != flow.KindService {
			r.Active = max(r.Active, 1)
		}
		if c.Kind() != flow.KindFunnel && c.Kind() != flow.KindService {
			r.RunStatus = m.runStatus(p, r)
		}
	}
	visit(r)
}

// Percent is at most 100, and 0 of nothing.
func Percent(part, whole int64) int64 {
	if whole <= 0 {
		return 0
	}
	return int64(min(100, float64(part)*100/float64(whole)))
}

func (m *Monitor) runStatus(p *plan.Plan, r *Reading) RunStatus {
	switch id, state := r.Component.Info().ID, flow.StateOf(r.Component); {
	case state == flow.Disabled:
		return Disabled
	case state == flow.Running && r.Phase == engine.Running:
		return Running
	case r.Active == 0 && (!p.Valid(id) || len(m.opts.Engine.ServiceProblems(p, id)) > 0):
		return Invalid
	case state == flow.Running:
		return Running
	}
	return Stopped
}

// summed is the figures of a processor or a group that count for the group around it.
var summed = []engine.Figure{
	engine.Tasks, engine.TaskNanos, engine.CommitNanos, engine.BytesRead, engine.BytesWritten,
	engine.CountReceived, engine.BytesReceived, engine.CountSent, engine.BytesSent, engine.Failed,
}

func (r *Reading) include(member *Reading) {
	var figures []engine.Figure
	switch f := &member.Recent; member.Component.Kind() {
	case flow.KindProcessor, flow.KindGroup:
		figures = summed
	case flow.KindInputPort:
		figures = []engine.Figure{engine.CountIn, engine.BytesIn}
	case flow.KindOutputPort:
		figures = []engine.Figure{engine.CountOut, engine.BytesOut}
	case flow.KindConnection:
		r.Transferred = r.Transferred.Plus(store.Size{Count: f[engine.CountIn] + f[engine.CountOut], Bytes: f[engine.BytesIn] + f[engine.BytesOut]})
	}
	for _, i := range figures {
		r.Recent[i] += member.Recent[i]
		r.Total[i] += member.Total[i]
	}
	r.Queued, r.Transferred = r.Queued.Plus(member.Queued), r.Transferred.Plus(member.Transferred)
	r.Active, r.Abandoned = r.Active+member.Active, r.Abandoned+member.Abandoned
	r.Members.include(member)
}

func (m *Members) include(r *Reading) {
	switch r.RunStatus {
	case Running:
		m.Running++
	case Stopped:
		m.Stopped++
	case Invalid:
		m.Invalid++
	case Disabled:
		m.Disabled++
	default:
		*m = Members{m.Running + r.Members.Running, m.Stopped + r.Members.Stopped, m.Invalid + r.Members.Invalid, m.Disabled + r.Members.Disabled}
	}
}
