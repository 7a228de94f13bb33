package monitor

import (
	"maps"
	"time"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
)

const (
	// patience is how long a component must look like a bottleneck to be marked, and how
	// long it must not to lose the mark. A burst is over by then, and a mark cannot flicker.
	patience = 5 * time.Second
	// staleAfter is the time without a frame after which what was seen says nothing of now.
	staleAfter = 15 * time.Second
	// brim is the percentage from which a queue that is being fed counts as full. Under
	// back pressure a queue is below its limit whenever a batch has just left it.
	brim = 80
	// A queue grows steadily once it has reached steadyPeaks new highs, at most longestClimb apart.
	steadyPeaks  = 4
	longestClimb = time.Minute
)

// bottlenecks finds, from one frame to the next, the components that data piles up before
// and that no back pressure holds up. It keeps something only for queues that are not empty.
type bottlenecks struct {
	seen     time.Time
	climbs   map[string]*climb
	suspects map[string]*suspect
}

type suspect struct {
	since, last time.Time
	marked      bool
}

// climb follows a queue for as long as it keeps reaching new highs.
type climb struct {
	base, peak   int64
	peaks        int
	began, risen time.Time
	// served says that something has left the queue meanwhile.
	served bool
}

// note takes the queue's length, and reports whether it grows steadily.
func (c *climb) note(now time.Time, length int64, served bool) bool {
	wait := longestClimb
	if c.peaks > 1 {
		wait = min(wait, 3*c.risen.Sub(c.began)/time.Duration(c.peaks-1))
	}
	if length < (c.base+c.peak+1)/2 || now.Sub(c.risen) > wait {
		*c = climb{base: length, peak: length, risen: now}
		return false
	}
	if length > c.peak {
		if c.peak, c.risen, c.peaks = length, now, c.peaks+1; c.peaks == 1 {
			c.began = now
		}
	}
	c.served = c.served || served
	return c.peaks >= steadyPeaks
}

// jam is the congestion in one frame.
type jam struct {
	doc   *flow.Document
	items map[string]*Item
	// pressed has each component with a full or growing input, and says whether one is full.
	pressed map[string]bool
	// blocker leads from a component to the far end of its first full output.
	blocker map[string]string
}

// find returns the ids of the bottlenecks, and of the groups around them.
func (b *bottlenecks) find(now time.Time, doc *flow.Document, ordered []*Item, items map[string]*Item) map[string]bool {
	if now.Sub(b.seen) > staleAfter {
		b.climbs, b.suspects = nil, map[string]*suspect{}
	}
	b.seen = now
	j := b.survey(now, doc, ordered, items)
	for id, full := range j.pressed {
		switch item := items[id]; {
		case j.dams(item):
			// A funnel that leads nowhere is a place to park data, until it is full.
			if full || item.Component.Kind() != flow.KindFunnel {
				b.accuse(now, id, full)
			}
		case item.Component.Kind() != flow.KindFunnel && item.Obstacle != engine.BackPressure && j.blocker[id] == "":
			b.accuse(now, id, false)
		}
	}
	j.eachDeadlocked(func(id string) { b.accuse(now, id, false) })

	maps.DeleteFunc(b.suspects, func(id string, s *suspect) bool {
		return items[id] == nil || s.last.Before(now) && (!s.marked || now.Sub(s.last) >= patience)
	})
	marked := map[string]bool{}
	for id, s := range b.suspects {
		for ; s.marked && items[id] != nil && !marked[id]; id = items[id].Component.Info().GroupID {
			marked[id] = true
		}
	}
	return marked
}

func (b *bottlenecks) accuse(now time.Time, id string, certain bool) {
	s := b.suspects[id]
	if s == nil {
		s = &suspect{since: now}
		b.suspects[id] = s
	}
	s.last, s.marked = now, s.marked || certain || now.Sub(s.since) >= patience
}

func (b *bottlenecks) survey(now time.Time, doc *flow.Document, ordered []*Item, items map[string]*Item) jam {
	j, climbs := jam{doc, items, map[string]bool{}, map[string]string{}}, map[string]*climb{}
	for _, item := range ordered {
		// What a loop to itself holds is a processor's own doing. Once that is full, its other inputs back up.
		c, ok := item.Component.(*flow.Connection)
		if !ok || item.Queued == item.Held || c.SourceID == c.DestinationID {
			continue
		}
		to := items[c.DestinationID]
		if to == nil || to.Obstacle == engine.RestOfBatch {
			continue
		}
		trend := b.climbs[c.ID]
		if trend == nil {
			trend = &climb{}
		}
		climbs[c.ID] = trend
		growing := trend.note(now, item.Queued.Count-item.Held.Count, item.Step[engine.CountOut] > 0)
		// One that has yet to run may take it all when it does.
		excused := to.Obstacle == engine.PenalizedInput || to.Obstacle == engine.Schedule && !trend.served
		full := item.PercentFull == 100 || item.PercentFull >= brim && item.Step[engine.CountIn] > 0
		if full || growing && !excused {
			j.pressed[c.DestinationID] = j.pressed[c.DestinationID] || full
		}
		if full && j.blocker[c.SourceID] == "" {
			j.blocker[c.SourceID] = c.DestinationID
		}
	}
	b.climbs = climbs
	return j
}

// dams reports whether a component takes nothing, whatever lies downstream.
func (j jam) dams(item *Item) bool {
	if item.Component.Kind() == flow.KindFunnel {
		return j.waitsFor(item.Component.Info().ID) == ""
	}
	return item.RunStatus != Running || item.Failure != ""
}

// waitsFor returns the component that holds one up, or "". A funnel stands for what it leads to.
func (j jam) waitsFor(id string) string {
	switch item := j.items[id]; {
	case item == nil:
	case item.Component.Kind() == flow.KindFunnel && j.blocker[id] == "":
		for c := range j.doc.Outgoing(id) {
			return c.DestinationID
		}
	case item.Component.Kind() == flow.KindFunnel || !j.dams(item):
		return j.blocker[id]
	}
	return ""
}

// eachDeadlocked visits the processors and ports of each ring of full queues, which has no end to blame.
func (j jam) eachDeadlocked(visit func(id string)) {
	reachedFrom := map[string]string{}
	for start := range j.blocker {
		if reachedFrom[start] != "" {
			continue
		}
		id := start
		for ; id != "" && reachedFrom[id] == ""; id = j.waitsFor(id) {
			reachedFrom[id] = start
		}
		// Having met its own trail, it is in a ring.
		for first, more := id, reachedFrom[id] == start; more; more = id != first {
			if j.items[id].Component.Kind() != flow.KindFunnel {
				visit(id)
			}
			id = j.waitsFor(id)
		}
	}
}
