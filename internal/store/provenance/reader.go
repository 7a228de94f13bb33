package provenance

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/vfs"
)

const (
	// maxImageBytes bounds the raw segments that a Reader keeps sealed in memory.
	maxImageBytes = 32 << 20
	// listingLife is how long a listing serves while no segment starts.
	listingLife = time.Second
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
	images    []*image            // oldest first
}

// image is a raw segment, sealed in memory.
type image struct {
	*summary
	data    []byte
	rawSize int64
	whole   int64
	damage  error
}

// NewReader reads the provenance in a journal's directory.
func NewReader(fs vfs.FS, dir string) *Reader {
	return &Reader{fs: fs, dir: dir, summaries: map[uint64]*summary{}}
}

// All yields every event, oldest first, and an error for each file that does not read.
func (r *Reader) All(ctx context.Context) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		v := r.view(ctx)
		more := true
		for at := 0; more && at < len(v.numbers) && ctx.Err() == nil; at++ {
			v.replay(at, nil, func(rec *record) bool {
				for n := 0; more && n < len(rec.marks); n++ {
					more = !rec.known(n) || yield(v.event(at, rec, n, nil), nil)
				}
				return more
			})
		}
		for _, err := range append(v.problems, ctx.Err()) {
			more = more && (err == nil || yield(Event{}, err))
		}
	}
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
	maps.DeleteFunc(r.summaries, func(number uint64, _ *summary) bool {
		_, found := slices.BinarySearch(r.numbers, number)
		return !found
	})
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

func (r *Reader) knownSummary(number uint64) *summary {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.summaries[number]
}

func (r *Reader) openSealed(number uint64) (*sealed, error) {
	s, err := openSealed(r.fs, r.dir, number)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.summaries[number] = s.summary
	r.dropImage(number)
	return s, nil
}

func (r *Reader) dropImage(number uint64) {
	r.images = slices.DeleteFunc(r.images, func(m *image) bool { return m.number == number })
}

// image seals a raw segment in memory, unless it is unchanged since the last time
// or the caller is content with the image that has the summary known.
func (r *Reader) image(ctx context.Context, number uint64, known *summary) (*image, error) {
	path := journal.Path(r.dir, number)
	f, err := r.fs.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	size, err := f.Size()
	if err != nil {
		return nil, err
	}
	// Holding the lock keeps concurrent queries from each sealing a whole segment.
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.images {
		if m.number == number && (m.summary == known || m.rawSize == size && m.whole == size) {
			return m, nil
		}
	}
	s, out := new(sealer), new(bytes.Buffer)
	whole, err := s.seal(ctx, journal.Source{ReaderAt: f, Size: size, Path: path, Segment: number}, out)
	if err != nil && !isDamage(err) {
		return nil, err
	}
	m := &image{summary: new(s.summary), data: out.Bytes(), rawSize: size, whole: whole, damage: err}
	r.dropImage(number)
	r.images = append(r.images, m)
	for i, total := len(r.images)-2, len(m.data); i >= 0; i-- {
		if total += len(r.images[i].data); total > maxImageBytes {
			r.images = slices.Delete(r.images, 0, i+1)
			break
		}
	}
	return m, nil
}
