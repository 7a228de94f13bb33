package data

import (
	"maps"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/provenance"
)

// field is one of NiFi's searchable fields, and the term that searches it.
type field struct {
	id, name, label string
	term            provenance.Term
}

var fields = []field{
	{"EventType", "eventType", "Event Type", provenance.Term{Field: provenance.ByType}},
	{"FlowFileUUID", "uuid", "FlowFile UUID", provenance.Term{Field: provenance.ByUUID}},
	{"Filename", "filename", "Filename", provenance.Term{Name: flowfile.FilenameAttr}},
	{"ProcessorID", "processorId", "Component ID", provenance.Term{Field: provenance.ByComponentID}},
	{"Relationship", "relationship", "Relationship", provenance.Term{Field: provenance.ByRelationship}},
	{"TransitURI", "transitUri", "Transit URI", provenance.Term{Field: provenance.ByTransitURI}},
	{"Details", "details", "Details", provenance.Term{Field: provenance.ByDetails}},
	{"SourceQueueIdentifier", "sourceQueueIdentifier", "Source Queue Identifier", provenance.Term{Field: provenance.BySourceQueue}},
}

const (
	// attributePrefix lets a term name an attribute that is called like a field.
	attributePrefix = "attribute:"
	sizeField       = "FileSize"
)

// fieldOf takes a field's id in any case, or its label, which is what NiFi echoes.
func fieldOf(key string) field {
	for _, f := range fields {
		if strings.EqualFold(key, f.id) || key == f.label {
			return f
		}
	}
	return field{label: key, term: provenance.Term{Name: strings.TrimPrefix(key, attributePrefix)}}
}

// parseFilter returns the query of a filter, over the events that the caller may see.
func parseFilter(v resource.View, f wire.ProvenanceFilter) (q provenance.Query, err error) {
	q.Component, q.Type, q.UUID, q.Filename, q.Attributes = f.Exact.Component, f.Exact.Type, f.Exact.UUID, f.Exact.Filename, f.Exact.Attributes
	byAttribute := q.Filename != "" || len(q.Attributes) > 0
	for _, key := range slices.Sorted(maps.Keys(f.SearchTerms)) {
		t := fieldOf(key).term
		if t.Value, t.Inverse = f.SearchTerms[key].Value, f.SearchTerms[key].Inverse; key == sizeField {
			return q, refusal.Invalid.Errorf("search by size with minimumFileSize and maximumFileSize, not with the term %s", key)
		}
		q.Terms, byAttribute = append(q.Terms, t), byAttribute || t.Field == provenance.ByAttribute
	}
	if q.Since, err = resource.OptionalTime("startDate", f.StartDate); err != nil {
		return q, err
	}
	if q.Until, err = resource.OptionalTime("endDate", f.EndDate); err != nil {
		return q, err
	}
	if !q.Until.IsZero() {
		// An end includes all of the second, or the millisecond, that it names.
		unit := time.Second
		if strings.Contains(f.EndDate, ".") {
			unit = time.Millisecond
		}
		if q.Until = q.Until.Truncate(unit).Add(unit - 1); q.Since.After(q.Until) {
			return q, refusal.Invalid.Errorf("startDate is after endDate")
		}
	}
	least, err := parseSize("minimumFileSize", f.MinimumFileSize)
	if err != nil {
		return q, err
	}
	resource.Set(&q.MinSize, least)
	if q.MaxSize, err = parseSize("maximumFileSize", f.MaximumFileSize); err != nil {
		return q, err
	}
	if q.MaxSize != nil && q.MinSize > *q.MaxSize {
		return q, refusal.Invalid.Errorf("minimumFileSize is more than maximumFileSize")
	}
	q.Visible = visibility(v, byAttribute, q.Component != "")
	return q, refusal.Invalid.Wrap(q.Check())
}

// visibility is for one goroutine. That an event matches an attribute tells of its data,
// and that it matches a name tells of its component.
func visibility(v resource.View, byAttribute, byName bool) func(componentID string) bool {
	known := map[string]bool{}
	return func(id string) bool {
		visible, ok := known[id]
		if !ok {
			id = strings.Clone(id) // it is borrowed from a block
			visible = v.Allows(control.Events.Read(id)) && (!byAttribute || v.Allows(control.Data.Read(id))) && (!byName || !isHidden(v, id))
			known[id] = visible
		}
		return visible
	}
}

func parseSize(name, text string) (*int64, error) {
	if text == "" {
		return nil, nil
	}
	size, err := component.ParseDataSize(text)
	if err != nil {
		return nil, refusal.Invalid.Errorf("%s: %w", name, err)
	}
	return &size, nil
}
