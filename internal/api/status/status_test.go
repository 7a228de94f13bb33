package status_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/status"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

// leak fails every FlowFile, and quotes its own password.
var leak = component.Transform("test.Leak", "Fails.", func(s *component.Spec) component.TransformFunc {
	password := component.Prop(s, "Password", component.String, "Is quoted.").Sensitive()
	s.Failure("failure", "Every FlowFile.")
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		return nil, errors.New(password.Get() + " was refused" + f.Get("detail"))
	}
})

// guest may see the flow, and nothing whose name starts with Hidden. An outsider may see nothing.
type rights struct{}

func (rights) Allows(user string, doc *flow.Document, a control.Access) bool {
	if user != "guest" || a.Write {
		return user == "admin"
	}
	c := doc.Get(a.ID)
	return a.Resource == control.Flow || c != nil && !strings.HasPrefix(c.Info().Name, "Hidden")
}

type server struct{ *apitest.Server }

func serve(t testing.TB, yaml string) server {
	s := apitest.Setup{Routes: []func(*rest.Router, *node.Node){status.Register}, Types: []*component.Type{leak}, Authorizer: rights{}}.Start(t)
	s.Load(yaml)
	return server{s}
}

func get[T any](s server, format string, args ...any) T {
	s.Helper()
	return apitest.As[T](s.Do(http.MethodGet, fmt.Sprintf(format, args...), nil))
}

func (s server) processor(name string) *wire.ProcessorStatusSnapshot {
	s.Helper()
	return get[wire.ProcessorStatusEntity](s, "/nifi-api/flow/processors/%s/status", s.ID(name)).ProcessorStatus.AggregateSnapshot
}

// feed gives a processor FlowFiles, and waits until it has taken them.
func (s server) feed(name string, count int, attributes map[string]string) {
	s.Helper()
	want := s.processor(name).FlowFilesIn + int64(count)
	for c := range s.Document().Incoming(s.ID(name)) {
		s.Must(s.Node.Engine.Inject(c.ID, slices.Repeat([]engine.Sample{{Attributes: attributes, Content: []byte("12345")}}, count)...))
	}
	s.Eventually("the FlowFiles to pass", func() bool { p := s.processor(name); return p.FlowFilesIn == want && p.ActiveThreadCount == 0 })
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

const failing = `
processors:
	Source: {type: GenerateFlowFile, to: Count}
	Count: {type: UpdateCounter, state: RUNNING, properties: {Counter Name: "a \"b\"\\\nc"}, terminate: success}
	Other: {type: GenerateFlowFile, to: Recount}
	Recount: {type: UpdateCounter, state: RUNNING, properties: {Counter Name: "a \"b\"\\\nc"}, terminate: success}
groups:
	G:
		processors:
			A: {type: GenerateFlowFile, to: Fail}
			Fail: {type: Leak, state: RUNNING, properties: {Password: hunter2}, terminate: failure}
			B: {type: GenerateFlowFile, to: Hidden}
			Hidden: {type: Leak, state: RUNNING, properties: {Password: hunter2}, terminate: failure}
`

func TestFiguresOfAFileFlow(t *testing.T) {
	in, out := t.TempDir(), t.TempDir()
	for _, name := range []string{"a", "b"} {
		if err := os.WriteFile(filepath.Join(in, name), make([]byte, 1500), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s := serve(t, fmt.Sprintf(`
processors:
	Get: {type: GetFile, state: RUNNING, properties: {Input Directory: %q}, to: {success: [G, Wait]}}
	Wait: {type: LogMessage, state: DISABLED, terminate: success}
	Broken: {type: LogMessage, state: RUNNING}
groups:
	G:
		inputPorts:
			in: {to: Put, state: RUNNING}
		processors:
			Put: {type: PutFile, state: RUNNING, properties: {Directory: %q}, terminate: [success, failure]}
		groups: [Inner]
`, in, out))
	s.Eventually("the files to be written", func() bool { p := s.processor("Put"); return p.FlowFilesIn == 2 && p.TaskCount > 0 })
	s.Eventually("the source to count", func() bool { return s.processor("Get").TaskCount > 0 })
	source, put := s.processor("Get"), s.processor("Put")
	equal(t, "Get", [4]string{source.Input, source.Output, source.Written, source.Read}, [4]string{"0 (0 bytes)", "4 (5.86 KB)", "2.93 KB", "0 bytes"})
	equal(t, "Put", [4]string{put.Input, put.Output, put.Written, put.Read}, [4]string{"2 (2.93 KB)", "0 (0 bytes)", "0 bytes", "2.93 KB"})
	equal(t, "Put took time", put.TasksDurationNanos > 0, true)

	root := get[wire.ProcessGroupStatusEntity](s, "/nifi-api/flow/process-groups/root/status").ProcessGroupStatus.AggregateSnapshot
	equal(t, "root", [4]string{root.Received, root.Sent, root.Queued, root.Transferred}, [4]string{"2 (2.93 KB)", "2 (2.93 KB)", "2 (2.93 KB)", "10 (14.65 KB)"})
	g := root.ProcessGroupStatusSnapshots[0].ProcessGroupStatusSnapshot
	equal(t, "G", [2]int64{g.FlowFilesIn, g.FlowFilesSent}, [2]int64{2, 2})
	equal(t, "members", [2]int{len(root.ProcessorStatusSnapshots), len(root.ConnectionStatusSnapshots)}, [2]int{3, 2})
	equal(t, "G lists nothing", g.ProcessorStatusSnapshots == nil, true)
	root = get[wire.ProcessGroupStatusEntity](s, "/nifi-api/flow/process-groups/root/status?recursive=true").ProcessGroupStatus.AggregateSnapshot
	g = root.ProcessGroupStatusSnapshots[0].ProcessGroupStatusSnapshot
	equal(t, "the port", g.InputPortStatusSnapshots[0].PortStatusSnapshot.Output, "2 (2.93 KB)")
	equal(t, "Inner lists its members", g.ProcessGroupStatusSnapshots[0].ProcessGroupStatusSnapshot.ProcessorStatusSnapshots != nil, true)

	all := get[wire.ControllerStatusEntity](s, "/nifi-api/flow/status").ControllerStatus
	equal(t, "counts", [4]int{all.RunningCount, all.StoppedCount, all.InvalidCount, all.DisabledCount}, [4]int{3, 0, 1, 1})
	equal(t, "queued", all.Queued, "2 / 2.93 KB")

	waiting := "/nifi-api/flow/connections/" + s.ID("Get -[success]-> Wait")
	s.Do(http.MethodGet, waiting+"/status", nil).Want(200, `"name":"success"`, `"destinationName":"Wait"`, "FLOWFILE_AVAILABLE", `"percentUseCount":0`)
	s.Do(http.MethodGet, waiting+"/statistics", nil).Want(200, `"predictedCountAtNextInterval":3`, `"predictedMillisUntilCountBackpressure":1499700000,`)
	s.Do(http.MethodGet, waiting+"/status/history", nil).Want(200, `"Source Name":"Get"`, `"field":"queuedCount"`, `"aggregateSnapshots":[]`)
	s.Do(http.MethodGet, "/nifi-api/flow/input-ports/"+s.ID("in")+"/status", nil).Want(200, `"runStatus":"Running"`)
	s.Do(http.MethodGet, "/nifi-api/flow/output-ports/"+s.ID("in")+"/status", nil).Want(404)
	s.Do(http.MethodGet, waiting+"/status?nodewise=true&clusterNodeId=x", nil).Want(400)

	s.Restart()
	equal(t, "after a restart", s.processor("Put").Traffic, put.Traffic)
}

func (s server) board(query string) (messages []string) {
	s.Helper()
	for _, b := range get[wire.BulletinBoardEntity](s, "/nifi-api/flow/bulletin-board?%s", query).BulletinBoard.Bulletins {
		if b.Bulletin == nil {
			messages = append(messages, "?")
		} else {
			message, _, _ := strings.Cut(b.Bulletin.Message, " (FlowFile ")
			messages = append(messages, strings.TrimPrefix(message, "******** was refused"))
		}
	}
	return messages
}

func TestBulletins(t *testing.T) {
	s := serve(t, failing)
	for _, each := range [][2]string{{"Fail", "1"}, {"Hidden", "2"}, {"Fail", "3"}} {
		s.feed(each[0], 1, map[string]string{"detail": each[1], "filename": "file" + each[1]})
	}
	s.Do(http.MethodPost, "/nifi-api/controller/bulletin", `{"bulletin":{"level":"INFO","category":"Test","message":"4"}}`).Want(200, "FLOW_CONTROLLER")
	s.Do(http.MethodPost, "/nifi-api/controller/bulletin", `{"bulletin":{"message":" "}}`).Want(400)
	s.Do(http.MethodGet, "/nifi-api/flow/controller/bulletins", nil).Want(200, `"message":"4"`, `"reportingTaskBulletins":[]`)
	first := get[wire.BulletinBoardEntity](s, "/nifi-api/flow/bulletin-board").BulletinBoard.Bulletins[0]
	for query, want := range map[string]string{
		"": "1234", "limit=2": "34", fmt.Sprint("after=", first.ID): "234", "sourceName=.*idd": "2", "message=file3": "3",
		"sourceId=" + s.ID("Fail"): "13", "groupId=" + url.QueryEscape("x|"+s.ID("G")): "123",
	} {
		equal(t, "the board with "+query, strings.Join(s.board(query), ""), want)
	}
	s.Do(http.MethodGet, "/nifi-api/flow/bulletin-board?message=(", nil).Want(400, "message")

	clearFail, clearRoot := "/nifi-api/processors/"+s.ID("Fail")+"/bulletins/clear-requests", "/nifi-api/flow/process-groups/root/bulletins/clear-requests"
	const everything = `{"id":"root","fromTimestamp":"2999-01-01T00:00:00Z"}`
	s.User = "guest"
	equal(t, "a guest's board", strings.Join(s.board(""), ""), "1?3?")
	equal(t, "a guest's search", strings.Join(s.board("message=refused"), ""), "13")
	equal(t, "a guest's history", len(get[wire.BulletinPage](s, "/runnel-api/bulletins").Bulletins), 2)
	s.Do(http.MethodPost, clearFail, everything).Want(403)
	s.Do(http.MethodPost, clearRoot, everything).Want(200, `"bulletinsCleared":0`)
	s.Do(http.MethodPost, "/nifi-api/controller/bulletin", `{"bulletin":{"message":"x"}}`).Want(403)

	s.User = "admin"
	s.Do(http.MethodPost, clearFail, `{}`).Want(400, "fromTimestamp")
	s.Do(http.MethodPost, clearFail, `{"fromTimestamp":"2001-01-01T00:00:00Z"}`).Want(200, `"bulletinsCleared":0`, "file1", "file3")
	s.Do(http.MethodPost, clearRoot, `{"id":"root","fromTimestamp":"2999-01-01T00:00:00Z","components":["`+s.ID("Fail")+`","x"]}`).Want(404)
	s.Do(http.MethodPost, clearFail, everything).Want(200, `"bulletinsCleared":2`, `"bulletins":[]`)
	s.Restart()
	equal(t, "after a restart", strings.Join(s.board(""), ""), "2")
	s.Do(http.MethodPost, clearRoot, everything).Want(200, `"bulletinsCleared":1`)

	page := get[wire.BulletinPage](s, "/runnel-api/bulletins?limit=2")
	remainder := get[wire.BulletinPage](s, "/runnel-api/bulletins?limit=2&before=%d", page.Next)
	equal(t, "pages", [3]int64{int64(len(page.Bulletins)), int64(len(remainder.Bulletins)), remainder.Next}, [3]int64{2, 1, 0})
	oldest := remainder.Bulletins[0]
	equal(t, "the oldest", [3]string{oldest.Message, oldest.SourcePath, oldest.Filename}, [3]string{"******** was refused1", "G/Fail", "file1"})
	for query, want := range map[string]int{
		"flowFile=" + oldest.FlowFile: 1, "text=g/HIDDEN": 1, "groupId=root&level=error": 3, "sourceId=node": 0, "sourceId=" + s.ID("Fail"): 2,
		"from=2999-01-01T00:00:00Z": 0, "to=2001-01-01T00:00:00Z": 0,
	} {
		equal(t, "the history with "+query, len(get[wire.BulletinPage](s, "/runnel-api/bulletins?%s", query).Bulletins), want)
	}
	for _, query := range []string{"limit=0", "limit=1001", "level=loud", "from=yesterday", "before=x"} {
		s.Do(http.MethodGet, "/runnel-api/bulletins?"+query, nil).Want(400)
	}
}

func TestTheBoardIsSearchedAndClearedBySource(t *testing.T) {
	s := serve(t, failing)
	s.feed("Fail", 1, map[string]string{"detail": "1"})
	s.feed("Hidden", 1, map[string]string{"detail": "2"})
	s.Do(http.MethodPost, "/nifi-api/controller/bulletin", `{"bulletin":{"level":"INFO","message":"3"}}`).Want(200)
	found := func(query string) (ends string) {
		for _, b := range get[wire.BulletinPage](s, "/runnel-api/bulletins?%s", query).Bulletins {
			ends += b.Message[len(b.Message)-1:]
		}
		return ends
	}
	next := get[wire.BulletinPage](s, "/runnel-api/bulletins?board=true&limit=1").Next
	for query, want := range map[string]string{"": "321", "level=WARNING": "21", "sourceId=node": "3", fmt.Sprint("before=", next): "21"} {
		equal(t, "the board with "+query, found("board=true&"+query), want)
	}
	const path = "/runnel-api/bulletins/clear-requests"
	request := `{"sourceIds":["node","deleted","` + s.ID("Fail") + `"]}`
	s.User = "guest"
	s.Do(http.MethodPost, path, request).Want(403)
	s.User = "admin"
	s.Do(http.MethodPost, path, `{"sources":["node"]}`).Want(400, "sources")
	s.Do(http.MethodPost, path, request).Want(200, `"bulletinsCleared":2`)
	equal(t, "the board and the history", found("board=true")+" "+found(""), "2 21")
}

func TestCounters(t *testing.T) {
	s := serve(t, failing)
	s.feed("Count", 1200, nil)
	s.feed("Recount", 1, nil)
	values := func() (ids []string, text string) {
		for _, c := range get[wire.CountersEntity](s, "/nifi-api/counters").Counters.AggregateSnapshot.Counters {
			ids, text = append(ids, c.ID), text+strings.Fields(c.Context)[0]+"="+c.Value+" "
		}
		return ids, text
	}
	ids, text := values()
	equal(t, "counters", text, "All=1,201 Count=1,200 Recount=1 ")
	s.Do(http.MethodPut, "/nifi-api/counters/"+ids[1], nil).Want(200, `"valueCount":0`)
	s.Do(http.MethodPut, "/nifi-api/counters/x", nil).Want(404)
	s.feed("Count", 2, nil)
	_, text = values()
	equal(t, "after one reset", text, "All=1,203 Count=2 Recount=1 ")
	s.Do(http.MethodPut, "/nifi-api/counters", nil).Want(200)
	s.feed("Recount", 5, nil)
	_, text = values()
	equal(t, "after all were reset", text, "All=5 Count=0 Recount=5 ")
}

func TestMetrics(t *testing.T) {
	s := serve(t, failing)
	s.feed("Count", 3, nil)
	s.feed("Fail", 2, nil)
	root := s.Document().Root().ID
	text := s.Do(http.MethodGet, "/nifi-api/flow/metrics/prometheus", nil).Want(200,
		`counter_name="a \"b\"\\\nc"`, "# TYPE runnel_flowfiles_in_total counter\n", "\nnifi_bulletin{", "\ngo_goroutines ",
		fmt.Sprintf(`runnel_flowfiles_failed_total{instance=%q,component_type="Processor",component_name="Fail",component_id=%q,parent_id=%q} 2`+"\n", root, s.ID("Fail"), s.ID("G"))).Body
	seen := map[string]bool{}
	for line := range strings.Lines(text) {
		series := line[:strings.LastIndex(line, " ")]
		if seen[series] {
			t.Errorf("twice: %s", series)
		}
		seen[series] = true
	}
	samples := func(query string) []wire.MetricSample {
		return get[map[string][]wire.MetricSample](s, "/nifi-api/flow/metrics/json?rootFieldName=x&%s", query)["x"]
	}
	equal(t, "samples in JSON", len(samples("")), strings.Count(text, "\n")-2*strings.Count(text, "# TYPE "))
	equal(t, "groups", len(samples("sampleName=nifi_amount_items_input&flowMetricsReportingStrategy=ALL_PROCESS_GROUPS")), 2)
	equal(t, "either filter", len(samples("includedRegistries=CLUSTER&includedRegistries=BULLETIN&sampleName=.*clustered&sampleLabelValue=ERROR")), 2)
	s.Do(http.MethodGet, "/nifi-api/flow/metrics/graphite", nil).Want(404)
	s.Do(http.MethodGet, "/nifi-api/flow/metrics/json?includedRegistries=x", nil).Want(400)
}

func TestDiagnostics(t *testing.T) {
	d := get[wire.SystemDiagnosticsEntity](serve(t, failing), "/nifi-api/system-diagnostics").SystemDiagnostics.AggregateSnapshot
	disk := d.FlowFileRepositoryStorageUsage
	if !slices.IsSorted([]int64{1, d.UsedHeapBytes, d.TotalHeapBytes, d.MaxHeapBytes, 1 << 50}) || !slices.IsSorted([]int64{1, d.UsedNonHeapBytes, d.TotalNonHeapBytes}) ||
		d.TotalThreads < 1 || disk.FreeSpaceBytes < 1 || disk.FreeSpaceBytes+disk.UsedSpaceBytes != disk.TotalSpaceBytes || d.VersionInfo.OSName == "" {
		t.Errorf("%+v", d)
	}
}

func TestNodeDiagnosticsMeasureTheDataFolder(t *testing.T) {
	s := serve(t, failing)
	s.feed("Count", 1, nil)
	d := get[wire.NodeDiagnostics](s, "/runnel-api/diagnostics")
	var sum int64
	for _, size := range d.Folders {
		sum += size
	}
	if data := d.Volumes[0]; d.Goroutines < 2 || d.HeapUsed < 1 || d.Folders["journal"] < 1 || data.Own != sum || data.Path != s.Node.Store.Dir {
		t.Errorf("%+v", d)
	}
	s.User = "guest"
	s.Do(http.MethodGet, "/runnel-api/diagnostics", nil).Want(403)
}

func TestNamesNeedTheRightToRead(t *testing.T) {
	s := serve(t, failing)
	s.feed("Hidden", 1, nil)
	paths := []string{
		"/flow/process-groups/root/status?recursive=true", "/flow/processors/" + s.ID("Hidden") + "/status/history", "/flow/bulletin-board",
		"/flow/connections/" + s.ID("G/B -[success]-> Hidden") + "/status", "/flow/metrics/prometheus",
	}
	for _, path := range paths {
		s.User = "admin"
		s.Do(http.MethodGet, "/nifi-api"+path, nil).Want(200, "Hidden")
		s.User = "guest"
		equal(t, path+" names it", strings.Contains(s.Do(http.MethodGet, "/nifi-api"+path, nil).Want(200).Body, "Hidden"), false)
		s.User = "outsider"
		s.Do(http.MethodGet, "/nifi-api"+path, nil).Want(403)
	}
	s.User = "guest"
	for _, path := range []string{"/counters", "/system-diagnostics", "/controller/status/history"} {
		s.Do(http.MethodGet, "/nifi-api"+path, nil).Want(403)
	}
	s.Do(http.MethodPut, "/nifi-api/counters", nil).Want(403)
}

// chain is a flow of that many processors in a row.
func chain(length int) string {
	var yaml strings.Builder
	yaml.WriteString("processors:\n")
	for i := range length - 1 {
		fmt.Fprintf(&yaml, "\tP%d: {type: UpdateAttribute, to: P%d}\n", i, i+1)
	}
	return yaml.String() + fmt.Sprintf("\tP%d: {type: UpdateAttribute, terminate: success}\n", length-1)
}

func BenchmarkLargeFlow(b *testing.B) {
	s := serve(b, chain(5000))
	for name, path := range map[string]string{"sums": "status", "status": "process-groups/root/status?recursive=true", "metrics": "metrics/prometheus"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				s.Do(http.MethodGet, "/nifi-api/flow/"+path, nil).Want(200)
			}
		})
	}
}
