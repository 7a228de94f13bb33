package simulation

import (
	"context"
	"flag"
	"fmt"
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

// firstFailure runs seeds side by side, since they mostly wait, until one fails.
func firstFailure(first, count uint64, sabotage vfs.Fault) error {
	ctx, fail := context.WithCancelCause(context.Background())
	defer fail(nil)
	var next atomic.Uint64
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() {
			for n := next.Add(1); n <= count && ctx.Err() == nil; n = next.Add(1) {
				if err := newSimulation(first+n-1, sabotage).run(ctx); err != nil {
					fail(fmt.Errorf("seed %d: %w", first+n-1, err))
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}

func TestTrapPowerCutLosesNothingAcknowledged(t *testing.T) {
	if err := firstFailure(*firstSeed, *seeds, nil); err != nil {
		t.Error(err)
	}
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
			err := firstFailure(1, 5000, func(op vfs.Op, path string) error {
				if op == missing.op && strings.Contains(path, missing.dir) {
					return vfs.ErrSkip
				}
				return nil
			})
			if t.Logf("%.200v", err); err == nil {
				t.Error("no seed noticed")
			}
		})
	}
}
