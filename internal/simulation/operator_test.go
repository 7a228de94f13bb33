package simulation

import (
	"context"
	"io"
	"slices"
	"time"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/provenance"
)

// operate does to a running flow what the API lets an operator do. The archive frees
// content as fast as it can meanwhile, and whatever is downloaded or replayed must be
// whole all the same. Calls fail as the disk does, so their errors say nothing.
func (s *simulation) operate(ctx context.Context, st *store.Store, e *engine.Engine) {
	history, actor := provenance.NewReader(s.disk.Start(nil), store.JournalDir(dataDir)), &store.Actor{ID: "operator"}
	txn := st.NewTxn(actor)
	defer txn.Close()
	for range s.rng.IntN(5) {
		time.Sleep(time.Duration(s.rng.IntN(1500)) * time.Microsecond)
		q := pick(s.rng, st.Queues()...)
		for f, err := range st.Peek(q, 5) {
			if err == nil {
				s.download(st, f.Content)
			}
		}

		// An emptying that is called off, or that a crash ends, must lose nothing.
		calledOff, cancel := context.WithCancel(ctx)
		cancel()
		_ = e.Empty(calledOff, []string{q.ID()}, "", func(engine.Emptied) { _ = st.Checkpoint() })

		events, _ := history.Search(ctx, provenance.Query{Limit: 200})
		events = slices.DeleteFunc(events, func(e provenance.Event) bool { return e.SourceQueue == "" })
		for i := 0; i < 3 && len(events) > 0; i++ {
			event := pick(s.rng, events...)
			s.download(st, event.PreviousContent)
			_, _ = txn.Note(store.Input(&event), journal.Event{Type: provenance.Download})
			_, _, _ = e.Replay(actor, []*provenance.Event{&event}, "")
		}
	}
}

func (s *simulation) download(st *store.Store, c flowfile.Claim) {
	stream, err := st.OpenContent(c)
	if err != nil {
		return
	}
	defer stream.Close()
	if content, err := io.ReadAll(stream); err == nil {
		s.world.intact("the operator", string(content))
	}
}
