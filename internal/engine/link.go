package engine

import (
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
	meter   meter
	pending session.Pending
	// seat is taken by its worker, so that the next one starts only after it has stopped.
	seat      chan struct{}
	worker    atomic.Pointer[worker]
	abandoned atomic.Int32
	beat      atomic.Pointer[beat]
}

// waker is what runs a node. Its methods must not block.
type waker interface {
	inputReady()
	roomFreed()
}

func (n *node) attach(w waker) { n.waker.Store(&w) }

// detach keeps a node from holding on to what has stopped, and to all of that one's memory.
func (n *node) detach(w waker) {
	if now := n.waker.Load(); now != nil && *now == w {
		n.waker.CompareAndSwap(now, nil)
	}
}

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
	meter               *meter
	// gates are the groups around it that wait for their queues to empty.
	gates []*node
	// volatile is set in a stateless group, and batched if it feeds one that takes a batch at a time.
	volatile, batched bool
}

// Arrived implements [store.Watcher].
func (l *link) Arrived() {
	l.meter.touch()
	l.destination.inputReady()
}

// Departed implements [store.Watcher].
func (l *link) Departed() {
	l.meter.touch()
	l.source.roomFreed()
	for _, gate := range l.gates {
		gate.inputReady()
	}
}

func (l *link) isLoop() bool { return l.source == l.destination }

func (l *link) expired(entered, now int64) bool { return l.MaxAge > 0 && now-entered > int64(l.MaxAge) }

func (e *Engine) newLink(p *plan.Plan, c *plan.Connection) *link {
	g, to := p.Groups.Get(c.GroupID), p.Document.Get(c.DestinationID)
	l := &link{Connection: c, source: e.node(c.SourceID), destination: e.node(c.DestinationID), volatile: g.Stateless != nil}
	l.Queue, l.meter = e.store.Queue(c.ID), &e.node(c.ID).meter
	l.meter.queue.Store(l.Queue)
	l.batched = to.Kind() == flow.KindInputPort && p.Groups.Get(to.Info().GroupID).Concurrency == flow.SingleBatch
	// Back pressure could only deadlock a group that lets nothing out until all is done.
	if !l.volatile && (!batchesOutput(g) || !endsGroup(p.Document, c.Connection, g)) {
		l.Limit = store.Size{Count: c.BackPressureCount, Bytes: c.MaxBytes}
	}
	for g := range p.Document.Lineage(c.GroupID) {
		if isGated(p.Groups.Get(g.ID)) {
			l.gates = append(l.gates, e.node(g.ID))
		}
	}
	return l
}

// alike reports whether what uses a link could go on with it in place of the other.
func (l *link) alike(other *link) bool {
	return l.Outlet == other.Outlet && l.volatile == other.volatile && l.batched == other.batched &&
		slices.Equal(l.gates, other.gates) && flow.RunsAlike(l.Connection.Connection, other.Connection.Connection)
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
	txn := e.store.NewTxn(l.actor())
	defer txn.Close()
	ticker := time.NewTicker(l.sweepPeriod())
	defer ticker.Stop()
	for {
		select {
		case <-stop:
			return
		case now := <-ticker.C:
			dropped, err := txn.Expire(l.Queue, now.UnixNano()-int64(l.MaxAge))
			l.destination.stats.expire(dropped.Count)
			if err != nil {
				return // the store has failed, and says so itself
			}
		}
	}
}
