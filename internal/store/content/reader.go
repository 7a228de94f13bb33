package content

import (
	"errors"
	"fmt"
	"io"
	"os"

	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/vfs"
)

const (
	// windowSize is how far a session reads ahead once its reads follow one another,
	// which turns a batch of small FlowFiles into one system call.
	windowSize = 64 << 10
	// openFiles is how many files a session keeps open.
	openFiles = 16
)

// reader is a session's open files and its window on one of them. Content never
// changes, so the window cannot go stale.
type reader struct {
	handles map[uint64]vfs.File
	window  []byte
	file    uint64
	start   int64
	// consumed is the bytes that were handed out.
	consumed int64
}

// Consumed returns how many bytes have been read since it was last called.
func (r *reader) Consumed() (bytes int64) {
	bytes, r.consumed = r.consumed, 0
	return bytes
}

func (r *reader) closeFiles() {
	for _, handle := range r.handles {
		_ = handle.Close() // it was only read
	}
	clear(r.handles)
	r.window = r.window[:0]
}

// open returns a file in which the claim can be read.
func (s *Session) open(c flowfile.Claim) (vfs.File, error) {
	if a := s.appender; a != nil && a.file.id == c.File && c.Offset+c.Length > a.offset {
		if err := s.drain(); err != nil {
			return nil, err
		}
	}
	if handle := s.handles[c.File]; handle != nil {
		return handle, nil
	}
	if len(s.handles) >= openFiles {
		s.closeFiles()
	}
	path, err := s.store.path(c.File)
	if err != nil {
		return nil, s.fail(err)
	}
	handle, err := s.store.opts.FS.Open(path)
	if err != nil {
		return nil, s.fail(err)
	}
	if s.handles == nil {
		s.handles = map[uint64]vfs.File{}
	}
	s.handles[c.File] = handle
	return handle, nil
}

// read fills p from the start of a claim, or at least the claim's length of it.
func (s *Session) read(c flowfile.Claim, p []byte) (int, error) {
	handle, err := s.open(c)
	if err != nil {
		return 0, err
	}
	n, err := handle.ReadAt(p, c.Offset)
	if int64(n) >= c.Length {
		return n, nil
	}
	if errors.Is(err, io.EOF) {
		// Not wrapped: a processor must not take it for the end of its content.
		err = fmt.Errorf("the content file %s has been cut short", vfs.NumberedName(c.File, suffix))
	}
	return 0, s.fail(err)
}

// view returns a claim of at most windowSize, valid until the next read.
func (s *Session) view(c flowfile.Claim) ([]byte, error) {
	at := c.Offset - s.start
	if c.File == s.file && at >= 0 && at+c.Length <= int64(len(s.window)) {
		return s.window[at : at+c.Length], nil
	}
	size := c.Length
	if c.File == s.file && at >= 0 && at <= int64(len(s.window))+windowSize/4 {
		size = windowSize
	}
	if s.window == nil {
		s.window = make([]byte, windowSize)
	}
	n, err := s.read(c, s.window[:size])
	s.window, s.file, s.start = s.window[:n], c.File, c.Offset
	if err != nil {
		return nil, err
	}
	return s.window[:c.Length], nil
}

// ReadFull reads a claim into p, which has its length.
func (s *Session) ReadFull(c flowfile.Claim, p []byte) error {
	if c.Length == 0 {
		return nil
	}
	if s.consumed += c.Length; c.Length > windowSize/4 {
		_, err := s.read(c, p)
		return err
	}
	data, err := s.view(c)
	copy(p, data)
	return err
}

// Reader reads one claim through a session.
type Reader struct {
	session *Session
	claim   flowfile.Claim
	at      int64
}

// Begin starts reading a claim.
func (r *Reader) Begin(s *Session, c flowfile.Claim) { *r = Reader{session: s, claim: c} }

// Read implements io.Reader.
func (r *Reader) Read(p []byte) (int, error) {
	n, err := r.ReadAt(p, r.at)
	r.at += int64(n)
	if n > 0 {
		return n, nil
	}
	return 0, err
}

// ReadAt implements io.ReaderAt, for one goroutine at a time.
func (r *Reader) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, errors.New("read at a negative offset")
	}
	n := max(0, min(int64(len(p)), r.claim.Length-offset))
	if err := r.session.ReadFull(r.claim.Slice(offset, n), p[:n]); err != nil {
		return 0, err
	}
	if n < int64(len(p)) {
		return int(n), io.EOF
	}
	return int(n), nil
}

// Seek implements io.Seeker.
func (r *Reader) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += r.at
	case io.SeekEnd:
		offset += r.claim.Length
	}
	if offset < 0 {
		return 0, errors.New("seek to a negative offset")
	}
	r.at = offset
	return offset, nil
}

// WriteTo implements io.WriterTo. w must not read content of the same session.
func (r *Reader) WriteTo(w io.Writer) (int64, error) {
	start := r.at
	defer func() { r.session.consumed += r.at - start }()
	if target, ok := w.(*os.File); ok && r.claim.Length-r.at > windowSize {
		r.copyInKernel(target)
	}
	for r.at < r.claim.Length {
		data, err := r.session.view(r.claim.Slice(r.at, min(windowSize, r.claim.Length-r.at)))
		if err != nil {
			return r.at - start, err
		}
		n, err := w.Write(data)
		if r.at += int64(n); err != nil {
			return r.at - start, err
		}
	}
	return r.at - start, nil
}

// copyInKernel copies as far as it can. It leaves any error for the ordinary loop
// to meet again, which can tell whose it is.
func (r *Reader) copyInKernel(target *os.File) {
	handle, err := r.session.open(r.claim)
	if err != nil || handle.Native() == nil {
		return
	}
	if _, err := handle.Native().Seek(r.claim.Offset+r.at, io.SeekStart); err == nil {
		n, _ := target.ReadFrom(io.LimitReader(handle.Native(), r.claim.Length-r.at))
		r.at += n
	}
}
