package parameters

import (
	"context"
	"fmt"
	"slices"
	"time"

	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

func (h *handlers) routeRequests(r *rest.Router) {
	rest.Post(r, "/update-requests", "Changes a parameter context, and restarts what that affects.", h.submitUpdate)
	rest.Get(r, "/update-requests/{requestId}", "Tells how far an update is.", polled(h, h.updates.Get, h.updateEntity))
	rest.Delete(r, "/update-requests/{requestId}", "Forgets an update. A change that was made stays.", polled(h, h.updates.Delete, h.updateEntity))
	rest.Post(r, "/validation-requests", "Finds what a change to a parameter context would make invalid.", h.submitValidation)
	rest.Get(r, "/validation-requests/{requestId}", "Gives the results of a validation.", polled(h, h.validations.Get, validationEntity))
	rest.Delete(r, "/validation-requests/{requestId}", "Forgets a validation.", polled(h, h.validations.Delete, validationEntity))
}

func polled[T, Out any](
	h *handlers, fetch func(user, subject, id string) (resource.Request[T], error), describe func(resource.View, string, resource.Request[T]) *Out,
) func(*rest.Call) (*Out, error) {
	return func(call *rest.Call) (*Out, error) {
		v, c, err := h.context(call)
		if err != nil {
			return nil, err
		}
		r, err := fetch(v.User, c.ID, call.Var("requestId"))
		if err != nil {
			return nil, err
		}
		return describe(v, c.ID, r), nil
	}
}

func progress[T any](v resource.View, contextID, kind string, r resource.Request[T], step string, percent int) wire.ParameterRequest {
	switch {
	case r.Failure != nil:
		step = "Failed: " + r.Reason()
	case r.Done:
		step, percent = "Complete", 100
	}
	return wire.ParameterRequest{
		RequestID: r.ID, URI: v.URI("%s/%s/%s/%s", resource.Path(flow.KindParameterContext), contextID, kind, r.ID),
		LastUpdated: wire.Timestamp(r.Updated), Complete: r.Done, FailureReason: r.Reason(), PercentCompleted: percent, State: step,
	}
}

// The steps of an update, as NiFi names them. Here it is one edit, after which each
// component restarts by itself, so the step is the earliest that any of them is in.
const (
	stoppingProcessors = iota
	disablingServices
	updating
	enablingServices
	startingProcessors
	settled
)

var stepNames = [settled]string{
	"Stopping Affected Processors", "Disabling Affected Controller Services", "Updating Parameter Context",
	"Re-Enabling Affected Controller Services", "Restarting Affected Processors",
}

// settlePause is how often an update looks at the components that it waits for.
const settlePause = 20 * time.Millisecond

// update is how far an update request is.
type update struct {
	step     int
	affected []string
}

func (h *handlers) submitUpdate(call *rest.Call, in *wire.ParameterContextEntity) (*wire.ParameterContextUpdateRequestEntity, error) {
	v, c, err := h.contextToChange(call)
	if err != nil {
		return nil, err
	}
	e, err := editOf(c, in)
	if err != nil {
		return nil, err
	}
	var ids []string
	e.Verify = func(before *control.Snapshot, after *plan.Plan) error {
		ids = affected(before.Plan, after)
		return refuseBreakage(v.At(before), after)
	}
	// A trial comes first, since clients expect a refusal as the status of this call.
	trial := e
	trial.DryRun = true
	if _, err := v.Edit(call.Context(), trial); err != nil {
		return nil, err
	}
	r, err := h.updates.Start(v.User, c.ID, update{stoppingProcessors, ids}, func(ctx context.Context, report func(update)) error {
		if _, err := v.Edit(ctx, e); err != nil {
			report(update{updating, ids})
			return err
		}
		return settle(ctx, v, ids, func(step int) { report(update{step, ids}) })
	})
	if err != nil {
		return nil, err
	}
	return h.updateEntity(v.At(h.node.Control.Snapshot()), c.ID, r), nil
}

// settle waits until some components have restarted, or one has failed to.
func settle(ctx context.Context, v resource.View, ids []string, report func(step int)) error {
	for waiting := slices.Clone(ids); ; {
		v = v.At(v.Node.Control.Snapshot())
		step, failure := settled, error(nil)
		waiting = slices.DeleteFunc(waiting, func(id string) bool {
			at, err := stepOf(v, id)
			if step = min(step, at); failure == nil {
				failure = err
			}
			return at == settled
		})
		if report(step); step == settled || failure != nil {
			return failure
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(settlePause):
		}
	}
}

func stepOf(v resource.View, id string) (step int, failure error) {
	x, now := v.Extension(id), v.Node.Engine.Condition(id)
	if x == nil || now.Phase == engine.Running || now.Phase == engine.Stopped {
		return settled, nil
	}
	switch isService := v.Services.Get(id) != nil; {
	case isService && now.Phase == engine.Stopping:
		return disablingServices, nil
	case isService:
		step = enablingServices
	case now.Phase == engine.Stopping || now.Active > 0:
		return stoppingProcessors, nil
	default:
		step = startingProcessors
	}
	// It may be waiting for a service that the update left alone.
	for _, s := range x.AllServices() {
		if failure := v.Node.Engine.Condition(s.ID).Failure; failure != nil {
			id, now.Failure = s.ID, failure
			break
		}
	}
	if now.Failure == nil {
		return step, nil
	}
	failure = fmt.Errorf("the parameter context was changed, but %s did not start, and is being tried again", v.NameOf(v.Document.Get(id)))
	if v.Allows(control.Component.Read(id)) {
		failure = fmt.Errorf("%w: %w", failure, now.Failure)
	}
	return step, failure
}

func (h *handlers) updateEntity(v resource.View, contextID string, r resource.Request[update]) *wire.ParameterContextUpdateRequestEntity {
	step := r.Value.step
	out := &wire.ParameterContextUpdateRequestEntity{Request: wire.ParameterContextUpdateRequest{
		ParameterRequest:      progress(v, contextID, "update-requests", r, stepNames[min(step, settled-1)], 100*step/settled),
		ReferencingComponents: affectedEntities(v, r.Value.affected),
	}}
	for i, name := range stepNames {
		described := wire.ParameterContextUpdateStep{Description: name, Complete: i < step}
		if i == step {
			described.FailureReason = r.Reason()
		}
		out.Request.UpdateSteps = append(out.Request.UpdateSteps, described)
	}
	if _, gone := find(v.Snapshot, contextID); r.Done && gone == nil {
		e := h.describer(v).entity(contextID, false)
		out.ParameterContextRevision, out.Request.ParameterContext = e.Revision, e.Component
	}
	return out
}

func (h *handlers) submitValidation(call *rest.Call, in *wire.ParameterContextValidationRequestEntity) (*wire.ParameterContextValidationRequestEntity, error) {
	v, c, err := h.contextToChange(call)
	if err != nil {
		return nil, err
	}
	req := in.Request.ParameterContext
	if req == nil || req.ID != c.ID {
		return nil, refusal.Invalid.Errorf("the request needs a parameter context with the id that is in the path, %s", c.ID)
	}
	var before resource.View
	after, err := v.Edit(call.Context(), control.Edit{DryRun: true, Change: func(s *control.Snapshot) (*flow.Document, error) {
		before = v.At(s)
		return changeOf(c.ID, req)(s)
	}})
	if err != nil {
		return nil, err
	}
	r, err := h.validations.Start(v.User, c.ID, nil, func(_ context.Context, report func([]wire.ComponentValidationResultEntity)) error {
		report(validationResults(before, after))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return validationEntity(v, c.ID, r), nil
}

func validationResults(before, after resource.View) []wire.ComponentValidationResultEntity {
	results := []wire.ComponentValidationResultEntity{}
	for _, e := range affectedEntities(before, affected(before.Plan, after.Plan)) {
		result := wire.ComponentValidationResultEntity{Entity: e.Entity}
		if e.Component != nil {
			_, problems := extension.Validation(after, e.ID)
			result.Component = &wire.ComponentValidationResult{
				AffectedComponent: *e.Component, CurrentlyValid: len(e.Component.ValidationErrors) == 0,
				ResultsValid: len(problems) == 0, ResultantValidationErrors: append([]string{}, problems...),
			}
		}
		results = append(results, result)
	}
	return results
}

func validationEntity(v resource.View, contextID string, r resource.Request[[]wire.ComponentValidationResultEntity]) *wire.ParameterContextValidationRequestEntity {
	out := &wire.ParameterContextValidationRequestEntity{}
	out.Request.ParameterRequest = progress(v, contextID, "validation-requests", r, "Validating Components", 0)
	if r.Value != nil {
		out.Request.ComponentValidationResults = &wire.ComponentValidationResultsEntity{ValidationResults: r.Value}
	}
	return out
}
