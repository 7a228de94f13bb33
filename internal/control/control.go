// Package control is the one door to a running flow. Every edit, whoever makes it, is
// a function from one document to the next, and passes the same steps (edit.go):
//
//	check revisions -> diff -> authorize the diff -> stop what it touches ->
//	check queues -> persist, with its audit record -> start again
//
// Readers take a [Snapshot] and no lock.
package control

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/secret"
	"runnel.example/runnel/internal/store/kv"
	"runnel.example/runnel/internal/treap"
)

// System is the user of what Runnel does by itself. No account can have this name.
const System = "(runnel)"

// Options set up a [Control].
type Options struct {
	KV      kv.Store
	Keys    *secret.Keys
	Engine  *engine.Engine
	Catalog *plan.Catalog
	// Authorizer may be nil, which gives every user every right.
	Authorizer Authorizer
	Log        *slog.Logger
	// AssetDir is where the files are that parameters name.
	AssetDir string
	History  HistoryLimits
}

// Control owns a node's flow document. It is safe for concurrent use.
type Control struct {
	opts  Options
	codec codec

	// door holds a token for the length of an edit. Unlike a mutex, it can be given up on.
	door    chan struct{}
	current atomic.Pointer[Snapshot]
	// unsure is the ids of the components whose last write failed. The door guards it.
	unsure map[string]bool

	close      context.CancelFunc
	background sync.WaitGroup
}

// Snapshot is the flow at one moment. It is immutable.
type Snapshot struct {
	*plan.Plan
	// Editor is the user whose edit led to it, if one did.
	Editor     string
	revisions  treap.Map[Revision]
	superseded chan struct{}
}

// Revision counts a component's edits since the node started, as NiFi's does.
type Revision struct {
	Version int64
	// ClientID and User made the last one.
	ClientID, User string
}

// Revision returns that of a component, or of anything else that an edit has claimed.
func (s *Snapshot) Revision(id string) Revision { return s.revisions.Get(id) }

// Superseded is closed once there is a later snapshot. [plan.Plan.Replanned] tells
// what differs, so a watcher that falls behind misses nothing and needs no buffer.
func (s *Snapshot) Superseded() <-chan struct{} { return s.superseded }

// Open loads the stored flow, or makes an empty one, and starts what was running.
func Open(opts Options) (*Control, error) {
	opts.Log = cmp.Or(opts.Log, slog.New(slog.DiscardHandler))
	c := &Control{opts: opts, codec: codec{opts.Keys, opts.AssetDir}, door: make(chan struct{}, 1), unsure: map[string]bool{}}
	stored, err := c.load()
	if err != nil {
		return nil, err
	}
	doc, summary := stored, "Recovered queues"
	if doc == nil {
		root := flow.NewGroup(nil)
		root.ID, root.Name, root.Position = uuid.NewString(), "NiFi Flow", &flow.Point{}
		doc = flow.New(root)
	}
	p := plan.New(doc, opts.Catalog)
	p = p.Next(c.withOrphanQueues(doc, opts.Engine.Orphans(p)))
	_, err = opts.Engine.Change(context.Background(), p, func() error {
		if stored == nil {
			if err := c.initialize(doc.Root()); err != nil {
				return err
			}
		}
		return c.persist(doc, p.Document, &Record{User: System, Summary: summary})
	})
	if err != nil {
		return nil, err
	}
	c.current.Store(&Snapshot{Plan: p, superseded: make(chan struct{})})
	ctx, cancel := context.WithCancel(context.Background())
	c.close = cancel
	c.background.Go(func() { c.recheckInvalid(ctx) })
	return c, nil
}

// Close waits for the edit in progress, and lets no other begin. It leaves the engine running.
func (c *Control) Close() {
	c.close()
	c.background.Wait()
	c.door <- struct{}{}
}

// Snapshot returns the flow as it is now.
func (c *Control) Snapshot() *Snapshot { return c.current.Load() }

func (c *Control) publish(user string, p *plan.Plan, revisions treap.Map[Revision]) *Snapshot {
	s := &Snapshot{Plan: p, Editor: user, revisions: revisions, superseded: make(chan struct{})}
	close(c.current.Swap(s).superseded)
	return s
}

// withOrphanQueues gives stranded data a connection between two funnels, where it
// can be seen, looked into and led back into the flow.
func (c *Control) withOrphanQueues(doc *flow.Document, orphans []engine.Orphan) *flow.Document {
	const rowHeight, width = 150, 500
	root := doc.Root()
	for i, o := range orphans {
		funnel := func(x float64) *flow.Funnel {
			return &flow.Funnel{Meta: flow.Meta{ID: uuid.NewString(), GroupID: root.ID, Position: &flow.Point{X: x, Y: float64(-rowHeight * (i + 1))}}}
		}
		from, to, queue := funnel(0), funnel(width), flow.NewConnection(root)
		queue.ID, queue.Name, queue.SourceID, queue.DestinationID = o.ID, "Recovered: "+cmp.Or(o.Path, o.ID), from.ID, to.ID
		queue.Expiration = "0 sec"
		doc = doc.With(from, to, queue)
		c.opts.Log.Warn("the flow had no connection for queued data, so one was added to the root group", "connection", queue.Name, "flowfiles", o.Size.Count)
	}
	return doc
}
