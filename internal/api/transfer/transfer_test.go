package transfer_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/transfer"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/node"
)

const groups = "/nifi-api/process-groups/"

// canvas has a secret, a service above the group that uses it, and a parameter. None of it runs.
const canvas = `
parameters: {host: a}
services:
  TLS: {type: StandardSSLContextService}
groups:
  Send:
    processors:
      Post:
        type: InvokeHTTP
        position: [100, 200]
        properties: {HTTP URL: "http://#{host}/", SSL Context Service: TLS, Request Password: swordfish}
        to: {Response: Log}
      Log: {type: LogAttribute, position: [150, 500]}
  Other: {}
`

// denials lets "admin" do anything, and others all but what it lists.
type denials map[control.Access]bool

func (d denials) Allows(user string, _ *flow.Document, a control.Access) bool {
	return user == "admin" || !d[a]
}

func serve(t testing.TB, yaml string) (*apitest.Server, denials) {
	denied := denials{}
	s := apitest.Setup{Routes: []func(*rest.Router, *node.Node){transfer.Register}, Authorizer: denied}.Start(t)
	if yaml != "" {
		s.Load(yaml)
	}
	return s, denied
}

func want[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func values(s *apitest.Server, id string) map[string]string {
	return s.Document().Get(id).(flow.Configurable).Config().Values()
}

func revision(s *apitest.Server, id string) *wire.Revision {
	return &wire.Revision{Version: new(s.Node.Control.Snapshot().Revision(id).Version)}
}

func upload(s *apitest.Server, query, file string, fields ...string) apitest.Reply {
	s.Helper()
	all := map[string]string{"groupName": "New", "positionX": "1.5", "positionY": "2", "clientId": "me", "file": file}
	for pair := range slices.Chunk(fields, 2) {
		all[pair[0]] = pair[1]
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, value := range all {
		s.Must(form.WriteField(name, value))
	}
	s.Must(form.Close())
	r := s.Request(http.MethodPost, groups+"root/process-groups/upload"+query, body.String())
	r.Header.Set("Content-Type", form.FormDataContentType())
	return s.Send(r)
}

func TestDownloadAndUpload(t *testing.T) {
	s, denied := serve(t, canvas)
	tls := s.ID("TLS")
	download := s.Do("GET", groups+s.ID("Send")+"/download", nil).Want(200, `"name": "TLS"`, `"instanceIdentifier": "`+s.ID("Post"))
	want(t, "secret in the download", strings.Contains(download.Body, "swordfish"), false)
	want(t, "file name", download.Header.Get("Content-Disposition"), `attachment; filename="Send.json"; filename*=UTF-8''Send.json`)
	want(t, "omitted", download.Header.Get(wire.OmittedSecretsHeader), `processor %22Post%22: the sensitive value of %22Request Password%22 is left out`)
	s.Do("GET", groups+s.ID("Send")+"/download?includeReferencedServices=true", nil).Want(200, "CONTROLLER_SERVICE")

	made := apitest.As[wire.ProcessGroupEntity](upload(s, "", "\ufeff"+download.Body).Want(201, `"clientId":"me"`))
	want(t, "position", *made.Position, wire.Position{X: 1.5, Y: 2})
	want(t, "service", values(s, s.ID("New/Post"))["SSL Context Service"], tls)
	want(t, "contexts", len(s.Document().Contexts()), 1)
	upload(s, "?parameterContextHandlingStrategy=REPLACE", canvas).Want(201, `"Flow (1)"`)
	s.Do("POST", groups+"root/process-groups/import", wire.ProcessGroupUploadEntity{GroupName: "Imported", FlowSnapshot: []byte(download.Body)}).Want(201, "Imported")

	before := s.Document()
	upload(s, "", "processors:\n  A: {to: B}").Want(400, "line 2", `there is no "B"`)
	upload(s, "", `{"flowContents": `).Want(400, "the content ends")
	upload(s, "", "").Want(400, "empty")
	upload(s, "", canvas, "groupName", " ").Want(400, "needs a name")
	upload(s, "", canvas, "positionX", "NaN").Want(400, "positionX")
	upload(s, "", canvas, "clientId", "").Want(400, "clientId")
	upload(s, "?parameterContextHandlingStrategy=x", canvas).Want(400, "KEEP_EXISTING")
	s.Do("POST", groups+"root/process-groups/upload", "{}").Want(400, "multipart")
	s.Do("POST", groups+"root/process-groups/import", `{"groupName": "x"}`).Want(400, "no flow definition")
	s.Do("GET", groups+"root/download?includeComponentState=true", nil).Want(400, "not supported")
	s.Do("GET", groups+"nothing/download", nil).Want(404)
	s.User, denied[control.Component.Read(tls)] = "guest", true
	s.Do("GET", groups+made.ID+"/download", nil).Want(403)
	upload(s, "", download.Body).Want(403)
	want(t, "flow after refusals", s.Document(), before)
}

func TestCopyAndPaste(t *testing.T) {
	s, denied := serve(t, canvas)
	post, other := s.ID("Post"), s.ID("Other")
	selection := wire.CopyRequestEntity{Processors: []string{post, s.ID("Log")}, Connections: []string{s.ID("Send/Post -[Response]-> Log")}}
	reply := s.Do("POST", groups+s.ID("Send")+"/copy", selection)
	want(t, "secret on the clipboard", strings.Contains(reply.Body, "swordfish"), false)
	copied := apitest.As[wire.CopyResponseEntity](reply)
	paste := func(s *apitest.Server, groupID string) map[string]string {
		pasted := apitest.As[wire.PasteResponseEntity](s.Do("PUT", groups+groupID+"/paste", wire.PasteRequestEntity{CopyResponse: &copied, Revision: revision(s, groupID)}))
		want(t, "pasted", fmt.Sprint(len(pasted.Flow.Processors), len(pasted.Flow.Connections)), "2 1")
		return values(s, s.Document().Get(pasted.Flow.Connections[0].ID).(*flow.Connection).SourceID)
	}
	want(t, "secret", paste(s, other)["Request Password"], "swordfish")
	s.Do("PUT", groups+other+"/paste", wire.PasteRequestEntity{CopyResponse: &copied, Revision: &wire.Revision{Version: new(int64(0))}}).Want(400, "up-to-date")
	s.Do("PUT", groups+other+"/paste", wire.PasteRequestEntity{Revision: revision(s, other)}).Want(400, "copyResponse")
	s.Do("POST", groups+other+"/copy", wire.CopyRequestEntity{Funnels: []string{post}}).Want(404)

	elsewhere, _ := serve(t, "services: {TLS: {type: StandardSSLContextService, id: theirs}}")
	there := paste(elsewhere, elsewhere.Document().Root().ID)
	want(t, "elsewhere", there["SSL Context Service"]+there["Request Password"], "theirs")

	s.User, denied[control.Component.Read(post)] = "guest", true
	want(t, "secret of what the caller cannot read", paste(s, other)["Request Password"], "")
	s.Do("POST", groups+s.ID("Send")+"/copy", selection).Want(403)
}

func TestSnippets(t *testing.T) {
	s, _ := serve(t, canvas)
	post, log, queue, other := s.ID("Post"), s.ID("Log"), s.ID("Send/Post -[Response]-> Log"), s.ID("Other")
	snippet := func(whole bool) string {
		in := &wire.Snippet{ParentGroupID: s.Document().Get(post).Info().GroupID, Processors: map[string]wire.Revision{post: *revision(s, post)}}
		if whole {
			in.Processors[log], in.Connections = *revision(s, log), map[string]wire.Revision{queue: *revision(s, queue)}
		}
		return apitest.As[wire.SnippetEntity](s.Do("POST", "/nifi-api/snippets", wire.SnippetEntity{Snippet: in}).Want(201, `"funnels":{}`)).Snippet.ID
	}
	move := func(id string) apitest.Reply {
		return s.Do("PUT", "/nifi-api/snippets/"+id, wire.SnippetEntity{Snippet: &wire.Snippet{ID: id, ParentGroupID: other}})
	}
	setState := func(state flow.State) {
		s.Edit(func(doc *flow.Document) *flow.Document { return doc.With(flow.WithState(doc.Get(log), state)) })
	}
	move(snippet(false)).Want(409, "selected together")
	s.Do("DELETE", "/nifi-api/snippets/"+snippet(false), nil).Want(409, "selected together")
	s.Do("POST", "/nifi-api/snippets", wire.SnippetEntity{Snippet: &wire.Snippet{ParentGroupID: other}}).Want(400, "no components")

	id, stale := snippet(true), snippet(true)
	s.User = "guest"
	move(id).Want(404)
	s.User = "admin"
	move(id).Want(200, `"version":1`)
	want(t, "path", s.Document().Path(post), "Other/Post")
	move(id).Want(404)
	move(stale).Want(400, "up-to-date")

	copied := apitest.As[wire.FlowEntity](s.Do("POST", groups+"root/snippet-instance",
		wire.CopySnippetRequestEntity{SnippetID: snippet(false), OriginX: new(7.0), OriginY: new(8.0)}).Want(201)).Flow.Processors[0]
	want(t, "position", *copied.Position, wire.Position{X: 7, Y: 8})
	want(t, "secret", values(s, copied.ID)["Request Password"], "swordfish")

	setState(flow.Running)
	s.Do("DELETE", "/nifi-api/snippets/"+snippet(true), nil).Want(409, "stop it first")
	setState(flow.Enabled)
	oldest := snippet(true)
	for range 1000 {
		id = snippet(true)
	}
	s.Do("DELETE", "/nifi-api/snippets/"+oldest, nil).Want(404)
	s.Do("DELETE", "/nifi-api/snippets/"+id, nil).Want(200)
	want(t, "left", len(slices.Collect(s.Document().Members(other))), 0)
}

func TestReplace(t *testing.T) {
	s, _ := serve(t, canvas)
	send, post := s.ID("Send"), s.ID("Post")
	file := s.Do("GET", groups+send+"/download", nil).Body
	request := func(path string) wire.ProcessGroupImportEntity {
		return wire.ProcessGroupImportEntity{ProcessGroupRevision: revision(s, send), VersionedFlowSnapshot: []byte(strings.ReplaceAll(file, "#{host}/", "#{host}/"+path))}
	}
	stale := request("one")
	s.Do("PUT", groups+send+"/flow-contents", stale).Want(200, `"version":1`)
	want(t, "replaced", values(s, post)["HTTP URL"]+" "+values(s, post)["Request Password"], "http://#{host}/one swordfish")
	s.Do("POST", groups+send+"/replace-requests", stale).Want(400, "up-to-date")
	s.Do("POST", groups+send+"/replace-requests", wire.ProcessGroupImportEntity{ProcessGroupRevision: revision(s, send), VersionedFlowSnapshot: []byte("{}")}).
		Want(400, "flowContents")

	path := groups + "replace-requests/" +
		apitest.As[wire.ProcessGroupReplaceRequestEntity](s.Do("POST", groups+send+"/replace-requests", request("two"))).Request.RequestID
	s.Eventually("the request", func() bool {
		return apitest.As[wire.ProcessGroupReplaceRequestEntity](s.Do("GET", path, nil)).Request.Complete
	})
	s.Do("DELETE", path, nil).Want(200, `"state":"Complete"`, "#{host}/two", `"version":2`)
	s.Do("GET", path, nil).Want(404)
}

// BenchmarkUpload adds 5,000 processors, in chains of 50 to a group, from a file as NiFi writes them.
func BenchmarkUpload(b *testing.B) {
	var yaml strings.Builder
	yaml.WriteString("groups:\n")
	for g := range 100 {
		fmt.Fprintf(&yaml, "  G%d:\n    processors:\n      P0: {type: GenerateFlowFile, to: P1}\n      P49: {type: LogAttribute, terminate: success}\n", g)
		for p := 1; p < 49; p++ {
			fmt.Fprintf(&yaml, "      P%d: {type: UpdateAttribute, properties: {a: '${b:toUpper()}'}, to: P%d}\n", p, p+1)
		}
	}
	s, _ := serve(b, "")
	doc, err := flowio.Read("", []byte(yaml.String()), s.Node.Catalog)
	s.Must(err)
	indented, _, err := flowio.Write(doc, flowio.JSON, s.Node.Catalog)
	s.Must(err)
	var file bytes.Buffer
	s.Must(json.Compact(&file, indented))
	b.SetBytes(int64(file.Len()))
	b.ReportAllocs()
	for b.Loop() {
		upload(s, "", file.String()).Want(201)
	}
}
