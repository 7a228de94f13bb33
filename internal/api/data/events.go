package data

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store/provenance"
)

// latestEvents is how many of a component's newest events are shown, unless a call asks for more.
const latestEvents = 10

func (h *handlers) routeEvents(r *rest.Router) {
	rest.Get(r, "/provenance-events/{id}", "Get an event", h.event)
	rest.Get(r, "/provenance-events/latest/{id}", "Get a component's newest events", h.latest).Query("limit", "How many; 10 by default.")
}

func eventID(c *rest.Call) (uint64, error) {
	id, err := strconv.ParseUint(c.Var("id"), 10, 64)
	if err != nil {
		return 0, refusal.Invalid.Errorf("the id of an event is a whole number, not %q", c.Var("id"))
	}
	return id, nil
}

func (h *handlers) event(c *rest.Call) (*wire.ProvenanceEventEntity, error) {
	v, err := resource.Look(h.node, c)
	if err != nil {
		return nil, err
	}
	id, err := eventID(c)
	if err != nil {
		return nil, err
	}
	e, err := findEvent(c.Context(), v, id)
	if err != nil {
		return nil, err
	}
	return &wire.ProvenanceEventEntity{ProvenanceEvent: describe(v, e, false)}, nil
}

func (h *handlers) latest(c *rest.Call) (*wire.LatestProvenanceEventsEntity, error) {
	v, err := resource.Look(h.node, c)
	if err != nil {
		return nil, err
	}
	limit, err := c.Int("limit", latestEvents)
	if err != nil {
		return nil, err
	}
	if limit < 1 || limit > maxResults {
		return nil, refusal.Invalid.Errorf("limit must be from 1 to %d", maxResults)
	}
	id := c.Var("id")
	events, err := h.newest(c.Context(), v, id, int(limit))
	if err != nil {
		return nil, err
	}
	if len(events) == 0 && v.Document.Get(id) == nil {
		return nil, refusal.NotFound.Errorf("neither the flow nor its history has a component with the id %s", id)
	}
	return &wire.LatestProvenanceEventsEntity{
		LatestProvenanceEvents: wire.LatestProvenanceEvents{ComponentID: id, ProvenanceEvents: describeAll(v, events, false)},
	}, nil
}

// newest returns a component's last events but downloads, which looking at the others would add.
func (h *handlers) newest(ctx context.Context, v resource.View, id string, limit int, terms ...provenance.Term) (events []provenance.Event, err error) {
	if err := v.Allow(control.Events.Read(id)); err != nil {
		return nil, err
	}
	terms = append(terms, provenance.Term{Field: provenance.ByType, Value: provenance.Download, Inverse: true})
	err = h.inTurn(ctx, h.queries, func() (err error) {
		events, err = h.node.Provenance.Search(ctx, provenance.Query{ComponentID: id, Terms: terms, Limit: limit, MaxWeight: resultWeight})
		return err
	})
	if len(events) > 0 {
		return events, nil
	}
	return nil, err
}

// describeAll leaves out the events that the caller has no right to.
func describeAll(v resource.View, events []provenance.Event, summary bool) []wire.ProvenanceEvent {
	all := make([]wire.ProvenanceEvent, 0, len(events))
	for i := range events {
		if e := &events[i]; v.Allows(control.Events.Read(e.Component.ID)) {
			all = append(all, describe(v, e, summary))
		}
	}
	return all
}

// isHidden reports whether a component is in the flow, and the caller may not know what it is.
func isHidden(v resource.View, id string) bool {
	return v.Document.Get(id) != nil && !v.Allows(control.Component.Read(id))
}

func componentType(v resource.View, c provenance.Component) string {
	if isHidden(v, c.ID) && v.Document.Get(c.ID).Kind() == flow.KindProcessor {
		return "Processor"
	}
	return component.ShortName(c.Type)
}

func describe(v resource.View, e *provenance.Event, summary bool) wire.ProvenanceEvent {
	id, hidden := publicID(e.ID), isHidden(v, e.Component.ID)
	out := wire.ProvenanceEvent{
		ID: strconv.FormatUint(id, 10), EventID: id, EventType: e.Type, FlowFileUUID: e.UUID,
		EventTime: wire.Timestamp(e.Time), EventTimestamp: wire.ISO(e.Time),
		FileSize: wire.Size(e.Size), FileSizeBytes: e.Size,
		ComponentID: e.Component.ID, ComponentType: componentType(v, e.Component), ComponentName: e.Component.Name,
	}
	if c := v.Document.Get(e.Component.ID); c != nil {
		out.GroupID, out.ComponentName = c.Info().GroupID, c.Info().Name
	}
	if out.ComponentName = cmp.Or(out.ComponentName, out.ComponentType); hidden {
		out.ComponentName = e.Component.ID
	}
	if summary {
		return out
	}
	out.LineageDuration = new(max(0, e.Time.Sub(e.LineageStart).Milliseconds()))
	out.SourceSystemFlowFileID, out.TransitURI, out.Details = e.SourceID, e.TransitURI, e.Details
	out.ParentUUIDs, out.ChildUUIDs = wire.OrEmpty(e.Parents), wire.OrEmpty(e.Children)
	if !hidden {
		out.Relationship = e.Relationship
	}
	refused := canReplay(v, e)
	if out.ReplayAvailable = new(refused == nil); refused != nil {
		out.ReplayExplanation = refused.Error()
	}
	if v.Allows(control.Data.Read(e.Component.ID)) {
		describeData(v, e, &out)
	}
	return out
}

func describeData(v resource.View, e *provenance.Event, out *wire.ProvenanceEvent) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(e.Attributes)), maps.Keys(e.PreviousAttributes))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		a := wire.Attribute{Name: name}
		if value, ok := e.Attributes[name]; ok {
			a.Value = &value
		}
		if value, ok := e.PreviousAttributes[name]; ok {
			a.PreviousValue = &value
		}
		out.Attributes = append(out.Attributes, a)
	}
	hasInput, before, after := e.SourceQueue != "", e.PreviousContent, e.Content
	out.SourceConnectionIdentifier, out.ContentEqual = new(e.SourceQueue), new(hasInput && before == after)

	out.InputContentAvailable = new(hasInput && v.Node.Data.HasContent(before))
	out.InputContentClaimContainer, out.InputContentClaimSection, out.InputContentClaimIdentifier, out.InputContentClaimOffset = whereIs(before)
	if hasInput {
		out.InputContentClaimFileSize, out.InputContentClaimFileSizeBytes = wire.Size(before.Length), &before.Length
	}
	out.OutputContentAvailable = new(v.Node.Data.HasContent(after))
	out.OutputContentClaimContainer, out.OutputContentClaimSection, out.OutputContentClaimIdentifier, out.OutputContentClaimOffset = whereIs(after)
	out.OutputContentClaimFileSize, out.OutputContentClaimFileSizeBytes = wire.Size(after.Length), &after.Length
}
