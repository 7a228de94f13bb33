// Package provenance keeps the journal segments that recovery no longer needs,
// as the history of every FlowFile.
//
// Events are never stored. They follow from the journal's operations (record.go),
// so a commit pays nothing for them. The [Keeper] seals each retired segment into
// compressed blocks with an index, and a [Reader] answers from those. It seals in
// memory what the Keeper has not reached yet, so every query has one path.
// docs/formats/provenance.md has the diagrams.
package provenance

import (
	"maps"
	"time"

	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
)

// The types of event that operations imply. Processors report others, such as SEND.
const (
	Create             = "CREATE"
	Receive            = "RECEIVE"
	Fork               = "FORK"
	Clone              = "CLONE"
	Join               = "JOIN"
	ContentModified    = "CONTENT_MODIFIED"
	AttributesModified = "ATTRIBUTES_MODIFIED"
	Drop               = "DROP"
	Expire             = "EXPIRE"
	Replay             = "REPLAY"
	Download           = "DOWNLOAD"
)

// MaxRelatives is how many parents or children an event lists. The events of a
// search share ten times that, so a larger Limit lists fewer for each.
const MaxRelatives = 100_000

// Component is what caused an event, as it was named then.
type Component struct{ ID, Name, Type string }

// Event is one thing that happened to a FlowFile.
type Event struct {
	// ID never changes, and is higher for a later commit.
	ID        uint64
	Type      string
	Time      time.Time
	Component Component

	// UUID is the parent's for FORK, CLONE and REPLAY, and the new FlowFile's for JOIN.
	UUID                  string
	Entered, LineageStart time.Time
	// Attributes and Content are as the commit left them. The previous ones are as
	// it found them, and empty if it made the FlowFile.
	Attributes, PreviousAttributes map[string]string
	Content, PreviousContent       flowfile.Claim
	Size                           int64

	// SourceQueue is the id of the connection that the FlowFile was taken from.
	SourceQueue, Relationship string
	TransitURI, Details       string
	// SourceID is what the sender called received data.
	SourceID string

	// Parents and Children are uuids, for FORK, CLONE, JOIN and REPLAY.
	Parents, Children []string
	// MoreParents and MoreChildren mean that a list was cut short: see [MaxRelatives].
	MoreParents, MoreChildren bool
}

// Weight is roughly the bytes of memory that the event takes.
func (e *Event) Weight() int {
	const fixed, perAttribute, perRelative = 600, 64, 64
	weight := fixed + len(e.TransitURI) + len(e.Details) + perRelative*(len(e.Parents)+len(e.Children))
	for _, attributes := range []map[string]string{e.Attributes, e.PreviousAttributes} {
		for name, value := range attributes {
			weight += perAttribute + len(name) + len(value)
		}
	}
	return weight
}

// event makes the n-th event of a replayed record. It lists only the relatives
// that are in the set.
func (v *view) event(at int, r *record, n int, relatives idSet) Event {
	m := r.marks[n]
	op := &r.ops[m.op]
	e := Event{
		ID: r.eventID(n), Type: m.Type, Time: time.Unix(0, r.Time), Component: r.component,
		TransitURI: m.URI, Details: r.field(&m, ByDetails), SourceID: m.SourceID,
	}
	file, known := op.file, true
	if m.standIn {
		file.ID = op.Parent
		if file.Epoch, known = v.epoch(at, op.Parent); op.Origin == journal.Forked {
			file.Content = flowfile.Claim{}
		}
	} else {
		e.SourceQueue, e.Relationship = op.From, op.Relationship
		if op.From != "" {
			e.PreviousAttributes, e.PreviousContent = maps.Collect(file.All()), file.Content
		}
		op.Apply(&file, r.Time, 0)
	}
	if known {
		e.Attributes = maps.Collect(file.All())
		e.UUID = e.Attributes[flowfile.UUIDAttr]
	} else {
		e.Attributes = maps.Collect(file.Attrs.All())
	}
	e.Content, e.Size = file.Content, file.Content.Length
	e.Entered, e.LineageStart = time.Unix(0, file.Entered), time.Unix(0, file.LineageStart)

	switch {
	case m.joins:
		e.Children = []string{e.UUID}
		v.listParents(&e, at, r, file.ID, relatives)
	case m.children != nil && known:
		e.Parents = []string{e.UUID}
	}
	for _, l := range m.children {
		if child := &r.ops[l.op].file; relatives.has(child.ID) {
			if e.MoreChildren = len(e.Children) == v.maxRelatives; e.MoreChildren {
				break
			}
			e.Children = append(e.Children, child.UUID())
		}
	}
	return e
}

// listParents finds the members of a join. Those of a large commit may lie in
// other records and segments.
func (v *view) listParents(e *Event, at int, r *record, joined uint64, relatives idSet) {
	list := func(at int, r *record) bool {
		for _, l := range r.members(joined) {
			id := r.ops[l.op].file.ID
			if !relatives.has(id) {
				continue
			}
			if e.MoreParents = len(e.Parents) == v.maxRelatives; e.MoreParents {
				return false
			}
			if epoch, ok := v.epoch(at, id); ok {
				e.Parents = append(e.Parents, flowfile.UUID(epoch, id))
			}
		}
		return true
	}
	if r.Large == 0 {
		list(at, r)
	} else {
		v.scan(idSet{joined: {}}, list)
	}
}
