package component

import "fmt"

// FailureReason is the attribute that says why a FlowFile went to failure.
const FailureReason = "failure.reason"

// Failure is an error that says more about where its FlowFile goes. As with any
// error, the unit of work is undone first.
type Failure struct {
	Err error
	// To is the relationship to take instead of the [Spec.Failure] one. With [Requeue], the
	// FlowFile keeps its place in its queue, unchanged and with no penalty, and the processor
	// yields. A sink keeps the order by routing the rest of its batch to Requeue.
	To       *Relationship
	Penalize bool
	// Attributes are set beside [FailureReason].
	Attributes map[string]string
}

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }

// RetryError is the error that [Retry] makes.
type RetryError struct{ Err error }

func (e *RetryError) Error() string { return e.Err.Error() }
func (e *RetryError) Unwrap() error { return e.Err }

// Retry marks an error as passing: the input returns to its queue with a
// penalty instead of going to failure.
func Retry(err error) error { return &RetryError{Err: err} }

// ProblemKind classes what stops a component from running.
type ProblemKind string

// Invalid means that the flow or the machine lacks something. The other kinds
// mean that Runnel does.
const (
	Invalid         ProblemKind = "invalid"
	UnknownType     ProblemKind = "unknown-type"
	UnknownProperty ProblemKind = "unknown-property"
	Unsupported     ProblemKind = "unsupported"
)

// Problem is one reason why a configuration cannot run. A parser or a validator
// returns one to choose the kind or to name the property.
type Problem struct {
	Kind     ProblemKind
	Property string
	Message  string
}

func (p *Problem) Error() string {
	if p.Property == "" {
		return p.Message
	}
	return fmt.Sprintf("property %q: %s", p.Property, p.Message)
}

// NotSupported reports a setting that is valid in NiFi and that Runnel lacks.
func NotSupported(format string, args ...any) error {
	return &Problem{Kind: Unsupported, Message: "not supported: " + fmt.Sprintf(format, args...)}
}
