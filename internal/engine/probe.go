package engine

import (
	"cmp"
	"context"
	"io"
	"maps"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/store"
)

// Sample is a FlowFile outside the engine, as tests feed and check it.
type Sample struct {
	Attributes map[string]string
	Content    []byte
	// Penalized is set by Collect.
	Penalized bool
}

func (e *Engine) probe(routes ...session.Route) *session.Session {
	return session.New(&session.Wiring{
		Store: e.store, Actor: &store.Actor{ID: "test", Name: "Test", Type: "Test"}, Routes: routes,
		Log: e.opts.Log, Scrub: component.Secrets(nil).Scrub, Committed: func(*session.Totals) {},
	})
}

// Inject puts new FlowFiles in a connection, in one commit.
func (e *Engine) Inject(connectionID string, samples ...Sample) error {
	s := e.probe(session.Route{Outlets: []session.Outlet{{Queue: e.store.Queue(connectionID)}}})
	defer s.Close()
	for _, sample := range samples {
		err := s.Emit(&component.Relationship{Index: 0}, func(f component.FlowFile) error {
			for name, value := range sample.Attributes {
				f.Set(name, value)
			}
			_, err := f.Write().Write(sample.Content)
			return err
		})
		if err != nil {
			return err
		}
	}
	return s.Commit()
}

// Collect removes and returns all that waits in a connection, penalized or not,
// in the order that it arrived.
func (e *Engine) Collect(connectionID string) (samples []Sample, err error) {
	s := e.probe()
	defer s.Close()
	if err := s.TakeAll(e.store.Queue(connectionID)); err != nil {
		return nil, err
	}
	for i := range s.Inputs() {
		var failure error
		err := s.Transform(context.Background(), i, func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
			sample := Sample{Attributes: maps.Collect(f.All()), Penalized: s.Input(i).File.Rank != 0}
			sample.Content, failure = io.ReadAll(f.Open())
			samples = append(samples, sample)
			return component.Drop, failure
		})
		if err = cmp.Or(err, failure); err != nil {
			return nil, err
		}
	}
	return samples, s.Commit()
}
