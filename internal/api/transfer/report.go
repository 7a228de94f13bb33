package transfer

import (
	"cmp"
	"slices"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
)

// report tells of as much as the edit got to. now is the flow that the token is for.
func (a *application) report(now *control.Snapshot) *wire.ApplyPlan {
	out := &wire.ApplyPlan{
		Token: a.token(now), Changes: []wire.PlannedChange{}, Problems: []wire.FlowProblem{}, Refusals: []string{},
		Starts: a.nameAll(a.forecast.Starts), Restarts: a.nameAll(a.forecast.Restarts), Stops: a.nameAll(a.forecast.Stops),
	}
	if now.Document.Get(a.groupID) != nil {
		out.GroupID = a.groupID
	}
	for _, err := range a.refusals {
		out.Refusals = append(out.Refusals, err.Error())
	}
	if a.proposed != nil {
		a.addChanges(out)
	}
	if a.after != nil {
		a.addProblems(out)
	}
	return out
}

func (a *application) addChanges(out *wire.ApplyPlan) {
	changes := flow.Diff(a.before.Document, a.proposed, a.before.Catalog)
	out.Diff = changes.String()
	for _, c := range changes {
		change := wire.PlannedChange{NamedComponent: a.name(cmp.Or(c.After, c.Before).Info().ID), Op: string(c.Op)}
		for _, f := range c.Fields {
			change.Fields = append(change.Fields, wire.PlannedFieldChange(f))
		}
		out.Changes = append(out.Changes, change)
	}
}

func (a *application) addProblems(out *wire.ApplyPlan) {
	doc := a.after.Document
	for id := range a.after.Invalid() {
		inside := id == a.groupID || doc.Within(doc.Get(id).Info().GroupID, a.groupID)
		if !inside && (!a.before.Valid(id) || !a.mayRead(id)) {
			continue
		}
		for _, p := range a.after.ProblemsOf(id) {
			out.Problems = append(out.Problems, wire.FlowProblem{NamedComponent: a.name(id), Property: p.Property, Message: p.Message})
		}
	}
	slices.SortStableFunc(out.Problems, func(x, y wire.FlowProblem) int { return cmp.Compare(x.Path, y.Path) })
}

func (a *application) name(id string) wire.NamedComponent {
	doc := a.proposed
	if doc.Get(id) == nil {
		doc = a.before.Document
	}
	named := wire.NamedComponent{ID: id, Kind: string(doc.Get(id).Kind()), Path: id}
	if a.mayRead(id) {
		named.Path = doc.Path(id)
	}
	if a.dryRun && a.before.Document.Get(id) == nil {
		named.ID = ""
	}
	return named
}

func (a *application) nameAll(ids []string) []wire.NamedComponent {
	named := make([]wire.NamedComponent, len(ids))
	for i, id := range ids {
		named[i] = a.name(id)
	}
	slices.SortStableFunc(named, func(x, y wire.NamedComponent) int { return cmp.Compare(x.Path, y.Path) })
	return named
}
