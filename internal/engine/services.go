package engine

import (
	"context"
	"fmt"
	"log/slog"
	"sync"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/engine/session"
)

// runningService stops only once all that use it have.
type runningService struct {
	signature signature
	instance  *component.Instance
	users     sync.WaitGroup
}

func serviceSignature(s *plan.Service) signature {
	return signature{}.withExtension(s.Service, &s.Extension)
}

func (e *Engine) newService(ctx context.Context, s *plan.Service) (*crew, error) {
	x, err := e.startExtension(ctx, &s.Extension, plan.Runtime{Log: e.logger(s.Service, &s.Extension)})
	if err != nil {
		return nil, fmt.Errorf("%s did not start: %w", e.Plan().Document.Describe(s.Service), err)
	}
	r := &runningService{signature: serviceSignature(s), instance: x.Instance}
	return &crew{
		begin: func() {
			e.mu.Lock()
			defer e.mu.Unlock()
			e.services[s.ID] = r
			close(e.serviceStarted)
			e.serviceStarted = make(chan struct{})
		},
		end: func() {
			e.mu.Lock()
			delete(e.services, s.ID)
			e.mu.Unlock()
			// Its users are stopping too, since a signature includes those of its services.
			r.users.Wait()
			x.stop()
		},
	}, nil
}

// useService waits until a service runs as planned, and counts the caller among its users.
func (e *Engine) useService(ctx context.Context, s *plan.Service) (*runningService, error) {
	wanted := serviceSignature(s)
	for {
		e.mu.Lock()
		r, started := e.services[s.ID], e.serviceStarted
		// One that was told to stop would wait for this user for ever.
		if r != nil && !e.units[s.ID].outdated && r.signature.equal(wanted) {
			defer e.mu.Unlock()
			r.users.Add(1)
			return r, nil
		}
		e.mu.Unlock()
		select {
		case <-started:
		case <-ctx.Done():
			return nil, fmt.Errorf("the controller service %q is not running: %w", s.Name, ctx.Err())
		}
	}
}

// extension is a started processor or service.
type extension struct {
	*component.Instance
	log *slog.Logger
	// release lets its services stop. It may be called more than once.
	release func()
}

// startExtension waits for the services of a valid component, makes an instance
// and runs its OnStart hooks. The result must be stopped.
func (e *Engine) startExtension(ctx context.Context, planned *plan.Extension, rt plan.Runtime) (*extension, error) {
	return e.newExtension(ctx, planned, rt, (*component.Instance).Start)
}

// newExtension is startExtension with something else to do to the instance.
func (e *Engine) newExtension(ctx context.Context, planned *plan.Extension, rt plan.Runtime, then func(*component.Instance, context.Context) error) (*extension, error) {
	used := map[string]*runningService{}
	x := &extension{log: rt.Log, release: sync.OnceFunc(func() {
		for _, r := range used {
			r.users.Done()
		}
	})}
	rt.ScratchDir = e.opts.ScratchDir
	rt.Service = func(s *plan.Service) *component.Instance { return used[s.ID].instance }
	err := session.Guard(func() (err error) {
		for _, s := range planned.AllServices() {
			r, err := e.useService(ctx, s)
			if err != nil {
				return err
			}
			used[s.ID] = r
		}
		if x.Instance, err = planned.Instantiate(rt); err != nil {
			return err
		}
		return then(x.Instance, ctx)
	})
	if err != nil {
		x.release()
		return nil, scrubbedError{err, planned.Secrets()}
	}
	return x, nil
}

func (x *extension) stop() {
	defer x.release()
	if err := session.Guard(x.Stop); err != nil {
		x.log.Warn("it did not stop cleanly", "error", err)
	}
}

// scrubbedError is an error whose message hides secrets.
type scrubbedError struct {
	err     error
	secrets component.Secrets
}

func (e scrubbedError) Error() string { return e.secrets.Scrub(e.err.Error()) }
func (e scrubbedError) Unwrap() error { return e.err }
