package arrange

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/refusal"
)

// maxNamed is how many queues a refusal names.
const maxNamed = 5

func (h handlers) remove(call *rest.Call, in *wire.Selection) (*wire.Rearranged, error) {
	v, g, err := resource.Write[*flow.Group](h.node, call, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	ids := unique(in.IDs)
	return rewire(call, v, "Delete "+describe(v, ids), func(v resource.View) (*flow.Document, error) {
		after, held, err := without(v, g.ID, ids)
		if err != nil || len(held) == 0 {
			return after, err
		}
		var lines []string
		for _, q := range held[:min(len(held), maxNamed)] {
			lines = append(lines, fmt.Sprintf("%s holds %d", q.Path, q.Count))
		}
		if len(held) > maxNamed {
			lines = append(lines, fmt.Sprintf("and %d more", len(held)-maxNamed))
		}
		return nil, refusal.Conflict.Errorf("the deletion would drop queued FlowFiles; let them drain, or stop what feeds them and empty them\n%s", strings.Join(lines, "\n"))
	})
}

func (h handlers) heldQueues(call *rest.Call, in *wire.Selection) (*wire.HeldQueues, error) {
	v, g, err := resource.Write[*flow.Group](h.node, call, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	_, held, err := without(v, g.ID, unique(in.IDs))
	return &wire.HeldQueues{Queues: wire.OrEmpty(held)}, err
}

// without returns the flow after a deletion, and the queues that it would take with data in them.
// The door has the last word on those, once their ends have stopped.
func without(v resource.View, groupID string, ids []string) (after *flow.Document, held []wire.HeldQueue, err error) {
	if _, err := members(v, groupID, ids); err != nil {
		return nil, nil, err
	}
	after = graft.Remove(v.Document, ids...)
	for was := range flow.Replaced(v.Document, after) {
		if was.Kind() != flow.KindConnection {
			continue
		}
		id := was.Info().ID
		if size, _ := v.Node.Data.Queue(id).Size(); size.Count > 0 {
			q := wire.HeldQueue{ID: id, Path: id, Count: size.Count, Bytes: size.Bytes}
			if v.Allows(control.Component.Read(id)) {
				q.Path = v.Document.Path(id)
			}
			held = append(held, q)
		}
	}
	slices.SortStableFunc(held, func(a, b wire.HeldQueue) int { return cmp.Compare(a.Path, b.Path) })
	return after, held, nil
}
