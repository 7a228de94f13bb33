package provenance

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// The bounds of a lineage. The nearest relatives and the oldest events are kept.
const (
	MaxLineageFiles  = 10_000
	MaxLineageEvents = 50_000
)

// Lineage is the events of a FlowFile, its ancestors and its descendants.
type Lineage struct {
	// Events is oldest first. Their Parents and Children name only FlowFiles of the
	// lineage, so siblings do not show.
	Events []Event
	// Truncated means that it reached [MaxLineageFiles] or [MaxLineageEvents].
	Truncated bool
}

// Lineage follows a FlowFile across forks, clones and joins, in both directions.
// It returns [ErrNotFound] if the FlowFile has no events.
func (r *Reader) Lineage(ctx context.Context, uuid string) (Lineage, error) {
	v := r.view(ctx)
	var l Lineage
	if id := v.resolve(uuid); id != 0 {
		var family idSet
		family, l.Truncated = v.family(id)
		l.collect(v, family)
	}
	if len(l.Events) == 0 {
		return l, cmp.Or(v.err(), fmt.Errorf("FlowFile %s is %w", uuid, ErrNotFound))
	}
	return l, v.err()
}

// family finds the relatives of a FlowFile, a generation each way in each round.
func (v *view) family(id uint64) (family idSet, truncated bool) {
	family = idSet{id: {}}
	up, down := idSet{id: {}}, idSet{id: {}}
	for frontier := (idSet{id: {}}); len(frontier) > 0 && !truncated; {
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
				relate(l.relative, r.ops[l.op].file.ID)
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

func (l *Lineage) collect(v *view, family idSet) {
	covered, full := family.ranges(), false
	for at := 0; at < len(v.numbers) && !full && v.ctx.Err() == nil; at++ {
		if !v.summary(at).ids.overlaps(covered) {
			continue
		}
		v.replay(at, family, func(r *record) bool {
			related := func(child link) bool { return family.has(r.ops[child.op].file.ID) }
			for n := range r.marks {
				m := &r.marks[n]
				if !family.has(r.subject(m)) || !r.known(n) || m.children != nil && !slices.ContainsFunc(m.children, related) {
					continue
				}
				if full = len(l.Events) == MaxLineageEvents; full {
					l.Truncated = true
					return false
				}
				l.Events = append(l.Events, v.event(at, r, n, family))
			}
			return true
		})
	}
}
