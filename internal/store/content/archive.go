package content

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"runnel.example/runnel/internal/store/retention"
)

// extent is a range of blocks, from first up to but not including end.
type extent struct{ first, end int }

func (f *file) bytes(e extent) int64 { return min(blockStart(e.end), f.size) - blockStart(e.first) }

// archived returns the ranges that are dead, are not held, and still take space.
func (f *file) archived(held map[int]bool) (extents []extent) {
	dead := func(block int) bool {
		return (block >= len(f.refs) || f.refs[block] == 0) && f.fate(block) != punched && !held[block]
	}
	for first := 0; blockStart(first) < f.size; first++ {
		end := first
		for blockStart(end) < f.size && dead(end) {
			end++
		}
		if end > first {
			extents = append(extents, extent{first, end})
		}
		first = end
	}
	return extents
}

// victim is what the archive could give up of one file.
type victim struct {
	file    *file
	whole   bool
	extents []extent
	bytes   int64
	since   time.Time
}

// victim also reports whether that may go now.
func (f *file) victim(durable uint64, short bool) (v victim, ripe bool) {
	if f.pinned || f.handle != nil {
		return v, false
	}
	held := f.held(short)
	v = victim{file: f, whole: f.lastLive() < 0 && held == nil, extents: f.archived(held), since: f.releasedAt}
	for _, e := range v.extents {
		v.bytes += f.bytes(e)
	}
	return v, f.released <= durable && (v.whole || v.bytes > 0)
}

// Reclaim frees archived content, oldest first, as the policy asks. It frees only
// what no commit after the durable position has released.
func (s *Store) Reclaim(durable uint64, policy retention.Policy) (freed int64, err error) {
	s.reclaiming.Lock()
	defer s.reclaiming.Unlock()
	short := policy.Shed > 0
	victims, total := s.victims(durable, short)
	slices.SortFunc(victims, func(a, b victim) int { return cmp.Or(a.since.Compare(b.since), cmp.Compare(a.file.id, b.file.id)) })
	for _, v := range victims {
		if policy.Keeps(v.since, total, freed) {
			break
		}
		bytes, failure := s.free(v.file, durable, short)
		if failure == nil {
			freed += bytes
		} else if !errors.Is(failure, errors.ErrUnsupported) {
			err = failure
		}
	}
	return freed, err
}

// victims also returns the size of the whole archive.
func (s *Store) victims(durable uint64, short bool) (victims []victim, total int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.files {
		v, ripe := f.victim(durable, short)
		if total += v.bytes; ripe {
			victims = append(victims, v)
		}
	}
	return victims, total
}

// free looks at a file again, since a pin or a replay may have come to it. It condemns
// what is to go under the same lock, so that none can come later.
func (s *Store) free(f *file, durable uint64, short bool) (int64, error) {
	s.mu.Lock()
	v, ripe := f.victim(durable, short)
	switch {
	case !ripe || !v.whole && s.cannotPunch[filepath.Dir(f.path)]:
		s.mu.Unlock()
		return 0, nil
	case v.whole:
		f.leaving = true
		s.mu.Unlock()
		return v.bytes, s.remove(f)
	}
	for _, e := range v.extents {
		f.setFate(e, condemned)
	}
	f.holed = true
	list := f.encodeHoles()
	s.mu.Unlock()
	if err := s.writeHoles(f, list); err != nil {
		return 0, err
	}
	return v.bytes, s.punch(v)
}

// remove deletes a file that is leaving.
func (s *Store) remove(f *file) error {
	if err := s.opts.FS.Remove(f.path); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if f.holed {
		if err := s.removeHoles(f.holesPath()); err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.files, f.id)
	return nil
}

func (s *Store) punch(v victim) error {
	f := v.file
	handle, err := s.opts.FS.Edit(f.path)
	if err != nil {
		return err
	}
	defer handle.Close()
	for _, e := range v.extents {
		if err := handle.PunchHole(blockStart(e.first), f.bytes(e)); err != nil {
			s.cannotPunch[filepath.Dir(f.path)] = errors.Is(err, errors.ErrUnsupported)
			return err
		}
		s.mu.Lock()
		f.setFate(e, punched)
		s.mu.Unlock()
	}
	return nil
}

// recentFiles is how many files are watched for becoming archive.
const recentFiles = 64

// uncacheArchive takes recent files that have become archive out of the page cache.
// The next file then reuses their pages, which is far cheaper than getting new ones,
// and the archive does not push other programs' data out of memory.
func (s *Store) uncacheArchive() {
	var paths []string
	s.mu.Lock()
	s.recent = slices.DeleteFunc(s.recent, func(f *file) bool {
		dead := !f.pinned && f.handle == nil && f.lastLive() < 0
		if dead {
			paths = append(paths, f.path)
		}
		return dead
	})
	s.mu.Unlock()
	for _, path := range paths {
		if handle, err := s.opts.FS.Open(path); err == nil {
			handle.Uncache()
			_ = handle.Close() // it was not even read
		}
	}
}
