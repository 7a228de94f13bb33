package data

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store/provenance"
)

// The types of lineage request.
const (
	ofFlowFile = "FLOWFILE"
	ofParents  = "PARENTS"
	ofChildren = "CHILDREN"
)

// tracing is a lineage request as it stands.
type tracing struct {
	request wire.LineageRequest
	ticket  *ticket
}

func (h *handlers) routeLineages(nifi, runnel *rest.Router) {
	rest.Post(nifi, "/provenance/lineage", "Trace a FlowFile, or the parents or children of an event", h.submitLineage).Replies(http.StatusCreated)
	rest.Get(nifi, "/provenance/lineage/{request}", "Get a lineage", h.pollLineage)
	rest.Delete(nifi, "/provenance/lineage/{request}", "Stop or forget a lineage request", h.deleteLineage)
	rest.Get(runnel, "/provenance/lineage/{uuid}", "Get a FlowFile's lineage with all its ancestors and descendants", h.familyTree).
		Query("summarize", "Leave attributes, content and relatives out of the events; true by default.")
}

func checkLineage(r *wire.LineageRequest) error {
	switch {
	case r == nil:
		return refusal.Invalid.Errorf("the lineage needs a request")
	case !slices.Contains([]string{ofFlowFile, ofParents, ofChildren}, r.LineageRequestType):
		return refusal.Invalid.Errorf("lineageRequestType must be %s, %s or %s", ofFlowFile, ofParents, ofChildren)
	case r.EventID == nil && r.LineageRequestType != ofFlowFile:
		return refusal.Invalid.Errorf("a request for %s needs an eventId", r.LineageRequestType)
	case r.EventID == nil && r.UUID == "":
		return refusal.Invalid.Errorf("a request for a %s needs a uuid or an eventId", ofFlowFile)
	}
	return nil
}

func (h *handlers) submitLineage(c *rest.Call, in *wire.LineageEntity) (*wire.LineageEntity, error) {
	v, err := h.inquire(c)
	if err != nil {
		return nil, err
	}
	var request *wire.LineageRequest
	if in.Lineage != nil {
		request = in.Lineage.Request
	}
	if err := checkLineage(request); err != nil {
		return nil, err
	}
	r, err := h.lineages.Start(c.User, "", tracing{request: *request}, func(ctx context.Context, report func(tracing)) error {
		return h.inTurn(ctx, h.queries, func() error {
			uuids, err := toTrace(ctx, v, request)
			if err != nil {
				return err
			}
			done := tracing{request: *request}
			if request.LineageRequestType == ofFlowFile {
				done.request.UUID = uuids[0]
			}
			l, problems := h.node.Provenance.Lives(ctx, uuids...)
			if l.Truncated {
				problems = errors.Join(problems, fmt.Errorf("the lineage is cut off: it follows at most %d FlowFiles, and shows at most %d relatives and %d events",
					provenance.MaxLives, provenance.MaxLineageFiles, provenance.MaxLineageEvents))
			}
			g := drawGraph(v, l.Events, func(uuid string) bool { return slices.Contains(uuids, uuid) })
			done.ticket = h.shelf.put(&result{graph: g.LineageResults, errors: messages(problems), weight: g.weight})
			report(done)
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return h.lineageEntity(c, v, r)
}

// toTrace returns the FlowFiles that a request is about: at least one, and at most one too many.
func toTrace(ctx context.Context, v resource.View, r *wire.LineageRequest) ([]string, error) {
	if r.LineageRequestType == ofFlowFile && r.UUID != "" {
		return []string{strings.ToLower(r.UUID)}, nil
	}
	e, err := findEvent(ctx, v, *r.EventID)
	if err != nil {
		return nil, err
	}
	uuids := map[string][]string{ofFlowFile: {e.UUID}, ofParents: e.Parents, ofChildren: e.Children}[r.LineageRequestType]
	if len(uuids) == 0 {
		return nil, fmt.Errorf("event %d is a %s, and has no %s", *r.EventID, e.Type, strings.ToLower(r.LineageRequestType))
	}
	return uuids[:min(len(uuids), provenance.MaxLives+1)], nil
}

func (h *handlers) pollLineage(c *rest.Call) (*wire.LineageEntity, error) {
	v, err := h.inquire(c)
	if err != nil {
		return nil, err
	}
	r, err := lookUp(h.lineages, c, "")
	if err != nil {
		return nil, err
	}
	return h.lineageEntity(c, v, r)
}

func (h *handlers) deleteLineage(c *rest.Call) (*wire.LineageEntity, error) {
	if _, err := h.inquire(c); err != nil {
		return nil, err
	}
	r, err := lookUp(h.lineages, c, "")
	h.shelf.discard(r.Value.ticket)
	return &wire.LineageEntity{}, err
}

func (h *handlers) lineageEntity(c *rest.Call, v resource.View, r resource.Request[tracing]) (*wire.LineageEntity, error) {
	found, err := h.shelf.get(r.Value.ticket)
	if err != nil {
		return nil, err
	}
	results := wire.LineageResults{
		Errors: slices.Concat(found.errors, messages(r.Failure)), Nodes: wire.OrEmpty(found.graph.Nodes), Links: wire.OrEmpty(found.graph.Links),
	}
	uri := locate(c, v.URI("/provenance/lineage/%s", r.ID))
	return &wire.LineageEntity{Lineage: &wire.Lineage{Submission: submission(r, uri), Request: &r.Value.request, Results: &results}}, nil
}

func (h *handlers) familyTree(c *rest.Call) (tree *wire.FamilyTree, err error) {
	v, err := h.inquire(c)
	if err != nil {
		return nil, err
	}
	err = h.inTurn(c.Context(), h.queries, func() error {
		l, problems := h.node.Provenance.Lineage(c.Context(), c.Var("uuid"))
		if errors.Is(problems, provenance.ErrNotFound) {
			return refusal.NotFound.Wrap(problems)
		} else if len(l.Events) == 0 {
			return problems
		}
		g := drawGraph(v, l.Events, func(string) bool { return true })
		g.Errors = messages(problems)
		tree = &wire.FamilyTree{LineageResults: g.LineageResults, Events: describeAll(v, l.Events, c.Bool("summarize", true)), Truncated: l.Truncated}
		return nil
	})
	return tree, err
}

// graph draws events as NiFi's clients expect: each FlowFile is a chain that starts
// with a node of its own, below the event that made it.
type graph struct {
	wire.LineageResults
	// last is the node that each FlowFile has reached.
	last   map[string]string
	weight int
}

// drawGraph takes events oldest first. Only the FlowFiles that are shown get a node.
func drawGraph(v resource.View, events []provenance.Event, shown func(uuid string) bool) *graph {
	g := &graph{last: map[string]string{}}
	for i := range events {
		e := &events[i]
		at := wire.ProvenanceNode{Millis: e.Time.UnixMilli(), Timestamp: wire.Timestamp(e.Time)}
		node := at
		node.ID, node.Type, node.FlowFileUUID = strconv.FormatUint(publicID(e.ID), 10), "EVENT", e.UUID
		node.ParentUUIDs, node.ChildUUIDs = wire.OrEmpty(e.Parents), wire.OrEmpty(e.Children)
		// An event that the caller may not see stays as a blank, so that the chain holds.
		if node.EventType = "UNKNOWN"; v.Allows(control.Events.Read(e.Component.ID)) {
			node.EventType, node.ComponentType = e.Type, componentType(v, e.Component)
		}
		made := e.Children
		if (e.Type == provenance.Create || e.Type == provenance.Receive) && g.last[e.UUID] == "" {
			made = []string{e.UUID}
		}
		g.add(node, append([]string{e.UUID}, e.Parents...))
		for _, uuid := range made {
			if shown(uuid) {
				born := at
				born.ID, born.Type, born.FlowFileUUID = uuid, "FLOWFILE", uuid
				g.last[uuid] = node.ID
				g.add(born, []string{uuid})
			}
		}
	}
	return g
}

// add continues the chains of some FlowFiles with a node.
func (g *graph) add(node wire.ProvenanceNode, uuids []string) {
	const perItem, perRelative = 250, 64
	g.Nodes, g.weight = append(g.Nodes, node), g.weight+perItem+perRelative*(len(node.ParentUUIDs)+len(node.ChildUUIDs))
	for _, uuid := range uuids {
		if last := g.last[uuid]; last != "" && last != node.ID {
			link := wire.ProvenanceLink{SourceID: last, TargetID: node.ID, FlowFileUUID: uuid, Millis: node.Millis, Timestamp: node.Timestamp}
			g.Links, g.weight = append(g.Links, link), g.weight+perItem
		}
		g.last[uuid] = node.ID
	}
}
