package control

import (
	"context"
	"fmt"
	"strings"
	"time"

	"runnel.example/runnel/component"
)

// The keys of the state. A group's is its value after groupPrefix.
const settingsKey, ungroupedKey, groupPrefix = "settings", "ungrouped", "group."

// groupsPerTick bounds what one batch does for groups whose time has come.
const groupsPerTick = 1024

// throttle is a running ControlRate. State is a copy of its windows, for the next start.
// They are not put back when a batch is rolled back, which only makes for less passing.
type throttle struct {
	rateSettings
	spec              *component.Spec
	rate              rate
	success, exceeded *component.Relationship

	// settings is what the counts in the state must have been made under.
	settings string

	loaded bool
	groups map[string]*rateGroup
	agenda agenda[*rateGroup]
	// closedUntil pauses all input, when there is one group. That leaves its queue an ordinary one.
	closedUntil time.Time
	touched     []*rateGroup
}

// rateGroup is the FlowFiles that share a limit. It is due when its line may move, or else when it can be forgotten.
type rateGroup struct {
	appointment[*rateGroup]
	window
	key  string
	line component.Line // nil until one waits
	// stride is how many to call from the line. Their cost is unknown until they come, so it
	// doubles while they all pass.
	stride int
	// Of the batch:
	isTouched, passed, refused bool
}

func (g *rateGroup) waiting() int {
	if g.line == nil {
		return 0
	}
	return g.line.Len()
}

func (t *throttle) group(key string) *rateGroup {
	g := t.groups[key]
	if g == nil {
		g = &rateGroup{key: key, stride: 1}
		g.group, t.groups[key] = g, g
	}
	return g
}

func (t *throttle) groupOf(f component.FlowFile) *rateGroup {
	if t.grouping.IsSet() {
		if value, ok := f.Attr(t.grouping.Get()); ok {
			return t.group(groupPrefix + value)
		}
	}
	return t.group(ungroupedKey)
}

func (t *throttle) describeSettings() string {
	return fmt.Sprintf("%d bytes, %d of %q in %s, by %q", t.rate.limit.bytes, t.rate.limit.count, t.measured.Get(), t.rate.period, t.grouping.Get())
}

// load takes up the stored counts, or drops those that were made under other settings.
// It looks in every batch, since the one that dropped them may have been rolled back.
func (t *throttle) load(state component.State) {
	if stored, _ := state.Get(settingsKey); stored != t.settings {
		for key := range state.All() {
			state.Delete(key)
		}
	} else if !t.loaded {
		for key, value := range state.All() {
			if key != settingsKey {
				g := t.group(strings.Clone(key))
				g.window = parseWindow(value)
				t.plan(g, 0)
			}
		}
	}
	t.loaded = true
}

func (t *throttle) deliver(_ context.Context, batch []component.Parcel) error {
	state, now := batch[0].Session().State(component.Local), time.Now().UnixNano()
	t.load(state)
	for i := range batch {
		p := &batch[i]
		var cost amount
		if cost, p.Err = t.costOf(p); p.Err == nil {
			p.Route = t.route(p, now, cost)
		}
	}
	if _, ok := state.Get(settingsKey); !ok {
		state.Set(settingsKey, t.settings)
	}
	for _, g := range t.touched {
		if g.passed {
			state.Set(g.key, g.String())
		}
		if batch[0].Called && g.refused {
			g.stride = max(g.stride/4, 1)
		} else if batch[0].Called {
			g.stride = min(2*g.stride, groupsPerTick)
		}
		g.isTouched, g.passed, g.refused = false, false, false
		t.plan(g, now)
	}
	clear(t.touched)
	t.touched = t.touched[:0]
	return nil
}

func (t *throttle) route(p *component.Parcel, now int64, cost amount) *component.Relationship {
	g := t.groupOf(p)
	if !g.isTouched {
		g.isTouched, t.touched = true, append(t.touched, g)
	}
	passes := (p.Called || g.waiting() == 0) && g.admit(t.rate, now, cost)
	g.passed, g.refused = g.passed || passes, !passes
	routes := t.strategy.Get() == routeExcess
	if routes {
		p.Report(component.Event{Type: component.Route})
	}
	switch {
	case passes:
		return t.success
	case routes:
		return t.exceeded
	case !t.grouping.IsSet():
		t.closedUntil = time.Unix(0, g.opens)
		return component.Requeue
	case g.line == nil:
		g.line = t.spec.NewLine(true)
	}
	return g.line.Hold(p.FlowFile)
}

func (t *throttle) plan(g *rateGroup, now int64) {
	due := g.clearAt()
	if g.waiting() > 0 {
		due = max(g.opens, now) // behind the groups that were due before
	}
	t.agenda.set(&g.appointment, time.Unix(0, due))
}

// attend is the AfterBatch hook. It calls from the lines that may move, and forgets idle groups.
func (t *throttle) attend(_ context.Context, tick component.Tick) (time.Time, error) {
	var served []*rateGroup
	err := tick.Do(func(session component.Session) error {
		state, room := session.State(component.Local), tick.Room
		t.load(state)
		for n := 0; n < groupsPerTick && room > 0; n++ {
			g, ok := t.agenda.takeDue(tick.Now)
			if !ok {
				break
			}
			if g.waiting() == 0 && g.clearAt() <= tick.Now.UnixNano() {
				delete(t.groups, g.key)
				state.Delete(g.key)
				continue
			}
			if g.waiting() == 0 { // they have expired
				t.plan(g, tick.Now.UnixNano())
				continue
			}
			called := min(g.stride, g.waiting(), room)
			served, room = append(served, g), room-called
			if err := g.line.Call(called); err != nil {
				return err
			}
		}
		return nil
	})
	// What was called is yet to be delivered, so its group must be looked at again.
	for _, g := range served {
		t.agenda.set(&g.appointment, tick.Now)
	}
	return t.agenda.next(), err
}
