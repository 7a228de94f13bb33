package codec

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"
)

// The stream of snappy-java is this header, with its magic and two version
// numbers, and then blocks that each follow their length. Hadoop's has no header,
// and gives each block's plain length first.
const (
	snappyMagic  = "\x82SNAPPY\x00"
	snappyHeader = snappyMagic + "\x00\x00\x00\x01\x00\x00\x00\x01"
	snappyBlock  = 32 << 10
)

var errSnappyBlock = fmt.Errorf("it has a block of more than %d MB, or is in another format", maxWindow>>20)

// snappyWriter ends a block with each write.
type snappyWriter struct {
	out             io.Writer
	hadoop, started bool
	frame, block    []byte
}

func (w *snappyWriter) Reset(out io.Writer) { w.out, w.started = out, false }
func (w *snappyWriter) Close() error        { return nil }

func (w *snappyWriter) Write(p []byte) (int, error) {
	for plain := range slices.Chunk(p, snappyBlock) {
		w.block, w.frame = s2.EncodeSnappy(w.block[:cap(w.block)], plain), w.frame[:0]
		if w.hadoop {
			w.frame = binary.BigEndian.AppendUint32(w.frame, uint32(len(plain)))
		} else if !w.started {
			w.frame, w.started = append(w.frame, snappyHeader...), true
		}
		w.frame = append(binary.BigEndian.AppendUint32(w.frame, uint32(len(w.block))), w.block...)
		if _, err := w.out.Write(w.frame); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// snappyReader reads the stream of snappy-java or, as that does, one bare block.
type snappyReader struct {
	in            *bufio.Reader
	block         bytes.Buffer
	plain, unread []byte
}

func newSnappyReader(in *bufio.Reader, last io.Reader) (io.Reader, error) {
	r, ok := last.(*snappyReader)
	if !ok {
		r = &snappyReader{}
	}
	if r.in, r.unread = in, nil; r.atHeader() {
		return r, nil
	}
	r.block.Reset()
	if _, err := r.block.ReadFrom(io.LimitReader(in, maxWindow+1)); err != nil {
		return nil, err
	}
	return r, r.decode()
}

func (r *snappyReader) atHeader() bool {
	start, _ := r.in.Peek(len(snappyMagic))
	return string(start) == snappyMagic
}

func (r *snappyReader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		if err := r.nextBlock(); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// nextBlock reads a block, or passes the header of the first or a joined stream.
func (r *snappyReader) nextBlock() error {
	var field [len(snappyHeader)]byte
	if r.atHeader() {
		_, err := io.ReadFull(r.in, field[:])
		return err
	}
	if _, err := io.ReadFull(r.in, field[:4]); err != nil {
		return err
	}
	length := int64(binary.BigEndian.Uint32(field[:]))
	if length > maxWindow {
		return errSnappyBlock
	}
	r.block.Reset()
	if n, _ := io.CopyN(&r.block, r.in, length); n < length {
		return io.ErrUnexpectedEOF
	}
	return r.decode()
}

func (r *snappyReader) decode() error {
	// A copy takes 3 bytes for at most 64, so a greater claim gets no memory.
	const bestRatio = 22
	size, err := s2.DecodedLen(r.block.Bytes())
	switch {
	case err != nil:
		return err
	case max(size, r.block.Len()) > maxWindow:
		return errSnappyBlock
	case size > bestRatio*r.block.Len():
		return s2.ErrCorrupt
	}
	r.plain, err = s2.Decode(r.plain[:cap(r.plain)], r.block.Bytes())
	r.unread = r.plain
	return err
}
