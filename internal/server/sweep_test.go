package server

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/node"
)

// still has one of each kind, and runs nothing. All its names have "Veiled" in them, and its secrets "swordfish".
const still = `---
parameterContext: VeiledTop
parameterContexts:
  VeiledTop: {inherits: [VeiledBase], parameters: {x: VeiledValue}}
  VeiledBase: {parameters: {pin: {sensitive: true, value: swordfish}}}
services:
  VeiledTLS: {type: StandardSSLContextService, state: disabled, properties: {Keystore Password: swordfish}}
processors:
  VeiledMake: {type: GenerateFlowFile, properties: {Custom Text: "#{x}"}, to: VeiledLog}
  VeiledLog: {type: LogAttribute}
  VeiledSet: {type: UpdateAttribute}
groups: [VeiledGroup]
`

// only gives every user the rights that it accepts.
type only func(control.Access) bool

func (o only) Allows(_ string, _ *flow.Document, a control.Access) bool { return o(a) }

func (r *rig) setFlow(doc *flow.Document) {
	r.Helper()
	_, err := r.Node.Control.Edit(r.Context(), control.Edit{
		User: control.System, Change: func(*control.Snapshot) (*flow.Document, error) { return doc, nil },
	})
	r.must(err)
}

func startStill(t *testing.T, rights control.Authorizer) *rig {
	r := start(t, &rig{opts: Options{Node: node.Options{Authorizer: rights}}}).signIn()
	file, err := flowio.Read("flow.yaml", []byte(still), r.Node.Catalog)
	r.must(err)
	root := flow.Copy(r.Node.Control.Snapshot().Document.Root())
	root.ParameterContext = file.Root().ParameterContext
	doc := flow.New(root)
	for c := range file.Components() {
		if c.Info().ID == file.Root().ID {
			continue
		}
		if c = flow.Copy(c); c.Info().GroupID == file.Root().ID {
			c.Info().GroupID = root.ID
		}
		doc = doc.With(c)
		if c.Kind() != flow.KindGroup {
			continue
		}
		for _, member := range []flow.Component{flow.NewPort(false), flow.NewPort(true), flow.NewLabel(), &flow.Funnel{}} {
			*member.Info() = flow.Meta{ID: strings.ReplaceAll(string(member.Kind()), " ", "-"), GroupID: c.Info().ID, Name: "Veiled " + string(member.Kind())}
			doc = doc.With(member)
		}
	}
	r.setFlow(doc)
	return r
}

// finish waits for the work of a polled request, which may yet change the flow.
func (r *rig) finish(a answer) {
	for {
		var reply struct {
			Request struct {
				URI      string
				Complete bool
			}
		}
		if json.Unmarshal([]byte(a.body), &reply) != nil || reply.Request.URI == "" || reply.Request.Complete {
			return
		}
		a = r.do("GET", strings.TrimPrefix(reply.Request.URI, r.URL())).want(200)
	}
}

// sweep makes mangled calls to every route, each on the same flow. Beyond what it checks
// itself, check returns what is wrong with a reply, and is told if the flow was changed.
func sweep(t *testing.T, rights control.Authorizer, tries int, check func(a answer, changed bool) string) {
	r := startStill(t, rights)
	original, random := r.Node.Control.Snapshot().Document, rand.New(rand.NewPCG(1, 2))
	routes := slices.SortedFunc(slices.Values(r.handler().router.Routes()), func(a, b *rest.Route) int {
		return strings.Compare(a.Path+a.Method, b.Path+b.Method)
	})
	for _, route := range routes {
		if route.Path == logoutPath || route.Gives == "text/event-stream" {
			continue
		}
		for try := range tries {
			if route.In == nil && try > 2*len(route.Queries) {
				break
			}
			before := r.Node.Control.Snapshot()
			m := &mangler{Rand: random, Snapshot: before, route: route}
			path, body := m.path(), m.body(try%3)
			a := r.send(r.request(route.Method, path, strings.NewReader(body)))
			r.finish(a)
			after := r.Node.Control.Snapshot()
			changed := after.Revision(m.subject) != before.Revision(m.subject)
			for range flow.Replaced(before.Document, after.Document) {
				changed = true
			}
			fault := check(a, changed)
			switch {
			case a.status >= http.StatusInternalServerError:
				fault = "failed"
			case changed && (a.status >= http.StatusBadRequest || route.Method == http.MethodGet):
				fault = "changed the flow"
			case strings.Contains(a.body, "swordfish"):
				fault = "gave a secret away"
			}
			if changed {
				r.setFlow(original)
			}
			if fault != "" {
				t.Errorf("%s %s %s: %d %.300s\nfor %s", route.Method, path, fault, a.status, a.body, body)
				break
			}
		}
	}
	if log := r.log.String(); strings.Contains(log, "panic") || strings.Contains(log, "swordfish") {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestMangledCallsAreRefusedAndChangeNothing(t *testing.T) {
	changes := 0
	sweep(t, nil, 30, func(_ answer, changed bool) string {
		if changed {
			changes++
		}
		return ""
	})
	if changes < 30 {
		t.Errorf("only %d calls got as far as a change, so the rest show little", changes)
	}
}

func TestNoRouteLetsAReaderChangeTheFlow(t *testing.T) {
	sweep(t, only(func(a control.Access) bool { return !a.Write }), 18, func(_ answer, changed bool) string {
		if changed {
			return "changed the flow for a reader"
		}
		return ""
	})
}

func TestNoRouteNamesWhatTheCallerCannotRead(t *testing.T) {
	sweep(t, only(func(a control.Access) bool { return a.Resource == control.Flow }), 18, func(a answer, _ bool) string {
		if strings.Contains(a.body, "Veiled") {
			return "gave a name away"
		}
		return ""
	})
}

// idOf returns the id of the component of a name.
func (r *rig) idOf(name string) string {
	r.Helper()
	for c := range r.Node.Control.Snapshot().Document.Components() {
		if c.Info().Name == name {
			return c.Info().ID
		}
	}
	r.Fatalf("the flow has nothing called %q", name)
	return ""
}

func (r *rig) call(method, path, body string) answer {
	r.Helper()
	return r.send(r.request(method, path, strings.NewReader(body)))
}

func TestAnOperatorCanNeitherRaiseAContextsRevisionNorTryOutSecrets(t *testing.T) {
	r := startStill(t, only(func(a control.Access) bool { return !a.Write || a.Resource == control.Running }))
	id := r.idOf("VeiledBase")
	r.call("PUT", "/nifi-api/parameter-contexts/"+id, `{"id": "`+id+`", "revision": {"version": 0}, "component": {"id": "`+id+`"}}`).want(403)
	for _, guess := range []string{"wrong", "swordfish"} {
		body := `{"id": "` + id + `", "revision": {"version": 0},
			"component": {"id": "` + id + `", "parameters": [{"parameter": {"name": "pin", "sensitive": true, "value": "` + guess + `"}}]}}`
		r.call("PUT", "/nifi-api/parameter-contexts/"+id, body).want(403)
		r.call("POST", "/nifi-api/parameter-contexts/"+id+"/update-requests", body).want(403)
	}
}

func TestAStaleRevisionNamesOnlyWhatTheCallerCanRead(t *testing.T) {
	r := startStill(t, only(func(a control.Access) bool { return a.Resource == control.Flow }))
	body := `{"id": "root", "state": "STOPPED", "components": {"` + r.idOf("VeiledLog") + `": {"version": 7}}}`
	if a := r.call("PUT", "/nifi-api/flow/process-groups/root", body).want(400, "up-to-date"); strings.Contains(a.body, "Veiled") {
		t.Error(a.body)
	}
}

func TestAClientIDHasALimit(t *testing.T) {
	body := `{"revision": {"version": 0, "clientId": "` + strings.Repeat("x", 1025) + `"}, "component": {}}`
	startStill(t, nil).call("POST", "/nifi-api/process-groups/root/funnels", body).want(400, "clientId")
}

func TestAMisspelledDryRunIsNoRealOne(t *testing.T) {
	r := startStill(t, nil)
	before, processor := r.Node.Control.Snapshot().Document, "/runnel-api/processors/"+r.idOf("VeiledSet")+"?version=0&"
	r.do("DELETE", processor+"dryRun=true").want(200)
	for _, query := range []string{"dryRun=1", "dryRun=yes", "dryRun", "dryrun=true", "dryRun=true;"} {
		r.do("DELETE", processor+query).want(400)
	}
	r.call("POST", "/runnel-api/apply?dryRun=true", `{"flow": "groups: [A]"}`).want(400, "dryRun")
	r.call("POST", "/runnel-api/apply", `{"flow": "groups: [A]", "dryRun": true}`).want(400, "dryRun")
	r.call("POST", "/runnel-api/restore", `{"edit": 1, "dry_run": true}`).want(400, "dry_run")
	for was := range flow.Replaced(before, r.Node.Control.Snapshot().Document) {
		t.Errorf("%v was changed", was)
	}
}

func TestAnUploadHasOneFile(t *testing.T) {
	const part = "--b\r\nContent-Disposition: form-data; name=\"file\"\r\n\r\n{}\r\n"
	r := start(t, &rig{}).signIn()
	r.send(r.request("POST", "/nifi-api/process-groups/root/process-groups/upload", strings.NewReader(part+part+"--b--\r\n"),
		"Content-Type", "multipart/form-data; boundary=b")).want(400, "more than one file")
}
