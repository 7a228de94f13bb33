package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"runnel.example/runnel/internal/flow"
)

// idleState is what a worker tells a run until idle.
type idleState struct {
	// finished is set once a source has nothing more to give.
	finished atomic.Bool
	// stalled is set once a consumer can get nowhere with any input.
	stalled  atomic.Bool
	failures atomic.Int32 // in a row
	lastErr  atomic.Pointer[error]
	// holding is set while a merger's bins have members. flush asks it to merge them,
	// and flushed says that it has been asked since it last took any.
	holding, flush, flushed atomic.Bool
}

func (k *worker) noteOutcome(failure error) {
	if failure != nil {
		k.lastErr.Store(&failure)
		k.failures.Add(1)
	} else if k.failures.Load() != 0 && !k.gaveUp() {
		k.failures.Store(0)
	}
}

// gaveUp reports whether a run until idle no longer waits for the worker's retries.
func (k *worker) gaveUp() bool {
	return k.engine.opts.UntilIdle && int(k.failures.Load()) >= k.engine.opts.Attempts
}

func (k *worker) noteBins(holding, took bool) {
	k.holding.Store(holding)
	if took {
		k.flushed.Store(false)
	}
}

// awaitQuiet returns once nothing is active, or with the first error.
func awaitQuiet(ctx context.Context, a *activity, failed <-chan error) error {
	for a.count.Load() != 0 {
		select {
		case <-a.quiet:
		case err := <-failed:
			return err
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return takeFailure(failed)
}

// takeFailure returns the error that waits, or nil.
func takeFailure(failed <-chan error) error {
	select {
	case err := <-failed:
		return err
	default:
		return nil
	}
}

// flushBins waits for quiet, and has mergers give up part-filled bins one at a time.
// They must be upstream first, so that each has all it will get. For the same reason,
// paced processors are waited for before any.
func flushBins(ctx context.Context, a *activity, failed <-chan error, workers []*worker) error {
	for {
		if err := awaitQuiet(ctx, a, failed); err != nil {
			return err
		}
		unasked := func(k *worker) bool { return k.holding.Load() && !k.flushed.Load() }
		i := slices.IndexFunc(workers, func(k *worker) bool { return k.paced() && unasked(k) })
		if i < 0 {
			i = slices.IndexFunc(workers, unasked)
		}
		if i < 0 {
			return nil
		}
		workers[i].flushed.Store(true)
		workers[i].flush.Store(!workers[i].paced())
		workers[i].inputReady()
	}
}

// upstreamFirst orders items so that, cycles apart, data flows from earlier ones to later.
func upstreamFirst[T any](doc *flow.Document, items []T, id func(T) string) []T {
	finished, count := map[string]int{}, 0
	var visit func(id string)
	visit = func(id string) {
		if _, seen := finished[id]; seen {
			return
		}
		finished[id] = 0
		for c := range doc.Outgoing(id) {
			visit(c.DestinationID)
		}
		count++
		finished[id] = count
	}
	for _, item := range items {
		visit(id(item))
	}
	return slices.SortedFunc(slices.Values(items), func(a, b T) int { return finished[id(b)] - finished[id(a)] })
}

// untilFailure returns a context that also ends when the store fails.
func (e *Engine) untilFailure(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		select {
		case <-e.store.Failed():
			cancel(e.store.Err())
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}

// Quiet returns once no data is moving. Bins keep what they hold. Only one
// goroutine at a time may wait in Quiet or Idle.
func (e *Engine) Quiet(ctx context.Context) error {
	ctx, cancel := e.untilFailure(ctx)
	defer cancel()
	return errors.Join(awaitQuiet(ctx, e.activity, nil), e.store.Err())
}

// Idle is Quiet, after part-filled bins have been flushed, upstream first. What is
// still queued then can no longer move.
func (e *Engine) Idle(ctx context.Context) error {
	ctx, cancel := e.untilFailure(ctx)
	defer cancel()
	doc := e.Plan().Document
	if err := flushBins(ctx, e.activity, nil, upstreamFirst(doc, e.workers(), func(k *worker) string { return k.id })); err != nil {
		return err
	}
	return e.store.Err()
}

// Unfinished returns, after Idle, an error for each processor that was given up on
// and each source that may have more to give.
func (e *Engine) Unfinished() (errs []error) {
	workers := e.workers()
	slices.SortFunc(workers, func(a, b *worker) int { return strings.Compare(a.path, b.path) })
	for _, k := range workers {
		switch {
		case k.gaveUp():
			errs = append(errs, fmt.Errorf("%s kept failing: %s", k.path, k.wiring.Scrub((*k.lastErr.Load()).Error())))
		case k.isSource && k.instance.Source != nil && !k.finished.Load() && e.store.Short():
			errs = append(errs, fmt.Errorf("%s is paused, because the disk is full", k.path))
		case k.isSource && k.instance.Source != nil && !k.finished.Load():
			errs = append(errs, fmt.Errorf("%s is paused by back pressure", k.path))
		}
	}
	return errs
}

// Poll has a run until idle try again: its sources, and what it had given up on.
func (e *Engine) Poll() {
	for _, k := range e.workers() {
		k.failures.Store(0)
		k.finished.Store(false)
		k.stalled.Store(false)
		k.room.ring()
		k.input.ring()
	}
}
