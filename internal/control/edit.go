package control

import (
	"context"
	"errors"
	"fmt"
	"time"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/treap"
)

const (
	// stopLimit is how long the ends of a connection get to stop before its removal is refused.
	stopLimit = 5 * time.Second
	// settleLimit is how long an edit waits, after it is made, for components to stop
	// and start. Most do at once, and their callers then see the final state.
	settleLimit = time.Second
)

// Edit is one change to the flow.
type Edit struct {
	User string
	// Summary says what it does, for the history: `Configure processor "GetFile"`.
	Summary string
	// Claims are the revisions that the caller last saw, by id. Each must still be
	// current, and each is raised whether or not its component changes.
	Claims map[string]Claim
	// OnlyClaimed leaves other revisions alone, for an edit that to NiFi's clients changes nothing else.
	OnlyClaimed bool
	// Change returns the next document. No other edit runs meanwhile, so it must be
	// quick, and what it checks still holds when the edit is made.
	Change func(*Snapshot) (*flow.Document, error)
	// Verify, if set, can refuse the edit for what it would lead to.
	Verify func(before *Snapshot, after *plan.Plan) error
	// Recheck names components to validate anew, though the edit may leave them alone.
	Recheck []string
	// DryRun stops short of any effect, and returns the snapshot that would result.
	DryRun bool
	// Reverts is the record that the edit takes back, if any.
	Reverts uint64
}

// Claim is a revision as a client quotes it.
type Claim struct {
	Version  int64
	ClientID string
}

// matches follows NiFi, where the last writer may go on without the new version.
func (c Claim) matches(r Revision) bool {
	return c.Version == r.Version || c.ClientID != "" && c.ClientID == r.ClientID
}

// Result is the flow on both sides of an edit.
type Result struct {
	Before, After *Snapshot
	// Number is the edit's in the history, or 0 if nothing was recorded.
	Number uint64
}

// Edit makes an edit durable and runs it. If it fails, nothing has changed.
func (c *Control) Edit(ctx context.Context, e Edit) (Result, error) {
	result, settling, err := c.pass(ctx, e)
	Settle(ctx, settling)
	return result, err
}

// Settle gives components a moment to stop and start.
func Settle(ctx context.Context, settling engine.Settling) {
	if len(settling) > 0 {
		ctx, cancel := context.WithTimeout(ctx, settleLimit)
		defer cancel()
		settling.Wait(ctx)
	}
}

func (c *Control) enter(ctx context.Context) error {
	select {
	case c.door <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (c *Control) leave() { <-c.door }

func (c *Control) pass(ctx context.Context, e Edit) (Result, engine.Settling, error) {
	if err := c.enter(ctx); err != nil {
		return Result{}, nil, err
	}
	defer c.leave()
	before := c.Snapshot()
	after, err := c.review(before, e)
	if err != nil {
		return Result{}, nil, err
	}
	revisions := raised(before, after.Document, e)
	if e.DryRun {
		return Result{Before: before, After: &Snapshot{Plan: after, revisions: revisions}}, nil, asRefusal(c.opts.Engine.CheckDrained(after))
	}
	ctx, cancel := context.WithTimeout(ctx, stopLimit)
	defer cancel()
	record := &Record{User: e.User, Summary: e.Summary, Reverts: e.Reverts}
	settling, err := c.opts.Engine.Change(ctx, after, func() error { return c.persist(before.Document, after.Document, record) })
	if err != nil {
		return Result{}, nil, asRefusal(err)
	}
	return Result{before, c.publish(e.User, after, revisions), record.Number}, settling, nil
}

// review takes an edit as far as it can go without any effect.
func (c *Control) review(before *Snapshot, e Edit) (*plan.Plan, error) {
	if err := c.checkClaims(before, e.User, e.Claims); err != nil {
		return nil, err
	}
	doc, err := e.Change(before)
	if err != nil {
		return nil, err
	}
	if doc.Root().ID != before.Document.Root().ID {
		return nil, errors.New("an edit cannot replace the root group")
	}
	doc = c.tidied(before.Document, doc)
	if problems := doc.CheckSince(before.Document); len(problems) > 0 {
		return nil, refusal.Conflict.Wrap(problems)
	}
	after := before.Next(doc, e.Recheck...)
	if err := c.authorize(e, before.Plan, after); err != nil {
		return nil, err
	}
	if e.Verify != nil {
		err = e.Verify(before, after)
	}
	return after, err
}

// tidied conceals the secrets that an edit brought, fills in the paths of assets, and
// takes back what it replaced by an equal.
func (c *Control) tidied(before, after *flow.Document) *flow.Document {
	var changed []flow.Component
	for was, is := range flow.Replaced(before, after) {
		if is == nil {
			continue
		}
		if concealed := flow.WithAssetPaths(flow.Conceal(is, c.opts.Catalog), c.opts.AssetDir); same(was, concealed) {
			changed = append(changed, was)
		} else if concealed != is {
			changed = append(changed, concealed)
		}
	}
	return after.With(changed...)
}

func (c *Control) checkClaims(s *Snapshot, user string, claims map[string]Claim) error {
	for id, claim := range claims {
		if !claim.matches(s.Revision(id)) {
			what := id
			if claimed := s.Document.Get(id); claimed != nil && c.Allows(s, user, Component.Read(id)) {
				what = s.Document.Describe(claimed)
			}
			if claim.Version < 0 {
				return refusal.Invalid.Errorf("the request has no version, and so not the most up-to-date revision of %s, which is at version %d", what, s.Revision(id).Version)
			}
			// Clients recognise a stale revision by these words.
			return refusal.Invalid.Errorf("version %d is not the most up-to-date revision of %s, which is at version %d; read it again",
				claim.Version, what, s.Revision(id).Version)
		}
	}
	return nil
}

// raised returns the revisions after an edit. What it adds unclaimed stays at version 0, as in NiFi.
func raised(before *Snapshot, after *flow.Document, e Edit) treap.Map[Revision] {
	revisions := map[string]Revision{}
	raise := func(id, clientID string) {
		revisions[id] = Revision{Version: before.Revision(id).Version + 1, ClientID: clientID, User: e.User}
	}
	for was, is := range flow.Replaced(before.Document, after) {
		switch {
		case was == nil || e.OnlyClaimed:
		case is != nil && flow.EqualButForState(was, is):
			// Its last writer may go on after its group is started or stopped.
			raise(was.Info().ID, before.Revision(was.Info().ID).ClientID)
		default:
			raise(was.Info().ID, "")
		}
	}
	for id, claim := range e.Claims {
		raise(id, claim.ClientID)
	}
	return before.revisions.WithAll(revisions)
}

func asRefusal(err error) error {
	switch {
	case errors.Is(err, engine.ErrOrphans):
		return refusal.Conflict.Errorf("the change would drop queued data, so let it drain or empty it first: %w", err)
	case errors.Is(err, engine.ErrBusy):
		return refusal.Conflict.Errorf("%w, and must stop for this change; try again, or stop and terminate it", err)
	case errors.Is(err, store.ErrQueueNotEmpty):
		return refusal.Conflict.Wrap(err)
	case err != nil:
		return fmt.Errorf("the change could not be stored: %w", err)
	}
	return nil
}

// Unchanged is the Change of an edit that only claims or rechecks.
func Unchanged(s *Snapshot) (*flow.Document, error) { return s.Document, nil }
