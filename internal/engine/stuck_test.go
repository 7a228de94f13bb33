package engine_test

import (
	"errors"
	"testing"
	"testing/synctest"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
)

func TestAFailureToRequeueLetsNothingBy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, engine.Options{UntilIdle: true})
		mended := false
		r.step = func(_ string, f component.FlowFile) (string, error) {
			if text(f) == "b" && !mended {
				return "", &component.Failure{Err: errors.New("refused"), To: component.Requeue}
			}
			return "success", nil
		}
		r.run("{funnels: {In: {to: Step}, Out: {}}, processors: {Step: {to: Out}}}")
		r.feed("Step", "a", "b", "c")
		r.must(r.engine.Idle(t.Context()))
		r.got("Out", "a")
		r.queued("Step", 2)
		if errs := r.engine.Unfinished(); len(errs) != 1 || r.elapsed() == 0 {
			t.Errorf("after %v, unfinished: %v", r.elapsed(), errs)
		}
		mended = true
		r.engine.Poll()
		r.must(r.engine.Idle(t.Context()))
		r.got("Out", "b", "c")
	})
}
