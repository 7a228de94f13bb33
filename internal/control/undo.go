package control

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// Reversal asks for an edit to be taken back. That is a new edit, so it is authorized
// and recorded like any other, and a redo is only the reversal of an undo.
type Reversal struct {
	User string
	// Redo takes back an undo.
	Redo bool
	// Number names the edit, whoever made it. If it is 0, it is the user's latest.
	Number uint64
	DryRun bool
}

// Rollback is the result of an undo, a redo or a restore, and what that does to running components.
type Rollback struct {
	Result
	engine.Forecast
}

func (c *Control) rollBack(ctx context.Context, e Edit) (out Rollback, err error) {
	verify := e.Verify
	e.Verify = func(before *Snapshot, after *plan.Plan) error {
		if out.Forecast = c.opts.Engine.Forecast(after); verify == nil {
			return nil
		}
		return verify(before, after)
	}
	out.Result, err = c.Edit(ctx, e)
	return out, err
}

var errOvertaken = errors.New("another call took the edit back first")

// Revert takes back an edit, and returns its record. That may come with an error, if the
// edit was found and could not be taken back.
func (c *Control) Revert(ctx context.Context, rev Reversal) (*Record, Rollback, error) {
	for {
		target, err := c.target(rev)
		if err != nil {
			return nil, Rollback{}, err
		}
		u := &undoing{Control: c, target: target, verb: "Undo"}
		if rev.Redo {
			u.verb = "Redo"
		}
		// The entries are read first, so that no edit waits for that.
		if err := u.read(rev.User); err != nil {
			return nil, Rollback{}, err
		}
		result, err := c.rollBack(ctx, Edit{
			User: rev.User, Summary: u.verb + ": " + target.Original(), Reverts: target.Number, DryRun: rev.DryRun,
			Change: u.change, Verify: u.verify,
		})
		if !errors.Is(err, errOvertaken) {
			return target, result, err
		}
	}
}

// Original is the summary of the edit that an undo or a redo goes back to.
func (r *Record) Original() string {
	if r.Reverts == 0 {
		return r.Summary
	}
	_, summary, _ := strings.Cut(r.Summary, ": ")
	return summary
}

func (c *Control) target(rev Reversal) (*Record, error) {
	if rev.Number > 0 {
		return c.namedTarget(rev)
	}
	for r, err := range c.History(rev.User, 0) {
		switch {
		case err != nil:
			return nil, err
		case r.Operation != "":
		case r.Undo == rev.Redo && r.RevertedBy == 0:
			return r, nil
		case rev.Redo && r.Reverts == 0:
			return nil, refusal.Conflict.Errorf("there is nothing to redo since your latest edit")
		}
	}
	if rev.Redo {
		return nil, refusal.Conflict.Errorf("there is nothing to redo")
	}
	return nil, refusal.Conflict.Errorf("there is nothing to undo")
}

func (c *Control) namedTarget(rev Reversal) (*Record, error) {
	r, err := c.Record(rev.Number)
	switch {
	case err != nil:
		return nil, err
	case r.Operation != "":
		return nil, refusal.Conflict.Errorf("number %d is not a change to the flow (%s), and cannot be taken back", r.Number, r.Operation)
	case r.RevertedBy > 0:
		return nil, refusal.Conflict.Errorf("edit %d was already taken back, by edit %d", r.Number, r.RevertedBy)
	case r.Undo && !rev.Redo:
		return nil, refusal.Conflict.Errorf("edit %d is an undo; redo takes it back", r.Number)
	case !r.Undo && rev.Redo:
		return nil, refusal.Conflict.Errorf("edit %d is not an undo, so there is nothing to redo", r.Number)
	}
	return r, nil
}

// undoing is one attempt to take back an edit.
type undoing struct {
	*Control
	target *Record
	verb   string
	steps  []step
}

// step is an entry with its sides read.
type step struct {
	Entry
	was, is flow.Component
}

// read needs the right to read each component, since a refusal may name any of them.
func (u *undoing) read(user string) error {
	s := u.Snapshot()
	for e, err := range u.Entries(u.target) {
		next := step{Entry: e}
		if err == nil && user != u.target.User {
			err = u.Allow(s, user, Component.Read(e.ID))
		}
		if err == nil {
			next.was, next.is, err = u.Sides(e)
		}
		if err != nil {
			return err
		}
		u.steps = append(u.steps, next)
	}
	return nil
}

func (u *undoing) change(s *Snapshot) (*flow.Document, error) {
	if r, err := u.Record(u.target.Number); err != nil {
		return nil, err
	} else if r.RevertedBy > 0 {
		return nil, errOvertaken
	}
	doc := s.Document
	for _, st := range u.steps {
		c, clash := reverted(st.was, st.is, s.Document.Get(st.ID))
		switch {
		case clash != "":
			return nil, u.refuse(fmt.Sprintf("%s %q %s", st.Kind, st.Path, clash), func(later step) bool {
				_, before := reverted(st.was, st.is, later.was)
				_, after := reverted(st.was, st.is, later.is)
				return before == "" && after != ""
			}, st.ID)
		case c == nil:
			doc = doc.Without(st.ID)
		default:
			doc = doc.With(c)
		}
	}
	// The door would refuse this too, but could not say whose edit is in the way.
	if problems := doc.CheckSince(s.Document); len(problems) > 0 {
		p := problems[0]
		if known := s.Document.Get(p.ComponentID); known != nil {
			p.Component = s.Document.Describe(known) // while all that it is named by still exists
		}
		return nil, u.refuse("it would break "+p.String(), reshaped, involved(doc, doc.Get(p.ComponentID))...)
	}
	return doc, nil
}

// involved returns the ids of what a component needs in order to be in a document, and
// its own. The empty id stands for any parameter context, since those go by name.
func involved(doc *flow.Document, c flow.Component) []string {
	if c == nil {
		return nil
	}
	ids := []string{c.Info().ID, c.Info().GroupID}
	switch c := c.(type) {
	case *flow.Connection:
		ids = append(ids, c.SourceID, c.DestinationID)
	case *flow.Group:
		if c.ParameterContext != "" && doc.Context(c.ParameterContext) == nil {
			ids = append(ids, "")
		}
	}
	return ids
}

// reshaped reports whether a step can have changed what holds together.
func reshaped(st step) bool {
	if st.was == nil || st.is == nil || st.was.Info().GroupID != st.is.Info().GroupID || newEnds(st.was, st.is) != nil {
		return true
	}
	switch was := st.was.(type) {
	case *flow.Group:
		is, _ := st.is.(*flow.Group)
		return is == nil || was.ParameterContext != is.ParameterContext || was.Engine != is.Engine
	case *flow.ParameterContext:
		is, _ := st.is.(*flow.ParameterContext)
		return is == nil || was.Name != is.Name || !slices.Equal(was.Inherits, is.Inherits)
	}
	return false
}

// verify refuses to remove a service or a parameter that a later edit put to use.
func (u *undoing) verify(before *Snapshot, after *plan.Plan) error {
	for id := range after.Replanned(before.Plan) {
		lost := lostDependency(before.Plan, after, id)
		if lost == "" {
			continue
		}
		r, _, err := u.blame(func(later step) bool {
			was, _ := later.was.(flow.Configurable)
			is, _ := later.is.(flow.Configurable)
			return was == nil || is == nil || !same(was.Config().Properties, is.Config().Properties)
		}, id)
		if err != nil {
			return err
		}
		if r != nil {
			return u.refusal(fmt.Sprintf("%s now uses %s", after.Document.Describe(after.Document.Get(id)), lost), r, "it")
		}
	}
	return nil
}

// lostDependency names something that a component uses, and that the later plan lacks.
func lostDependency(before, after *plan.Plan, id string) string {
	was, is := before.Extension(id), after.Extension(id)
	if was == nil || is == nil || after.Valid(id) {
		return ""
	}
	for name, p := range is.Parameters {
		if none := (expression.Parameter{}); p == none && was.Parameters[name] != none {
			return fmt.Sprintf("the parameter %q", name)
		}
	}
	for _, service := range was.Services {
		if after.Document.Get(service.ID) == nil && before.Document.Get(id) == after.Document.Get(id) {
			return before.Document.Describe(service.Service)
		}
	}
	return ""
}

// blame finds the newest step that is at fault, among those since the target that changed
// one of some components and still stand. It returns no record if there is none.
func (u *undoing) blame(atFault func(step) bool, ids ...string) (*Record, step, error) {
	cancelled := map[uint64]bool{}
	for r, err := range u.History("", 0) {
		switch {
		case err != nil || r.Number <= u.target.Number:
			return nil, step{}, err
		case cancelled[r.Number] || r.Components == 1 && !slices.Contains(ids, r.Subject) && !slices.Contains(ids, "") && r.Reverts == 0:
			continue
		case r.Reverts > u.target.Number:
			cancelled[r.Reverts] = true
			continue
		}
		for e, err := range u.Entries(r) {
			st := step{Entry: e}
			suspect := slices.Contains(ids, e.ID) || e.Kind == flow.KindParameterContext && slices.Contains(ids, "")
			if err == nil && suspect {
				st.was, st.is, err = u.Sides(e)
			}
			if err != nil || suspect && atFault(st) {
				return r, st, err
			}
		}
	}
	return nil, step{}, nil
}

func (u *undoing) refuse(why string, atFault func(step) bool, ids ...string) error {
	r, st, err := u.blame(atFault, ids...)
	if err != nil {
		return err
	}
	if len(ids) == 1 {
		return u.refusal(why, r, "it")
	}
	return u.refusal(why, r, fmt.Sprintf("%s %q", st.Kind, st.Path))
}

func (u *undoing) refusal(why string, culprit *Record, what string) error {
	if culprit != nil {
		why += fmt.Sprintf("; %s changed %s in edit %d, at %s", culprit.User, what, culprit.Number, culprit.Time.Format(time.RFC3339))
	}
	return refusal.Conflict.Errorf("cannot %s edit %d: %s", strings.ToLower(u.verb), u.target.Number, why)
}
