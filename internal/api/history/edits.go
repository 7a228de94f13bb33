package history

import (
	"cmp"
	"math"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

const (
	usualEdits, maxEdits = 50, 500
	// listedChanges is how many of its changes an edit has in a list.
	listedChanges = 20
)

func (h handlers) edits(call *rest.Call) (*wire.EditPage, error) {
	v, err := resource.Look(h.node, call)
	before, badBefore := call.Int("before", 0)
	count, badCount := call.Int("count", usualEdits)
	from, to, badPeriod := periodOf(call)
	if err := cmp.Or(err, badBefore, badCount, badPeriod); err != nil {
		return nil, err
	}
	if before < 0 || count < 1 || count > maxEdits {
		return nil, refusal.Invalid.Errorf("count must be from 1 to %d, and before cannot be negative", maxEdits)
	}
	page := &wire.EditPage{Edits: []wire.Edit{}}
	q := control.EditQuery{User: call.Query("user"), SourceID: call.Query("sourceId"), From: from, To: to, Before: uint64(before)}
	for r, err := range h.node.Control.Edits(q) {
		if err != nil {
			return nil, err
		}
		if len(page.Edits) == int(count) {
			page.Next = r.Number + 1
			break
		}
		edit, err := editOf(v, r, listedChanges)
		if refusal.Of(err) == refusal.NotFound {
			break // it has just been pruned, and so has all before it
		} else if err != nil {
			return nil, err
		}
		page.Edits = append(page.Edits, edit)
	}
	return page, nil
}

func (h handlers) edit(call *rest.Call) (out wire.Edit, err error) {
	v, err := resource.Look(h.node, call)
	number, badNumber := numberIn(call, "number")
	if err := cmp.Or(err, badNumber); err != nil {
		return out, err
	}
	r, err := h.node.Control.Record(number)
	if err != nil {
		return out, err
	}
	return editOf(v, r, math.MaxInt)
}

func editOf(v resource.View, r *control.Record, limit int) (wire.Edit, error) {
	out := wire.Edit{
		Number: r.Number, Time: r.Time, User: r.User, Kind: "edit",
		Reverts: r.Reverts, RevertedBy: r.RevertedBy, Components: r.Components, Changes: []wire.EditChange{},
	}
	switch {
	case r.Operation != "":
		out.Kind = "operation"
	case r.Undo:
		out.Kind = "undo"
	case r.Reverts > 0:
		out.Kind = "redo"
	}
	readable := v.Allows(control.Component.Read(r.Subject))
	for e, err := range v.Node.Control.Entries(r) {
		if err != nil {
			return out, err
		}
		was, is, err := v.Node.Control.Sides(e)
		if err != nil {
			return out, err
		}
		// What the component refers to is called by today's name.
		change := changeOf(v, with(v.Document, e.ID, was), with(v.Document, e.ID, is), e.ID, e.Path)
		readable = readable && change.Path != ""
		if out.Changes = append(out.Changes, change); len(out.Changes) == limit {
			break
		}
	}
	if readable || r.User == v.User {
		out.Summary = r.Summary
	}
	return out, nil
}

func with(doc *flow.Document, id string, c flow.Component) *flow.Document {
	if c == nil {
		return doc.Without(id)
	}
	return doc.With(c)
}

// changeOf tells how a component differs between two documents, as far as the caller may know.
func changeOf(v resource.View, before, after *flow.Document, id, path string) wire.EditChange {
	was, is := before.Get(id), after.Get(id)
	var fields []flow.FieldChange
	op := flow.Added
	if is == nil {
		op = flow.Removed
	} else if was != nil {
		fields, op = flow.DiffOne(before, after, id, v.Catalog)
	}
	out := wire.EditChange{ID: id, Op: string(op), Kind: string(cmp.Or(is, was).Kind())}
	if v.Allows(control.Component.Read(id)) {
		out.Path = path
		for _, f := range fields {
			out.Fields = append(out.Fields, masked(v, id, f))
		}
	}
	return out
}
