package provenance

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"runnel.example/runnel/internal/store/journal"
)

// The bounds of a lineage. The nearest relatives and the oldest events are kept.
const (
	MaxLineageFiles  = 10_000
	MaxLineageEvents = 50_000
	maxLineageWeight = 128 << 20
	// MaxLives is how many FlowFiles [Reader.Lives] follows.
	MaxLives = 1000
)

// Lineage is the events of a FlowFile, its ancestors and its descendants.
type Lineage struct {
	// Events is oldest first. Their Parents and Children name only FlowFiles of the
	// lineage, so siblings do not show.
	Events []Event
	// Truncated means that it reached one of its bounds.
	Truncated bool
}

// Lineage follows a FlowFile across forks, clones and joins, in both directions.
// It returns [ErrNotFound] if the FlowFile has no events.
func (r *Reader) Lineage(ctx context.Context, uuid string) (Lineage, error) {
	v := r.view(ctx)
	var l Lineage
	if id := v.resolve(uuid); id != 0 {
		var family idSet
		family, l.Truncated = v.family(idSet{id: {}}, MaxLineageFiles)
		l.collect(v, family, family)
	}
	if len(l.Events) == 0 {
		return l, cmp.Or(v.err(), fmt.Errorf("FlowFile %s is %w", uuid, ErrNotFound))
	}
	return l, v.err()
}

// Lives is the lineage of some FlowFiles without that of their relatives: their own
// events, and those that made them or merged them.
func (r *Reader) Lives(ctx context.Context, uuids ...string) (Lineage, error) {
	v, ids := r.view(ctx), idSet{}
	for _, uuid := range uuids[:min(len(uuids), MaxLives)] {
		if id := v.resolve(uuid); id != 0 {
			ids[id] = struct{}{}
		}
	}
	near, truncated := v.family(ids, 1)
	l := Lineage{Truncated: truncated || len(uuids) > MaxLives}
	l.collect(v, ids, near)
	return l, v.err()
}

// family finds the relatives of some FlowFiles, a generation each way in each round.
func (v *view) family(ids idSet, rounds int) (family idSet, truncated bool) {
	family = maps.Clone(ids)
	for up, down, frontier := ids, ids, ids; len(frontier) > 0 && !truncated && rounds > 0; rounds-- {
		parents, children, next := idSet{}, idSet{}, idSet{}
		admit := func(generation idSet, id uint64) {
			if family.has(id) {
				return
			}
			if truncated = len(family) == MaxLineageFiles; !truncated {
				family[id], generation[id], next[id] = struct{}{}, struct{}{}, struct{}{}
			}
		}
		relate := func(parent, child uint64) {
			if up.has(child) {
				admit(parents, parent)
			}
			if down.has(parent) {
				admit(children, child)
			}
		}
		v.scan(frontier, func(_ int, r *record) bool {
			for _, l := range r.forks {
				if l.origin != journal.Noted {
					relate(l.relative, r.ops[l.op].file.ID)
				}
			}
			for _, l := range r.joins {
				relate(r.ops[l.op].file.ID, l.relative)
			}
			return !truncated
		})
		up, down, frontier = parents, children, next
	}
	return family, truncated
}

// collect gathers the events that concern some FlowFiles of a family.
func (l *Lineage) collect(v *view, ids, family idSet) {
	covered, full, weight := family.ranges(), false, 0
	joined := idSet{} // what they went into
	for at := 0; at < len(v.numbers) && !full && v.ctx.Err() == nil; at++ {
		if !v.summary(at).ids.overlaps(covered) {
			continue
		}
		v.replay(at, family, func(r *record) bool {
			anyIn := func(set idSet, children []link) bool {
				return slices.ContainsFunc(children, func(child link) bool { return set.has(r.ops[child.op].file.ID) })
			}
			for _, member := range r.joins {
				if ids.has(r.ops[member.op].file.ID) {
					joined[member.relative] = struct{}{}
				}
			}
			for n := range r.marks {
				m := &r.marks[n]
				concerned := ids.has(r.subject(m)) || anyIn(ids, m.children) || m.joins && joined.has(r.subject(m))
				if !concerned || !family.has(r.subject(m)) || !r.known(n) || m.children != nil && !anyIn(family, m.children) {
					continue
				}
				if full = len(l.Events) == MaxLineageEvents || weight > maxLineageWeight; full {
					l.Truncated = true
					return false
				}
				e := v.event(at, r, n, family)
				l.Events, weight = append(l.Events, e), weight+e.Weight()
			}
			return true
		})
	}
}
