// Package arrange serves the gestures of the canvas that concern several components at once.
// Each is one edit, and so one step of undo, and is made while the flow runs.
package arrange

import (
	"slices"

	"runnel.example/runnel/internal/api/live"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

type handlers struct{ node *node.Node }

// Register adds the routes.
func Register(r *rest.Router, n *node.Node) {
	h := handlers{n}
	r = r.Under(resource.Runnel)
	rest.Post(r, "/process-groups/{id}/arrange", "Move, resize, bend, stack and colour members of a group.", h.arrange)
	rest.Post(r, "/process-groups/{id}/held-queues", "List the queues whose data keeps members of a group from being deleted. It changes nothing.", h.heldQueues)
	rest.Get(r, "/process-groups/{id}/problems", "List what is invalid in a group, as after an import.", h.problems)
	for _, route := range []*rest.Route{
		rest.Post(r, "/process-groups/{id}/delete", "Delete members of a group, with their empty connections.", h.remove),
		rest.Post(r, "/process-groups/{id}/group", "Put members of a group in a new one, making ports for their connections.", h.group),
		rest.Post(r, "/process-groups/{id}/move", "Move members of a group into a group beside them or to the parent, making ports for their connections.", h.move),
		rest.Post(r, "/connections/{id}/insert", "Put a processor into a connection, whose queue then feeds it.", h.insert),
	} {
		route.Query("allowInvalid", "If true, the change is made even if it makes running components invalid, which then stand still.")
	}
}

// change returns the next document. It must ask for its rights before any refusal that names a component.
type change func(resource.View) (*flow.Document, error)

// rewire is edit for a change that can make components invalid.
func rewire(call *rest.Call, v resource.View, summary string, change change) (*wire.Rearranged, error) {
	allowInvalid, err := call.Flag("allowInvalid")
	if err != nil {
		return nil, err
	}
	return edit(call, v, summary, allowInvalid, change)
}

func edit(call *rest.Call, v resource.View, summary string, allowInvalid bool, change change) (*wire.Rearranged, error) {
	after, affected, err := live.Edit(call.Context(), v, control.Edit{
		Summary: summary, Change: func(s *control.Snapshot) (*flow.Document, error) { return change(v.At(s)) },
	}, allowInvalid)
	if err != nil {
		return nil, err
	}
	return &wire.Rearranged{Edit: after.EditNumber, Summary: summary, Affected: affected}, nil
}

func unique(ids []string) []string { return slices.Compact(slices.Sorted(slices.Values(ids))) }

// members returns what is drawn in a group under some ids, if the caller may change it all.
func members(v resource.View, groupID string, ids []string) (all []flow.Component, err error) {
	if len(ids) == 0 {
		return nil, refusal.Invalid.Errorf("the request names no component")
	}
	for _, id := range ids {
		c := v.Document.Get(id)
		if c == nil || c.Info().GroupID != groupID || c.Kind() == flow.KindService {
			return nil, refusal.NotFound.Errorf("the group has no component with the id %.100s; it may have been deleted or moved", id)
		}
		if err := v.Allow(control.Component.Write(id)); err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

// describe names a selection for a summary, which the caller gets in the reply.
func describe(v resource.View, ids []string) string {
	if len(ids) == 1 && v.Document.Get(ids[0]) != nil {
		return v.NameOf(v.Document.Get(ids[0]))
	}
	return v.Document.DescribeAll(ids)
}
