package engine

import (
	"context"
	"errors"

	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/content"
	"runnel.example/runnel/internal/store/provenance"
)

// The reasons why an event cannot be replayed, beside [store.ErrNoInput] and [content.ErrGone].
var (
	ErrConnectionGone = errors.New("the connection that the FlowFile came from has been deleted")
	ErrStateless      = errors.New("the connection that the FlowFile came from is inside a stateless group; replay what entered the group")
)

// ErrDiskFull means that nothing can be replayed while sources are paused.
var ErrDiskFull = errors.New("the disk is full, so no FlowFile can be added until there is room")

// CanReplay returns why an event cannot be replayed now, or nil.
func (e *Engine) CanReplay(event *provenance.Event) error {
	switch l := e.current.Load().links.Get(event.SourceQueue); {
	case event.SourceQueue == "":
		return store.ErrNoInput
	case l == nil:
		return ErrConnectionGone
	case l.volatile:
		return ErrStateless
	case !e.store.HasContent(event.PreviousContent):
		return content.ErrGone
	}
	return nil
}

// Replay is [store.Txn.Replay] between two changes of plan. So a change either finds
// the new FlowFiles in their connections, or is over before these are looked for.
func (e *Engine) Replay(actor *store.Actor, events []*provenance.Event, details string) (seq uint64, refused []error, err error) {
	if e.store.Short() {
		return 0, nil, ErrDiskFull
	}
	e.changing.Lock()
	defer e.changing.Unlock()
	txn := e.store.NewTxn(actor)
	defer txn.Close()
	return txn.Replay(events, details, e.CanReplay)
}

// Emptied is how far the emptying of some connections has come.
type Emptied struct {
	Dropped store.Size
	// Doomed is how many FlowFiles are to go. Spared is how many were there too and stay,
	// since they were being worked on, were in bins, or were inside a stateless group.
	Doomed, Spared int64
}

// Empty drops what waits in some connections now, and returns once that is durable. If ctx
// ends first, what has not been dropped stays.
func (e *Engine) Empty(ctx context.Context, connections []string, reason string, progress func(Emptied)) (err error) {
	var so Emptied
	// All are set aside first, so that none slips into a connection that is done with.
	doomed := map[*link]*store.Doomed{}
	e.changing.Lock()
	for _, id := range connections {
		switch l := e.current.Load().links.Get(id); {
		case l == nil:
		case l.volatile: // the run would succeed without them, and acknowledge its source
			size, _ := l.Queue.Size()
			so.Spared += size.Count
		default:
			d := e.store.Doom(l.Queue)
			doomed[l], so.Doomed, so.Spared = d, so.Doomed+d.Len(), so.Spared+d.Spared
		}
	}
	e.changing.Unlock()

	for l, d := range doomed {
		txn, before := e.store.NewTxn(l.actor()), so.Dropped
		_, failure := txn.Drop(ctx, d, reason, func(dropped store.Size) {
			so.Dropped = before.Plus(dropped)
			progress(so)
		})
		if txn.Close(); err == nil {
			err = failure
		}
	}
	progress(so)
	return errors.Join(err, e.store.Sync(context.WithoutCancel(ctx)))
}

func (l *link) actor() *store.Actor { return &store.Actor{ID: l.ID, Name: l.Name, Type: "Connection"} }
