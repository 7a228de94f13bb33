package engine

import (
	"context"
	"sync"
	"time"

	"runnel.example/runnel/internal/flow"
)

// A start that fails is tried again after a pause, which doubles up to the longer time.
const (
	firstRetry   = time.Second
	longestRetry = 30 * time.Second
)

// unit is what starts and stops as one: a processor, a port, a funnel, a service, a
// connection's sweeper, or a group that runs as a whole. While what it runs is not
// what is wanted, a goroutine of its own brings the two together. So one that is
// slow to stop or to start holds up no edit, and no other unit but its users.
//
// Engine.mu guards all fields.
type unit struct {
	wanted *blueprint
	crew   *crew
	// outdated is set once the crew has been told to stop.
	outdated   bool
	converging bool
	// failure is why the last start of what is wanted failed.
	failure error
	// settled is closed, and set to nil, once it is as wanted or has failed to start.
	settled chan struct{}
	// interrupt ends a start or the pause after one, and terminate the crew's work.
	interrupt, terminate context.CancelFunc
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
	for _, k := range c.workers {
		k.start()
	}
}

func (c *crew) stop() {
	stopAll(c.workers)
	if c.end != nil {
		c.end()
	}
}

// Settling is units that are stopping or starting.
type Settling []<-chan struct{}

// Wait reports whether all of them stopped, started or failed to start before ctx ended.
func (s Settling) Wait(ctx context.Context) bool {
	for _, settled := range s {
		if settled == nil {
			continue
		}
		select {
		case <-settled:
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// want sets what a unit should run, which may be nothing. Engine.mu must be held.
// A crew that has to stop takes no more work from here on.
func (e *Engine) want(id string, b *blueprint) (settled <-chan struct{}) {
	u := e.units[id]
	switch {
	case u == nil && b == nil:
		return nil
	case u == nil:
		u = &unit{interrupt: func() {}, terminate: func() {}}
		e.units[id] = u
	case u.wanted == b, u.wanted != nil && b != nil && u.wanted.signature.equal(b.signature):
		return u.settled
	}
	u.wanted, u.failure, u.outdated = b, nil, u.crew != nil
	u.interrupt()
	if u.outdated {
		haltAll(u.crew.workers)
	}
	if b != nil && b.launch != nil {
		b.launch.building.Add(1)
	}
	if u.settled == nil {
		u.settled = make(chan struct{})
	}
	if !u.converging {
		u.converging = true
		go e.converge(id, u)
	}
	return u.settled
}

func (u *unit) settle() {
	if u.settled != nil {
		close(u.settled)
		u.settled = nil
	}
}

func (e *Engine) converge(id string, u *unit) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for pause := firstRetry; u.outdated || u.crew == nil && u.wanted != nil; {
		if c := u.crew; c != nil {
			e.unlocked(c.stop)
			u.terminate()
			u.crew, u.outdated = nil, false
		} else if e.startUnit(id, u, pause) {
			pause = firstRetry
		} else {
			pause = min(2*pause, longestRetry)
		}
	}
	u.settle()
	if u.converging = false; u.crew == nil {
		delete(e.units, id)
	}
}

// unlocked lets go of Engine.mu during a call.
func (e *Engine) unlocked(call func()) {
	e.mu.Unlock()
	defer e.mu.Lock()
	call()
}

// startUnit makes one attempt. If that fails, it waits out the pause and returns false.
func (e *Engine) startUnit(id string, u *unit, pause time.Duration) bool {
	b := u.wanted
	at := site{wiring: b.wiring, once: b.once}
	at.life, u.terminate = context.WithCancel(context.WithValue(context.Background(), unlimitedKey{}, true))
	ctx, interrupt := context.WithCancel(b.launch.context())
	defer interrupt()
	u.interrupt = interrupt

	var c *crew
	var err error
	proceed := true
	e.unlocked(func() {
		c, err = b.build(ctx, at)
		proceed = b.launch.arrive(b, err)
	})
	if !proceed && u.wanted == b {
		u.wanted = nil
	}
	if err == nil {
		if u.crew, u.outdated, u.failure = c, u.wanted != b, nil; !u.outdated {
			e.unlocked(c.start)
			e.endOnce(id, u, b)
		}
		return true
	}
	if u.terminate(); u.wanted != b {
		return true
	}
	if u.failure = err; b.once {
		u.wanted, pause = nil, 0
	}
	e.unlocked(func() { e.logger(b.component, nil).Error(err.Error()) })
	if u.wanted == b {
		u.settle()
	}
	e.unlocked(func() {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	})
	return false
}

// endOnce stops a unit that was to run once, when it has.
func (e *Engine) endOnce(id string, u *unit, b *blueprint) {
	if !b.once {
		return
	}
	go func(k *worker) {
		if k.instance.Listen == nil {
			k.tasks.Wait()
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		if u.wanted == b {
			e.want(id, nil)
		}
	}(u.crew.workers[0])
}

// launch starts units all or none. A nil one lets each start by itself.
type launch struct {
	ctx      context.Context
	fail     context.CancelCauseFunc
	building sync.WaitGroup
}

func newLaunch(ctx context.Context) *launch {
	l := &launch{}
	l.ctx, l.fail = context.WithCancelCause(ctx)
	return l
}

func (l *launch) context() context.Context {
	if l == nil {
		return context.Background()
	}
	return l.ctx
}

// arrive waits until all are built, and reports whether none failed. A service does
// not wait, since others need it to be built.
func (l *launch) arrive(b *blueprint, err error) bool {
	if l == nil {
		return true
	}
	if err != nil {
		l.fail(err)
	}
	if l.building.Done(); b.component.Kind() != flow.KindService {
		l.building.Wait()
	}
	return l.ctx.Err() == nil
}
