package components_test

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
)

func TestTheCanvas(t *testing.T) {
	c := serve(t, pipeline)
	view := func(path string) wire.ProcessGroupFlow {
		return apitest.As[wire.ProcessGroupFlowEntity](c.Do(http.MethodGet, "/nifi-api/flow/process-groups/"+path, nil)).ProcessGroupFlow
	}
	root, inner := view("root").Flow, view(c.id("Inner"))
	c.equal([]int{len(root.Processors), len(root.Connections), len(root.ProcessGroups), len(root.InputPorts)}, []int{3, 1, 1, 0})
	c.equal([]int{root.ProcessGroups[0].InputPortCount, len(inner.Flow.InputPorts), len(inner.Flow.OutputPorts)}, []int{1, 1, 1})
	c.equal([]string{inner.Breadcrumb.Breadcrumb.Name, inner.Breadcrumb.ParentBreadcrumb.ID}, []string{"Inner", c.id("root")})
	c.equal(root.Processors[0].Component.Config.Descriptors != nil, true)
	c.equal(view("root?uiOnly=true").Flow.Processors[0].Component.Config.Descriptors == nil, true)
	c.Do(http.MethodGet, "/nifi-api/flow/process-groups/"+c.id("Inner")+"/breadcrumbs", nil).Want(http.StatusOK, "Inner", "parentBreadcrumb")
	c.Do(http.MethodGet, "/nifi-api/flow/prioritizers", nil).Want(http.StatusOK, flow.OldestFirst)

	deep := created(c.create("Inner", "processors", object{"type": generate}))
	c.Do(http.MethodGet, c.path("root")+"/processors?includeDescendantGroups=true", nil).Want(http.StatusOK, deep)
	c.equal(len(apitest.As[wire.ProcessorsEntity](c.Do(http.MethodGet, c.path("root")+"/processors", nil)).Processors), 3)
}

// found gives each result's name and its matches.
func (c client) found(query, here string) map[string][]string {
	results := map[string][]string{}
	reply := c.Do(http.MethodGet, "/nifi-api/flow/search-results?a="+c.id(here)+"&q="+url.QueryEscape(query), nil)
	for _, list := range apitest.As[map[string]map[string][]wire.ComponentSearchResult](reply)["searchResultsDTO"] {
		for _, r := range list {
			results[r.Name] = r.Matches
		}
	}
	return results
}

func TestSearch(t *testing.T) {
	c := serve(t, `
parameters:
	zebraHost: okapi
	password: {sensitive: true, value: hunter2}
processors:
	Call:
		type: InvokeHTTP
		properties: {HTTP URL: "http://localhost:8080/okapi", Request Password: hunter2}
		state: DISABLED
groups:
	Zoo:
		processors:
			Zebra: {type: GenerateFlowFile, cron: "0 0 3 * * ?", to: Ibex}
			Ibex: {type: LogAttribute, comments: Not an OKAPI, terminate: success}
		groups:
			Pen:
				labels: [{text: The okapi sleeps}]
`)
	for query, want := range map[string][]string{
		"":                                      nil,
		"hunter2":                               nil,
		"zebra":                                 {"Zebra", "success", "zebraHost"},
		"oKaPi":                                 {"Call", "Ibex", "The okapi sleeps", "success", "zebraHost"},
		"properties:exclude okapi":              {"Ibex", "The okapi sleeps", "success", "zebraHost"},
		"scope:here okapi":                      {"The okapi sleeps", "zebraHost"},
		"group:zoo properties:exclude an okapi": {"Ibex", "success"},
		"group:zoo sleeps":                      {"The okapi sleeps"},
		"group:farm sleeps":                     nil,
		"localhost:8080":                        {"Call"},
		"properties:exclude disabled":           {"Call"},
		"properties:exclude cron":               {"Zebra"},
	} {
		if got := slices.Sorted(maps.Keys(c.found(query, "Pen"))); !slices.Equal(got, want) {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
	c.equal(c.found("8080/", "root")["Call"], []string{"Property value: HTTP URL - http://localhost:8080/okapi"})
	c.equal(c.found("back pressure", "root")["success"], []string{"Back pressure data size: 1 GB", "Back pressure count: 10000"})
	c.equal(*c.processor("Call").Config.Properties["Request Password"], "********")
}

// rights has a reader, and an operator who can also run things. Neither sees what is called Hidden.
type rights struct{}

func (rights) Allows(user string, doc *flow.Document, a control.Access) bool {
	if c := doc.Get(a.ID); c != nil && strings.HasPrefix(c.Info().Name, "Hidden") {
		return user == "admin"
	}
	return user == "admin" || !a.Write || user == "operator" && a.Resource == control.Running
}

func TestRights(t *testing.T) {
	c := serveWith(t, apitest.Setup{Authorizer: rights{}}, `
processors:
	Make: {type: GenerateFlowFile, schedule: 1 hour, to: Hidden}
	Hidden: {type: LogAttribute, comments: Hidden too, terminate: success}
groups: [Hidden group]
`)
	c.User = "reader"
	c.get("Hidden").Want(http.StatusForbidden)
	for _, path := range []string{"/nifi-api/flow/process-groups/root", "/nifi-api/flow/process-groups/" + c.id("Hidden group"), c.path("root") + "/connections"} {
		if body := c.Do(http.MethodGet, path, nil).Want(http.StatusOK).Body; strings.Contains(body, "Hidden") {
			t.Errorf("%s tells of what the user cannot read: %s", path, body)
		}
	}
	c.equal(c.found("properties:exclude hidden", "root"), map[string][]string{})
	c.update("Make", object{}).Want(http.StatusForbidden)
	c.run("Make", "STOPPED").Want(http.StatusForbidden)
	c.remove("Make").Want(http.StatusForbidden)
	c.create("root", "funnels", object{}).Want(http.StatusForbidden)
	c.Do(http.MethodDelete, c.path("Make")+"/threads", nil).Want(http.StatusForbidden)
	c.schedule("root", "RUNNING", "Make").Want(http.StatusForbidden)
	c.schedule("root", "RUNNING").Want(http.StatusOK)
	c.equal(c.saved("Make"), flow.Enabled)

	c.User = "operator"
	c.run("Make", "RUN_ONCE").Want(http.StatusOK)
	c.schedule("root", "RUNNING").Want(http.StatusOK)
	c.equal([]flow.State{c.saved("Make"), c.saved("Hidden")}, []flow.State{flow.Running, flow.Enabled})
	c.update("Make", object{"position": object{"x": 1, "y": 1}}).Want(http.StatusForbidden)
}
