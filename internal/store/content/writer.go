package content

import (
	"cmp"
	"io"
	"os"
	"slices"
	"unsafe"

	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/vfs"
)

const (
	// kernelCopy is how much one copy inside the kernel moves, before the disk is
	// told to start on it.
	kernelCopy = 8 << 20
	// keptBuffer is the largest buffer that an idle writer keeps.
	keptBuffer = 128 << 10
)

// Writer writes the content of one FlowFile. It gathers in memory until the
// content is finished or proves large. Large content is synced by its own writer,
// so that it holds up no other commit.
type Writer struct {
	session *Session
	buffer  []byte

	file    *file
	handle  vfs.File
	written int64
}

// Begin starts new content, and discards what was not finished.
func (w *Writer) Begin(s *Session) {
	w.Abort()
	w.session = s
}

// Abort discards what was not finished.
func (w *Writer) Abort() {
	if w.handle != nil {
		_ = w.handle.Close() // nothing refers to the file, so Release deletes it
	}
	if cap(w.buffer) > keptBuffer {
		w.buffer = nil
	}
	w.buffer, w.file, w.handle, w.written = w.buffer[:0], nil, nil, 0
}

// Write implements io.Writer.
func (w *Writer) Write(p []byte) (int, error) {
	large := w.session.store.opts.Large
	if len(w.buffer)+len(p) > large {
		if err := w.drain(); err != nil {
			return 0, err
		}
		if len(p) > large {
			return len(p), w.extend(p)
		}
	}
	w.buffer = append(w.buffer, p...)
	return len(p), nil
}

// WriteString implements io.StringWriter.
func (w *Writer) WriteString(s string) (int, error) {
	return w.Write(unsafe.Slice(unsafe.StringData(s), len(s)))
}

// ReadFrom implements io.ReaderFrom.
func (w *Writer) ReadFrom(r io.Reader) (total int64, err error) {
	large, tryKernel := w.session.store.opts.Large, true
	for {
		if len(w.buffer) > large {
			if err := w.drain(); err != nil {
				return total, err
			}
			if tryKernel {
				total, tryKernel = total+w.copyInKernel(r), false
			}
		}
		if len(w.buffer) == cap(w.buffer) {
			w.buffer = slices.Grow(w.buffer, max(4096, min(len(w.buffer), large+1-len(w.buffer))))
		}
		n, err := r.Read(w.buffer[len(w.buffer):cap(w.buffer)])
		w.buffer, total = w.buffer[:len(w.buffer)+n], total+int64(n)
		if err == io.EOF { // an error that wraps it means that the source was cut short
			return total, nil
		}
		if err != nil {
			return total, err
		}
	}
}

// copyInKernel copies as far as it can if r is a file. It leaves any error for
// the ordinary loop to meet again, which can tell whose it is.
func (w *Writer) copyInKernel(r io.Reader) (total int64) {
	source, isFile := r.(interface {
		io.ReadSeeker
		Stat() (os.FileInfo, error)
	})
	target := w.handle.Native()
	if !isFile || target == nil {
		return 0
	}
	start, err := source.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0
	}
	if _, err := target.Seek(w.written, io.SeekStart); err != nil {
		return 0
	}
	for {
		n, err := target.ReadFrom(io.LimitReader(r, kernelCopy))
		w.handle.StartSync(w.written, n)
		w.written, w.session.large, total = w.written+n, w.session.large+n, total+n
		if err != nil {
			// A failed copy may have read more than it wrote.
			if _, err := source.Seek(start+total, io.SeekStart); err != nil {
				_ = w.session.fail(err) // the next write returns it
			}
		}
		if err != nil || n < kernelCopy {
			return total
		}
	}
}

func (w *Writer) drain() error {
	err := w.extend(w.buffer)
	w.buffer = w.buffer[:0]
	return err
}

// extend writes to the content's own file.
func (w *Writer) extend(p []byte) (err error) {
	s := w.session
	if s.err != nil {
		return s.err
	}
	if w.handle == nil {
		if w.file, w.handle, err = s.store.create(); err != nil {
			return s.fail(err)
		}
		s.pinned = append(s.pinned, w.file)
	}
	if _, err := w.handle.WriteAt(p, w.written); err != nil {
		return s.fail(err)
	}
	if end := w.written + int64(len(p)); end/kernelCopy > w.written/kernelCopy {
		start := w.written / kernelCopy * kernelCopy
		w.handle.StartSync(start, end/kernelCopy*kernelCopy-start)
	}
	w.written, s.large = w.written+int64(len(p)), s.large+int64(len(p))
	return nil
}

// Finish ends the content and returns where it is.
func (w *Writer) Finish() (flowfile.Claim, error) {
	defer w.Abort()
	s := w.session
	switch {
	case s.err != nil || w.handle == nil && len(w.buffer) == 0:
		return flowfile.Claim{}, s.err
	case w.handle == nil:
		return s.append(w.buffer)
	}
	if err := w.drain(); err != nil {
		return flowfile.Claim{}, err
	}
	if err := cmp.Or(w.handle.Sync(), s.store.syncName(w.file)); err != nil {
		return flowfile.Claim{}, s.fail(err)
	}
	s.store.mu.Lock()
	w.file.size = w.written
	s.store.mu.Unlock()
	return flowfile.Claim{File: w.file.id, Length: w.written}, nil
}
