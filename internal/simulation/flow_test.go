package simulation

import (
	"fmt"
	"math/rand/v2"
	"strconv"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
)

// randomFlow is a tree from one source to some sinks.
type randomFlow struct {
	rng   *rand.Rand
	parts []flow.Component
	sinks []string
	// source is the type of the one source.
	source          string
	statelessSource bool
	doc             *flow.Document
}

func newRandomFlow(rng *rand.Rand) *randomFlow {
	f := &randomFlow{rng: rng, source: pick(rng, "Poller", "Poller", "Cursor", "Listener")}
	root := flow.NewGroup(nil)
	root.Meta = flow.Meta{ID: "root", Name: "root"}
	var source flow.Component
	if f.statelessSource = rng.IntN(8) == 0; f.statelessSource {
		g := f.group(root, true)
		source = f.exit(g, f.chain(g, f.processor(g, f.source), 2))
	} else {
		source = f.processor(root, f.source)
	}
	f.branch(root, source, 2)
	f.doc = engine.Started(flow.New(root, f.parts...))
	return f
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func (f *randomFlow) add(g *flow.Group, name string, c flow.Component) {
	id := fmt.Sprint(name, len(f.parts))
	*c.Info() = flow.Meta{ID: id, GroupID: g.ID, Name: id}
	f.parts = append(f.parts, c)
}

func (f *randomFlow) processor(g *flow.Group, kind string) *flow.Processor {
	p := flow.NewProcessor(nil)
	p.Type, p.Penalty, p.Yield = kind, "1 ms", "1 ms"
	f.add(g, kind, p)
	switch kind {
	case "Merge":
		size := strconv.Itoa(pick(f.rng, 2, 5, 30))
		p.Properties = flow.Properties{"size": &size}
	case "Flaky":
		p.Retried, p.AutoTerminated, p.Backoff = []string{"again"}, []string{"again"}, pick(f.rng, flow.PenalizeFlowFile, flow.YieldProcessor)
	case "Sink":
		p.AutoTerminated, f.sinks = []string{"success"}, append(f.sinks, p.Name)
	case "Tag", "Copy", "Split":
		p.ConcurrentTasks = pick(f.rng, 1, 1, 3)
	}
	return p
}

func (f *randomFlow) connect(g *flow.Group, from, to flow.Component) flow.Component {
	c := flow.NewConnection(g)
	c.SourceID, c.DestinationID = from.Info().ID, to.Info().ID
	if from.Kind() == flow.KindProcessor {
		c.Relationships = []string{"success"}
	}
	c.BackPressureCount = pick[int64](f.rng, 0, 0, 3, 20)
	if f.rng.IntN(3) == 0 {
		c.Prioritizers = []string{pick(f.rng, flow.PriorityAttribute, flow.NewestFirst, flow.OldestFirst, flow.FirstInFirstOut)}
	}
	f.add(g, "connection", c)
	return to
}

func (f *randomFlow) chain(g *flow.Group, last flow.Component, longest int) flow.Component {
	for range f.rng.IntN(longest + 1) {
		if kind := pick(f.rng, "Tag", "Copy", "Flaky", "Split", "Split", "Merge", "Funnel"); kind != "Funnel" {
			last = f.connect(g, last, f.processor(g, kind))
		} else {
			funnel := &flow.Funnel{}
			f.add(g, kind, funnel)
			last = f.connect(g, last, funnel)
		}
	}
	return last
}

func (f *randomFlow) group(parent *flow.Group, stateless bool) *flow.Group {
	g := flow.NewGroup(parent)
	f.add(parent, "group", g)
	if stateless {
		g.Engine = flow.EngineStateless
	} else {
		g.Concurrency = pick(f.rng, flow.Unbounded, flow.SingleFlowFile, flow.SingleBatch)
		g.OutboundPolicy = pick(f.rng, flow.StreamWhenAvailable, flow.BatchOutput)
	}
	return g
}

func (f *randomFlow) exit(g *flow.Group, last flow.Component) flow.Component {
	port := flow.NewPort(true)
	f.add(g, "out", port)
	return f.connect(g, last, port)
}

func (f *randomFlow) branch(root *flow.Group, last flow.Component, forks int) {
	last = f.chain(root, last, 3)
	if f.rng.IntN(4) == 0 {
		g, port := f.group(root, f.rng.IntN(2) == 0), flow.NewPort(false)
		f.add(g, "in", port)
		last = f.exit(g, f.chain(g, f.connect(root, last, port), 3))
	}
	if forks > 0 && f.rng.IntN(3) == 0 {
		f.branch(root, last, forks-1)
		f.branch(root, last, forks-1)
		return
	}
	f.connect(root, last, f.processor(root, "Sink"))
}
