package engine

import (
	"errors"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/session"
)

// A poller without a period waits between empty passes, from the shorter time up
// to the longer.
const (
	shortestPoll = 10 * time.Millisecond
	longestPoll  = time.Second
)

// producer is a task that polls a source. It implements [component.Emitter].
type producer struct {
	*task
	open bool // a batch is open
	// Of the last pass:
	found  bool // it made a FlowFile
	full   bool // it may make no more
	paused bool // it tried to, and so has more to give
}

func (p *producer) run() {
	defer p.close()
	var notBefore time.Time
	lastRun, backoff := p.beat.lastRun(), shortestPoll
	for p.awaitPoll() {
		// A pass that back pressure cut short goes on as soon as there is room.
		at, never := p.nextRun(lastRun)
		if p.paused {
			at, never = time.Time{}, false
		} else if at.Before(notBefore) {
			p.backOff(notBefore)
		}
		if never || !p.sleepUntil(at) || !p.awaitRoom() {
			break
		}
		err := p.runOnce()
		if p.runs++; !p.open {
			p.clock()
		}
		if p.conclude(true, err); p.once {
			break
		}
		if p.period > 0 {
			lastRun = time.Now()
			p.beat.mark(err == nil && !p.paused)
		}
		switch {
		case p.engine.opts.UntilIdle:
			p.finished.Store(p.gaveUp() || err == nil && !p.paused && (!p.found || p.instance.Endless()))
		case p.found || p.paused || p.period >= backoff:
			notBefore, backoff = time.Time{}, shortestPoll
		default:
			notBefore, backoff = time.Now().Add(backoff), min(2*backoff, longestPoll)
		}
	}
	if p.open {
		p.conclude(true, p.commit())
		p.clock()
	}
	if p.instance.Unfinished() && p.ctx.Err() == nil && p.engine.store.Err() == nil {
		p.lastPass()
	}
}

// lastPass stores what the source would lose by stopping.
func (p *producer) lastPass() {
	haltAll([]*worker{p.worker}) // one that ran once has not been told yet
	p.begin(session.Unlimited)
	p.open = false // so that the pass commits
	p.conclude(true, p.runOnce())
	p.runs++
	p.clock()
}

// backOff waits between empty passes, unless the source says that it has data.
func (p *producer) backOff(until time.Time) {
	p.timer.Reset(time.Until(until))
	select {
	case <-p.timer.C:
	case <-p.news:
	case <-p.halt:
	}
}

// awaitPoll waits, in a run until idle, while the source has nothing more to give.
func (p *producer) awaitPoll() bool {
	for p.finished.Load() {
		if !p.rest(time.Time{}, false) {
			return false
		}
	}
	return true
}

func (p *producer) awaitRoom() bool {
	for waited := false; !p.open; waited = true {
		if room, ok := p.roomOrBlock(); ok {
			if p.begin(room); waited && p.taskCount > 1 {
				p.room.ring()
			}
			p.open = true
		} else if p.once || !p.rest(time.Time{}, false) {
			return false
		}
	}
	return true
}

func (p *producer) runOnce() error {
	p.active.Add(1)
	defer p.active.Add(-1)
	if !p.feeds {
		return p.pass()
	}
	var found bool
	err := p.group.run(p.ctx, func(first bool) (bool, error) {
		// Until it is acknowledged, a source would only find the same data again.
		if !first && (p.group.deferred.Acknowledges() || p.instance.Endless()) {
			return false, nil
		}
		p.begin(session.Unlimited)
		err := p.pass()
		found = found || p.found
		return p.found, err
	})
	p.found = found
	return err
}

// pass calls the source once. What it emitted commits even if it then fails.
func (p *producer) pass() error {
	p.found, p.full, p.paused = false, false, false
	err := ignorePause(session.Guard(func() error { return p.instance.Source(p.ctx, p) }))
	if _, panicked := errors.AsType[*session.PanicError](err); panicked {
		p.open = false
		return err
	}
	if err == nil && p.continues() {
		return nil
	}
	p.open = false
	if commitErr := p.commit(); commitErr != nil {
		return commitErr
	}
	return err
}

// continues reports whether the next pass follows at once, and may share the batch.
func (p *producer) continues() bool {
	return p.open && p.found && !p.full && p.pure() && !p.scheduled() &&
		!p.engine.opts.UntilIdle && !p.feeds && !p.session.Yielding() && !p.session.Acknowledges()
}

func ignorePause(err error) error {
	if errors.Is(err, component.ErrPause) {
		return nil
	}
	return err
}

// Emit implements [component.Emitter].
func (p *producer) Emit(to *component.Relationship, fill func(component.FlowFile) error) error {
	if p.paused = p.full; p.paused {
		return component.ErrPause
	}
	return p.after(p.session.Emit(to, fill), true)
}

// Do implements [component.Emitter].
func (p *producer) Do(work func(component.Session) error) error {
	if p.paused = p.full; p.paused {
		return component.ErrPause
	}
	made := p.session.Made()
	err := p.session.Do(work)
	return p.after(err, p.session.Made() > made)
}

// after cuts the batch if it is due, and pauses the pass if there is no room for another.
func (p *producer) after(err error, made bool) error {
	if err != nil {
		p.full = p.session.Err() != nil
		return err
	}
	p.found = p.found || made
	if !p.batchIsDue() && p.session.Operations() < batchCount {
		return nil
	}
	if err := p.commit(); err != nil {
		p.full, p.open = true, false
		return err
	}
	room := p.outputRoom()
	if p.feeds {
		room = session.Unlimited
	}
	p.full = session.Full(room) || p.stopping() || p.session.Yielding()
	p.clock()
	p.begin(room)
	return nil
}
