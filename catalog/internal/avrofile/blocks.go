package avrofile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"sync"
)

const (
	// MaxBlock is the most that a block may hold, compressed or not, if its items are to be read.
	MaxBlock = 256 << 20
	// BlockSize is when a writer should end a block.
	BlockSize = 64 << 10
	maxPooled = 4 << 20
)

var errTooLarge = fmt.Errorf("a block of the Avro file is larger than %d MB", MaxBlock>>20)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func release(b *bytes.Buffer) {
	if b.Reset(); b.Cap() <= maxPooled {
		buffers.Put(b)
	}
}

// Next returns the encoded items of the next block and their number, or io.EOF.
func (r *Reader) Next() (items string, count int64, err error) {
	if count, err = r.next(); err != nil {
		return "", 0, err
	}
	if r.size > MaxBlock {
		return "", 0, errTooLarge
	}
	if r.Codec() == Uncompressed {
		var data strings.Builder
		data.Grow(int(min(r.size, maxPooled))) // no more, since the size may be wrong
		err = r.block(&data)
		return data.String(), count, err
	}
	c, err := codecOf(r.Codec())
	if err != nil {
		return "", 0, err
	}
	stored, data := buffers.Get().(*bytes.Buffer), buffers.Get().(*bytes.Buffer)
	defer release(stored)
	defer release(data)
	if err := r.block(stored); err != nil {
		return "", 0, err
	}
	if err := c.expand(data, stored); err != nil {
		// A decoder's io.EOF must not pass for the end of the file.
		return "", 0, fmt.Errorf("a block of the Avro file cannot be decompressed with %s: %s", r.Codec(), err.Error())
	}
	return data.String(), count, nil
}

// WriteBlock compresses some encoded items, and writes them as a block of the header's file.
func (h *Header) WriteBlock(out io.Writer, items []byte, count int64) error {
	if len(items) > MaxBlock {
		return errTooLarge
	}
	block := buffers.Get().(*bytes.Buffer)
	defer release(block)
	if h.Codec() != Uncompressed {
		stored := buffers.Get().(*bytes.Buffer)
		defer release(stored)
		c, err := codecOf(h.Codec())
		if err == nil {
			err = c.compress(stored, items)
		}
		if err != nil {
			return err
		}
		items = stored.Bytes()
	}
	block.Write(binary.AppendVarint(binary.AppendVarint(block.AvailableBuffer(), count), int64(len(items))))
	block.Write(items)
	block.Write(h.Marker[:])
	_, err := out.Write(block.Bytes())
	return err
}
