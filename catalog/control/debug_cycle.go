package control

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"sync"
	"time"

	"runnel.example/runnel/component"
)

// behavior is one of DebugFlow's answers.
type behavior int

const (
	noAnswer behavior = iota
	succeed
	fail
	rollBack
	yield
	penalize
	throw
)

type stage struct {
	behavior behavior
	times    *component.Property[int]
}

// cycle goes through its stages, and stays at each as often as that asks.
type cycle struct {
	stages []stage

	mu       sync.Mutex
	at, done int
}

func (c *cycle) next() behavior {
	c.mu.Lock()
	defer c.mu.Unlock()
	for range len(c.stages) + 1 {
		if s := c.stages[c.at]; c.done < s.times.Get() {
			c.done++
			return s.behavior
		}
		c.at, c.done = (c.at+1)%len(c.stages), 0
	}
	return noAnswer
}

// letsAnyOut reports whether a FlowFile can ever leave.
func (c *cycle) letsAnyOut() bool {
	for _, s := range c.stages {
		if (s.behavior == succeed || s.behavior == fail) && s.times.Get() > 0 {
			return true
		}
	}
	return false
}

// debugger is a running DebugFlow.
type debugger struct {
	withInput, withoutInput         cycle
	class, classWithoutInput, scope *component.Property[string]
	writes, entries                 *component.Property[int]
	size                            *component.Property[int64]
	pause                           *component.Property[time.Duration]
	deaf                            *component.Property[bool]
	success, failure                *component.Relationship
}

func exception(class *component.Property[string]) error {
	return errors.New(class.Get() + ": the cycle asks for an exception")
}

func (d *debugger) answer(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
	if err := d.sleep(ctx, d.pause.Get()); err != nil {
		return nil, err
	}
	session, next := f.Session(), d.withInput.next()
	d.fillState(session)
	if next == yield || next == throw {
		session.Yield()
	}
	switch {
	case next == succeed:
		return d.success, d.scribble(ctx, f)
	case next == fail:
		return d.failure, d.scribble(ctx, f)
	case next == throw:
		return nil, exception(d.class)
	case !d.withInput.letsAnyOut():
		return nil, errors.New("the FlowFile is rolled back, and the cycle has no success or failure that would let it out")
	case next == penalize:
		f.Penalize()
	}
	return component.Requeue, nil
}

func (d *debugger) runEmpty(ctx context.Context, out component.Emitter) error {
	if err := d.sleep(ctx, d.pause.Get()); err != nil {
		return err
	}
	next := d.withoutInput.next()
	err := out.Do(func(session component.Session) error {
		if d.fillState(session); next == yield {
			session.Yield()
		}
		return nil
	})
	if err == nil && next == throw {
		return exception(d.classWithoutInput)
	}
	return err
}

func (d *debugger) sleep(ctx context.Context, length time.Duration) error {
	if length <= 0 {
		return nil
	}
	if d.deaf.Get() {
		ctx = context.WithoutCancel(ctx)
	}
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (d *debugger) scribble(ctx context.Context, f component.FlowFile) error {
	const piece = 1 << 20
	for range d.writes.Get() {
		w := f.Write()
		for left := d.size.Get(); left > 0 && ctx.Err() == nil; left -= piece {
			if _, err := io.CopyN(w, rand.Reader, min(left, piece)); err != nil {
				return err
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (d *debugger) fillState(session component.Session) {
	count := d.entries.Get()
	if count == 0 {
		return
	}
	state, now := session.State(component.Scope(d.scope.Get())), time.Now().UnixMilli()
	key := func(i int) string { return fmt.Sprintf("debug_state_key_%05d", i) }
	for i := range count {
		state.Set(key(i), fmt.Sprintf("value_%d_%d", mathrand.IntN(1_000_000), now))
	}
	// An earlier configuration may have asked for more.
	for i := count; ; i++ {
		if _, ok := state.Get(key(i)); !ok {
			return
		}
		state.Delete(key(i))
	}
}
