package node

import (
	"testing"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/journal"
)

func TestStateOutlivesItsComponentByAMonth(t *testing.T) {
	must := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	n, err := Open(Options{Store: store.Options{Dir: t.TempDir(), Reserve: 1 << 20}, Catalog: plan.NewCatalog()})
	must(nil, err)
	defer n.Close()
	must(nil, n.stopSweeping()) // so that the test alone tells the time
	edit := func(change func(*flow.Document) *flow.Document) {
		must(n.Control.Edit(t.Context(), control.Edit{Change: func(s *control.Snapshot) (*flow.Document, error) { return change(s.Document), nil }}))
	}
	add := func(id string) {
		edit(func(d *flow.Document) *flow.Document {
			return d.With(&flow.Funnel{Meta: flow.Meta{ID: id, GroupID: d.Root().ID}})
		})
	}
	txn := n.Data.NewTxn(&store.Actor{})
	defer txn.Close()
	for _, id := range []string{"present", "gone", "revived"} {
		must(txn.Commit(store.Change{State: []journal.StateChange{{Map: session.StateName(id, component.Local), Key: "k", Value: "v"}}}))
	}
	sweep := func(at time.Time, want map[string]int) {
		t.Helper()
		must(nil, n.sweepStrayState(t.Context(), at))
		for id, entries := range want {
			if got := len(n.Engine.State(id)); got != entries {
				t.Errorf("%s has %d entries, not %d", id, got, entries)
			}
		}
	}
	add("present")
	now := time.Now()
	sweep(now.Add(-StrayStateLife-time.Hour), map[string]int{"present": 1, "gone": 1, "revived": 1})
	sweep(now.Add(-2*time.Hour), map[string]int{"gone": 1})
	add("revived")
	edit(func(d *flow.Document) *flow.Document { return d.Without("revived") })
	sweep(now, map[string]int{"present": 1, "gone": 0, "revived": 1})
	sweep(now.Add(StrayStateLife+time.Hour), map[string]int{"present": 1, "revived": 0})
}
