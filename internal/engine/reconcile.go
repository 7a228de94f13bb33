package engine

// A change of plan, step by step:
//
//  1. Wire the connections that were planned anew.
//  2. Stop both ends of each one that goes, gets another source, or must sort or store differently.
//  3. Sync the journal, and see that those which go are empty.
//  4. Let the caller persist the change. Up to here it can be taken back.
//  5. Tell each unit that the change touches what it should now run (unit.go).
//
// Every step looks only at what [plan.Plan.Replanned] yields, so an edit costs the
// same in a flow of any size.

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/journal"
)

// The reasons why a change is refused. The flow then runs on as it was.
var (
	// ErrOrphans means that a flow has no connection for data that is queued.
	ErrOrphans = errors.New("the flow lacks connections that hold data")
	// ErrBusy means that a component had to stop for the change, and did not in time.
	ErrBusy = errors.New("is still working")
)

// connectionNames is the store's map from queue ids to what people call them. It
// lets a refusal name a connection that the new flow no longer has.
const connectionNames = "connections"

// Apply makes the engine run a plan: its valid components whose state is running.
// What has not changed keeps running. If a component fails to start, no processor
// that was to start does.
func (e *Engine) Apply(ctx context.Context, p *plan.Plan) error {
	e.changing.Lock()
	defer e.changing.Unlock()
	l := newLaunch(ctx)
	defer l.fail(nil)
	settled, err := e.change(ctx, p, func() error { return nil }, l)
	if err != nil {
		return err
	}
	settled.Wait(context.Background())
	return context.Cause(l.ctx)
}

// Change is Apply for a flow that is being edited. It does not wait for components
// to stop and start, and one that fails to start is tried again while the others
// run. persist is called once nothing else can refuse the change; if it fails, the
// flow runs on as it was. ctx bounds the wait for the ends of removed connections.
func (e *Engine) Change(ctx context.Context, p *plan.Plan, persist func() error) (Settling, error) {
	e.changing.Lock()
	defer e.changing.Unlock()
	return e.change(ctx, p, persist, nil)
}

func (e *Engine) change(ctx context.Context, p *plan.Plan, persist func() error, l *launch) (Settling, error) {
	before := e.current.Load()
	r := e.rewire(before, p, e.newLink)
	// A first look, so that an edit which is sure to be refused stops nothing.
	if err := e.checkDrained(r); err != nil {
		return nil, err
	}
	err := e.hold(ctx, before, r.held)
	if err == nil {
		err = e.adoptQueues(r)
	}
	if err == nil {
		if err = persist(); err != nil {
			err = errors.Join(err, e.store.Configure(queueConfigs(r.replaced)...))
		}
	}
	if err != nil {
		e.direct(before, r.held, nil)
		return nil, err
	}
	for _, link := range r.added {
		link.Queue.Watch(link)
	}
	e.current.Store(r.wiring)
	e.nameQueues(r)
	defer e.forgetBeats(r)
	return e.direct(r.wiring, r.units, l), nil
}

// direct tells some units to run what a wiring wants of them.
func (e *Engine) direct(w *wiring, units map[string]bool, l *launch) (settling Settling) {
	blueprints := make(map[string]*blueprint, len(units))
	for id := range units {
		if blueprints[id] = e.blueprint(w, id); blueprints[id] != nil {
			blueprints[id].launch = l
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	for id, b := range blueprints {
		settling = append(settling, e.want(id, b))
	}
	return settling
}

// hold stops some units, and waits for them.
func (e *Engine) hold(ctx context.Context, w *wiring, units map[string]bool) error {
	stopping := map[string]Settling{}
	e.mu.Lock()
	for id := range units {
		stopping[id] = Settling{e.want(id, nil)}
	}
	e.mu.Unlock()
	for id, unit := range stopping {
		if doc := w.plan.Document; !unit.Wait(ctx) {
			return fmt.Errorf("%s %w", doc.Describe(doc.Get(id)), ErrBusy)
		}
	}
	return nil
}

// Orphan is a queue that holds data, and that a flow has no connection for.
type Orphan struct {
	ID string
	// Path is what the connection was called.
	Path string
	Size store.Size
}

// Orphans returns the queues of the store that a plan would strand.
func (e *Engine) Orphans(p *plan.Plan) []Orphan { return e.orphans(p, e.store.Queues()) }

func (e *Engine) orphans(p *plan.Plan, queues []*store.Queue) (orphans []Orphan) {
	for _, q := range queues {
		if size, _ := q.Size(); size.Count > 0 && p.Connections.Get(q.ID()) == nil {
			path, _ := e.store.State(connectionNames).Get(q.ID())
			if known := e.Plan(); known != nil && known.Connections.Get(q.ID()) != nil {
				path = known.Document.Path(q.ID())
			}
			orphans = append(orphans, Orphan{ID: q.ID(), Path: path, Size: size})
		}
	}
	return orphans
}

// CheckDrained returns the [ErrOrphans] that a change to a plan would meet now, if any.
func (e *Engine) CheckDrained(p *plan.Plan) error {
	return e.checkDrained(e.rehearse(e.current.Load(), p))
}

func (e *Engine) checkDrained(r *rewiring) error {
	var names []string
	for _, o := range e.orphans(r.plan, r.removed) {
		names = append(names, fmt.Sprintf("%q (%d FlowFiles, id %s)", o.Path, o.Size.Count, o.ID))
	}
	if len(names) > 0 {
		return fmt.Errorf("%w: %s", ErrOrphans, strings.Join(names, ", "))
	}
	return nil
}

// adoptQueues runs once nothing more can enter the connections that are going away.
func (e *Engine) adoptQueues(r *rewiring) error {
	if len(r.removed) > 0 || len(r.held) > 0 {
		if err := e.checkDrained(r); err != nil {
			return err
		}
		// What has left a connection must not come back to it after a crash.
		if err := e.store.Sync(context.Background()); err != nil {
			return err
		}
	}
	if len(r.added) == 0 {
		return nil
	}
	return e.store.Configure(queueConfigs(r.added)...)
}

func queueConfigs(links []*link) (configs []store.QueueConfig) {
	for _, l := range links {
		configs = append(configs, store.QueueConfig{Queue: l.Queue, Order: l.Order, Volatile: l.volatile})
	}
	return configs
}

func (e *Engine) nameQueues(r *rewiring) {
	names := e.store.State(connectionNames)
	var changes []journal.StateChange
	for _, id := range r.connections {
		path := r.plan.Document.Path(id)
		if known, _ := names.Get(id); known != path {
			changes = append(changes, journal.StateChange{Map: connectionNames, Key: id, Value: path})
		}
	}
	for _, q := range r.removed {
		if _, known := names.Get(q.ID()); known {
			changes = append(changes, journal.StateChange{Map: connectionNames, Key: q.ID(), Deleted: true})
		}
	}
	if len(changes) > 0 {
		txn := e.store.NewTxn(&store.Actor{ID: r.plan.Document.Root().ID})
		defer txn.Close()
		_, _ = txn.Commit(store.Change{State: changes}) // only a failed store refuses, and it says so itself
	}
}
