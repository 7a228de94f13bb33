package component

import (
	"context"
	"strings"
	"sync"
)

// Shape says how the engine drives a component.
type Shape string

// The shapes, one for each constructor.
const (
	ShapeTransform Shape = "transform"
	ShapeSink      Shape = "sink"
	ShapeSource    Shape = "source"
	ShapeListener  Shape = "listener"
	ShapeService   Shape = "service"
)

// TransformFunc handles one FlowFile and says where it goes: a relationship,
// [Drop], or what [Bin.Hold] returned. A splitter, a router or a merger reaches
// further through f.Session().
type TransformFunc func(ctx context.Context, f FlowFile) (*Relationship, error)

// SinkFunc delivers a batch at once, for destinations that confirm in bulk. It
// sets Route or Err on every parcel, and returns only when the destination
// holds the data. An error that it returns counts for each parcel. A sink may
// edit its FlowFiles but not make new ones.
// They go on in the order that it leaves the batch in.
type SinkFunc func(ctx context.Context, batch []Parcel) error

// Parcel is one FlowFile of a sink's batch, and what became of it.
type Parcel struct {
	FlowFile
	Route *Relationship
	Err   error
	// Called is true if it comes from [Line.Call].
	Called bool
}

// SourceFunc makes one pass over a source and emits what it finds. If it
// returns an error, earlier emits still commit and the source yields. A task does
// not call it again until the acknowledgements of its last pass have run.
type SourceFunc func(ctx context.Context, out Emitter) error

// ListenFunc serves senders until ctx ends, and returns once its handlers have.
// It binds its port in [Spec.OnStart], so that a taken port fails the start.
type ListenFunc func(ctx context.Context, in Inlet) error

// Type is a kind of processor or controller service.
type Type struct {
	name, summary string
	shape         Shape
	bundle        Bundle
	formerly      []string
	declare       func(*Spec, *Instance)

	describeOnce sync.Once
	description  *Description
}

// Bundle is the package that NiFi's flow files name for a type.
type Bundle struct {
	Group    string `json:"group"`
	Artifact string `json:"artifact"`
}

// Transform declares a processor that takes one FlowFile at a time. The name is
// the full one, such as "org.apache.nifi.processors.standard.SplitText".
func Transform(name, summary string, declare func(*Spec) TransformFunc) *Type {
	return newType(name, summary, ShapeTransform, func(s *Spec, in *Instance) { in.Transform = declare(s) })
}

// Sink declares a processor that delivers a batch at a time.
func Sink(name, summary string, declare func(*Spec) SinkFunc) *Type {
	return newType(name, summary, ShapeSink, func(s *Spec, in *Instance) { in.Sink = declare(s) })
}

// Source declares a processor that is polled on its schedule and takes no input.
func Source(name, summary string, declare func(*Spec) SourceFunc) *Type {
	return newType(name, summary, ShapeSource, func(s *Spec, in *Instance) { in.Source = declare(s) })
}

// Listener declares a processor that senders push data to.
func Listener(name, summary string, declare func(*Spec) ListenFunc) *Type {
	return newType(name, summary, ShapeListener, func(s *Spec, in *Instance) { in.Listen = declare(s) })
}

// Service declares a controller service. Properties of kind [ServiceOf] accept
// it if the value that declare returns has the type they ask for. That value is
// used only between the service's OnStart and OnStop.
func Service[T any](name, summary string, declare func(*Spec) T) *Type {
	return newType(name, summary, ShapeService, func(s *Spec, in *Instance) { in.Service = declare(s) })
}

func newType(name, summary string, shape Shape, declare func(*Spec, *Instance)) *Type {
	t := &Type{name: name, summary: summary, shape: shape, declare: declare}
	t.bundle = Bundle{Group: "default", Artifact: "unknown"}
	if strings.HasPrefix(name, "org.apache.nifi.") {
		t.bundle = Bundle{Group: "org.apache.nifi", Artifact: "nifi-standard-nar"}
	}
	return t
}

// In names the artifact of the type's bundle, where it is not nifi-standard-nar.
func (t *Type) In(artifact string) *Type {
	t.bundle.Artifact = artifact
	return t
}

// Formerly gives full names that the type had before.
func (t *Type) Formerly(names ...string) *Type {
	t.formerly = append(t.formerly, names...)
	return t
}

// FullName is the name that flow definitions use.
func (t *Type) FullName() string { return t.name }

// Name is the last part of the full name.
func (t *Type) Name() string { return ShortName(t.name) }

// FormerNames lists the full names that the type had before.
func (t *Type) FormerNames() []string { return t.formerly }

// ShortName is the last part of a dotted type name.
func ShortName(fullName string) string {
	return fullName[strings.LastIndexByte(fullName, '.')+1:]
}

// Describe returns all that the type declares. Callers must not change it.
func (t *Type) Describe() *Description {
	t.describeOnce.Do(func() { t.description = t.instantiate().Description })
	return t.description
}

func (t *Type) instantiate() *Instance {
	d := &Description{
		Name: t.Name(), Type: t.name, Summary: t.summary, Shape: t.shape,
		Bundle: t.bundle, Formerly: t.formerly, PerRun: 1,
	}
	switch t.shape {
	case ShapeTransform, ShapeSink:
		d.Input = InputRequired
	case ShapeSource, ShapeListener:
		d.Input = InputForbidden
	case ShapeService:
	}
	in := &Instance{Description: d}
	in.spec = &Spec{instance: in}
	t.declare(in.spec, in)
	return in
}
