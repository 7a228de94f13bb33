package parameters_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/history"
	"runnel.example/runnel/internal/api/parameters"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

const contexts = "/nifi-api/parameter-contexts"

const site = `
parameterContext: top
parameterContexts:
	top: {inherits: [base], parameters: {size: "1", unused: x}}
	base: {parameters: {host: a, pool: p, pin: {sensitive: true, value: pin-1234}}}
	other: {inherits: [base], parameters: {host: own}}
services:
	Pool: {state: enabled, properties: {Text: "#{pool}"}}
processors:
	Hosted: {type: Probe, state: running, schedule: 1 day, properties: {Tag: Hosted, Text: "#{host}"}}
	Sized: {type: Probe, state: running, schedule: 1 day, properties: {Tag: Sized, Size: "#{size}"}}
	Pooled: {type: Probe, state: running, schedule: 1 day, properties: {Tag: Pooled, Pool: Pool}}
groups:
	Child:
		parameterContext: other
		processors:
			Shadowed: {type: Probe, state: running, schedule: 1 day, properties: {Tag: Shadowed, Text: "#{host}"}}`

// rig is a server whose processors note each start.
type rig struct {
	*apitest.Server
	mu      sync.Mutex
	starts  []string
	denied  control.Access
	release chan struct{}
}

func (r *rig) Allows(_ string, _ *flow.Document, a control.Access) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return a != r.denied
}

func (r *rig) deny(a control.Access) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.denied = a
}

func start(t *testing.T) *rig {
	r := &rig{release: make(chan struct{})}
	probe := component.Source("Probe", "", func(s *component.Spec) component.SourceFunc {
		tag, text := component.Prop(s, "Tag", component.String, ""), component.Prop(s, "Text", component.String, "").Optional()
		component.Prop(s, "Size", component.Int, "").Optional()
		component.Prop(s, "Pool", component.ServiceOf[int]("Pool"), "").Optional()
		s.OnStart(func(ctx context.Context) error {
			switch text.Get() {
			case "unreachable":
				return errors.New("no route")
			case "slow":
				select {
				case <-r.release:
				case <-ctx.Done():
				}
			}
			r.mu.Lock()
			defer r.mu.Unlock()
			r.starts = append(r.starts, tag.Get()+"="+text.Get())
			return nil
		})
		return func(context.Context, component.Emitter) error { return nil }
	})
	pool := component.Service("Pool", "", func(s *component.Spec) int {
		component.Prop(s, "Text", component.String, "")
		return 0
	})
	r.Server = apitest.Setup{
		Routes: []func(*rest.Router, *node.Node){parameters.Routes(components.GroupEntity), history.Register},
		Types:  []*component.Type{probe, pool}, Authorizer: r,
	}.Start(t)
	r.Load(site)
	r.wantStarts("Hosted=a", "Pooled=", "Shadowed=own", "Sized=")
	return r
}

// wantStarts checks what has started since it was last called.
func (r *rig) wantStarts(want ...string) {
	r.Helper()
	for p := range flow.All[*flow.Processor](r.Document()) {
		r.Eventually(p.Name+" to run", func() bool { return r.Node.Engine.Condition(p.ID).Phase == engine.Running })
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.Sort(r.starts); !slices.Equal(r.starts, want) {
		r.Fatalf("%q started, want %q", r.starts, want)
	}
	r.starts = nil
}

func (r *rig) path(context string) string { return contexts + "/" + r.ID(context) }

func (r *rig) body(context, fields string) string {
	id := r.ID(context)
	return fmt.Sprintf(`{"id": %q, "revision": {"version": %d}, "component": {"id": %[1]q, %[3]s}}`, id, r.Node.Control.Snapshot().Revision(id).Version, fields)
}

func set(parameters ...string) string {
	return `"parameters": [{"parameter": {` + strings.Join(parameters, `}}, {"parameter": {`) + `}}]`
}

func (r *rig) submit(context, fields string) apitest.Reply {
	return r.Do("POST", r.path(context)+"/update-requests", r.body(context, fields))
}

func (r *rig) poll(submitted apitest.Reply, done func(wire.ParameterContextUpdateRequest) bool) (e wire.ParameterContextUpdateRequestEntity) {
	r.Helper()
	path := strings.TrimPrefix(apitest.As[wire.ParameterContextUpdateRequestEntity](submitted).Request.URI, r.URL)
	r.Eventually("the update", func() bool {
		e = apitest.As[wire.ParameterContextUpdateRequestEntity](r.Do("GET", path, nil))
		return done(e.Request)
	})
	return e
}

func complete(r wire.ParameterContextUpdateRequest) bool { return r.Complete }

func (r *rig) update(context, fields string) wire.ParameterContextUpdateRequestEntity {
	r.Helper()
	return r.poll(r.submit(context, fields), complete)
}

func (r *rig) parameter(context, name string) *wire.Parameter {
	r.Helper()
	for _, e := range apitest.As[wire.ParameterContextEntity](r.Do("GET", r.path(context)+"?includeInheritedParameters=true", nil)).Component.Parameters {
		if e.Parameter.Name == name {
			return e.Parameter
		}
	}
	return nil
}

func names(entities []wire.AffectedComponentEntity) string {
	var all []string
	for _, e := range entities {
		all = append(all, e.Component.Name)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestAnUpdateRestartsOnlyWhatRefersToIt(t *testing.T) {
	r := start(t)
	e := r.update("base", set(`"name": "host", "value": "b"`))
	r.wantStarts("Hosted=b")
	if got := e.Request; names(got.ReferencingComponents) != "Hosted" || got.State != "Complete" || !got.UpdateSteps[4].Complete || *e.ParameterContextRevision.Version != 1 {
		t.Errorf("got %+v", got)
	}
	if got := names(r.update("base", set(`"name": "pool", "value": "q"`)).Request.ReferencingComponents); got != "Pool Pooled" {
		t.Errorf("%s are affected", got)
	}
	r.wantStarts("Pooled=")
	r.update("top", set(`"name": "unused", "value": "y"`, `"name": "size", "value": "1", "description": "d"`))
	r.update("base", `"name": "renamed"`)
	r.update("top", `"name": "summit"`)
	r.wantStarts()
	if doc := r.Document(); doc.Root().ParameterContext != "summit" || doc.Context("other").Inherits[0] != "renamed" || r.Node.Control.Snapshot().Revision(doc.Root().ID).Version != 1 {
		t.Errorf("the rename was not followed quietly: %+v", doc.Contexts())
	}
	path := strings.TrimPrefix(e.Request.URI, r.URL)
	r.Do("DELETE", path, nil).Want(200)
	r.Do("GET", path, nil).Want(404)
}

func TestAnUpdateIsCompleteOnlyOnceAllHasSettled(t *testing.T) {
	r := start(t)
	submitted := r.submit("base", set(`"name": "host", "value": "slow"`))
	if e := r.poll(submitted, func(r wire.ParameterContextUpdateRequest) bool { return r.State == "Restarting Affected Processors" }); e.Request.Complete {
		t.Errorf("got %+v", e)
	}
	close(r.release)
	r.poll(submitted, complete)
	r.wantStarts("Hosted=slow")
	if got := r.update("base", set(`"name": "host", "value": "unreachable"`)).Request; !strings.Contains(got.FailureReason, `"Hosted" did not start`) ||
		!strings.Contains(got.UpdateSteps[4].FailureReason, "no route") {
		t.Errorf("got %+v", got)
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	r := start(t)
	before := r.Document()
	inherit := func(id string) string {
		return fmt.Sprintf(`"inheritedParameterContexts": [{"component": {"id": %q}}]`, id)
	}
	for _, c := range []struct {
		context, fields string
		status          int
		text            string
	}{
		{"top", set(`"name": "size", "value": "many"`), 409, `"Sized" invalid`},
		{"top", set(`"name": "size"`), 409, `"Sized" invalid`},
		{"base", set(`"name": "pool"`), 409, `service "Pool" invalid`},
		{"top", `"inheritedParameterContexts": []`, 409, "invalid"},
		{"base", set(`"name": "pin", "value": "1"`), 409, "sensitive: true"},
		{"base", set(`"name": "host", "sensitive": true`), 409, "sensitive: false"},
		{"top", set(`"name": "pin", "value": "1"`), 409, "only one of them is sensitive"},
		{"base", inherit(r.ID("top")), 409, "cycle"},
		{"base", inherit("nothing"), 404, "Unable to find"},
		{"base", `"name": "top"`, 409, "already exists"},
		{"base", `"name": " "`, 400, "needs a name"},
		{"base", set(`"name": "a}b", "value": ""`), 400, "illegal"},
		{"base", set(`"name": "n", "value": "1"`, `"name": " n", "value": "2"`), 400, "twice"},
		{"base", set(`"name": "n", "value": "1", "provided": true`), 400, "provider"},
		{"base", set(`"name": "n", "value": "` + strings.Repeat("x", 1<<20+1) + `"`), 400, "at most"},
		{"base", `"parameters": [{}]`, 400, "needs a parameter"},
	} {
		r.submit(c.context, c.fields).Want(c.status, c.text)
	}
	r.Do("POST", r.path("top")+"/update-requests", r.body("base", set(`"name": "n"`))).Want(400, "id")
	r.Do("POST", r.path("top")+"/update-requests", strings.Replace(r.body("top", `"name": "n"`), `"version": 0`, `"version": 7`, 1)).Want(400, "up-to-date")
	r.Do("PUT", r.path("base"), r.body("base", set(`"name": "host", "value": "b"`))).Want(409, "Hosted", "update request")
	r.Do("DELETE", r.path("base")+"?version=0", nil).Want(409, "inherits")
	r.Do("DELETE", r.path("other")+"?version=0", nil).Want(409, "Shadowed")
	r.Do("POST", contexts, `{"revision": {"version": 0}, "component": {"name": "top"}}`).Want(409)
	r.Do("POST", contexts, `{"revision": {"version": 0}, "component": {}}`).Want(400)
	for was := range flow.Replaced(before, r.Document()) {
		t.Errorf("%+v changed", was)
	}
	r.wantStarts()
}

func TestInheritanceAndReferences(t *testing.T) {
	r := start(t)
	for _, c := range [][4]string{{"top", "host", "base", "Hosted"}, {"base", "host", "base", "Hosted"}, {"other", "host", "other", "Shadowed"}, {"other", "pool", "base", ""}} {
		if p := r.parameter(c[0], c[1]); p.ParameterContext.Component.Name != c[2] || p.Inherited != (c[0] != c[2]) || names(p.ReferencingComponents) != c[3] {
			t.Errorf("%v: got %+v", c, p)
		}
	}
	e := apitest.As[wire.ParameterContextEntity](r.Do("GET", r.path("other"), nil))
	if c := e.Component; len(c.Parameters) != 1 || *c.BoundProcessGroups[0].Component.Name != "Child" || c.InheritedParameterContexts[0].ID != r.ID("base") {
		t.Errorf("got %+v", c)
	}
	if bound := apitest.As[wire.ParameterContextEntity](r.Do("GET", r.path("base"), nil)).Component.BoundProcessGroups; len(bound) != 2 {
		t.Errorf("%d groups are bound by inheritance", len(bound))
	}
	// What was read can be sent back.
	before, read := r.Document(), r.Do("GET", r.path("top")+"?includeInheritedParameters=true", nil)
	r.Do("PUT", r.path("top"), read.Body).Want(200)
	r.Do("PUT", r.path("base"), r.Do("GET", r.path("base"), nil).Body).Want(200)
	for was, is := range flow.Replaced(before, r.Document()) {
		t.Errorf("%+v became %+v", was, is)
	}

	r.Edit(func(doc *flow.Document) *flow.Document { return doc.Without(r.ID("Shadowed")) })
	r.Do("DELETE", r.path("other")+"?version=0", nil).Want(200)
	if g := r.Document().Group(r.ID("Child")); g.ParameterContext != "" {
		t.Errorf("the group is bound to %s", g.ParameterContext)
	}
}

func TestSensitiveValues(t *testing.T) {
	r := start(t)
	created := r.Do("POST", contexts, `{"revision": {"version": 0}, "component": {"name": "new", `+set(`"name": "key", "sensitive": true, "value": "s3cret"`)+`}}`)
	created.Want(201, `"value":"********"`)
	for _, c := range [][2]string{{`"value": "********"`, "s3cret"}, {`"description": "d"`, "s3cret"}, {`"value": "s3cret2"`, "s3cret2"}, {`"valueRemoved": true`, ""}} {
		e := r.update("new", set(`"name": "key", "sensitive": true, `+c[0]))
		reply, _ := json.Marshal(e)
		text, isSet := r.Document().Context("new").Parameters[0].Text()
		if text != c[1] || isSet != (c[1] != "") || isSet != (r.parameter("new", "key").Value != nil) || strings.Contains(string(reply), "s3cret") {
			t.Errorf("after %s it is %q: %s", c[0], text, reply)
		}
	}
	for _, path := range []string{"/nifi-api/flow/parameter-contexts", "/nifi-api/flow/history?offset=0&count=99", "/nifi-api/flow/history/components/" + r.ID("new"), "/runnel-api/edits", "/runnel-api/undo"} {
		if body := r.Do("GET", path, nil).Want(200, "********").Body; strings.Contains(body, "s3cret") || strings.Contains(body, "pin-1234") {
			t.Errorf("%s gives %s", path, body)
		}
	}
}

func TestValidationRequest(t *testing.T) {
	r := start(t)
	body := fmt.Sprintf(`{"request": {"parameterContext": {"id": %q, %s}}}`, r.ID("top"), set(`"name": "size", "value": "many"`))
	e := apitest.As[wire.ParameterContextValidationRequestEntity](r.Do("POST", r.path("top")+"/validation-requests", body))
	path := strings.TrimPrefix(e.Request.URI, r.URL)
	r.Eventually("the results", func() bool { return strings.Contains(r.Do("GET", path, nil).Body, `"complete":true`) })
	r.Do("DELETE", path, nil).Want(200, `"name":"Sized"`, `"currentlyValid":true,"resultsValid":false`, "'Size' is invalid")
	if got := *r.parameter("top", "size").Value; got != "1" {
		t.Errorf("the size is %s", got)
	}
	r.wantStarts()
}

func TestRights(t *testing.T) {
	r := start(t)
	r.deny(control.Component.Read(r.ID("base")))
	r.Do("GET", r.path("base"), nil).Want(403)
	r.Do("GET", r.path("base")+"/assets", nil).Want(403)
	if body := r.Do("GET", "/nifi-api/flow/parameter-contexts", nil).Want(200, r.ID("base")).Body; strings.Contains(body, `"base"`) || r.parameter("top", "host") != nil {
		t.Errorf("it shows in %s", body)
	}
	r.deny(control.Component.Write(r.ID("Hosted")))
	r.submit("base", set(`"name": "host", "value": "b"`)).Want(403)
	r.Do("GET", r.path("base"), nil).Want(200, `"canWrite":false,"parameter":{"name":"host"`)
	r.deny(control.Component.Write(r.ID("base")))
	r.upload("base", "a.txt", "a").Want(403)
}
