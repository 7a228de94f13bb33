package control

import (
	"context"
	"slices"
	"time"

	"runnel.example/runnel/internal/engine/plan"
)

const (
	recheckPause = 5 * time.Second
	// recheckShare keeps rechecking to a hundredth of a core, however much is invalid.
	recheckShare = 100
)

// recheckInvalid notices components that become valid with no edit, as when their
// directory is made. While all are valid, it sleeps.
func (c *Control) recheckInvalid(ctx context.Context) {
	for pause := recheckPause; ; {
		var due <-chan time.Time
		s := c.Snapshot()
		edited := s.Superseded()
		if len(dependOnMachine(s.Plan, 1)) > 0 {
			due, edited = time.After(pause), nil
		}
		select {
		case <-ctx.Done():
			return
		case <-edited:
		case <-due:
			began := time.Now()
			c.recheck(ctx)
			pause = max(recheckPause, recheckShare*time.Since(began))
		}
	}
}

// dependOnMachine returns up to limit invalid components, or all if that is negative.
func dependOnMachine(p *plan.Plan, limit int) (ids []string) {
	for id := range p.Invalid() {
		if x := p.Extension(id); x != nil && x.Type != nil {
			if ids = append(ids, id); len(ids) == limit {
				break
			}
		}
	}
	return ids
}

func (c *Control) recheck(ctx context.Context) {
	s := c.Snapshot()
	ids := dependOnMachine(s.Plan, -1)
	trial := s.Next(s.Document, ids...)
	ids = slices.DeleteFunc(ids, func(id string) bool { return slices.Equal(s.ProblemsOf(id), trial.ProblemsOf(id)) })
	if len(ids) == 0 {
		return
	}
	if _, _, err := c.pass(ctx, Edit{User: System, Recheck: ids, Change: Unchanged}); err != nil && ctx.Err() == nil {
		c.opts.Log.Warn("components could not be validated again", "error", err)
	}
}
