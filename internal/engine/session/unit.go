package session

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/store"
)

// maxReason bounds the failure reason, which may quote the content.
const maxReason = 2000

// MinPause is the least wait after an error, so that a lasting one does not spin.
const MinPause = 10 * time.Millisecond

// unit is the unit of work in progress.
type unit struct {
	// open is its FlowFiles that have not been transferred.
	open     []*flowFile
	counts   []count
	readings []reading
	out      []store.Size // by route
	output   store.Size
	moved    Movement
	// mayRetry is set while its input has retries left, and retry once something
	// that came of the input has gone to a retried relationship.
	mayRetry, retry bool
	// err is a mistake of the processor's that a method had no way to return.
	err error
}

type count struct {
	name  string
	delta int64
}

type reading struct {
	gauge string
	value float64
}

func (u *unit) reset() {
	clear(u.out)
	u.moved, u.readings = Movement{}, u.readings[:0]
	u.counts, u.output, u.retry, u.err = u.counts[:0], store.Size{}, false, nil
}

func (u *unit) fail(err error) {
	if u.err == nil {
		u.err = err
	}
}

// undo cuts the batch back to the mark.
func (s *Session) undo() {
	for _, b := range s.bins[s.mark.bins:] {
		b.Release()
	}
	s.ops, s.bins = slices.Delete(s.ops, s.mark.ops, len(s.ops)), slices.Delete(s.bins, s.mark.bins, len(s.bins))
	rollBack(s.acks[s.mark.acks:], s.wiring.Log)
	s.acks = slices.Delete(s.acks, s.mark.acks, len(s.acks))
	s.state.keep(0, s.mark.state)
	s.txn.Unstage()
	s.recycleOpen()
	s.unit.reset()
}

// finish makes the unit part of the batch. A staged unit commits at once, because
// the store can undo what is staged only as a whole.
func (s *Session) finish() error {
	u := &s.unit
	for _, c := range u.counts {
		s.totals.Counters[c.name] += c.delta
	}
	for _, r := range u.readings {
		s.totals.Gauges[r.gauge] = r.value
	}
	for i, out := range u.out {
		s.totals.Out[i] = s.totals.Out[i].Plus(out)
	}
	s.totals.add(&u.moved)
	s.output = s.output.Plus(u.output)
	u.reset()
	s.mark = mark{ops: len(s.ops), bins: len(s.bins), acks: len(s.acks), state: len(s.state.list)}
	if s.txn.Staged() {
		return s.commitFinished()
	}
	return s.Err()
}

// newOp appends an empty operation to fill in. Call added when it is complete.
func (s *Session) newOp() *store.Op {
	// What lies past the end is zero, since whatever shortens the slice clears it.
	s.ops = slices.Grow(s.ops, 1)[:len(s.ops)+1]
	return &s.ops[len(s.ops)-1]
}

// added stages the unit's operations once they are too many for memory.
func (s *Session) added() {
	if len(s.ops)-s.mark.ops < s.wiring.Store.LargeCommit() {
		return
	}
	// Earlier units go first, to keep their FlowFiles ahead of this one's.
	if !s.txn.Staged() {
		s.err = s.commitFinished()
	}
	if s.err == nil {
		s.err = s.txn.Stage(s.ops)
	}
	clear(s.ops)
	s.ops, s.edits, s.events, s.mark.ops = s.ops[:0], s.edits[:0], s.events[:0], 0
}

// verdict is the error of a unit whose function returned err.
func (s *Session) verdict(err error) error {
	switch {
	case err != nil:
		return err
	case s.unit.err != nil:
		return s.unit.err
	case len(s.unit.open) > 0:
		return errors.New("the processor made a FlowFile and did not transfer it")
	}
	return nil
}

// aborted returns the error that ends the whole batch, given a unit's, or nil.
func (s *Session) aborted(ctx context.Context, err error) error {
	if s.Err() != nil || err == nil {
		return s.err
	}
	if _, panicked := errors.AsType[*PanicError](err); panicked {
		return err
	}
	return ctx.Err()
}

// Do runs a unit of work that has no input. If it fails, the batch goes on
// unless [Session.Err] says otherwise.
func (s *Session) Do(work func(component.Session) error) error {
	s.Begin(time.Now())
	s.unit.mayRetry = false
	if err := s.verdict(work(s)); err != nil {
		s.undo()
		return err
	}
	return s.finish()
}

// Emit is Do for one new FlowFile.
func (s *Session) Emit(to *component.Relationship, fill func(component.FlowFile) error) error {
	return s.Do(func(component.Session) error {
		f := s.Create()
		if err := fill(f); err != nil {
			return err
		}
		return s.Transfer(f, to)
	})
}

// Transform runs the unit of work of the i-th input. An error ends the batch.
func (s *Session) Transform(ctx context.Context, i int, transform component.TransformFunc) error {
	f := s.input(s.Input(i), i+1)
	s.unit.mayRetry = s.hasRetriesLeft(f)
	to, err := transform(ctx, f)
	return s.conclude(ctx, f, to, err)
}

// Deliver runs a sink on some inputs, each of which is a unit of work.
func (s *Session) Deliver(ctx context.Context, inputs []int, sink component.SinkFunc) error {
	parcels := make([]component.Parcel, len(inputs))
	for n, i := range inputs {
		parcels[n].FlowFile, parcels[n].Called = s.input(s.Input(i), i+1), s.Calling
	}
	s.unit.mayRetry = false
	common := s.verdict(sink(ctx, parcels))
	if abort := s.aborted(ctx, common); abort != nil {
		return abort
	}
	if common != nil {
		s.undo()
	} else if err := s.finish(); err != nil {
		return err
	}
	for _, parcel := range parcels {
		if common != nil {
			parcel.Err = common
		}
		f := parcel.FlowFile.(*flowFile)
		s.unit.mayRetry = s.hasRetriesLeft(f)
		if err := s.conclude(ctx, f, parcel.Route, parcel.Err); err != nil {
			return err
		}
	}
	return nil
}

// conclude ends the unit of an input, given what the processor said of it.
func (s *Session) conclude(ctx context.Context, f *flowFile, to *component.Relationship, err error) error {
	size := f.file.Content.Length
	if err = s.verdict(err); err == nil && !f.held && !s.unit.retry {
		err = s.send(f, to)
	}
	if abort := s.aborted(ctx, err); abort != nil {
		return abort
	}
	switch {
	case f.held && err != nil:
		s.undo()
		s.report(f, err)
	case err != nil:
		s.undo()
		s.report(f, err)
		s.reject(f, err)
	case s.unit.retry:
		s.undo()
		s.retry(f)
	}
	if !s.Calling && to != component.Requeue { // or else it is counted at another turn
		s.totals.In.Add(size)
	}
	s.recycle(f)
	return s.finish()
}

func (s *Session) report(f *flowFile, err error) {
	s.wiring.Log.Error(s.reason(err), "filename", f.Get("filename"), "uuid", f.UUID())
}

func (s *Session) reason(err error) string {
	reason := s.wiring.Scrub(err.Error())
	if runes := []rune(reason); len(runes) > maxReason {
		return string(runes[:maxReason]) + "…"
	}
	return reason
}

// reject sends the input of a unit that failed, and was undone, on its way.
func (s *Session) reject(f *flowFile, err error) {
	failure, ok := errors.AsType[*component.Failure](err)
	if !ok {
		failure = &component.Failure{}
	}
	to := failure.To
	if to == nil {
		to = s.wiring.Failure
	}
	s.totals.Failed++
	f.revert()
	if to == component.Requeue {
		s.rolledBack, s.requeued, s.yield = err, true, max(s.yield, s.wiring.Yield, MinPause)
		return
	}
	route, routeErr := s.route(to)
	_, passing := errors.AsType[*component.RetryError](err)
	looping := s.wiring.failures.looping(f.file.ID)
	if passing || routeErr != nil || looping && s.wiring.KeepsLoopers {
		s.rolledBack = err
		s.putBack(f, max(s.wiring.Penalty, MinPause))
		return
	}
	if route.Retried && s.hasRetriesLeft(f) {
		s.retry(f)
		return
	}
	for name, value := range failure.Attributes {
		f.Set(name, s.wiring.Scrub(value))
	}
	f.Set(component.FailureReason, s.reason(err))
	if route.Loops {
		s.rolledBack = err
	}
	// Without a penalty, a loop would spin as fast as the processor can fail.
	f.penalized = failure.Penalize || to.Penalizes || looping || route.Loops
	s.settle(f, route, to.Index)
}

// requeue returns an input to its queue. For one that is unchanged, the end of the batch does that at no cost.
func (s *Session) requeue(f *flowFile) {
	switch s.requeued = true; {
	case f.penalized:
		s.putBack(f, max(s.wiring.Penalty, MinPause))
	case len(f.edits) > 0 || len(f.events) > 0 || f.content != f.file.Content:
		s.putBack(f, 0)
	}
}

// putBack returns an input to its place in its queue, with the edits it has now.
func (s *Session) putBack(f *flowFile, penalty time.Duration) {
	op := s.operation(f)
	op.Target, op.Retried = f.source, true
	if penalty > 0 {
		op.Penalty = later(time.Now().UnixNano(), penalty)
	}
	s.added()
}

func (s *Session) retries(f *flowFile) int {
	text, _ := f.file.Attrs.Get(s.retryAttr)
	n, _ := strconv.Atoi(text) // a count that does not read starts again
	return max(n, 0)
}

func (s *Session) hasRetriesLeft(f *flowFile) bool {
	return s.retryAttr != "" && s.retries(f) < s.wiring.Retry.Count
}

// retry returns the input of an undone unit for another attempt, after a wait
// that doubles each time.
func (s *Session) retry(f *flowFile) {
	w, attempts := s.wiring, s.retries(f)
	backoff := w.Penalty
	if w.Retry.Yields {
		backoff = w.Yield
	}
	for n := 0; n < attempts && backoff > 0 && backoff < min(w.Retry.MaxBackoff, 1<<61); n++ {
		backoff *= 2
	}
	backoff = min(backoff, w.Retry.MaxBackoff)
	f.revert()
	s.totals.Retried++
	f.Set(s.retryAttr, strconv.Itoa(attempts+1))
	if w.Retry.Yields {
		s.yield, backoff = max(s.yield, backoff, 1), 0
	}
	s.putBack(f, backoff)
}

// Expire drops the i-th input as too old.
func (s *Session) Expire(i int) error {
	taken, op := s.Input(i), s.newOp()
	op.File, op.Source, op.Taken, op.Expired = taken.File, taken.Queue, i+1, true
	s.added()
	s.totals.Expired++
	return s.finish()
}
