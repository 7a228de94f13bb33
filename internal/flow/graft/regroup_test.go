package graft_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/flow/internal/flowtest"
)

const tangle = `
name: Tangle
processors:
  A: {type: LogAttribute, position: [0, 0], to: [B, G/in, H/in]}
  B: {type: LogAttribute, position: [0, 300], to: [B, C, G/in]}
  C: {type: LogAttribute, position: [0, 600], to: A}
groups:
  G:
    position: [600, 0]
    to: {out: [C, H/in]}
    inputPorts: {in: {to: [D, E]}}
    outputPorts: [out]
    processors:
      D: {type: LogAttribute, position: [0, 0], to: [E, out]}
      E: {type: LogAttribute, position: [0, 300], to: out}
  H:
    position: [600, 300]
    to: {out: B}
    inputPorts: {in: {to: F}}
    outputPorts: [out]
    processors:
      F: {type: LogAttribute, position: [0, 0], to: out}
`

// deliveries counts the ways from each relationship of each processor to each other processor.
func deliveries(doc *flow.Document) map[string]int {
	ways := map[string]int{}
	var follow func(from string, c *flow.Connection)
	follow = func(from string, c *flow.Connection) {
		if to := doc.Get(c.DestinationID); to.Kind() == flow.KindProcessor {
			ways[from+" "+to.Info().Name]++
			return
		}
		for next := range doc.Outgoing(c.DestinationID) {
			follow(from, next)
		}
	}
	for p := range flow.All[*flow.Processor](doc) {
		for c := range doc.Outgoing(p.ID) {
			follow(p.Name+" "+strings.Join(c.Relationships, ","), c)
		}
	}
	return ways
}

// someMove picks members of a group other than its ports, and a group to take them.
func someMove(random *rand.Rand, doc *flow.Document) (ids []string, to string) {
	byName := func(a, b flow.Component) int { return strings.Compare(doc.Path(a.Info().ID), doc.Path(b.Info().ID)) }
	groups := slices.SortedFunc(flow.All[*flow.Group](doc), func(a, b *flow.Group) int { return byName(a, b) })
	from := groups[random.IntN(len(groups))]
	to = from.GroupID
	for _, c := range slices.SortedFunc(doc.Members(from.ID), byName) {
		switch kind := c.Kind(); {
		case kind != flow.KindProcessor && kind != flow.KindGroup:
		case random.IntN(2) == 0:
			ids = append(ids, c.Info().ID)
		case kind == flow.KindGroup && random.IntN(3) > 0:
			to = c.Info().ID
		}
	}
	return ids, to
}

func TestRegroupingKeepsRoutesAndData(t *testing.T) {
	for seed := range uint64(200) {
		random, doc := rand.New(rand.NewPCG(seed, 1)), flowtest.YAML(t, tangle)
		want, holding := deliveries(doc), map[string]bool{}
		for c := range flow.All[*flow.Connection](doc) {
			holding[c.ID] = random.IntN(2) == 0
		}
		for range 12 {
			ids, to := someMove(random, doc)
			if len(ids) == 0 || to == "" {
				continue
			}
			var err error
			doc, err = graft.Regroup(doc, graft.Regrouping{IDs: ids, ToGroupID: to, Catalog: catalog, Spare: func(id string) bool { return !holding[id] }})
			checked(t, graft.Result{Document: doc}, err)
			if got := deliveries(doc); !maps.Equal(got, want) {
				t.Fatalf("seed %d: data now goes %v, and went %v", seed, got, want)
			}
			for id, holds := range holding {
				if holds && doc.Get(id) == nil {
					t.Fatalf("seed %d: a queue with data is gone", seed)
				}
			}
		}
	}
}
