package component

import "time"

// Line is FlowFiles of a sink that wait for something outside the flow, at no cost
// until they are called. As in a [Bin], they stay durably queued, a long line is kept
// on disk, and they wait in their queues again when the processor stops. They keep
// the order of their queue, prioritizers included. Between batches the engine takes out
// first members that have outlived their connection's expiration.
type Line interface {
	// Hold makes a parcel a member, without its edits, and returns the route to give
	// it. Its Err must stay nil.
	Hold(f FlowFile) *Relationship
	// HoldRanked is Hold for a line that is ordered by rank instead. A line takes
	// all its members in one of the two ways.
	HoldRanked(f FlowFile, rank int64) *Relationship
	// FirstRank is the rank of the first member of such a line, which must have one.
	FirstRank() int64
	Len() int
	// Call, in a [Spec.AfterBatch] hook, takes the first n members out. Once the hook
	// has returned, the sink gets all that it called as one batch, with [Parcel.Called] set.
	Call(n int) error
}

// NewLine returns an empty line. Its members count toward back pressure if pressing
// is true. Only a running sink with an AfterBatch hook may call it.
func (s *Spec) NewLine(pressing bool) Line { return s.config.NewLine(pressing) }

// Wake has the AfterBatch hook of a running processor called as soon as its schedule
// allows. For a source, it cuts short the pause that follows an empty pass. It is safe
// for concurrent use, and does not block.
func (s *Spec) Wake() { s.config.Wake() }

// Paced declares a sink with an AfterBatch hook that keeps FlowFiles back only for a time,
// so a run until idle waits for them. The engine gives it no input, and does not call its
// hook, before the time that opens returns. What waits meanwhile is simply in its queue.
func (s *Spec) Paced(opens func() time.Time) { s.instance.Opens = opens }
