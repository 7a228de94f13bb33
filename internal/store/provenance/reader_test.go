package provenance_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/provenance"
	"runnel.example/runnel/internal/store/vfs"
)

func TestEventsOfOneFlowFile(t *testing.T) {
	n := newNode(t)
	txn, q := n.txn("A"), n.Queue("q")
	first, second := flowfile.Claim{File: 7, Length: 3}, flowfile.Claim{File: 7, Offset: 3, Length: 5}
	received := create(txn, q, journal.Op{Origin: journal.Created, Events: []journal.Event{{Type: "RECEIVE", URI: "file:/in"}}})
	received.File.Content = first
	commit(txn, received)
	r := n.reader()
	same(t, "at first", []string{types(all(r))}, []string{"RECEIVE"})

	commit(txn, take(txn, q, q, 1)...)
	op := take(txn, q, q, 1)[0]
	op.Edits, op.Retried = layer("retryCount.A", "1"), true
	commit(txn, op)
	renamed := n.NewTxn(&store.Actor{ID: "id-A", Name: "B", Type: "T"})
	op = take(renamed, q, q, 1)[0]
	op.Edits, op.Content, op.Rewritten, op.Relationship = layer("k", "v"), second, true, "success"
	commit(renamed, op)
	check(n.Checkpoint())
	must(renamed.Empty(q, "Emptied."))
	check(n.Sync(t.Context()))

	events := all(r)
	same(t, "types", []string{types(events)}, []string{"RECEIVE CONTENT_MODIFIED DROP"})
	in, changed := events[0], events[1]
	same(t, "fields", []any{
		in.TransitURI, in.Component.Name, in.Size, in.PreviousContent, changed.Component, changed.PreviousContent, changed.Content,
		changed.Size, changed.SourceQueue, changed.Relationship, changed.PreviousAttributes["retryCount.A"], events[2].Details,
	}, []any{
		"file:/in", "A", int64(3), flowfile.Claim{}, provenance.Component{ID: "id-A", Name: "B", Type: "T"}, first, second,
		int64(5), "q", "success", "1", "Emptied.",
	})
	same(t, "by old name", must(r.Search(t.Context(), provenance.Query{ComponentName: "A", Type: "receive"})), events[:1])

	_, eventErr := r.Event(t.Context(), in.ID+1)
	_, foreignErr := r.Lineage(t.Context(), flowfile.UUID(received.File.Epoch^1, received.File.ID))
	if !errors.Is(eventErr, provenance.ErrNotFound) || !errors.Is(foreignErr, provenance.ErrNotFound) {
		t.Errorf("got %v and %v, want both not found", eventErr, foreignErr)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := r.Search(ctx, provenance.Query{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search returned %v", err)
	}
}

func TestNoEventPrecedesItsFlowFile(t *testing.T) {
	n := newNode(t)
	txn := n.txn("A")
	root := create(txn, nil, journal.Op{Origin: journal.Created})
	child := create(txn, nil, journal.Op{Origin: journal.Forked, Parent: root.File.ID})
	commit(txn, create(txn, nil, journal.Op{Origin: journal.Cloned, Parent: child.File.ID}), child, root)
	same(t, "types", []string{types(all(n.reader()))}, []string{"CREATE FORK CLONE DROP DROP DROP"})
}

func TestLargeSplitAndMerge(t *testing.T) {
	const part = provenance.MaxLineageFiles * 2 / 3
	n := newNode(t)
	txn, q, splits := n.txn("A"), n.Queue("q"), n.Queue("splits")
	commit(txn, create(txn, q, journal.Op{Origin: journal.Created, Edits: layer("k", "v")}))
	parent := take(txn, q, nil, 1)[0]
	var child string
	for range 2 {
		ops := make([]store.Op, part)
		for i := range ops {
			ops[i] = create(txn, splits, journal.Op{Origin: journal.Forked, Parent: parent.File.ID})
			ops[i].File.Attrs, child = parent.File.Attrs, ops[i].File.UUID()
		}
		check(txn.Stage(ops))
		n.sealAll()
	}
	r := n.reader()
	same(t, "before its end", []string{types(all(r))}, []string{"CREATE"})
	commit(txn, parent)
	n.sealAll() // a segment with nothing but the end

	forks := must(r.Search(t.Context(), provenance.Query{Type: "FORK", Limit: 10, Attributes: map[string]string{"k": "v"}}))
	if len(forks) != 2 || forks[0].UUID != parent.File.UUID() || len(forks[0].Children) != part {
		t.Fatalf("got %d forks, want one on the parent for each part", len(forks))
	}
	members := take(txn, splits, nil, 2*part)
	merged := create(txn, q, journal.Op{Origin: journal.Joined})
	for i := range members {
		members[i].MergedInto = merged.File.ID
	}
	for ops := range slices.Chunk(members, part) {
		check(txn.Stage(ops))
	}
	commit(txn, merged)
	n.sealAll()

	if join := must(r.Search(t.Context(), provenance.Query{UUID: child, Limit: 1}))[0]; len(join.Parents) != 2*part || join.MoreParents {
		t.Errorf("the child's last event is a %s with %d parents", join.Type, len(join.Parents))
	}
	page := must(r.Search(t.Context(), provenance.Query{UUID: child}))
	join, fork := page[0], page[2]
	same(t, "in a long page", []any{len(join.Parents), join.MoreParents, len(fork.Children), fork.MoreChildren}, []any{1000, true, 1000, true})
	l := must(r.Lineage(t.Context(), child))
	same(t, "a child's lineage", []any{types(l.Events), l.Events[1].Children, l.Events[4].Parents, l.Truncated},
		[]any{"CREATE FORK DROP DROP JOIN", []string{child}, []string{child}, false})
	if l := must(r.Lineage(t.Context(), merged.File.UUID())); !l.Truncated || len(l.Events) != provenance.MaxLineageFiles {
		t.Errorf("the merged FlowFile's lineage has %d events, truncated: %v", len(l.Events), l.Truncated)
	}
}

// twoSegments leaves a retired segment with a CREATE, and a current one with its DROP.
func twoSegments(t testing.TB) *node {
	n := newNode(t)
	txn, q := n.txn("A"), n.Queue("q")
	commit(txn, create(txn, q, journal.Op{Origin: journal.Created, Edits: layer("k", "v")}))
	check(n.Checkpoint())
	commit(txn, take(txn, q, nil, 1)...)
	check(n.Sync(t.Context()))
	return n
}

func TestATornTailEndsOnlyTheNewestSegment(t *testing.T) {
	for i, want := range []string{"DROP", "CREATE"} {
		n := twoSegments(t)
		n.kill()
		path := filepath.Join(journalDir, n.names(".journal")[i])
		data := must(vfs.ReadFile(n.files, path))
		check(vfs.WriteFile(n.files, path, data[:len(data)-1]))
		events, err := n.reader().Search(t.Context(), provenance.Query{})
		if types(events) != want || (err != nil && strings.Contains(err.Error(), path)) != (i == 0) {
			t.Errorf("with segment %d cut short: got %q and %v", i+1, types(events), err)
		}
	}
}

func TestDamageIsNamedAndHidesNoOtherSegment(t *testing.T) {
	n := twoSegments(t)
	n.sealAll()
	path := filepath.Join(journalDir, n.names(".provenance")[0])
	good := must(vfs.ReadFile(n.files, path))
	for i := range good {
		bad := slices.Clone(good)
		bad[i] ^= 0x10
		check(vfs.WriteFile(n.files, path, bad))
		events, err := n.reader().Search(t.Context(), provenance.Query{Attributes: map[string]string{"k": "v"}})
		damage, _ := errors.AsType[*journal.DamageError](err)
		unharmed := err == nil && types(events) == "DROP CREATE" // by damage to a filter
		if !unharmed && (damage == nil || damage.Path != path || types(events) != "DROP") {
			t.Fatalf("with byte %d wrong: got %q and %v", i, types(events), err)
		}
	}
}

func FuzzSealedFile(f *testing.F) {
	m := newModel(f, 1, 40)
	uuid := all(m.reader())[0].UUID
	m.sealAll()
	first, _ := vfs.Number(m.names(".provenance")[0], ".provenance")
	parts := must(provenance.Split(m.files, journalDir, first))
	f.Add(parts.Block, parts.Index, parts.Summary)
	f.Fuzz(func(t *testing.T, block, index, summary []byte) {
		for _, file := range [][]byte{block, provenance.Parts{Block: block, Index: index, Summary: summary}.Assemble()} {
			fs := vfs.NewDisk().Start(nil)
			check(fs.MakeDir(journalDir))
			check(vfs.WriteFile(fs, filepath.Join(journalDir, vfs.NumberedName(1, ".provenance")), file))
			r := provenance.NewReader(fs, journalDir)
			for _, err := range r.All(t.Context()) {
				if err != nil && !strings.Contains(err.Error(), ".provenance") {
					t.Errorf("the error does not name the file: %v", err)
				}
			}
			// These may fail, but must not panic or hang.
			_, _ = r.Search(t.Context(), provenance.Query{Filename: "a", Type: "DROP"})
			_, _ = r.Search(t.Context(), provenance.Query{UUID: uuid})
			_, _ = r.Lineage(t.Context(), uuid)
		}
	})
}
