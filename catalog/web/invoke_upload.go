package web

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
)

// turn keeps a unit of work to one goroutine at a time. net/http reads a request's
// body from a goroutine of its own, even after the response has begun or the
// request has failed. The processor holds the turn except while it waits for the
// network, and ends it before the engine gets the FlowFile back.
type turn struct {
	sync.Mutex
	over bool
}

// yield lets the body be read during wait.
func (t *turn) yield(wait func()) {
	t.Unlock()
	defer t.Lock()
	wait()
}

func (t *turn) end() {
	t.over = true
	t.Unlock()
}

// upload is the body of a request. It is sent again after a redirect or a challenge.
type upload struct {
	turn          *turn
	before, after []byte
	content       io.ReaderAt
	size          int64
	gzip          bool

	latest *uploadReader
}

func (u *upload) length() int64 { return int64(len(u.before)+len(u.after)) + u.size }

func (u *upload) open() io.ReadCloser {
	r := &uploadReader{turn: u.turn, left: u.length(), done: make(chan struct{})}
	r.source = io.MultiReader(bytes.NewReader(u.before), io.NewSectionReader(u.content, 0, u.size), bytes.NewReader(u.after))
	if u.gzip {
		r.source, r.left = &compressor{source: r.source}, -1
	}
	u.latest = r
	return r
}

// sent waits until net/http has finished with the body, and reports whether it took all of it.
func (u *upload) sent() bool {
	u.turn.yield(func() { <-u.latest.done })
	return u.latest.left == 0
}

type uploadReader struct {
	turn   *turn
	source io.Reader
	// left is negative while it is unknown.
	left int64
	// done is closed at the end of the body, or when net/http gives it up.
	done chan struct{}
	once sync.Once
}

func (r *uploadReader) Read(p []byte) (int, error) {
	r.turn.Lock()
	defer r.turn.Unlock()
	switch {
	case r.left == 0:
		return 0, io.EOF
	case r.turn.over:
		return 0, errors.New("the request has ended")
	}
	n, err := r.source.Read(p)
	if r.left -= int64(n); errors.Is(err, io.EOF) {
		r.left = 0
	}
	if r.left == 0 {
		r.finish()
	}
	return n, err
}

func (r *uploadReader) finish() { r.once.Do(func() { close(r.done) }) }

func (r *uploadReader) Close() error {
	r.finish()
	return nil
}

var gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// compressor reads as the gzip of its source.
type compressor struct {
	source io.Reader
	writer *gzip.Writer
	out    bytes.Buffer
	ended  bool
}

func (c *compressor) Read(p []byte) (int, error) {
	if c.writer == nil && !c.ended {
		c.writer = gzipWriters.Get().(*gzip.Writer)
		c.writer.Reset(&c.out)
	}
	for c.out.Len() == 0 && !c.ended && len(p) > 0 {
		n, err := c.source.Read(p)
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
		_, _ = c.writer.Write(p[:n]) // it fails only if its buffer does
		if c.ended = err != nil; c.ended {
			_ = c.writer.Close()
			gzipWriters.Put(c.writer)
			c.writer = nil
		}
	}
	n, err := c.out.Read(p)
	if c.ended && c.out.Len() == 0 {
		err = io.EOF
	}
	return n, err
}
