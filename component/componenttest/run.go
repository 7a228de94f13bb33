// Package componenttest tests components on the real engine, with a disk in memory.
//
//	run := componenttest.New(t, PrependText, "Text", "${title}")
//	run.Enqueue("body", "title", "Title: ") // content, then attribute pairs
//	run.Drain()
//	run.Next("success").Content("Title: body").Attr("title", "Title: ")
package componenttest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/vfs"
)

const (
	rootID      = "root"
	processorID = "processor"
	inputID     = "input"
	patience    = 2 * time.Minute
)

// Run is one processor under test. Configure it, then give it input. It starts
// with the first call that needs it running, and stops with the test.
type Run struct {
	t         testing.TB
	types     []*component.Type
	processor *flow.Processor
	context   *flow.ParameterContext
	services  []flow.Component
	fed       bool

	disk    *vfs.Disk
	store   *store.Store
	engine  *engine.Engine
	plan    *plan.Plan
	logs    logs
	pending []engine.Sample
	polled  bool
	outputs map[string][]engine.Sample
}

// New returns a run of a processor with some properties, as pairs of name and value.
func New(t testing.TB, processor *component.Type, properties ...string) *Run {
	r := &Run{t: t, types: []*component.Type{processor}, disk: vfs.NewDisk(), outputs: map[string][]engine.Sample{}}
	r.processor = flow.NewProcessor(plan.NewCatalog(processor).FlowType(flow.KindProcessor, processor.FullName()))
	r.processor.Meta = flow.Meta{ID: processorID, GroupID: rootID, Name: processor.Name()}
	r.processor.Properties, r.processor.Descriptors = r.properties(properties), map[string]flow.Descriptor{}
	r.processor.Schedule, r.processor.Yield = "0 sec", "10 ms"
	r.context = &flow.ParameterContext{Meta: flow.Meta{ID: "parameters", Name: "parameters"}}
	r.fed = processor.Describe().Input == component.InputRequired
	t.Cleanup(r.Stop)
	return r
}

func (r *Run) pairs(pairs []string) map[string]string {
	r.t.Helper()
	if len(pairs)%2 != 0 {
		r.t.Fatalf("%q is not pairs of name and value", pairs)
	}
	m := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		m[pairs[i]] = pairs[i+1]
	}
	return m
}

func (r *Run) properties(pairs []string) flow.Properties {
	properties := flow.Properties{}
	for name, value := range r.pairs(pairs) {
		properties[name] = &value
	}
	return properties
}

// Set sets a property. On a running processor it counts from the next Restart.
func (r *Run) Set(name, value string) *Run {
	r.processor.Properties[name] = &value
	return r
}

// SetSensitive sets a dynamic property and marks it sensitive.
func (r *Run) SetSensitive(name, value string) *Run {
	r.processor.Descriptors[name] = flow.Descriptor{Sensitive: true, Dynamic: true}
	return r.Set(name, value)
}

// Service adds a controller service, and sets a property of the processor to it.
func (r *Run) Service(property string, service *component.Type, properties ...string) *Run {
	s := flow.NewService(plan.NewCatalog(service).FlowType(flow.KindService, service.FullName()))
	s.Meta = flow.Meta{ID: fmt.Sprint("service", len(r.services)), GroupID: rootID, Name: service.Name()}
	s.Properties = r.properties(properties)
	r.types, r.services = append(r.types, service), append(r.services, s)
	return r.Set(property, s.ID)
}

// Parameter gives #{name} a value.
func (r *Run) Parameter(name, value string) *Run {
	r.context.Parameters = append(r.context.Parameters, flow.Parameter{Name: name}.WithText(value))
	r.context.SortParameters()
	return r
}

// AnnotationData sets the processor's annotation data.
func (r *Run) AnnotationData(text string) *Run {
	r.processor.AnnotationData = text
	return r
}

// Tasks sets the number of concurrent tasks.
func (r *Run) Tasks(n int) *Run {
	r.processor.ConcurrentTasks = n
	return r
}

// document wires each relationship to a funnel of its own, which holds what it gets.
func (r *Run) document(relationships []*component.Relationship) *flow.Document {
	root := flow.NewGroup(nil)
	root.Meta, root.ParameterContext = flow.Meta{ID: rootID, Name: "Test"}, r.context.Name
	root.DefaultBackPressureCount, root.DefaultBackPressureSize = 0, "0 B"
	parts := append([]flow.Component{r.processor, r.context}, r.services...)
	connect := func(id string, connection *flow.Connection) {
		connection.Meta = flow.Meta{ID: id, GroupID: rootID}
		parts = append(parts, connection, &flow.Funnel{Meta: flow.Meta{ID: "funnel " + id, GroupID: rootID}})
	}
	if r.fed {
		c := flow.NewConnection(root)
		c.SourceID, c.DestinationID = "funnel "+inputID, processorID
		connect(inputID, c)
	}
	for _, relationship := range relationships {
		c := flow.NewConnection(root)
		c.SourceID, c.DestinationID, c.Relationships = processorID, "funnel "+outputID(relationship.Name), []string{relationship.Name}
		connect(outputID(relationship.Name), c)
	}
	return engine.Started(flow.New(root, parts...))
}

func outputID(relationship string) string { return "output " + relationship }

func (r *Run) newPlan() *plan.Plan {
	catalog := plan.NewCatalog(r.types...)
	relationships := plan.New(r.document(nil), catalog).Processors.Get(processorID).Checked.Relationships
	return plan.New(r.document(relationships), catalog)
}

// Problems returns what validation finds, each as "kind: message".
func (r *Run) Problems() (problems []string) {
	for _, p := range r.newPlan().Problems() {
		problems = append(problems, string(p.Kind)+": "+p.Message)
	}
	return problems
}

// Invalid checks that validation finds a problem with some text in it.
func (r *Run) Invalid(text string) {
	r.t.Helper()
	if problems := strings.Join(r.Problems(), "\n"); !strings.Contains(problems, text) || problems == "" {
		r.t.Errorf("want a problem with %q, got:\n%s", text, problems)
	}
}

// TryStart starts the processor, and returns why it did not.
func (r *Run) TryStart() (err error) {
	if r.engine != nil {
		return nil
	}
	if r.plan = r.newPlan(); len(r.plan.Problems()) > 0 {
		return errors.New(strings.Join(r.Problems(), "\n"))
	}
	if r.store, err = store.Open(store.Options{FS: r.disk.Start(nil), Dir: "data"}); err != nil {
		return err
	}
	r.engine, r.polled = engine.New(r.store, engine.Options{UntilIdle: true, Attempts: 1, Log: slog.New(&r.logs)}), true
	if err = r.engine.Apply(context.Background(), r.plan); err != nil {
		r.Stop()
	}
	return err
}

// Start starts the processor. Only a test of a listener needs to call it.
func (r *Run) Start() *Run {
	r.t.Helper()
	r.must(r.TryStart())
	return r
}

// Stop stops the processor. Its state and its queues stay, for the next start.
func (r *Run) Stop() {
	if r.engine != nil {
		r.engine.Stop()
		r.engine = nil
		r.must(r.store.Close())
	}
}

// Restart stops the processor and the store, and starts them again.
func (r *Run) Restart() {
	r.t.Helper()
	r.Stop()
	r.Start()
}

func (r *Run) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Enqueue adds an input with some content and pairs of attribute name and value.
// The inputs reach the processor together, at the next Drain or Settle.
func (r *Run) Enqueue(content string, attributes ...string) {
	r.t.Helper()
	r.fed, r.pending = true, append(r.pending, engine.Sample{Content: []byte(content), Attributes: r.pairs(attributes)})
}

// Drain runs until nothing moves, as `runnel run --until-idle` does: a poller
// until a pass finds nothing, an endless source once, and then bins are flushed.
// An input that is rolled back stays queued.
func (r *Run) Drain() {
	r.t.Helper()
	r.wait((*engine.Engine).Idle)
}

// Settle is Drain without the flushing of bins.
func (r *Run) Settle() {
	r.t.Helper()
	r.wait((*engine.Engine).Quiet)
}

// Send starts the processor and gives it the inputs, without waiting for its work.
func (r *Run) Send() {
	r.t.Helper()
	r.Start()
	if !r.polled {
		r.engine.Poll()
	}
	if len(r.pending) > 0 {
		r.must(r.engine.Inject(inputID, r.pending...))
	}
	r.pending, r.polled = nil, false
}

func (r *Run) wait(until func(*engine.Engine, context.Context) error) {
	r.t.Helper()
	r.Send()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	r.must(until(r.engine, ctx))
}

// Queued is how many inputs still wait, in their queue or in bins.
func (r *Run) Queued() int {
	size, _ := r.Start().store.Queue(inputID).Size()
	return int(size.Count)
}

// Counter returns the value of a counter since the last start.
func (r *Run) Counter(name string) int64 { return r.Start().engine.Status().Counters[name] }

// Gauges returns the gauges that have been set since the last start.
func (r *Run) Gauges() map[string]float64 { return r.Start().engine.Gauges()[processorID] }

// State returns the processor's committed state.
func (r *Run) State(scope component.Scope) map[string]string {
	return r.Start().store.State(session.StateName(processorID, scope)).Copy()
}

// Logs returns what has been logged, each line as "LEVEL message key=value".
func (r *Run) Logs() []string { return r.logs.lines() }
