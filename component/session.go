package component

import (
	"context"
	"iter"
	"time"
)

// Session is the unit of work in progress. All that is done through it commits
// with the unit's FlowFiles or is undone with them. It is for one goroutine.
type Session interface {
	// Create returns a new, empty FlowFile that has no parent.
	Create() FlowFile
	// Child returns a new, empty FlowFile with the attributes that parent has now.
	Child(parent FlowFile) FlowFile
	// Clone is Child with the parent's content, which is not copied. Slice the
	// clone to split.
	Clone(parent FlowFile) FlowFile
	// Transfer sends a FlowFile from Create, Child or Clone to a relationship, or
	// to [Drop]. The FlowFile must not be used afterwards. Each new FlowFile
	// needs one Transfer; a unit may make any number in bounded memory.
	Transfer(f FlowFile, to *Relationship) error

	// HasRoom reports whether no connection of the relationship is full, counting
	// what the open batch has sent to it.
	HasRoom(r *Relationship) bool
	// Connected reports whether the relationship has a connection.
	Connected(r *Relationship) bool
	// Loops reports whether a connection of the relationship leads straight back to the processor.
	Loops(r *Relationship) bool

	// Count adds to the counter of that name.
	Count(name string, delta int64)
	// Gauge sets the gauge of that name. A value that is not finite fails the unit.
	Gauge(name string, value float64)
	// State returns the component's state. Other tasks of the component that ask
	// for state wait until this batch has committed.
	State(scope Scope) State
	// AfterCommit runs ack once the unit is durable, in the order of the calls and
	// never after a rollback. A crash between the two gives a duplicate, never a
	// loss. An error becomes a bulletin.
	AfterCommit(ack func() error)
	// OnRollback runs undo if the unit does not commit, which may be known only after
	// it has returned. A source that reads by position uses it to go back. Later units
	// are undone first, and all before the source's next pass.
	OnRollback(undo func())
	// Yield pauses the processor for its yield period after this batch.
	Yield()
}

// Scope says who shares a piece of state. One node keeps both kinds itself.
type Scope string

// The scopes, by NiFi's names.
const (
	Local   Scope = "LOCAL"
	Cluster Scope = "CLUSTER"
)

// State is a component's lasting map. A commit stores only the keys it changed.
type State interface {
	Get(key string) (string, bool)
	Set(key, value string)
	Delete(key string)
	// All yields every entry, within the unit of work. Set and Delete may be called meanwhile.
	All() iter.Seq2[string, string]
}

// Emitter is where a source puts what it finds.
type Emitter interface {
	// Emit is a unit of work that makes one FlowFile, has fill write it, and sends
	// it to a relationship. An error from fill undoes the unit and is returned.
	// Once the source must pause, for back pressure or because it is stopping,
	// Emit returns [ErrPause] without calling fill; the source returns that error
	// and finds the rest on a later pass.
	Emit(to *Relationship, fill func(f FlowFile) error) error
	// Do is a unit of work that makes any number of FlowFiles, or only changes state.
	Do(work func(s Session) error) error
}

// ErrPause ends a source's pass early. It is not reported as an error.
var ErrPause error = pauseError{}

type pauseError struct{}

func (pauseError) Error() string { return "the flow cannot take more data now" }

// Inlet is where a listener puts what it is sent. It is safe for concurrent use.
type Inlet interface {
	// Receive runs work as one unit and returns nil once all of it is durable, so
	// that the sender may be told. It returns [ErrPause] at once, without calling
	// work, under back pressure.
	Receive(ctx context.Context, work func(s Session) error) error
	// HasInput reports whether the listener has an incoming connection. See [Spec.WithInput].
	HasInput() bool
	// HasRoom reports whether Receive would take data now.
	HasRoom() bool
	// AwaitRoom waits, at no cost, until there is room, and says for how many
	// FlowFiles. It fails only when ctx ends.
	AwaitRoom(ctx context.Context) (int, error)
	// Keep is Receive for data that cannot be refused any more, as when it has been
	// read from a stream. It ignores back pressure, and works until the ListenFunc
	// returns, given a context that has not ended. In a stateless group it fails
	// whenever the run does, so a listener that relies on it should not start there.
	Keep(ctx context.Context, work func(s Session) error) error
}

// Bin holds FlowFiles for a later merge. Its members stay durably queued, but
// outside the back pressure count, and a large bin keeps them on disk. When the
// processor stops they wait in their queues again.
type Bin interface {
	// Hold makes the input of the current unit a member, without its edits, and
	// returns the route that the TransformFunc must return. Members are ordered by
	// rank, then by their order in the queue. Call it last: an error after it cannot
	// take the input out again. It does nothing in a unit that is being retried.
	Hold(f FlowFile, rank int64) *Relationship
	Len() int
	// Size is the sum of the members' content sizes.
	Size() int64
	// Each visits the members in order. They are for reading only, and each is
	// valid until visit returns.
	Each(visit func(member FlowFile) error) error

	// Merge is a unit of work, called from a [Spec.AfterBatch] hook, that empties
	// the bin. build writes the merged FlowFile, which starts with the attributes
	// that all members agree on, and routes it. Then release edits and routes each
	// member. If build fails, every member is treated as the input of a failed
	// unit. Merge itself fails only when the batch cannot go on; return that error.
	Merge(build func(merged FlowFile) (*Relationship, error), release func(member, merged FlowFile) *Relationship) error
	// Fail empties the bin, treating every member as the input of a unit that
	// failed with reason. It is called and fails as Merge does.
	Fail(reason error) error
}

// Tick tells a [Spec.AfterBatch] hook where things stand.
type Tick struct {
	Now time.Time
	// Drained is true when no input is ready.
	Drained bool
	// Flush is true when no more input will come, so that bins which could be
	// merged should be, however little they hold.
	Flush bool
	// Room is how many FlowFiles back pressure and the schedule let a sink send on from its lines now.
	Room int
	// Do runs a unit of work that has no input, to change state or make FlowFiles as time passes.
	Do func(work func(s Session) error) error
}

// AfterBatchFunc merges the bins that are due, or calls from lines. It returns when it must next be
// called even if no input comes, or the zero time.
type AfterBatchFunc func(ctx context.Context, tick Tick) (time.Time, error)
