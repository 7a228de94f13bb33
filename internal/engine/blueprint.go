package engine

import (
	"context"
	"maps"
	"slices"
	"sync"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// blueprint is something that should be running.
type blueprint struct {
	wiring    *wiring
	component flow.Component
	signature signature
	// build runs the OnStart hooks, and moves no data.
	build func(context.Context, site) (*crew, error)
	// launch, if set, starts it together with others or not at all.
	launch *launch
	once   bool
}

// signature is all that something running was made from.
type signature []any

func (s signature) equal(other signature) bool {
	return slices.EqualFunc(s, other, func(a, b any) bool {
		was, _ := a.(flow.Component)
		is, _ := b.(flow.Component)
		return a == b || was != nil && flow.RunsAlike(was, is)
	})
}

func (s signature) withExtension(c flow.Component, e *plan.Extension) signature {
	s = append(s, c)
	for _, name := range slices.Sorted(maps.Keys(e.Parameters)) {
		s = append(s, e.Parameters[name])
	}
	for _, ref := range slices.Sorted(maps.Keys(e.Services)) {
		s = s.withExtension(e.Services[ref].Service, &e.Services[ref].Extension)
	}
	return s
}

func (s signature) withLinks(links []*link) signature {
	for _, l := range links {
		s = append(s, &l.Outlet) // a link is a flow.Component too, but more than that must match
	}
	return s
}

func (w *wiring) signature(c flow.Component) signature {
	id := c.Info().ID
	s := signature{c}.withLinks(w.incoming(id)).withLinks(w.outgoing(id))
	if p := w.plan.Processors.Get(id); p != nil {
		s = s.withExtension(c, &p.Extension)
	}
	for g := range w.plan.Document.Lineage(c.Info().GroupID) {
		s = append(s, g.Concurrency, g.OutboundPolicy, g.Engine, g.StatelessTimeout, g.LossTolerant)
	}
	return s
}

// blueprint returns what a unit should run, or nil.
func (e *Engine) blueprint(w *wiring, id string) *blueprint {
	c := w.plan.Document.Get(id)
	if c == nil || w.unitOf(id) != id {
		return nil
	}
	b := &blueprint{wiring: w, component: c}
	switch c.Kind() {
	case flow.KindGroup:
		e.planGroup(b, w.plan.Groups.Get(id))
	case flow.KindService:
		if s := w.plan.Services.Get(id); w.enabled(s) && w.servicesEnabled(&s.Extension) {
			b.signature = serviceSignature(s)
			b.build = func(ctx context.Context, _ site) (*crew, error) { return e.newService(ctx, s) }
		}
	case flow.KindConnection:
		if l := w.links.Get(id); l.MaxAge > 0 {
			b.signature = signature{}.withLinks([]*link{l})
			b.build = func(context.Context, site) (*crew, error) { return e.sweeper(l), nil }
		}
	default:
		if w.runs(c) {
			b.signature, b.build = w.signature(c), e.lone(c)
		}
	}
	if b.build == nil {
		return nil
	}
	return b
}

// lone builds a crew of one worker.
func (e *Engine) lone(c flow.Component) func(context.Context, site) (*crew, error) {
	return func(ctx context.Context, at site) (*crew, error) {
		workers, err := e.newWorkers(ctx, at, []flow.Component{c}, nil)
		return &crew{workers: workers}, err
	}
}

// planGroup fills in the blueprint of a group that runs as one, if it is to run.
func (e *Engine) planGroup(b *blueprint, g *plan.Group) {
	w, doc := b.wiring, b.wiring.plan.Document
	candidates, build := doc.Members(g.ID), e.newGate
	switch {
	case g.Stateless != nil && g.Stateless.ID == g.ID:
		candidates, build = doc.Descendants(g.ID), e.newStateless
	case !isGated(g):
		return
	}
	var members []flow.Component
	for c := range candidates {
		switch id := c.Info().ID; {
		case w.unitOf(id) != g.ID:
		case w.runs(c):
			members, b.signature = append(members, c), append(b.signature, w.signature(c)...)
		case c.Kind() == flow.KindProcessor && w.plan.HasInput(id):
			return // every run of the stateless group would fail
		}
	}
	if len(members) > 0 {
		b.signature = append(b.signature.withLinks(w.within(g.ID)), g.Name)
		b.build = func(ctx context.Context, at site) (*crew, error) { return build(ctx, at, g, members) }
	}
}

func isPort(c flow.Component) bool {
	_, ok := c.(*flow.Port)
	return ok
}

// runs reports whether a component should have a worker.
func (w *wiring) runs(c flow.Component) bool {
	id := c.Info().ID
	switch c := c.(type) {
	case *flow.Processor:
		return c.State == flow.Running && w.canRun(id)
	case *flow.Port:
		return c.State == flow.Running && w.plan.Valid(id) && len(w.outgoing(id)) > 0
	case *flow.Funnel:
		return len(w.outgoing(id)) > 0
	}
	return false
}

func (w *wiring) canRun(processorID string) bool {
	return w.plan.Valid(processorID) && w.servicesEnabled(w.plan.Extension(processorID))
}

func (w *wiring) enabled(s *plan.Service) bool { return s.State != flow.Disabled && w.plan.Valid(s.ID) }

func (w *wiring) servicesEnabled(x *plan.Extension) bool {
	return !slices.ContainsFunc(x.AllServices(), func(s *plan.Service) bool { return !w.enabled(s) })
}

func (e *Engine) sweeper(l *link) *crew {
	var done sync.WaitGroup
	stop := make(chan struct{})
	return &crew{
		begin: func() { done.Go(func() { e.sweep(l, stop) }) },
		end:   func() { close(stop); done.Wait() },
	}
}
