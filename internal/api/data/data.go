// Package data serves FlowFiles: those in queues, their history, their content, and
// the ways to drop and to replay them. docs/provenance.md is its manual.
package data

import (
	"context"
	"net/http"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/node"
)

// How many queries of the history run at once. Others wait their turn. Replays have
// turns of their own, since one can take hours.
const (
	queriesAtOnce = 4
	replaysAtOnce = 2
)

type handlers struct {
	node *node.Node

	listings *resource.Requests[wire.ListingRequest]
	drops    *resource.Requests[dropping]
	searches *resource.Requests[searching]
	lineages *resource.Requests[tracing]
	replays  *resource.Requests[wire.BulkReplay]

	shelf              shelf
	queries, replaying turns
}

// Register adds the routes.
func Register(r *rest.Router, n *node.Node) {
	h := &handlers{
		node:     n,
		listings: resource.NewRequests[wire.ListingRequest](n, "listing request"),
		drops:    resource.NewRequests[dropping](n, "drop request"),
		searches: resource.NewRequests[searching](n, "provenance search"),
		lineages: resource.NewRequests[tracing](n, "lineage request"),
		replays:  resource.NewRequests[wire.BulkReplay](n, "replay request"),
		shelf:    shelf{room: shelfWeight},
		queries:  make(turns, queriesAtOnce), replaying: make(turns, replaysAtOnce),
	}
	nifi, runnel := r.Under(resource.NiFi), r.Under(resource.Runnel)
	h.routeQueues(nifi)
	h.routeStream(runnel)
	h.routeBrowse(runnel)
	h.routeSamples(runnel)
	h.routeDrops(nifi)
	h.routeContent(nifi)
	h.routeEvents(nifi)
	h.routeSearches(nifi, runnel)
	h.routeLineages(nifi, runnel)
	h.routeReplays(nifi)
	h.routeBulkReplays(runnel)
}

// inquire is Look for a call that needs the right to search provenance.
func (h *handlers) inquire(c *rest.Call) (resource.View, error) {
	v, err := resource.Look(h.node, c)
	if err == nil {
		err = v.Allow(control.Provenance.Read(""))
	}
	return v, err
}

// turns bounds how many do something at once.
type turns chan struct{}

// inTurn runs a query when it is its turn, and all that was committed by then can be found.
func (h *handlers) inTurn(ctx context.Context, t turns, query func() error) error {
	select {
	case t <- struct{}{}:
		defer func() { <-t }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := h.node.Data.Sync(ctx); err != nil {
		return err
	}
	return query()
}

// lookUp is Get for a GET, and Delete for a DELETE.
func lookUp[T any](requests *resource.Requests[T], c *rest.Call, subject string) (resource.Request[T], error) {
	if c.Method == http.MethodDelete {
		return requests.Delete(c.User, subject, c.Var("request"))
	}
	return requests.Get(c.User, subject, c.Var("request"))
}

// locate says where a request that a call has just made can be polled.
func locate(c *rest.Call, uri string) string {
	if c.Method == http.MethodPost {
		c.Reply.Header().Set("Location", uri)
	}
	return uri
}

// messages lists the errors that one error joins.
func messages(err error) (all []string) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			all = append(all, messages(each)...)
		}
	} else if err != nil {
		all = []string{err.Error()}
	}
	return all
}
