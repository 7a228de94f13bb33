package engine

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/session"
)

// idleSessions is how many sessions an inlet keeps between requests.
const idleSessions = 128

// inlet implements [component.Inlet]. Each request is a commit of its own, and
// the journal gathers those that wait at once into one sync.
type inlet struct {
	*worker
	// turn lets one caller at a time wait for relief.
	turn chan struct{}

	mu     sync.Mutex
	idle   []*session.Session
	closed bool
}

// listen runs a listener, again and again if it fails, until the worker stops.
func (k *worker) listen() {
	in := &inlet{worker: k, turn: make(chan struct{}, 1)}
	defer in.close()
	ctx, cancel := k.untilHalted(k.ctx)
	defer cancel()
	for {
		err := session.Guard(func() error { return k.instance.Listen(ctx, in) })
		if ctx.Err() != nil {
			return
		}
		k.reportBatch(errors.Join(errors.New("the listener has ended, and starts again"), err))
		select {
		case <-ctx.Done():
			return
		case <-time.After(max(k.wiring.Yield, session.MinPause)):
		}
	}
}

func (in *inlet) borrow() *session.Session {
	in.mu.Lock()
	defer in.mu.Unlock()
	last := len(in.idle) - 1
	if last < 0 {
		return session.New(in.wiring)
	}
	s := in.idle[last]
	in.idle = in.idle[:last]
	return s
}

func (in *inlet) giveBack(s *session.Session) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed || len(in.idle) >= idleSessions {
		s.Close()
	} else {
		in.idle = append(in.idle, s)
	}
}

func (in *inlet) close() {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, s := range in.idle {
		s.Close()
	}
	in.idle, in.closed = nil, true
}

// HasInput implements [component.Inlet].
func (in *inlet) HasInput() bool { return !in.isSource }

// HasRoom implements [component.Inlet].
func (in *inlet) HasRoom() bool {
	yield := in.yieldUntil.Load()
	return (yield == 0 || time.Now().UnixNano() >= yield) && !session.Full(in.outputRoom())
}

// AwaitRoom implements [component.Inlet].
func (in *inlet) AwaitRoom(ctx context.Context) (int, error) {
	select {
	case in.turn <- struct{}{}:
		defer func() { <-in.turn }()
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	for {
		var yielded <-chan time.Time
		if left := time.Until(time.Unix(0, in.yieldUntil.Load())); left > 0 {
			yielded = time.After(left)
		} else if room, ok := in.roomOrBlock(); ok {
			return int(min(room.Count, math.MaxInt32)), nil
		}
		select {
		case <-in.relief:
		case <-yielded:
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

// Receive implements [component.Inlet].
func (in *inlet) Receive(ctx context.Context, work func(component.Session) error) error {
	if !in.HasRoom() {
		return component.ErrPause
	}
	return in.Keep(ctx, work)
}

// Keep implements [component.Inlet].
func (in *inlet) Keep(ctx context.Context, work func(component.Session) error) error {
	in.active.Add(1)
	defer in.active.Add(-1)
	began := time.Now()
	defer func() { in.node.meter.add(&Figures{Tasks: 1, TaskNanos: int64(time.Since(began))}) }()
	s := in.borrow()
	defer in.giveBack(s)
	if !in.feeds {
		if err := in.commit(s, work); err != nil || in.tolerant {
			return err
		}
		return in.engine.store.WaitDurable(ctx, s.Position())
	}
	err := in.group.run(in.ctx, func(first bool) (bool, error) {
		if !first {
			return false, nil
		}
		return true, in.commit(s, work)
	})
	if err != nil || in.tolerant {
		return err
	}
	return in.engine.store.Sync(ctx)
}

func (in *inlet) commit(s *session.Session, work func(component.Session) error) error {
	err := session.Guard(func() error { return s.Do(work) })
	_, panicked := errors.AsType[*session.PanicError](err)
	ours := panicked || s.Err() != nil
	if err != nil {
		s.Rollback()
	} else {
		err, ours = s.Commit(), true
	}
	if err != nil && ours {
		in.reportBatch(err)
	}
	if yield, _ := s.Outcome(); yield > 0 {
		in.pause(yield)
	}
	return cmp.Or(err, s.Acknowledge(in.tolerant))
}
