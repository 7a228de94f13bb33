// Package engine runs a planned flow on a store.
//
// [Engine.Apply] and [Engine.Change] stop what differs from a plan and start what
// is missing. Each running processor, port or funnel is a worker with one
// goroutine for each task. A task sleeps until its queue, its timer or relief of
// back pressure wakes it, so an idle flow uses no CPU and a slow processor
// starves no other. When it wakes, it gathers what is waiting into one commit.
package engine

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
)

// Options set up an [Engine].
type Options struct {
	Log *slog.Logger
	// UntilIdle runs pollers at once and only until a pass finds nothing, and
	// endless sources once, so that [Engine.Idle] can return.
	UntilIdle bool
	// Attempts is how many failures in a row make a run until idle give up on a
	// processor. The default is 3.
	Attempts int
	// Grace is how long [Engine.Stop] lets a processor finish its work before its context
	// is cancelled, and how long a cancelled one is waited for. The default is 10 seconds.
	Grace time.Duration
	// StatelessPenalty delays the input of a stateless group's failed run. The
	// default is 30 seconds.
	StatelessPenalty time.Duration
	// ScratchDir is for components' temporary files. The default is the system's, which may be in memory.
	ScratchDir string
	// Notes, if set, is told what components log at their bulletin level or above. It must not block.
	Notes func(Note)
}

// Engine runs one flow. It is safe for concurrent use.
type Engine struct {
	store    *store.Store
	opts     Options
	activity *activity
	changes  changes

	// changing is held for a change of plan.
	changing sync.Mutex
	current  atomic.Pointer[wiring]

	mu       sync.Mutex
	nodes    map[string]*node
	units    map[string]*unit
	services map[string]*runningService
	// serviceStarted is closed and replaced whenever one has.
	serviceStarted chan struct{}
}

// New returns an engine that runs nothing yet.
func New(s *store.Store, opts Options) *Engine {
	if opts.Log == nil {
		opts.Log = slog.New(slog.DiscardHandler)
	}
	opts.Attempts = cmp.Or(opts.Attempts, 3)
	opts.Grace = cmp.Or(opts.Grace, 10*time.Second)
	opts.StatelessPenalty = cmp.Or(opts.StatelessPenalty, 30*time.Second)
	e := &Engine{
		store: s, opts: opts, activity: newActivity(), nodes: map[string]*node{}, units: map[string]*unit{},
		services: map[string]*runningService{}, serviceStarted: make(chan struct{}),
	}
	e.changes.signal = make(chan struct{}, 1)
	s.OnRoom(func() {
		for _, w := range e.workers() {
			w.roomFreed()
		}
	})
	return e
}

// Started returns a document with its services enabled, and all else running that
// is not disabled.
func Started(doc *flow.Document) *flow.Document {
	var changed []flow.Component
	for c := range doc.Components() {
		if c.Kind() == flow.KindService {
			changed = append(changed, flow.WithState(c, flow.Enabled))
		} else if (c.Kind() == flow.KindProcessor || isPort(c)) && flow.StateOf(c) != flow.Disabled {
			changed = append(changed, flow.WithState(c, flow.Running))
		}
	}
	return doc.With(changed...)
}

// Stop stops everything: sources take no more, and open batches commit. What is
// queued stays in the store.
func (e *Engine) Stop() {
	e.changing.Lock()
	defer e.changing.Unlock()
	var stopping Settling
	e.mu.Lock()
	for id := range e.units {
		stopping = append(stopping, e.want(id, nil))
	}
	e.mu.Unlock()
	defer time.AfterFunc(e.opts.Grace, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		for _, u := range e.units {
			u.terminate()
		}
	}).Stop()
	// Only a hook that ignores its context takes this long.
	ctx, cancel := context.WithTimeout(context.Background(), 3*e.opts.Grace)
	defer cancel()
	stopping.Wait(ctx)
}

// Plan returns the plan that the engine runs, or nil before the first.
func (e *Engine) Plan() *plan.Plan {
	if w := e.current.Load(); w != nil {
		return w.plan
	}
	return nil
}

// workers returns the workers that the engine itself schedules.
func (e *Engine) workers() (all []*worker) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, u := range e.units {
		if u.crew != nil {
			all = append(all, u.crew.workers...)
		}
	}
	return all
}

func (e *Engine) node(id string) *node {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.nodes[id] == nil {
		e.nodes[id] = &node{seat: make(chan struct{}, 1), meter: meter{id: id, changes: &e.changes}}
	}
	return e.nodes[id]
}
