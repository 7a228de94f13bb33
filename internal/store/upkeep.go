package store

import (
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/internal/store/vfs"
)

const (
	// restPeriod is the time between rounds when there is no traffic.
	restPeriod = 5 * time.Minute
	// maxOpen is how long a segment or a shared content file stays open. Neither
	// can expire before it is closed.
	maxOpen = time.Hour
	// A segment past this share of its limit ends when traffic does, which spares
	// a restart from replaying it.
	idleShare = 8
)

// upkeep is the store's work in the background: expiry, and keeping room on the disk.
//
// When the disk fills, the archive gives way first and then provenance. If that
// frees nothing, the reserve is deleted and the store is short: sources pause,
// and the rest of the flow drains in the space that the reserve held. Sources
// resume once the reserve fits again.
type upkeep struct {
	store *Store

	traffic atomic.Bool
	woken   chan struct{}
	closing chan struct{}
	done    chan struct{}
	started atomic.Bool

	short  atomic.Bool
	warned atomic.Bool
	onRoom atomic.Pointer[func()]
	space  sync.Mutex // guards the reserve

	mu   sync.Mutex
	runs []uint64
}

func newUpkeep(s *Store) *upkeep {
	return &upkeep{store: s, woken: make(chan struct{}, 1), closing: make(chan struct{}), done: make(chan struct{})}
}

func (u *upkeep) start() {
	u.started.Store(true)
	if err := u.makeReserve(); vfs.IsFull(err) {
		u.makeRoom()
		u.becomeShort()
		u.tryResume()
	} else if err != nil {
		u.store.opts.Log.Warn("no space could be set aside for draining a full disk", "error", err)
	}
	go u.run()
}

func (u *upkeep) stop() {
	close(u.closing)
	<-u.done
}

func (u *upkeep) wake() {
	select {
	case u.woken <- struct{}{}:
	default:
	}
}

func (u *upkeep) noteTraffic() {
	if !u.traffic.Load() && !u.traffic.Swap(true) {
		u.wake()
	}
}

// removeRuns defers the deleting, which the journal's goroutine must not wait for.
func (u *upkeep) removeRuns(ids []uint64) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.runs = append(u.runs, ids...); len(ids) > 0 {
		u.wake()
	}
}

func (u *upkeep) run() {
	defer close(u.done)
	for busy := true; ; {
		wait, woken := u.store.opts.Tidy, u.woken
		if busy {
			woken = nil
		} else {
			wait = restPeriod
		}
		select {
		case <-u.closing:
			return
		case <-u.store.Failed():
			return
		case <-woken:
			busy = true
		case <-time.After(wait):
			busy = u.traffic.Swap(false)
			u.round(busy)
			busy = busy || u.short.Load()
		}
	}
}

func (u *upkeep) round(busy bool) {
	s := u.store
	s.steady.RLock()
	bytes, age := s.segment.bytes.Load(), time.Since(s.segment.started)
	s.steady.RUnlock()
	if bytes > 0 && (age > maxOpen || u.short.Load() && !busy) || !busy && bytes > s.opts.SegmentBytes/idleShare {
		s.steady.Lock()
		_, _ = s.rotate() // only a failed store refuses
		s.steady.Unlock()
	}
	if s.spool.Crowded() {
		s.relieveQueues()
	}
	// A short history frees nothing worth having, until the disk is really full.
	sealAge, wantFree, floor := min(maxOpen, s.opts.Archive.MaxAge), s.opts.MinFree, s.opts.Reserve
	if u.short.Load() {
		sealAge, wantFree, floor = 0, max(wantFree, 2*s.opts.Reserve), 0
	}
	u.sealContent(sealAge)
	u.expire(max(0, wantFree-u.free()), floor)
	u.tryResume()
}

func (u *upkeep) sealContent(age time.Duration) {
	if u.store.content.Seal(age) {
		_ = u.store.fail(u.store.content.Sync()) // the next commit reports it
	}
}

// free is the free space of the fullest volume, as far as can be told.
func (u *upkeep) free() int64 {
	opts := &u.store.opts
	least := opts.MinFree + 2*opts.Reserve
	for _, dir := range opts.Volumes {
		if free, err := opts.FS.Free(dir); err == nil {
			least = min(least, free)
		}
	}
	return least
}

// expire applies the retention policies, and sheds at least that many bytes if it
// can without cutting provenance below the floor.
func (u *upkeep) expire(shed, floor int64) int64 {
	s, freed := u.store, u.expireContent(shed)
	history := s.opts.Provenance
	history.Shed, history.Floor = shed-freed, floor
	more := u.noteFreed(s.history.Expire(history))
	if more > 0 && history.Shed > 0 && !u.warned.Swap(true) {
		s.opts.Log.Warn("the disk is nearly full, so provenance is deleted before its time", "data", s.opts.Dir)
	}
	return freed + more
}

func (u *upkeep) expireContent(shed int64) int64 {
	s := u.store
	u.mu.Lock()
	runs := u.runs
	u.runs = nil
	u.mu.Unlock()
	s.spool.Remove(runs)

	archive := s.opts.Archive
	archive.Shed = shed
	return u.noteFreed(s.content.Reclaim(s.log.Durable(), archive))
}

func (u *upkeep) noteFreed(bytes int64, err error) int64 {
	if err != nil && u.store.Err() == nil {
		u.store.opts.Log.Warn("old data could not be deleted", "error", err)
	}
	return bytes
}

// makeRoom answers a write that found the disk full, and reports whether it freed anything.
func (u *upkeep) makeRoom() bool {
	u.sealContent(0)
	return u.expire(u.store.opts.MinFree, 0) > 0 || u.becomeShort()
}

// roomForContent is makeRoom after the content that did not fit was deleted. If
// that left room, the content was just very large, and only the archive gives way.
func (u *upkeep) roomForContent() {
	if opts := &u.store.opts; u.free() >= max(opts.MinFree, 2*opts.Reserve) {
		u.expireContent(opts.MinFree)
	} else {
		u.makeRoom()
	}
}

// roomForJournal is makeRoom for the journal, which can only wait and try again.
func (u *upkeep) roomForJournal() bool {
	if u.makeRoom() {
		return true
	}
	select {
	case <-u.closing:
	case <-u.store.Failed():
	case <-time.After(u.store.opts.Tidy / 10):
		return u.started.Load()
	}
	return false
}

func (u *upkeep) reservePath() string { return filepath.Join(u.store.opts.Dir, reserveFile) }

// becomeShort reports whether there was a reserve to give up.
func (u *upkeep) becomeShort() bool {
	u.space.Lock()
	defer u.space.Unlock()
	if !u.short.Swap(true) {
		u.store.opts.Log.Warn("the disk is full: sources pause until the flow has drained or space is freed", "data", u.store.opts.Dir)
		u.wake()
	}
	return u.store.opts.FS.Remove(u.reservePath()) == nil
}

func (u *upkeep) makeReserve() error {
	fs := u.store.opts.FS
	f, err := fs.Edit(u.reservePath())
	if err != nil {
		if f, err = fs.Create(u.reservePath()); err != nil {
			return err
		}
	}
	if err = errors.Join(f.Allocate(u.store.opts.Reserve), f.Close()); err != nil {
		_ = fs.Remove(u.reservePath()) // part of a reserve is no use
	}
	return err
}

func (u *upkeep) tryResume() {
	u.space.Lock()
	resumed := u.short.Load() && u.free() >= 2*u.store.opts.Reserve && u.makeReserve() == nil
	if resumed {
		u.short.Store(false)
	}
	u.space.Unlock()
	if !resumed {
		return
	}
	u.store.opts.Log.Info("the disk has room again, and sources resume")
	if call := u.onRoom.Load(); call != nil {
		(*call)()
	}
}
