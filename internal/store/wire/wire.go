// Package wire holds the few encodings that the store's formats are made of.
// Encoders append to the caller's slice, and a [Decoder] keeps its first error,
// so that code reads like the format's diagram.
package wire

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"unsafe"
)

// ErrMalformed means that bytes do not have the form that they should.
var ErrMalformed = errors.New("malformed data")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Checksum is the CRC-32C of data.
func Checksum(data []byte) uint32 { return crc32.Checksum(data, castagnoli) }

// AppendUint appends an unsigned varint.
func AppendUint(dst []byte, v uint64) []byte {
	if v < 0x80 {
		return append(dst, byte(v))
	}
	return binary.AppendUvarint(dst, v)
}

// AppendInt appends a zigzag varint.
func AppendInt(dst []byte, v int64) []byte { return AppendUint(dst, uint64(v<<1)^uint64(v>>63)) }

// AppendString appends a length and that many bytes.
func AppendString[S ~string | ~[]byte](dst []byte, s S) []byte {
	return append(AppendUint(dst, uint64(len(s))), s...)
}

// AppendBool appends a byte that is 0 or 1.
func AppendBool(dst []byte, v bool) []byte {
	if v {
		return append(dst, 1)
	}
	return append(dst, 0)
}

// Decoder reads values in turn. After an error it returns zero values.
type Decoder struct {
	// Borrow makes strings share the input's memory, which must then not change
	// while they are in use.
	Borrow bool

	data []byte
	at   int
	err  error
}

// NewDecoder returns a decoder of data.
func NewDecoder(data []byte) *Decoder { return &Decoder{data: data} }

// Reset starts again on other data.
func (d *Decoder) Reset(data []byte) { d.data, d.at, d.err = data, 0, nil }

// Err returns the first error.
func (d *Decoder) Err() error { return d.err }

// Len is the number of bytes left.
func (d *Decoder) Len() int { return len(d.data) - d.at }

// Fail marks the data as malformed.
func (d *Decoder) Fail() { d.at, d.err = len(d.data), ErrMalformed }

// Uint reads an unsigned varint.
func (d *Decoder) Uint() uint64 {
	if d.at < len(d.data) && d.data[d.at] < 0x80 {
		d.at++
		return uint64(d.data[d.at-1])
	}
	return d.longUint()
}

func (d *Decoder) longUint() uint64 {
	v, n := binary.Uvarint(d.data[d.at:])
	if n <= 0 {
		d.Fail()
		return 0
	}
	d.at += n
	return v
}

// Int reads a zigzag varint.
func (d *Decoder) Int() int64 {
	v := d.Uint()
	return int64(v>>1) ^ -int64(v&1)
}

// Bool reads a byte that is 0 or 1.
func (d *Decoder) Bool() bool { return d.Uint() != 0 }

// Count reads how many items follow. Each takes a byte or more, so the result is
// safe to allocate for.
func (d *Decoder) Count() int {
	n := d.Uint()
	if n > uint64(d.Len()) {
		d.Fail()
		return 0
	}
	return int(n)
}

// Bytes reads a length and that many bytes, which share the input's memory.
func (d *Decoder) Bytes() []byte {
	n := d.Count()
	d.at += n
	return d.data[d.at-n : d.at : d.at]
}

// Text reads a length and a string of that many bytes.
func (d *Decoder) Text() string {
	b := d.Bytes()
	if d.Borrow {
		return unsafe.String(unsafe.SliceData(b), len(b))
	}
	return string(b)
}
