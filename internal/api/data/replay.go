package data

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/provenance"
)

func (h *handlers) routeReplays(r *rest.Router) {
	rest.Post(r, "/provenance-events/replays", "Replay an event", h.replayEvent).Replies(http.StatusCreated)
	rest.Post(r, "/provenance-events/latest/replays", "Replay a component's last input", h.replayLatest)
}

// canReplay returns why the caller cannot replay an event, or nil.
func canReplay(v resource.View, e *provenance.Event) error {
	return cmp.Or(v.Allow(control.Data.Read(e.Component.ID)), v.Allow(control.Data.Write(e.Component.ID)), v.Node.Engine.CanReplay(e))
}

func replayDetails(v resource.View) string { return "Replay requested by " + v.User }

// replay returns the id of the REPLAY event, once that is durable.
func replay(ctx context.Context, v resource.View, e *provenance.Event) (uint64, error) {
	var seq uint64
	_, err := v.Operate(ctx, control.Operation{
		Name: "Replay", Summary: fmt.Sprintf("Replayed the FlowFile %s from event %d", e.UUID, publicID(e.ID)), Access: control.Data.Write(e.Component.ID),
		Begin: func(s *control.Snapshot) (err error) {
			if err := v.At(s).Allow(control.Data.Read(e.Component.ID)); err != nil {
				return err
			}
			var refused []error
			switch seq, refused, err = v.Node.Engine.Replay(actor(v.At(s), e.Component), []*provenance.Event{e}, replayDetails(v)); {
			case errors.Is(err, engine.ErrDiskFull):
				return refusal.Conflict.Wrap(err)
			case err != nil || refused[0] == nil:
				return err
			case e.Type == provenance.Join:
				return refusal.Invalid.Errorf("a JOIN has several inputs; replay the events of its parents")
			}
			return refusal.Conflict.Errorf("event %d cannot be replayed: %w", publicID(e.ID), refused[0])
		},
	})
	if err != nil {
		return 0, err
	}
	// The record ends at seq, and its one operation has the position before.
	return publicID(provenance.FirstID(seq - 1)), v.Node.Data.WaitDurable(ctx, seq)
}

func (h *handlers) replayEvent(c *rest.Call, in *wire.SubmitReplayRequestEntity) (*wire.ProvenanceEventEntity, error) {
	v, err := resource.Look(h.node, c)
	if err != nil {
		return nil, err
	}
	if in.EventID == nil {
		return nil, refusal.Invalid.Errorf("a replay needs an eventId")
	}
	e, err := findEvent(c.Context(), v, *in.EventID)
	if err != nil {
		return nil, err
	}
	id, err := replay(c.Context(), v, e)
	if err != nil {
		return nil, err
	}
	if e, err = findEvent(c.Context(), v, id); err != nil {
		return nil, fmt.Errorf("the FlowFile was replayed, but its event does not read: %s", err.Error())
	}
	locate(c, v.URI("/provenance-events/%d", id))
	return &wire.ProvenanceEventEntity{ProvenanceEvent: describe(v, e, false)}, nil
}

// replayLatest reports a failure in a reply that is a success, as NiFi does.
func (h *handlers) replayLatest(c *rest.Call, in *wire.ReplayLastEventRequestEntity) (*wire.ReplayLastEventResponseEntity, error) {
	v, err := h.inquire(c)
	switch {
	case err != nil:
		return nil, err
	case in.ComponentID == "":
		return nil, refusal.Invalid.Errorf("the request needs a componentId")
	case !strings.EqualFold(in.Nodes, "ALL") && !strings.EqualFold(in.Nodes, "PRIMARY"):
		return nil, refusal.Invalid.Errorf("nodes must be ALL or PRIMARY")
	}
	out := &wire.ReplayLastEventResponseEntity{ReplayLastEventRequestEntity: *in}
	e, err := h.lastInput(c.Context(), v, in.ComponentID)
	if e != nil {
		_, err = replay(c.Context(), v, e)
	}
	switch snapshot := &out.AggregateSnapshot; {
	case err != nil:
		snapshot.FailureExplanation = err.Error()
	case e == nil:
		snapshot.EventAvailable = new(false)
	default:
		snapshot.EventAvailable, snapshot.EventsReplayed = new(true), []uint64{publicID(e.ID)}
	}
	return out, nil
}

// lastInput returns a component's newest event that has an input, or nil if it has no events.
func (h *handlers) lastInput(ctx context.Context, v resource.View, id string) (*provenance.Event, error) {
	events, err := h.newest(ctx, v, id, 1)
	if len(events) == 0 {
		return nil, err
	}
	// A source has none, which is not worth reading all its history to find.
	if events[0].SourceQueue == "" && (v.HasInput(id) || events[0].Type == provenance.Replay) {
		events, err = h.newest(ctx, v, id, 1, provenance.Term{Field: provenance.BySourceQueue, Value: "*"})
	}
	if len(events) == 0 {
		return nil, cmp.Or(err, store.ErrNoInput)
	}
	return &events[0], nil
}
