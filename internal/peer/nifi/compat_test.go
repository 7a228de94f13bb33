//go:build compat

package nifi_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/internal/peer/nifi"
)

type object = nifi.Object

// peer is a running NiFi whose helpers fail the test on any error.
type peer struct {
	*nifi.Instance
	t   *testing.T
	ctx context.Context
}

// TestRealNiFi shares one instance among its parts, because a boot is slow.
func TestRealNiFi(t *testing.T) {
	in, err := nifi.Start(t.Context(), nifi.Options{
		Dir:        t.TempDir(),
		Heap:       "768m",
		TimeZone:   "Asia/Kolkata",
		Properties: map[string]string{"nifi.flowfile.repository.always.sync": "true"},
		JVMArgs:    []string{"-XX:TieredStopAtLevel=1"},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := in.Stop(); err != nil {
			t.Error(err)
		}
	})
	for _, part := range []struct {
		name string
		run  func(peer)
	}{
		{"controller", controller},
		{"downloaded flow runs again", downloadedFlow},
		{"stateless group", statelessGroup},
		{"services and parameters", servicesAndParameters},
		{"queue survives a kill", queueSurvivesKill},
	} {
		t.Run(part.name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
			defer cancel()
			part.run(peer{in, t, ctx})
		})
	}
}

func controller(p peer) {
	p.t.Setenv("NIFI_URL", p.URL+"/nifi/")
	attached, err := nifi.Open(p.ctx, nifi.Options{})
	p.must(err)
	p.must(attached.SetMaxTimerThreads(p.ctx, 3))
	p.must(attached.Stop()) // must leave it running
	var config nifi.Entity
	p.must(p.Get(p.ctx, "/controller/config", &config))
	if got := config.Component["maxTimerDrivenThreadCount"]; got != 3.0 {
		p.t.Errorf("timer threads = %v, want 3", got)
	}
	manifest, err := p.RuntimeManifest(p.ctx)
	p.must(err)
	for _, name := range []string{"PutFile", "UpdateAttribute", "StandardSSLContextService", "PEMEncodedSSLContextProvider", "CSVReader"} {
		if !bytes.Contains(manifest, []byte("."+name+`"`)) {
			p.t.Errorf("the manifest lacks %s", name)
		}
	}
}

func downloadedFlow(p peer) {
	out := p.t.TempDir()
	built := p.fileFlow(out)
	definition, err := p.Download(p.ctx, built)
	p.must(err)
	p.must(p.DeleteGroup(p.ctx, built))
	group, err := p.Upload(p.ctx, nifi.Root, "copy", definition)
	p.must(err)
	p.runToFile(group, out)
}

func statelessGroup(p peer) {
	out := p.t.TempDir()
	group := p.fileFlow(out)
	_, err := p.Update(p.ctx, "/process-groups/"+group, object{"executionEngine": "STATELESS"})
	p.must(err)
	p.runToFile(group, out)
}

func servicesAndParameters(p peer) {
	base := p.create("/parameter-contexts", object{"name": "base"})
	heir := p.create("/parameter-contexts", object{"name": "heir",
		"inheritedParameterContexts": []object{{"id": base, "component": object{"id": base}}}})
	group := p.group()
	_, err := p.Update(p.ctx, "/process-groups/"+group, object{"parameterContext": object{"id": heir}})
	p.must(err)
	services := "/process-groups/" + group + "/controller-services"
	reader := p.create(services, object{"type": "org.apache.nifi.csv.CSVReader"})
	writer := p.create(services, object{"type": "org.apache.nifi.json.JsonRecordSetWriter"})
	p.processor(group, "standard.ConvertRecord", object{"Record Reader": reader, "Record Writer": writer}, "success", "failure")
	p.must(p.EnableServices(p.ctx, group))
	if invalid, _ := errors.AsType[nifi.InvalidError](p.WaitValid(p.ctx, group)); len(invalid) != 1 ||
		len(invalid[0].ValidationErrors) != 1 || !strings.Contains(invalid.Error(), "upstream connection") {
		p.t.Errorf("want ConvertRecord to lack only its input, got: %v", invalid)
	}

	p.create(services, object{"type": "org.apache.nifi.ssl.StandardSSLContextService", "name": "no keystore"})
	if err := p.EnableServices(p.ctx, group); err == nil || !strings.Contains(err.Error(), "no keystore is invalid") {
		p.t.Errorf("enabling an invalid service: %v", err)
	}

	p.must(p.DeleteGroup(p.ctx, group))
	var left struct{ ParameterContexts []nifi.Entity }
	p.must(p.Get(p.ctx, "/flow/parameter-contexts", &left))
	if len(left.ParameterContexts) > 0 {
		p.t.Errorf("parameter contexts outlived their group: %v", left)
	}
}

func queueSurvivesKill(p peer) {
	outer := p.group()
	group := p.create("/process-groups/"+outer+"/process-groups", object{"name": "inner"})
	count := p.processor(group, "standard.UpdateCounter", object{"Counter Name": "seen", "Delta": "7"})
	sink := p.processor(group, "attributes.UpdateAttribute", nil, "success")
	p.connect(group, p.source(group), count)
	queue := p.connect(group, count, sink)
	_, err := p.Update(p.ctx, "/processors/"+sink, object{"state": "DISABLED"})
	p.must(err)
	p.start(outer)
	p.eventually(func() bool {
		status, err := p.Status(p.ctx, outer)
		p.must(err)
		return slices.ContainsFunc(status.Connections, func(c nifi.Connection) bool {
			return c.ID == queue && c.Queued == nifi.Queued{FlowFiles: 1, Bytes: 5}
		})
	})
	p.must(p.StopGroup(p.ctx, outer))
	counters, err := p.Counters(p.ctx)
	p.must(err)
	if !slices.ContainsFunc(counters, func(c nifi.Counter) bool { return c.Of(count) && c.Name == "seen" && c.Value == 7 }) {
		p.t.Errorf("counters = %v, want seen at 7", counters)
	}

	// An orderly restart first, which is the one way to know that the flow is saved.
	p.must(p.Restart(p.ctx))
	pid := p.PID()
	p.must(p.Kill())
	p.must(p.Restart(p.ctx))
	if p.PID() == pid {
		p.t.Errorf("still process %d after a restart", pid)
	}
	uuids, err := p.ListQueue(p.ctx, queue)
	p.must(err)
	if len(uuids) != 1 {
		p.t.Fatalf("queue = %v, want one FlowFile", uuids)
	}
	f, err := p.FlowFile(p.ctx, queue, uuids[0])
	p.must(err)
	if string(f.Content) != "hello" || f.Attributes["zone"] != "+0530" {
		p.t.Errorf("FlowFile = %q, %v", f.Content, f.Attributes)
	}
	p.must(p.DeleteGroup(p.ctx, outer))
}

// fileFlow builds GenerateFlowFile > UpdateAttribute > PutFile.
func (p peer) fileFlow(out string) string {
	group := p.group()
	name := p.processor(group, "attributes.UpdateAttribute", object{"filename": "${zone}.txt"})
	p.connect(group, p.source(group), name)
	p.connect(group, name, p.processor(group, "standard.PutFile", object{"Directory": out}, "success", "failure"))
	return group
}

func (p peer) runToFile(group, out string) {
	p.start(group)
	p.eventually(func() bool {
		content, _ := os.ReadFile(filepath.Join(out, "+0530.txt"))
		return string(content) == "hello"
	})
	p.must(p.DeleteGroup(p.ctx, group))
}

func (p peer) group() string {
	return p.create("/process-groups/root/process-groups", object{"name": p.t.Name()})
}

// source adds a processor that emits one FlowFile when started.
func (p peer) source(group string) string {
	id := p.processor(group, "standard.GenerateFlowFile", object{"Custom Text": "hello", "zone": "${now():format('Z')}"})
	_, err := p.Update(p.ctx, "/processors/"+id, object{"config": object{"schedulingPeriod": "1 day"}})
	p.must(err)
	return id
}

func (p peer) processor(group, class string, properties object, terminated ...string) string {
	return p.create("/process-groups/"+group+"/processors", object{
		"type":   "org.apache.nifi.processors." + class,
		"config": object{"properties": properties, "autoTerminatedRelationships": terminated},
	})
}

func (p peer) connect(group, from, to string) string {
	end := func(id string) object { return object{"id": id, "groupId": group, "type": "PROCESSOR"} }
	return p.create("/process-groups/"+group+"/connections",
		object{"source": end(from), "destination": end(to), "selectedRelationships": []string{"success"}})
}

func (p peer) create(path string, component object) string {
	p.t.Helper()
	created, err := p.Create(p.ctx, path, component)
	p.must(err)
	return created.ID
}

func (p peer) start(group string) {
	p.t.Helper()
	p.must(p.WaitValid(p.ctx, group))
	p.must(p.StartGroup(p.ctx, group))
}

func (p peer) eventually(done func() bool) {
	p.t.Helper()
	for !done() {
		p.must(p.ctx.Err())
		time.Sleep(100 * time.Millisecond)
	}
}

func (p peer) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}
