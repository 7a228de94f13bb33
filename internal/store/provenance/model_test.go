package provenance_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/provenance"
)

// model makes random commits, and notes the events that each should give.
type model struct {
	*node
	rand *rand.Rand
	txns map[string]*store.Txn
	want []string
}

func line(component, kind string, before, after map[string]string, details string, parents, children []string) string {
	return fmt.Sprint(component, " ", kind, before, after, details, parents, children)
}

func (m *model) pick(choices ...string) string { return choices[m.rand.IntN(len(choices))] }

// edit changes an operation's FlowFile, and returns the attributes that result.
func (m *model) edit(op *store.Op) map[string]string {
	name, value := m.pick("colour", "shape", "filename"), m.pick("", "a", "b", fmt.Sprint(m.rand.IntN(200)))
	// The bulk spreads a segment over several blocks.
	bulk := fmt.Sprint(m.rand.Int(), strings.Repeat("x", m.rand.IntN(3000)))
	op.Edits = layer(name, value, "bulk", bulk)
	after := attributes(op.File)
	after["bulk"], after[name] = bulk, value
	if value == "" && name == "filename" {
		after[name] = after["uuid"]
	} else if value == "" {
		delete(after, name)
	}
	return after
}

func (m *model) step() {
	name := m.pick("Create", "Create", "Update", "Update", "Move", "Send", "Split", "Clone", "Merge", "Expire", "Abandon")
	if m.txns[name] == nil {
		m.txns[name] = m.txn(name)
	}
	t, to := m.txns[name], m.Queue(m.pick("p", "q"))
	expect := func(kind string, before, after map[string]string, details string, parents, children []string) {
		m.want = append(m.want, line(name, kind, before, after, details, parents, children))
	}
	ops := take(t, m.Queue(m.pick("p", "q")), to, 1+m.rand.IntN(6))
	var members []string
	for i := range ops {
		op := &ops[i]
		before := attributes(op.File)
		self := []string{before["uuid"]}
		switch name {
		case "Update":
			expect("ATTRIBUTES_MODIFIED", before, m.edit(op), "", nil, nil)
		case "Abandon":
			m.edit(op)
		case "Send":
			op.Events, op.Target, op.Relationship = []journal.Event{{Type: "SEND", Details: "sent"}}, nil, "success"
			after := m.edit(op)
			expect("SEND", before, after, "sent", nil, nil)
			expect("DROP", before, after, "Auto-Terminated by success Relationship", nil, nil)
		case "Expire":
			op.Expired, op.Target = true, nil
			expect("EXPIRE", before, before, "", nil, nil)
		case "Merge":
			members = append(members, self...)
		case "Split", "Clone":
			kind, origin, parent := "FORK", journal.Forked, op.File
			if name == "Clone" {
				kind, origin = "CLONE", journal.Cloned
			}
			var children []string
			for range 1 + m.rand.IntN(2) {
				child := create(t, to, journal.Op{Origin: origin, Parent: parent.ID})
				child.File.Attrs.Base = parent.Attrs.Flat()
				ops, children = append(ops, child), append(children, child.File.UUID())
			}
			expect(kind, before, before, "", self, children)
		}
	}
	switch {
	case name == "Create":
		for range 8 {
			op := create(t, to, journal.Op{Origin: journal.Created})
			expect("CREATE", nil, m.edit(&op), "", nil, nil)
			ops = append(ops, op)
		}
	case name == "Abandon":
		check(t.Stage(append(ops, create(t, to, journal.Op{Origin: journal.Created}))))
		t.Release()
		return
	case members != nil:
		merged := create(t, to, journal.Op{Origin: journal.Joined})
		for i := range ops {
			ops[i].MergedInto = merged.File.ID
		}
		expect("JOIN", nil, m.edit(&merged), "", members, []string{merged.File.UUID()})
		if m.rand.IntN(4) == 0 {
			check(t.Stage(ops))
			check(m.Checkpoint())
			ops = nil
		}
		ops = append(ops, merged)
	}
	commit(t, ops...)
}

func newModel(t testing.TB, seed uint64, steps int) *model {
	m := &model{node: newNode(t), rand: rand.New(rand.NewPCG(seed, 1)), txns: map[string]*store.Txn{}}
	for range steps {
		switch m.step(); m.rand.IntN(120) {
		case 0:
			check(m.Checkpoint())
		case 1:
			check(m.Sync(context.Background()))
			m.kill()
			m.disk.PowerCut(m.rand)
			m.start()
			clear(m.txns)
		}
	}
	return m
}

func matches(q provenance.Query, e provenance.Event) bool {
	for name, value := range q.Attributes {
		if e.Attributes[name] != value {
			return false
		}
	}
	is := func(want string, have ...string) bool { return want == "" || slices.Contains(have, want) }
	return is(q.Type, e.Type) && is(q.Component, e.Component.ID, e.Component.Name, "Type"+e.Component.Name) &&
		is(q.ComponentType, e.Component.Type) && is(q.Filename, e.Attributes["filename"]) &&
		is(q.UUID, slices.Concat([]string{e.UUID}, e.Parents, e.Children)...) &&
		!e.Time.Before(q.Since) && (q.Until.IsZero() || !e.Time.After(q.Until)) && (q.Before == 0 || e.ID < q.Before)
}

// query returns one that an event matches, unless its time or page rules it out.
func (m *model) query(e, other provenance.Event) provenance.Query {
	q := provenance.Query{Limit: 1 + m.rand.IntN(40), Attributes: map[string]string{}}
	for range m.rand.IntN(4) {
		switch m.rand.IntN(10) {
		case 0:
			q.Type = e.Type
		case 1:
			q.Component = m.pick(e.Component.ID, e.Component.Name, "Type"+e.Component.Name)
		case 2:
			q.ComponentType = e.Component.Type
		case 3:
			q.UUID = e.UUID
		case 4:
			q.Filename = e.Attributes["filename"]
		case 5:
			q.Since, q.Until = other.Time, e.Time
		case 6:
			q.Before = other.ID
		default:
			name := m.pick(slices.Sorted(maps.Keys(e.Attributes))...)
			q.Attributes[name] = e.Attributes[name]
		}
	}
	return q
}

func lineageOf(events []provenance.Event, uuid string) (lineage []provenance.Event) {
	up, down := map[string]bool{uuid: true}, map[string]bool{uuid: true}
	spread := func(set map[string]bool, from, to []string) {
		if slices.ContainsFunc(from, func(u string) bool { return set[u] }) {
			for _, u := range to {
				set[u] = true
			}
		}
	}
	for i, e := range events {
		back := events[len(events)-1-i]
		spread(down, e.Parents, e.Children)
		spread(up, back.Children, back.Parents)
	}
	stranger := func(u string) bool { return !up[u] && !down[u] }
	for _, e := range events {
		e.Parents, e.Children = slices.DeleteFunc(slices.Clone(e.Parents), stranger), slices.DeleteFunc(slices.Clone(e.Children), stranger)
		if !stranger(e.UUID) && (e.Children == nil || len(e.Children) > 0) {
			lineage = append(lineage, e)
		}
	}
	return lineage
}

func (m *model) checkQueries(r *provenance.Reader, events []provenance.Event) {
	ctx := m.Context()
	for range 40 {
		e := events[m.rand.IntN(len(events))]
		q := m.query(e, events[m.rand.IntN(len(events))])
		var want []provenance.Event
		for _, each := range slices.Backward(events) {
			if len(want) < q.Limit && matches(q, each) {
				want = append(want, each)
			}
		}
		same(m.TB, q, must(r.Search(ctx, q)), want)
		same(m.TB, e.ID, []provenance.Event{must(r.Event(ctx, e.ID))}, []provenance.Event{e})
		same(m.TB, "lineage of "+e.UUID, must(r.Lineage(ctx, e.UUID)).Events, lineageOf(events, e.UUID))
	}
}

func TestAnswersMatchTheModelBeforeAndAfterSealing(t *testing.T) {
	for seed := range uint64(5) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := newModel(t, seed, 250)
			r := m.reader()
			events := all(r)
			var got []string
			for i, e := range events {
				got = append(got, line(e.Component.Name, e.Type, e.PreviousAttributes, e.Attributes, e.Details, e.Parents, e.Children))
				if i > 0 && e.ID <= events[i-1].ID {
					t.Fatalf("event %d follows %d", e.ID, events[i-1].ID)
				}
			}
			same(t, "events", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(m.want)))
			same(t, "files sealed early", m.names(".provenance"), nil)
			m.checkQueries(r, events)

			m.held.Store(false)
			check(m.Checkpoint())
			for sealing := true; sealing; sealing = !m.isSealed() {
				same(t, "while sealing", all(m.reader()), events)
			}
			same(t, "after sealing", all(r), events)
			m.checkQueries(m.reader(), events)
		})
	}
}
