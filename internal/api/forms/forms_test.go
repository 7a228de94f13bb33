package forms_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/forms"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

type object = map[string]any

const sample = `
services:
	TLS: {type: StandardSSLContextService, properties: {Keystore Password: a secret, Truststore Password: "#{password}"}}
processors:
	Make: {type: GenerateFlowFile, schedule: 1 hour, properties: {Batch Size: "1"}, to: Route}
	Route: {type: RouteOnAttribute, to: {unmatched: Put}}
	Put: {type: PutFile, properties: {Directory: "${to}"}, terminate: [success, failure]}
	Listen: {type: ListenHTTP, state: disabled, properties: {SSL Context Service: TLS}}
`

// rig is a server and its authorizer.
type rig struct {
	*apitest.Server
	denied atomic.Value
}

func (r *rig) Allows(_ string, _ *flow.Document, a control.Access) bool { return r.denied.Load() != a }

func newRig(t *testing.T) *rig {
	r := &rig{}
	r.Server = apitest.Setup{Routes: []func(*rest.Router, *node.Node){forms.Register}, Authorizer: r}.Start(t)
	r.Load(sample)
	return r
}

func (r *rig) form(name string) apitest.Reply {
	return r.Do("GET", "/runnel-api/forms/"+r.ID(name), nil)
}

func (r *rig) post(name, action string, body object) apitest.Reply {
	return r.Do("POST", "/runnel-api/forms/"+r.ID(name)+"/"+action, body)
}

func (r *rig) check(name string, config object) wire.FormCheck {
	r.Helper()
	return apitest.As[wire.FormCheck](r.post(name, "checks", object{"config": config}).Want(http.StatusOK))
}

func (r *rig) equal(got any, want string) {
	r.Helper()
	if text := fmt.Sprint(got); text != want {
		r.Errorf("got %s, want %s", text, want)
	}
}

func places(c wire.FormCheck) (all []string) {
	for _, p := range c.Problems {
		all = append(all, p.Property+"|"+p.Setting+"|"+p.Relationship)
	}
	slices.Sort(all)
	return all
}

func TestFormHasOnlyWhatIsSetAndNoSecret(t *testing.T) {
	r := newRig(t)
	made := apitest.As[wire.Form](r.form("Make"))
	r.equal(len(made.Config.Properties), "1")
	r.equal(made.Declaration.Property("Batch Size").Kind, "whole number")

	tls := apitest.As[wire.Form](r.form("TLS"))
	r.equal(*tls.Config.Properties["Keystore Password"], "********")
	r.equal(*tls.Config.Properties["Truststore Password"], "#{password}")
	r.equal(tls.Users[0].Name, "Listen")

	listen := apitest.As[wire.Form](r.form("Listen"))
	r.equal(slices.Contains(listen.Services[0].References, *listen.Config.Properties["SSL Context Service"]), "true")
}

func TestCheckPlacesEveryProblemAndChangesNothing(t *testing.T) {
	r := newRig(t)
	before := r.Document()
	r.equal(places(r.check("Make", object{})), "[]")
	found := r.check("Make", object{
		"properties": object{"Batch Size": "many"}, "penaltyDuration": "long", "schedulingPeriod": "#{missing}", "concurrentlySchedulableTaskCount": 0,
	})
	r.equal(places(found), "[Batch Size|| |concurrentlySchedulableTaskCount| |penaltyDuration| |schedulingPeriod|]")
	r.equal(found.Problems[0].Message, "must be at least 1, not 0")
	r.equal(places(r.check("TLS", object{"properties": object{"Key Password": "a#{b}"}}))[0], "Key Password||")
	r.equal(r.Document() == before, "true")
}

func TestCheckFollowsTheDraft(t *testing.T) {
	r := newRig(t)
	routed := r.check("Route", object{"properties": object{`a "b"`: "${size:gt(1)}"}})
	r.equal(places(routed), `[||a "b"]`)
	r.equal(routed.Relationships[1].Destinations, "[Put]")
	r.equal(routed.Attributes, "[size]")

	timed := r.check("Make", object{"schedulingStrategy": "CRON_DRIVEN", "schedulingPeriod": "0 30 * * * ?"})
	r.equal(len(timed.NextRuns), "3")
	r.equal(timed.NextRuns[2].Sub(timed.NextRuns[1]), "1h0m0s")
}

func TestVerifyNeedsNoStop(t *testing.T) {
	r := newRig(t)
	r.Edit(engine.Started)
	dir := t.TempDir()
	found := apitest.As[wire.FormVerification](r.post("Put", "verifications", object{"attributes": object{"to": dir}}).Want(http.StatusOK))
	if last := found.Results[len(found.Results)-1]; last.Outcome != "SUCCESSFUL" || !strings.Contains(last.Explanation, dir) {
		t.Errorf("the last step is %+v", last)
	}
	r.post("Put", "verifications", object{"config": object{"yieldDuration": "soon"}}).Want(http.StatusBadRequest, "not a duration")
}

func TestRights(t *testing.T) {
	r := newRig(t)
	r.Do("GET", "/runnel-api/forms/"+r.Document().Root().ID, nil).Want(http.StatusNotFound)

	r.denied.Store(control.Component.Write(r.ID("Put")))
	r.equal(apitest.As[wire.Form](r.form("Put")).CanWrite, "false")
	r.post("Put", "checks", object{}).Want(http.StatusOK)
	r.post("Put", "checks", object{"name": "x"}).Want(http.StatusForbidden)
	r.post("Put", "verifications", object{}).Want(http.StatusForbidden)

	r.denied.Store(control.Component.Read(r.ID("Put")))
	r.form("Put").Want(http.StatusForbidden)
	r.equal(r.check("Route", object{}).Relationships[0].Destinations, "["+r.ID("Put")+"]")

	r.denied.Store(control.Component.Read(r.ID("TLS")))
	r.equal(apitest.As[wire.Form](r.form("Listen")).Services[0].Component.Name, r.ID("TLS"))
}
