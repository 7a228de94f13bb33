package component

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"runnel.example/runnel/expression"
)

// Config is one component's place in a flow. The engine fills it in.
type Config struct {
	ID, Name string
	// Properties holds the properties that are set, under any of their names.
	Properties map[string]string
	// SensitiveDynamic names the dynamic properties that the user marked sensitive.
	SensitiveDynamic []string
	AnnotationData   string
	Expressions      expression.Options
	// ParameterNames are offered when a reference is misspelled.
	ParameterNames []string
	// Services finds the service that a property value refers to.
	Services   func(id string) (*Instance, error)
	Log        *slog.Logger
	Scheduled  bool
	ScratchDir string
	NewBin     func() Bin
	NewLine    func(pressing bool) Line
	Wake       func()
	Stateless  bool
	Stopping   <-chan struct{}
}

// Instance is a configured component, as the engine drives it.
type Instance struct {
	Description *Description
	// Relationships are those that exist in this configuration.
	Relationships []*Relationship
	// Failure takes the input of a failed unit of work. It may be nil.
	Failure *Relationship
	// Secrets are the values of the sensitive properties, to keep out of messages.
	Secrets Secrets

	Transform  TransformFunc
	Sink       SinkFunc
	Source     SourceFunc
	Idle       SourceFunc
	Listen     ListenFunc
	AfterBatch AfterBatchFunc
	Service    any
	// Opens is set for a processor that is [Spec.Paced].
	Opens func() time.Time

	spec *Spec
}

// Endless reports whether the source finds data on every pass.
func (in *Instance) Endless() bool { return in.spec.endless != nil && in.spec.endless() }

// Unfinished reports whether the source is owed a pass before it stops.
func (in *Instance) Unfinished() bool { return in.spec.unfinished != nil && in.spec.unfinished() }

// AnyDestination reports whether it runs while any relationship has room.
func (in *Instance) AnyDestination() bool {
	return in.Description.AnyDestination && (in.spec.anyDestination == nil || in.spec.anyDestination())
}

// Start runs the OnStart hooks. An instance is started at most once.
func (in *Instance) Start(ctx context.Context) error {
	for _, hook := range in.spec.onStart {
		if err := hook(ctx); err != nil {
			return errors.Join(err, in.Stop())
		}
	}
	return nil
}

// Stop runs the OnStop hooks.
func (in *Instance) Stop() error {
	var errs []error
	for _, hook := range slices.Backward(in.spec.onStop) {
		errs = append(errs, hook())
	}
	return errors.Join(errs...)
}

// Relationship finds a relationship of this configuration by its name or an
// older one. It returns nil if there is none.
func (in *Instance) Relationship(name string) *Relationship {
	var renamed *Relationship
	for _, r := range in.Relationships {
		if r.Name == name {
			return r
		}
		if slices.Contains(r.FormerNames, name) {
			renamed = r
		}
	}
	return renamed
}
