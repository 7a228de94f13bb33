package graft_test

import (
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/flow/internal/flowtest"
)

var catalog = flowtest.Catalog

const orders = `
name: Orders
parameters: {url: "http://a", password: {sensitive: true}, tls: tls-id}
services:
  TLS: {type: StandardSSLContextService, id: tls-id, properties: {Keystore Password: hunter2}}
processors:
  Make: {type: GenerateFlowFile, to: Send}
groups:
  Send:
    inputPorts: {in: {to: Post}}
    processors:
      Post:
        type: InvokeHTTP
        properties: {HTTP URL: "#{url}", SSL Context Service: TLS, Request Password: swordfish, Token: {value: t0ken, sensitive: true}}
        to: Again
      Again: {type: InvokeHTTP, properties: {SSL Context Service: "#{tls}"}}
`

func blank(t *testing.T) *flow.Document { return flowtest.YAML(t, "--- {name: Root, id: root}") }

func sync(t *testing.T, doc *flow.Document, groupID string, file *flow.Document, o graft.Options) *flow.Document {
	t.Helper()
	o.Catalog = catalog
	result, err := graft.Sync(doc, groupID, file, o)
	return checked(t, result, err)
}

func instantiate(t *testing.T, doc *flow.Document, parentID, id string, file *flow.Document, o graft.Options) *flow.Document {
	t.Helper()
	o.Catalog = catalog
	result, err := graft.Instantiate(doc, flow.Meta{ID: id, GroupID: parentID, Name: id}, file, o)
	return checked(t, result, err)
}

func checked(t *testing.T, result graft.Result, err error) *flow.Document {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if problems := result.Document.Check(); problems != nil {
		t.Fatal(problems)
	}
	return result.Document
}

func edited(t *testing.T, pairs ...string) *flow.Document {
	return flowtest.YAML(t, strings.NewReplacer(pairs...).Replace(orders))
}

func processor(t *testing.T, doc *flow.Document, path string) *flow.Processor {
	t.Helper()
	return flowtest.Find[*flow.Processor](t, doc, path)
}

func parameter(doc *flow.Document, context, name string) string {
	parameters, _ := doc.ContextParameters(context)
	text, _ := parameters[name].Text()
	return text
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func throughFile(t *testing.T, doc *flow.Document, format flowio.Format) *flow.Document {
	t.Helper()
	data, _, err := flowio.Write(doc, format, catalog)
	if err == nil {
		doc, err = flowio.Read("file", data, catalog)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, data)
	}
	return doc
}

func TestInstantiate(t *testing.T) {
	file := edited(t, "to: Send}", "to: Send, state: RUNNING}")
	doc := instantiate(t, blank(t), "root", "A", file, graft.Options{})
	for c := range file.Components() {
		want(t, "what has the file's id "+c.Info().ID, doc.Get(c.Info().ID), nil)
	}
	tls, post := flowtest.Find[*flow.Service](t, doc, "A/TLS"), processor(t, doc, "A/Send/Post")
	want(t, "versioned id", tls.VersionedID, "tls-id")
	want(t, "service", post.Values()["SSL Context Service"], tls.ID)
	want(t, "service in a parameter", parameter(doc, "Orders", "tls"), tls.ID)
	want(t, "secret", post.Secrets["Request Password"].Reveal(), "swordfish")
	want(t, "service's state", tls.State, flow.Disabled)
	want(t, "processor's state", processor(t, doc, "A/Make").State, flow.Enabled)
	want(t, "laid out below", processor(t, doc, "A/Send/Again").Position.Y > post.Position.Y, true)

	doc = instantiate(t, doc, "root", "B", file, graft.Options{Parameters: graft.Separate})
	want(t, "context of its own", doc.Group("B").ParameterContext, "Orders (1)")
	want(t, "its own service", parameter(doc, "Orders (1)", "tls"), flowtest.Find[*flow.Service](t, doc, "B/TLS").ID)
	want(t, "beside the first", *doc.Group("A").Position != *doc.Group("B").Position, true)

	_, err := graft.Instantiate(doc, flow.Meta{ID: "C", GroupID: "root"}, edited(t, "to: Send}", `to: Send, extra: {componentState: '{"localState":{"a":"b"}}'}}`), graft.Options{})
	wantError(t, err, `"Make" comes with its state`)
}

func TestParameterPolicies(t *testing.T) {
	first := instantiate(t, blank(t), "root", "A", edited(t), graft.Options{Values: map[string]string{"password": "pw"}})
	file := edited(t, `url: "http://a"`, `url: "http://b", more: x`)
	for policy, url := range map[graft.Policy]string{graft.KeepExisting: "http://a", graft.Replace: "http://b"} {
		doc := sync(t, first, "A", file, graft.Options{Parameters: policy})
		want(t, "url", parameter(doc, "Orders", "url"), url)
		want(t, "new parameter", parameter(doc, "Orders", "more"), "x")
		want(t, "secret", parameter(doc, "Orders", "password"), "pw")
		doc = sync(t, doc, "A", edited(t), graft.Options{Parameters: policy, Values: map[string]string{"url": "given"}})
		want(t, "given value", parameter(doc, "Orders", "url"), "given")
		want(t, "parameter that the file lacks", parameter(doc, "Orders", "more"), "x")
	}
	want(t, "with no value in the file", sync(t, first, "A", edited(t, `"http://a"`, "null"), graft.Options{Parameters: graft.Replace}), first)

	moved := flowtest.YAML(t, "--- {parameterContexts: {Orders: {inherits: [Base]}, Base: {parameters: {url: base}}}}")
	want(t, "moved to an inherited context", parameter(sync(t, first, "A", moved, graft.Options{Parameters: graft.Replace}), "Orders", "url"), "base")

	_, err := graft.Sync(first, "A", edited(t, "{sensitive: true}", "null"), graft.Options{Parameters: graft.Replace})
	wantError(t, err, "sensitive in only one")
	_, err = graft.Sync(first, "A", file, graft.Options{Values: map[string]string{"ulr": ""}})
	wantError(t, err, `no parameter "ulr"`)
}

func TestExtractAndExternalServices(t *testing.T) {
	doc := instantiate(t, blank(t), "root", "A", edited(t), graft.Options{Start: true, Values: map[string]string{"password": "pw"}})
	send := flowtest.Find[*flow.Group](t, doc, "A/Send").ID
	cutting := graft.Extract(doc, send, graft.ExtractOptions{Catalog: catalog})
	want(t, "omissions", len(cutting.Omitted), 3)
	want(t, "secrets", len(processor(t, cutting.Document, "Post").Secrets), 0)
	want(t, "state", processor(t, cutting.Document, "Post").State, flow.Enabled)
	want(t, "external", cutting.Document.Header().ExternalServices[0].Name, "TLS")
	file := throughFile(t, cutting.Document, flowio.JSON)

	for services, wanted := range map[string]string{
		"{Other: {id: x, versionedId: tls-id, type: T}, TLS: {id: y, type: T}}": "x",
		"{Other: {id: x, type: T}, TLS: {id: y, type: T}}":                      "y",
		"{Other: {id: x, name: TLS, type: T}, TLS: {id: y, type: T}}":           "tls-id",
	} {
		there := instantiate(t, flowtest.YAML(t, "--- {id: root, services: "+services+"}"), "root", "B", file, graft.Options{})
		post := processor(t, there, "B/Post")
		want(t, services, post.Values()["SSL Context Service"], wanted)
		want(t, "in a parameter", parameter(there, "Orders", "tls"), wanted)
		if wanted == "tls-id" {
			post = flow.Copy(post)
			post.Extension = post.WithProperties(flow.Properties{"SSL Context Service": new("y")})
			there = there.With(post)
			want(t, "with a service chosen by hand", sync(t, there, "B", file, graft.Options{}), there)
		}
	}

	whole := graft.Extract(doc, send, graft.ExtractOptions{Catalog: catalog, Services: true}).Document
	want(t, "brought along", whole.Service(whole.Root().ID, processor(t, whole, "Post").Values()["SSL Context Service"]).Name, "TLS")
}

func TestYAMLComesBackAsWritten(t *testing.T) {
	file := flowtest.YAML(t, orders)
	cutting := graft.Extract(instantiate(t, blank(t), "root", "Orders", file, graft.Options{Start: true}), "Orders", graft.ExtractOptions{Catalog: catalog})
	written, _, _ := flowio.Write(file, flowio.YAML, catalog)
	exported, _, _ := flowio.Write(cutting.Document, flowio.YAML, catalog)
	want(t, "export", string(exported), string(written))
}

func TestSync(t *testing.T) {
	live := instantiate(t, blank(t), "root", "A", edited(t), graft.Options{Start: true})
	was := processor(t, live, "A/Send/Post")
	post := func(doc *flow.Document) *flow.Processor { return doc.Get(was.ID).(*flow.Processor) }
	apply := func(pairs ...string) *flow.Document { return sync(t, live, "A", edited(t, pairs...), graft.Options{}) }

	changed := post(apply(", Request Password: swordfish", ", HTTP Method: PUT", "value: t0ken, ", ""))
	want(t, "changed", changed.Values()["HTTP Method"], "PUT")
	want(t, "kept secrets", changed.Values()["Request Password"]+changed.Values()["Token"], "swordfisht0ken")
	want(t, "kept state", changed.State, flow.Running)
	want(t, "removed dynamic secret", len(post(apply(", Token: {value: t0ken, sensitive: true}", "")).Secrets), 1)
	want(t, "new secret by a former name", post(apply("Request Password: swordfish", "Basic Authentication Password: new")).Values()["Request Password"], "")
	want(t, "renamed", post(apply("to: Again", "to: Again\n        name: Put")).Name, "Put")
	want(t, "disabled", post(apply("to: Again", "to: Again\n        state: DISABLED")).State, flow.Disabled)
	moved := post(apply("to: Again", "to: Again\n        position: [9, 9]\n        terminate: []", "HTTP URL:", "HTTP Method: GET, HTTP URL:"))
	want(t, "only moved", moved != was && flow.RunsAlike(moved, was), true)

	retyped := apply("type: InvokeHTTP\n", "type: LogAttribute\n", "Request Password: swordfish, Token: {value: t0ken, ", "Token: {")
	successor := processor(t, retyped, "A/Send/Post")
	want(t, "another type has another id", successor.ID != was.ID, true)
	want(t, "and no secret", len(successor.Secrets), 0)
	want(t, "but the same queue", slices.Collect(retyped.Incoming(successor.ID))[0].ID, slices.Collect(live.Incoming(was.ID))[0].ID)

	grown := apply("services:\n", "services:\n  New: {type: StandardSSLContextService}\n  Idle: {type: StandardSSLContextService}\n",
		"Service: TLS", "Service: New", "  Make:", "  Also: {type: GenerateFlowFile}\n  Make:")
	want(t, "service that is needed", flowtest.Find[*flow.Service](t, grown, "A/New").State, flow.Enabled)
	want(t, "service that is not", flowtest.Find[*flow.Service](t, grown, "A/Idle").State, flow.Disabled)
	want(t, "added", processor(t, grown, "A/Also").State, flow.Enabled)
	want(t, "overlap", *processor(t, grown, "A/Also").Position == *processor(t, grown, "A/Make").Position, false)
	want(t, "started later", processor(t, sync(t, grown, "A", graft.Extract(grown, "A", graft.ExtractOptions{Catalog: catalog}).Document,
		graft.Options{StartAll: true}), "A/Also").State, flow.Running)

	_, err := graft.Sync(live, was.GroupID, flowtest.YAML(t, "name: Empty"), graft.Options{})
	wantError(t, err, `lacks input port "A/Send/in"`)
}

func TestWhatJoinsARunningStatelessGroupStarts(t *testing.T) {
	stateless := []string{"  Send:\n", "  Send:\n    engine: STATELESS\n"}
	live := instantiate(t, blank(t), "root", "A", edited(t, stateless...), graft.Options{Start: true})
	next := sync(t, live, "A", edited(t, append(stateless, "      Again:", "      Log: {type: LogAttribute}\n      Again:")...), graft.Options{})
	want(t, "state", processor(t, next, "A/Send/Log").State, flow.Running)
}

func TestIDsInAFileReachNothingOutsideItsGroup(t *testing.T) {
	doc := instantiate(t, blank(t), "root", "A", edited(t), graft.Options{})
	doc = instantiate(t, doc, "root", "B", flowtest.YAML(t, "name: Empty"), graft.Options{})
	theirs := processor(t, doc, "A/Send/Post")
	next := sync(t, doc, "B", flowtest.YAML(t, "--- {id: A, processors: {Post: {type: InvokeHTTP, id: "+theirs.ID+", instanceId: "+theirs.ID+"}}, groups: {G: {id: root}}}"), graft.Options{})
	for was := range flow.Replaced(doc, next) {
		want(t, "replaced", was, nil)
	}
	want(t, "secrets", len(processor(t, next, "B/Post").Secrets), 0)
}

func TestMoveAndRemove(t *testing.T) {
	doc := flowtest.YAML(t, `
id: root
groups:
  A:
    id: A
    services: {TLS: {type: StandardSSLContextService}}
    inputPorts: {in: {id: in}}
    processors:
      Post: {type: InvokeHTTP, id: post, properties: {SSL Context Service: TLS}}
      Make: {type: GenerateFlowFile, id: make}
    funnels: {f: {id: f}}
    connections: [{from: Make, to: f, id: queue}]
    groups: {Inner: {id: Inner, inputPorts: [in]}}
`)
	for ids, reason := range map[string]string{
		"make queue Inner": "selected together", "queue Inner": "selected together",
		"post root": "cannot see", "A Inner": "into itself", "in Inner": "same name",
	} {
		words := strings.Fields(ids)
		_, err := graft.Move(doc, words[:len(words)-1], words[len(words)-1], catalog)
		wantError(t, err, reason)
	}
	moved, err := graft.Move(doc, []string{"make", "queue", "f", "post"}, "Inner", catalog)
	want(t, "group", checked(t, graft.Result{Document: moved}, err).Get("queue").Info().GroupID, "Inner")

	want(t, "left of a processor's removal", graft.Remove(doc, "make").Len(), doc.Len()-2)
	want(t, "left of a group's", graft.Remove(doc, "A", "root", "unknown").Len(), 1)
}
