package recordio

import (
	"sync/atomic"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// Watched is content that remembers a failure to read it, for a parser whose errors do not tell
// that from a fault in the data.
type Watched struct {
	Content component.Content
	failure atomic.Pointer[error]
}

func (w *Watched) Read(p []byte) (int, error) { return w.watch(w.Content.Read(p)) }

// ReadAt is safe for concurrent use if the content's is.
func (w *Watched) ReadAt(p []byte, offset int64) (int, error) {
	return w.watch(w.Content.ReadAt(p, offset))
}

func (w *Watched) watch(n int, err error) (int, error) {
	if err != nil && !record.AtEnd(err) {
		w.failure.Store(new(err))
	}
	return n, err
}

// Blame returns the failure to read, if there was one, and otherwise a parser's error as bad input in a record.
func (w *Watched) Blame(number int64, err error) error {
	if failure := w.failure.Load(); failure != nil {
		return *failure
	}
	return &record.Malformed{Record: number, Err: err}
}
