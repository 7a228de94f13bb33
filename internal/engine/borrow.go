package engine

import (
	"context"
	"fmt"
	"sync"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
)

// Borrow lends an enabled controller service for as long as use runs, or until ctx ends.
// Its error holds no secret of the service's.
func (e *Engine) Borrow(ctx context.Context, s *plan.Service, use func(*component.Instance) error) error {
	if err := e.notEnabled(s); err != nil {
		return err
	}
	r, err := e.useService(ctx, s)
	if err != nil {
		return err
	}
	release := sync.OnceFunc(r.users.Done)
	defer release()
	// Code that ignores its context must not keep the service from restarting.
	defer context.AfterFunc(ctx, release)()
	if err := use(r.instance); err != nil {
		return scrubbedError{err, s.Secrets()}
	}
	return nil
}

func (e *Engine) notEnabled(s *plan.Service) error {
	if e.Condition(s.ID).Phase != Running {
		return fmt.Errorf("the controller service %q is not enabled", s.Name)
	}
	return nil
}
