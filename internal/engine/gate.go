package engine

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
)

func isGated(g *plan.Group) bool { return g.Concurrency != flow.Unbounded && g.Stateless == nil }

func batchesOutput(g *plan.Group) bool { return isGated(g) && g.OutboundPolicy == flow.BatchOutput }

// endsGroup reports whether a connection leads to one of a group's output ports.
func endsGroup(doc *flow.Document, c *flow.Connection, g *plan.Group) bool {
	to := doc.Get(c.DestinationID)
	return to.Kind() == flow.KindOutputPort && to.Info().GroupID == g.ID
}

// gate runs the ports of a group that takes one FlowFile, or one batch, at a time.
// Its input ports open only while the group is empty. With batch output, its
// output ports open only once all that is in the group waits at them.
type gate struct {
	group *plan.Group
	node  *node
	ports []*worker
	// inner is the group's queues, and working those that end at no output port.
	inner, working []*store.Queue
	exits          map[string][]*link // by the name of the output port
	// upstream is the groups whose output ports feed this one, and downstream the links
	// by which it feeds groups that take a batch at a time.
	upstream   []*node
	downstream []*link

	mu sync.Mutex
	// counts is the attributes of the batch that is going out, or nil.
	counts    map[string]string
	releasing atomic.Bool
}

func (e *Engine) newGate(ctx context.Context, w site, group *plan.Group, ports []flow.Component) (*crew, error) {
	doc := w.plan.Document
	g := &gate{group: group, node: e.node(group.ID), exits: map[string][]*link{}}
	for port := range flow.In[*flow.Port](doc, group.ID) {
		if port.Output {
			g.exits[port.Name] = w.incoming(port.ID)
		}
	}
	for _, l := range w.within(group.ID) {
		g.inner = append(g.inner, l.Queue)
		if !endsGroup(doc, l.Connection.Connection, group) {
			g.working = append(g.working, l.Queue)
		}
	}
	var err error
	if g.ports, err = e.newWorkers(ctx, w, ports, nil); err != nil {
		return nil, err
	}
	for i, k := range g.ports {
		if ports[i].Kind() == flow.KindInputPort {
			k.step = g.admit
			g.findUpstream(e, doc, k.inputs)
		} else if batchesOutput(group) {
			// Back pressure must not split a batch that the next group waits for whole.
			k.step, k.unbounded = g.release, &g.releasing
			g.findDownstream(k.outputs)
		}
	}
	return &crew{workers: g.ports, begin: func() { g.node.attach(g) }, end: g.endBatch}, nil
}

func (g *gate) findUpstream(e *Engine, doc *flow.Document, inputs []*link) {
	for _, l := range inputs {
		if from := doc.Get(l.SourceID); from.Kind() == flow.KindOutputPort && g.group.Concurrency == flow.SingleBatch {
			g.upstream = append(g.upstream, e.node(from.Info().GroupID))
		}
	}
}

func (g *gate) findDownstream(outputs []*link) {
	for _, l := range outputs {
		if l.batched {
			g.downstream = append(g.downstream, l)
		}
	}
}

// inputReady is called when any queue of the group has lost a FlowFile.
func (g *gate) inputReady() {
	if store.AllEmpty(g.working) {
		for _, port := range g.ports {
			port.inputReady()
		}
	}
}

func (g *gate) roomFreed() {}

// admit is the step of an input port.
func (g *gate) admit(c *consumer) (worked bool, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !store.AllEmpty(g.inner) || g.upstreamReleasing() {
		return false, nil
	}
	if g.counts != nil { // the last of it expired instead of leaving
		g.endBatch()
	}
	if g.group.Concurrency == flow.SingleFlowFile {
		return c.relay(1, nil)
	}
	ready, _ := c.waiting()
	return c.relayAll(max(ready, 1), nil)
}

// upstreamReleasing reports whether a batch is only partly in this group's queue.
func (g *gate) upstreamReleasing() bool {
	for _, n := range g.upstream {
		if w := n.waker.Load(); w != nil {
			if other, ok := (*w).(*gate); ok && other.releasing.Load() {
				return true
			}
		}
	}
	return false
}

// release is the step of an output port.
func (g *gate) release(c *consumer) (worked bool, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.counts == nil && !g.startBatch(c) {
		return false, nil
	}
	ready, _ := c.waiting()
	worked, err = c.relayAll(max(ready, 1), g.counts)
	for _, links := range g.exits {
		if !store.AllEmpty(queuesOf(links)) {
			return worked, err
		}
	}
	g.endBatch()
	return worked, err
}

func (g *gate) startBatch(c *consumer) bool {
	// The next group has yet to take the batch before this one. Its taking wakes us.
	if c.blocked.Store(true); !store.AllEmpty(g.working) || !store.AllEmpty(queuesOf(g.downstream)) {
		return false
	}
	g.counts = map[string]string{}
	for name, links := range g.exits {
		var count int64
		for _, l := range links {
			size, _ := l.Queue.Size()
			count += size.Count
		}
		g.counts["batch.output."+name] = strconv.FormatInt(count, 10)
	}
	g.releasing.Store(true)
	for _, port := range g.ports {
		port.inputReady()
	}
	return true
}

func (g *gate) endBatch() {
	g.counts = nil
	g.releasing.Store(false)
	for _, l := range g.downstream {
		l.Arrived()
	}
}

// relayAll moves up to count FlowFiles on, whatever the back pressure.
func (c *consumer) relayAll(count int64, attributes map[string]string) (worked bool, err error) {
	for moved := true; count > 0 && moved && err == nil; count -= batchCount {
		moved, err = c.relay(min(count, batchCount), attributes)
		worked = worked || moved
	}
	return worked, err
}

// relay moves up to count FlowFiles on in one commit.
func (c *consumer) relay(count int64, attributes map[string]string) (worked bool, err error) {
	err = c.take(store.Size{Count: count, Bytes: session.Unlimited.Bytes})
	for i := 0; i < len(c.from) && err == nil; i++ {
		err = c.forward(i, attributes)
	}
	if err != nil {
		return false, err
	}
	return len(c.from) > 0, c.commit()
}
