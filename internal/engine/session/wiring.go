package session

import (
	"log/slog"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/journal"
)

// Outlet is a connection as its source sees it.
type Outlet struct {
	Queue *store.Queue
	// Limit is where back pressure starts. A zero field is off.
	Limit store.Size
}

// Unlimited is the room of a connection without back pressure.
var Unlimited = store.Size{Count: math.MaxInt64, Bytes: math.MaxInt64}

// Room is how much more the connection takes before it is full. What mergers
// hold does not count.
func (o Outlet) Room() store.Size {
	all, held := o.Queue.Size()
	room := o.Limit.Minus(all.Minus(held))
	if o.Limit.Count <= 0 {
		room.Count = Unlimited.Count
	}
	if o.Limit.Bytes <= 0 {
		room.Bytes = Unlimited.Bytes
	}
	return room
}

// Full reports whether there is no room.
func Full(room store.Size) bool { return room.Count <= 0 || room.Bytes <= 0 }

// Route is where a relationship leads. With no outlets, it ends the flow.
type Route struct {
	Name    string
	Outlets []Outlet
	Retried bool
	// Loops means that it leads back to the same processor.
	Loops bool
}

// HasRoom reports whether none of the route's connections is full.
func (r *Route) HasRoom() bool { return r.hasRoomAfter(store.Size{}) }

func (r *Route) hasRoomAfter(sent store.Size) bool {
	for _, outlet := range r.Outlets {
		if Full(outlet.Room().Minus(sent)) {
			return false
		}
	}
	return true
}

// Retry is how a processor retries the relationships that are marked for it.
type Retry struct {
	Count int
	// Yields makes the processor wait between attempts, instead of the FlowFile.
	Yields     bool
	MaxBackoff time.Duration
}

// Wiring is what all sessions of one running component share.
type Wiring struct {
	Store *store.Store
	Actor *store.Actor
	// Routes is by [component.Relationship.Index].
	Routes         []Route
	Failure        *component.Relationship
	Penalty, Yield time.Duration
	Retry          Retry
	Stateful       *component.StateDoc
	// Scrub hides the component's secrets in a message.
	Scrub func(string) string
	Log   *slog.Logger
	// Committed is told what each commit did.
	Committed func(*Totals)
	// Admit, if set, is told the bytes of attributes of each FlowFile that a processor
	// sends on. Its error ends the batch.
	Admit func(attributeBytes int) error
	// Pending, if set, is told of commits that are not acknowledged yet.
	Pending *Pending
	// KeepsLoopers leaves a FlowFile that has failed here very often in its queue,
	// so that a run until idle can end.
	KeepsLoopers bool
	// Deferred, in a stateless group, keeps state and acknowledgements until the
	// group's run has succeeded.
	Deferred *Deferred
	// Abandoned is set once the flow has gone on without the component, which may then commit no more.
	Abandoned atomic.Bool

	stateLock sync.Mutex
	failures  failureCounts
}

// A FlowFile that fails at one processor this often is going round a loop.
const loopingFailures = 100

// failureCounts is how often the FlowFiles that failed lately have done so.
type failureCounts struct {
	mu     sync.Mutex
	counts map[uint64]uint8
}

// looping counts one more failure of a FlowFile.
func (c *failureCounts) looping(id uint64) bool {
	const remembered = 1 << 16
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.counts == nil || len(c.counts) >= remembered {
		c.counts = map[uint64]uint8{}
	}
	c.counts[id] = min(c.counts[id]+1, loopingFailures)
	return c.counts[id] == loopingFailures
}

// Totals is what some units of work did.
type Totals struct {
	In store.Size
	// Out is by route.
	Out      []store.Size
	Expired  int64
	Failed   int64
	Retried  int64
	Counters map[string]int64
	Gauges   map[string]float64
	// Read and Written are bytes of content.
	Read, Written int64
	Movement
}

// Movement is where FlowFiles came from and went.
type Movement struct {
	// Queued is what went to connections, once for each, and Removed what left the flow.
	Queued  store.Size
	Removed int64
	// LineageMillis sums the ages of both.
	LineageMillis int64
	// Received and Sent follow the events that the processor reported.
	Received, Sent store.Size
}

func (m *Movement) add(other *Movement) {
	m.Queued, m.Received, m.Sent = m.Queued.Plus(other.Queued), m.Received.Plus(other.Received), m.Sent.Plus(other.Sent)
	m.Removed, m.LineageMillis = m.Removed+other.Removed, m.LineageMillis+other.LineageMillis
}

// depart counts a FlowFile that goes to some connections, or to none.
func (m *Movement) depart(size, copies int64, age time.Duration) {
	if m.Queued = m.Queued.Plus(store.Size{Count: copies, Bytes: copies * size}); copies == 0 {
		m.Removed++
	}
	m.LineageMillis += max(copies, 1) * max(age.Milliseconds(), 0)
}

func (m *Movement) exchange(size int64, events []journal.Event) {
	for i := range events {
		switch component.EventType(events[i].Type) {
		case component.Receive, component.Fetch:
			m.Received.Add(size)
		case component.Send, component.Upload:
			m.Sent.Add(size)
		}
	}
}

func (t *Totals) reset() {
	clear(t.Out)
	clear(t.Counters)
	clear(t.Gauges)
	*t = Totals{Out: t.Out, Counters: t.Counters, Gauges: t.Gauges}
}
