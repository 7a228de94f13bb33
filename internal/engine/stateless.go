package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
)

// readAhead is how many inputs one run of a stateless group takes to fill its bins.
const readAhead = 10_000

var errFailurePort = errors.New("a FlowFile reached a failure port")

// stateless runs a group whose every input succeeds or fails as a whole.
//
// Its processors are ordinary workers on volatile queues. A run starts when a
// feeder (a source, or an input port) puts one input in, and lasts until the
// workers are quiet. While bins hold part of it, the run takes more input, up to
// readAhead, and then flushes them. Then one commit drops the inputs, moves what
// waits at the output ports out of the group, and stores the state; after it the
// sources are acknowledged. A run that fails is swept away, and its inputs are
// where they were.
type stateless struct {
	*plan.Group
	engine   *Engine
	activity *activity
	deferred session.Deferred
	failed   chan error

	queues  []*store.Queue
	exits   []exit
	outputs []*link // out of the group
	feeders []*worker
	// build makes the other workers, which start anew after a failed run.
	build func(ctx context.Context) ([]*worker, error)

	mu      sync.Mutex // held for a run
	workers []*worker
	// ahead is how many inputs a run may take. It halves when a run fails, which
	// parts the input at fault from the others.
	ahead int
	// boundary takes the run's inputs from outside, and commits its result.
	boundary *session.Session
	actor    *store.Actor
}

// exit is an output port of the group.
type exit struct {
	inputs  []*link
	route   session.Route
	failure bool
	meter   *meter
}

// passed counts what has left by the port, which has no worker to do so.
func (x *exit) passed(size store.Size) {
	if copies := int64(len(x.route.Outlets)); size.Count > 0 {
		f := trafficFigures(size, store.Size{Count: copies * size.Count, Bytes: copies * size.Bytes})
		x.meter.add(&f)
	}
}

func (e *Engine) newStateless(ctx context.Context, w site, group *plan.Group, members []flow.Component) (*crew, error) {
	g := &stateless{
		Group: group, engine: e, activity: newActivity(), failed: make(chan error, 1), ahead: readAhead,
		queues: queuesOf(w.within(group.ID)), actor: &store.Actor{ID: group.ID, Name: group.Name, Type: "Stateless Group"},
	}
	var feeders, inner []flow.Component
	var exits []*node
	for _, c := range upstreamFirst(w.plan.Document, members, func(c flow.Component) string { return c.Info().ID }) {
		id := c.Info().ID
		switch port, _ := c.(*flow.Port); {
		case port != nil && port.GroupID == group.ID && port.Output:
			g.exits = append(g.exits, exit{w.incoming(id), routeTo(w.outgoing(id)), port.Function == flow.PortFailure, &e.node(id).meter})
			g.outputs, exits = append(g.outputs, w.outgoing(id)...), append(exits, e.node(id))
		case port != nil && port.GroupID == group.ID, c.Kind() == flow.KindProcessor && !w.plan.HasInput(id):
			feeders = append(feeders, c)
		default:
			inner = append(inner, c)
		}
	}
	g.build = func(ctx context.Context) ([]*worker, error) { return e.newWorkers(ctx, w, inner, g) }
	var err error
	if g.feeders, err = e.newWorkers(ctx, w, feeders, g); err != nil {
		return nil, err
	}
	if g.workers, err = g.build(ctx); err != nil {
		stopAll(g.feeders)
		return nil, err
	}
	for _, k := range g.feeders {
		if k.instance == nil {
			k.step = g.admit
		}
	}
	g.boundary = session.New(&session.Wiring{
		Store: e.store, Actor: g.actor, Log: e.logger(group.Group, nil), Committed: func(*session.Totals) {},
	})
	begin := func() {
		for _, n := range exits {
			n.attach(g)
		}
		g.startWorkers()
	}
	end := func() {
		g.end()
		for _, n := range exits {
			n.detach(g)
		}
	}
	return &crew{workers: g.feeders, begin: begin, end: end}, nil
}

func (g *stateless) startWorkers() {
	for _, k := range g.workers {
		k.start()
	}
}

func (g *stateless) end() {
	g.mu.Lock()
	defer g.mu.Unlock()
	stopAll(g.workers)
	g.boundary.Close()
}

func (g *stateless) inputReady() {}

func (g *stateless) roomFreed() {
	for _, k := range g.feeders {
		k.roomFreed()
	}
}

// fail ends the current run.
func (g *stateless) fail(err error) {
	select {
	case g.failed <- err:
	default:
	}
}

// admit is the step of an input port. The inputs stay in their queue, and clones
// go through the group.
func (g *stateless) admit(c *consumer) (worked bool, err error) {
	err = g.run(c.ctx, func(bool) (bool, error) {
		c.turn++
		for i := range c.inputs {
			l := c.inputs[(c.turn+i)%len(c.inputs)]
			took, err := g.boundary.Take(l.Queue, store.Size{Count: 1, Bytes: 1})
			if err != nil {
				return false, err
			}
			if took.Count > 0 {
				worked = true
				return true, g.copyIn(c, l)
			}
		}
		return false, nil
	})
	return worked, err
}

func (g *stateless) copyIn(c *consumer, from *link) error {
	input := g.boundary.Input(g.boundary.Inputs() - 1)
	if from.expired(input.File.Entered, c.started.UnixNano()) {
		from.destination.stats.expire(1)
		return nil // the run drops it with its other inputs
	}
	if err := errors.Join(g.boundary.WaitForInput(c.ctx), g.boundary.WaitForSource(c.ctx, &from.source.pending)); err != nil {
		return err
	}
	if err := errors.Join(c.session.ForwardCopy(input, &c.wiring.Routes[0]), c.session.EndUnit()); err != nil {
		return err
	}
	return c.commit()
}

// run is one run of the group. feed puts one input in, if there is one.
func (g *stateless) run(ctx context.Context, feed func(first bool) (bool, error)) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.restart(ctx); err != nil {
		return err
	}
	if g.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, g.Timeout, fmt.Errorf("it took longer than %s", g.StatelessTimeout))
		defer cancel()
	}
	g.boundary.Begin(time.Now())
	err := g.drive(ctx, feed)
	if err == nil {
		err = g.succeed()
	}
	if err == nil {
		g.ahead = min(2*g.ahead, readAhead)
		return nil
	}
	if inputs := g.boundary.Inputs(); inputs > 1 && !errors.Is(err, errFailurePort) {
		g.ahead = inputs / 2
	}
	return g.sweep(err)
}

// restart replaces the workers that a failed run stopped.
func (g *stateless) restart(ctx context.Context) (err error) {
	if len(g.workers) > 0 {
		return nil
	}
	// The edit that stops the group may also have ended a service that they wait for.
	ctx, cancel := g.feeders[0].untilHalted(ctx)
	defer cancel()
	if g.workers, err = g.build(ctx); err != nil {
		return err
	}
	g.startWorkers()
	return nil
}

// drive returns once the input has gone as far as it can.
func (g *stateless) drive(ctx context.Context, feed func(first bool) (bool, error)) error {
	// Half of the time is left for the flushing and what follows it.
	enough := time.Now().Add(g.Timeout / 2)
	for inputs := 0; inputs == 0 || inputs < g.ahead && (g.Timeout == 0 || time.Now().Before(enough)); inputs++ {
		fed, err := feed(inputs == 0)
		if err == nil {
			err = awaitQuiet(ctx, g.activity, g.failed)
		}
		if err != nil {
			return err
		}
		if g.reachedFailure() != nil {
			return errFailurePort
		}
		if !fed || !g.holding() {
			break
		}
	}
	return flushBins(ctx, g.activity, g.failed, g.workers)
}

func (g *stateless) holding() bool {
	return slices.ContainsFunc(g.workers, func(k *worker) bool { return k.holding.Load() })
}

// succeed commits a run whose FlowFiles have all ended or reached an output port.
func (g *stateless) succeed() error {
	if g.reachedFailure() != nil {
		return errFailurePort
	}
	s, atExits := g.boundary, int64(0)
	for _, x := range g.exits {
		atExits += countIn(queuesOf(x.inputs))
	}
	if stuck := countIn(g.queues) - atExits; stuck > 0 {
		return fmt.Errorf("%d FlowFiles could not reach an output port or the end of the flow", stuck)
	}
	if err := g.forward(0, &session.Route{}, nil); err != nil {
		return err
	}
	leaving := make([]store.Size, len(g.exits))
	for i := range g.exits {
		x := &g.exits[i]
		for _, l := range x.inputs {
			first := s.Inputs()
			if err := s.TakeAll(l.Queue); err != nil {
				return err
			}
			leaving[i] = leaving[i].Plus(g.taken(first))
			if err := g.forward(first, &x.route, nil); err != nil {
				return err
			}
		}
	}
	s.Adopt(&g.deferred)
	if err := errors.Join(s.EndUnit(), s.Commit()); err != nil {
		return err
	}
	for i, size := range leaving {
		g.exits[i].passed(size)
	}
	return s.Acknowledge(g.Tolerant)
}

// taken is the size of the boundary's inputs, from the first on.
func (g *stateless) taken(first int) (size store.Size) {
	for i := first; i < g.boundary.Inputs(); i++ {
		size.Add(g.boundary.Input(i).File.Content.Length)
	}
	return size
}

// forward sends the boundary's inputs, from the first on, down a route.
func (g *stateless) forward(first int, route *session.Route, attributes map[string]string) error {
	for i := first; i < g.boundary.Inputs(); i++ {
		if err := g.boundary.Forward(i, route, attributes); err != nil {
			return err
		}
	}
	return nil
}

func countIn(queues []*store.Queue) (count int64) {
	for _, q := range queues {
		size, _ := q.Size()
		count += size.Count
	}
	return count
}

func (g *stateless) reachedFailure() *exit {
	for i, x := range g.exits {
		if x.failure && countIn(queuesOf(x.inputs)) > 0 {
			return &g.exits[i]
		}
	}
	return nil
}

// reason says which FlowFile reached a failure port, and why if it knows.
func (g *stateless) reason(x *exit) string {
	txn := g.engine.store.NewTxn(g.actor)
	defer txn.Close()
	for _, l := range x.inputs {
		if took, _ := txn.Take(l.Queue, store.Size{Count: 1, Bytes: 1}, math.MaxInt64); took.Count > 0 {
			f := txn.Taken()[0].File
			name, _ := f.Attr("filename")
			why, _ := f.Attr(component.FailureReason)
			return strings.TrimSuffix(fmt.Sprintf("%q reached a failure port of the stateless group %q: %s", name, g.Name, why), ": ")
		}
	}
	return errFailurePort.Error()
}

// sweep clears up after a failed run. Its inputs go out of the failure port that
// was reached, or else wait in their queues.
func (g *stateless) sweep(cause error) error {
	s, failure := g.boundary, g.reachedFailure()
	// Stopping the workers is the way to end their work and to empty their bins.
	if g.activity.count.Load() != 0 || g.holding() {
		for _, k := range g.workers {
			k.cancel()
		}
		stopAll(g.workers)
		g.workers = nil
	}
	_ = takeFailure(g.failed) // a later failure of the same run
	s.Discard(&g.deferred)

	result := fmt.Errorf("the run of the stateless group %q was undone: %w", g.Name, cause)
	if errors.Is(cause, errFailurePort) && s.Inputs() > 0 {
		why := map[string]string{component.FailureReason: g.reason(failure)}
		size := g.taken(0)
		if result = errors.Join(g.forward(0, &failure.route, why), s.EndUnit(), s.Commit()); result == nil {
			failure.passed(size)
		}
	}
	for i := range s.Inputs() {
		s.PenalizeInput(i, g.engine.opts.StatelessPenalty)
	}
	s.Rollback()

	txn := g.engine.store.NewTxn(g.actor)
	defer txn.Close()
	for _, q := range g.queues {
		if _, err := txn.Empty(q, "The run of the stateless group was undone."); err != nil {
			return err
		}
	}
	return result
}
