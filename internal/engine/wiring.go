package engine

import (
	"context"
	"iter"
	"slices"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/treap"
)

// wiring is a plan with its links. It is immutable.
type wiring struct {
	plan  *plan.Plan
	links treap.Map[*link]
}

// site is where a unit builds its workers.
type site struct {
	*wiring
	// life ends when their work is to be cancelled.
	life context.Context
	// once has a processor run one time, whatever its schedule.
	once bool
}

// rewiring is the way from one wiring to the next.
type rewiring struct {
	*wiring
	// added is the links that are new, and replaced those whose place they take.
	added, replaced []*link
	removed         []*store.Queue
	// connections is the ids of all that were planned anew, and remain.
	connections []string
	// units may have something else to run, and held must stop before the change.
	units, held map[string]bool
}

// rewire changes nothing in the engine. before is nil for the first plan.
func (e *Engine) rewire(before *wiring, p *plan.Plan, newLink func(*plan.Plan, *plan.Connection) *link) *rewiring {
	r := &rewiring{wiring: &wiring{plan: p}, units: map[string]bool{}, held: map[string]bool{}}
	if before == nil {
		before = &wiring{}
		r.removed = slices.DeleteFunc(e.store.Queues(), func(q *store.Queue) bool { return p.Connections.Get(q.ID()) != nil })
	}
	r.links = before.links
	for id := range p.Replanned(before.plan) {
		before.addUnits(r.units, id)
		r.addUnits(r.units, id)
		old, mustHold := before.links.Get(id), true
		if c := p.Connections.Get(id); c != nil {
			r.connections = append(r.connections, id)
			l := newLink(p, c)
			if old != nil && old.alike(l) {
				continue
			}
			r.links, r.added = r.links.With(id, l), append(r.added, l)
			if old != nil {
				// A former source must stop now: removing the connection later would not wait for it.
				mustHold = old.SourceID != l.SourceID || old.Order != l.Order || old.volatile != l.volatile
				r.replaced = append(r.replaced, old)
			}
		} else if old != nil {
			r.links, r.removed = r.links.Without(id), append(r.removed, old.Queue)
		}
		if old != nil && mustHold {
			for _, user := range []string{id, old.SourceID, old.DestinationID} {
				r.held[before.unitOf(user)], r.units[before.unitOf(user)] = true, true
			}
		}
	}
	return r
}

// unitOf returns the id of the unit that runs a component: its own, or that of a
// group which runs as one.
func (w *wiring) unitOf(id string) string {
	c := w.plan.Document.Get(id)
	if c == nil || c.Kind() == flow.KindService || c.Kind() == flow.KindGroup {
		return id
	}
	switch g := w.plan.Groups.Get(c.Info().GroupID); {
	case g == nil:
	case g.Stateless != nil:
		return g.Stateless.ID
	case isPort(c) && isGated(g):
		return g.ID
	}
	return id
}

// addUnits adds the units whose blueprints a component can be part of.
func (w *wiring) addUnits(units map[string]bool, id string) {
	if w.plan == nil || w.plan.Document.Get(id) == nil {
		return
	}
	units[id] = true
	for g := range w.plan.Document.Lineage(w.plan.Document.Get(id).Info().GroupID) {
		if g.Engine == flow.EngineStateless || g.Concurrency != flow.Unbounded {
			units[g.ID] = true
		}
	}
}

func (w *wiring) find(connections iter.Seq[*flow.Connection]) (links []*link) {
	for c := range connections {
		links = append(links, w.links.Get(c.ID))
	}
	return links
}

func (w *wiring) incoming(id string) []*link { return w.find(w.plan.Document.Incoming(id)) }
func (w *wiring) outgoing(id string) []*link { return w.find(w.plan.Document.Outgoing(id)) }

// within returns the links of a group and of the groups inside it.
func (w *wiring) within(groupID string) []*link {
	return w.find(flow.Under[*flow.Connection](w.plan.Document, groupID))
}
