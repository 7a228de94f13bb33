package engine

import (
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
)

// node is a component's place in the engine. It outlives restarts.
type node struct {
	waker   atomic.Pointer[waker]
	stats   stats
	pending session.Pending
}

// waker is what runs a node. Its methods must not block.
type waker interface {
	inputReady()
	roomFreed()
}

func (n *node) attach(w waker) { n.waker.Store(&w) }

func (n *node) inputReady() {
	if w := n.waker.Load(); w != nil {
		(*w).inputReady()
	}
}

func (n *node) roomFreed() {
	if w := n.waker.Load(); w != nil {
		(*w).roomFreed()
	}
}

// link is a connection: a queue, its limits, and whom its changes wake.
type link struct {
	*plan.Connection
	session.Outlet
	source, destination *node
	// gates are the groups around it that wait for their queues to empty.
	gates []*node
}

// Arrived implements [store.Watcher].
func (l *link) Arrived() { l.destination.inputReady() }

// Departed implements [store.Watcher].
func (l *link) Departed() {
	l.source.roomFreed()
	for _, gate := range l.gates {
		gate.inputReady()
	}
}

func (l *link) isLoop() bool { return l.source == l.destination }

func (l *link) expired(entered, now int64) bool { return l.MaxAge > 0 && now-entered > int64(l.MaxAge) }

// wiring is the links of one plan.
type wiring struct {
	plan  *plan.Plan
	links map[string]*link
}

func (e *Engine) wire(p *plan.Plan) *wiring {
	w := &wiring{plan: p, links: map[string]*link{}}
	for id, c := range p.Connections {
		l := &link{Connection: c, source: e.node(c.SourceID), destination: e.node(c.DestinationID)}
		l.Queue = e.store.Queue(id)
		// Back pressure could only deadlock a group that lets nothing out until all is done.
		if g := p.Groups[c.GroupID]; g.Stateless == nil && (!batchesOutput(g) || !endsGroup(p.Document, c.Connection, g)) {
			l.Limit = store.Size{Count: c.BackPressureCount, Bytes: c.MaxBytes}
		}
		for g := range p.Document.Lineage(c.GroupID) {
			if isGated(p.Groups[g.ID]) {
				l.gates = append(l.gates, e.node(g.ID))
			}
		}
		w.links[id] = l
	}
	return w
}

func (w *wiring) find(connections iter.Seq[*flow.Connection]) (links []*link) {
	for c := range connections {
		links = append(links, w.links[c.ID])
	}
	return links
}

func (w *wiring) incoming(id string) []*link { return w.find(w.plan.Document.Incoming(id)) }
func (w *wiring) outgoing(id string) []*link { return w.find(w.plan.Document.Outgoing(id)) }

// within returns the links of a group and of the groups inside it.
func (w *wiring) within(groupID string) []*link {
	links := w.find(flow.In[*flow.Connection](w.plan.Document, groupID))
	for g := range flow.In[*flow.Group](w.plan.Document, groupID) {
		links = append(links, w.within(g.ID)...)
	}
	return links
}

func queuesOf(links []*link) []*store.Queue {
	queues := make([]*store.Queue, len(links))
	for i, l := range links {
		queues[i] = l.Queue
	}
	return queues
}

func routeTo(links []*link) session.Route {
	var route session.Route
	for _, l := range links {
		route.Outlets = append(route.Outlets, l.Outlet)
	}
	return route
}

// roomIn is the least room among some links.
func roomIn(links []*link) store.Size {
	room := session.Unlimited
	for _, l := range links {
		each := l.Room()
		room = store.Size{Count: min(room.Count, each.Count), Bytes: min(room.Bytes, each.Bytes)}
	}
	return room
}

func withoutLoops(links []*link) []*link {
	return slices.DeleteFunc(slices.Clone(links), (*link).isLoop)
}

// sweep drops what has expired in a connection, for when its destination takes nothing.
func (e *Engine) sweep(l *link, stop <-chan struct{}) {
	const longestPause = 30 * time.Second
	txn := e.store.NewTxn(&store.Actor{ID: l.ID, Name: l.Name, Type: "Connection"})
	defer txn.Close()
	ticker := time.NewTicker(max(min(l.MaxAge, longestPause), session.MinPause))
	defer ticker.Stop()
	for {
		select {
		case <-stop:
			return
		case now := <-ticker.C:
			dropped, err := txn.Drop(l.Queue, now.UnixNano()-int64(l.MaxAge), true, "")
			l.destination.stats.expire(dropped.Count)
			if err != nil {
				return // the store has failed, and says so itself
			}
		}
	}
}
