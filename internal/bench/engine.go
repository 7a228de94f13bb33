package main

import (
	"context"
	"fmt"
	"time"
)

// The sides, as -sides names them.
const (
	sideRunnel   = "runnel"
	sideNiFi     = "nifi"
	sideNiFiSync = "nifi-sync"
	sideBento    = "bento"
	sideCopy     = "cp"
	sidePsql     = "psql"
)

var allSides = []string{sideRunnel, sideNiFi, sideNiFiSync, sideBento, sideCopy, sidePsql}

func isNiFi(side string) bool { return side == sideNiFi || side == sideNiFiSync }

// An engine is one side of the comparison. It also has those of the methods
// below that its rows need. Each is given a folder that lasts for one run.
type engine any

// A generator runs a flow that makes its own data, for a time.
type generator interface {
	generate(ctx context.Context, dir string, f flow, d time.Duration) (outcome, error)
}

// A server runs a flow that listens, for as long as load does. Load returns
// how many FlowFiles the flow owes to its counter.
type server interface {
	serve(ctx context.Context, dir string, f flow, load func() (int64, error)) (outcome, error)
}

// A timer is a generator that also tells, from its provenance, how old in
// milliseconds each FlowFile was when it was dropped.
type timer interface {
	generateTimed(ctx context.Context, dir string, f flow, d time.Duration) (outcome, []float64, error)
}

// A mover runs a flow until f.In has become that many files in f.Out.
type mover interface {
	move(ctx context.Context, dir string, f flow, files int) (outcome, error)
}

// A survivor is killed while it fills a queue, and started again.
type survivor interface {
	survive(ctx context.Context, dir string, f flow, w *backlogWatch) (outcome, error)
}

// A host serves NiFi's API for as long as use lasts. With restart, it starts anew first.
type host interface {
	host(ctx context.Context, dir string, restart bool, use func(*service) error) error
}

// An outcome is what an engine did, and what that cost.
type outcome struct {
	usage
	elapsed  time.Duration
	counters map[string]int64
	queued   int64
}

// counted returns the counter of that name, which must be the only one that moved.
func (o outcome) counted(name string) (int64, error) {
	if n := o.counters[name]; n > 0 && n == total(o.counters) {
		return n, nil
	}
	return 0, fmt.Errorf("wrong output: the counters are %v, want only %q", o.counters, name)
}

func total(counters map[string]int64) (sum int64) {
	for _, n := range counters {
		sum += n
	}
	return sum
}

type usage struct {
	CPUSeconds   float64 `json:"cpuSeconds"`
	PeakBytes    int64   `json:"peakBytes"`
	WrittenBytes int64   `json:"writtenBytes,omitempty"`
	// ResidentBytes is that of a process which still runs.
	ResidentBytes int64 `json:"-"`
}

func (u *usage) add(v usage) {
	u.CPUSeconds += v.CPUSeconds
	u.PeakBytes = max(u.PeakBytes, v.PeakBytes)
	u.WrittenBytes += v.WrittenBytes
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}

// await polls until done, for limit at most.
func await(ctx context.Context, what string, limit time.Duration, done func() (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("waited %v for %s", limit, what))
	defer cancel()
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if err := sleep(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
}
