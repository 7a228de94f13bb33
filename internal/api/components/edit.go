package components

import (
	"context"
	"strings"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// edit creates or changes one component.
type edit struct {
	id     string
	claims resource.Claims
	// state is the run state that the request asks for, if any.
	state  string
	change func(resource.View) (*flow.Document, error)
}

func (e edit) make(ctx context.Context, v resource.View) (resource.View, error) {
	// A trial on the caller's view tells what to call the edit in the history.
	trial, err := e.change(v)
	if err != nil {
		// A stale revision is the likelier cause, and the door refuses that first.
		return v.Edit(ctx, control.Edit{Claims: e.claims, Change: func(*control.Snapshot) (*flow.Document, error) { return nil, err }})
	}
	was, is := v.Document.Get(e.id), trial.Get(e.id)
	door := control.Edit{
		Summary: verb(was, is) + " " + trial.Describe(is), Claims: e.claims,
		Change: func(s *control.Snapshot) (*flow.Document, error) { return e.change(v.At(s)) },
	}
	// Connecting a relationship can change its processor, whose revision NiFi's clients expect to stay.
	door.OnlyClaimed = is.Kind() == flow.KindConnection
	if e.state == running || e.state == runOnce {
		door.Recheck = withInvalidServices(v, e.id)
	}
	if e.state == runOnce {
		door.Verify = func(_ *control.Snapshot, after *plan.Plan) error {
			return checkCanRunOnce(v.At(&control.Snapshot{Plan: after}), e.id)
		}
	}
	after, err := v.Edit(ctx, door)
	if err != nil || e.state != runOnce {
		return after, err
	}
	return operate(ctx, after, e.id, "Run Once", "Run %s once", func(resource.View) (engine.Settling, error) {
		settling, err := v.Node.Engine.RunOnce(e.id)
		if err != nil {
			return nil, refusal.Conflict.Errorf("%s cannot run once: %w", after.NameOf(is), err)
		}
		return settling, nil
	})
}

func verb(was, is flow.Component) string {
	if was == nil {
		return "Create"
	}
	unmoved := flow.Copy(is)
	unmoved.Info().Position = was.Info().Position
	from, to := flow.StateOf(was), flow.StateOf(is)
	switch {
	case !flow.EqualButForState(was, unmoved):
		return "Configure"
	case from == to:
		return "Move"
	case to == flow.Running:
		return "Start"
	case to == flow.Disabled:
		return "Disable"
	case from == flow.Running:
		return "Stop"
	}
	return "Enable"
}

// withInvalidServices returns what to validate anew before a component starts.
func withInvalidServices(v resource.View, id string) []string {
	ids := []string{id}
	if x := v.Extension(id); x != nil {
		for _, s := range x.AllServices() {
			if !v.Valid(s.ID) {
				ids = append(ids, s.ID)
			}
		}
	}
	return ids
}

func checkCanRunOnce(v resource.View, id string) error {
	c := v.Document.Get(id)
	problems := problemsOf(v, c)
	if len(problems) == 0 {
		return nil
	}
	if !v.Allows(control.Component.Read(id)) {
		return refusal.Conflict.Errorf("%s is not valid", v.NameOf(c))
	}
	return refusal.Conflict.Errorf("%s is not valid: %s", v.NameOf(c), strings.Join(problems, "; "))
}

// operate has the engine do something to a processor. The summary has a %s for the processor.
func operate(ctx context.Context, v resource.View, id, name, summary string, begin func(resource.View) (engine.Settling, error)) (resource.View, error) {
	var settling engine.Settling
	after, err := v.Operate(ctx, control.Operation{
		Name: name, Summary: strings.Replace(summary, "%s", v.Document.Describe(v.Document.Get(id)), 1), Access: v.ToOperate(id),
		Begin: func(s *control.Snapshot) (err error) {
			settling, err = begin(v.At(s))
			return err
		},
	})
	control.Settle(ctx, settling)
	return after, err
}
