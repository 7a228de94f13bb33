package data

import (
	"context"
	"maps"
	"slices"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/provenance"
)

const (
	// maxSamples is how many queued FlowFiles are offered, and how many past ones.
	maxSamples = 10
	// sampledEvents is how far back the past ones are looked for. One input can have several events.
	sampledEvents = 100
)

func (h *handlers) routeSamples(r *rest.Router) {
	rest.Get(r, "/processors/{id}/samples", "List queued and past inputs of a processor, to try its settings on", h.samples)
}

// samples leaves out what the caller has no right to, since they can still spell a FlowFile out.
func (h *handlers) samples(c *rest.Call) (*wire.Samples, error) {
	v, err := resource.Look(h.node, c)
	if err != nil {
		return nil, err
	}
	p, err := resource.Find[*flow.Processor](v.Snapshot, flow.KindProcessor, c.Var("id"))
	if err != nil {
		return nil, err
	}
	if err := v.Allow(control.Component.Read(p.ID)); err != nil {
		return nil, err
	}
	incoming := slices.Collect(v.Document.Incoming(p.ID))
	out := &wire.Samples{Samples: []wire.Sample{}, TakesInput: true}
	if d := extension.Describe(v.Snapshot, p); d != nil {
		out.Previewable, out.TakesInput = d.FreeOfEffects, d.Input != component.InputForbidden
		out.Source = !out.TakesInput || d.Input == component.InputAllowed && len(incoming) == 0
	}
	if out.Source {
		return out, nil
	}
	queued, err := h.queuedSamples(c.Context(), v, incoming)
	if err != nil {
		return nil, err
	}
	past, err := h.pastSamples(c.Context(), v, p.ID)
	out.Samples = wire.OrEmpty(slices.Concat(queued, past))
	return out, err
}

// queuedSamples gives each connection a share, so that a long queue does not hide the others.
func (h *handlers) queuedSamples(ctx context.Context, v resource.View, incoming []*flow.Connection) (samples []wire.Sample, _ error) {
	data := h.node.Data
	incoming = slices.DeleteFunc(incoming, func(c *flow.Connection) bool {
		size, _ := data.Queue(c.ID).Size()
		return size.Count == 0 || !v.Allows(control.Data.Read(c.ID))
	})
	incoming = incoming[:min(len(incoming), maxSamples)]
	for _, c := range incoming {
		for f, err := range data.Peek(data.Queue(c.ID), int64(maxSamples/len(incoming))) {
			if err != nil {
				return nil, err
			}
			samples = append(samples, wire.Sample{
				Ref:        wire.FlowFileRef{ConnectionID: c.ID, UUID: f.UUID()},
				Attributes: maps.Collect(f.All()), Size: f.Content.Length, Time: wire.ISO(time.Unix(0, f.Queued)),
			})
		}
	}
	return samples, data.Sync(ctx)
}

// pastSamples returns the latest inputs whose content is still in the archive.
func (h *handlers) pastSamples(ctx context.Context, v resource.View, id string) (samples []wire.Sample, _ error) {
	if !v.Allows(control.Events.Read(id)) || !v.Allows(control.Data.Read(id)) {
		return nil, nil
	}
	events, err := h.newest(ctx, v, id, sampledEvents, provenance.Term{Field: provenance.BySourceQueue, Value: "?*"})
	seen := map[string]bool{}
	for i := range events {
		e := &events[i]
		uuid := e.PreviousAttributes[flowfile.UUIDAttr]
		if seen[uuid] || len(samples) == maxSamples || !h.node.Data.HasContent(e.PreviousContent) {
			continue
		}
		seen[uuid] = true
		samples = append(samples, wire.Sample{
			Ref:        wire.FlowFileRef{EventID: new(publicID(e.ID)), Side: input},
			Attributes: e.PreviousAttributes, Size: e.PreviousContent.Length, Time: wire.ISO(e.Time),
		})
	}
	return samples, err
}
