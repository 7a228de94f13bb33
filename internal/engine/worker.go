package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/cron"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/vfs"
)

// worker is one running processor, port or funnel.
type worker struct {
	engine *Engine
	node   *node
	id     string
	path   string
	wiring *session.Wiring
	// instance is nil for a port or a funnel.
	instance *extension
	timing
	beat *beat

	inputs []*link
	// outputs are the links whose back pressure stops it, and loops those to itself.
	outputs, loops []*link
	isSource       bool
	once           bool
	tolerant       bool
	// group is the stateless group that it is in, and feeds whether it starts that
	// group's runs.
	group *stateless
	feeds bool
	// step, if set, replaces the usual batch.
	step func(*consumer) (worked bool, err error)
	// unbounded, if set, says when back pressure must not stop it.
	unbounded *atomic.Bool

	input, room *alarm
	// relief is what room is to a listener, which has no task to wake.
	relief     chan struct{}
	blocked    atomic.Bool
	yieldUntil atomic.Int64
	idleState
	merger *session.Session // the one session of a processor with bins
	// woken is set while its AfterBatch hook is owed a call.
	woken atomic.Bool
	// news is what woken is to a source.
	news chan struct{}

	ctx     context.Context
	cancel  context.CancelFunc
	halt    chan struct{}
	halting sync.Once
	tasks   sync.WaitGroup
	// active is how many tasks are at work.
	active atomic.Int32
}

// timing is when, and how much at a time, a worker runs.
type timing struct {
	period      time.Duration
	cron        *cron.Schedule
	runDuration time.Duration
	taskCount   int
}

// newWorkers prepares components to start. They must be stopped, started or not.
func (e *Engine) newWorkers(ctx context.Context, w site, components []flow.Component, g *stateless) (workers []*worker, err error) {
	for _, c := range components {
		k, err := e.newWorker(ctx, w, c, g)
		if err != nil {
			stopAll(workers)
			return nil, err
		}
		workers = append(workers, k)
	}
	return workers, nil
}

func (e *Engine) newWorker(ctx context.Context, w site, c flow.Component, group *stateless) (*worker, error) {
	meta, p := c.Info(), w.plan
	k := &worker{
		engine: e, node: e.node(meta.ID), id: meta.ID, path: p.Document.Describe(c), timing: timing{taskCount: 1},
		inputs: w.incoming(meta.ID), tolerant: p.Groups.Get(meta.GroupID).Tolerant, group: group, halt: make(chan struct{}), once: w.once,
	}
	select {
	case k.node.seat <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	outgoing := w.outgoing(meta.ID)
	k.outputs, k.loops = withoutLoops(outgoing), slices.DeleteFunc(slices.Clone(outgoing), func(l *link) bool { return !l.isLoop() })
	k.wiring = &session.Wiring{
		Store: e.store, Actor: &store.Actor{ID: meta.ID, Name: meta.Name, Type: titleOf(c.Kind())},
		Routes: []session.Route{routeTo(outgoing)}, Yield: time.Second, Scrub: component.Secrets(nil).Scrub,
	}
	k.wiring.Pending, k.wiring.KeepsLoopers = &k.node.pending, e.opts.UntilIdle
	k.wiring.Committed = func(t *session.Totals) {
		k.node.stats.add(k.wiring, t)
		k.node.meter.commit(t)
	}

	planned := p.Processors.Get(meta.ID)
	k.isSource = planned != nil && !p.HasInput(meta.ID)
	activity := e.activity
	if group != nil {
		k.wiring.Deferred = &group.deferred
		if k.feeds = k.isSource || c.Kind() == flow.KindInputPort && meta.GroupID == group.ID; k.feeds {
			k.outputs = group.outputs
		} else {
			activity = group.activity
		}
	}
	k.input, k.room = newAlarm(activity), newAlarm(activity)
	k.relief, k.news = make(chan struct{}, 1), make(chan struct{}, 1)
	k.ctx, k.cancel = context.WithCancel(w.life)
	if planned == nil {
		k.wiring.Log = e.logger(c, nil)
		return k, nil
	}
	k.wiring.Log = e.logger(c, &planned.Extension)
	if err := k.prepare(ctx, planned, outgoing); err != nil {
		k.cancel()
		<-k.node.seat
		return nil, fmt.Errorf("%s did not start: %w", k.path, err)
	}
	return k, nil
}

// titleOf gives "Input Port" for an input port, as provenance names its type.
func titleOf(kind flow.Kind) string {
	words := strings.Fields(string(kind))
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, " ")
}

func (k *worker) schedule(p *plan.Processor) {
	k.timing = timing{period: p.Period, cron: p.Cron, runDuration: p.RunDuration, taskCount: p.Tasks}
	switch untilIdle := k.engine.opts.UntilIdle; {
	case k.once:
		k.period, k.cron, k.taskCount = math.MaxInt64, nil, 1
	case k.group != nil && !k.feeds, untilIdle && k.isSource:
		k.period, k.cron, k.taskCount = 0, nil, 1
	case k.feeds:
		k.taskCount = 1
	case untilIdle:
		k.cron = nil
	}
}

func (t timing) scheduled() bool { return t.period > 0 || t.cron != nil }

func (k *worker) prepare(ctx context.Context, p *plan.Processor, outgoing []*link) (err error) {
	if k.group != nil && !k.feeds && p.Checked.Listen != nil {
		return errors.New("it cannot have input in a stateless group, since what it receives belongs to no run")
	}
	if k.schedule(p); !k.once {
		k.beat = k.node.beatFor(k.period)
	}
	// A stateless group's run is one pass, so there its size matters too.
	rt := plan.Runtime{Log: k.wiring.Log, Scheduled: k.scheduled() || k.feeds, NewBin: func() component.Bin { return k.merger.NewBin() }}
	rt.NewLine = func(pressing bool) component.Line { return k.merger.NewLine(pressing) }
	rt.Wake, rt.Stateless = k.wake, k.group != nil
	rt.Stopping = k.halt
	if k.instance, err = k.engine.startExtension(ctx, &p.Extension, rt); err != nil {
		return err
	}
	w, d := k.wiring, k.instance.Description
	w.Actor.Type, w.Failure, w.Stateful, w.Scrub = d.Name, k.instance.Failure, d.State, p.Secrets().Scrub
	w.Penalty, w.Yield = p.PenaltyFor, p.YieldFor
	w.Retry = session.Retry{Count: p.RetryCount, Yields: p.Backoff == flow.YieldProcessor, MaxBackoff: p.BackoffUpTo}
	w.Routes = make([]session.Route, len(k.instance.Relationships))
	for i, r := range k.instance.Relationships {
		names := func(name string) bool { return k.instance.Relationship(name) == r }
		takes := func(l *link) bool { return slices.ContainsFunc(l.Relationships, names) }
		w.Routes[i] = routeTo(slices.DeleteFunc(slices.Clone(outgoing), func(l *link) bool { return !takes(l) }))
		w.Routes[i].Loops = slices.ContainsFunc(k.loops, takes)
		w.Routes[i].Name, w.Routes[i].Retried = r.Name, slices.ContainsFunc(p.Retried, names)
	}
	return nil
}

func (k *worker) start() {
	k.node.attach(k)
	k.node.worker.Store(k)
	in := k.instance
	switch {
	case k.listens():
		k.tasks.Go(k.listen)
	case k.isSource:
		for range k.taskCount {
			k.room.join()
			k.tasks.Go((&producer{task: k.newTask(k.room)}).run)
		}
	}
	if len(k.inputs) == 0 || in != nil && in.Transform == nil && in.Sink == nil {
		return
	}
	for range k.taskCount {
		k.input.join()
		c := &consumer{task: k.newTask(k.input), size: 1, swept: time.Now(), lastRun: k.beat.lastRun()}
		if in != nil && in.AfterBatch != nil {
			k.merger = c.session
		}
		k.tasks.Go(c.run)
	}
}

// haltAll has workers take no more work.
func haltAll(workers []*worker) {
	for _, k := range workers {
		k.halting.Do(func() { close(k.halt) })
	}
}

// untilHalted returns a context that also ends once the worker is to take no more work.
func (k *worker) untilHalted(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	go func() {
		select {
		case <-k.halt:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// stopAll stops workers side by side, and waits for as long as their work takes.
// One that was cancelled and ignores that for the grace period is left behind. It
// can commit no more, and its input stays taken until it returns.
func stopAll(workers []*worker) {
	haltAll(workers)
	var all sync.WaitGroup
	for _, k := range workers {
		all.Go(k.awaitStop)
	}
	all.Wait()
}

func (k *worker) awaitStop() {
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		k.tasks.Wait()
		k.cancel()
		if k.instance != nil {
			k.instance.stop()
		}
	}()
	<-k.ctx.Done()
	select {
	case <-stopped:
	case <-time.After(k.engine.opts.Grace):
		k.abandon(stopped)
	}
	k.node.worker.Store(nil)
	k.node.detach(k)
	<-k.node.seat
}

func (k *worker) abandon(stopped <-chan struct{}) {
	k.wiring.Abandoned.Store(true)
	k.wiring.Log.Error("it does not stop, and is left behind; what it was working on stays queued")
	if k.instance != nil {
		k.instance.release()
	}
	tasks := max(1, k.active.Load())
	k.node.abandoned.Add(tasks)
	go func() {
		<-stopped
		k.node.abandoned.Add(-tasks)
	}()
}

func (k *worker) stopping() bool {
	select {
	case <-k.halt:
		return true
	case <-k.engine.store.Failed():
		return true
	default:
		return false
	}
}

func (k *worker) inputReady() { k.input.ring() }

func (k *worker) wake() {
	if k.isSource {
		select {
		case k.news <- struct{}{}:
		default:
		}
		return
	}
	k.woken.Store(true)
	k.input.ring()
}

func (k *worker) roomFreed() {
	if k.blocked.Load() && k.blocked.Swap(false) {
		k.input.ring()
		k.room.ring()
		select {
		case k.relief <- struct{}{}:
		default:
		}
	}
}

// pausedForDisk reports whether the worker brings data in, and the disk has no room for more.
func (k *worker) pausedForDisk() bool { return (k.isSource || k.listens()) && k.engine.store.Short() }

func (k *worker) listens() bool { return k.instance != nil && k.instance.Listen != nil }

// outputRoom is how much the worker may send on now.
func (k *worker) outputRoom() store.Size {
	switch {
	case k.pausedForDisk():
		return store.Size{}
	case k.unbounded != nil && k.unbounded.Load():
		return session.Unlimited
	case k.instance == nil || !k.instance.AnyDestination() || k.feeds:
		return roomIn(k.outputs)
	}
	for i := range k.wiring.Routes {
		if k.wiring.Routes[i].HasRoom() {
			return session.Unlimited
		}
	}
	return store.Size{}
}

// roomOrBlock is outputRoom, and asks to be woken if there is none.
func (k *worker) roomOrBlock() (store.Size, bool) {
	room := k.outputRoom()
	if session.Full(room) {
		// Looking again closes the gap in which relief would have found nobody to wake.
		k.blocked.Store(true)
		room = k.outputRoom()
	}
	return room, !session.Full(room)
}

func (k *worker) pause(d time.Duration) {
	k.yieldUntil.Store(time.Now().Add(min(d, 1<<61)).UnixNano())
}

// reportBatch logs why a batch or a pass failed.
func (k *worker) reportBatch(err error) {
	log := k.wiring.Log
	switch panicked, isPanic := errors.AsType[*session.PanicError](err); {
	case isPanic:
		log.Error(panicked.Error()+"; its work was rolled back", "stack", panicked.Stack)
	case k.ctx.Err() != nil || k.engine.store.Err() != nil:
	case vfs.IsFull(err):
		log.Warn("the disk is full; its work was rolled back", "error", err)
	default:
		log.Error(err.Error())
	}
}
