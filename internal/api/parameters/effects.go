package parameters

import (
	"maps"
	"slices"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// affected returns the processors and services that see other parameters in the later
// plan, themselves or through a service. They are what the engine restarts.
func affected(before, after *plan.Plan) (ids []string) {
	differs := func(id string) bool {
		was, is := before.Extension(id), after.Extension(id)
		return was != nil && is != nil && !maps.Equal(was.Parameters, is.Parameters)
	}
	for id := range after.Replanned(before) {
		x := after.Extension(id)
		if x != nil && (differs(id) || slices.ContainsFunc(x.AllServices(), func(s *plan.Service) bool { return differs(s.ID) })) {
			ids = append(ids, id)
		}
	}
	return ids
}

// refuseInUse is NiFi's rule for a change that restarts nothing.
func refuseInUse(before resource.View, after *plan.Plan, advice string) error {
	for _, id := range affected(before.Plan, after) {
		if flow.MeantToRun(before.Document.Get(id)) || before.Node.Engine.Condition(id).Phase != engine.Stopped {
			return refusal.Conflict.Errorf("%s depends on a parameter that would change, and is running or enabled; %s", before.NameOf(before.Document.Get(id)), advice)
		}
	}
	return nil
}

// refuseBreakage keeps a mistyped value from stopping the flow.
func refuseBreakage(before resource.View, after *plan.Plan) error {
	broken := slices.DeleteFunc(affected(before.Plan, after), func(id string) bool {
		return !flow.MeantToRun(before.Document.Get(id)) || !before.Valid(id) || after.Valid(id)
	})
	if len(broken) == 0 {
		return nil
	}
	// A broken service is the cause, and its users only follow.
	id := broken[max(0, slices.IndexFunc(broken, func(id string) bool { return after.Services.Get(id) != nil }))]
	why := ""
	if before.Allows(control.Component.Read(id)) {
		why = " (" + after.ProblemsOf(id)[0].Message + ")"
	}
	return refusal.Conflict.Errorf("the change would make %s invalid while it is running or enabled%s; correct the change, or stop it first", before.NameOf(before.Document.Get(id)), why)
}
