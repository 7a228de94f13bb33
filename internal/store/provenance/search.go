package provenance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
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
	// maxTerms leaves a bit of a mask for each, and for the filename and the size.
	maxTerms = 62
)

// ErrNotFound means that the history has no such event or FlowFile, or has no longer.
var ErrNotFound = errors.New("not in the provenance history")

// ErrCut comes with the events of a search that reached its MaxWeight.
var ErrCut = errors.New("the events take too much memory, so older ones were left out")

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
	Terms      []Term
	// MinSize and MaxSize bound the size of the content after the event, and are both included.
	MinSize int64
	MaxSize *int64
	// Visible leaves out the events of components that it refuses.
	Visible func(componentID string) bool
	// Before selects events with a lower id, to go on from the last of a full page.
	Before uint64
	// Limit is [DefaultLimit] if zero, and at most [MaxLimit].
	Limit int
	// MaxWeight bounds the sum of [Event.Weight]. One event is always returned.
	MaxWeight int
}

// Search returns the newest events that match, newest first.
func (r *Reader) Search(ctx context.Context, q Query) ([]Event, error) {
	return r.search(ctx, q, span{0, q.Before - 1})
}

// Each yields every event that matches, oldest first, and at the end an error for each
// file that does not read. It holds no more than one segment's worth, and has no Limit.
func (r *Reader) Each(ctx context.Context, q Query) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		s, err := r.begin(ctx, q, span{0, q.Before - 1})
		if err != nil {
			yield(Event{}, err)
			return
		}
		more := true
		for at := 0; more && at < len(s.view.numbers) && ctx.Err() == nil; at++ {
			s.describe(at, s.hits(at, math.MaxInt), func(e Event) bool {
				more = yield(e, nil)
				return more
			})
		}
		for _, err := range append(s.view.problems, ctx.Err()) {
			more = more && (err == nil || yield(Event{}, err))
		}
	}
}

// All is Each for every event.
func (r *Reader) All(ctx context.Context) iter.Seq2[Event, error] { return r.Each(ctx, Query{}) }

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
	// keys must be in a block's filter, and tests must pass each event.
	keys  []key
	tests []func(*record, *mark) bool
}

// hit is a match: the n-th event of the record at a position.
type hit struct {
	seq  uint64
	n    int
	file uint64
}

func (r *Reader) begin(ctx context.Context, q Query, events span) (*search, error) {
	if err := q.Check(); err != nil {
		return nil, err
	}
	v := r.view(ctx)
	s := &search{Query: q, view: v, events: events, times: span{nanos(q.Since, 0), nanos(q.Until, math.MaxInt64)}}
	for name, value := range q.Attributes {
		s.conditions = append(s.conditions, v.exactly(name, value))
	}
	if q.Filename != "" {
		s.conditions = append(s.conditions, v.exactly(flowfile.FilenameAttr, q.Filename))
	}
	for _, t := range q.Terms {
		s.addTerm(t)
	}
	if q.MinSize > 0 || q.MaxSize != nil {
		sizes := span{uint64(max(0, q.MinSize)), uint64(*cmp.Or(q.MaxSize, new(int64(math.MaxInt64))))}
		s.conditions = append(s.conditions, condition{sizes: &sizes})
	}
	if s.Type = strings.ToUpper(s.Type); s.Type != "" {
		s.keys = append(s.keys, typeKey(s.Type))
	}
	if s.UUID != "" && !s.findFile() {
		s.events = noSpan
	}
	return s, nil
}

func (r *Reader) search(ctx context.Context, q Query, events span) ([]Event, error) {
	s, err := r.begin(ctx, q, events)
	if err != nil {
		return nil, err
	}
	v, limit, room := s.view, cmp.Or(q.Limit, DefaultLimit), cmp.Or(q.MaxWeight, math.MaxInt)
	v.maxRelatives = min(MaxRelatives, 10*MaxRelatives/limit)
	var found []Event
	for at := len(v.numbers) - 1; at >= 0 && len(found) < limit && ctx.Err() == nil && err == nil; at-- {
		// A segment's events come oldest first, so it is those that make way.
		var some []Event
		s.describe(at, s.hits(at, limit-len(found)), func(e Event) bool {
			for some, room = append(some, e), room-e.Weight(); room < 0 && len(some) > 0 && len(found)+len(some) > 1; some = some[1:] {
				room, some[0], err = room+some[0].Weight(), Event{}, ErrCut
			}
			return true
		})
		slices.Reverse(some)
		found = append(found, some...)
	}
	return found, errors.Join(err, v.err())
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
func (s *search) candidates(c *cursor) (blocks []int) {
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
		lacks := func(k key) bool { return !holds(k) }
		if s.within(&b.bounds) && !slices.ContainsFunc(s.keys, lacks) && (anyComponent || slices.ContainsFunc(components, holds)) {
			blocks = append(blocks, i)
		}
	}
	return blocks
}

// hits returns a segment's last matches, oldest first.
func (s *search) hits(at, limit int) (hits []hit) {
	if !s.within(&s.view.summary(at).bounds) {
		return nil
	}
	c := s.view.cursor(at, true)
	if c == nil {
		return nil
	}
	defer c.close()
	blocks, starts := s.conditions.narrow(c, s.candidates(c))
	// Ever more blocks from the end, so that a common match costs little and a rare one few passes.
	for width := 1; len(blocks) > 0 && len(hits) < limit && s.view.ctx.Err() == nil; width *= 4 {
		first := max(0, len(blocks)-width)
		var earlier []hit
		collect := func(r *record, meets func(*mark) bool) {
			if earlier = s.appendHits(earlier, r, meets); len(earlier)/2 > limit {
				earlier = slices.Delete(earlier, 0, len(earlier)-limit)
			}
		}
		if len(s.conditions) > 0 {
			s.conditions.follow(c, blocks[first:], starts, collect)
		} else {
			for _, n := range blocks[first:] {
				c.visit(&c.blocks[n], func(r *record) bool {
					collect(r, func(*mark) bool { return true })
					return true
				})
			}
		}
		hits, blocks = append(earlier, hits...), blocks[:first]
	}
	return hits[max(0, len(hits)-limit):]
}

func (s *search) appendHits(hits []hit, r *record, meets func(*mark) bool) []hit {
	if !s.times.has(uint64(r.Time)) || !s.isComponent(r.component) || s.Visible != nil && !s.Visible(r.Component) {
		return hits
	}
	r.derive()
	for n := range r.marks {
		m := &r.marks[n]
		fails := func(test func(*record, *mark) bool) bool { return !test(r, m) }
		if s.events.has(r.eventID(n)) && (s.Type == "" || s.Type == m.Type) && s.concernsFile(r, m) && meets(m) && !slices.ContainsFunc(s.tests, fails) {
			hits = append(hits, hit{r.seq, n, r.ops[m.op].file.ID})
		}
	}
	return hits
}

func (s *search) concernsFile(r *record, m *mark) bool {
	return s.file == 0 || r.subject(m) == s.file || m.joins && r.subject(m) == s.joined ||
		slices.ContainsFunc(m.children, func(l link) bool { return r.ops[l.op].file.ID == s.file })
}

// describe yields the events of a segment's hits.
func (s *search) describe(at int, hits []hit, yield func(Event) bool) {
	if len(hits) == 0 {
		return
	}
	files := idSet{}
	for _, h := range hits {
		files[h.file] = struct{}{}
	}
	s.view.replay(at, files, func(r *record) bool {
		for ; len(hits) > 0 && hits[0].seq <= r.seq; hits = hits[1:] {
			if h := hits[0]; h.seq == r.seq && h.n < len(r.marks) && r.known(h.n) && !yield(s.view.event(at, r, h.n, nil)) {
				return false
			}
		}
		return len(hits) > 0
	})
}
