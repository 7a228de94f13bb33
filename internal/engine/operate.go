package engine

import "errors"

// Phase is how far a component is on its way to running or to standing still.
type Phase int

// The phases.
const (
	Stopped Phase = iota
	// Starting includes waiting for its services, for its earlier self to stop, and to be tried again.
	Starting
	Running
	// Stopping means that it takes no more work, and is finishing what it has.
	Stopping
)

// Condition is what a processor, a port or a service is doing now.
type Condition struct {
	Phase Phase
	// Once is set while a processor makes the one run of [Engine.RunOnce]. Its phase is then Stopping.
	Once bool
	// Failure is why its last start failed, while it is being tried again.
	Failure error
	// Active is how many of its tasks are at work, and Abandoned how many were
	// terminated and have not returned.
	Active, Abandoned int
}

// Condition returns that of a component.
func (e *Engine) Condition(id string) (c Condition) {
	w := e.current.Load()
	if w == nil {
		return c
	}
	unitID := w.unitOf(id)
	e.mu.Lock()
	defer e.mu.Unlock()
	if n := e.nodes[id]; n != nil {
		if k := n.worker.Load(); k != nil {
			c.Active = int(k.active.Load())
		}
		c.Abandoned = int(n.abandoned.Load())
	}
	switch u := e.units[unitID]; {
	case u == nil:
	case u.wanted == nil || u.wanted.once:
		c.Phase, c.Once = Stopping, u.wanted != nil
	case unitID != id && !w.runs(w.plan.Document.Get(id)):
	case u.crew == nil || u.outdated:
		c.Phase, c.Failure = Starting, u.failure
	default:
		c.Phase = Running
	}
	return c
}

// RunOnce has a stopped processor make one run, whatever its schedule.
func (e *Engine) RunOnce(id string) (Settling, error) {
	e.changing.Lock()
	defer e.changing.Unlock()
	w := e.current.Load()
	p := w.plan.Processors.Get(id)
	switch {
	case p == nil:
		return nil, errors.New("it is not a processor of the flow")
	case w.unitOf(id) != id:
		return nil, errors.New("it is in a stateless group, which runs only as a whole")
	case !w.canRun(id):
		return nil, errors.New("it is not valid, or one of its services is not enabled")
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.units[id] != nil {
		return nil, errors.New("it has not stopped")
	}
	b := &blueprint{wiring: w, component: p.Processor, signature: signature{}, build: e.lone(p.Processor), once: true}
	return Settling{e.want(id, b)}, nil
}

// Terminate cancels the work of a component that is stopping or running once, which
// is then rolled back. It does nothing to one that is meant to go on as it is.
func (e *Engine) Terminate(id string) Settling {
	id = e.current.Load().unitOf(id)
	e.mu.Lock()
	defer e.mu.Unlock()
	u := e.units[id]
	if u == nil {
		return nil
	}
	if u.wanted != nil && u.wanted.once {
		e.want(id, nil)
	}
	if u.outdated {
		u.terminate()
	}
	return Settling{u.settled}
}
