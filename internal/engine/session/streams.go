package session

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/store/content"
)

// streams is a handle's readers and writer. The first few of each kind are kept
// with it, so that the usual processor allocates none.
type streams struct {
	readers [2]content.Reader
	opened  int
	writer  writer
	bytes   []byte
	lent    bool // bytes is in the processor's hands
}

func (f *flowFile) resetStreams() {
	const largestKept = 256 << 10
	if f.writer.open {
		f.writer.content.Abort()
	}
	if cap(f.bytes) > largestKept {
		f.bytes = nil
	}
	f.opened, f.writer.open, f.lent = 0, false, false
}

// endWrite makes what was written the content. An error stays with the session.
func (f *flowFile) endWrite() {
	if f.writer.open {
		f.writer.open = false
		f.content, _ = f.writer.content.Finish()
		f.session.totals.Written += f.content.Length
	}
}

func (f *flowFile) Size() int64 {
	f.endWrite()
	return f.content.Length
}

func (f *flowFile) Open() component.Content {
	f.endWrite()
	var r *content.Reader
	if f.opened < len(f.readers) {
		r = &f.readers[f.opened]
		f.opened++
	} else {
		r = new(content.Reader)
	}
	r.Begin(f.session.txn.Content, f.content)
	return r
}

func (f *flowFile) Bytes(limit int64) ([]byte, error) {
	size := f.Size()
	if size > limit {
		return nil, fmt.Errorf("the content is %d bytes, more than the limit of %d", size, limit)
	}
	if f.lent {
		f.bytes = nil
	}
	f.bytes, f.lent = slices.Grow(f.bytes[:0], int(size))[:size], true
	return f.bytes, f.session.txn.Content.ReadFull(f.content, f.bytes)
}

func (f *flowFile) Write() component.ContentWriter {
	f.writer.content.Begin(f.session.txn.Content)
	f.writer.open, f.writer.unit = true, &f.session.unit
	return &f.writer
}

func (f *flowFile) Slice(offset, length int64) {
	if size := f.Size(); offset < 0 || length < 0 || length > size-offset {
		f.session.unit.fail(fmt.Errorf("the processor asked for %d bytes at %d of content that has %d", length, offset, size))
		return
	}
	f.content = f.content.Slice(offset, length)
}

// writer refuses what is written after the content was ended, which would be lost.
type writer struct {
	content content.Writer
	unit    *unit
	open    bool
}

func (w *writer) ended() error {
	w.unit.fail(errors.New("the processor wrote to content that it had ended by reading it"))
	return w.unit.err
}

func (w *writer) Write(p []byte) (int, error) {
	if !w.open {
		return 0, w.ended()
	}
	return w.content.Write(p)
}

func (w *writer) WriteString(s string) (int, error) {
	if !w.open {
		return 0, w.ended()
	}
	return w.content.WriteString(s)
}

func (w *writer) ReadFrom(r io.Reader) (int64, error) {
	if !w.open {
		return 0, w.ended()
	}
	return w.content.ReadFrom(r)
}
