// Package content keeps the bytes of FlowFiles. Small content is appended to
// shared files and large content gets a file of its own. Nothing is changed in
// place, so clones and slices share their parent's bytes.
//
// Each file is counted in blocks: a block is live while a FlowFile's claim
// touches it. Dead blocks are the archive. They stay until their age or their
// space is needed, and then go as a whole file or as holes in one, so that a lone
// survivor holds one block and not its file. docs/formats/content.md has more.
package content

import (
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/internal/store/vfs"
)

// The suffix carries the format version, since the files are bare content.
const suffix = ".content1"

// Options set up a [Store].
type Options struct {
	FS vfs.FS
	// Volumes are directories that take new files in turn.
	Volumes []string
	// FileSize is the size at which a shared file is full.
	FileSize int64
	// Large is the size past which content gets its own file.
	Large int
	// Inline is the most content of one commit that rides in the journal instead
	// of waiting for a sync of its own.
	Inline int
}

// Store is all content files. It is safe for concurrent use.
type Store struct {
	opts Options

	mu     sync.Mutex
	files  map[uint64]*file
	lastID uint64
	idle   []*appender
	dirty  []*file
	// recent is the newest files that may be in the page cache.
	recent []*file

	syncing    sync.Mutex
	syncErr    error
	reclaiming sync.Mutex
	// cannotPunch is the volumes whose file system makes no holes. reclaiming guards it.
	cannotPunch map[string]bool
}

// file is guarded by the store's lock.
type file struct {
	id   uint64
	path string
	size int64

	refs  []int32 // by block
	fates []fate
	pins  map[*Pin]struct{}
	// holed means that it may have a list of holes, and leaving that it is being deleted.
	holed, leaving bool
	used           bool // a commit has referred to it
	// pinned is set while a session may hold claims on it that are not committed.
	pinned bool
	// released is the journal position of the last release, and when it happened.
	// The dead blocks are safe to free once that position is durable.
	released   uint64
	releasedAt time.Time

	handle vfs.File // of a shared file, until it is full and synced
	dirty  bool
	full   bool
	// named is set once a shared file's name is durable. Only then can recovery be
	// sure to find it, to restore content that rode in the journal.
	named atomic.Bool
}

// Open finds the content files. Until references are restored, all are dead.
func Open(opts Options) (*Store, error) {
	s := &Store{opts: opts, files: map[uint64]*file{}, cannotPunch: map[string]bool{}}
	for _, dir := range opts.Volumes {
		if err := opts.FS.MakeDir(dir); err != nil {
			return nil, err
		}
		entries, err := opts.FS.List(dir)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if id, ok := vfs.Number(e.Name, suffix); ok {
				s.files[id] = &file{id: id, path: filepath.Join(dir, e.Name), size: e.Size, releasedAt: e.Modified, used: true}
				s.lastID = max(s.lastID, id)
			}
			// A list sorts after its file.
			if id, ok := vfs.Number(e.Name, holesSuffix); ok && s.files[id] != nil {
				s.files[id].holed = true
			} else if ok {
				_ = s.removeHoles(filepath.Join(dir, e.Name)) // if it stays, it only takes space
			}
		}
	}
	return s, nil
}

// create makes a pinned file. Its name is not durable yet.
func (s *Store) create() (*file, vfs.File, error) {
	s.uncacheArchive()
	s.mu.Lock()
	s.lastID++
	id := s.lastID
	s.mu.Unlock()

	dir := s.opts.Volumes[id%uint64(len(s.opts.Volumes))]
	f := &file{id: id, path: filepath.Join(dir, vfs.NumberedName(id, suffix)), pinned: true, releasedAt: time.Now()}
	handle, err := s.opts.FS.Create(f.path)
	if err != nil {
		return nil, nil, err
	}
	s.mu.Lock()
	s.files[id], s.recent = f, append(s.recent[max(0, len(s.recent)-recentFiles):], f)
	s.mu.Unlock()
	return f, handle, nil
}

func (s *Store) syncName(f *file) error { return s.opts.FS.SyncDir(filepath.Dir(f.path)) }

// unpin gives a file up to the archive, or deletes it if no commit ever used it.
func (s *Store) unpin(f *file) {
	s.mu.Lock()
	f.pinned = false
	unused := !f.used && f.handle == nil && len(f.pins) == 0
	f.leaving = unused
	s.mu.Unlock()
	if unused {
		_ = s.remove(f) // if it stays, it goes with the archive
	}
}

func (s *Store) path(id uint64) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f := s.files[id]; f != nil && f.path != "" {
		return f.path, nil
	}
	return "", fmt.Errorf("the content file %s is gone", vfs.NumberedName(id, suffix))
}

func (s *Store) markDirty(f *file) {
	if !f.dirty {
		f.dirty, s.dirty = true, append(s.dirty, f)
	}
}

// Sync makes all that was written to shared files durable. Once it has failed,
// it always fails.
func (s *Store) Sync() error {
	s.syncing.Lock()
	defer s.syncing.Unlock()
	s.mu.Lock()
	files := s.dirty
	s.dirty = nil
	for _, f := range files {
		f.dirty = false
	}
	s.mu.Unlock()

	for _, f := range files {
		if s.syncErr == nil {
			s.syncErr = f.handle.Sync()
		}
		if s.syncErr == nil && !f.named.Load() {
			s.syncErr = s.syncName(f)
			f.named.Store(s.syncErr == nil)
		}
		s.mu.Lock()
		if f.full && !f.dirty {
			_ = f.handle.Close() // the sync has said all there is to say
			f.handle = nil
		}
		s.mu.Unlock()
	}
	return s.syncErr
}

// Seal ends the shared files that no session is using and that are at least that
// old, so that the archive can have them. It reports whether there were any,
// which Sync then closes.
func (s *Store) Seal(age time.Duration) (sealed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := s.idle[:0]
	for _, a := range s.idle {
		if time.Since(a.created) < age {
			kept = append(kept, a)
			continue
		}
		a.file.full, a.file.pinned, sealed = true, false, true
		s.markDirty(a.file)
	}
	clear(s.idle[len(kept):])
	s.idle = kept
	return sealed
}

// Close closes the files. Every session must have been released.
func (s *Store) Close() error {
	s.Seal(0)
	return s.Sync()
}
