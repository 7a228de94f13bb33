package monitor

import (
	"log/slog"
	"sync"
	"time"

	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store"
)

const (
	// FramePause is the time between frames.
	FramePause = time.Second
	// MaxWatchers is how many can watch a node at once.
	MaxWatchers = 256
)

// Frame is the whole flow at one instant. It is immutable, and all watchers share it. So
// a watcher needs no buffer: one that falls behind skips frames, and takes from the next
// what has changed since its last.
type Frame struct {
	Number   uint64
	Time     time.Time
	Snapshot *control.Snapshot
	// Items has each group after its members.
	Items []*Item
}

// Item is one component in a frame.
type Item struct {
	// Since is the number of the first frame in which it looked like this.
	Since uint64
	Look
	total engine.Figures
}

// Look is all that an item shows.
type Look struct {
	Component flow.Component
	Recent    engine.Figures
	// Step is what it did in the time Over, which ended with the frame.
	Step engine.Figures
	Over time.Duration

	Queued, Held store.Size
	PercentFull  int64
	// Bottleneck is also set on each group around one.
	Bottleneck bool

	RunStatus         RunStatus
	Phase             engine.Phase
	Failure           string
	Obstacle          engine.Obstacle
	Active, Abandoned int
	Members           Members
	// Bulletins counts what the board shows of it, or of all in a group. Worst is their highest level.
	Bulletins int
	Worst     slog.Level
}

func (l *Look) addBulletins(count int, worst slog.Level) {
	if count > 0 && (l.Bulletins == 0 || worst > l.Worst) {
		l.Worst = worst
	}
	l.Bulletins += count
}

// live makes frames when watchers ask for them, and holds none while there is no watcher.
type live struct {
	mu       sync.Mutex
	watchers int
	frame    *Frame
	items    map[string]*Item
	// bottlenecks outlasts the watchers, so that a client that reconnects sees the same marks.
	bottlenecks bottlenecks
}

// Watch admits a watcher, who may then call [Monitor.Frame] and must leave.
func (m *Monitor) Watch() (leave func(), err error) {
	l := &m.live
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.watchers == MaxWatchers {
		return nil, refusal.TooMany.Errorf("%d event streams are open, which is the limit", MaxWatchers)
	}
	l.watchers++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.watchers--; l.watchers == 0 {
			l.frame, l.items = nil, nil
		}
	}, nil
}

// Frame returns one that is less than [FramePause] old.
func (m *Monitor) Frame() *Frame {
	l := &m.live
	l.mu.Lock()
	defer l.mu.Unlock()
	now, last := time.Now(), l.frame
	if last == nil {
		last, l.items = &Frame{}, map[string]*Item{}
	} else if now.Sub(last.Time) < FramePause {
		return last
	}
	f := framer{
		Monitor: m, last: last, groups: map[string]*Look{},
		next: &Frame{Number: last.Number + 1, Time: now, Snapshot: m.opts.Control.Snapshot(), Items: make([]*Item, 0, len(last.Items))},
	}
	p := f.next.Snapshot.Plan
	m.Walk(p, p.Document.Root(), f.add)
	for s := range flow.In[*flow.Service](p.Document, "") {
		m.Walk(p, s, f.add)
	}
	if last.Snapshot != nil {
		for was, is := range flow.Replaced(last.Snapshot.Document, p.Document) {
			if is == nil {
				delete(l.items, was.Info().ID)
			}
		}
	}
	f.mark(l.bottlenecks.find(now, p.Document, f.next.Items, l.items))
	l.frame = f.next
	return l.frame
}

type framer struct {
	*Monitor
	last, next *Frame
	// groups sums the bulletins of each group's members.
	groups map[string]*Look
}

func (f *framer) add(r *Reading) {
	meta, kind := r.Component.Info(), r.Component.Kind()
	if kind == flow.KindLabel || kind == flow.KindRemoteGroup {
		return
	}
	item, total := f.live.items[meta.ID], r.Total
	// A member's total gives way to its step, so that a group's is the sum of their steps
	// and does not jump when one of them is moved.
	switch {
	case kind == flow.KindGroup:
		total = engine.Figures{}
	case item == nil:
		r.Total = engine.Figures{}
	default:
		r.Total.Subtract(&item.total)
	}
	look := f.look(r)
	if look.Bottleneck = item != nil && item.Bottleneck; item == nil || item.Look != look || item.total != total {
		item = &Item{Since: f.next.Number, Look: look, total: total}
		f.live.items[meta.ID] = item
	}
	f.next.Items = append(f.next.Items, item)
	if item.Bulletins > 0 {
		if f.groups[meta.GroupID] == nil {
			f.groups[meta.GroupID] = &Look{}
		}
		f.groups[meta.GroupID].addBulletins(item.Bulletins, item.Worst)
	}
}

// mark replaces the items that have become bottlenecks, or ceased to be.
func (f *framer) mark(bottlenecks map[string]bool) {
	for i, item := range f.next.Items {
		if id := item.Component.Info().ID; item.Bottleneck != bottlenecks[id] {
			changed := *item
			changed.Since, changed.Bottleneck = f.next.Number, bottlenecks[id]
			f.next.Items[i], f.live.items[id] = &changed, &changed
		}
	}
}

func (f *framer) look(r *Reading) Look {
	id := r.Component.Info().ID
	l := Look{
		Component: r.Component, Recent: r.Recent, Step: r.Total, Queued: r.Queued, Held: r.Held, PercentFull: r.PercentFull,
		RunStatus: r.RunStatus, Phase: r.Phase, Active: r.Active, Abandoned: r.Abandoned, Members: r.Members,
	}
	if l.Step != (engine.Figures{}) {
		l.Over = f.next.Time.Sub(f.last.Time)
	}
	if r.Failure != nil {
		l.Failure = r.Failure.Error()
	}
	if r.Phase == engine.Running {
		l.Obstacle = f.opts.Engine.Obstacle(id)
	}
	if within := f.groups[id]; within != nil {
		l.addBulletins(within.Bulletins, within.Worst)
	}
	for _, b := range f.Board.Of(id) {
		l.addBulletins(1, b.Level)
	}
	return l
}
