package flowfilev3

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
)

// ErrMalformed is wrapped by every error that the package's bytes are to blame
// for, as opposed to the stream they come from.
var ErrMalformed = errors.New("not a valid FlowFile package")

var (
	errCutShort          = malformed("it ends too early")
	errTooManyAttributes = malformed("a FlowFile has more than %d attributes", maxAttributes)
	errAttributesTooLong = malformed("a FlowFile has more than %d MB of attributes", maxAttributeBytes>>20)
)

func malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
}

// Reader streams the FlowFiles of a package. As with a tar file, Next moves to a
// FlowFile and Read returns its content.
type Reader struct {
	in      *bufio.Reader
	version Version
	header  Header
	left    int64 // of the current content
	started bool
}

// NewReader returns a reader of a package. It reads ahead of what it returns.
func NewReader(r io.Reader, version Version) *Reader {
	return &Reader{in: bufio.NewReader(r), version: version}
}

// Next skips what is left of the current FlowFile and returns the header of the
// next, which is valid until the next call. After the last it returns io.EOF,
// and so it does at once for an empty stream.
func (r *Reader) Next() (*Header, error) {
	if r.left > 0 {
		if _, err := io.Copy(io.Discard, r); err != nil {
			return nil, err
		}
	}
	if r.version == V1 && r.started {
		return nil, r.endTar()
	}
	if _, err := r.in.Peek(1); err != nil {
		return nil, err
	}
	r.header.Attributes, r.started = r.header.Attributes[:0], true
	read := r.readHeader
	if r.version == V1 {
		read = r.readTarHeader
	}
	if err := read(); err != nil {
		return nil, cutShort(err)
	}
	r.left = r.header.Size
	return &r.header, nil
}

// Read reads the current FlowFile's content. Content shorter than its stated
// size is an error.
func (r *Reader) Read(p []byte) (int, error) {
	if r.left == 0 {
		return 0, io.EOF
	}
	n, err := r.in.Read(p[:min(int64(len(p)), r.left)])
	if r.left -= int64(n); r.left == 0 && errors.Is(err, io.EOF) {
		return n, io.EOF
	}
	return n, cutShort(err)
}

// Skip passes over the rest of the current content without reading it, and returns where that
// starts. stream is what the reader was made from, and size is its length.
func (r *Reader) Skip(stream io.ReadSeeker, size int64) (offset int64, err error) {
	if offset, err = stream.Seek(0, io.SeekCurrent); err != nil {
		return 0, err
	}
	ahead := int64(r.in.Buffered())
	switch offset -= ahead; {
	case r.left > size-offset:
		return 0, errCutShort
	case r.left <= ahead:
		_, err = r.in.Discard(int(r.left))
	default:
		_, err = stream.Seek(offset+r.left, io.SeekStart)
		r.in.Reset(stream)
	}
	r.left = 0
	return offset, err
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}

func (r *Reader) readHeader() error {
	if r.version == V3 {
		start, err := r.in.Peek(len(magic))
		if !bytes.HasPrefix([]byte(magic), start) {
			return malformed("a FlowFile does not start with %q", magic)
		}
		if err != nil {
			return err
		}
		_, _ = r.in.Discard(len(magic))
	}
	count, err := r.field()
	switch {
	case err != nil:
		return err
	case count == 0 && r.version == V2: // with no magic number, any run of zeros would pass
		return malformed("a FlowFile has no attributes")
	case count > maxAttributes:
		return errTooManyAttributes
	}
	budget := uint64(maxAttributeBytes)
	for range count {
		var a Attribute
		if a.Name, err = r.text(&budget); err != nil {
			return err
		}
		if a.Value, err = r.text(&budget); err != nil {
			return err
		}
		r.header.Attributes = append(r.header.Attributes, a)
	}
	size, err := r.number(8)
	if size > math.MaxInt64 {
		return malformed("a FlowFile has a negative size")
	}
	r.header.Size = int64(size)
	return err
}

func (r *Reader) number(width int) (uint64, error) {
	digits, err := r.in.Peek(width)
	if err != nil {
		return 0, err
	}
	var padded [8]byte
	copy(padded[8-width:], digits)
	_, err = r.in.Discard(width)
	return binary.BigEndian.Uint64(padded[:]), err
}

func (r *Reader) field() (uint64, error) {
	n, err := r.number(2)
	if n == longField {
		return r.number(4)
	}
	return n, err
}

// text takes memory as the bytes arrive, never on the word of a length field.
func (r *Reader) text(budget *uint64) (string, error) {
	length, err := r.field()
	if err != nil {
		return "", err
	}
	if length > *budget {
		return "", errAttributesTooLong
	}
	*budget -= length
	var text strings.Builder
	for text.Len() < int(length) {
		part, err := r.in.Peek(min(int(length)-text.Len(), r.in.Size()))
		if err != nil {
			return "", err
		}
		text.Write(part)
		_, _ = r.in.Discard(len(part))
	}
	return text.String(), nil
}
