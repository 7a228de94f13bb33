//go:build unix

package command

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/vfs"
)

// rig runs a flow whose processor P gives batches of a script's output to the connection "out".
type rig struct {
	*testing.T
	dir    string
	ids    map[string]string
	store  *store.Store
	engine *engine.Engine
}

const alone = "processors: {P: {PROCESS, %s}}, connections: [{name: out, from: P, relationships: success, to: Out, %s}]"

func newRig(t *testing.T, code, parts string, state flow.State) *rig {
	r, catalog := &rig{T: t, dir: t.TempDir(), ids: map[string]string{}}, plan.NewCatalog(All...)
	process := fmt.Sprintf(`type: ExecuteProcess, properties: {Command: sh, Command Arguments: %q, Batch Duration: 0 sec, Working Directory: %q}`, `-c "`+code+`"`, r.dir)
	doc, err := flowio.Read("flow.yaml", []byte("---\n{funnels: [Out], "+strings.Replace(parts, "PROCESS", process, 1)+"}"), catalog)
	r.must(err)
	for c := range doc.Components() {
		r.ids[c.Info().Name] = c.Info().ID
	}
	doc = engine.Started(doc)
	doc = doc.With(flow.WithState(doc.Get(r.ids["P"]), state))
	r.store, err = store.Open(store.Options{FS: vfs.NewDisk().Start(nil), Dir: "data"})
	r.must(err)
	r.engine = engine.New(r.store, engine.Options{Log: slog.New(slog.DiscardHandler)})
	t.Cleanup(func() {
		r.engine.Stop()
		r.store.Close()
	})
	r.must(r.engine.Apply(t.Context(), plan.New(doc, catalog)))
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// endedWith checks that the first batch is followed by one more, from a command that was ended.
func (r *rig) endedWith(content string) {
	r.Helper()
	got, err := r.engine.Collect(r.ids["out"])
	r.must(err)
	if len(got) != 2 {
		r.Fatalf("got %d batches, want 2", len(got))
	}
	if last := got[1]; string(last.Content) != content || last.Attributes["command.status"] != "143" {
		r.Errorf("the last batch is %q, with %q", last.Content, last.Attributes)
	}
}

func TestAStopKeepsOutputThatWaitsForAPass(t *testing.T) {
	const code = "echo one; until [ -e go ]; do sleep 0.01; done; echo two; sleep 0.05; echo three; printf four; touch ready; sleep 600"
	for name, parts := range map[string]string{
		"between runs":        fmt.Sprintf(alone, "schedule: 1 hour", ""),
		"under back pressure": fmt.Sprintf(alone, "schedule: 0 sec", "backPressureCount: 1"),
		"in a stateless group": "groups: {G: {engine: STATELESS, outputPorts: [leave], processors: {P: {PROCESS, schedule: 1 hour, to: leave}}}}, " +
			"connections: [{name: out, from: G/leave, to: Out}]",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, code, parts, flow.Running)
			eventually(t, "the first batch is queued", func() bool {
				size, _ := r.store.Queue(r.ids["out"]).Size()
				return size.Count == 1
			})
			r.must(os.WriteFile(filepath.Join(r.dir, "go"), nil, 0o600))
			eventually(t, "the rest is written", exists(filepath.Join(r.dir, "ready")))
			r.engine.Stop()
			r.endedWith("two\nthree\nfour\n")
		})
	}
}

func TestRunningOnceKeepsWhatFollowsTheFirstBatch(t *testing.T) {
	r := newRig(t, `printf 'one\ntwo'; exec sleep 600`, fmt.Sprintf(alone, "schedule: 0 sec", ""), flow.Enabled)
	_, err := r.engine.RunOnce(r.ids["P"])
	r.must(err)
	eventually(t, "both batches are queued", func() bool {
		size, _ := r.store.Queue(r.ids["out"]).Size()
		return size.Count == 2
	})
	r.endedWith("two\n")
}
