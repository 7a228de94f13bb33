package engine

import (
	"cmp"
	"fmt"
	"time"

	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/store"
)

// A batch is cut at the first of these, or at the room in its connections.
const (
	batchCount  = 1024
	batchBytes  = 64 << 20
	batchWindow = 25 * time.Millisecond // unless the processor has a Run Duration
)

// task is what the goroutines of sources and of consumers share.
type task struct {
	*worker
	alarm   *alarm
	session *session.Session
	timer   *time.Timer

	// Of the open batch:
	started time.Time
	space   store.Size
	units   int
	// Since it was last clocked:
	runs       int64
	committing time.Duration
}

func (k *worker) newTask(a *alarm) *task {
	timer := time.NewTimer(time.Hour)
	timer.Stop()
	return &task{worker: k, alarm: a, session: session.New(k.wiring), timer: timer}
}

func (t *task) close() {
	t.session.Close()
	t.timer.Stop()
	t.alarm.leave()
}

func (t *task) begin(room store.Size) {
	t.started, t.units = time.Now(), 0
	t.space = store.Size{Count: min(room.Count, batchCount), Bytes: min(room.Bytes, batchBytes)}
	t.session.Begin(t.started)
}

// batchIsDue is asked after each unit of work.
func (t *task) batchIsDue() bool {
	t.units++
	if t.session.Yielding() || t.session.Requeued() || session.Full(t.space.Minus(t.session.Output())) {
		return true
	}
	// Reading the clock costs as much as a small unit, so fast work reads it seldom.
	if t.units > 16 && t.units%16 != 0 && t.pure() {
		return false
	}
	return t.overtime() || t.stopping()
}

func (t *task) overtime() bool { return time.Since(t.started) >= cmp.Or(t.runDuration, batchWindow) }

func (k *worker) pure() bool { return k.instance == nil || k.instance.Description.FreeOfEffects }

// commit ends the batch, and tells the source of its data.
func (t *task) commit() error {
	began := time.Now()
	defer func() { t.committing += time.Since(began) }()
	if err := t.session.Commit(); err != nil {
		return err
	}
	return t.session.Acknowledge(t.tolerant)
}

// conclude acts on how a batch or a pass ended.
func (t *task) conclude(succeeded bool, err error) {
	yield, rolledBack := t.session.Outcome()
	if err != nil {
		t.session.Rollback()
		_ = t.session.Acknowledge(t.tolerant) // of what had committed before; it fails only with the store
		t.reportBatch(err)
		yield = max(yield, t.wiring.Yield, session.MinPause)
	}
	if failure := cmp.Or(err, rolledBack); failure != nil && t.group != nil && !t.feeds {
		t.group.fail(fmt.Errorf("%s: %s", t.path, t.wiring.Scrub(failure.Error())))
	} else if succeeded || failure != nil {
		t.noteOutcome(failure)
	}
	if yield > 0 && !t.gaveUp() {
		t.pause(yield)
	}
}

// sleepUntil waits, as work in hand, for a time and for the end of any yield. It
// returns false if the worker is stopping.
func (t *task) sleepUntil(at time.Time) bool {
	for {
		if yield := t.yieldUntil.Load(); yield != 0 {
			if until := time.Unix(0, yield); time.Now().After(until) {
				t.yieldUntil.CompareAndSwap(yield, 0)
			} else if until.After(at) {
				at = until
			}
		}
		if at.IsZero() || !time.Now().Before(at) {
			return !t.stopping()
		}
		t.timer.Reset(time.Until(at))
		select {
		case <-t.timer.C:
		case <-t.halt:
			return false
		}
	}
}

// rest waits for the alarm or for a time, which may be zero. The wait counts as
// activity only if it is for work that is sure to come. It returns false if the
// worker is stopping.
func (t *task) rest(until time.Time, expectsWork bool) bool {
	var timeout <-chan time.Time
	if !until.IsZero() {
		t.timer.Reset(time.Until(until))
		timeout = t.timer.C
	}
	var away int64
	if !expectsWork {
		away = 1
		t.alarm.activity.add(-1)
	}
	select {
	case <-t.alarm.rung:
		away-- // the ring was counted for us
	case <-timeout:
	case <-t.halt:
	}
	if away != 0 {
		t.alarm.activity.add(away)
	}
	return !t.stopping()
}

// nextRun is the earliest time for a run, given when the last one ended. never
// means that the cron schedule has no more.
func (k *worker) nextRun(last time.Time) (at time.Time, never bool) {
	switch {
	case k.cron != nil:
		at = k.cron.Next(time.Now())
		return at, at.IsZero()
	case k.period > 0 && !last.IsZero():
		return last.Add(min(k.period, 1<<61)), false
	}
	return time.Time{}, false
}

func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
