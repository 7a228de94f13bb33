package simulation

import (
	"flag"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"runnel.example/runnel/internal/store/vfs"
)

var (
	firstSeed = flag.Uint64("first", 1, "the first seed")
	seeds     = flag.Uint64("seeds", 300, "how many seeds to run")
)

// eachSeed runs seeds side by side, since they mostly wait, until one says to stop.
func eachSeed(first, count uint64, run func(seed uint64) (stop bool)) {
	var next atomic.Uint64
	var stopped atomic.Bool
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() {
			for n := next.Add(1); n <= count && !stopped.Load(); n = next.Add(1) {
				if run(first + n - 1) {
					stopped.Store(true)
				}
			}
		})
	}
	workers.Wait()
}

func TestTrapPowerCutLosesNothingAcknowledged(t *testing.T) {
	eachSeed(*firstSeed, *seeds, func(seed uint64) bool {
		if err := newSimulation(seed, nil).run(); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		return t.Failed()
	})
}

// A simulation that could not see a missing sync would prove nothing.
func TestFailsWhenASyncIsTakenOut(t *testing.T) {
	for _, missing := range []struct {
		op  vfs.Op
		dir string
	}{
		{vfs.OpSync, "journal"}, {vfs.OpSync, "content"}, {vfs.OpSync, "queues"},
		{vfs.OpSyncDir, "journal"}, {vfs.OpSyncDir, "content"}, {vfs.OpSyncDir, "queues"},
	} {
		t.Run(string(missing.op)+" of "+missing.dir, func(t *testing.T) {
			var caught atomic.Bool
			eachSeed(1, 5000, func(seed uint64) bool {
				err := newSimulation(seed, func(op vfs.Op, path string) error {
					if op == missing.op && strings.Contains(path, missing.dir) {
						return vfs.ErrSkip
					}
					return nil
				}).run()
				if err != nil && !caught.Swap(true) {
					t.Logf("seed %d: %.200v", seed, err)
				}
				return caught.Load()
			})
			if !caught.Load() {
				t.Error("no seed noticed")
			}
		})
	}
}
