package control

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store/kv"
)

// Restoration asks for the flow to be made as it once was, whoever has changed it since.
// That is a new edit, which can be undone.
type Restoration struct {
	User string
	// Edit is the last edit to keep. 0 is the empty flow that the node began with.
	Edit uint64
	// GroupID, if set, limits it to a group and all that lies in it, or did then.
	GroupID string
	// RunStates also starts, stops, enables and disables components as they were. Without
	// it those that exist keep their state, and those that come back are not started.
	RunStates bool
	DryRun    bool
}

// EditAt returns the number of the last record that is not later than a time.
func (c *Control) EditAt(t time.Time) (number uint64, err error) {
	err = c.opts.KV.View(func(tx kv.Reader) error {
		next, err := firstAfter(tx, recordsTable, t)
		number = next - 1
		if first, _ := span(tx, recordsTable); err == nil && next == first && first > 1 {
			return refusal.Conflict.Errorf("the history does not reach back to %s", t.Format(time.RFC3339))
		}
		return err
	})
	return number, err
}

// Restore makes the flow, or a group, as it was after an edit.
func (c *Control) Restore(ctx context.Context, r Restoration) (Rollback, error) {
	p := &past{Control: c, read: r.Edit, stored: map[string]json.RawMessage{}}
	// Nearly all is read before the door, so that no edit waits for it.
	if err := p.catchUp(); err != nil {
		return Rollback{}, err
	}
	summary := fmt.Sprintf("Restore the flow to edit %d", r.Edit)
	if r.GroupID != "" {
		summary = fmt.Sprintf("Restore a group to edit %d", r.Edit)
	}
	return c.rollBack(ctx, Edit{User: r.User, Summary: summary, DryRun: r.DryRun, Change: func(s *Snapshot) (*flow.Document, error) {
		then, err := p.document(s.Document)
		if err != nil {
			return nil, err
		}
		return r.apply(s.Document, then)
	}})
}

// past is what the components that have changed since some edit were before that.
type past struct {
	*Control
	// read is the last record that stored accounts for.
	read   uint64
	stored map[string]json.RawMessage
}

func (p *past) catchUp() error {
	var first, last uint64
	err := p.opts.KV.View(func(tx kv.Reader) error {
		first, last = span(tx, recordsTable)
		return nil
	})
	switch {
	case err != nil:
		return err
	case p.read > last:
		return noRecord(p.read)
	case p.read+1 < first:
		return refusal.Conflict.Errorf("the history reaches back only to edit %d", first-1)
	}
	for ; p.read < last; p.read++ {
		r, err := p.Record(p.read + 1)
		if err != nil {
			return err
		}
		if _, known := p.stored[r.Subject]; known && r.Components == 1 {
			continue
		}
		for e, err := range p.Entries(r) {
			if err != nil {
				return err
			}
			if _, known := p.stored[e.ID]; !known {
				p.stored[e.ID] = e.Before
			}
		}
	}
	return nil
}

func (p *past) document(now *flow.Document) (*flow.Document, error) {
	if err := p.catchUp(); err != nil {
		return nil, err
	}
	for id, data := range p.stored {
		switch c, err := p.codec.decode(data); {
		case err != nil:
			return nil, err
		case c == nil:
			now = now.Without(id)
		default:
			now = now.With(c)
		}
	}
	return now, nil
}

func (r Restoration) apply(now, then *flow.Document) (*flow.Document, error) {
	if r.GroupID != "" && then.Group(r.GroupID) == nil {
		return nil, refusal.NotFound.Errorf("there was no group with the id %s after edit %d", r.GroupID, r.Edit)
	}
	doc := now
	for is, was := range flow.Replaced(now, then) {
		switch {
		case !r.covers(now, is) && !r.covers(then, was):
		case was == nil:
			doc = doc.Without(is.Info().ID)
		default:
			doc = doc.With(r.adapted(now, then, is, was))
		}
	}
	return doc, nil
}

func (r Restoration) covers(doc *flow.Document, c flow.Component) bool {
	if c == nil || r.GroupID == "" {
		return c != nil
	}
	groupID := c.Info().GroupID
	if remote, ok := doc.Get(groupID).(*flow.RemoteGroup); ok {
		groupID = remote.GroupID
	}
	return c.Info().ID == r.GroupID || doc.Within(groupID, r.GroupID)
}

// adapted fits a component of the past into what is not restored.
func (r Restoration) adapted(now, then *flow.Document, is, was flow.Component) flow.Component {
	if g, ok := was.(*flow.Group); ok && r.GroupID != "" {
		g = flow.Copy(g)
		if context := then.Context(g.ParameterContext); context != nil && now.Get(context.ID) != nil {
			g.ParameterContext = now.Get(context.ID).Info().Name
		}
		if g.ID == r.GroupID && is != nil {
			g.GroupID, g.Position = is.Info().GroupID, is.Info().Position
		}
		was = g
	}
	switch {
	case r.RunStates:
	case is != nil && is.Kind() == was.Kind():
		return flow.WithState(was, flow.StateOf(is))
	case flow.StateOf(was) == flow.Running && was.Kind() != flow.KindService:
		return flow.WithState(was, flow.Enabled)
	}
	return was
}
