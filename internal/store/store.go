// Package store keeps a node's queues, content, state and provenance. It knows
// no processor. A [Txn] takes FlowFiles from queues and commits what became of
// them; commit.go explains how, and recover.go how it all comes back.
// docs/storage.md is the overview.
package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"runnel.example/runnel/internal/store/content"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/lane"
	"runnel.example/runnel/internal/store/provenance"
	"runnel.example/runnel/internal/store/vfs"
)

// Store is one data folder. It is safe for concurrent use.
type Store struct {
	opts    Options
	folder  *folder
	log     *journal.Log
	content *content.Store
	spool   *lane.Spool
	history *provenance.Keeper
	upkeep  *upkeep

	epoch    uint64
	firstSeq uint64 // of this start
	lastID   atomic.Uint64
	taps     atomic.Pointer[[]*Tap] // nil while none is open

	// steady is held for reading by whatever moves a FlowFile, and for writing by a
	// checkpoint, which so sees each FlowFile in exactly one place.
	steady  sync.RWMutex
	segment segment

	mu     sync.Mutex
	queues map[string]*Queue
	states map[string]*State
	txns   map[*Txn]struct{}
}

// Open opens a data folder, making it if need be, and recovers what it holds.
func Open(opts Options) (*Store, error) {
	opts = opts.withDefaults()
	s, err := lockAndOpen(opts)
	if err != nil {
		return nil, fmt.Errorf("data folder %s: %w", opts.Dir, err)
	}
	return s, nil
}

func lockAndOpen(opts Options) (*Store, error) {
	folder, err := claimFolder(opts)
	if err != nil {
		return nil, err
	}
	opts = opts.fitted()
	opts.Volumes = folder.volumes
	s, err := open(opts)
	if vfs.IsFull(err) && opts.FS.Remove(filepath.Join(opts.Dir, reserveFile)) == nil {
		s, err = open(opts)
	}
	if err != nil {
		return nil, errors.Join(err, folder.release())
	}
	s.folder = folder
	return s, nil
}

// newStore returns a store that holds nothing, and has no journal yet.
func newStore(opts Options) (s *Store, err error) {
	s = &Store{
		opts: opts, epoch: flowfile.NewEpoch(),
		queues: map[string]*Queue{}, states: map[string]*State{}, txns: map[*Txn]struct{}{},
	}
	s.upkeep = newUpkeep(s)
	s.content, err = content.Open(content.Options{
		FS: opts.FS, Volumes: opts.Volumes, FileSize: opts.ContentFile, Large: opts.LargeContent, Inline: opts.Inline,
	})
	if err != nil {
		return nil, err
	}
	s.spool, err = lane.OpenSpool(opts.FS, filepath.Join(opts.Dir, runsDir), opts.SpillAt, s.spillFailed)
	return s, err
}

func open(opts Options) (*Store, error) {
	s, err := newStore(opts)
	if err != nil {
		return nil, err
	}
	next, err := s.recover()
	if err != nil {
		return nil, err
	}
	s.firstSeq = next
	s.history = provenance.NewKeeper(opts.FS, JournalDir(opts.Dir), opts.Log)
	s.log = journal.NewLog(journal.Options{
		FS: opts.FS, Dir: JournalDir(opts.Dir), MaxUnsynced: opts.MaxUnsynced, Linger: opts.Linger,
		SyncContent: s.content.Sync, MakeRoom: s.upkeep.roomForJournal,
	}, next)
	if err = s.Checkpoint(); err == nil {
		err = s.dropVolatile()
	}
	if err != nil {
		s.log.Fail(err)
		s.history.Close()
		_ = s.log.Close() // it returns the same error
		return nil, err
	}
	s.upkeep.start()
	return s, nil
}

func (s *Store) spillFailed(err error) {
	s.opts.Log.Warn("a long queue stays in memory, because it could not be written to disk", "error", err)
	if vfs.IsFull(err) {
		s.upkeep.wake()
	}
}

// Close makes everything durable and frees the data folder. Every Txn must have
// been released.
func (s *Store) Close() error {
	s.upkeep.stop()
	err := s.Checkpoint()
	err = errors.Join(err, s.log.Close(), s.content.Close())
	if err == nil {
		s.upkeep.expire(0, 0)
	}
	s.history.Close()
	if failure := s.log.Err(); !errors.Is(failure, journal.ErrClosed) {
		err = failure // the others follow from it
	}
	return errors.Join(err, s.folder.release())
}

// Failed is closed once the store can commit no more. Opening it again recovers.
func (s *Store) Failed() <-chan struct{} { return s.log.Failed() }

// Err returns why the store can commit no more, or nil.
func (s *Store) Err() error { return s.log.Err() }

// WaitDurable returns once the commit at a position is durable.
func (s *Store) WaitDurable(ctx context.Context, seq uint64) error { return s.log.Wait(ctx, seq) }

// Position is that of the last commit.
func (s *Store) Position() uint64 { return s.log.Last() }

// Sync returns once all commits so far are durable.
func (s *Store) Sync(ctx context.Context) error { return s.log.Wait(ctx, s.log.Last()) }

// Resumed reports whether a FlowFile was queued before the store was opened.
func (s *Store) Resumed(f *flowfile.FlowFile) bool { return f.Seq < s.firstSeq }

// Short reports whether the disk is so full that sources must pause.
func (s *Store) Short() bool { return s.upkeep.short.Load() }

// OnRoom sets what to call when the store is no longer Short.
func (s *Store) OnRoom(call func()) { s.upkeep.onRoom.Store(&call) }

// LargeCommit is how many operations a commit should hold before it uses [Txn.Stage].
func (s *Store) LargeCommit() int { return s.opts.LargeCommit }

// Queues returns the queues in order of id.
func (s *Store) Queues() []*Queue {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.queues), func(a, b *Queue) int { return strings.Compare(a.id, b.id) })
}

// fail stops the store when its queues can no longer be trusted.
func (s *Store) fail(err error) error {
	if err != nil {
		s.log.Fail(err)
	}
	return err
}
