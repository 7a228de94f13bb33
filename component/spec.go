package component

import (
	"context"
	"log/slog"

	"runnel.example/runnel/expression"
)

// Spec collects a component's declarations. The methods under "once configured"
// below answer from Validate hooks on.
type Spec struct {
	instance *Instance
	config   Config

	settings   []setting
	dynamic    dynamicSetting
	migrations []func(map[string]string)
	validators []func() error
	checks     []Check
	onStart    []func(context.Context) error
	onStop     []func() error
	endless    func() bool
	unfinished func() bool

	anyDestination func() bool
}

// Relationship declares a way out.
func (s *Spec) Relationship(name, doc string) *Relationship {
	r := &Relationship{Name: name, Doc: doc, Index: -1}
	s.instance.Description.Relationships = append(s.instance.Description.Relationships, r)
	return r
}

// Failure declares the relationship that takes the input of a failed unit of work.
func (s *Spec) Failure(name, doc string) *Relationship {
	s.instance.Failure = s.Relationship(name, doc)
	s.Writes(FailureReason, "On FlowFiles sent to "+name+": what went wrong.")
	return s.instance.Failure
}

// Details adds Markdown to the reference page: limits, examples, what it was tested against.
func (s *Spec) Details(markdown string) { s.instance.Description.Details = markdown }

// Tags adds words to search the catalog by.
func (s *Spec) Tags(tags ...string) {
	s.instance.Description.Tags = append(s.instance.Description.Tags, tags...)
}

// Reads documents an attribute that the processor reads.
func (s *Spec) Reads(name, doc string) {
	s.instance.Description.Reads = append(s.instance.Description.Reads, AttributeDoc{name, doc})
}

// Writes documents an attribute that the processor writes, and returns its name.
func (s *Spec) Writes(name, doc string) string {
	s.instance.Description.Writes = append(s.instance.Description.Writes, AttributeDoc{name, doc})
	return name
}

// Stateful declares the scopes that [Session.State] may be asked for.
func (s *Spec) Stateful(doc string, scopes ...Scope) {
	s.instance.Description.State = &StateDoc{Scopes: scopes, Doc: doc}
}

// Provides names the APIs, as given to [ServiceOf], of the properties that a service
// is offered for in forms.
func (s *Spec) Provides(apis ...string) {
	s.instance.Description.Provides = append(s.instance.Description.Provides, apis...)
}

// FreeOfEffects promises that the processor changes nothing outside the flow,
// so it may work on input that is not durable yet.
func (s *Spec) FreeOfEffects() { s.instance.Description.FreeOfEffects = true }

// Serial keeps the processor to one task, whatever the flow asks for.
func (s *Spec) Serial() { s.instance.Description.Serial = true }

// PrimaryNodeOnly keeps the processor to one node of a cluster.
func (s *Spec) PrimaryNodeOnly() { s.instance.Description.PrimaryNodeOnly = true }

// AnyDestination runs the processor while any relationship has room, instead of
// only while all have, in the configurations where when returns true; nil means all.
// See [Session.HasRoom].
func (s *Spec) AnyDestination(when func() bool) {
	s.instance.Description.AnyDestination, s.anyDestination = true, when
}

// DefaultSchedule is the run schedule of a new processor, such as "1 min".
func (s *Spec) DefaultSchedule(period string) { s.instance.Description.DefaultSchedule = period }

// PerRun is how many FlowFiles one run takes when the flow gives the processor
// a period or a cron schedule. The default is 1, and 0 means all that wait.
func (s *Spec) PerRun(n int) { s.instance.Description.PerRun = n }

// WithoutInput allows a transform to have no incoming connection. It then runs
// as this source.
func (s *Spec) WithoutInput(source SourceFunc) {
	s.instance.Description.Input = InputAllowed
	s.instance.Source = source
}

// WithInput allows a listener to have incoming connections, whose FlowFiles go to
// transform while it listens. With any, it does not start in a stateless group. A full
// disk pauses both. See [Inlet.HasInput].
func (s *Spec) WithInput(transform TransformFunc) {
	s.instance.Description.Input = InputAllowed
	s.instance.Transform = transform
}

// TriggerWhenEmpty has the engine call idle on the processor's schedule while no
// input is ready.
func (s *Spec) TriggerWhenEmpty(idle SourceFunc) {
	s.instance.Description.TriggerWhenEmpty = true
	s.instance.Idle = idle
}

// Endless marks a source that finds data on every pass, in the configurations
// where when returns true; nil means all. A run until idle asks after each pass,
// and ends the source at the first yes.
func (s *Spec) Endless(when func() bool) {
	if when == nil {
		when = func() bool { return true }
	}
	s.endless = when
}

// Unfinished marks a source that may hold data between passes which it could not find again.
// If when returns true at a stop, the source gets a last pass, in which [Spec.Stopping] is
// closed and its first unit is not paused, whatever its schedule and back pressure.
func (s *Spec) Unfinished(when func() bool) { s.unfinished = when }

// AfterBatch lets the processor, which then has one task, keep FlowFiles in bins or lines
// and act as time passes. The hook is called after each batch of input, at the time it asks
// for, after [Spec.Wake], and to flush.
func (s *Spec) AfterBatch(hook AfterBatchFunc) {
	s.Serial()
	s.PerRun(0)
	s.instance.AfterBatch = hook
}

// Migrate rewrites stored properties that need more than a new name. It runs
// after the names given with Formerly are replaced.
func (s *Spec) Migrate(rewrite func(properties map[string]string)) {
	s.migrations = append(s.migrations, rewrite)
}

// Obsolete names properties that NiFi once had and now removes on load.
func (s *Spec) Obsolete(names ...string) {
	s.Migrate(func(properties map[string]string) {
		for _, name := range names {
			delete(properties, name)
		}
	})
}

// Validate adds a check that runs once every property is valid by itself. It
// must touch no network. Several problems may be returned with errors.Join.
func (s *Spec) Validate(check func() error) { s.validators = append(s.validators, check) }

// OnStart adds a hook that runs before any work. Its context ends with the start.
func (s *Spec) OnStart(hook func(ctx context.Context) error) { s.onStart = append(s.onStart, hook) }

// OnStop adds a hook that runs after all work, and after a failed start. Hooks
// run in reverse order.
func (s *Spec) OnStop(hook func() error) { s.onStop = append(s.onStop, hook) }

// Once configured:

// ID is the component's id in the flow.
func (s *Spec) ID() string { return s.config.ID }

// Name is the component's name in the flow.
func (s *Spec) Name() string { return s.config.Name }

// AnnotationData is the text that a component's own editor keeps beside its properties.
func (s *Spec) AnnotationData() string { return s.config.AnnotationData }

// Compile compiles Expression Language found outside a property, with the
// component's parameters.
func (s *Spec) Compile(text string) (*expression.Expr, error) {
	if err := s.checkReferences(text, true, false); err != nil {
		return nil, err
	}
	return expression.Compile(text, s.config.Expressions)
}

// Scrub hides the values of the component's sensitive properties. The engine does
// that for errors, logs and events; use it for an attribute that quotes a peer.
func (s *Spec) Scrub(text string) string { return s.instance.Secrets.Scrub(text) }

// Log is the component's logger. Warnings and errors become bulletins.
func (s *Spec) Log() *slog.Logger { return s.config.Log }

// Scheduled reports whether the engine pauses between a running source's passes.
// If it does not, a limit on one pass is no limit on the rate, and only costs a commit.
func (s *Spec) Scheduled() bool { return s.config.Scheduled }

// InStatelessGroup reports whether the processor runs in a stateless group. There a
// run that fails is made again from the start, with new FlowFiles.
func (s *Spec) InStatelessGroup() bool { return s.config.Stateless }

// Stopping is closed once the processor is asked to stop. Its context goes on, so that work in
// hand can finish; this is for work that might never do so. It is nil outside a running processor.
func (s *Spec) Stopping() <-chan struct{} { return s.config.Stopping }

// ScratchDir is the directory to give [os.CreateTemp] for what does not fit in memory. Nothing
// cleans it, so remove a file's name as soon as it is open.
func (s *Spec) ScratchDir() string { return s.config.ScratchDir }

// NewBin returns an empty bin. Only a running processor with an AfterBatch hook
// may call it.
func (s *Spec) NewBin() Bin { return s.config.NewBin() }
