package avrofile

import (
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	bzip2writer "github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// The names of the codecs.
const (
	Uncompressed = "null"
	Deflate      = "deflate"
	Snappy       = "snappy"
	Bzip2        = "bzip2"
	XZ           = "xz"
	Zstandard    = "zstandard"
)

// maxWindow allows for the highest levels of xz and Zstandard.
const maxWindow = 128 << 20

type codec struct {
	compress func(dst *bytes.Buffer, data []byte) error
	expand   func(dst, stored *bytes.Buffer) error
}

var codecs = map[string]codec{
	Deflate:   {deflate, inflate},
	Snappy:    {compressSnappy, expandSnappy},
	Zstandard: {compressZstandard, expandZstandard},
	Bzip2: {
		func(dst *bytes.Buffer, data []byte) error {
			// The level is the block size, in units of 100,000 bytes.
			w, err := bzip2writer.NewWriter(dst, &bzip2writer.WriterConfig{Level: min(len(data)/100_000+1, 9)})
			if err != nil {
				return err
			}
			return writeAll(w, data)
		},
		func(dst, stored *bytes.Buffer) error { return readAll(dst, bzip2.NewReader(stored)) },
	},
	XZ: {
		func(dst *bytes.Buffer, data []byte) error {
			w, err := xz.WriterConfig{DictCap: min(max(len(data), 4<<10), 8<<20)}.NewWriter(dst)
			if err != nil {
				return err
			}
			return writeAll(w, data)
		},
		func(dst, stored *bytes.Buffer) error {
			r, err := xz.ReaderConfig{DictCap: maxWindow}.NewReader(stored)
			if err != nil {
				return err
			}
			return readAll(dst, r)
		},
	},
}

func codecOf(name string) (codec, error) {
	c, known := codecs[name]
	if !known {
		return c, fmt.Errorf("the Avro file has the unknown codec %.100q", name)
	}
	return c, nil
}

func writeAll(w io.WriteCloser, data []byte) error {
	_, err := w.Write(data)
	return errors.Join(err, w.Close())
}

var errExpandsTooFar = fmt.Errorf("it holds more than %d MB", MaxBlock>>20)

func readAll(dst *bytes.Buffer, r io.Reader) error {
	n, err := dst.ReadFrom(io.LimitReader(r, MaxBlock+1))
	if n > MaxBlock {
		return errExpandsTooFar
	}
	return err
}

// The options of these constructors are constant and valid, so they cannot fail.
var (
	deflaters = sync.Pool{New: func() any { w, _ := flate.NewWriter(nil, flate.DefaultCompression); return w }}
	inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

	zstandardEncoder = sync.OnceValue(func() *zstd.Encoder { e, _ := zstd.NewWriter(nil); return e })
	// With a concurrency of 1, a decoder starts no goroutine and needs no closing.
	zstandardDecoders = sync.Pool{New: func() any {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderMaxMemory(MaxBlock))
		return d
	}}
)

func deflate(dst *bytes.Buffer, data []byte) error {
	w := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	w.Reset(dst)
	return writeAll(w, data)
}

func inflate(dst, stored *bytes.Buffer) error {
	r := inflaters.Get()
	defer inflaters.Put(r)
	if err := r.(flate.Resetter).Reset(stored, nil); err != nil {
		return err
	}
	return readAll(dst, r.(io.Reader))
}

func compressZstandard(dst *bytes.Buffer, data []byte) error {
	_, err := dst.Write(zstandardEncoder().EncodeAll(data, dst.AvailableBuffer()))
	return err
}

func expandZstandard(dst, stored *bytes.Buffer) error {
	d := zstandardDecoders.Get().(*zstd.Decoder)
	defer zstandardDecoders.Put(d)
	data, err := d.DecodeAll(stored.Bytes(), dst.AvailableBuffer())
	dst.Write(data)
	return err
}

// A Snappy block ends with the checksum of what it holds.
func compressSnappy(dst *bytes.Buffer, data []byte) error {
	dst.Grow(s2.MaxEncodedLen(len(data)) + crc32.Size)
	_, err := dst.Write(binary.BigEndian.AppendUint32(s2.EncodeSnappy(dst.AvailableBuffer(), data), crc32.ChecksumIEEE(data)))
	return err
}

func expandSnappy(dst, stored *bytes.Buffer) error {
	body := stored.Next(max(0, stored.Len()-crc32.Size))
	size, err := s2.DecodedLen(body)
	switch {
	case err != nil:
		return err
	case size > MaxBlock:
		return errExpandsTooFar
	case size > 32*len(body): // three bytes stand for 64 at most
		return s2.ErrCorrupt
	}
	dst.Grow(size)
	data, err := s2.Decode(dst.AvailableBuffer(), body)
	if err == nil && crc32.ChecksumIEEE(data) != binary.BigEndian.Uint32(stored.Bytes()) {
		err = errors.New("its checksum is wrong")
	}
	dst.Write(data)
	return err
}
