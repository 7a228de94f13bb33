package engine_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
)

// declareTurnstile is a sink with a hook, as gates and throttles are. It fails each FlowFile once.
func declareTurnstile(s *component.Spec) component.SinkFunc {
	success := s.Relationship("success", "")
	s.AfterBatch(func(context.Context, component.Tick) (time.Time, error) { return time.Time{}, nil })
	tried := map[string]bool{}
	return func(_ context.Context, batch []component.Parcel) error {
		for i := range batch {
			p := &batch[i]
			if p.Route = success; !tried[p.UUID()] {
				tried[p.UUID()], p.Err = true, component.Retry(errors.New("the cache is away"))
			}
		}
		return nil
	}
}

func TestIdleDoesNotGiveUpOnAGateThatRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, engine.Options{UntilIdle: true})
		r.run("{funnels: {In: {to: Turnstile}, Out: {}}, processors: {Turnstile: {to: Out}}}")
		for _, content := range []string{"a", "b", "c", "d"} {
			r.feed("Turnstile", content)
			r.must(r.engine.Idle(t.Context()))
			r.got("Out", content)
		}
		if errs := r.engine.Unfinished(); len(errs) > 0 {
			t.Errorf("unfinished: %v", errs)
		}
	})
}
