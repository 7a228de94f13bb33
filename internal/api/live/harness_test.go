package live_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/data"
	"runnel.example/runnel/internal/api/live"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
)

// object is a JSON object of a request.
type object = map[string]any

// rig is a server with a few types of its own. It is also its log and its authorizer.
type rig struct {
	*apitest.Server
	// supply is how far the source Count may count.
	supply atomic.Int64
	// gate holds up a Greet that is named Slow.
	gate chan struct{}

	mu      sync.Mutex
	starts  map[string]int
	lines   []string
	address string
	denied  map[control.Access]bool
}

func newRig(t *testing.T, yaml string) *rig {
	r := &rig{starts: map[string]int{}, denied: map[control.Access]bool{}, gate: make(chan struct{})}
	r.Server = apitest.Setup{
		Routes: []func(*rest.Router, *node.Node){live.Register, data.Register}, Authorizer: r, Log: slog.New(logTo{rig: r}),
		Types: []*component.Type{
			component.Source("Count", "", r.declareCount), component.Transform("Greet", "", r.declareGreet), component.Service("Greeter", "", r.declareGreeter),
		},
	}.Start(t)
	r.Load(yaml)
	return r
}

// start runs all that can run.
func (r *rig) start() *rig {
	r.Edit(engine.Started)
	for c := range r.Document().Components() {
		if id := c.Info().ID; c.Kind() == flow.KindProcessor || c.Kind() == flow.KindService {
			if problems := r.Node.Control.Snapshot().ProblemsOf(id); len(problems) > 0 {
				r.Fatal(c.Info().Name, problems)
			}
			r.Eventually(c.Info().Name+" to start", func() bool { return r.Node.Engine.Condition(id).Phase == engine.Running })
		}
	}
	return r
}

func (r *rig) countStart(s *component.Spec) {
	s.OnStart(func(context.Context) error {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.starts[s.Name()]++
		return nil
	})
}

func (r *rig) started() map[string]int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.starts)
}

func (r *rig) declareCount(s *component.Spec) component.SourceFunc {
	component.Prop(s, "Setting", component.String, "").Optional()
	success := s.Relationship("success", "")
	s.Stateful("", component.Local)
	return func(_ context.Context, out component.Emitter) (err error) {
		for more := true; more && err == nil; {
			err = out.Do(func(session component.Session) error {
				state := session.State(component.Local)
				last, _ := state.Get("last")
				n, _ := strconv.ParseInt(last, 10, 64)
				if more = n < r.supply.Load(); !more {
					return nil
				}
				f, next := session.Create(), strconv.FormatInt(n+1, 10)
				state.Set("last", next)
				_, _ = f.Write().WriteString(next)
				return session.Transfer(f, success)
			})
		}
		return err
	}
}

func (r *rig) declareGreet(s *component.Spec) component.TransformFunc {
	greeter := component.Prop(s, "Greeter", component.ServiceOf[func() string]("Greeter"), "").Optional()
	password := component.Prop(s, "Password", component.String, "").Optional().Sensitive()
	setting := component.Prop(s, "Setting", component.String, "").Optional()
	success := s.Relationship("success", "")
	s.FreeOfEffects()
	s.WithoutInput(func(context.Context, component.Emitter) error { return nil })
	r.countStart(s)
	s.OnStart(func(context.Context) error {
		if setting.Get() == "broken" {
			return errors.New("the port is taken")
		}
		return nil
	})
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		switch {
		case s.Name() == "Slow":
			<-r.gate
		case setting.Get() == "panic":
			panic("lost my head")
		case greeter.IsSet():
			f.Set("greeting", greeter.Get()())
		case password.IsSet():
			f.Set("leak", password.Get())
			s.Log().With("password", password.Get()).Info("using " + password.Get())
			_, _ = f.Write().WriteString("is " + password.Get())
		}
		return success, nil
	}
}

func (r *rig) declareGreeter(s *component.Spec) func() string {
	r.countStart(s)
	return component.Prop(s, "Greeting", component.NonEmpty, "").Get
}

// Allows implements [control.Authorizer].
func (r *rig) Allows(_ string, _ *flow.Document, a control.Access) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return !r.denied[a]
}

// deny takes one right away, and gives all others back.
func (r *rig) deny(a control.Access) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.denied = map[control.Access]bool{a: true}
}

type logTo struct {
	slog.Handler
	*rig
}

func (logTo) Enabled(context.Context, slog.Level) bool { return true }

func (l logTo) Handle(_ context.Context, record slog.Record) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, record.Message)
	for a := range record.Attrs {
		if record.Message == "listening" && a.Key == "address" {
			l.address = a.Value.String()
		}
	}
	return nil
}

// out returns the id of the first connection from a component.
func (r *rig) out(name string) string {
	for c := range r.Document().Outgoing(r.ID(name)) {
		return c.ID
	}
	r.Fatalf("nothing leaves %s", name)
	return ""
}

func (r *rig) queued(connection string) int64 {
	size, _ := r.Node.Data.Queue(connection).Size()
	return size.Count
}

// feed queues a FlowFile with pairs of attribute name and value.
func (r *rig) feed(connection, content string, pairs ...string) {
	sample := engine.Sample{Content: []byte(content), Attributes: map[string]string{}}
	for i := 0; i < len(pairs); i += 2 {
		sample.Attributes[pairs[i]] = pairs[i+1]
	}
	r.Must(r.Node.Engine.Inject(connection, sample))
}

func (r *rig) revision(id string) *wire.Revision {
	return &wire.Revision{Version: new(r.Node.Control.Snapshot().Revision(id).Version)}
}

// configure sets the properties of a processor or a service.
func (r *rig) configure(name, query string, properties object) apitest.Reply {
	r.Helper()
	id, path, asked := r.ID(name), "/runnel-api/processors/", object{"config": object{"properties": properties}}
	if r.Document().Get(id).Kind() == flow.KindService {
		path, asked = "/runnel-api/controller-services/", object{"properties": properties}
	}
	return r.Do("PUT", path+id+query, object{"revision": r.revision(id), "component": asked})
}

func (r *rig) equal(what string, got, want any) {
	r.Helper()
	if a, b := show(got), show(want); a != b {
		r.Errorf("%s: got %s, want %s", what, a, b)
	}
}

func show(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
