package control

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/component"
)

// catchUp is for how long a backlog of input puts off the timeouts.
const catchUp = time.Minute

// waitingRoom is the FlowFiles that an EnforceOrder has set aside.
type waitingRoom struct {
	groups map[string]*orderGroup
	// stirred is the groups whose line may be able to move, and timeouts has all the others.
	stirred  []*orderGroup
	timeouts agenda[*orderGroup]
	loaded   bool

	// circling is set once the batch has sent a FlowFile round the loop, where it is in neither line nor queue.
	circling bool
	// behind is how long it has worked since its queues were last empty.
	behind   time.Duration
	lastTick time.Time
}

// orderGroup is due when a FlowFile in its line has waited long enough, or else when it can be forgotten.
type orderGroup struct {
	appointment[*orderGroup]
	id        string
	line      component.Line // nil until one waits
	deadlines deadlines
	// givenUpTo is the highest number that has been called to overtake.
	givenUpTo int64
	isStirred bool
}

func (g *orderGroup) waiting() int {
	if g.line == nil {
		return 0
	}
	return g.line.Len()
}

func (r *waitingRoom) group(id string) *orderGroup {
	g := r.groups[id]
	if g == nil {
		g = &orderGroup{id: strings.Clone(id), givenUpTo: math.MinInt64}
		g.group, r.groups[g.id] = g, g
	}
	return g
}

func (r *waitingRoom) stir(g *orderGroup) {
	if !g.isStirred {
		g.isStirred, r.stirred = true, append(r.stirred, g)
	}
}

// caughtUp reports whether timeouts may act. While input is queued, it may have what a group waits for.
func (r *waitingRoom) caughtUp(tick component.Tick) bool {
	drained := tick.Drained && !r.circling
	if r.behind += min(tick.Now.Sub(r.lastTick), time.Second); drained {
		r.behind = 0
	}
	r.lastTick, r.circling = tick.Now, false
	return drained || r.behind > catchUp
}

func (o *orderer) hold(g *orderGroup, n *numbered, deadline time.Time) *component.Relationship {
	if g.line == nil {
		g.line = o.spec.NewLine(true)
	}
	g.deadlines.add(n.order, deadline.UnixMilli())
	return g.line.HoldRanked(n.FlowFile, n.order)
}

// attend is the AfterBatch hook. It calls the FlowFiles whose turn has come, and forgets inactive groups.
func (o *orderer) attend(_ context.Context, tick component.Tick) (time.Time, error) {
	timely, room := o.caughtUp(tick), tick.Room
	err := tick.Do(func(session component.Session) error {
		state := session.State(component.Local)
		o.load(state)
		for n := 0; timely && n < groupsPerTick; n++ {
			g, ok := o.timeouts.takeDue(tick.Now)
			if !ok {
				break
			}
			o.stir(g)
		}
		// Groups that are stirred again go to the back.
		for n := min(len(o.stirred), 2*groupsPerTick); n > 0 && room > 0; n-- {
			g := o.stirred[0]
			o.stirred[0], o.stirred, g.isStirred = nil, o.stirred[1:], false
			called, err := o.serve(g, state, tick.Now, timely, room)
			if room -= called; err != nil {
				return err
			}
		}
		return nil
	})
	if len(o.stirred) > 0 {
		return tick.Now, err
	}
	return o.timeouts.next(), err
}

// load finds the groups that earlier runs have left in the state.
func (o *orderer) load(state component.State) {
	if o.loaded {
		return
	}
	o.loaded = true
	for key := range state.All() {
		if id, ok := strings.CutSuffix(key, targetSuffix); ok {
			o.stir(o.group(id))
		}
	}
}

// serve calls up to room FlowFiles of a group, and sees that it is looked at again in time.
func (o *orderer) serve(g *orderGroup, state component.State, now time.Time, timely bool, room int) (called int, err error) {
	q := sequence{group: g}
	known := q.load(state)
	if g.waiting() == 0 {
		g.line, g.deadlines = nil, nil
		if inactive := q.movedAt.Add(o.inactiveTimeout.Get()); known && (!timely || inactive.After(now)) {
			o.timeouts.set(&g.appointment, inactive)
		} else {
			q.forget(state)
			o.timeouts.remove(&g.appointment)
			delete(o.groups, g.id)
		}
		return 0, nil
	}
	g.givenUpTo = math.MinInt64
	for next := q.target; called < room && g.line.Len() > 0; called++ {
		order := g.line.FirstRank()
		// A rollback can leave the state without a group. Its first FlowFile then starts it again.
		if deadline := g.deadlines.firstFrom(order); order > next && (known || called > 0) {
			if !timely || deadline >= now.UnixMilli() {
				o.timeouts.set(&g.appointment, time.UnixMilli(deadline+1))
				break
			}
			g.givenUpTo = order
		}
		if err := g.line.Call(1); err != nil {
			return called, err
		}
		next = max(next, plus(order, 1))
	}
	if called > 0 {
		o.stir(g)
	}
	return called, nil
}

// deadlines tells the earliest deadline in a line that is left from its lowest number up. It keeps
// only FlowFiles that have no earlier deadline behind them, so both fields rise from step to step.
type deadlines []deadlineStep

type deadlineStep struct{ order, millis int64 }

func (d *deadlines) add(order, millis int64) {
	steps := *d
	to, same := slices.BinarySearchFunc(steps, order, func(s deadlineStep, order int64) int { return cmp.Compare(s.order, order) })
	if to < len(steps) && steps[to].millis <= millis {
		return
	}
	from := to
	for from > 0 && steps[from-1].millis >= millis {
		from--
	}
	if same {
		to++
	}
	*d = slices.Replace(steps, from, to, deadlineStep{order, millis})
}

// firstFrom forgets the numbers below that of the line's first member, and returns the earliest deadline of the rest.
func (d *deadlines) firstFrom(order int64) int64 {
	for len(*d) > 1 && (*d)[0].order < order {
		*d = (*d)[1:]
	}
	return (*d)[0].millis
}
