// Package avrofile reads and writes Avro's container files: a header, then blocks of encoded items.
package avrofile

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// What the format fixes.
const (
	MIMEType  = "application/avro-binary"
	Magic     = "Obj\x01"
	SchemaKey = "avro.schema"
	CodecKey  = "avro.codec"
)

const maxHeader = 16 << 20

// ErrNotContainer is for content that does not start with [Magic].
var ErrNotContainer = errors.New("the content is not an Avro container file")

var (
	errDamaged = errors.New("the Avro file is damaged")
	errShort   = errors.New("the Avro file is cut short")
)

// cutShort words an end of the content where more must come.
func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errShort
	}
	return err
}

// Header is the start of a file.
type Header struct {
	Metadata map[string]string
	// Marker ends the header and each block.
	Marker [16]byte
}

// Schema returns the text of the items' schema.
func (h *Header) Schema() string { return h.Metadata[SchemaKey] }

// Codec returns the name of the blocks' compression.
func (h *Header) Codec() string { return cmp.Or(h.Metadata[CodecKey], Uncompressed) }

// Append appends the header to dst, with its keys in order.
func (h *Header) Append(dst []byte) []byte {
	dst = binary.AppendVarint(append(dst, Magic...), int64(len(h.Metadata)))
	for _, key := range slices.Sorted(maps.Keys(h.Metadata)) {
		for _, text := range [...]string{key, h.Metadata[key]} {
			dst = append(binary.AppendVarint(dst, int64(len(text))), text...)
		}
	}
	return append(append(dst, 0), h.Marker[:]...)
}

// Reader reads the blocks of a file.
type Reader struct {
	Header
	in *bufio.Reader
	// size is that of the block that next has found.
	size int64
}

// NewReader reads the header. If the error is [ErrNotContainer], it has taken nothing from in.
func NewReader(in *bufio.Reader) (*Reader, error) {
	if start, err := in.Peek(len(Magic)); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	} else if string(start) != Magic {
		return nil, ErrNotContainer
	}
	r := &Reader{Header: Header{Metadata: map[string]string{}}, in: in}
	if err := r.readHeader(); err != nil {
		return nil, cutShort(err)
	}
	return r, nil
}

func (r *Reader) readHeader() error {
	_, _ = r.in.Discard(len(Magic)) // it has been peeked at
	budget := int64(maxHeader)
	for {
		count, err := binary.ReadVarint(r.in)
		if count < 0 && err == nil { // the size in bytes follows
			count = -count
			_, err = binary.ReadVarint(r.in)
		}
		if err != nil {
			return err
		}
		if count == 0 {
			break
		}
		for range count {
			key, err := r.readText(&budget)
			if err == nil {
				r.Metadata[key], err = r.readText(&budget)
			}
			if err != nil {
				return err
			}
		}
	}
	if r.Schema() == "" {
		return errors.New("the Avro file has no schema")
	}
	_, err := io.ReadFull(r.in, r.Marker[:])
	return err
}

func (r *Reader) readText(budget *int64) (string, error) {
	const overhead = 16 // of keeping any text, however short
	length, err := binary.ReadVarint(r.in)
	switch {
	case err != nil:
		return "", err
	case length < 0:
		return "", errDamaged
	case length > *budget:
		return "", fmt.Errorf("the header of the Avro file is larger than %d MB", maxHeader>>20)
	}
	*budget -= length + overhead
	var text strings.Builder
	err = r.copy(&text, length)
	return text.String(), err
}

// copy is io.CopyN with no buffer of its own.
func (r *Reader) copy(out io.Writer, n int64) error {
	for n > 0 {
		part, err := r.in.Peek(int(min(n, int64(r.in.Size()))))
		if err == nil {
			_, err = out.Write(part)
		}
		if err != nil {
			return cutShort(err)
		}
		_, _ = r.in.Discard(len(part)) // it has been peeked at
		n -= int64(len(part))
	}
	return nil
}

// next returns the number of items in the next block, or io.EOF.
func (r *Reader) next() (count int64, err error) {
	if _, err := r.in.Peek(1); err != nil {
		return 0, err
	}
	if count, err = binary.ReadVarint(r.in); err == nil {
		r.size, err = binary.ReadVarint(r.in)
	}
	if err == nil && (count < 0 || r.size < 0) {
		err = errDamaged
	}
	return count, cutShort(err)
}

// block copies the block's data as it is stored, and checks the marker after it.
func (r *Reader) block(out io.Writer) error {
	if err := r.copy(out, r.size); err != nil {
		return err
	}
	marker, err := r.in.Peek(len(r.Marker))
	if err != nil {
		return cutShort(err)
	}
	if [16]byte(marker) != r.Marker {
		return errDamaged
	}
	_, err = r.in.Discard(len(marker))
	return err
}

// Count passes over the blocks that are left, and returns the number of their items.
func (r *Reader) Count() (total int64, err error) {
	err = r.each(func(count int64) error {
		if total += count; total < 0 {
			return errDamaged
		}
		return r.block(io.Discard)
	})
	return total, err
}

// CopyBlocks writes the blocks that are left, still compressed, for a file with another marker.
func (r *Reader) CopyBlocks(out io.Writer, marker [16]byte) error {
	var sizes [2 * binary.MaxVarintLen64]byte
	return r.each(func(count int64) error {
		_, err := out.Write(binary.AppendVarint(binary.AppendVarint(sizes[:0], count), r.size))
		if err == nil {
			err = r.block(out)
		}
		if err == nil {
			_, err = out.Write(marker[:])
		}
		return err
	})
}

func (r *Reader) each(visit func(count int64) error) error {
	for {
		count, err := r.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(count)
		}
		if err != nil {
			return err
		}
	}
}
