package control_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/secret"
	"runnel.example/runnel/internal/store/kv"
)

// randomEdit makes one edit of a processor of a type that does not exist, so that nothing runs.
func randomEdit(chance *rand.Rand, doc *flow.Document, n int) *flow.Document {
	groups, processors := slices.Collect(flow.All[*flow.Group](doc)), slices.Collect(flow.All[*flow.Processor](doc))
	g, id, word := groups[chance.IntN(len(groups))], fmt.Sprint("id", n), fmt.Sprint("w", chance.IntN(4))
	op := chance.IntN(14)
	if op < 2 || len(processors) == 0 {
		p := flow.NewProcessor(&flow.Type{Name: "Ghost"})
		p.ID, p.GroupID, p.Name, p.Descriptors = id, g.ID, word, map[string]flow.Descriptor{"w0": {Sensitive: true}}
		return doc.With(p)
	}
	p := flow.Copy(processors[chance.IntN(len(processors))])
	switch op {
	case 2:
		child := flow.NewGroup(g)
		child.ID = id
		return doc.With(child)
	case 3:
		c := flow.NewConnection(doc.Group(p.GroupID))
		c.ID, c.SourceID, c.DestinationID, c.Relationships = id, p.ID, p.ID, []string{word}
		return doc.With(c)
	case 4:
		return graft.Remove(doc, p.ID)
	case 5:
		if g.GroupID != "" {
			return graft.Remove(doc, g.ID)
		}
	case 6:
		c := &flow.ParameterContext{Meta: flow.Meta{ID: "context", Name: "context"}}
		if old := doc.Context("context"); old != nil {
			c.Parameters = slices.DeleteFunc(slices.Clone(old.Parameters), func(p flow.Parameter) bool { return p.Name == word })
		}
		c.Parameters = append(c.Parameters, flow.Parameter{Name: word, Sensitive: word == "w0"}.WithText(id))
		c.SortParameters()
		g = flow.Copy(g)
		g.ParameterContext = c.Name
		return doc.With(c, g)
	case 7:
		p.Position = &flow.Point{X: chance.Float64()}
	case 8:
		p.State = []flow.State{flow.Enabled, flow.Running, flow.Disabled}[chance.IntN(3)]
	case 9:
		p.AutoTerminated = slices.Compact(slices.Sorted(slices.Values(append([]string{word}, p.AutoTerminated...))))
	case 10:
		p.Extension = p.WithProperties(flow.Properties{word: nil})
	default:
		p.Extension = p.WithProperties(flow.Properties{word: &id})
	}
	return doc.With(p)
}

func edit(s *apitest.Server, user string, change func(*flow.Document) *flow.Document) {
	s.Helper()
	_, err := s.Node.Control.Edit(s.Context(), control.Edit{User: user, Summary: "Edit", Change: func(now *control.Snapshot) (*flow.Document, error) {
		return change(now.Document), nil
	}})
	s.Must(err)
}

func wantDocument(s *apitest.Server, want *flow.Document) {
	s.Helper()
	for was, is := range flow.Replaced(want, s.Document()) {
		if !control.Same(was, is) || len(flow.Diff(want, s.Document(), nil)) > 0 {
			s.Fatalf("got %+v, want %+v", is, was)
		}
	}
}

// randomPast returns the document after each edit, by its number.
func randomPast(s *apitest.Server, chance *rand.Rand, users ...string) []*flow.Document {
	past := []*flow.Document{s.Document()}
	for n := 0; len(past) <= 40; n++ {
		before := s.Document()
		edit(s, users[chance.IntN(len(users))], func(doc *flow.Document) *flow.Document { return randomEdit(chance, doc, n) })
		for range flow.Replaced(before, s.Document()) {
			past = append(past, s.Document())
			break
		}
	}
	return past
}

func TestUndoingAllGivesTheFirstDocumentAndRedoingAllTheLast(t *testing.T) {
	for seed := range uint64(4) {
		s, chance := apitest.New(t), rand.New(rand.NewPCG(seed, 1))
		past := randomPast(s, chance, "ann")
		at := len(past) - 1
		step := func(by int) {
			_, _, err := s.Node.Control.Revert(t.Context(), control.Reversal{User: "ann", Redo: by > 0})
			if at+by < 0 || at+by == len(past) {
				if refusal.Of(err) != refusal.Conflict || !strings.Contains(err.Error(), "nothing to") {
					t.Fatalf("seed %d, at %d: %v", seed, at, err)
				}
				return
			}
			s.Must(err)
			at += by
			wantDocument(s, past[at])
		}
		for _, by := range []int{-1, 1} {
			for range 10 {
				step(2*chance.IntN(2) - 1)
			}
			s.Restart()
			for range past {
				step(by)
			}
		}
	}
}

func TestAnyUndoIsRefusedWithANameOrCanBeRedone(t *testing.T) {
	s, chance := apitest.New(t), rand.New(rand.NewPCG(7, 2))
	past := randomPast(s, chance, "ann", "bob")
	last, undone := past[len(past)-1], 0
	for number := range uint64(len(past) - 1) {
		_, _, err := s.Node.Control.Revert(t.Context(), control.Reversal{User: "cy", Number: number + 1})
		if err == nil {
			undone++
			_, _, err = s.Node.Control.Revert(t.Context(), control.Reversal{User: "cy", Redo: true})
			s.Must(err)
		} else if refusal.Of(err) != refusal.Conflict || !strings.Contains(err.Error(), "; ann changed") && !strings.Contains(err.Error(), "; bob changed") {
			t.Errorf("edit %d: %v", number+1, err)
		}
		if changes := flow.Diff(last, s.Document(), nil); len(changes) > 0 {
			t.Fatalf("undoing and redoing edit %d left %s", number+1, changes)
		}
	}
	if undone < 5 || undone > 35 {
		t.Errorf("%d were undone, which tests only one side", undone)
	}
}

func TestRestoreReachesEveryEarlierDocument(t *testing.T) {
	s, chance := apitest.New(t), rand.New(rand.NewPCG(3, 3))
	past := randomPast(s, chance, "ann", "bob")
	for _, number := range chance.Perm(len(past)) {
		_, err := s.Node.Control.Restore(t.Context(), control.Restoration{User: "ann", Edit: uint64(number), RunStates: true})
		s.Must(err)
		wantDocument(s, past[number])
	}
}

func addLabels(s *apitest.Server, prefix string, count int) {
	edit(s, "ann", func(doc *flow.Document) *flow.Document {
		for i := range count {
			doc = doc.With(&flow.Label{Meta: flow.Meta{ID: fmt.Sprint(prefix, i), GroupID: doc.Root().ID}})
		}
		return doc
	})
}

func rows(s *apitest.Server) (counts []int) {
	s.Must(s.Node.KV.View(func(r kv.Reader) error {
		for _, table := range []string{"history", "history-entries", "history-actions", "history-sources"} {
			n := 0
			for range r.Ascend(table, "") {
				n++
			}
			counts = append(counts, n)
		}
		return nil
	}))
	return counts
}

func TestTheHistoryIsBounded(t *testing.T) {
	s := apitest.New(t)
	c := s.Node.Control
	c.SetHistoryLimits(control.HistoryLimits{Records: 5, Bytes: 20_000})
	for i := range 12 {
		addLabels(s, fmt.Sprint(i, "-"), 2)
	}
	if got := rows(s); !slices.Equal(got, []int{5, 5, 10, 10}) {
		t.Errorf("the tables have %v rows", got)
	}
	if _, err := c.Restore(t.Context(), control.Restoration{Edit: 6}); refusal.Of(err) != refusal.Conflict {
		t.Errorf("restoring what is pruned: %v", err)
	}
	if _, err := c.EditAt(time.Unix(0, 0)); refusal.Of(err) != refusal.Conflict {
		t.Errorf("a time that is pruned: %v", err)
	}
	_, err := c.Restore(t.Context(), control.Restoration{Edit: 7, DryRun: true})
	s.Must(err)
	addLabels(s, "large", 250)
	if got := rows(s); !slices.Equal(got, []int{1, 3, 250, 250}) {
		t.Errorf("after one large edit the tables have %v rows", got)
	}
}

func TestAPageCostsTheSameAfterALargeImport(t *testing.T) {
	s := apitest.New(t)
	page := func() float64 {
		return testing.AllocsPerRun(3, func() {
			for _, q := range []control.ActionQuery{{Count: 20}, {Count: 20, SourceID: "a5"}} {
				if actions, _, err := s.Node.Control.Actions(q); err != nil || len(actions) == 0 {
					t.Fatal(actions, err)
				}
			}
			for r, err := range s.Node.Control.History("", 0) {
				s.Must(err)
				for _, err := range s.Node.Control.Entries(r) {
					s.Must(err)
					return
				}
			}
		})
	}
	addLabels(s, "a", 100)
	small := page()
	addLabels(s, "b", 10_000)
	if large := page(); large > 1.5*small {
		t.Errorf("a page took %v allocations, and then %v", small, large)
	}
}

func TestUndoKeepsASecretThatReplacedAPlainValue(t *testing.T) {
	s := apitest.New(t)
	p := flow.NewProcessor(&flow.Type{Name: "Ghost"})
	p.ID, p.GroupID = "p", s.Document().Root().ID
	plain, concealed := flow.Copy(p), flow.Copy(p)
	plain.Properties, concealed.Secrets = flow.Properties{"Key": new("#{key}")}, map[string]secret.Value{"Key": secret.New("k")}
	for _, next := range []*flow.Processor{plain, p, concealed} {
		edit(s, "ann", func(doc *flow.Document) *flow.Document { return doc.With(next) })
	}
	if _, _, err := s.Node.Control.Revert(t.Context(), control.Reversal{User: "ann", Number: 2}); err == nil || !strings.Contains(err.Error(), `property "Key"`) {
		t.Errorf("got %v", err)
	}
}
