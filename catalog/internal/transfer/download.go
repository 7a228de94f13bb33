package transfer

import (
	"fmt"
	"io"
)

// leastProgress keeps a server that breaks off after a few bytes from being asked without end.
const leastProgress = 1 << 20

// Download copies size bytes to w, starting with body. Where a stream breaks off after a megabyte
// or more, resume is asked for the rest, and must fail if the object has changed meanwhile.
// A size below zero is unknown, and nothing is resumed.
func Download(w io.Writer, body io.ReadCloser, size int64, resume func(offset int64) (io.ReadCloser, error)) error {
	for offset := int64(0); ; {
		source := &watched{Reader: body}
		n, err := io.Copy(w, source)
		_ = body.Close() // it was only read
		offset += n
		switch {
		case err == nil && (size < 0 || offset == size):
			return nil
		case err == nil:
			return Passing(fmt.Errorf("the server sent %d bytes of %d", offset, size))
		case !source.failed:
			return err
		case n < leastProgress || offset >= size: // a wrong checksum shows only at the end
			return Passing(err)
		}
		if body, err = resume(offset); err != nil {
			return err
		}
	}
}

// watched tells a failure to read from a failure to write.
type watched struct {
	io.Reader
	failed bool
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	w.failed = err != nil && err != io.EOF // a wrapped EOF is not a clean end
	return n, err
}
