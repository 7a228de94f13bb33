package content

import (
	"cmp"
	"errors"
	"iter"
	"os"
	"slices"
	"time"

	"runnel.example/runnel/internal/store/retention"
)

// extent is a range of blocks, from first up to but not including end.
type extent struct{ first, end int }

func (f *file) bytes(e extent) int64 { return min(blockStart(e.end), f.size) - blockStart(e.first) }

// archived yields the ranges that are dead and still take space.
func (f *file) archived() iter.Seq[extent] {
	dead := func(block int) bool {
		return (block >= len(f.refs) || f.refs[block] == 0) && (block >= len(f.punched) || !f.punched[block])
	}
	return func(yield func(extent) bool) {
		for first := 0; blockStart(first) < f.size; first++ {
			end := first
			for blockStart(end) < f.size && dead(end) {
				end++
			}
			if end > first && !yield(extent{first, end}) {
				return
			}
			first = end
		}
	}
}

// victim is what the archive could give up of one file.
type victim struct {
	file    *file
	whole   bool
	extents []extent
	bytes   int64
	since   time.Time
}

// Reclaim frees archived content, oldest first, as the policy asks. It frees only
// what no commit after the durable position has released.
func (s *Store) Reclaim(durable uint64, policy retention.Policy) (freed int64, err error) {
	s.reclaiming.Lock()
	defer s.reclaiming.Unlock()
	victims, total := s.victims(durable)
	slices.SortFunc(victims, func(a, b victim) int { return cmp.Or(a.since.Compare(b.since), cmp.Compare(a.file.id, b.file.id)) })
	for _, v := range victims {
		if policy.Keeps(v.since, total, freed) {
			break
		}
		var failure error
		if v.whole {
			failure = s.remove(v.file)
		} else {
			failure = s.punch(v)
		}
		if failure == nil {
			freed += v.bytes
		} else if !errors.Is(failure, errors.ErrUnsupported) {
			err = failure
		}
	}
	return freed, err
}

// victims also returns the size of the whole archive. A dead block of a file that
// is not pinned stays dead, so the result holds after the lock is released.
func (s *Store) victims(durable uint64) (victims []victim, total int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.files {
		if f.pinned || f.handle != nil {
			continue
		}
		v := victim{file: f, whole: f.lastLive() < 0, since: f.releasedAt}
		for e := range f.archived() {
			v.bytes += f.bytes(e)
			if !v.whole {
				v.extents = append(v.extents, e)
			}
		}
		total += v.bytes
		if f.released <= durable && (v.whole || v.bytes > 0) {
			victims = append(victims, v)
		}
	}
	return victims, total
}

func (s *Store) remove(f *file) error {
	if err := s.opts.FS.Remove(f.path); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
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
			return err
		}
		s.mu.Lock()
		f.punched = append(f.punched, make([]bool, max(0, e.end-len(f.punched)))...)
		for block := e.first; block < e.end; block++ {
			f.punched[block] = true
		}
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
