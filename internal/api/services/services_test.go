package services_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/services"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

var poolKind = component.ServiceOf[int]("test.Pool")

var pool = component.Service("test.Pool", "", func(s *component.Spec) int {
	component.Prop(s, "Size", component.Int, "").Default("1")
	component.Prop(s, "Password", component.String, "").Sensitive().Optional()
	component.Prop(s, "Parent", poolKind, "").Optional()
	broken := component.Prop(s, "Broken", component.Bool, "").Default("false")
	s.Provides("test.Pool")
	s.OnStart(func(context.Context) error {
		if broken.Get() {
			return errors.New("the database is down")
		}
		return nil
	})
	return 0
})

// rights lets an operator only operate, and a guest do all but touch Query.
type rights struct{}

func (rights) Allows(user string, doc *flow.Document, a control.Access) bool {
	switch c := doc.Get(a.ID); user {
	case "operator":
		return a.Resource != control.Component
	case "guest":
		return c == nil || c.Info().Name != "Query"
	}
	return true
}

type server struct {
	*apitest.Server
	// mayStop holds up the stop of every Query until it is closed.
	mayStop chan struct{}
}

func start(t *testing.T, yaml string) server {
	s := server{mayStop: make(chan struct{})}
	query := component.Source("test.Query", "", func(spec *component.Spec) component.SourceFunc {
		component.Prop(spec, "Pool", poolKind, "")
		slow := component.Prop(spec, "Slow", component.Bool, "").Default("false")
		spec.OnStop(func() error {
			if slow.Get() {
				<-s.mayStop
			}
			return nil
		})
		return func(context.Context, component.Emitter) error { return nil }
	})
	s.Server = apitest.Setup{Routes: []func(*rest.Router, *node.Node){services.Register}, Types: []*component.Type{pool, query}, Authorizer: rights{}}.Start(t)
	s.Load(yaml)
	return s
}

func (s server) path(name string) string { return "/nifi-api/controller-services/" + s.ID(name) }

func (s server) revision(name string) *wire.Revision {
	return &wire.Revision{Version: new(s.Node.Control.Snapshot().Revision(s.ID(name)).Version)}
}

func (s server) runStatus(name, state string) apitest.Reply {
	return s.Do("PUT", s.path(name)+"/run-status", wire.RunStatus{Revision: s.revision(name), State: state})
}

func (s server) update(name string, c wire.ControllerService) apitest.Reply {
	c.ID = s.ID(name)
	return s.Do("PUT", s.path(name), wire.ControllerServiceEntity{Entity: wire.Entity{Revision: s.revision(name)}, Component: &c})
}

func (s server) delete(name string) apitest.Reply {
	return s.Do("DELETE", fmt.Sprint(s.path(name), "?version=", *s.revision(name).Version), nil)
}

func (s server) await(name, state string) {
	s.Helper()
	s.Eventually(name+" to be "+state, func() bool {
		return apitest.As[wire.ControllerServiceEntity](s.Do("GET", s.path(name), nil)).Status.RunStatus == state
	})
}

func (s server) wantStates(pairs ...string) {
	s.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := flow.StateOf(s.Document().Get(s.ID(pair[0]))); string(got) != pair[1] {
			s.Errorf("%s is %s, not %s", pair[0], got, pair[1])
		}
	}
}

func (s server) references(state string, names ...string) apitest.Reply {
	revisions := map[string]*wire.Revision{}
	for _, name := range names {
		revisions[s.ID(name)] = s.revision(name)
	}
	return s.Do("PUT", s.path("Base")+"/references", wire.UpdateControllerServiceReferenceRequestEntity{ID: s.ID("Base"), State: state, ReferencingComponentRevisions: revisions})
}

func (s server) activate(group, state string) apitest.Reply {
	return s.Do("PUT", "/nifi-api/flow/process-groups/"+group+"/controller-services", wire.ActivateControllerServicesEntity{ID: group, State: state})
}

func (s server) listed(path string) string {
	var names []string
	for _, e := range apitest.As[wire.ControllerServicesEntity](s.Do("GET", "/nifi-api/flow/"+path, nil)).ControllerServices {
		names = append(names, *e.Component.Name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

const chain = `
services: {Base: {type: Pool, state: disabled}}
groups:
	Inner:
		services: {Middle: {type: Pool, state: disabled, properties: {Parent: Base}}}
		processors: {Query: {schedule: 1 day, properties: {Pool: Middle}}}`

func TestTheLifeOfAService(t *testing.T) {
	s := start(t, "name: Empty")
	create := func(path string, c wire.ControllerService) apitest.Reply {
		return s.Do("POST", "/nifi-api"+path+"/controller-services", wire.ControllerServiceEntity{Entity: wire.Entity{Revision: &wire.Revision{Version: new(int64(0))}}, Component: &c})
	}
	create("/process-groups/root", wire.ControllerService{}).Want(400, "type")
	create("/process-groups/root", wire.ControllerService{Type: "test.Query"}).Want(409, "no service of the type")
	create("/process-groups/root", wire.ControllerService{Type: "test.Pool", Bundle: &wire.Bundle{Artifact: "other"}}).Want(409, "bundle")
	create("/process-groups/root", wire.ControllerService{Type: "test.Pool", BulletinLevel: new("LOUD")}).Want(400, "bulletin level")
	create("/process-groups/nowhere", wire.ControllerService{Type: "test.Pool"}).Want(404)
	create("/controller", wire.ControllerService{Type: "test.Pool", Name: new("Own")}).Want(201)
	create("/process-groups/root", wire.ControllerService{Type: "test.Pool", State: "ENABLED", Properties: map[string]*string{"Password": new("hunter2")}}).
		Want(201, `"version":1`, `"name":"Pool"`, `"state":"DISABLED"`, `"Password":"********"`)
	if own, root := s.listed("controller/controller-services"), s.listed("process-groups/root/controller-services"); own != "Own" || root != "Pool" {
		t.Error(own, root)
	}

	s.Do("PUT", s.path("Pool")+"/run-status", wire.RunStatus{Revision: &wire.Revision{Version: new(int64(0))}, State: "ENABLED"}).Want(400, "up-to-date")
	s.runStatus("Pool", "ENABLING").Want(400)
	s.update("Pool", wire.ControllerService{Comments: new("Shared."), State: "ENABLED"}).Want(200, `"comments":"Shared."`)
	s.runStatus("Own", "ENABLED").Want(200)
	s.update("Pool", wire.ControllerService{Name: new("Other")}).Want(409, "not disabled")
	s.update("Pool", wire.ControllerService{Properties: map[string]*string{}}).Want(400, "not disabled")
	s.delete("Pool").Want(409, "not disabled")
	s.Restart()
	s.await("Pool", "ENABLED")
	s.await("Own", "ENABLED")
	s.runStatus("Pool", "DISABLED").Want(200)
	s.await("Pool", "DISABLED")
	path := s.path("Pool")
	if e := apitest.As[wire.ControllerServiceEntity](s.delete("Pool")); e.Revision != nil || *e.Component.Name != "Pool" {
		t.Errorf("%+v", e)
	}
	s.Do("GET", path, nil).Want(404)
}

func TestAServiceIsEnablingUntilItCanRun(t *testing.T) {
	s := start(t, chain)
	s.runStatus("Middle", "ENABLED").Want(200, `"runStatus":"ENABLING"`, `\"Base\" is disabled`, "a service that it uses is disabled")
	s.update("Base", wire.ControllerService{Properties: map[string]*string{"Size": new("big")}, State: "ENABLED"}).Want(200, `"runStatus":"ENABLING","validationStatus":"INVALID"`)
	s.runStatus("Base", "DISABLED").Want(200)
	s.update("Base", wire.ControllerService{Properties: map[string]*string{"Size": nil, "Broken": new("true")}, State: "ENABLED"}).
		Want(200, `"runStatus":"ENABLING","validationStatus":"VALID"`)
	s.Eventually("the failure to show", func() bool { return strings.Contains(s.Do("GET", s.path("Middle"), nil).Body, "failed to start") })
}

func TestDisablingStopsWhatDependsOnIt(t *testing.T) {
	s := start(t, strings.Replace(chain, "{Pool: Middle}", "{Pool: Middle, Slow: true}", 1))
	s.activate("root", "ENABLED").Want(200)
	s.references("RUNNING", "Query").Want(200, `"state":"RUNNING"`)
	s.await("Middle", "ENABLED")
	s.Eventually("the query to run", func() bool { return s.Node.Engine.Condition(s.ID("Query")).Phase == engine.Running })

	s.User = "guest"
	s.runStatus("Base", "DISABLED").Want(403)
	s.activate("root", "DISABLED").Want(409, "referenced by processor "+s.ID("Query"))
	s.wantStates("Base", "ENABLED", "Middle", "ENABLED", "Query", "RUNNING")

	s.User = "operator"
	if reply := s.runStatus("Base", "DISABLED").Want(200, `"runStatus":"DISABLING"`); strings.Contains(reply.Body, "component") {
		t.Error("an operator reads", reply.Body)
	}
	s.update("Base", wire.ControllerService{}).Want(403)
	s.User = "admin"
	s.wantStates("Middle", "DISABLED", "Query", "ENABLED")
	if version := *s.revision("Query").Version; version != 1 {
		s.Errorf("stopping with its service took the query to version %d", version)
	}
	s.runStatus("Base", "ENABLED").Want(409, "DISABLING")
	s.delete("Base").Want(409, "DISABLING")
	close(s.mayStop)
	s.await("Base", "DISABLED")
}

func TestReferencesAreOperatedTogether(t *testing.T) {
	s := start(t, chain)
	s.runStatus("Base", "ENABLED").Want(200)
	s.references("ENABLED").Want(400, "needs the revision")
	s.references("ENABLED", "Middle", "Inner").Want(404)
	s.references("ENABLING", "Middle").Want(400)
	s.references("RUNNING", "Query").Want(200, `\"Middle\" is disabled`)
	s.references("RUNNING", "Query").Want(409, "not stopped")
	s.references("ENABLED", "Middle").Want(200)
	s.Eventually("the query to run", func() bool { return s.Node.Engine.Condition(s.ID("Query")).Phase == engine.Running })
	s.references("DISABLED", "Middle").Want(409, "Query")
	s.references("STOPPED", "Query").Want(200)
	s.references("DISABLED", "Middle").Want(200)
	s.wantStates("Base", "ENABLED", "Middle", "DISABLED", "Query", "ENABLED")

	s.User = "guest"
	if body := s.Do("GET", s.path("Base")+"/references", nil).Want(200, s.ID("Query")).Body; strings.Contains(body, `"Query"`) {
		t.Error("a guest reads", body)
	}
	s.references("STOPPED", "Query").Want(403)
}

func TestACycleIsListedOnce(t *testing.T) {
	s := start(t, chain)
	s.Edit(func(d *flow.Document) *flow.Document {
		middle := flow.Copy(d.Get(s.ID("Middle")))
		middle.Info().GroupID = d.Root().ID
		return d.With(middle)
	})
	s.update("Base", wire.ControllerService{Properties: map[string]*string{"Parent": new(s.ID("Middle"))}}).Want(200, "INVALID")
	for _, name := range []string{"Base", "Middle"} {
		body := s.Do("GET", s.path(name)+"?uiOnly=true", nil).Want(200, `"referenceCycle":true`, `"referenceCycle":false`).Body
		if strings.Count(body, `"name":"Query"`) != 1 || strings.Count(body, `"descriptors"`) != 1 {
			t.Error(body)
		}
	}
}

func TestGroupsListAndEnableTheirServices(t *testing.T) {
	s := start(t, chain+"\n\tOther: {services: {Bad: {type: Pool, state: disabled, properties: {Size: big}}}}")
	inner := "process-groups/" + s.ID("Inner") + "/controller-services"
	for path, want := range map[string]string{
		inner: "Base Middle", inner + "?includeAncestorGroups=false": "Middle", inner + "?includeDescendantGroups=true": "Base Middle",
		"process-groups/root/controller-services?includeDescendantGroups=true": "Bad Base Middle",
	} {
		if got := s.listed(path); got != want {
			t.Errorf("%s: got %s", path, got)
		}
	}
	s.activate("root", "ENABLED").Want(200)
	s.wantStates("Base", "ENABLED", "Middle", "ENABLED", "Bad", "DISABLED")
	s.activate(s.ID("Inner"), "DISABLED").Want(200)
	s.wantStates("Base", "ENABLED", "Middle", "DISABLED")
	s.Do("PUT", "/nifi-api/flow/"+inner, wire.ActivateControllerServicesEntity{
		ID: s.ID("Inner"), State: "DISABLED", Components: map[string]*wire.Revision{s.ID("Base"): s.revision("Base")},
	}).Want(400, "not within")
}

func TestDeletingLeavesReferences(t *testing.T) {
	s := start(t, chain)
	id := s.ID("Base")
	s.delete("Base").Want(200)
	s.Do("GET", s.path("Middle"), nil).Want(200, `"Parent":"`+id, "'Parent' is invalid because no controller service")
}
