package arrange

import (
	"cmp"
	"slices"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
)

// problems leaves out that a service is disabled, which a start mends.
func (h handlers) problems(call *rest.Call) (*wire.FlowProblems, error) {
	v, g, err := resource.Read[*flow.Group](h.node, call, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	out := &wire.FlowProblems{Problems: []wire.FlowProblem{}}
	for id := range v.Invalid() {
		c := v.Document.Get(id)
		if inside := id == g.ID || v.Document.Within(c.Info().GroupID, g.ID); !inside || !v.Allows(control.Component.Read(id)) {
			continue
		}
		named := wire.NamedComponent{ID: id, Kind: string(c.Kind()), Path: v.Document.Path(id)}
		for _, p := range v.ProblemsOf(id) {
			out.Problems = append(out.Problems, wire.FlowProblem{NamedComponent: named, Property: p.Property, Message: p.Message})
		}
	}
	slices.SortStableFunc(out.Problems, func(a, b wire.FlowProblem) int { return cmp.Compare(a.Path, b.Path) })
	return out, nil
}
