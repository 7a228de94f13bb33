package control

import (
	"context"

	"runnel.example/runnel/internal/store/kv"
)

// Operation is an act that leaves the document alone, such as emptying a queue.
type Operation struct {
	User string
	// Name is what the history calls it, such as "Clear State", and Summary the whole sentence.
	Name, Summary string
	// Access is the right that it needs. Its ID is what the operation acts on.
	Access Access
	// Claims are as in an [Edit].
	Claims map[string]Claim
	// Begin, if set, runs while no edit can, so what it checks holds while it acts.
	// It must be quick: long work follows once Operate has returned.
	Begin func(*Snapshot) error
}

// Operate authorizes an operation, begins it and records it.
func (c *Control) Operate(ctx context.Context, op Operation) (*Snapshot, error) {
	if err := c.enter(ctx); err != nil {
		return nil, err
	}
	defer c.leave()
	s := c.Snapshot()
	if err := c.Allow(s, op.User, op.Access); err != nil {
		return nil, err
	}
	if err := c.checkClaims(s, op.User, op.Claims); err != nil {
		return nil, err
	}
	if op.Begin != nil {
		if err := op.Begin(s); err != nil {
			return nil, err
		}
	}
	if len(op.Claims) > 0 {
		s = c.publish(op.User, s.Plan, raised(s, s.Document, Edit{User: op.User, Claims: op.Claims}))
	}
	r := &Record{User: op.User, Summary: op.Summary, Operation: op.Name, Subject: op.Access.ID}
	actions := []Action{actionOn(s.Document, op.Access.ID, op.Name)}
	// It has begun, so it must not be reported as failed. Emptying a queue also has to work on a full disk.
	if err := c.opts.KV.Update(func(w kv.Writer) error { return c.appendRecord(w, r, nil, actions) }); err != nil {
		c.opts.Log.Error("an operation is missing from the history", "user", op.User, "operation", op.Summary, "error", err)
	}
	return s, nil
}
