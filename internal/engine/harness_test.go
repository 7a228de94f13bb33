package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/vfs"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig is an engine on a memory disk, with a few processors that tell the test what they do.
// Tests run it in a synctest bubble, where time passes only when all goroutines wait.
type rig struct {
	*testing.T
	disk    *vfs.Disk
	process *vfs.Process
	store   *store.Store
	engine  *engine.Engine
	doc     *flow.Document
	catalog *plan.Catalog
	began   time.Time

	// step is what the processor Step does. It returns a relationship's name.
	step func(name string, f component.FlowFile) (string, error)
	// poll is what the source Poll does.
	poll func(emit func(content string, ack func()) error) error

	mu     sync.Mutex
	events []string
	inlet  component.Inlet
	// wakePoll is Poll's Spec.Wake.
	wakePoll func()
}

func newRig(t *testing.T, opts engine.Options) *rig {
	r := &rig{T: t, disk: vfs.NewDisk(), began: time.Now()}
	r.step = func(name string, f component.FlowFile) (string, error) {
		r.note("%s:%s", name, text(f))
		return "success", nil
	}
	r.catalog = plan.NewCatalog(
		component.Transform("Step", "", r.declareStep), component.Source("Poll", "", r.declarePoll),
		component.Transform("Join", "", declareJoin), component.Listener("Listen", "", r.declareListen),
		component.Service("Greeter", "", r.declareGreeter), component.Sink("Turnstile", "", declareTurnstile),
		component.Listener("Subscribe", "", r.declareSubscribe), component.Transform("Gauge", "", declareGauge),
	)
	r.open(opts, nil)
	t.Cleanup(r.close)
	return r
}

func (r *rig) open(opts engine.Options, fault vfs.Fault) {
	var err error
	r.process = r.disk.Start(fault)
	r.store, err = store.Open(store.Options{FS: r.process, Dir: "data"})
	r.must(err)
	r.engine = engine.New(r.store, opts)
}

func (r *rig) close() {
	r.engine.Stop()
	_ = r.store.Close() // some tests have killed it
}

// powerCut restarts the node without what was not synced.
func (r *rig) powerCut() {
	r.process.Kill()
	r.close()
	r.disk.PowerCut(nil)
	r.open(engine.Options{}, nil)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func text(f component.FlowFile) string {
	content, _ := f.Bytes(1 << 20)
	return string(content)
}

func (r *rig) note(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = append(r.events, fmt.Sprintf(format, args...))
}

// noted checks, and forgets, the events so far.
func (r *rig) noted(want string) {
	r.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if got := strings.Join(r.events, " "); got != want {
		r.Errorf("events: %s\n  want: %s", got, want)
	}
	r.events = nil
}

func (r *rig) elapsed() time.Duration { return time.Since(r.began) }

func (r *rig) declareStep(s *component.Spec) component.TransformFunc {
	component.Prop(s, "Setting", component.String, "").Optional()
	component.Prop(s, "Password", component.String, "").Optional().Sensitive()
	greeter := component.Prop(s, "Greeter", component.ServiceOf[func() string]("Greeter"), "").Optional()
	routes := map[string]*component.Relationship{"success": s.Relationship("success", ""), "other": s.Relationship("other", "").AutoTerminated()}
	s.Failure("failure", "").AutoTerminated()
	s.OnStart(func(context.Context) error {
		if greeter.IsSet() {
			r.note("start:%s:%s", s.Name(), greeter.Get()())
		}
		if s.Name() == "Sluggish" {
			wait(10 * time.Second)
		}
		if s.Name() == "Broken" {
			return errors.New("the port is taken")
		}
		return nil
	})
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		route, err := r.step(s.Name(), f)
		return routes[route], err
	}
}

func (r *rig) declareGreeter(s *component.Spec) func() string {
	greeting := component.Prop(s, "Greeting", component.String, "")
	s.OnStart(func(context.Context) error { r.note("enable:%s", greeting.Get()); return nil })
	s.OnStop(func() error { r.note("disable:%s", greeting.Get()); return nil })
	return greeting.Get
}

func (r *rig) declarePoll(s *component.Spec) component.SourceFunc {
	success := s.Relationship("success", "")
	s.OnStart(func(context.Context) error {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.wakePoll = s.Wake
		return nil
	})
	return func(_ context.Context, out component.Emitter) error {
		return r.poll(func(content string, ack func()) error {
			return out.Emit(success, func(f component.FlowFile) error {
				if ack != nil {
					f.Session().AfterCommit(func() error { ack(); return nil })
					f.Session().OnRollback(func() { r.note("rollback:%s", content) })
				}
				_, err := f.Write().WriteString(content)
				return err
			})
		})
	}
}

func (r *rig) declareListen(s *component.Spec) component.ListenFunc {
	s.Relationship("success", "")
	return func(ctx context.Context, in component.Inlet) error {
		r.mu.Lock()
		r.inlet = in
		r.mu.Unlock()
		<-ctx.Done()
		return nil
	}
}

func (r *rig) send() error {
	r.mu.Lock()
	in := r.inlet
	r.mu.Unlock()
	return in.Receive(r.Context(), func(s component.Session) error {
		return s.Transfer(s.Create(), &component.Relationship{Index: 0})
	})
}

// declareJoin concatenates three FlowFiles at a time.
func declareJoin(s *component.Spec) component.TransformFunc {
	success := s.Relationship("success", "")
	s.FreeOfEffects()
	var bins []component.Bin
	s.AfterBatch(func(_ context.Context, tick component.Tick) (time.Time, error) {
		for len(bins) > 0 && (bins[0].Len() == 3 || tick.Flush) {
			bin := bins[0]
			bins = bins[1:]
			err := bin.Merge(func(merged component.FlowFile) (*component.Relationship, error) {
				w := merged.Write()
				return success, bin.Each(func(member component.FlowFile) error {
					_, err := w.WriteString(text(member))
					return err
				})
			}, func(_, _ component.FlowFile) *component.Relationship { return component.Drop })
			if err != nil {
				return time.Time{}, err
			}
		}
		return time.Time{}, nil
	})
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		if len(bins) == 0 || bins[len(bins)-1].Len() == 3 {
			bins = append(bins, s.NewBin())
		}
		return bins[len(bins)-1].Hold(f, 0), nil
	}
}

func (r *rig) load(yaml string) *flow.Document {
	r.Helper()
	doc, err := flowio.Read("flow.yaml", []byte("---\n"+strings.ReplaceAll(yaml, "\t", "  ")), r.catalog)
	r.must(err)
	return engine.Started(doc)
}

func (r *rig) apply(doc *flow.Document) error {
	r.Helper()
	p := plan.New(doc, r.catalog)
	if blocking := p.Blocking(); len(blocking) > 0 {
		r.Fatal(blocking)
	}
	err := r.engine.Apply(r.Context(), p)
	if err == nil {
		r.doc = doc
	}
	return err
}

func (r *rig) run(yaml string) {
	r.Helper()
	r.must(r.apply(r.load(yaml)))
}

func (r *rig) named(name string) flow.Component {
	r.Helper()
	for c := range r.doc.Components() {
		if c.Info().Name == name || c.Info().ID == flow.DeriveID(r.doc.Root().ID, flow.KindFunnel, name) {
			return c
		}
	}
	r.Fatalf("no component %q", name)
	return nil
}

// into is the id of the connection that leads to a component from elsewhere.
func (r *rig) into(name string) string {
	r.Helper()
	for c := range r.doc.Incoming(r.named(name).Info().ID) {
		if c.SourceID != c.DestinationID {
			return c.ID
		}
	}
	r.Fatalf("nothing leads to %q", name)
	return ""
}

// feed queues FlowFiles before a component. "a=2" is the content a with the priority 2.
func (r *rig) feed(name string, contents ...string) {
	r.Helper()
	samples := make([]engine.Sample, len(contents))
	for i, content := range contents {
		content, priority, ok := strings.Cut(content, "=")
		if samples[i].Content = []byte(content); ok {
			samples[i].Attributes = map[string]string{"priority": priority}
		}
	}
	r.must(r.engine.Inject(r.into(name), samples...))
}

func (r *rig) collect(name string) []engine.Sample {
	r.Helper()
	samples, err := r.engine.Collect(r.into(name))
	r.must(err)
	return samples
}

// got checks, and removes, the contents that wait before a component.
func (r *rig) got(name string, want ...string) []engine.Sample {
	r.Helper()
	samples := r.collect(name)
	var contents []string
	for _, sample := range samples {
		contents = append(contents, string(sample.Content))
	}
	if !slices.Equal(contents, want) {
		r.Fatalf("%s got %q, want %q", name, contents, want)
	}
	return samples
}

func (r *rig) queued(name string, want int64) {
	r.Helper()
	if size, _ := r.store.Queue(r.into(name)).Size(); size.Count != want {
		r.Errorf("%d queued before %s, want %d", size.Count, name, want)
	}
}

// wait lets that much time pass.
func wait(d time.Duration) { time.Sleep(d) }
