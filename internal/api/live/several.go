package live

import (
	"context"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// Edit passes an edit of any components through the door, by this package's rule for what is
// running. It returns the view after it, and how all that it reached now stands.
func Edit(ctx context.Context, v resource.View, e control.Edit, allowInvalid bool) (resource.View, []wire.Resumption, error) {
	var affected []flow.Component
	e.Verify = func(before *control.Snapshot, after *plan.Plan) error {
		affected = reached(before.Plan, after, "")
		return checkKeepsRunning(v.At(before), after, affected, allowInvalid)
	}
	after, err := v.Edit(ctx, e)
	if err != nil {
		return v, nil, err
	}
	return after, describeChange(after, "", affected, e.DryRun).Affected, nil
}
