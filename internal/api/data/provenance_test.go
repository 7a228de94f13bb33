package data

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
)

func TestSearch(t *testing.T) {
	r := newRig(t)
	r.run()
	for want, f := range map[string]wire.ProvenanceFilter{
		"CREATE DROP FORK":                        terms("Filename", "lines.TXT", "secret", "s"),
		"ATTRIBUTES_MODIFIED DROP":                terms("filename", "part-1.*", "Event Type", "!JOIN"),
		"ATTRIBUTES_MODIFIED ATTRIBUTES_MODIFIED": terms("ProcessorID", r.ID("Name")),
		"DROP FORK":                               terms("Relationship", "original", "secret", "*"),
		"DROP DROP JOIN":                          terms("secret", "!*", "EventType", "!attr*"),
		"JOIN":                                    {MinimumFileSize: "2 B", MaximumFileSize: "2 B", StartDate: "01/01/2020 00:00:00 EST"},
		"":                                        {EndDate: "01/01/2020 00:00:00 UTC"},
	} {
		r.same(fmt.Sprint(f), typesOf(r.search(f)), want)
	}
	for text, f := range map[string]wire.ProvenanceFilter{
		"startDate must be like": {StartDate: "31/01/2027 00:00:00 UTC"}, "minimumFileSize": {MinimumFileSize: "x"},
		"after endDate": {StartDate: "01/02/2027 00:00:00 UTC", EndDate: "01/01/2027 00:00:00 UTC"},
		"4096":          terms("a", strings.Repeat("*", 5000)),
	} {
		r.Do("POST", "/nifi-api/provenance", searchFor(f)).Want(http.StatusBadRequest, text)
	}
	r.Do("GET", "/nifi-api/provenance/search-options", nil).Want(http.StatusOK, `"id":"ProcessorID"`)

	all, request := r.search(terms()), wire.EventSearch{ProvenanceRequest: wire.ProvenanceRequest{MaxResults: 3, Summarize: true}}
	var paged []wire.ProvenanceEvent
	for more := true; more; more = request.Before != nil {
		page := apitest.As[wire.EventPage](r.Do("POST", "/runnel-api/provenance/search", request))
		paged, request.Before = append(paged, page.Events...), page.Next
	}
	r.same("the pages", slices.EqualFunc(paged, all, func(a, b wire.ProvenanceEvent) bool { return a.ID == b.ID && a.Attributes == nil }), true)
}

func TestEventDetailsOutliveTheirComponent(t *testing.T) {
	r := newRig(t)
	r.run()
	name := r.ID("Name")
	e := r.search(terms("ProcessorID", name, "Filename", "part-2.txt"))[0]
	r.Do("GET", eventPath(e), nil).Want(http.StatusOK, `"componentType":"UpdateAttribute"`, `"contentEqual":true`, `"replayAvailable":true`,
		`{"name":"filename","value":"part-2.txt","previousValue":"Lines.txt"}`, `{"name":"secret","previousValue":"s"}`)
	r.same("the input", r.Do("GET", eventPath(e)+"/content/input", nil).Want(http.StatusOK).Body, "b")
	join := r.search(terms("EventType", "JOIN"))[0]
	r.same("the output", r.Do("GET", eventPath(join)+"/content/output", nil).Want(http.StatusOK).Body, "ab")
	r.Do("GET", eventPath(join)+"/content/input", nil).Want(http.StatusBadRequest)
	r.Do("GET", "/nifi-api/provenance-events/99999999", nil).Want(http.StatusNotFound)
	r.Do("GET", "/nifi-api/provenance-events/latest/nothing", nil).Want(http.StatusNotFound)

	r.Edit(func(doc *flow.Document) *flow.Document { return doc.Without(name, r.into("Name"), r.into("Merge")) })
	r.Restart()
	latest := apitest.As[wire.LatestProvenanceEventsEntity](r.Do("GET", "/nifi-api/provenance-events/latest/"+name+"?limit=1", nil))
	e = latest.LatestProvenanceEvents.ProvenanceEvents[0]
	r.same("afterwards", []any{e.EventType, e.ComponentName, e.GroupID, *e.ReplayAvailable}, []any{"ATTRIBUTES_MODIFIED", "Name", "", false})
	r.Do("POST", "/nifi-api/provenance-events/replays", wire.SubmitReplayRequestEntity{EventID: &e.EventID}).Want(http.StatusConflict, "has been deleted")
}

// links describes a graph by the types at the ends of each link.
func links(g wire.LineageResults) string {
	types := map[string]string{}
	for _, n := range g.Nodes {
		types[n.ID] = (n.EventType + "file")[:4]
	}
	var all []string
	for _, l := range g.Links {
		all = append(all, types[l.SourceID]+">"+types[l.TargetID])
	}
	slices.Sort(all)
	return strings.Join(append(all, g.Errors...), " ")
}

func (r rig) trace(request wire.LineageRequest) string {
	r.Helper()
	body := wire.LineageEntity{Lineage: &wire.Lineage{Request: &request}}
	return links(*submit[wire.LineageEntity](r, "/nifi-api/provenance/lineage", body, http.StatusCreated).Lineage.Results)
}

func TestLineageAcrossForkJoinAndReplay(t *testing.T) {
	r := newRig(t)
	r.run()
	fork, join := r.search(terms("EventType", "FORK"))[0], r.search(terms("EventType", "JOIN"))[0]
	const lines = "ATTR>JOIN ATTR>JOIN FORK>file FORK>file JOIN>DROP JOIN>DROP file>ATTR file>ATTR"
	r.same("children", r.trace(wire.LineageRequest{LineageRequestType: ofChildren, EventID: &fork.EventID}), lines)
	r.same("parents", r.trace(wire.LineageRequest{LineageRequestType: ofParents, EventID: &join.EventID}), lines)
	r.same("merged", r.trace(wire.LineageRequest{LineageRequestType: ofFlowFile, EventID: &join.EventID}), "JOIN>file")
	r.same("unknown", r.trace(wire.LineageRequest{LineageRequestType: ofFlowFile, UUID: "x"}), "")
	r.Do("POST", "/nifi-api/provenance/lineage", `{"lineage":{"request":{"lineageRequestType":"PARENTS"}}}`).Want(http.StatusBadRequest, "eventId")

	reply := r.Do("POST", "/nifi-api/provenance-events/replays", wire.SubmitReplayRequestEntity{EventID: &fork.EventID}).Want(http.StatusCreated)
	replay, again := apitest.As[wire.ProvenanceEventEntity](reply).ProvenanceEvent, r.list("Split")[0]
	r.same("the replay", []any{replay.EventType, replay.ParentUUIDs, replay.ChildUUIDs, again.Filename, again.Size},
		[]any{"REPLAY", []string{fork.FlowFileUUID}, []string{again.UUID}, "Lines.txt", 4})
	r.same("the original", r.trace(wire.LineageRequest{LineageRequestType: ofFlowFile, UUID: fork.FlowFileUUID}), "CREA>file DROP>REPL FORK>DROP file>FORK")
	r.same("its replay", r.trace(wire.LineageRequest{LineageRequestType: ofFlowFile, UUID: again.UUID}), "REPL>file")

	tree := apitest.As[wire.FamilyTree](r.Do("GET", "/runnel-api/provenance/lineage/"+fork.FlowFileUUID, nil))
	r.same("the family", typesOf(tree.Events), "ATTRIBUTES_MODIFIED ATTRIBUTES_MODIFIED CREATE DROP DROP DROP FORK JOIN REPLAY")
	r.Do("GET", "/runnel-api/provenance/lineage/x", nil).Want(http.StatusNotFound)

	latest := func(name string) apitest.Reply {
		return r.Do("POST", "/nifi-api/provenance-events/latest/replays", wire.ReplayLastEventRequestEntity{ComponentID: r.ID(name), Nodes: "ALL"})
	}
	latest("Split").Want(http.StatusOK, `"eventAvailable":true`)
	latest("Out").Want(http.StatusOK, `"eventAvailable":false`)
	r.Do("POST", "/nifi-api/provenance-events/replays", wire.SubmitReplayRequestEntity{EventID: &join.EventID}).Want(http.StatusBadRequest)
	r.Restart()
	r.set(flow.Running, "Split", "Name", "Merge")
	r.await("Out", 3)
}

func TestRights(t *testing.T) {
	r := newRig(t)
	r.run()
	name, queued := r.ID("Name"), strings.TrimPrefix(r.list("Out")[0].URI, r.URL)
	e := r.search(terms("ProcessorID", name))[0]
	replay := wire.SubmitReplayRequestEntity{EventID: &e.EventID}
	r.denied["no data"] = func(a control.Access) bool { return a.Resource == control.Data || a == control.Component.Read(name) }
	r.denied["reader"] = func(a control.Access) bool { return a.Write }
	r.denied["no events"] = func(a control.Access) bool { return a == control.Events.Read(name) }
	r.denied["no search"] = func(a control.Access) bool { return a.Resource == control.Provenance }
	r.denied["not out"] = func(a control.Access) bool { return a == control.Data.Write(r.into("Out")) }

	r.User = "no data"
	for _, path := range []string{queued, queued + "/content", eventPath(e) + "/content/output"} {
		r.Do("GET", path, nil).Want(http.StatusForbidden)
	}
	r.Do("POST", r.queue("Out")+"/listing-requests", nil).Want(http.StatusForbidden)
	seen := r.search(terms("ProcessorID", name))[0]
	r.same("the event", []any{len(seen.Attributes), seen.ComponentName, seen.ComponentType, *seen.ReplayAvailable}, []any{0, name, "Processor", false})
	r.same("guessing an attribute", typesOf(r.search(terms("secret", "s"))), "")

	r.User = "reader"
	r.Do("POST", r.queue("Out")+"/drop-requests", nil).Want(http.StatusForbidden)
	r.Do("POST", "/nifi-api/provenance-events/replays", replay).Want(http.StatusForbidden)
	r.same("in bulk", outcome(r.bulk(terms("ProcessorID", name), false)), "2 matched, 0 replayed, forbidden 2")

	r.User = "no events"
	r.Do("GET", eventPath(e), nil).Want(http.StatusForbidden)
	r.Do("GET", "/nifi-api/provenance-events/latest/"+name, nil).Want(http.StatusForbidden)
	r.same("a search", typesOf(r.search(terms("EventType", "ATTRIBUTES_MODIFIED"))), "")
	r.same("a lineage", r.trace(wire.LineageRequest{LineageRequestType: ofFlowFile, UUID: e.FlowFileUUID}), "FORK>file JOIN>DROP UNKN>JOIN file>UNKN")

	r.User = "no search"
	r.Do("POST", "/nifi-api/provenance", nil).Want(http.StatusForbidden)
	r.Do("POST", "/runnel-api/provenance/search", nil).Want(http.StatusForbidden)
	r.User = "not out"
	r.Do("POST", "/nifi-api/process-groups/root/empty-all-connections-requests", nil).Want(http.StatusForbidden)
	r.same("what is queued", []int{len(r.list("Out")), len(r.list("Name"))}, []int{1, 0})
}
