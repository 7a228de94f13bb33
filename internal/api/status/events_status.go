package status

import (
	"math"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/monitor"
)

func (s *stream) sendStatus(frame *monitor.Frame) {
	last, v := s.frame, s.v.At(frame.Snapshot)
	s.frame = frame
	event := wire.StatusEvent{Time: wire.ISO(frame.Time), Full: last == nil, Components: []wire.LiveStatus{}}
	if last != nil {
		event.Gone, event.Full = s.departures(last.Snapshot.Document, v.Document)
	}
	var known uint64
	if !event.Full {
		known = last.Number
	}
	for _, item := range frame.Items {
		if meta := item.Component.Info(); item.Since <= known || !s.sees(v.Document, meta.ID, meta.GroupID) {
			continue
		}
		if len(event.Components) == eventItems {
			event.More = true
			if s.SendAt(wire.EventStatus, s.lastBulletin, event); s.Err() != nil {
				return
			}
			event = wire.StatusEvent{Time: event.Time, Components: event.Components[:0]}
		}
		event.Components = append(event.Components, liveStatus(v, &item.Look))
	}
	if len(event.Components) > 0 || len(event.Gone) > 0 {
		s.SendAt(wire.EventStatus, s.lastBulletin, event)
	}
}

// departures returns what the client should forget, or else that it needs a new picture:
// a group that crosses the border of what is watched takes members along that have not changed.
func (s *stream) departures(before, after *flow.Document) (gone []string, redraw bool) {
	seen := func(doc *flow.Document, c flow.Component) bool {
		return c != nil && s.sees(doc, c.Info().ID, c.Info().GroupID)
	}
	for was, is := range flow.Replaced(before, after) {
		switch saw, sees := seen(before, was), seen(after, is); {
		case saw == sees:
		case len(gone) == eventItems, was != nil && is != nil && is.Kind() == flow.KindGroup:
			return nil, true
		case saw:
			gone = append(gone, was.Info().ID)
		}
	}
	return gone, false
}

var phases = map[engine.Phase]string{engine.Starting: "starting", engine.Running: "running", engine.Stopping: "stopping"}

func liveStatus(v resource.View, l *monitor.Look) wire.LiveStatus {
	meta := l.Component.Info()
	s := wire.LiveStatus{
		ID: meta.ID, Kind: string(l.Component.Kind()), GroupID: meta.GroupID, RunStatus: string(l.RunStatus), Phase: phases[l.Phase],
		Waiting: string(l.Obstacle), Active: l.Active, Terminated: l.Abandoned, QueuedCount: l.Queued.Count, QueuedBytes: l.Queued.Bytes,
		Recent: liveFigures(&l.Recent, 1), Bulletins: l.Bulletins, Bottleneck: l.Bottleneck,
		Running: l.Members.Running, Stopped: l.Members.Stopped, Invalid: l.Members.Invalid, Disabled: l.Members.Disabled,
	}
	if l.Over > 0 {
		s.Rate = liveFigures(&l.Step, l.Over.Seconds())
	}
	if l.Bulletins > 0 {
		s.BulletinLevel = levelName(l.Worst)
	}
	if c, ok := l.Component.(*flow.Connection); ok {
		s.SourceID, s.DestinationID, s.PercentFull = c.SourceID, c.DestinationID, l.PercentFull
	}
	if canRead(v, meta.ID) {
		s.Name, s.Failure = nameOf(v, l.Component), l.Failure
		if c, ok := l.Component.(flow.Configurable); ok {
			s.Type = component.ShortName(c.Config().Type)
		}
	}
	return s
}

func liveFigures(f *engine.Figures, seconds float64) wire.LiveFigures {
	rounded := func(value float64) float64 { return math.Round(value/seconds*1000) / 1000 }
	of := func(i engine.Figure) float64 { return rounded(float64(f[i])) }
	return wire.LiveFigures{
		In: of(engine.CountIn), InBytes: of(engine.BytesIn), Out: of(engine.CountOut), OutBytes: of(engine.BytesOut),
		Read: of(engine.BytesRead), Written: of(engine.BytesWritten), Received: of(engine.CountReceived), ReceivedBytes: of(engine.BytesReceived),
		Sent: of(engine.CountSent), SentBytes: of(engine.BytesSent), Failed: of(engine.Failed),
		Tasks: of(engine.Tasks), TaskSeconds: rounded(float64(f[engine.TaskNanos]) / 1e9),
	}
}
