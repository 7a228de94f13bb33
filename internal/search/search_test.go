package search

import (
	"fmt"
	"strings"
	"testing"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// Comparing each match with all before it would take minutes here.
func TestManyMatchesInOneComponentAreListedOnceEach(t *testing.T) {
	const rules = 200_000
	var xml strings.Builder
	for i := range rules {
		fmt.Fprintf(&xml, "<a>rule %d</a><a>rule 0</a>", i)
	}
	root, s := flow.NewGroup(nil), &flow.Service{Meta: flow.Meta{ID: "s", GroupID: "g"}}
	root.ID, s.Type, s.AnnotationData = "g", "Unknown", xml.String()
	f := Flow{Plan: plan.New(flow.New(root).With(s), plan.NewCatalog()), Readable: func(string) bool { return true }}
	if hits := f.Find(Parse("rule", root.ID)); len(hits) != 1 || len(hits[0].Matches) != rules {
		t.Errorf("got %d hits, or the wrong number of matches", len(hits))
	}
}
