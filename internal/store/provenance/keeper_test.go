package provenance_test

import (
	"log/slog"
	"math"
	"math/rand/v2"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/provenance"
	"runnel.example/runnel/internal/store/retention"
	"runnel.example/runnel/internal/store/vfs"
)

// These tests run on synctest's clock, so that synctest.Wait returns once the
// Keeper has done all that it can.

// backlog is a stopped node with three retired segments: one with a
// staged part, an empty one, and one with the last part, four seconds later.
// The end of that commit is in the fourth.
func backlog(t *testing.T) (*node, []provenance.Event) {
	n := newNode(t)
	txn, other, q := n.txn("A"), n.txn("B"), n.Queue("q")
	commit(other, create(other, q, journal.Op{Origin: journal.Created}))
	check(txn.Stage(take(txn, q, nil, 1)))
	check(n.Checkpoint())
	check(n.Checkpoint())
	time.Sleep(4 * time.Second)
	commit(txn, create(txn, q, journal.Op{Origin: journal.Created}))
	events := all(n.reader())
	same(t, "types", []string{types(events)}, []string{"CREATE DROP CREATE"})
	n.kill()
	return n, events
}

// keep runs a Keeper until it has nothing to do.
func (n *node) keep(fault vfs.Fault) *provenance.Keeper {
	k := provenance.NewKeeper(n.disk.Start(fault), journalDir, slog.New(slog.DiscardHandler))
	n.Cleanup(k.Close)
	raw := n.names(".journal")
	current, _ := journal.Segment(raw[len(raw)-1])
	k.Retire(current)
	synctest.Wait()
	return k
}

func TestAFaultAtAnyStepOfSealingLosesAndRepeatsNothing(t *testing.T) {
	for _, fault := range []error{syscall.EIO, syscall.ENOSPC, vfs.ErrKilled} {
		for step, reached := int64(1), true; reached; step++ {
			for seed := range uint64(4) {
				synctest.Test(t, func(t *testing.T) {
					n, events := backlog(t)
					what := []any{fault, step, seed}
					var calls atomic.Int64
					k := n.keep(func(vfs.Op, string) error {
						if calls.Add(1) == step {
							return fault
						}
						return nil
					})
					reached = calls.Load() >= step
					same(t, what, all(n.reader()), events)
					if seed%2 == 1 {
						time.Sleep(2 * time.Second) // for a second try
					}
					if k.Close(); seed > 0 {
						n.disk.PowerCut(rand.New(rand.NewPCG(seed, uint64(step))))
					}
					same(t, what, all(n.reader()), events)
					n.start()
					n.sealAll()
					same(t, what, all(n.reader()), events)
					if sealed := n.names(".provenance"); len(sealed) != 3 {
						t.Errorf("%v: sealed %v, want no file for a segment without records", what, sealed)
					}
				})
			}
		}
	}
}

func TestSealingWaitsForRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, events := backlog(t)
		n.disk.SetCapacity(n.disk.Used(""))
		n.keep(nil)
		same(t, "on a full disk", append(n.names(".provenance"), n.names(".tmp")...), nil)
		n.disk.SetCapacity(math.MaxInt64)
		if time.Sleep(2 * time.Second); !n.isSealed() {
			t.Errorf("still raw: %v", n.names(".journal"))
		}
		same(t, "events", all(n.reader()), events)
	})
}

func TestADamagedSegmentStaysRawAndTheRestAreSealed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, _ := backlog(t)
		raw := n.names(".journal")
		path := filepath.Join(journalDir, raw[0])
		data := must(vfs.ReadFile(n.files, path))
		check(vfs.WriteFile(n.files, path, data[:len(data)-1]))
		n.keep(nil)
		same(t, "raw", n.names(".journal"), []string{raw[0], raw[len(raw)-1]})
	})
}

func TestExpiry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, events := backlog(t)
		var calls atomic.Int64
		k, r := n.keep(func(vfs.Op, string) error { calls.Add(1); return nil }), n.reader()
		same(t, "at first", all(r), events)

		// Both files were written just now, but the events of the first are older.
		policy := retention.Policy{MaxAge: 2 * time.Second, MaxBytes: 1 << 20}
		before := n.disk.Used(journalDir)
		if freed := must(k.Expire(policy)); freed != before-n.disk.Used(journalDir) {
			t.Errorf("reported %d bytes freed of %d", freed, before-n.disk.Used(journalDir))
		}
		same(t, "by age", all(r), events[2:])
		calls.Store(0)
		if must(k.Expire(policy)); calls.Load() != 0 {
			t.Errorf("with nothing to do, expiry made %d calls", calls.Load())
		}
		policy.MaxBytes = 1
		must(k.Expire(policy))
		same(t, "by size", all(r), nil)
		if left := n.names(""); len(left) != 1 {
			t.Errorf("left %v, want the current segment", left)
		}
	})
}

// pausing holds up the creation of files.
type pausing struct {
	vfs.FS
	resume chan struct{}
}

func (p pausing) Create(path string) (vfs.File, error) {
	<-p.resume
	return p.FS.Create(path)
}

func TestASegmentThatExpiresWhileBeingSealedStaysGone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, _ := backlog(t)
		fs := pausing{n.files, make(chan struct{})}
		k := provenance.NewKeeper(fs, journalDir, slog.New(slog.DiscardHandler))
		defer k.Close()
		k.Retire(2)
		synctest.Wait()
		must(k.Expire(retention.Policy{MaxAge: math.MaxInt64, MaxBytes: math.MaxInt64, Shed: 1}))
		close(fs.resume)
		synctest.Wait()
		same(t, "files", append(n.names(".provenance"), n.names(".tmp")...), nil)
	})
}
