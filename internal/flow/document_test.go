package flow_test

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/internal/flowtest"
)

const nested = `
services:
  Outer: {type: StandardSSLContextService, instanceId: outer-instance}
processors:
  Make: {type: GenerateFlowFile, to: Ingest}
groups:
  Ingest:
    engine: STATELESS
    services:
      Inner: {type: StandardSSLContextService}
    inputPorts:
      in: {to: Parse}
    groups:
      Parse:
        inputPorts:
          in: {to: Log}
        processors:
          Log: {type: LogAttribute}
`

func paths[T flow.Component](d *flow.Document, components iter.Seq[T]) string {
	var names []string
	for c := range components {
		names = append(names, d.Path(c.Info().ID))
	}
	return strings.Join(names, "; ")
}

func TestLookups(t *testing.T) {
	d := flowtest.YAML(t, nested)
	log := flowtest.Find[*flow.Processor](t, d, "Ingest/Parse/Log")
	inner, outer := flowtest.Find[*flow.Service](t, d, "Ingest/Inner"), flowtest.Find[*flow.Service](t, d, "Outer")
	port := flowtest.Find[*flow.Port](t, d, "Ingest/in")
	for _, c := range [][2]any{
		{paths(d, d.Incoming(port.ID)), "Make -[success]-> Ingest/in"},
		{paths(d, d.Outgoing(port.ID)), "Ingest/in -> Parse/in"},
		{paths(d, d.VisibleServices(log.GroupID)), "Ingest/Inner; Outer"},
		{paths(d, flow.In[*flow.Processor](d, d.Root().ID)), "Make"},
		{d.Service(log.GroupID, inner.ID), inner},
		{d.Service(log.GroupID, "outer-instance"), outer},
		{d.Service(d.Root().ID, inner.ID), (*flow.Service)(nil)},
		{d.Service(d.Root().ID, ""), (*flow.Service)(nil)},
		{d.Engine(log.GroupID), flow.EngineStateless},
		{d.Engine(d.Root().ID), flow.EngineStandard},
		{d.Describe(log), `processor "Ingest/Parse/Log"`},
		{d.Len(), 12},
	} {
		if c[0] != c[1] {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
}

func TestEditsLeaveTheOldDocumentAlone(t *testing.T) {
	d := flowtest.YAML(t, nested)
	old := flowtest.Find[*flow.Connection](t, d, "Make -[success]-> Ingest/in")
	loop := *old
	loop.DestinationID = loop.SourceID
	edited := d.With(&loop)
	if len(slices.Collect(edited.Incoming(old.DestinationID))) != 0 || len(slices.Collect(edited.Incoming(old.SourceID))) != 1 {
		t.Error("the index did not follow the edit")
	}
	smaller := edited.Without(old.ID, "absent", d.Root().ID)
	if smaller.Len() != d.Len()-1 || smaller.Get(old.ID) != nil || paths(smaller, smaller.Outgoing(old.SourceID)) != "" {
		t.Error("the connection is not gone")
	}
	if d.Get(old.ID) != old || len(slices.Collect(d.Incoming(old.DestinationID))) != 1 {
		t.Error("the old document changed")
	}
}

// Queued data is filed under derived ids.
func TestDerivedIDsNeverChange(t *testing.T) {
	c := flowtest.Find[*flow.Connection](t, flowtest.YAML(t, nested), "Make -[success]-> Ingest/in")
	if want := "d6641f00-d864-5f71-9f89-edbfbdd4ddd8"; c.ID != want {
		t.Errorf("got %s, want %s", c.ID, want)
	}
}

func TestEditAndDiffDoNotGrowWithTheFlow(t *testing.T) {
	allocations := func(size int) float64 {
		root := flow.NewGroup(nil)
		root.ID = "root"
		d := flow.New(root)
		processor := func(i int, name string) *flow.Processor {
			p := flow.NewProcessor(nil)
			p.ID, p.GroupID, p.Name = fmt.Sprint(i), root.ID, name
			return p
		}
		for i := range size {
			d = d.With(processor(i, "before"))
		}
		i := 0
		return testing.AllocsPerRun(50, func() {
			if i++; len(flow.Diff(d, d.With(processor(i, "after")).Without("99"), nil)) != 2 {
				t.Fatal("wrong diff")
			}
		})
	}
	if small, large := allocations(100), allocations(10_000); large > 2*small {
		t.Errorf("%v allocations at 100 processors, %v at 10,000", small, large)
	}
}

func TestCheckSurvivesBrokenEdits(t *testing.T) {
	d := flowtest.YAML(t, nested)
	ingest, parse := *flowtest.Find[*flow.Group](t, d, "Ingest"), flowtest.Find[*flow.Group](t, d, "Ingest/Parse")
	ingest.GroupID = parse.ID
	across := *flowtest.Find[*flow.Connection](t, d, "Make -[success]-> Ingest/in")
	across.DestinationID = flowtest.Find[*flow.Processor](t, d, "Ingest/Parse/Log").ID
	for want, broken := range map[string]*flow.Document{
		"is not within 100 groups of the root":                               d.With(&ingest),
		`its destination, processor "Ingest/Parse/Log", is in another group`: d.With(&across),
		`its source "` + across.SourceID + `" is not in the flow`:            d.Without(across.SourceID),
		`its group "` + parse.ID + `" is not in the flow`:                    d.Without(parse.ID),
	} {
		if got := broken.Check().Error(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFromNiFi1(t *testing.T) {
	d := flowtest.YAML(t, `
processors:
  Old: {type: LogAttribute, bundle: 1.23.2}
  Theirs: {type: com.example.Theirs, bundle: "com.example:nar:7.0"}
groups:
  G:
    processors:
      New: {type: LogAttribute}
      Theirs: {type: com.example.Theirs, bundle: "com.example:nar:1.0"}
`)
	for path, want := range map[string]bool{"Old": true, "Theirs": true, "G/New": false, "G/Theirs": false} {
		if got := d.FromNiFi1(flowtest.Find[*flow.Processor](t, d, path)); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}
