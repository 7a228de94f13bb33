package data

import (
	"context"
	"fmt"
	"net/http"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
)

// dropping is a drop request as it stands.
type dropping struct {
	engine.Emptied
	original, current store.Size
}

// dropRoutes serves the drop requests of connections, or of groups.
type dropRoutes struct {
	*handlers
	kind flow.Kind
	// path has a place for the id.
	path string
}

func (h *handlers) routeDrops(r *rest.Router) {
	for _, d := range []dropRoutes{
		{h, flow.KindConnection, "/flowfile-queues/%s/drop-requests"},
		{h, flow.KindGroup, "/process-groups/%s/empty-all-connections-requests"},
	} {
		path := fmt.Sprintf(d.path, "{id}")
		rest.Post(r, path, "Drop the FlowFiles that wait in a "+string(d.kind), d.begin).Replies(http.StatusAccepted)
		rest.Get(r, path+"/{request}", "Get the progress of emptying a "+string(d.kind), d.poll)
		rest.Delete(r, path+"/{request}", "Stop or forget the emptying of a "+string(d.kind), d.poll)
	}
}

func (d dropRoutes) begin(c *rest.Call, _ *rest.Empty) (*wire.DropRequestEntity, error) {
	v, subject, err := resource.Locate[flow.Component](d.node, c, d.kind)
	if err != nil {
		return nil, err
	}
	id := subject.Info().ID
	var connections []string
	_, err = v.Operate(c.Context(), control.Operation{
		Name: "Empty Queue", Summary: "Emptied " + v.Document.Describe(subject), Access: control.Data.Write(id),
		Begin: func(s *control.Snapshot) (err error) {
			connections, err = d.connections(v.At(s), id)
			return err
		},
	})
	if err != nil {
		return nil, err
	}
	measure := func() (all store.Size) {
		for _, id := range connections {
			size, _ := d.node.Data.Queue(id).Size()
			all = all.Plus(size)
		}
		return all
	}
	original := measure()
	r, err := d.drops.Start(c.User, id, dropping{original: original, current: original}, func(ctx context.Context, report func(dropping)) error {
		var last engine.Emptied
		err := d.node.Engine.Empty(ctx, connections, "The queue was emptied by "+v.User+".", func(so engine.Emptied) {
			left := original.Minus(so.Dropped)
			last = so
			report(dropping{so, original, store.Size{Count: max(0, left.Count), Bytes: max(0, left.Bytes)}})
		})
		report(dropping{last, original, measure()})
		return err
	})
	if err != nil {
		return nil, err
	}
	return d.entity(c, v, id, r), nil
}

// connections returns those that a request is about, if the caller may empty them all.
func (d dropRoutes) connections(v resource.View, id string) (ids []string, err error) {
	if _, err := resource.Find[flow.Component](v.Snapshot, d.kind, id); err != nil || d.kind == flow.KindConnection {
		return []string{id}, err
	}
	for c := range flow.Under[*flow.Connection](v.Document, id) {
		if err := v.Allow(control.Data.Write(c.ID)); err != nil {
			return nil, err
		}
		ids = append(ids, c.ID)
	}
	return ids, nil
}

func (d dropRoutes) poll(c *rest.Call) (*wire.DropRequestEntity, error) {
	v, subject, err := resource.Locate[flow.Component](d.node, c, d.kind)
	if err != nil {
		return nil, err
	}
	id := subject.Info().ID
	if err := v.Allow(control.Data.Write(id)); err != nil {
		return nil, err
	}
	r, err := lookUp(d.drops, c, id)
	if err != nil {
		return nil, err
	}
	return d.entity(c, v, id, r), nil
}

func (d dropRoutes) entity(c *rest.Call, v resource.View, id string, r resource.Request[dropping]) *wire.DropRequestEntity {
	so := r.Value
	out := wire.DropRequest{QueueRequest: queueRequest(c, r, v.URI(d.path+"/%s", id, r.ID), "Dropping FlowFiles from queue")}
	figures := func(s store.Size) (count, bytes int64, text string) {
		return s.Count, s.Bytes, wire.Count(s.Count) + " / " + wire.Size(s.Bytes)
	}
	out.OriginalCount, out.OriginalSize, out.Original = figures(so.original)
	out.CurrentCount, out.CurrentSize, out.Current = figures(so.current)
	out.DroppedCount, out.DroppedSize, out.Dropped = figures(so.Dropped)
	switch {
	case !out.Finished && so.Doomed > 0:
		out.PercentCompleted = int(min(99, 100*so.Dropped.Count/so.Doomed))
	case r.Done && r.Failure == nil && so.Spared > 0:
		out.State += fmt.Sprintf(". Left: %s being worked on or held in bins; stop the destination to release them", wire.Count(so.Spared))
	}
	return &wire.DropRequestEntity{DropRequest: out}
}
