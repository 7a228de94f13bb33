package provenance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/internal/store/flowfile"
)

// The bounds of a search.
const (
	DefaultLimit = 1000
	MaxLimit     = 100_000
	// maxConditions is how many attributes a search can ask for: a bit for each.
	maxConditions = 64
)

// ErrNotFound means that the history has no such event or FlowFile, or has no longer.
var ErrNotFound = errors.New("not in the provenance history")

// Query selects the events that match all of its fields that are set.
type Query struct {
	// Component is a component's id, name or type; a type may leave its package out.
	Component string
	// ComponentID, ComponentName and ComponentType each match only that.
	ComponentID, ComponentName, ComponentType string
	// Type is an event type, such as [Drop], in any case.
	Type string
	// Since and Until bound the time, and are both included.
	Since, Until time.Time
	// UUID selects a FlowFile's events, with the FORK or CLONE that made it and the
	// JOIN that it went into.
	UUID string
	// Filename and Attributes are exact values, as the FlowFile had them after the event.
	Filename   string
	Attributes map[string]string
	// Before selects events with a lower id, to go on from the last of a full page.
	Before uint64
	// Limit is [DefaultLimit] if zero, and at most [MaxLimit].
	Limit int
}

// Search returns the newest events that match, newest first.
func (r *Reader) Search(ctx context.Context, q Query) ([]Event, error) {
	return r.search(ctx, q, span{0, q.Before - 1})
}

// Event returns the event with an id, or [ErrNotFound].
func (r *Reader) Event(ctx context.Context, id uint64) (Event, error) {
	events, err := r.search(ctx, Query{Limit: 1}, span{id, id})
	if len(events) > 0 {
		return events[0], nil
	}
	return Event{}, cmp.Or(err, fmt.Errorf("event %d is %w", id, ErrNotFound))
}

// search finds a segment's matches from its operations alone, and then replays
// just the FlowFiles that they are on.
type search struct {
	Query
	view          *view
	events, times span
	// file is the id of Query.UUID, and joined of what it was merged into.
	file, joined uint64
	conditions   conditions
}

// hit is a match: the n-th event of the record at a position.
type hit struct {
	seq  uint64
	n    int
	file uint64
}

func (r *Reader) search(ctx context.Context, q Query, events span) ([]Event, error) {
	if q.Limit < 0 || q.Limit > MaxLimit {
		return nil, fmt.Errorf("a search returns from 1 to %d events, not %d", MaxLimit, q.Limit)
	}
	if len(q.Attributes) >= maxConditions {
		return nil, fmt.Errorf("a search takes up to %d attributes, not %d", maxConditions-1, len(q.Attributes))
	}
	q.Limit, q.Type = cmp.Or(q.Limit, DefaultLimit), strings.ToUpper(q.Type)
	v := r.view(ctx)
	v.maxRelatives = min(MaxRelatives, 10*MaxRelatives/q.Limit)
	s := &search{Query: q, view: v, events: events, times: span{nanos(q.Since, 0), nanos(q.Until, math.MaxInt64)}}
	for name, value := range q.Attributes {
		s.conditions = append(s.conditions, v.condition(name, value))
	}
	if q.Filename != "" {
		s.conditions = append(s.conditions, v.condition(flowfile.FilenameAttr, q.Filename))
	}
	if q.UUID != "" && !s.findFile() {
		return nil, v.err()
	}
	var found []Event
	for at := len(v.numbers) - 1; at >= 0 && len(found) < q.Limit && ctx.Err() == nil; at-- {
		if s.within(&v.summary(at).bounds) {
			found = append(found, s.describe(at, s.hits(at, q.Limit-len(found)))...)
		}
	}
	return found, v.err()
}

func nanos(t time.Time, unset uint64) uint64 {
	if t.IsZero() {
		return unset
	}
	return uint64(max(0, t.Sub(time.Unix(0, 0)))) // Sub saturates, and UnixNano does not
}

func (s *search) findFile() bool {
	if s.file = s.view.resolve(s.UUID); s.file == 0 {
		return false
	}
	s.view.scan(idSet{s.file: {}}, func(_ int, r *record) bool {
		for _, l := range r.joins {
			if r.ops[l.op].file.ID == s.file {
				s.joined = l.relative
			}
		}
		return true
	})
	return true
}

func (s *search) within(b *bounds) bool {
	return b.times.overlaps(s.times) && b.seqs.overlaps(span{s.events.low >> idBits, s.events.high >> idBits}) &&
		(s.file == 0 || b.ids.has(s.file) || s.joined != 0 && b.ids.has(s.joined))
}

func (s *search) isComponent(c Component) bool {
	is := func(want, have string) bool { return want == "" || want == have }
	isType := func(want string) bool {
		return is(want, c.Type) || want == c.Type[strings.LastIndexByte(c.Type, '.')+1:]
	}
	return is(s.ComponentID, c.ID) && is(s.ComponentName, c.Name) && isType(s.ComponentType) &&
		(is(s.Component, c.ID) || is(s.Component, c.Name) || isType(s.Component))
}

// candidates returns the blocks that the index does not rule out, attributes aside.
func (s *search) candidates(c *cursor) (blocks []*block) {
	anyComponent := s.isComponent(Component{})
	components := []key{componentKey(cmp.Or(s.ComponentID, s.Component))} // in case it was never named
	for id, names := range c.names {
		if !anyComponent && slices.ContainsFunc(names, func(n naming) bool { return s.isComponent(n.Component) }) {
			components = append(components, componentKey(id))
		}
	}
	for i := range c.blocks {
		b := &c.blocks[i]
		holds := func(k key) bool { return c.mayHold(b, k) }
		if s.within(&b.bounds) && (s.Type == "" || holds(typeKey(s.Type))) && (anyComponent || slices.ContainsFunc(components, holds)) {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// hits returns a segment's last matches, oldest first.
func (s *search) hits(at, limit int) (hits []hit) {
	c := s.view.cursor(at, true)
	if c == nil {
		return nil
	}
	defer c.close()
	blocks := s.candidates(c)
	if len(s.conditions) > 0 && len(blocks) > 0 {
		s.conditions.follow(c, blocks[len(blocks)-1], func(r *record, meets func(*mark) bool) {
			if hits = s.appendHits(hits, r, meets); len(hits) > 2*limit {
				hits = slices.Delete(hits, 0, len(hits)-limit)
			}
		})
	} else {
		for i := len(blocks) - 1; i >= 0 && len(hits) < limit && s.view.ctx.Err() == nil; i-- {
			var earlier []hit
			c.visit(blocks[i], func(r *record) bool {
				earlier = s.appendHits(earlier, r, func(*mark) bool { return true })
				return true
			})
			hits = append(earlier, hits...)
		}
	}
	return hits[max(0, len(hits)-limit):]
}

func (s *search) appendHits(hits []hit, r *record, meets func(*mark) bool) []hit {
	if !s.times.has(uint64(r.Time)) || !s.isComponent(r.component) {
		return hits
	}
	r.derive()
	for n := range r.marks {
		m := &r.marks[n]
		if s.events.has(r.eventID(n)) && (s.Type == "" || s.Type == m.Type) && s.concernsFile(r, m) && meets(m) {
			hits = append(hits, hit{r.seq, n, r.ops[m.op].file.ID})
		}
	}
	return hits
}

func (s *search) concernsFile(r *record, m *mark) bool {
	return s.file == 0 || r.subject(m) == s.file || m.joins && r.subject(m) == s.joined ||
		slices.ContainsFunc(m.children, func(l link) bool { return r.ops[l.op].file.ID == s.file })
}

// describe returns the events of a segment's hits, newest first.
func (s *search) describe(at int, hits []hit) (events []Event) {
	files := idSet{}
	for _, h := range hits {
		files[h.file] = struct{}{}
	}
	s.view.replay(at, files, func(r *record) bool {
		for ; len(hits) > 0 && hits[0].seq <= r.seq; hits = hits[1:] {
			if h := hits[0]; h.seq == r.seq && h.n < len(r.marks) && r.known(h.n) {
				events = append(events, s.view.event(at, r, h.n, nil))
			}
		}
		return len(hits) > 0
	})
	slices.Reverse(events)
	return events
}
