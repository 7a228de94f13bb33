// Package engine runs a planned flow on a store.
//
// [Engine.Apply] is the reconciler: it stops what differs from a plan and starts
// what is missing. Each running processor, port or funnel is a worker with one
// goroutine for each task. A task sleeps until its queue, its timer or relief of
// back pressure wakes it, so an idle flow uses no CPU and a slow processor
// starves no other. When it wakes, it gathers what is waiting into one commit.
package engine

import (
	"cmp"
	"log/slog"
	"sync"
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
	// Grace is how long a stopping processor may finish its work before its context
	// is cancelled. The default is 10 seconds.
	Grace time.Duration
	// StatelessPenalty delays the input of a stateless group's failed run. The
	// default is 30 seconds.
	StatelessPenalty time.Duration
}

// Engine runs one flow. It is safe for concurrent use.
type Engine struct {
	store    *store.Store
	opts     Options
	activity *activity

	// changing is held while components start and stop. mu is taken as well to change
	// the fields below, so that status can be read meanwhile.
	changing sync.Mutex
	mu       sync.Mutex
	plan     *plan.Plan
	nodes    map[string]*node
	running  map[string]*running
	services []*runningService // in the order started
}

// New returns an engine that runs nothing yet.
func New(s *store.Store, opts Options) *Engine {
	if opts.Log == nil {
		opts.Log = slog.New(slog.DiscardHandler)
	}
	opts.Attempts = cmp.Or(opts.Attempts, 3)
	opts.Grace = cmp.Or(opts.Grace, 10*time.Second)
	opts.StatelessPenalty = cmp.Or(opts.StatelessPenalty, 30*time.Second)
	e := &Engine{store: s, opts: opts, activity: newActivity(), nodes: map[string]*node{}, running: map[string]*running{}}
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
		switch c := c.(type) {
		case *flow.Service:
			enabled := *c
			enabled.State, changed = flow.Enabled, append(changed, &enabled)
		case *flow.Processor:
			if started := *c; c.State != flow.Disabled {
				started.State, changed = flow.Running, append(changed, &started)
			}
		case *flow.Port:
			if started := *c; c.State != flow.Disabled {
				started.State, changed = flow.Running, append(changed, &started)
			}
		}
	}
	return doc.With(changed...)
}

// Stop stops everything: sources take no more, and open batches commit. What is
// queued stays in the store.
func (e *Engine) Stop() {
	e.changing.Lock()
	defer e.changing.Unlock()
	e.stopExcept(nil)
	e.stopServices(func(*runningService) bool { return true })
}

// workers returns the workers that the engine itself schedules.
func (e *Engine) workers() (all []*worker) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, r := range e.running {
		all = append(all, r.crew.workers...)
	}
	return all
}

func (e *Engine) node(id string) *node {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.nodes[id] == nil {
		e.nodes[id] = &node{}
	}
	return e.nodes[id]
}
