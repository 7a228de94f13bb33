package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/provenance"
)

// eventTime is a layout that --since and --until read back.
const eventTime = time.DateTime + ".000"

// jsonEvent is an event as `provenance --json` prints it. Scripts rely on its names.
type jsonEvent struct {
	ID                 uint64            `json:"id"`
	Type               string            `json:"type"`
	Time               time.Time         `json:"time"`
	Component          string            `json:"component"`
	ComponentID        string            `json:"componentId"`
	ComponentType      string            `json:"componentType"`
	UUID               string            `json:"uuid"`
	Size               int64             `json:"size"`
	LineageStart       time.Time         `json:"lineageStart"`
	Relationship       string            `json:"relationship,omitempty"`
	SourceConnectionID string            `json:"sourceConnectionId,omitempty"`
	TransitURI         string            `json:"transitUri,omitempty"`
	Details            string            `json:"details,omitempty"`
	SourceID           string            `json:"sourceId,omitempty"`
	Parents            []string          `json:"parents,omitempty"`
	MoreParents        bool              `json:"moreParents,omitempty"`
	Children           []string          `json:"children,omitempty"`
	MoreChildren       bool              `json:"moreChildren,omitempty"`
	Attributes         map[string]string `json:"attributes"`
	PreviousAttributes map[string]string `json:"previousAttributes,omitempty"`
}

func eventForJSON(e provenance.Event) jsonEvent {
	return jsonEvent{
		ID: e.ID, Type: e.Type, Time: e.Time,
		Component: e.Component.Name, ComponentID: e.Component.ID, ComponentType: e.Component.Type,
		UUID: e.UUID, Size: e.Size, LineageStart: e.LineageStart,
		Relationship: e.Relationship, SourceConnectionID: e.SourceQueue, TransitURI: e.TransitURI, Details: e.Details,
		SourceID: e.SourceID, Parents: e.Parents, MoreParents: e.MoreParents, Children: e.Children, MoreChildren: e.MoreChildren,
		Attributes: e.Attributes, PreviousAttributes: e.PreviousAttributes,
	}
}

func eventsForJSON(events []provenance.Event) []jsonEvent {
	all := make([]jsonEvent, len(events))
	for i, e := range events {
		all[i] = eventForJSON(e)
	}
	return all
}

func eventID(e provenance.Event) string       { return strconv.FormatUint(e.ID, 10) }
func componentName(e provenance.Event) string { return cmp.Or(e.Component.Name, e.Component.ID) }

func eventTable(events []provenance.Event) string {
	table := console.NewTable(">ID", "TIME", "EVENT", "COMPONENT", "UUID", ">SIZE", "FILENAME")
	for _, e := range events {
		table.Add(eventID(e), e.Time.Format(eventTime), e.Type, componentName(e), e.UUID, console.Bytes(e.Size), e.Attributes[flowfile.FilenameAttr])
	}
	return table.String()
}

func describeEvent(e provenance.Event) string {
	facts := console.NewTable("Event", e.Type+" "+eventID(e))
	for _, fact := range [][2]string{
		{"Time", e.Time.Format(eventTime + " -0700")},
		{"Component", fmt.Sprintf("%s (%s, id %s)", componentName(e), e.Component.Type, e.Component.ID)},
		{"FlowFile", e.UUID},
		{"Size", console.Bytes(e.Size)},
		{"Lineage age", e.Time.Sub(e.LineageStart).Round(time.Millisecond).String()},
		{"Relationship", e.Relationship},
		{"Transit URI", e.TransitURI},
		{"Details", e.Details},
		{"Source id", e.SourceID},
		{"Parents", firstFew(e.Parents)},
		{"Children", firstFew(e.Children)},
	} {
		if fact[1] != "" {
			facts.Add(fact[0], fact[1])
		}
	}

	var text strings.Builder
	text.WriteString(facts.String() + "\nAttributes (- before, + after)\n")
	for _, name := range attributeNames(e) {
		before, had := e.PreviousAttributes[name]
		after, has := e.Attributes[name]
		line := func(sign, value string) { text.WriteString(console.Line(sign+" "+name+" = "+value) + "\n") }
		if had && has && before == after {
			line(" ", after)
			continue
		}
		if had {
			line("-", before)
		}
		if has {
			line("+", after)
		}
	}
	return text.String()
}

// attributeNames lists the attributes from before and after an event.
func attributeNames(e provenance.Event) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(e.Attributes)), maps.Keys(e.PreviousAttributes))
	slices.Sort(names)
	return slices.Compact(names)
}

func firstFew(items []string) string {
	const few = 5
	if len(items) <= few {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %s more", strings.Join(items[:few], ", "), console.Count(int64(len(items)-few)))
}
