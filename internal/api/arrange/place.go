package arrange

import (
	"slices"

	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

func (h handlers) arrange(call *rest.Call, in *wire.Arrangement) (*wire.Rearranged, error) {
	v, g, err := resource.Locate[*flow.Group](h.node, call, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	return edit(call, v, summarize(v, in.Placements), false, func(v resource.View) (*flow.Document, error) {
		return redrawn(v, g.ID, in.Placements)
	})
}

func redrawn(v resource.View, groupID string, placements []wire.Placement) (*flow.Document, error) {
	ids := idsOf(placements, func(wire.Placement) bool { return true })
	if len(unique(ids)) < len(ids) {
		return nil, refusal.Invalid.Errorf("the request has two placements for one component")
	}
	all, err := members(v, groupID, ids)
	if err != nil {
		return nil, err
	}
	for i, c := range all {
		if all[i], err = components.Redraw(c, placements[i]); err != nil {
			return nil, err
		}
	}
	return v.Document.With(all...), nil
}

func idsOf(placements []wire.Placement, has func(wire.Placement) bool) (ids []string) {
	for _, p := range placements {
		if has(p) {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// summarize names the foremost thing that the placements do: bends that follow a move go unmentioned,
// and so do the first places that the canvas gives to the rest along with it.
func summarize(v resource.View, placements []wire.Placement) string {
	wasPlaced := func(p wire.Placement) bool {
		c := v.Document.Get(p.ID)
		return c != nil && c.Info().Position != nil
	}
	type deed struct {
		verb string
		ids  []string
	}
	deeds := []deed{
		{"Colour", idsOf(placements, func(p wire.Placement) bool { return p.Style != nil })},
		{"Resize", idsOf(placements, func(p wire.Placement) bool { return p.Size != nil })},
		{"Move", idsOf(placements, func(p wire.Placement) bool { return p.Position != nil && wasPlaced(p) })},
		{"Restack", idsOf(placements, func(p wire.Placement) bool { return p.ZIndex != nil })},
		{"Reshape", idsOf(placements, func(p wire.Placement) bool { return p.Bends != nil || p.LabelIndex != nil })},
	}
	if i := slices.IndexFunc(deeds, func(d deed) bool { return len(d.ids) > 0 }); i >= 0 {
		return deeds[i].verb + " " + describe(v, deeds[i].ids)
	}
	return "Place " + describe(v, idsOf(placements, func(wire.Placement) bool { return true }))
}
