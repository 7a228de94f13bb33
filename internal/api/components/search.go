package components

import (
	"cmp"
	"unicode/utf8"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/status"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/search"
)

func registerSearch(r *rest.Router, n *node.Node) {
	rest.Get(r, "/flow/search-results", "Search the flow.", func(call *rest.Call) (*wire.SearchResultsEntity, error) {
		v, err := resource.Look(n, call)
		if err != nil {
			return nil, err
		}
		if utf8.RuneCountInString(call.Query("q")) > maxName {
			return nil, refusal.Invalid.Errorf("q is longer than the limit of %d characters", maxName)
		}
		here := cmp.Or(v.Document.Group(call.Query("a")), v.Document.Root())
		return searchFlow(v, search.Parse(call.Query("q"), here.ID)), nil
	}).Query("q", "The text to find, after any of the filters scope:here, group:NAME and properties:exclude.").
		Query("a", "The id of the group that scope:here means.")
}

func searchFlow(v resource.View, q search.Query) *wire.SearchResultsEntity {
	e := &wire.SearchResultsEntity{}
	all := &e.Results
	lists := map[flow.Kind]*[]wire.ComponentSearchResult{
		flow.KindProcessor: &all.Processors, flow.KindConnection: &all.Connections, flow.KindGroup: &all.ProcessGroups,
		flow.KindInputPort: &all.InputPorts, flow.KindOutputPort: &all.OutputPorts, flow.KindRemoteGroup: &all.RemoteProcessGroups,
		flow.KindFunnel: &all.Funnels, flow.KindLabel: &all.Labels, flow.KindService: &all.ControllerServices,
		flow.KindParameterContext: &all.ParameterContexts,
	}
	all.Parameters, all.ParameterProviders = []wire.ComponentSearchResult{}, []wire.ComponentSearchResult{}
	for _, list := range lists {
		*list = []wire.ComponentSearchResult{}
	}
	readable := func(id string) bool { return v.Allows(control.Component.Read(id)) }
	seen := search.Flow{Plan: v.Plan, Readable: readable, RunStatus: func(c flow.Component) string { return status.RunStatus(v, c) }}
	for _, hit := range seen.Find(q) {
		m, list := hit.Component.Info(), lists[hit.Component.Kind()]
		result := wire.ComponentSearchResult{ID: m.ID, GroupID: m.GroupID, Name: hit.Name, Matches: hit.Matches}
		switch parent := v.Document.Group(m.GroupID); {
		case hit.IsParameter:
			list, result.ID, result.ParentGroup = &all.Parameters, hit.Name, &wire.SearchResultGroup{ID: m.ID, Name: m.Name}
		case parent != nil:
			if result.ParentGroup = (&wire.SearchResultGroup{ID: parent.ID}); readable(parent.ID) {
				result.ParentGroup.Name = parent.Name
			}
		case hit.Component.Kind() == flow.KindGroup:
			result.GroupID = m.ID
		}
		*list = append(*list, result)
	}
	return e
}
