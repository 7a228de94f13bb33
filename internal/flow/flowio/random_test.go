package flowio_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/internal/field"
	"runnel.example/runnel/internal/flow/internal/flowtest"
)

// awkward holds what YAML, or the naming of components, might take for something else.
var awkward = []string{
	"a", "a", "G", "G/a", "a (2)", "funnel", "success", "value", "007", "1.10", "1.5", "-0", "no", "true", "null", "~", "<<",
	"#{p}", " #{p}", "${a:b('c')}", "- x", "k: v", "[1]", "{}", "*x", "&x", "!x", "|", ">", "'", `"`, `\`, "%", "@", "?", ",", "---",
	" ", "\t", "\n", "\r\n", "line\nline", "\x00", "\u0085", "\u00a0", "\u2028", "\ufeff", "é", "😀", "2026-01-02",
}

type generator struct {
	*rand.Rand
	components []flow.Component
	ids        map[string]bool
}

func pick[T any](g *generator, items []T) T { return items[g.IntN(len(items))] }

func (g *generator) sometimes() bool { return g.IntN(4) == 0 }

func (g *generator) word() string {
	text := pick(g, awkward)
	for g.IntN(3) == 0 {
		text += pick(g, awkward)
	}
	return text
}

func (g *generator) text() string {
	if g.IntN(8) == 0 {
		return ""
	}
	return g.word()
}

// vary gives some tagged fields random values, so a new setting is covered without a change here.
func (g *generator) vary(target any) {
	constrained := []string{"", "versionedId", "parameterContext", "engine", "inherits", "relationships", "prioritizers"}
	for _, f := range field.Of(target) {
		if g.IntN(6) != 0 || slices.Contains(constrained, f.Key) {
			continue
		}
		text := g.text()
		switch v := f.Value().(type) {
		case []string:
			f.SetList([]string{g.word(), g.word()})
			continue
		case map[string]string:
			f.SetMap(map[string]string{g.text(): g.text()})
			continue
		case interface{ Choices() []string }:
			text = pick(g, v.Choices())
		case bool:
			text = "true"
		case int, int64, float64:
			text = fmt.Sprint(g.IntN(5))
		}
		if err := f.SetText(text); err != nil {
			panic(err)
		}
	}
}

func (g *generator) add(c flow.Component, groupID string) {
	m := c.Info()
	if m.GroupID = groupID; c.Kind() != flow.KindConnection && c.Kind() != flow.KindLabel {
		m.Name = g.text()
	}
	g.vary(c)
	m.ID = flow.DeriveID(groupID, c.Kind(), m.Name)
	if g.sometimes() || g.ids[m.ID] {
		m.ID = fmt.Sprint("id", len(g.ids))
	}
	if g.sometimes() {
		m.Position = &flow.Point{X: g.NormFloat64() * 100, Y: float64(g.IntN(900))}
	}
	if g.IntN(10) == 0 {
		m.Extra = flow.Extra{"future": `{"a":[1,"#{b}"]}`}
	}
	g.ids[m.ID], g.components = true, append(g.components, c)
}

func (g *generator) configure(e *flow.Extension, t *flow.Type, services []string) {
	names := []string{g.text(), g.text()}
	if t == nil {
		e.Type, e.Bundle = "com.example.Theirs", flow.Bundle{Group: "com.example", Artifact: "nar", Version: "1"}
	} else {
		e.Bundle.Version = pick(g, []string{e.Bundle.Version, "1.10"})
		for _, p := range t.Properties {
			names = append(append(names, p.Name), p.Formerly...)
		}
	}
	e.Properties, e.Descriptors = flow.Properties{}, map[string]flow.Descriptor{}
	for _, name := range names {
		var d flow.Descriptor
		if g.vary(&d); d.DisplayName == name {
			d.DisplayName = ""
		}
		values, declared := []*string{nil, new(g.text())}, t.Property(name)
		if d.Service || declared != nil && declared.Service {
			values[1] = new(pick(g, append(services, "#{service}")))
		} else if declared != nil {
			values = append(values, declared.Default)
		}
		e.Properties[name], e.Descriptors[name] = pick(g, values), d
	}
}

// group adds a group, and returns those of its ports that its parent can connect from and to.
func (g *generator) group(parent *flow.Group, depth int, services []string) (outputs, inputs []flow.Component) {
	group := flow.NewGroup(parent)
	group.ParameterContext = pick(g, []string{"", "a", "b"})
	g.add(group, group.GroupID)
	var sources, destinations []flow.Component
	for range g.IntN(10) {
		var c flow.Component
		switch g.IntN(8) {
		case 0:
			t := flowtest.Catalog.FlowType(flow.KindService, pick(g, []string{"StandardSSLContextService", ""}))
			s := flow.NewService(t)
			g.configure(&s.Extension, t, services)
			g.add(s, group.ID)
			services = append(slices.Clip(services), s.ID)
		case 1:
			g.add(flow.NewLabel(), group.ID)
		case 2:
			if depth < 2 {
				out, in := g.group(group, depth+1, slices.Clip(services))
				sources, destinations = append(sources, out...), append(destinations, in...)
			}
		case 3:
			remote, out, in := flow.NewRemoteGroup(), flow.NewRemotePort(true), flow.NewRemotePort(false)
			g.add(remote, group.ID)
			g.add(out, remote.ID)
			g.add(in, remote.ID)
			sources, destinations = append(sources, out), append(destinations, in)
		case 4:
			out, in := flow.NewPort(true), flow.NewPort(false)
			g.add(out, group.ID)
			g.add(in, group.ID)
			sources, destinations = append(sources, in), append(destinations, out)
			outputs, inputs = append(outputs, out), append(inputs, in)
		case 5:
			c = &flow.Funnel{}
		default:
			t := flowtest.Catalog.FlowType(flow.KindProcessor, pick(g, []string{"GenerateFlowFile", "InvokeHTTP", ""}))
			p := flow.NewProcessor(t)
			g.configure(&p.Extension, t, services)
			c = p
		}
		if c != nil {
			g.add(c, group.ID)
			sources, destinations = append(sources, c), append(destinations, c)
		}
	}
	for range min(len(sources), len(destinations)) * 2 {
		g.connect(group, pick(g, sources), pick(g, destinations))
	}
	return outputs, inputs
}

func (g *generator) connect(group *flow.Group, source, destination flow.Component) {
	c := flow.NewConnection(group)
	c.SourceID, c.DestinationID = source.Info().ID, destination.Info().ID
	if source.Kind() == flow.KindProcessor {
		c.Relationships = slices.Compact(slices.Sorted(slices.Values([]string{g.word(), g.word()}[g.IntN(2):])))
	}
	// Half are as bare as the short form needs.
	c.ID = flow.DeriveID(group.ID, flow.KindConnection, append([]string{c.SourceID, c.DestinationID}, c.Relationships...)...)
	if g.IntN(2) == 0 {
		g.components = append(g.components, c)
		return
	}
	if g.sometimes() {
		c.Prioritizers, c.Bends = []string{flow.OldestFirst, "com.example.Prioritizer"}, []flow.Point{{X: 1, Y: -2.5}}
	}
	g.add(c, group.ID)
}

func (g *generator) context(name string, inherits ...string) *flow.ParameterContext {
	c := &flow.ParameterContext{Inherits: inherits}
	g.vary(c)
	c.Name, c.ID = name, pick(g, []string{name, flow.DeriveID("", flow.KindParameterContext, name)})
	for i := range g.IntN(4) {
		p := flow.Parameter{Name: fmt.Sprint(g.text(), name, i)}
		if g.vary(&p); !g.sometimes() {
			p = p.WithText(g.text())
		}
		c.Parameters = append(c.Parameters, p)
	}
	c.SortParameters()
	return c
}

func TestRandomFlowsRoundTrip(t *testing.T) {
	for seed := range uint64(100) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), ids: map[string]bool{}}
		g.group(nil, 0, nil)
		root, _ := g.components[0].(*flow.Group)
		d := flow.New(root, g.components...).With(g.context("a", "b"), g.context("b"))
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) { checkRoundTrips(t, d, flowtest.Catalog) }) {
			break
		}
	}
}
