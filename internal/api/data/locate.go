package data

import (
	"context"
	"errors"
	"maps"
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/content"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/provenance"
)

// The sides of an event.
const (
	input  = "input"
	output = "output"
)

// Sample is a queued or past FlowFile that the caller may read.
type Sample struct {
	store.Past
	Size    int64
	Entered time.Time

	store *store.Store
	// place is the connection that it is in, or the component of its event.
	place provenance.Component
}

// Open opens the content, which must be closed. It refuses once the archive has given that up.
func (s *Sample) Open() (*content.Stream, error) {
	stream, err := s.store.OpenContent(s.Content)
	return stream, refusal.NotFound.Wrap(err)
}

// Locate finds a FlowFile for a caller who has the right to its data.
func Locate(ctx context.Context, v resource.View, ref wire.FlowFileRef) (*Sample, error) {
	switch {
	case (ref.EventID == nil) == (ref.ConnectionID == ""):
		return nil, refusal.Invalid.Errorf("name a FlowFile either by connectionId and uuid, or by eventId and side")
	case ref.EventID != nil:
		return locatePast(ctx, v, *ref.EventID, ref.Side)
	}
	c, f, err := findQueued(ctx, v, ref.ConnectionID, ref.UUID)
	if err != nil {
		return nil, err
	}
	return SampleOf(v, c, f.FlowFile), nil
}

// SampleOf describes a FlowFile of a connection. The caller has checked the right to its data.
func SampleOf(v resource.View, c *flow.Connection, f *flowfile.FlowFile) *Sample {
	return &Sample{
		Past: store.Past{UUID: f.UUID(), Attributes: maps.Collect(f.All()), Content: f.Content, LineageStart: time.Unix(0, f.LineageStart)},
		Size: f.Content.Length, Entered: time.Unix(0, f.Entered), store: v.Node.Data, place: asComponent(c),
	}
}

func asComponent(c *flow.Connection) provenance.Component {
	return provenance.Component{ID: c.ID, Name: c.Name, Type: "Connection"}
}

// actor has the name that a component has now, since provenance gives a record's name
// to the component's later records too.
func actor(v resource.View, c provenance.Component) *store.Actor {
	if now := v.Document.Get(c.ID); now != nil {
		c.Name = now.Info().Name
	}
	return &store.Actor{ID: c.ID, Name: c.Name, Type: c.Type}
}

// findQueued returns the first FlowFile if uuid is empty. What it returns is durable.
func findQueued(ctx context.Context, v resource.View, connectionID, uuid string) (c *flow.Connection, f store.Queued, err error) {
	if c, err = resource.Find[*flow.Connection](v.Snapshot, flow.KindConnection, connectionID); err != nil {
		return nil, f, err
	}
	if err = v.Allow(control.Data.Read(c.ID)); err != nil {
		return nil, f, err
	}
	data := v.Node.Data
	if uuid != "" {
		f, err = data.Find(ctx, data.Queue(c.ID), uuid)
	} else {
		err = refusal.NotFound.Errorf("the connection %s holds no FlowFile", c.ID)
		for first, failure := range data.Peek(data.Queue(c.ID), 1) {
			f, err = first, failure
		}
	}
	if errors.Is(err, store.ErrNotQueued) {
		err = refusal.NotFound.Errorf("the FlowFile %s has moved on or never came: %w", uuid, err)
	}
	if err == nil {
		err = data.Sync(ctx)
	}
	return c, f, err
}

func locatePast(ctx context.Context, v resource.View, id uint64, side string) (*Sample, error) {
	if side != "" && side != input && side != output {
		return nil, refusal.Invalid.Errorf("the side of an event is %s or %s, not %q", input, output, side)
	}
	e, err := findEvent(ctx, v, id)
	if err != nil {
		return nil, err
	}
	if err := v.Allow(control.Data.Read(e.Component.ID)); err != nil {
		return nil, err
	}
	past := store.Input(e)
	switch {
	case past.Attributes == nil && side == input:
		return nil, refusal.Invalid.Wrap(store.ErrNoInput)
	case past.Attributes == nil || side == output:
		past.Attributes, past.Content = e.Attributes, e.Content
	}
	return &Sample{Past: past, Size: past.Content.Length, Entered: e.Entered, store: v.Node.Data, place: e.Component}, nil
}

// idSpace is the whole numbers that JavaScript holds exactly. An event's id wraps around
// in it, which takes months at full speed and far more events than a history keeps.
const idSpace = 1 << 53

func publicID(id uint64) uint64 { return id % idSpace }

// storedID is the latest id up to newest that has a public id.
func storedID(public, newest uint64) uint64 {
	if newest < idSpace || public >= idSpace {
		return public
	}
	return newest - (newest-public)%idSpace
}

// newestID is at least that of every event so far.
func newestID(v resource.View) uint64 { return provenance.FirstID(v.Node.Data.Position()+1) - 1 }

func findEvent(ctx context.Context, v resource.View, id uint64) (*provenance.Event, error) {
	if err := v.Node.Data.Sync(ctx); err != nil {
		return nil, err
	}
	e, err := v.Node.Provenance.Event(ctx, storedID(id, newestID(v)))
	if errors.Is(err, provenance.ErrNotFound) {
		return nil, refusal.NotFound.Wrap(err)
	} else if err != nil {
		return nil, err
	}
	return &e, v.Allow(control.Events.Read(e.Component.ID))
}
