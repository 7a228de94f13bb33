package store

import (
	"errors"
	"maps"
	"slices"
	"time"

	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/provenance"
)

// ErrNoInput means that an event's FlowFile was not taken from a queue.
var ErrNoInput = errors.New("the event has no input from a connection")

// Past is a FlowFile as it was at some moment. It may have changed or ended since.
type Past struct {
	UUID         string
	Attributes   map[string]string
	Content      flowfile.Claim
	LineageStart time.Time
}

// Input returns the FlowFile that an event's commit took.
func Input(e *provenance.Event) Past {
	return Past{e.UUID, e.PreviousAttributes, e.PreviousContent, e.LineageStart}
}

// standIn returns an operation on a new FlowFile that is like a past one, and refers to it.
func (t *Txn) standIn(p Past, origin journal.Origin, e journal.Event) Op {
	f := t.NewFile(time.Now().UnixNano())
	var layer []byte
	for _, name := range slices.Sorted(maps.Keys(p.Attributes)) {
		if name != flowfile.UUIDAttr {
			layer = attr.Append(layer, attr.Entry{Name: name, Value: p.Attributes[name]})
		}
	}
	f.Attrs.Own, f.Content, f.LineageStart = attr.View(layer), p.Content, p.LineageStart.UnixNano()
	epoch, parent, _ := flowfile.ParseUUID(p.UUID)
	if origin == journal.Noted {
		f.Epoch = epoch // so that the event has its uuid, when all its earlier ones have expired
	}
	return Op{Op: journal.Op{File: f, Origin: origin, Parent: parent, Events: []journal.Event{e}}}
}

// Replay commits, for each event, a new FlowFile that is like the event's input, to the
// queue which that was taken from. check must refuse an event unless the flow has that
// queue. Content is shared and not copied: a pin holds it until the commit has counted it.
//
// It returns the position of the commit, and for each event nil, what check returned,
// or [content.ErrGone].
func (t *Txn) Replay(events []*provenance.Event, details string, check func(*provenance.Event) error) (seq uint64, refused []error, err error) {
	refused = make([]error, len(events))
	now := time.Now().UTC().Format(time.UnixDate)
	var ops []Op
	for i, e := range events {
		if refused[i] = check(e); refused[i] != nil {
			continue
		}
		pin, err := t.store.content.Pin(e.PreviousContent)
		if refused[i] = err; err != nil {
			continue
		}
		defer pin.Release()
		p := Input(e)
		p.Attributes = maps.Clone(p.Attributes)
		p.Attributes["flowfile.replay"], p.Attributes["flowfile.replay.timestamp"] = "true", now
		delete(p.Attributes, "discard.reason")
		delete(p.Attributes, "alternate.identifier")
		delete(p.Attributes, "retryCount."+e.Component.ID) // it starts with all its attempts
		op := t.standIn(p, journal.Replayed, journal.Event{Type: provenance.Replay, Details: details})
		op.Target = t.store.Queue(e.SourceQueue)
		ops = append(ops, op)
	}
	if len(ops) > 0 {
		seq, err = t.Commit(Change{Ops: ops})
	}
	return seq, refused, err
}

// Note commits an event, such as a DOWNLOAD, of a FlowFile that the Txn has not taken.
// It changes no queue and counts no content.
func (t *Txn) Note(p Past, e journal.Event) (uint64, error) {
	return t.Commit(Change{Ops: []Op{t.standIn(p, journal.Noted, e)}})
}
