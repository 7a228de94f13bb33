package live

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"net/http"
	"strconv"
	"time"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/api/data"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/record/lru"
)

// The limits of a tap.
const (
	maxTaps                       = 16
	leastRate, usualRate, maxRate = 0.01, 5, 100
	// Counts are sent this often while they change, and at least every heartbeat, which
	// is how a client that has vanished is noticed.
	countsPause = time.Second
	// keptSamples is how many handles of samples are good at once, for all taps together.
	keptSamples = 10_000
)

var tapBytes = setting{"bytes", 0, 1 << 10, 64 << 10}

// tapped is a sample that can be found again after it has left its connection.
type tapped struct {
	*data.Sample
	connectionID string
}

// tapStream is one client's tap.
type tapStream struct {
	*engine.Tap
	view       resource.View
	call       *rest.Call
	events     *rest.Events
	connection *flow.Connection
	tapped     *lru.Cache[string, tapped]
	bytes      int

	told   wire.TapCounts
	toldAt time.Time
}

func (h *handlers) tap(call *rest.Call) error {
	v, c, err := resource.Locate[*flow.Connection](h.node, call, flow.KindConnection)
	if err != nil {
		return err
	}
	s := &tapStream{view: v, call: call, connection: c, tapped: h.tapped}
	bytes, bytesErr := call.Int("bytes", tapBytes.otherwise)
	rate, rateErr := rateOf(call)
	s.bytes, err = tapBytes.of(&bytes)
	if err = cmp.Or(v.Allow(control.Data.Read(c.ID)), bytesErr, rateErr, err); err != nil {
		return err
	}
	if err := h.taps.enter(call.Context()); err != nil {
		return err
	}
	defer h.taps.leave()
	r := reachOf(v, v.Document.Group(c.GroupID))
	if s.Tap, err = h.node.Engine.Tap(c.ID, engine.TapOptions{Rate: rate, Filter: call.Query("filter"), Expressions: r.Options}); err != nil {
		return refusal.Invalid.Errorf("the filter: %w", r.explained(err))
	}
	defer s.Close()
	if s.events = call.Events(); call.Method == http.MethodHead {
		return nil
	}
	// The status is out, so the reason goes in an event, if the client is still there.
	reason := s.run().Error()
	s.events.Send("end", wire.TapEvent{Counts: new(wire.TapCounts(s.TapCounts)), Reason: reason})
	return nil
}

func rateOf(call *rest.Call) (float64, error) {
	text := call.Query("rate")
	if text == "" {
		return usualRate, nil
	}
	if rate, err := strconv.ParseFloat(text, 64); err == nil && rate >= leastRate && rate <= maxRate {
		return rate, nil
	}
	return 0, refusal.Invalid.Errorf("rate must be a number from %v to %v, not %.40q", leastRate, maxRate, text)
}

// run sends events, and returns why it has stopped.
func (s *tapStream) run() error {
	ctx, n := s.call.Context(), s.view.Node
	for {
		if err := s.sendCounts(); err != nil {
			return err
		}
		samples, err := s.Next(ctx)
		if ctx.Err() != nil {
			return errors.New("the server is stopping, or the sign-in has ended")
		}
		if now := s.view.At(n.Control.Snapshot()); err == nil && now.Document.Get(s.connection.ID) != nil {
			err = now.Allow(control.Data.Read(s.connection.ID))
		}
		// Like all that leaves the node, a sample must not be something that a crash could take back.
		if err == nil && len(samples) > 0 {
			err = n.Data.Sync(ctx)
		}
		for i := 0; i < len(samples) && err == nil; i++ {
			s.events.Send("sample", s.describe(&samples[i]))
			err = s.events.Err()
		}
		if err != nil {
			return err
		}
	}
}

func (s *tapStream) sendCounts() error {
	counts, quiet := wire.TapCounts(s.TapCounts), time.Since(s.toldAt)
	if quiet < countsPause || counts == s.told && quiet < rest.Heartbeat {
		return nil
	}
	s.told, s.toldAt = counts, time.Now()
	s.events.Send("counts", wire.TapEvent{Counts: &counts})
	return s.events.Err()
}

// describe has closed the content before anything is written to the client.
func (s *tapStream) describe(f *flowfile.FlowFile) wire.TapEvent {
	sample := engine.Sample{Attributes: maps.Collect(f.All()), Penalized: f.Rank != 0}
	start := f.Content.Slice(0, min(f.Content.Length, int64(s.bytes)))
	stream, err := s.view.Node.Data.OpenContent(start)
	if err == nil {
		defer stream.Close()
		sample.Content = make([]byte, start.Length)
		_, err = io.ReadFull(stream, sample.Content)
	}
	shown := excerpt(sample, f.Content.Length)
	if err != nil {
		shown.Text, shown.Base64, shown.Truncated = nil, "", true
	}
	event := wire.TapEvent{Sample: &shown, Time: time.Unix(0, f.Queued).UTC().Format(time.RFC3339Nano)}
	// Parquet and Excel are read from their end, so their start shows nothing.
	if shown.Truncated && err == nil {
		event.Handle = uuid.NewString()
		s.tapped.Put(event.Handle, tapped{data.SampleOf(s.view, s.connection, f), s.connection.ID}, f.Attrs.Size())
	}
	return event
}
