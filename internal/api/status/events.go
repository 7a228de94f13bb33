package status

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/monitor"
	"runnel.example/runnel/internal/refusal"
)

const (
	// eventItems is the most changes, statuses or bulletins in one event.
	eventItems = 500
	// editPause gathers edits that come close together into one event.
	editPause = 50 * time.Millisecond
)

func (h handlers) routeEvents(r *rest.Router) {
	rest.Raw(r, http.MethodGet, "/events", "Streams changes to the flow, figures and bulletins as server-sent events.", h.events).
		Streams(wire.HelloEvent{}, wire.FlowEvent{}, wire.StatusEvent{}, wire.BulletinsEvent{}).
		Query("group", "The id of the group to watch. The default is the root.").
		Query("recursive", "Whether to watch the members of the groups within, too. The default is true.").
		Query("totals", "Whether to send the root group's figures too, whichever group is watched.").
		Query("after", "Sends only the bulletins with a higher id. The header Last-Event-ID overrides it.")
}

// stream is one client. It queues nothing: it notes how far the client has come, and
// sends the difference to what is current.
type stream struct {
	*rest.Events
	// v is the flow as last reported.
	v         resource.View
	group     string
	recursive bool
	totals    bool

	lastBulletin int64
	frame        *monitor.Frame
}

func (h handlers) events(c *rest.Call) error {
	v, err := resource.Look(h.Node, c)
	if err != nil {
		return err
	}
	g, err := resource.Find[*flow.Group](v.Snapshot, flow.KindGroup, cmp.Or(c.Query("group"), "root"))
	if err != nil {
		return err
	}
	s := &stream{v: v, group: g.ID, recursive: c.Bool("recursive", true), totals: c.Bool("totals", false)}
	if s.lastBulletin, err = strconv.ParseInt(cmp.Or(c.Header.Get("Last-Event-ID"), c.Query("after"), "0"), 10, 64); err != nil {
		return refusal.Invalid.Errorf("after and Last-Event-ID must be the id of an event")
	}
	leave, err := h.Monitor.Watch()
	if err != nil {
		return err
	}
	defer leave()
	if s.Events = c.Events(); c.Method != http.MethodHead {
		s.run(c.Context())
	}
	return nil
}

func (s *stream) run(ctx context.Context) {
	s.Retry(time.Second)
	s.SendAt(wire.EventHello, s.lastBulletin, wire.HelloEvent{GroupID: s.group, Started: wire.ISO(s.v.Node.Started)})
	nextFrame, edited := time.After(0), s.v.Superseded()
	var rested <-chan time.Time
	for s.Err() == nil && s.v.Document.Group(s.group) != nil {
		select {
		case <-ctx.Done():
			return
		case <-rested:
			edited = s.v.Superseded()
		case <-edited:
			s.sendChanges()
			edited, rested = nil, time.After(editPause)
		case <-nextFrame:
			if !s.v.Allows(control.Flow.Read("")) {
				return
			}
			s.sendStatus(s.v.Node.Monitor.Frame())
			s.sendBulletins()
			s.KeepAlive()
			nextFrame = time.After(time.Until(s.frame.Time.Add(monitor.FramePause)))
		}
	}
}

// sees reports whether a component is watched, given its group. What is in no group goes with the root.
func (s *stream) sees(doc *flow.Document, id, groupID string) bool {
	if root := s.group == doc.Root().ID; root && (s.recursive || groupID == "") {
		return true
	}
	return id == s.group || s.totals && id == doc.Root().ID || groupID == s.group || s.recursive && doc.Within(groupID, s.group)
}

// concerns reports whether a change to a component matters to the client. That includes
// the groups around the watched one, and what they offer it: services and parameters.
func (s *stream) concerns(doc *flow.Document, c flow.Component) bool {
	if c == nil {
		return false
	}
	switch meta := c.Info(); {
	case s.sees(doc, meta.ID, meta.GroupID), c.Kind() == flow.KindParameterContext:
		return true
	case c.Kind() == flow.KindGroup:
		return doc.Within(s.group, meta.ID)
	case c.Kind() == flow.KindService:
		return doc.Within(s.group, meta.GroupID)
	case c.Kind() == flow.KindInputPort || c.Kind() == flow.KindOutputPort:
		// The watched group's connections end at the ports of its children.
		g := doc.Group(meta.GroupID)
		return g != nil && g.GroupID == s.group
	}
	return false
}

func (s *stream) sendChanges() {
	before := s.v.Snapshot
	s.v = s.v.At(s.v.Node.Control.Snapshot())
	var event wire.FlowEvent
	listed := map[string]bool{}
	add := func(id string) {
		was, is := before.Document.Get(id), s.v.Document.Get(id)
		if event.Reload || listed[id] || !s.concerns(before.Document, was) && !s.concerns(s.v.Document, is) {
			return
		}
		if listed[id] = true; len(event.Changes) == eventItems {
			event = wire.FlowEvent{Changes: []wire.ComponentChange{}, Reload: true}
		} else {
			event.Changes = append(event.Changes, s.change(before, was, is))
		}
	}
	for was, is := range flow.Replaced(before.Document, s.v.Document) {
		add(cmp.Or(is, was).Info().ID)
	}
	for id := range s.v.Replanned(before.Plan) {
		add(id)
	}
	if event.Changes != nil {
		s.SendAt(wire.EventFlow, s.lastBulletin, event)
	}
}

func (s *stream) change(before *control.Snapshot, was, is flow.Component) wire.ComponentChange {
	c, seenIn := cmp.Or(is, was), s.v
	meta := c.Info()
	revision := s.v.Revision(meta.ID)
	change := wire.ComponentChange{ID: meta.ID, Kind: string(c.Kind()), Change: "changed", GroupID: meta.GroupID, Version: revision.Version}
	switch {
	case was == is:
		change.Change = "revalidated"
		return change
	case was == nil:
		change.Change = "added"
	case is == nil:
		change.Change, seenIn = "removed", s.v.At(before)
	case was.Info().GroupID != meta.GroupID:
		change.FormerGroupID = was.Info().GroupID
	}
	// What is added as part of something larger keeps the revision that it had.
	if revision == before.Revision(meta.ID) {
		revision = control.Revision{User: s.v.Editor}
	}
	if canRead(seenIn, meta.ID) {
		change.ClientID, change.User = revision.ClientID, revision.User
	}
	return change
}

func (s *stream) sendBulletins() {
	for chunk := range slices.Chunk(s.v.Node.Monitor.Board.After(s.lastBulletin), eventItems) {
		var event wire.BulletinsEvent
		for _, b := range chunk {
			// A group shows the bulletins of all within, so they are sent even if not recursive.
			within := b.SourceID == "" || s.sees(s.v.Document, b.SourceID, b.GroupID) || s.v.Document.Within(b.GroupID, s.group)
			if s.lastBulletin = b.ID; within && canRead(s.v, b.SourceID) {
				event.Bulletins = append(event.Bulletins, record(b))
			}
		}
		if event.Bulletins != nil {
			s.SendAt(wire.EventBulletins, s.lastBulletin, event)
		}
	}
}
