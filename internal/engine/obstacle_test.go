package engine_test

import (
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/store/vfs"
)

func (r *rig) waitsFor(name string, want engine.Obstacle) {
	r.Helper()
	synctest.Wait()
	if got := r.engine.Obstacle(r.named(name).Info().ID); got != want {
		r.Errorf("%s waits for %q, want %q", name, got, want)
	}
}

func TestAnIdleProcessorSaysWhy(t *testing.T) {
	for settings, want := range map[string]engine.Obstacle{
		"penalty: 2 sec":   "",
		"schedule: 10 sec": engine.Schedule,
		"retry: success, retryCount: 1, penalty: 5 sec":           engine.PenalizedInput,
		"retry: success, retryCount: 1, backoff: YIELD_PROCESSOR": engine.Yielding,
	} {
		inBubble(t, func(r *rig) {
			r.run(oneStep(settings, ""))
			r.waitsFor("A", "")
			for range 2 {
				r.feed("A", "a")
				wait(100 * time.Millisecond)
			}
			r.waitsFor("A", want)
		})
	}
}

func TestAMergerSaysThatItFillsBinsOrThatTheDiskIsFull(t *testing.T) {
	inBubble(t, func(r *rig) {
		var full atomic.Bool
		r.close()
		r.open(engine.Options{}, func(op vfs.Op, path string) error {
			if op == vfs.OpWrite && strings.Contains(path, "content") && full.Load() {
				return syscall.ENOSPC
			}
			return nil
		})
		r.run("{funnels: {Out: {}, In: {}}, processors: {Join: {to: Out}}, connections: [{from: In, to: Join}]}")
		r.feed("Join", "a")
		wait(100 * time.Millisecond)
		r.waitsFor("Join", engine.FillingBins)
		r.feed("Join", "b")
		wait(100 * time.Millisecond)
		full.Store(true)
		r.must(r.engine.Inject(r.into("Join"), engine.Sample{}))
		wait(100 * time.Millisecond)
		r.waitsFor("Join", engine.DiskFull)
	})
}

func TestASourceWaitsForRoomOrALongSchedule(t *testing.T) {
	for schedule, want := range map[string]engine.Obstacle{"0 sec": engine.BackPressure, "2 sec": "", "1 min": engine.Schedule} {
		inBubble(t, func(r *rig) {
			r.poll = func(emit func(string, func()) error) error { return emit("a", func() {}) }
			r.run("defaultBackPressureCount: 5\nfunnels: {Out: {}}\nprocessors: {P: {type: Poll, to: Out, schedule: " + schedule + "}}")
			wait(time.Second)
			r.waitsFor("P", want)
		})
	}
}

func TestThePortsOfAGatedGroupSayWhyTheyWait(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.slowSteps()
		r.run(inGroup("flowFileConcurrency: SINGLE_BATCH_PER_NODE, outboundPolicy: BATCH_OUTPUT", twoWays, ""))
		r.feed("in", "odd", "a")
		wait(1500 * time.Millisecond)
		r.waitsFor("in", "")
		r.feed("in", "late")
		r.waitsFor("in", engine.GroupBusy)
		r.waitsFor("alt", engine.RestOfBatch)
		wait(time.Minute)
		r.waitsFor("in", "")
		r.waitsFor("alt", "")
	})
}
