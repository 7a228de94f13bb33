package data

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/flowfile"
)

// listed is how many FlowFiles a listing has, as in NiFi.
const listed = 100

func (h *handlers) routeQueues(r *rest.Router) {
	const listings = "/flowfile-queues/{id}/listing-requests"
	rest.Post(r, listings, "List the first FlowFiles of a queue", h.list).Replies(http.StatusAccepted)
	rest.Get(r, listings+"/{request}", "Get a listing", h.listing)
	rest.Delete(r, listings+"/{request}", "Forget a listing", h.listing)
	rest.Get(r, "/flowfile-queues/{id}/flowfiles/{uuid}", "Get a queued FlowFile", h.flowFile)
}

// queueToRead finds the connection of a call that needs the right to its data.
func (h *handlers) queueToRead(c *rest.Call) (resource.View, *flow.Connection, error) {
	v, connection, err := resource.Locate[*flow.Connection](h.node, c, flow.KindConnection)
	if err == nil {
		err = v.Allow(control.Data.Read(connection.ID))
	}
	return v, connection, err
}

func (h *handlers) list(c *rest.Call, _ *rest.Empty) (*wire.ListingRequestEntity, error) {
	v, connection, err := h.queueToRead(c)
	if err != nil {
		return nil, err
	}
	queue := h.node.Data.Queue(connection.ID)
	size, _ := queue.Size()
	listing := wire.ListingRequest{MaxResults: listed, QueueSize: wire.QueueSize{ByteCount: size.Bytes, ObjectCount: size.Count}}
	r, err := h.listings.Start(c.User, connection.ID, listing, func(ctx context.Context, report func(wire.ListingRequest)) error {
		listing.FlowFileSummaries = []wire.FlowFileSummary{}
		for f, err := range h.node.Data.Peek(queue, listed) {
			if err != nil {
				return err
			}
			summary := summarize(v, connection, f)
			summary.Position = len(listing.FlowFileSummaries) + 1
			listing.FlowFileSummaries = append(listing.FlowFileSummaries, summary)
		}
		err := h.node.Data.Sync(ctx)
		report(listing)
		return err
	})
	if err != nil {
		return nil, err
	}
	return h.listingEntity(c, v, connection, r), nil
}

func (h *handlers) listing(c *rest.Call) (*wire.ListingRequestEntity, error) {
	v, connection, err := h.queueToRead(c)
	if err != nil {
		return nil, err
	}
	r, err := lookUp(h.listings, c, connection.ID)
	if err != nil {
		return nil, err
	}
	if c.Method == http.MethodDelete {
		r.Value.FlowFileSummaries = nil
	}
	return h.listingEntity(c, v, connection, r), nil
}

func (h *handlers) listingEntity(c *rest.Call, v resource.View, connection *flow.Connection, r resource.Request[wire.ListingRequest]) *wire.ListingRequestEntity {
	runs := func(id string) bool { return h.node.Engine.Condition(id).Phase != engine.Stopped }
	l := r.Value
	l.QueueRequest = queueRequest(c, r, v.URI("/flowfile-queues/%s/listing-requests/%s", connection.ID, r.ID), "Calculating list of FlowFiles")
	l.LastUpdated, l.SourceRunning, l.DestinationRunning = wire.Clock(r.Updated), runs(connection.SourceID), runs(connection.DestinationID)
	return &wire.ListingRequestEntity{ListingRequest: l}
}

// queueRequest names the states as NiFi does, since clients show and compare them.
func queueRequest[T any](c *rest.Call, r resource.Request[T], uri, working string) wire.QueueRequest {
	q := wire.QueueRequest{
		ID: r.ID, URI: locate(c, uri), SubmissionTime: wire.Timestamp(r.Submitted), LastUpdated: wire.Timestamp(r.Updated),
		Finished: true, PercentCompleted: 100, FailureReason: r.Reason(),
	}
	switch {
	case r.Failure != nil:
		q.State = "Failed"
	case r.Done:
		q.State = "Completed successfully"
	case c.Method == http.MethodDelete:
		q.State = "Canceled by user"
	default:
		q.State, q.Finished, q.PercentCompleted = working, false, 0
	}
	return q
}

func summarize(v resource.View, connection *flow.Connection, f store.Queued) wire.FlowFileSummary {
	now := time.Now().UnixNano()
	between := func(from, to int64) int64 { return max(0, time.Duration(to-from).Milliseconds()) }
	s := wire.FlowFileSummary{
		URI: v.URI("/flowfile-queues/%s/flowfiles/%s", connection.ID, f.UUID()), UUID: f.UUID(), Size: f.Content.Length,
		QueuedDuration: between(f.Queued, now), LineageDuration: between(f.LineageStart, now),
	}
	s.Filename, _ = f.Attr(flowfile.FilenameAttr)
	s.MimeType, _ = f.Attr("mime.type")
	if s.Penalized = f.Standing == store.Penalized && f.Rank > now; s.Penalized {
		s.PenaltyExpiresIn = between(now, f.Rank)
	}
	return s
}

func (h *handlers) flowFile(c *rest.Call) (*wire.FlowFileEntity, error) {
	v, err := resource.Look(h.node, c)
	if err != nil {
		return nil, err
	}
	connection, queued, err := findQueued(c.Context(), v, c.Var("id"), c.Var("uuid"))
	if err != nil {
		return nil, err
	}
	f := wire.FlowFile{FlowFileSummary: summarize(v, connection, queued), Attributes: maps.Collect(queued.All())}
	if f.Size > 0 {
		f.ContentClaimContainer, f.ContentClaimSection, f.ContentClaimIdentifier, f.ContentClaimOffset = whereIs(queued.Content)
		f.ContentClaimFileSize, f.ContentClaimFileSizeBytes = wire.Size(f.Size), f.Size
	}
	return &wire.FlowFileEntity{FlowFile: f}, nil
}

// whereIs describes a claim in NiFi's terms. The identifier is the name of the content file.
func whereIs(c flowfile.Claim) (container, section, identifier string, offset *int64) {
	if c.Length == 0 {
		return "", "", "", nil
	}
	return "default", "content", fmt.Sprintf("%016x", c.File), &c.Offset
}
