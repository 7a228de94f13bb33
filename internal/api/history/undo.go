package history

import (
	"cmp"
	"slices"
	"strings"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

func (h handlers) revert(redo bool) func(*rest.Call, *wire.UndoRequest) (wire.Rollback, error) {
	return func(call *rest.Call, in *wire.UndoRequest) (wire.Rollback, error) {
		v, err := resource.Look(h.node, call)
		if err != nil {
			return wire.Rollback{}, err
		}
		return takeBack(call, v, control.Reversal{User: v.User, Redo: redo, Number: in.Edit, DryRun: in.DryRun})
	}
}

func takeBack(call *rest.Call, v resource.View, rev control.Reversal) (wire.Rollback, error) {
	target, result, err := v.Node.Control.Revert(call.Context(), rev)
	out := wire.Rollback{Changes: []wire.EditChange{}}
	if err == nil {
		out = rollback(v, result)
	}
	if target != nil {
		out.Edit, out.Summary = target.Number, target.Original()
	}
	return out, err
}

func (h handlers) undoState(call *rest.Call) (*wire.UndoState, error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return nil, err
	}
	out := &wire.UndoState{}
	for redo, trial := range map[bool]*wire.Rollback{false: &out.Undo, true: &out.Redo} {
		if *trial, err = takeBack(call, v, control.Reversal{User: v.User, Redo: redo, DryRun: true}); refusal.Of(err) != refusal.None {
			trial.Refusal = err.Error()
		} else if err != nil {
			return nil, err
		}
	}
	return out, nil
}

func (h handlers) restore(call *rest.Call, in *wire.RestoreRequest) (out wire.Rollback, err error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return out, err
	}
	r := control.Restoration{User: v.User, GroupID: in.GroupID, RunStates: in.RunStates, DryRun: in.DryRun}
	if r.GroupID == "root" {
		r.GroupID = v.Document.Root().ID
	}
	if r.Edit, err = h.pointOf(in); err != nil {
		return out, err
	}
	result, err := h.node.Control.Restore(call.Context(), r)
	if err != nil {
		return out, err
	}
	out = rollback(v, result)
	out.Edit = r.Edit
	return out, nil
}

func (h handlers) pointOf(in *wire.RestoreRequest) (uint64, error) {
	switch t, err := resource.ParseTime("time", in.Time); {
	case (in.Edit == nil) == (in.Time == ""):
		return 0, refusal.Invalid.Errorf("the request needs either an edit or a time")
	case in.Edit != nil:
		return *in.Edit, nil
	case err != nil:
		return 0, err
	default:
		return h.node.Control.EditAt(t)
	}
}

func rollback(v resource.View, r control.Rollback) wire.Rollback {
	out := wire.Rollback{Changes: []wire.EditChange{}, Starts: r.Starts, Restarts: r.Restarts, Stops: r.Stops}
	before, after := r.Before.Document, r.After.Document
	for was, is := range flow.Replaced(before, after) {
		id, holder := cmp.Or(is, was).Info().ID, r.Before
		if was == nil {
			holder = r.After
		}
		out.Changes = append(out.Changes, changeOf(v.At(holder), before, after, id, holder.Document.Path(id)))
	}
	slices.SortStableFunc(out.Changes, func(a, b wire.EditChange) int { return strings.Compare(a.Path, b.Path) })
	return out
}
