package provenance

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"time"

	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/vfs"
)

const (
	// listingLife is how long a listing serves while no segment starts. Only forgetting
	// those that have expired has to wait for it.
	listingLife = time.Minute
	// keptIndexes is how many sealed files' indexes stay decoded.
	keptIndexes = 32
)

// Reader answers queries from a journal directory. It writes nothing and takes no
// lock, so a node may be running there. It is safe for concurrent use, and quicker
// after its first query.
//
// A query goes on past a file that does not read. It returns what it found in the
// others, together with an error that names the file.
type Reader struct {
	fs  vfs.FS
	dir string

	mu        sync.Mutex
	numbers   []uint64
	listed    time.Time
	summaries map[uint64]*summary // of sealed files, which never change
	indexes   map[uint64]*index
	images    map[uint64]*image

	// sealing keeps concurrent queries from each sealing the same bytes.
	sealing sync.Mutex
}

// NewReader reads the provenance in a journal's directory.
func NewReader(fs vfs.FS, dir string) *Reader {
	return &Reader{fs: fs, dir: dir, summaries: map[uint64]*summary{}, indexes: map[uint64]*index{}, images: map[uint64]*image{}}
}

// Oldest returns the time of the oldest commit in the history, which is zero if there is none.
func (r *Reader) Oldest(ctx context.Context) time.Time {
	v := r.view(ctx)
	for at := range v.numbers {
		if times := v.summary(at).times; times.low <= times.high {
			return time.Unix(0, int64(times.low))
		}
	}
	return time.Time{}
}

// list returns the numbers of the segments, in order. Some may have gone since.
func (r *Reader) list() ([]uint64, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if n := len(r.numbers); n > 0 && time.Since(r.listed) < listingLife && r.isCurrent(r.numbers[n-1]) {
		return r.numbers, nil
	}
	// A segment that is sealed during one listing may show under neither name.
	var numbers []uint64
	for range 2 {
		entries, err := r.fs.List(r.dir)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if number, ok := segmentOf(e.Name); ok {
				numbers = append(numbers, number)
			}
		}
	}
	slices.Sort(numbers)
	r.numbers, r.listed = slices.Compact(numbers), time.Now()
	keepOnly(r.summaries, r.numbers)
	keepOnly(r.indexes, r.numbers)
	keepOnly(r.images, r.numbers)
	return r.numbers, nil
}

// isCurrent reports whether a segment is the newest. Raw segments go in order, so
// it is if the next is missing and then it is still there.
func (r *Reader) isCurrent(number uint64) bool {
	try := func(number uint64) error {
		f, err := r.fs.Open(journal.Path(r.dir, number))
		if err != nil {
			return err
		}
		return f.Close()
	}
	return errors.Is(try(number+1), fs.ErrNotExist) && try(number) == nil
}

func keepOnly[T any](bySegment map[uint64]T, numbers []uint64) {
	maps.DeleteFunc(bySegment, func(number uint64, _ T) bool {
		_, found := slices.BinarySearch(numbers, number)
		return !found
	})
}

// knownSummaries has nil for the segments that are raw, or have not been opened.
func (r *Reader) knownSummaries(numbers []uint64) []*summary {
	known := make([]*summary, len(numbers))
	r.mu.Lock()
	defer r.mu.Unlock()
	for at, number := range numbers {
		known[at] = r.summaries[number]
	}
	return known
}

func (r *Reader) openSealed(number uint64) (*sealed, error) {
	s, err := openSealed(r.fs, r.dir, number)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.summaries[number] = s.summary
	s.index = r.indexes[number]
	delete(r.images, number)
	return s, nil
}

// readIndex gives an open segment its index.
func (r *Reader) readIndex(s *sealed) error {
	if s.index != nil {
		return nil
	}
	if err := s.readIndex(); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for other := range r.indexes {
		if len(r.indexes) >= keptIndexes {
			delete(r.indexes, other)
		}
	}
	r.indexes[s.number] = s.index
	return nil
}
