package graft_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/flow/graft"
)

// generator makes files from so few names and ids that they often share some.
type generator struct {
	*rand.Rand
	doc *flow.Document
}

func pick[T any](g *generator, items ...T) T { return items[g.IntN(len(items))] }

func (g *generator) add(c flow.Component, groupID string) {
	m := c.Info()
	for m.GroupID = groupID; m.ID == "" || g.doc.Get(m.ID) != nil; {
		m.ID = fmt.Sprint("id", g.IntN(10+2*g.doc.Len()))
	}
	if c.Kind() != flow.KindConnection && c.Kind() != flow.KindFunnel {
		m.Name = pick(g, "a", "b", "c")
	}
	if g.IntN(2) == 0 && c.Kind() != flow.KindConnection && c.Kind() != flow.KindService {
		m.Position = &flow.Point{X: g.NormFloat64() * 500, Y: float64(g.IntN(900))}
	}
	g.doc = g.doc.With(c)
}

func (g *generator) processor(groupID string) *flow.Processor {
	p := flow.NewProcessor(catalog.FlowType(flow.KindProcessor, pick(g, "GenerateFlowFile", "InvokeHTTP", "InvokeHTTP")))
	services := []*string{nil, new("#{service}"), new("nowhere")}
	for s := range g.doc.VisibleServices(groupID) {
		services = append(services, &s.ID)
	}
	p.State = pick(g, flow.Enabled, flow.Running, flow.Disabled)
	p.Properties = flow.Properties{
		"SSL Context Service": pick(g, services...), "HTTP Method": pick(g, nil, new("GET"), new("PUT")), "Token": pick(g, nil, new("x"), new("#{secret}")),
		pick(g, "Request Password", "Basic Authentication Password"): pick(g, nil, new("y"), new("")),
	}
	p.Descriptors = map[string]flow.Descriptor{"Token": {Sensitive: true}, "SSL Context Service": {Service: true}}
	return p
}

// fill returns the ports that a group's parent can connect from and to.
func (g *generator) fill(group *flow.Group, depth int) (outputs, inputs []flow.Component) {
	var sources, destinations []flow.Component
	for range g.IntN(9) {
		switch g.IntN(7) {
		case 0:
			s := flow.NewService(catalog.FlowType(flow.KindService, "StandardSSLContextService"))
			s.Properties = flow.Properties{"Keystore Password": pick(g, nil, new("z"))}
			g.add(s, group.ID)
		case 1:
			if child := flow.NewGroup(group); depth < 2 {
				child.ParameterContext = pick(g, "", "top", "base")
				g.add(child, group.ID)
				out, in := g.fill(child, depth+1)
				sources, destinations = append(sources, out...), append(destinations, in...)
			}
		case 2:
			out, in := flow.NewPort(true), flow.NewPort(false)
			g.add(out, group.ID)
			g.add(in, group.ID)
			sources, destinations, outputs, inputs = append(sources, in), append(destinations, out), append(outputs, out), append(inputs, in)
		case 3:
			remote, in := flow.NewRemoteGroup(), flow.NewRemotePort(false)
			g.add(remote, group.ID)
			g.add(in, remote.ID)
			g.add(flow.NewLabel(), group.ID)
			destinations = append(destinations, in)
		default:
			c := pick[flow.Component](g, g.processor(group.ID), g.processor(group.ID), &flow.Funnel{})
			g.add(c, group.ID)
			sources, destinations = append(sources, c), append(destinations, c)
		}
	}
	for range min(len(sources), len(destinations)) {
		c, source := flow.NewConnection(group), pick(g, sources...)
		if c.SourceID, c.DestinationID = source.Info().ID, pick(g, destinations...).Info().ID; source.Kind() == flow.KindProcessor {
			c.Relationships = []string{pick(g, "success", "failure")}
		}
		g.add(c, group.ID)
	}
	return outputs, inputs
}

func (g *generator) file() *flow.Document {
	root := flow.NewGroup(nil)
	root.ID, root.Name, root.ParameterContext = "top group", "File", "top"
	g.doc = flow.New(root)
	g.fill(root, 0)
	service := "nowhere"
	for s := range flow.All[*flow.Service](g.doc) {
		service = s.ID
	}
	return g.doc.With(
		&flow.ParameterContext{Meta: flow.Meta{ID: "top", Name: "top"}, Inherits: []string{"base"}},
		&flow.ParameterContext{Meta: flow.Meta{ID: "base", Name: "base"}, Parameters: []flow.Parameter{
			flow.Parameter{Name: "secret", Sensitive: true}.WithText("s"), {Name: "service", Value: &service},
		}})
}

func wantUnchanged(t *testing.T, what string, before, after *flow.Document) {
	t.Helper()
	for was, is := range flow.Replaced(before, after) {
		t.Fatalf("%s is not an empty edit:\n%v\n%+v\n%+v", what, flow.Diff(before, after, catalog), was, is)
	}
}

// checkOwnExports applies each form of a group's export to that group.
func checkOwnExports(t *testing.T, doc *flow.Document, groupID string) {
	t.Helper()
	for _, format := range []flowio.Format{flowio.JSON, flowio.YAML} {
		file := throughFile(t, graft.Extract(doc, groupID, graft.ExtractOptions{Catalog: catalog, InstanceIDs: format == flowio.JSON}).Document, format)
		wantUnchanged(t, "its own "+string(format), doc, sync(t, doc, groupID, file, graft.Options{Parameters: graft.Replace, Start: true}))
	}
}

// checkEqual fails unless a group is a file, but for what Sync leaves alone.
func checkEqual(t *testing.T, doc *flow.Document, groupID string, file *flow.Document) {
	t.Helper()
	alone := instantiate(t, blank(t), "root", groupID, file, graft.Options{})
	got, wanted := graft.Extract(doc, groupID, graft.ExtractOptions{Catalog: catalog}), graft.Extract(alone, groupID, graft.ExtractOptions{Catalog: catalog})
	for _, change := range flow.Diff(wanted.Document, got.Document, catalog) {
		if change.Op != flow.Moved && change.Kind != flow.KindParameterContext {
			t.Fatalf("the group differs from the file:\n%v", flow.Changes{change})
		}
	}
}

func TestRandomFlows(t *testing.T) {
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
			first, second := g.file(), g.file()
			options := func(step string) graft.Options {
				return graft.Options{Seed: fmt.Sprint(seed, step), Start: g.IntN(2) == 0, Parameters: graft.Replace}
			}
			doc := instantiate(t, blank(t), "root", "A", first, options("first"))
			wantUnchanged(t, "the same file", doc, sync(t, doc, "A", first, options("again")))

			// Copies beside and within each other share their versioned ids.
			doc = instantiate(t, doc, "root", "B", first, options("beside"))
			synced := sync(t, doc, "B", second, options("second"))
			for was := range flow.Replaced(doc, synced) {
				if was != nil && was.Kind() != flow.KindParameterContext && was.Info().ID != "B" && !doc.Within(ownerOf(doc, was), "B") {
					t.Fatalf("%s is outside the group, and changed", doc.Describe(was))
				}
			}
			checkEqual(t, synced, "B", second)
			wantUnchanged(t, "applying twice", synced, sync(t, synced, "B", second, options("twice")))

			doc = instantiate(t, synced, "A", "C", first, options("within"))
			doc = instantiate(t, doc, "root", "D", graft.Extract(doc, "root", graft.ExtractOptions{Catalog: catalog}).Document, options("whole"))
			var ids []string
			for c := range doc.Members("B") {
				ids = append(ids, c.Info().ID)
			}
			selection := graft.ExtractSelection(doc, "B", ids[:g.IntN(len(ids)+1)], graft.ExtractOptions{Catalog: catalog}).Document
			result, err := graft.Paste(doc, "B", throughFile(t, selection, flowio.JSON), graft.Options{Catalog: catalog, Seed: "paste"})
			doc = checked(t, result, err)
			for _, id := range []string{"root", "B", "C", pick(g, slices.Collect(flow.All[*flow.Group](doc))...).ID} {
				checkOwnExports(t, doc, id)
			}
		})
	}
}

func ownerOf(doc *flow.Document, c flow.Component) string {
	if remote, ok := doc.Get(c.Info().GroupID).(*flow.RemoteGroup); ok {
		return remote.GroupID
	}
	return c.Info().GroupID
}

func TestPublishedFlows(t *testing.T) {
	shared := os.Getenv("RUNNEL_SHARED")
	if shared == "" {
		t.Skip("RUNNEL_SHARED is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(shared, "flows", "definitions", "*"))
	want(t, "some flows", len(paths) > 0, true)
	previous := blank(t)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			file, err := flowio.Load(path, catalog)
			if err != nil {
				t.Fatal(err)
			}
			doc := instantiate(t, blank(t), "root", "A", file, graft.Options{Seed: "A"})
			want(t, "components", doc.Len(), file.Len()+1)
			wantUnchanged(t, "the same file", doc, sync(t, doc, "A", file, graft.Options{Parameters: graft.Replace}))
			checkOwnExports(t, doc, "A")
			checkOwnExports(t, instantiate(t, doc, "root", "B", file, graft.Options{Seed: "B"}), "root")
			checkEqual(t, sync(t, instantiate(t, blank(t), "root", "A", previous, graft.Options{Seed: "C"}), "A", file, graft.Options{Seed: "D"}), "A", file)
			previous = file
		})
	}
}
