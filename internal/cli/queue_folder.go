package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/retention"
)

// connectionNames is the state map in which the engine keeps each queue's name.
const connectionNames = "connections"

// folderQueues is an open data folder, as a [queueSource].
type folderQueues struct {
	*store.Store
	dir string
}

func openFolderQueues(o store.Options, flows []string) (_ queueSource, err error) {
	if o.Dir, err = usedDataDir(o.Dir, flows); err != nil {
		return nil, err
	}
	// The flow may be run with more history than the default, and looking must not cut it short.
	keep := retention.Policy{MaxAge: math.MaxInt64, MaxBytes: math.MaxInt64}
	o.Archive, o.Provenance = keep, keep
	s, err := store.Open(o)
	if errors.Is(err, store.ErrInUse) {
		err = advise(err, "Stop the flow first. If a server has the folder, give --server in its place.")
	}
	return folderQueues{s, o.Dir}, err
}

func (f folderQueues) String() string { return f.dir }

func (f folderQueues) queues() (held []heldQueue) {
	for _, q := range f.Queues() {
		if size, _ := q.Size(); size.Count > 0 {
			name, _ := f.State(connectionNames).Get(q.ID())
			held = append(held, heldQueue{q.ID(), cmp.Or(name, q.ID()), amount(size)})
		}
	}
	slices.SortStableFunc(held, func(a, b heldQueue) int { return strings.Compare(a.Name, b.Name) })
	return held
}

func (f folderQueues) find(text string) (heldQueue, error) {
	var matches []heldQueue
	var names []string
	for _, q := range f.queues() {
		if q.ID == text {
			return q, nil
		}
		if names = append(names, q.Name); q.Name == text || text != "" && strings.HasPrefix(q.ID, text) {
			matches = append(matches, q)
		}
	}
	switch len(matches) {
	case 0:
		return heldQueue{}, advise(fmt.Errorf("no connection %q holds data%s", text, flow.Hint(text, names)), "'runnel queue list' shows those that do.")
	case 1:
		return matches[0], nil
	}
	return heldQueue{}, fmt.Errorf("%q could mean %d connections; give the whole id", text, len(matches))
}

func (f folderQueues) walk(_ context.Context, q heldQueue, limit int64, withContent bool, visit func(queuedFile, io.Reader) error) error {
	for queued, err := range f.Peek(f.Queue(q.ID), limit) {
		if err == nil {
			err = f.present(queued, withContent, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f folderQueues) present(q store.Queued, withContent bool, visit func(queuedFile, io.Reader) error) error {
	file := queuedFile{UUID: q.UUID(), Size: q.Content.Length, Queued: time.Unix(0, q.Queued), Attributes: maps.Collect(q.All())}
	if !withContent {
		return visit(file, nil)
	}
	content, err := f.OpenContent(q.Content)
	if err != nil {
		return fmt.Errorf("FlowFile %s: %w", file.UUID, err)
	}
	defer content.Close()
	return visit(file, content)
}

func (f folderQueues) empty(_ context.Context, q heldQueue) (store.Size, error) {
	txn := f.NewTxn(&store.Actor{ID: q.ID, Name: q.Name, Type: "Connection"})
	defer txn.Close()
	dropped, err := txn.Empty(f.Queue(q.ID), "The queue was emptied with runnel queue empty.")
	if err == nil {
		err = f.Checkpoint()
	}
	if err != nil {
		return store.Size{}, err
	}
	return dropped, nil
}
