package engine

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/store"
)

// Status is what a flow has done since the engine was made. Lists are in the
// order that data flows.
type Status struct {
	Processors  []ProcessorStatus
	Connections []ConnectionStatus
	// Queued is all that the connections hold.
	Queued store.Size
	// Counters sums each counter over all processors.
	Counters map[string]int64
}

// ProcessorStatus is what one processor has committed.
type ProcessorStatus struct {
	ID, Path, Type string
	In             store.Size
	// Out is by relationship.
	Out map[string]store.Size
	// Failed is the inputs whose unit of work failed, and Expired those that were too old.
	Failed, Expired int64
	// Retried is the inputs that went back to their queue for another attempt.
	Retried  int64
	Counters map[string]int64
	// Gauges is the last value of each.
	Gauges map[string]float64
	// Errors is how many errors it logged.
	Errors    int64
	LastError string
}

// ConnectionStatus is what one connection holds.
type ConnectionStatus struct {
	ID, Path string
	// Held is the part of Queued that is in a merger's bins.
	Queued, Held store.Size
	Entered      store.Size
}

// stats is a node's running totals.
type stats struct {
	mu     sync.Mutex
	status ProcessorStatus
	// actor is who it was at its last commit.
	actor *store.Actor
}

func (s *stats) add(w *session.Wiring, t *session.Totals) {
	s.mu.Lock()
	defer s.mu.Unlock()
	status, routes := &s.status, w.Routes
	s.actor = w.Actor
	if status.Out == nil {
		status.Out, status.Counters, status.Gauges = map[string]store.Size{}, map[string]int64{}, map[string]float64{}
	}
	status.In, status.Failed, status.Expired = status.In.Plus(t.In), status.Failed+t.Failed, status.Expired+t.Expired
	status.Retried += t.Retried
	for i, out := range t.Out {
		if out.Count > 0 {
			status.Out[routes[i].Name] = status.Out[routes[i].Name].Plus(out)
		}
	}
	for name, delta := range t.Counters {
		status.Counters[name] += delta
	}
	maps.Copy(status.Gauges, t.Gauges)
}

func (s *stats) expire(count int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status.Expired += count
}

func (s *stats) noteError(message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status.Errors, s.status.LastError = s.status.Errors+1, message
}

func (s *stats) read() ProcessorStatus {
	s.mu.Lock()
	defer s.mu.Unlock()
	status := s.status
	status.Out, status.Counters, status.Gauges = maps.Clone(status.Out), maps.Clone(status.Counters), maps.Clone(status.Gauges)
	return status
}

// Counter is the sum of what one processor has added under one name.
type Counter struct {
	// Processor may have been deleted since.
	Processor *store.Actor
	Name      string
	Value     int64
}

// Counters returns all that have been used since the engine was made, in no order.
func (e *Engine) Counters() (all []Counter) {
	e.mu.Lock()
	nodes := slices.Collect(maps.Values(e.nodes))
	e.mu.Unlock()
	for _, n := range nodes {
		n.stats.mu.Lock()
		for name, value := range n.stats.status.Counters {
			all = append(all, Counter{n.stats.actor, name, value})
		}
		n.stats.mu.Unlock()
	}
	return all
}

// Gauges returns the gauges of every processor that has set any, by its id.
func (e *Engine) Gauges() map[string]map[string]float64 {
	e.mu.Lock()
	nodes := maps.Clone(e.nodes)
	e.mu.Unlock()
	all := map[string]map[string]float64{}
	for id, n := range nodes {
		n.stats.mu.Lock()
		if gauges := n.stats.status.Gauges; len(gauges) > 0 {
			all[id] = maps.Clone(gauges)
		}
		n.stats.mu.Unlock()
	}
	return all
}

// Status returns the figures of the last plan that was applied.
func (e *Engine) Status() Status {
	p := e.Plan()
	status := Status{Counters: map[string]int64{}}
	if p == nil {
		return status
	}
	doc := p.Document
	// The search that orders them puts the last of unrelated components first.
	byPath := func(a, b *plan.Processor) int { return strings.Compare(doc.Path(b.ID), doc.Path(a.ID)) }
	for _, c := range upstreamFirst(doc, slices.SortedFunc(p.Processors.All(), byPath), func(c *plan.Processor) string { return c.ID }) {
		each := e.node(c.ID).stats.read()
		each.ID, each.Path, each.Type = c.ID, doc.Path(c.ID), component.ShortName(c.Processor.Type)
		status.Processors = append(status.Processors, each)
		for name, value := range each.Counters {
			status.Counters[name] += value
		}
	}
	for _, c := range upstreamFirst(doc, slices.Collect(p.Connections.All()), func(c *plan.Connection) string { return c.SourceID }) {
		q := e.store.Queue(c.ID)
		each := ConnectionStatus{ID: c.ID, Path: doc.Path(c.ID), Entered: q.Entered()}
		each.Queued, each.Held = q.Size()
		status.Connections, status.Queued = append(status.Connections, each), status.Queued.Plus(each.Queued)
	}
	return status
}
