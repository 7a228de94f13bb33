package engine

import (
	"maps"
	"slices"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// Forecast is the ids of the processors, ports and services that a change would start, restart
// and stop, and of the groups among those that run as one.
type Forecast struct{ Starts, Restarts, Stops []string }

// Forecast says what a change to a plan would do to what runs now.
func (e *Engine) Forecast(p *plan.Plan) (f Forecast) {
	before := e.current.Load()
	r := e.rehearse(before, p)
	for _, id := range slices.Sorted(maps.Keys(r.units)) {
		switch was, is := e.blueprint(before, id), e.blueprint(r.wiring, id); {
		case !was.isOperated() && !is.isOperated():
		case was == nil:
			f.Starts = append(f.Starts, id)
		case is == nil:
			f.Stops = append(f.Stops, id)
		case r.held[id] || !was.signature.equal(is.signature):
			f.Restarts = append(f.Restarts, id)
		}
	}
	return f
}

// isOperated reports whether there is a blueprint, of something that people start and stop.
func (b *blueprint) isOperated() bool {
	return b != nil && b.component.Kind() != flow.KindFunnel && b.component.Kind() != flow.KindConnection
}

// rehearse is rewire for a plan that may never run. A connection that is new gets no queue.
func (e *Engine) rehearse(before *wiring, p *plan.Plan) *rewiring {
	return e.rewire(before, p, func(p *plan.Plan, c *plan.Connection) *link {
		if before == nil || before.links.Get(c.ID) == nil {
			return &link{Connection: c}
		}
		return e.newLink(p, c)
	})
}
