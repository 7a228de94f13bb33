package dbread

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"runnel.example/runnel/component"
)

// A cursor is a query whose result is handed on in one or more units of work.
type cursor interface {
	// step makes the FlowFiles of one unit.
	step(ctx context.Context, s component.Session) (done bool, err error)
	// close may be called more than once.
	close()
}

// cursors keeps results open while back pressure pauses a source, so that it need not start over.
type cursors struct {
	mu     sync.Mutex
	paused []*tracked
}

type tracked struct {
	cursor
	// undone is set if one of its units was rolled back. Going on would then leave a gap.
	undone atomic.Bool
}

func declareCursors(s *component.Spec) *cursors {
	c := new(cursors)
	s.OnStop(func() error {
		for _, each := range c.paused {
			each.close()
		}
		return nil
	})
	return c
}

// pass goes on with a paused cursor, or else with a fresh one.
func (c *cursors) pass(ctx context.Context, out component.Emitter, fresh cursor) error {
	current := &tracked{cursor: fresh}
	c.mu.Lock()
	if len(c.paused) > 0 {
		current, c.paused = c.paused[0], c.paused[1:]
	}
	c.mu.Unlock()
	if current.undone.Load() {
		current.close()
		current = &tracked{cursor: fresh}
	}
	for done := false; !done; {
		err := out.Do(func(s component.Session) (err error) {
			s.OnRollback(func() { current.undone.Store(true) })
			done, err = current.step(ctx, s)
			return err
		})
		if errors.Is(err, component.ErrPause) {
			c.mu.Lock()
			c.paused = append(c.paused, current)
			c.mu.Unlock()
		} else if err != nil {
			current.close()
		}
		if err != nil {
			return err
		}
	}
	return nil
}
