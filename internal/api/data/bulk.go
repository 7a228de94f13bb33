package data

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/content"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/provenance"
)

// A batch ends at whichever of these comes first.
const (
	batchEvents = 4096
	batchWeight = 8 << 20
	batchTime   = time.Second
)

var (
	errSameFlowFile = errors.New("the FlowFile is replayed from an earlier event")
	errForbidden    = errors.New("you have no right to read and write the data of the event's component")
)

// skipReasons names the errors that pass an event over.
var skipReasons = map[error]string{
	errSameFlowFile: "sameFlowFile", errForbidden: "forbidden", store.ErrNoInput: "noInput",
	engine.ErrConnectionGone: "connectionGone", engine.ErrStateless: "stateless", content.ErrGone: "contentGone",
}

func (h *handlers) routeBulkReplays(r *rest.Router) {
	rest.Post(r, "/replays", "Replay all that a provenance search matches", h.submitBulk).Replies(http.StatusAccepted)
	rest.Get(r, "/replays/{request}", "Get the progress of a replay", h.pollBulk)
	rest.Delete(r, "/replays/{request}", "Stop or forget a replay", h.pollBulk)
}

func (h *handlers) submitBulk(c *rest.Call, in *wire.BulkReplayRequest) (*wire.BulkReplay, error) {
	v, err := h.inquire(c)
	if err != nil {
		return nil, err
	}
	q, err := parseFilter(v, in.ProvenanceFilter)
	if err != nil {
		return nil, err
	}
	// Nothing from here on is looked at, and so neither is what this replay sets going.
	q.Before = newestID(v) + 1
	if !in.DryRun {
		exact := q.Component+q.Type+q.UUID+q.Filename != "" || len(q.Attributes) > 0
		if !exact && len(q.Terms) == 0 && q.Since.IsZero() && q.Until.IsZero() && q.MinSize == 0 && q.MaxSize == nil {
			return nil, refusal.Invalid.Errorf("a replay needs a search term, a date or a size, or it would repeat the whole history")
		}
		// The right to each event's data is checked as it comes.
		op := control.Operation{Name: "Replay", Summary: "Began to replay the FlowFiles that a provenance search matched", Access: control.Provenance.Read("")}
		if _, err := v.Operate(c.Context(), op); err != nil {
			return nil, err
		}
	}
	initial := wire.BulkReplay{Request: *in}
	r, err := h.replays.Start(c.User, "", initial, func(ctx context.Context, report func(wire.BulkReplay)) error {
		b := &bulk{BulkReplay: initial, view: v, report: report, done: map[uint64]uint64{}}
		return h.inTurn(ctx, h.replaying, func() error { return b.run(ctx, q) })
	})
	if err != nil {
		return nil, err
	}
	return bulkReply(c, v, r), nil
}

func (h *handlers) pollBulk(c *rest.Call) (*wire.BulkReplay, error) {
	v, err := h.inquire(c)
	if err != nil {
		return nil, err
	}
	r, err := lookUp(h.replays, c, "")
	if err != nil {
		return nil, err
	}
	return bulkReply(c, v, r), nil
}

func bulkReply(c *rest.Call, v resource.View, r resource.Request[wire.BulkReplay]) *wire.BulkReplay {
	out := r.Value
	out.ID, out.URI = r.ID, locate(c, v.Base+resource.Runnel+"/replays/"+r.ID)
	out.SubmissionTime, out.LastUpdated = wire.Timestamp(r.Submitted), wire.Timestamp(r.Updated)
	out.Finished, out.FailureReason, out.Skipped = r.Done, r.Reason(), wire.OrEmpty(out.Skipped)
	if r.Done && r.Failure == nil {
		out.PercentCompleted = 100
	}
	return &out
}

// bulk replays each matching FlowFile once, from its oldest matching event that can be
// replayed. It goes oldest first, so that queues get them in their first order.
type bulk struct {
	wire.BulkReplay
	view   resource.View
	report func(wire.BulkReplay)
	// done has a bit for each FlowFile by its id. Those come in runs, so words fill up.
	done map[uint64]uint64

	batch  []*provenance.Event
	weight int
}

func (b *bulk) run(ctx context.Context, q provenance.Query) error {
	var first uint64
	var unread error
	began := time.Now()
	for e, err := range b.view.Node.Provenance.Each(ctx, q) {
		if unread = errors.Join(unread, err); err != nil {
			continue
		}
		if first == 0 {
			first = e.ID
		}
		b.consider(&e)
		if len(b.batch) >= batchEvents || b.weight >= batchWeight || time.Since(began) > batchTime {
			b.PercentCompleted = int(100 * float64(e.ID-first) / float64(q.Before-first))
			if err := b.flush(ctx); err != nil {
				return err
			}
			began = time.Now()
		}
	}
	if err := b.flush(ctx); err != nil || unread == nil {
		return err
	}
	return fmt.Errorf("the rest was replayed, but part of the history does not read: %w", unread)
}

func (b *bulk) consider(e *provenance.Event) {
	b.Matched++
	_, id, _ := flowfile.ParseUUID(e.UUID)
	word, bit := id/64, uint64(1)<<(id%64)
	switch err := canReplay(b.view, e); {
	case b.done[word]&bit != 0:
		b.skip(e, errSameFlowFile)
	case refusal.Of(err) == refusal.Forbidden:
		b.skip(e, errForbidden)
	case err != nil:
		b.skip(e, err)
	default:
		b.done[word] |= bit
		b.batch, b.weight = append(b.batch, e), b.weight+e.Weight()
	}
}

func (b *bulk) skip(e *provenance.Event, why error) {
	i := slices.IndexFunc(b.Skipped, func(s wire.SkippedEvents) bool { return s.Reason == skipReasons[why] })
	if i < 0 {
		i, b.Skipped = len(b.Skipped), append(b.Skipped, wire.SkippedEvents{Reason: skipReasons[why], Explanation: why.Error(), FirstEventID: publicID(e.ID)})
	}
	b.Skipped[i].Count++
}

// flush makes one commit for each component of the batch, and reports once they are durable.
func (b *bulk) flush(ctx context.Context) (err error) {
	n := b.view.Node
	b.view = b.view.At(n.Control.Snapshot())
	byComponent := map[string][]*provenance.Event{}
	var order []string
	for _, e := range b.batch {
		id := e.Component.ID
		if byComponent[id] == nil {
			order = append(order, id)
		}
		byComponent[id] = append(byComponent[id], e)
	}
	b.batch, b.weight = nil, 0
	for i := 0; i < len(order) && err == nil && ctx.Err() == nil; i++ {
		err = b.commit(byComponent[order[i]])
	}
	if failure := n.Data.Sync(context.WithoutCancel(ctx)); failure != nil {
		return failure
	}
	progress := b.BulkReplay
	progress.Skipped = slices.Clone(b.Skipped)
	b.report(progress)
	return errors.Join(err, ctx.Err())
}

func (b *bulk) commit(events []*provenance.Event) (err error) {
	refused := make([]error, len(events))
	if !b.Request.DryRun {
		if _, refused, err = b.view.Node.Engine.Replay(actor(b.view, events[0].Component), events, replayDetails(b.view)); err != nil {
			return err
		}
	}
	for i, e := range events {
		if refused[i] != nil {
			b.skip(e, refused[i])
		} else {
			b.Replayed, b.ReplayedBytes = b.Replayed+1, b.ReplayedBytes+e.PreviousContent.Length
		}
	}
	return nil
}
