// Package pump copies content through code that is slow enough to need cancelling,
// such as a cipher or a hash.
package pump

import (
	"context"
	"io"
	"sync"
)

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// Copy is [io.Copy] in pieces of at most 64 KB, with a pooled buffer. It ends with ctx.
func Copy(ctx context.Context, w io.Writer, r io.Reader) error {
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	for ctx.Err() == nil {
		n, err := r.Read(buffer[:])
		if n > 0 {
			if _, err := w.Write(buffer[:n]); err != nil {
				return err
			}
		}
		if err == io.EOF { // A wrapped EOF is data that was cut short.
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}
