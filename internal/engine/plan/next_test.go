package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// editor makes random edits among a few ids, so that references keep breaking and mending.
type editor struct{ *rand.Rand }

func pick[T any](e editor, choices ...T) T { return choices[e.IntN(len(choices))] }

func (e editor) meta(prefix string) flow.Meta {
	id := fmt.Sprint(prefix, e.IntN(3))
	return flow.Meta{ID: id, Name: id, GroupID: pick(e, "root", "root", "g0", "g1")}
}

func (e editor) edit(doc *flow.Document) *flow.Document {
	value := func(choices ...string) *string { return new(pick(e, choices...)) }
	switch e.IntN(8) {
	case 0:
		p := flow.NewProcessor(catalog.FlowType(flow.KindProcessor, "Read"))
		p.Meta, p.Schedule = e.meta("r"), pick(e, "1 sec", "#{b}")
		p.Properties = flow.Properties{"Mode": value("Fast", "#{a}"), "Store": pick(e, nil, value("s0", "#{b}"))}
		return doc.With(p)
	case 1:
		p := flow.NewProcessor(catalog.FlowType(flow.KindProcessor, "Write"))
		p.Meta, p.State = e.meta("w"), pick(e, flow.Enabled, flow.Disabled)
		return doc.With(p)
	case 2:
		s := flow.NewService(catalog.FlowType(flow.KindService, "Clock"))
		s.Meta = e.meta("s")
		s.Properties = flow.Properties{"Zone": value("", "z", "#{a}")}
		if s.ID != "s2" { // which member of a cycle is blamed depends on the order of planning
			s.Properties["Other"] = pick(e, nil, value("s2", fmt.Sprint("s", s.ID[1]-'0'+1)))
		}
		return doc.With(s)
	case 3:
		c := flow.NewConnection(doc.Root())
		c.Meta, c.SourceID, c.DestinationID, c.Relationships = e.meta("c"), e.meta("r").ID, e.meta("w").ID, []string{"success"}
		return doc.With(c)
	case 4:
		g := flow.NewGroup(nil)
		g.ID, g.GroupID = pick(e, "g0", "g1"), pick(e, "root", "g0")
		g.ParameterContext, g.Engine = pick(e, "", "x0", "x1"), pick(e, flow.EngineInherited, flow.EngineStateless)
		return doc.With(g)
	case 5:
		c := &flow.ParameterContext{Meta: e.meta("x"), Inherits: pick(e, nil, []string{"x2"})}
		c.GroupID = ""
		for _, name := range pick(e, nil, []string{"a"}, []string{"a", "b"}) {
			c.Parameters = append(c.Parameters, flow.Parameter{Name: name, Value: value("Fast", "1 sec", "s1", "#{b}")})
		}
		return doc.With(c)
	}
	return doc.Without(e.meta(pick(e, "r", "w", "s", "c", "g", "x")).ID)
}

// facts leaves out the problems' words, whose hints may be of an earlier moment.
func facts(p *plan.Plan) (all []string) {
	for _, problem := range p.Problems() {
		all = append(all, fmt.Sprint(problem.ID, problem.Kind, problem.Property, problem.Blocking))
	}
	for c := range flow.All[flow.Configurable](p.Document) {
		x := p.Extension(c.Info().ID)
		all = append(all, fmt.Sprint(c.Info().ID, x.Parameters))
		for _, s := range x.AllServices() {
			all = append(all, fmt.Sprint(s.ID, s.Service == p.Document.Get(s.ID), s.Parameters))
		}
	}
	for g := range p.Groups.All() {
		all = append(all, fmt.Sprint(g.ID, g.Stateless != nil))
	}
	return all
}

func emptyFlow() *flow.Document {
	root := flow.NewGroup(nil)
	root.ID = "root"
	return flow.New(root)
}

func TestNextEqualsPlanningAfresh(t *testing.T) {
	for seed := range uint64(30) {
		e, p := editor{rand.New(rand.NewPCG(seed, 0))}, plan.New(emptyFlow(), catalog)
		for step := range 200 {
			doc := e.edit(p.Document)
			sound := len(doc.Check()) == 0
			if got := doc.CheckSince(p.Document); sound != (len(got) == 0) {
				t.Fatalf("seed %d, step %d: Check says %v, and CheckSince %v", seed, step, doc.Check(), got)
			}
			if !sound {
				continue
			}
			p = p.Next(doc)
			if got, want := facts(p), facts(plan.New(doc, catalog)); !slices.Equal(got, want) {
				t.Fatalf("seed %d, step %d:\n got %q\nwant %q", seed, step, got, want)
			}
		}
	}
}

func TestNextPlansOnlyWhatAnEditTouches(t *testing.T) {
	doc := emptyFlow()
	for i := range 100 {
		p := flow.NewProcessor(catalog.FlowType(flow.KindProcessor, "Read"))
		p.ID, p.GroupID = fmt.Sprint("r", i), "root"
		doc = doc.With(p)
	}
	before, root := plan.New(doc, catalog), flow.Copy(doc.Root())
	root.Name = "Renamed"
	after := before.Next(doc.With(root, flow.WithState(doc.Get("r7"), flow.Running)))
	if got := slices.Collect(after.Replanned(before)); !slices.Equal(got, []string{"r7", "root"}) {
		t.Errorf("replanned %v", got)
	}
}

func TestRemovingAGroupChecksOnlyWhatItHeld(t *testing.T) {
	g := flow.NewGroup(nil)
	g.ID, g.GroupID = "g", "root"
	// A check of the whole flow would report the bystander too.
	member, bystander := &flow.Funnel{Meta: flow.Meta{ID: "member", GroupID: "g"}}, &flow.Funnel{Meta: flow.Meta{ID: "bystander"}}
	doc := emptyFlow().With(g, member, bystander)
	if problems := doc.Without("g").CheckSince(doc); len(problems) != 1 || problems[0].ComponentID != "member" {
		t.Errorf("got %v", problems)
	}
}
