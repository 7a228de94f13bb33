package control

import (
	"errors"
	"path/filepath"
	"testing"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/kv"
	"runnel.example/runnel/internal/store/vfs"
)

// unsynced commits, and then returns err, as a store does whose last sync fails.
type unsynced struct {
	kv.Store
	err error
}

func (s *unsynced) Update(write func(kv.Writer) error) error {
	return errors.Join(s.Store.Update(write), s.err)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFailedEditThatWasStoredAnywayDoesNotDamageTheFlow(t *testing.T) {
	file, err := kv.Open(filepath.Join(t.TempDir(), "settings.db"))
	must(t, err)
	defer file.Close()
	data, err := store.Open(store.Options{FS: vfs.NewDisk().Start(nil), Dir: "data"})
	must(t, err)
	defer data.Close()
	settings, e := &unsynced{Store: file}, engine.New(data, engine.Options{})
	defer e.Stop()
	c, err := Open(Options{KV: settings, Engine: e, Catalog: plan.NewCatalog()})
	must(t, err)
	defer c.Close()
	edit := func(doc *flow.Document) error {
		_, err := c.Edit(t.Context(), Edit{Change: func(*Snapshot) (*flow.Document, error) { return doc, nil }})
		return err
	}
	doc := c.Snapshot().Document
	group, phantom, label := flow.NewGroup(doc.Root()), flow.NewGroup(doc.Root()), flow.NewLabel()
	group.ID, phantom.ID, label.ID, label.GroupID = "group", "phantom", "label", "group"
	must(t, edit(doc.With(group)))

	settings.err = errors.New("input/output error")
	if err := edit(doc.With(phantom)); !errors.Is(err, settings.err) {
		t.Fatal(err)
	}
	settings.err = nil
	must(t, edit(doc.With(group, label)))

	stored, err := c.load()
	must(t, err)
	if differences := flow.Diff(c.Snapshot().Document, stored, nil); len(differences) > 0 {
		t.Errorf("what is stored differs:\n%s", differences)
	}
}
