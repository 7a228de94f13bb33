package data

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store/provenance"
)

// maxResults is the most events of one search or page.
const maxResults = 10_000

// searching is a search as it stands.
type searching struct {
	request wire.ProvenanceRequest
	oldest  time.Time
	ticket  *ticket
}

func (h *handlers) routeSearches(nifi, runnel *rest.Router) {
	rest.Get(nifi, "/provenance/search-options", "List the fields that a search can use", h.searchOptions)
	rest.Post(nifi, "/provenance", "Search provenance", h.submitSearch).Replies(http.StatusCreated)
	rest.Get(nifi, "/provenance/{request}", "Get the results of a search", h.pollSearch).
		Query("summarize", "Leave attributes, content and relatives out of the events.")
	rest.Delete(nifi, "/provenance/{request}", "Stop or forget a search", h.deleteSearch)
	rest.Post(runnel, "/provenance/search", "Get one page of a search, without polling", h.page)
}

func (h *handlers) searchOptions(c *rest.Call) (*wire.ProvenanceOptionsEntity, error) {
	var options wire.ProvenanceOptions
	for _, f := range fields {
		options.SearchableFields = append(options.SearchableFields, wire.ProvenanceSearchableField{ID: f.id, Field: f.name, Label: f.label, Type: "STRING"})
	}
	_, err := h.inquire(c)
	return &wire.ProvenanceOptionsEntity{ProvenanceOptions: options}, err
}

func (h *handlers) parseSearch(c *rest.Call, request wire.ProvenanceRequest) (v resource.View, q provenance.Query, err error) {
	if v, err = h.inquire(c); err != nil {
		return v, q, err
	}
	if request.MaxResults < 0 || request.MaxResults > maxResults {
		return v, q, refusal.Invalid.Errorf("maxResults must be from 1 to %d", maxResults)
	}
	q, err = parseFilter(v, request.ProvenanceFilter)
	q.Limit, q.MaxWeight = cmp.Or(request.MaxResults, provenance.DefaultLimit), resultWeight
	return v, q, err
}

// search returns what did not read as part of the result, and whether older events may match.
func (h *handlers) search(ctx context.Context, q provenance.Query) (found *result, more bool, err error) {
	err = h.inTurn(ctx, h.queries, func() error {
		events, problems := h.node.Provenance.Search(ctx, q)
		found, more = &result{events: events, errors: messages(problems)}, len(events) == q.Limit || errors.Is(problems, provenance.ErrCut)
		for i := range events {
			found.weight += events[i].Weight()
		}
		return ctx.Err()
	})
	return found, more, err
}

func (h *handlers) submitSearch(c *rest.Call, in *wire.ProvenanceEntity) (*wire.ProvenanceEntity, error) {
	request := cmp.Or(in.Provenance, &wire.Provenance{}).Request
	v, q, err := h.parseSearch(c, request)
	if err != nil {
		return nil, err
	}
	s := searching{request: wire.ProvenanceRequest{ProvenanceFilter: request.ProvenanceFilter, MaxResults: q.Limit}}
	s.request.SearchTerms = map[string]wire.ProvenanceSearchValue{}
	for key, value := range request.SearchTerms {
		s.request.SearchTerms[fieldOf(key).label] = value
	}
	r, err := h.searches.Start(c.User, "", s, func(ctx context.Context, report func(searching)) error {
		found, _, err := h.search(ctx, q)
		if err == nil {
			report(searching{s.request, h.node.Provenance.Oldest(ctx), h.shelf.put(found)})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return h.searchEntity(c, v, r, request.Summarize)
}

func (h *handlers) pollSearch(c *rest.Call) (*wire.ProvenanceEntity, error) {
	v, err := h.inquire(c)
	if err != nil {
		return nil, err
	}
	r, err := lookUp(h.searches, c, "")
	if err != nil {
		return nil, err
	}
	return h.searchEntity(c, v, r, c.Bool("summarize", false))
}

func (h *handlers) deleteSearch(c *rest.Call) (*wire.ProvenanceEntity, error) {
	if _, err := h.inquire(c); err != nil {
		return nil, err
	}
	r, err := lookUp(h.searches, c, "")
	h.shelf.discard(r.Value.ticket)
	return &wire.ProvenanceEntity{}, err
}

func (h *handlers) searchEntity(c *rest.Call, v resource.View, r resource.Request[searching], summary bool) (*wire.ProvenanceEntity, error) {
	found, err := h.shelf.get(r.Value.ticket)
	if err != nil {
		return nil, err
	}
	events := describeAll(v, found.events, summary)
	results := &wire.ProvenanceResults{
		ProvenanceEvents: events, TotalCount: len(events), Total: wire.Count(int64(len(events))),
		Generated: wire.Clock(time.Now()), Errors: slices.Concat(found.errors, messages(r.Failure)),
	}
	if len(events) == r.Value.request.MaxResults {
		results.Total += "+"
	}
	if !r.Value.oldest.IsZero() {
		results.OldestEvent = wire.DateTime(r.Value.oldest)
	}
	uri := locate(c, v.URI("/provenance/%s", r.ID))
	return &wire.ProvenanceEntity{Provenance: &wire.Provenance{Submission: submission(r, uri), Request: r.Value.request, Results: results}}, nil
}

func (h *handlers) page(c *rest.Call, in *wire.EventSearch) (*wire.EventPage, error) {
	v, q, err := h.parseSearch(c, in.ProvenanceRequest)
	if err != nil {
		return nil, err
	}
	if in.Before != nil {
		q.Before = max(1, storedID(*in.Before, newestID(v)))
	}
	found, more, err := h.search(c.Context(), q)
	if err != nil {
		return nil, err
	}
	page := &wire.EventPage{Events: describeAll(v, found.events, in.Summarize)}
	page.Errors = slices.DeleteFunc(found.errors, func(message string) bool { return message == provenance.ErrCut.Error() })
	if more {
		page.Next = new(publicID(found.events[len(found.events)-1].ID))
	}
	return page, nil
}
