package control

import (
	"cmp"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/catalog/packing"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/vfs"
)

// rig runs a flow whose processor under test is P, and whose connections have names.
// It is in a synctest bubble, where time passes only when all goroutines wait.
type rig struct {
	*testing.T
	disk   *vfs.Disk
	store  *store.Store
	engine *engine.Engine
	plan   *plan.Plan
}

func withFlow(t *testing.T, yaml string, test func(r *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, disk: vfs.NewDisk()}
		catalog := plan.NewCatalog(append(All[:len(All):len(All)], packing.MergeContent)...)
		doc, err := flowio.Read("flow.yaml", []byte("---\n"+strings.ReplaceAll(yaml, "\t", "  ")), catalog)
		r.must(err)
		if r.plan = plan.New(engine.Started(doc), catalog); len(r.plan.Blocking()) > 0 {
			t.Fatal(r.plan.Blocking())
		}
		r.start()
		defer r.stop()
		test(r)
	})
}

// single is a flow of P alone. Its input is the connection "in", with more settings, and
// each relationship leads to a connection of its name.
func single(processor, input string, relationships ...string) string {
	var connections strings.Builder
	for _, r := range relationships {
		name, settings, _ := strings.Cut(r, ",")
		to := "Out"
		if name == "wait" {
			to = "P"
		}
		fmt.Fprintf(&connections, ", {name: %q, from: P, relationships: [%[1]q], to: %s, %s}", name, to, settings)
	}
	return fmt.Sprintf("{funnels: [In, Out], processors: {P: {%s}}, connections: [{name: in, from: In, to: P, %s}%s]}", processor, input, &connections)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) start() {
	var err error
	r.store, err = store.Open(store.Options{FS: r.disk.Start(nil), Dir: "data"})
	r.must(err)
	r.engine = engine.New(r.store, engine.Options{Log: slog.New(slog.DiscardHandler)})
	r.must(r.engine.Apply(r.Context(), r.plan))
}

func (r *rig) stop() {
	r.engine.Stop()
	r.must(r.store.Close())
}

func (r *rig) restartAfter(d time.Duration) {
	r.stop()
	time.Sleep(d)
	r.start()
	settle()
}

// settle lets all that is ready happen.
func settle() { time.Sleep(100 * time.Millisecond) }

func (r *rig) id(name string) string {
	r.Helper()
	for c := range r.plan.Document.Components() {
		if c.Info().Name == name && c.Kind() != flow.KindFunnel {
			return c.Info().ID
		}
	}
	r.Fatalf("nothing is named %q", name)
	return ""
}

// feed queues FlowFiles. "a12" has that content, a in the attribute g and 12 in n.
func (r *rig) feed(contents string) {
	r.Helper()
	var samples []engine.Sample
	for content := range strings.FieldsSeq(contents) {
		samples = append(samples, engine.Sample{Content: []byte(content), Attributes: map[string]string{"g": content[:1], "n": cmp.Or(content[1:], "0")}})
	}
	r.must(r.engine.Inject(r.id("in"), samples...))
	settle()
}

// got checks, and removes, what a connection holds.
func (r *rig) got(connection, want string) []engine.Sample {
	r.Helper()
	samples, err := r.engine.Collect(r.id(connection))
	r.must(err)
	contents := make([]string, len(samples))
	for i, sample := range samples {
		contents[i] = string(sample.Content)
	}
	if got := strings.Join(contents, " "); got != want {
		r.Fatalf("%s got %.300q, want %.300q", connection, got, want)
	}
	return samples
}

// pressing checks how many FlowFiles count toward a connection's back pressure.
func (r *rig) pressing(connection string, want int64) {
	r.Helper()
	if all, held := r.store.Queue(r.id(connection)).Size(); all.Count-held.Count != want {
		r.Errorf("%s has %d, of which %d do not count; want %d that do", connection, all.Count, held.Count, want)
	}
}

// rests checks that nothing is committed while some time passes.
func (r *rig) rests(d time.Duration) {
	r.Helper()
	before := r.store.Position()
	if time.Sleep(d); r.store.Position() != before {
		r.Errorf("the journal grew while it should have waited")
	}
}

func (r *rig) state() map[string]string { return r.engine.State(r.id("P")) }

// series is prefix with each number from 0 to n-1.
func series(prefix string, n int) []string {
	all := make([]string, n)
	for i := range all {
		all[i] = fmt.Sprint(prefix, i)
	}
	return all
}
