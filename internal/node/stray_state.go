package node

import (
	"context"
	"encoding/json"
	"maps"
	"time"

	"runnel.example/runnel/internal/store/kv"
)

const (
	// StrayStateLife is how long the state of a removed component is kept, so that an undo finds it.
	StrayStateLife = 30 * 24 * time.Hour

	strayTable, strayKey = "stray-state", "since"
)

// sweepStrayState drops state that has had no component for long. The history alone
// cannot tell, since it may be purged, and knows nothing of flows that ran without a server.
func (n *Node) sweepStrayState(ctx context.Context, now time.Time) error {
	known := map[string]time.Time{}
	err := n.KV.View(func(tx kv.Reader) error {
		if data := tx.Get(strayTable, strayKey); data != nil {
			return json.Unmarshal(data, &known)
		}
		return nil
	})
	if err != nil {
		return err
	}
	since, due, cutoff := map[string]time.Time{}, map[string]bool{}, now.Add(-StrayStateLife)
	for _, id := range n.Engine.StrayState() {
		first, ok := known[id]
		if !ok {
			first = now
		}
		if since[id] = first; first.Before(cutoff) {
			due[id] = true
		}
	}
	if err := n.spareEdited(ctx, due, cutoff); err != nil {
		return err
	}
	for id := range due {
		if err := n.Engine.DropStrayState(id); err != nil {
			return err
		}
		delete(since, id)
	}
	if maps.EqualFunc(known, since, time.Time.Equal) {
		return nil
	}
	return n.KV.Update(func(w kv.Writer) error {
		data, err := json.Marshal(since)
		w.Put(strayTable, strayKey, data)
		return err
	})
}

// spareEdited takes out the ids that an edit since the cutoff mentions: they came and went between sweeps.
func (n *Node) spareEdited(ctx context.Context, due map[string]bool, cutoff time.Time) error {
	if len(due) == 0 {
		return nil
	}
	for record, err := range n.Control.History("", 0) {
		if err != nil || record.Time.Before(cutoff) {
			return err
		}
		for entry, err := range n.Control.Entries(record) {
			if err != nil {
				return err
			}
			delete(due, entry.ID)
		}
		if len(due) == 0 || ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}
