package arrange

import (
	"errors"
	"fmt"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/transfer"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/refusal"
)

func (h handlers) group(call *rest.Call, in *wire.NewGroup) (*wire.Rearranged, error) {
	v, seen, err := resource.Write[*flow.Group](h.node, call, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	ids, id := unique(in.IDs), uuid.NewString()
	out, err := rewire(call, v, fmt.Sprintf("Group %s as %.100q", describe(v, ids), in.Name), func(v resource.View) (*flow.Document, error) {
		selected, err := members(v, seen.ID, ids)
		if err != nil {
			return nil, err
		}
		parent := v.Document.Group(seen.ID)
		g := flow.NewGroup(parent)
		// A context is not inherited, and the members must see the parameters that they saw.
		g.ID, g.ParameterContext, g.Position = id, parent.ParameterContext, selected[0].Info().Position
		doc, err := components.ConfigureGroup(v, g, &wire.ProcessGroupEntity{Component: &wire.ProcessGroup{
			Component: wire.Component{Position: in.Position}, Name: &in.Name,
		}})
		if err != nil {
			return nil, err
		}
		return graft.Regroup(doc, graft.Regrouping{IDs: ids, ToGroupID: id, Catalog: v.Catalog, Spare: isEmpty(v)})
	})
	if err != nil {
		return nil, err
	}
	out.ID = id
	return out, nil
}

func (h handlers) move(call *rest.Call, in *wire.MoveToGroup) (*wire.Rearranged, error) {
	v, from, err := resource.Write[*flow.Group](h.node, call, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	to, err := resource.Find[*flow.Group](v.Snapshot, flow.KindGroup, in.GroupID)
	if err != nil {
		return nil, err
	}
	ids := unique(in.IDs)
	attempt := func(spare func(string) bool) (*wire.Rearranged, error) {
		return rewire(call, v, fmt.Sprintf("Move %s to %s", describe(v, ids), v.NameOf(to)), func(v resource.View) (*flow.Document, error) {
			selected, err := members(v, from.ID, ids)
			if err != nil {
				return nil, err
			}
			doc, err := graft.Regroup(v.Document, graft.Regrouping{IDs: ids, ToGroupID: to.ID, Catalog: v.Catalog, Spare: spare})
			if err != nil {
				return nil, err
			}
			return doc, checkMove(v, doc, selected)
		})
	}
	out, err := attempt(isEmpty(v))
	if errors.Is(err, engine.ErrOrphans) { // data has entered a connection that was to go
		return attempt(func(string) bool { return false })
	}
	return out, err
}

func isEmpty(v resource.View) func(connectionID string) bool {
	return func(id string) bool {
		size, _ := v.Node.Data.Queue(id).Size()
		return size.Count == 0
	}
}

// checkMove adds to the rules for snippets that no data comes under another engine, since the
// queues of a stateless group do not keep what they hold.
func checkMove(v resource.View, after *flow.Document, selected []flow.Component) error {
	var shapes []flow.Component
	for _, c := range selected {
		if c.Kind() != flow.KindConnection {
			shapes = append(shapes, c)
		}
	}
	if err := transfer.CheckMove(v, after, shapes); err != nil {
		return err
	}
	for c := range flow.All[*flow.Connection](after) {
		if was := v.Document.Get(c.ID); was != nil && v.Document.Engine(was.Info().GroupID) != after.Engine(c.GroupID) && !isEmpty(v)(c.ID) {
			return refusal.Conflict.Errorf("%s holds data, and that group has another execution engine; let it drain or empty it first", v.NameOf(was))
		}
	}
	return nil
}
