package transfer

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/refusal"
)

// application is one file on its way through the door, for real or as a plan.
type application struct {
	*wire.ApplyRequest
	view   resource.View
	file   *flow.Document
	dryRun bool

	// The rest is filled in as far as the edit gets.
	before   *control.Snapshot
	groupID  string
	proposed *flow.Document
	after    *plan.Plan
	forecast engine.Forecast
	refusals []error
}

func (h handlers) plan(c *rest.Call, in *wire.ApplyRequest) (*wire.ApplyPlan, error) {
	a, err := h.application(c, in)
	if err != nil {
		return nil, err
	}
	a.dryRun = true
	if _, err := a.view.Edit(c.Context(), a.edit()); refusal.Of(err) == refusal.Conflict && a.groupID != "" {
		a.refusals = append(a.refusals, err)
	} else if err != nil {
		return nil, err
	}
	return a.report(a.before), nil
}

func (h handlers) apply(c *rest.Call, in *wire.ApplyRequest) (*wire.ApplyPlan, error) {
	a, err := h.application(c, in)
	if err != nil {
		return nil, err
	}
	v, err := a.view.Edit(c.Context(), a.edit())
	if err != nil {
		return nil, err
	}
	return a.report(v.Snapshot), nil
}

func (h handlers) application(c *rest.Call, in *wire.ApplyRequest) (*application, error) {
	v, err := resource.Look(h.node, c)
	if err != nil {
		return nil, err
	}
	data := in.File
	if (in.Flow == "") == (len(data) == 0) {
		return nil, refusal.Invalid.Errorf("the request needs the flow file, as either flow or file")
	} else if len(data) == 0 {
		data = []byte(in.Flow)
	}
	if in.Child != "" {
		if err := checkGroupName(in.Child); err != nil {
			return nil, err
		}
	}
	in.FileName = fmt.Sprintf("%.200s", in.FileName)
	file, err := h.read(in.FileName, data)
	return &application{ApplyRequest: in, view: v, file: file}, err
}

func (a *application) edit() control.Edit {
	target := fmt.Sprintf("group %q", a.Child)
	if g, err := findGroup(a.view.Snapshot, cmp.Or(a.GroupID, "root")); err == nil && a.Child == "" {
		target = a.view.Document.Describe(g)
	}
	return control.Edit{
		Summary: fmt.Sprintf("Apply %s to %s", cmp.Or(a.FileName, "a flow file"), target),
		Change:  a.change, Verify: a.verify, DryRun: a.dryRun,
	}
}

func (a *application) change(s *control.Snapshot) (*flow.Document, error) {
	a.before = s
	at, err := a.target(a.view.At(s))
	if err == nil {
		err = a.allowContexts(a.view.At(s))
	}
	if err != nil {
		return nil, err
	}
	a.groupID = at.ID
	if a.Token != "" && a.Token != a.token(s) {
		return nil, refusal.Conflict.Errorf("the flow has changed since the plan was made, or the server has restarted; make the plan again")
	}
	o := graft.Options{Catalog: s.Catalog, Parameters: graft.Replace, Values: a.Parameters, Start: a.Start, StartAll: a.StartAll}
	if a.KeepParameters {
		o.Parameters = graft.KeepExisting
	}
	var result graft.Result
	if s.Document.Get(at.ID) != nil {
		result, err = graft.Sync(s.Document, at.ID, a.file, o)
	} else {
		result, err = graft.Instantiate(s.Document, at, a.file, o)
	}
	a.proposed = result.Document
	return result.Document, err
}

// target returns the group to change, or the one to make, once the caller's rights are checked.
func (a *application) target(v resource.View) (flow.Meta, error) {
	g, err := findGroup(v.Snapshot, cmp.Or(a.GroupID, "root"))
	if err != nil {
		return flow.Meta{}, err
	}
	if a.Child != "" {
		children := slices.DeleteFunc(slices.Collect(flow.In[*flow.Group](v.Document, g.ID)), func(child *flow.Group) bool { return child.Name != a.Child })
		switch len(children) {
		case 0:
			return flow.Meta{ID: uuid.NewString(), GroupID: g.ID, Name: a.Child}, v.Allow(control.Component.Write(g.ID))
		case 1:
			g = children[0]
		default:
			return flow.Meta{}, refusal.Conflict.Errorf("%d groups there are called %q; give the id of one", len(children), a.Child)
		}
	}
	return g.Meta, allowSync(v, g.ID)
}

// allowContexts asks for the right to read the contexts that the file names, whose values a plan
// shows, and to write those that it brings a secret for, which a plan would confirm.
func (a *application) allowContexts(v resource.View) error {
	for _, c := range a.file.Contexts() {
		existing := v.Document.Context(c.Name)
		if existing == nil {
			continue
		}
		needs := []control.Access{control.Component.Read(existing.ID)}
		if slices.ContainsFunc(c.Parameters, func(p flow.Parameter) bool {
			_, given := a.Parameters[p.Name]
			return p.Sensitive && (given || p.Secret.IsSet())
		}) {
			needs = append(needs, control.Component.Write(existing.ID))
		}
		for _, need := range needs {
			if err := v.Allow(need); err != nil {
				return err
			}
		}
	}
	return nil
}

// token stands for all that a plan rests on: the group, the services that it can see, and the
// contexts that the file names. Revisions start again with the server, so its start counts too.
func (a *application) token(s *control.Snapshot) string {
	doc := s.Document
	var ids, names []string
	anchor, _ := findGroup(s, cmp.Or(a.GroupID, "root")) // target has found it
	if doc.Get(a.groupID) != nil {
		ids = within(doc, a.groupID)
	}
	for service := range doc.VisibleServices(anchor.ID) {
		ids = append(ids, service.ID)
	}
	for _, c := range a.file.Contexts() {
		names = append(names, c.Name)
	}
	for _, c := range graft.Contexts(doc, names...) {
		ids = append(ids, c.ID)
	}
	sum := sha256.New()
	fmt.Fprintf(sum, "%d %s %q\n", a.view.Node.Started.UnixNano(), anchor.ID, a.Child)
	for _, id := range ids {
		fmt.Fprintln(sum, id, s.Revision(id).Version)
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

func (a *application) verify(before *control.Snapshot, after *plan.Plan) error {
	a.after, a.forecast = after, a.view.Node.Engine.Forecast(after)
	if a.AllowInvalid {
		return nil
	}
	var lines []string
	for id := range after.Replanned(before.Plan) {
		if c := after.Document.Get(id); a.breaks(c) {
			line := fmt.Sprintf("the %s %s", c.Kind(), id)
			if a.mayRead(id) {
				line = after.Document.Describe(c) + ": " + after.ProblemsOf(id)[0].Message
			}
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	slices.Sort(lines)
	if more := len(lines) - flow.MaxProblems; more > 0 {
		lines = append(lines[:flow.MaxProblems], fmt.Sprintf("and %d more", more))
	}
	err := refusal.Conflict.Errorf("part of the flow that is meant to run would not be valid; correct the file, or allow invalid components:\n%s", strings.Join(lines, "\n"))
	if a.dryRun {
		// The plan goes on, to find what else would be refused.
		a.refusals = append(a.refusals, err)
		return nil
	}
	return err
}

// breaks reports whether the change leaves a component unable to do what it is meant to, which it
// was able to before. With a start asked for, that is whatever `runnel run` would refuse.
func (a *application) breaks(c flow.Component) bool {
	if c == nil {
		return false
	}
	id, state := c.Info().ID, flow.StateOf(c)
	old := a.before.Document.Get(id)
	switch {
	case !slices.ContainsFunc(a.after.ProblemsOf(id), func(p plan.Problem) bool { return p.Blocking }):
		return false
	case old != nil && !a.before.Valid(id) && flow.StateOf(old) == state:
		return false
	}
	return state == flow.Running || c.Kind() == flow.KindConnection || (a.Start || a.StartAll) && (state == "" || c.Kind() == flow.KindGroup)
}

func (a *application) mayRead(id string) bool {
	return a.before.Document.Get(id) == nil || a.view.At(a.before).Allows(control.Component.Read(id))
}
