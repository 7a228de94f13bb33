package engine

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/engine/session"
)

// VerifyLimit is how long all the steps of one verification may take.
const VerifyLimit = 30 * time.Second

// validationStep is NiFi's name for the first step, by which clients know it.
const validationStep = "Perform Validation"

// Verify tries out the configuration that a processor or a service has in a plan, which
// may be a draft that never runs. The first step is validation, without regard to
// connections. If that passes, the type's own steps follow, on an instance that uses
// the running services and is never started.
func (e *Engine) Verify(ctx context.Context, draft *plan.Plan, id string, attributes map[string]string) (steps []component.Step) {
	planned := draft.Extension(id)
	failed := func(why string) {
		steps = append(steps, component.Step{Name: validationStep, Outcome: component.Failed, Explanation: "Component is invalid: " + why})
	}
	for _, problem := range slices.Concat(planned.Problems, e.ServiceProblems(draft, id)) {
		failed(problem.Message)
	}
	if len(steps) > 0 {
		return steps
	}
	ctx, cancel := context.WithTimeoutCause(ctx, VerifyLimit, fmt.Errorf("the verification took more than %v", VerifyLimit))
	defer cancel()
	rt := plan.Runtime{Log: slog.New(slog.DiscardHandler), Trial: &expression.Trial{Check: ctx.Err}}
	x, err := e.newExtension(ctx, planned, rt, func(*component.Instance, context.Context) error { return nil })
	if err != nil {
		failed(err.Error())
		return steps
	}
	defer x.release()
	steps = []component.Step{{Name: validationStep, Outcome: component.Successful, Explanation: "The configuration is valid."}}
	for _, check := range x.Checks() {
		step := runCheck(ctx, check, attributes)
		step.Explanation = planned.Secrets().Scrub(step.Explanation)
		steps = append(steps, step)
	}
	return steps
}

// runCheck leaves behind a step that ignores its context, such as one stuck on a dead mount.
func runCheck(ctx context.Context, check component.Check, attributes expression.Map) component.Step {
	if ctx.Err() != nil {
		return check.Step("", component.Skip("%v", context.Cause(ctx)))
	}
	done := make(chan component.Step, 1)
	go func() {
		var found string
		err := session.Guard(func() (err error) {
			found, err = check.Run(ctx, attributes)
			return err
		})
		done <- check.Step(found, err)
	}()
	select {
	case step := <-done:
		return step
	case <-ctx.Done():
		return check.Step("", context.Cause(ctx))
	}
}
