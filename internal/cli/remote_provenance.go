package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/client"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/provenance"
)

const eventsPerPage = 5000

// eventMakers are the kinds of component that have events.
var eventMakers = []flow.Kind{flow.KindProcessor, flow.KindInputPort, flow.KindOutputPort, flow.KindFunnel, flow.KindConnection}

// serverHistory is a server's provenance, as an [eventSource].
type serverHistory struct{ client *client.Client }

func wireFilter(q provenance.Query) wire.ProvenanceFilter {
	date := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return t.UTC().Format(console.FullTime)
	}
	return wire.ProvenanceFilter{
		StartDate: date(q.Since), EndDate: date(q.Until),
		Exact: wire.ExactFilter{Component: q.Component, Type: q.Type, UUID: q.UUID, Filename: q.Filename, Attributes: q.Attributes},
	}
}

func (h serverHistory) Search(ctx context.Context, q provenance.Query) (events []provenance.Event, damage error) {
	if q.Component, damage = h.resolve(ctx, q.Component, false); damage != nil {
		return nil, damage
	}
	search := wire.EventSearch{ProvenanceRequest: wire.ProvenanceRequest{ProvenanceFilter: wireFilter(q)}}
	if q.Before > 0 {
		search.Before = &q.Before
	}
	for len(events) < q.Limit {
		search.MaxResults = min(q.Limit-len(events), eventsPerPage)
		page, err := h.client.SearchEvents(ctx, search)
		if err != nil {
			return events, err
		}
		events, damage = append(events, eventsFromWire(page.Events)...), cmp.Or(damage, damageOf(page.Errors))
		if search.Before = page.Next; page.Next == nil {
			break
		}
	}
	return events, damage
}

func (h serverHistory) Event(ctx context.Context, id uint64) (provenance.Event, error) {
	e, err := h.client.Event(ctx, id)
	return eventFromWire(e), err
}

func (h serverHistory) Lineage(ctx context.Context, uuid string) (provenance.Lineage, error) {
	if _, _, ok := flowfile.ParseUUID(uuid); !ok {
		return provenance.Lineage{}, fmt.Errorf("FlowFile %s is %w", uuid, provenance.ErrNotFound)
	}
	tree, err := h.client.FamilyTree(ctx, uuid)
	return provenance.Lineage{Events: eventsFromWire(tree.Events), Truncated: tree.Truncated}, cmp.Or(err, damageOf(tree.Errors))
}

func (h serverHistory) componentNames(ctx context.Context) (names []string) {
	outline, _ := h.client.Outline(ctx) // without it there is only no hint
	for _, c := range outline.Components {
		if slices.Contains(eventMakers, flow.Kind(c.Kind)) {
			names = append(names, c.ID, c.Name, c.Type, c.Path)
		}
	}
	return names
}

// resolve turns a --component that events do not hold, such as a path, into an id.
// A name and a type stay, as does what the flow lacks: it may have been deleted.
// With onlyOne, a name that several components share is refused.
func (h serverHistory) resolve(ctx context.Context, text string, onlyOne bool) (string, error) {
	if text == "" {
		return "", nil
	}
	outline, err := h.client.Outline(ctx)
	if err != nil {
		return "", err
	}
	named := 0
	for _, c := range outline.Components {
		switch {
		case !slices.Contains(eventMakers, flow.Kind(c.Kind)):
		case c.Type == text:
			return text, nil
		case c.Name == text:
			named++
		}
	}
	if named == 1 || named > 1 && !onlyOne {
		return text, nil
	}
	found, err := outline.Find(text, eventMakers...)
	if err == nil {
		return found.ID, nil
	}
	if errors.As(err, new(client.AmbiguousError)) {
		return "", err
	}
	return text, nil
}

func damageOf(messages []string) error {
	if len(messages) == 0 {
		return nil
	}
	return errors.New(strings.Join(messages, "\n"))
}

func eventsFromWire(events []wire.ProvenanceEvent) []provenance.Event {
	all := make([]provenance.Event, len(events))
	for i, e := range events {
		all[i] = eventFromWire(e)
	}
	return all
}

func eventFromWire(w wire.ProvenanceEvent) provenance.Event {
	at, _ := time.Parse(time.RFC3339, w.EventTimestamp) // the rest of an event is worth showing without it
	e := provenance.Event{
		ID: w.EventID, Type: w.EventType, Time: at.Local(), UUID: w.FlowFileUUID, Size: w.FileSizeBytes,
		Component:    provenance.Component{ID: w.ComponentID, Name: w.ComponentName, Type: w.ComponentType},
		LineageStart: at.Local().Add(-time.Duration(*cmp.Or(w.LineageDuration, new(int64))) * time.Millisecond),
		SourceQueue:  *cmp.Or(w.SourceConnectionIdentifier, new("")), Relationship: w.Relationship,
		TransitURI: w.TransitURI, Details: w.Details, SourceID: w.SourceSystemFlowFileID, Parents: w.ParentUUIDs, Children: w.ChildUUIDs,
		Attributes: map[string]string{}, PreviousAttributes: map[string]string{},
	}
	for _, a := range w.Attributes {
		if a.Value != nil {
			e.Attributes[a.Name] = *a.Value
		}
		if a.PreviousValue != nil {
			e.PreviousAttributes[a.Name] = *a.PreviousValue
		}
	}
	return e
}
