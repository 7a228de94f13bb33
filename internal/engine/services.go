package engine

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/flow"
)

type runningService struct {
	id        string
	signature signature
	instance  *component.Instance
	log       *slog.Logger
}

func serviceSignature(s *plan.Service) signature {
	return signature{}.withExtension(s.Service, &s.Extension)
}

// reconcileServices runs the services that are valid and enabled, with all that
// they use. What refers to one that has changed has stopped already, since a
// signature includes those of its services.
func (e *Engine) reconcileServices(ctx context.Context, p *plan.Plan) error {
	off := func(s *plan.Service) bool { return s.State == flow.Disabled || !p.Valid(s.ID) }
	e.stopServices(func(r *runningService) bool {
		s := p.Services[r.id]
		return s == nil || off(s) || !slices.Equal(r.signature, serviceSignature(s))
	})
	for _, id := range slices.Sorted(maps.Keys(p.Services)) {
		needed := append(p.Services[id].AllServices(), p.Services[id])
		if slices.ContainsFunc(needed, off) {
			continue
		}
		for _, s := range needed {
			if e.service(s) != nil {
				continue
			}
			log := e.logger(p, s.Service, &s.Extension)
			instance, err := e.startExtension(ctx, &s.Extension, plan.Runtime{Log: log})
			if err != nil {
				return fmt.Errorf("%s did not start: %w", p.Document.Describe(s.Service), err)
			}
			e.mu.Lock()
			e.services = append(e.services, &runningService{id: s.ID, signature: serviceSignature(s), instance: instance, log: log})
			e.mu.Unlock()
		}
	}
	return nil
}

func (e *Engine) stopServices(stale func(*runningService) bool) {
	for i, r := range slices.Backward(e.services) {
		if stale(r) {
			stopExtension(r.instance, r.log)
			e.mu.Lock()
			e.services = slices.Delete(e.services, i, i+1)
			e.mu.Unlock()
		}
	}
}

// service returns the running instance of a service, or nil.
func (e *Engine) service(s *plan.Service) *component.Instance {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, r := range e.services {
		if r.id == s.ID {
			return r.instance
		}
	}
	return nil
}

// startExtension makes an instance and runs its OnStart hooks.
func (e *Engine) startExtension(ctx context.Context, x *plan.Extension, rt plan.Runtime) (instance *component.Instance, err error) {
	rt.Service = e.service
	err = session.Guard(func() (err error) {
		if instance, err = x.Instantiate(rt); err != nil {
			return err
		}
		return instance.Start(ctx)
	})
	if err != nil {
		return nil, scrubbedError{err, x.Secrets()}
	}
	return instance, nil
}

func stopExtension(instance *component.Instance, log *slog.Logger) {
	if err := session.Guard(instance.Stop); err != nil {
		log.Warn("it did not stop cleanly", "error", err)
	}
}

// scrubbedError is an error whose message hides secrets.
type scrubbedError struct {
	err     error
	secrets component.Secrets
}

func (e scrubbedError) Error() string { return e.secrets.Scrub(e.err.Error()) }
func (e scrubbedError) Unwrap() error { return e.err }
