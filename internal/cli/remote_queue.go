package cli

import (
	"context"
	"io"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/client"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
)

// serverQueues is a server's connections, as a [queueSource].
type serverQueues struct {
	client  *client.Client
	outline *client.Outline
}

func (s serverQueues) String() string { return s.client.URL }

func (serverQueues) Close() error { return nil }

func asHeld(c *wire.OutlineItem) heldQueue {
	return heldQueue{c.ID, c.Path, amount{c.QueuedCount, c.QueuedBytes}}
}

func (s serverQueues) queues() (held []heldQueue) {
	for _, c := range s.outline.Components {
		if c.QueuedCount > 0 {
			held = append(held, asHeld(&c))
		}
	}
	return held
}

func (s serverQueues) find(text string) (heldQueue, error) {
	c, err := s.outline.Find(text, flow.KindConnection)
	if err != nil {
		return heldQueue{}, err
	}
	return asHeld(c), nil
}

func (s serverQueues) walk(ctx context.Context, q heldQueue, limit int64, withContent bool, visit func(queuedFile, io.Reader) error) error {
	for f, err := range s.client.FlowFiles(ctx, q.ID, limit, withContent) {
		if err == nil {
			err = visit(queuedFile{UUID: f.UUID, Size: f.Size, Queued: f.Queued.Local(), Attributes: f.Attributes}, f.Content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s serverQueues) empty(ctx context.Context, q heldQueue) (store.Size, error) {
	ctx, release := interruptible(ctx)
	defer release()
	drop, err := s.client.EmptyQueue(ctx, q.ID)
	if err == nil && drop.CurrentCount > 0 {
		tell("it still holds %s, which came later or which its destination has in hand", describeSize(store.Size{Count: drop.CurrentCount, Bytes: drop.CurrentSize}))
	}
	return store.Size{Count: drop.DroppedCount, Bytes: drop.DroppedSize}, err
}
