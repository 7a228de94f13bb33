package content

import (
	"errors"
	"io"
	"time"

	"runnel.example/runnel/internal/store/flowfile"
)

// lease is how long a reader keeps content from the archive. It may read on after
// that, until the content is really freed.
const lease = time.Hour

// ErrGone means that the archive has given up some or all of a claim.
var ErrGone = errors.New("the content is no longer in the archive")

// Pin keeps a claim that no FlowFile may refer to from being freed.
type Pin struct {
	store  *Store
	file   *file
	blocks extent
	// ends is when a reader's pin lapses. A pin without an end never gives way.
	ends time.Time
}

func blocksOf(c flowfile.Claim) extent {
	return extent{blockOf(c.Offset), blockOf(c.Offset+c.Length-1) + 1}
}

// holder returns the file in which all of a claim can be read, or nil.
func (s *Store) holder(c flowfile.Claim) *file {
	f := s.files[c.File]
	if f == nil || f.path == "" || f.leaving || c.Offset+c.Length > f.size {
		return nil
	}
	for e := blocksOf(c); e.first < e.end; e.first++ {
		if f.fate(e.first) != intact {
			return nil
		}
	}
	return f
}

// Has reports whether all of a claim can still be read.
func (s *Store) Has(c flowfile.Claim) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return c.Length == 0 || s.holder(c) != nil
}

// Pin holds a claim until Release, so that a commit can refer to it again. It fails
// with [ErrGone].
func (s *Store) Pin(c flowfile.Claim) (*Pin, error) { return s.pin(c, time.Time{}) }

func (s *Store) pin(c flowfile.Claim, ends time.Time) (*Pin, error) {
	p := &Pin{store: s, ends: ends}
	if c.Length == 0 {
		return p, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.file, p.blocks = s.holder(c), blocksOf(c); p.file == nil {
		return nil, ErrGone
	}
	if p.file.pins == nil {
		p.file.pins = map[*Pin]struct{}{}
	}
	p.file.pins[p] = struct{}{}
	return p, nil
}

// Release lets the archive have the claim again.
func (p *Pin) Release() {
	if p.file != nil {
		p.store.mu.Lock()
		defer p.store.mu.Unlock()
		delete(p.file.pins, p)
	}
}

// held returns the blocks that pins keep. Readers keep none from a disk that is short.
func (f *file) held(short bool) (blocks map[int]bool) {
	for p := range f.pins {
		if !p.ends.IsZero() && (short || time.Now().After(p.ends)) {
			continue
		}
		if blocks == nil {
			blocks = map[int]bool{}
		}
		for block := p.blocks.first; block < p.blocks.end; block++ {
			blocks[block] = true
		}
	}
	return blocks
}

// Stream reads a claim outside any transaction, and is for one goroutine. It pins the
// claim for an hour at most, and not against a disk that is short. If the content
// is freed all the same, reads fail with [ErrGone].
type Stream struct {
	*io.SectionReader
	pin     *Pin
	session *Session
}

// Stream opens queued or archived content, or fails with [ErrGone].
func (s *Store) Stream(c flowfile.Claim) (*Stream, error) {
	pin, err := s.pin(c, time.Now().Add(lease))
	if err != nil {
		return nil, err
	}
	r := new(checkedReader)
	r.Begin(s.NewSession(), c)
	return &Stream{io.NewSectionReader(r, 0, c.Length), pin, r.session}, nil
}

// Close implements io.Closer.
func (s *Stream) Close() error {
	s.session.closeFiles()
	s.pin.Release()
	return nil
}

type checkedReader struct{ Reader }

// ReadAt looks after it has read. A block is condemned before it is freed, so one that
// is intact then cannot have read as a hole.
func (r *checkedReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.Reader.ReadAt(p, offset)
	if !r.session.store.Has(r.claim.Slice(offset, int64(len(p)))) {
		return 0, ErrGone
	}
	return n, err
}
