package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/journal"
)

// ErrOrphans means that a flow has no connection for data that is queued.
var ErrOrphans = errors.New("the flow lacks connections that hold data")

// connectionNames is the store's map from queue ids to what people call them. It
// lets a refusal name a connection that the new flow no longer has.
const connectionNames = "connections"

// signature is all that something running was made from. The document is
// immutable, so equal pointers mean equal components.
type signature []any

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
		s = append(s, l.Connection.Connection)
	}
	return s
}

// blueprint is something that should be running.
type blueprint struct {
	signature signature
	// build runs the OnStart hooks, and moves no data.
	build func(ctx context.Context) (*crew, error)
}

type running struct {
	signature signature
	crew      *crew
}

// crew is workers that start and stop together.
type crew struct {
	workers []*worker
	// begin and end, if set, run before the workers start and after they have stopped.
	begin, end func()
}

func (c *crew) start() {
	if c.begin != nil {
		c.begin()
	}
	for _, w := range c.workers {
		w.start()
	}
}

func (c *crew) stop() {
	stopAll(c.workers)
	if c.end != nil {
		c.end()
	}
}

// Apply makes the engine run a plan: its valid components whose state is running.
// What has not changed keeps running. If the plan has no connection for queued
// data, the flow runs on as it was. If a component fails to start, none that was
// to start does.
func (e *Engine) Apply(ctx context.Context, p *plan.Plan) error {
	e.changing.Lock()
	defer e.changing.Unlock()
	w := e.wire(p)
	wanted := e.blueprints(w)
	e.stopExcept(wanted)
	// Only now can nothing more enter the connections that are going away.
	if err := e.adoptQueues(w); err != nil {
		if e.plan == nil {
			return err
		}
		return errors.Join(err, e.startMissing(ctx, e.blueprints(e.wire(e.plan))))
	}
	e.mu.Lock()
	e.plan = p
	e.mu.Unlock()
	if err := e.reconcileServices(ctx, p); err != nil {
		return err
	}
	return e.startMissing(ctx, wanted)
}

func (e *Engine) stopExcept(wanted map[string]blueprint) {
	var stopping sync.WaitGroup
	for id, r := range e.running {
		if b, ok := wanted[id]; ok && slices.Equal(b.signature, r.signature) {
			continue
		}
		stopping.Go(r.crew.stop)
		e.mu.Lock()
		delete(e.running, id)
		e.mu.Unlock()
	}
	stopping.Wait()
}

func (e *Engine) startMissing(ctx context.Context, wanted map[string]blueprint) error {
	built := map[string]*running{}
	for _, id := range slices.Sorted(maps.Keys(wanted)) {
		if e.running[id] != nil {
			continue
		}
		c, err := wanted[id].build(ctx)
		if err != nil {
			for _, r := range built {
				r.crew.stop()
			}
			return err
		}
		built[id] = &running{signature: wanted[id].signature, crew: c}
	}
	e.mu.Lock()
	maps.Copy(e.running, built)
	e.mu.Unlock()
	for _, r := range built {
		r.crew.start()
	}
	return nil
}

// adoptQueues gives the store's queues their new settings and watchers.
func (e *Engine) adoptQueues(w *wiring) error {
	// What has left a connection must not come back to it after a crash.
	if err := e.store.Sync(context.Background()); err != nil {
		return err
	}
	names := e.store.State(connectionNames).Copy()
	var orphans []string
	for _, q := range e.store.Queues() {
		if size, _ := q.Size(); size.Count > 0 && w.links[q.ID()] == nil {
			orphans = append(orphans, fmt.Sprintf("%q (%d FlowFiles, id %s)", names[q.ID()], size.Count, q.ID()))
		}
	}
	if len(orphans) > 0 {
		return fmt.Errorf("%w: %s", ErrOrphans, strings.Join(orphans, ", "))
	}

	var configs []store.QueueConfig
	var renamed []journal.StateChange
	for id, l := range w.links {
		configs = append(configs, store.QueueConfig{Queue: l.Queue, Order: l.Order, Volatile: w.plan.Groups[l.GroupID].Stateless != nil})
		if path := w.plan.Document.Path(id); names[id] != path {
			renamed = append(renamed, journal.StateChange{Map: connectionNames, Key: id, Value: path})
		}
		delete(names, id)
	}
	for id := range names {
		renamed = append(renamed, journal.StateChange{Map: connectionNames, Key: id, Deleted: true})
	}
	if err := e.store.Configure(configs...); err != nil {
		return err
	}
	for _, l := range w.links {
		l.Queue.Watch(l)
	}
	if len(renamed) == 0 {
		return nil
	}
	txn := e.store.NewTxn(&store.Actor{ID: w.plan.Document.Root().ID})
	defer txn.Close()
	_, err := txn.Commit(store.Change{State: renamed})
	return err
}

// blueprints returns what a plan wants running, by the id of a component or of
// the group that runs as one.
func (e *Engine) blueprints(w *wiring) map[string]blueprint {
	p, wanted := w.plan, map[string]blueprint{}
	members := map[*plan.Group][]flow.Component{}
	broken := map[string]bool{} // stateless groups in which every run would fail
	for c := range p.Document.Components() {
		id, group := c.Info().ID, p.Groups[c.Info().GroupID]
		switch l := w.links[id]; {
		case l != nil && l.MaxAge > 0 && group.Stateless == nil:
			wanted[id] = blueprint{signature{c}, func(context.Context) (*crew, error) { return e.sweeper(l), nil }}
		case !w.runs(c):
			if c.Kind() == flow.KindProcessor && group.Stateless != nil && p.HasInput(id) {
				broken[group.Stateless.ID] = true
			}
		case group.Stateless != nil:
			outermost := p.Groups[group.Stateless.ID]
			members[outermost] = append(members[outermost], c)
		case isPort(c) && isGated(group):
			members[group] = append(members[group], c)
		default:
			wanted[id] = blueprint{w.signature(c), func(ctx context.Context) (*crew, error) {
				k, err := e.newWorker(ctx, w, c, nil)
				return &crew{workers: []*worker{k}}, err
			}}
		}
	}
	for group, components := range members {
		if broken[group.ID] {
			continue
		}
		build := e.newGate
		if group.Stateless != nil {
			build = e.newStateless
		}
		s := signature{}.withLinks(w.within(group.ID))
		for _, c := range components {
			s = append(s, w.signature(c)...)
		}
		wanted[group.ID] = blueprint{s, func(ctx context.Context) (*crew, error) { return build(ctx, w, group, components) }}
	}
	return wanted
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
		disabled := func(s *plan.Service) bool { return s.State == flow.Disabled }
		return c.State == flow.Running && w.plan.Valid(id) && !slices.ContainsFunc(w.plan.Processors[id].AllServices(), disabled)
	case *flow.Port:
		return c.State == flow.Running && w.plan.Valid(id) && len(w.outgoing(id)) > 0
	case *flow.Funnel:
		return len(w.outgoing(id)) > 0
	}
	return false
}

func (w *wiring) signature(c flow.Component) signature {
	id := c.Info().ID
	s := signature{c}.withLinks(w.incoming(id)).withLinks(w.outgoing(id))
	if p := w.plan.Processors[id]; p != nil {
		s = s.withExtension(c, &p.Extension)
	}
	for g := range w.plan.Document.Lineage(c.Info().GroupID) {
		s = append(s, g.Name, g.Concurrency, g.OutboundPolicy, g.Engine, g.StatelessTimeout, g.LossTolerant)
	}
	return s
}

func (e *Engine) sweeper(l *link) *crew {
	var done sync.WaitGroup
	stop := make(chan struct{})
	return &crew{
		begin: func() { done.Go(func() { e.sweep(l, stop) }) },
		end:   func() { close(stop); done.Wait() },
	}
}
