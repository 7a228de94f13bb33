package parquetfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

type streamReader interface {
	io.Reader
	Reset(io.Reader) error
}

type streamWriter interface {
	io.WriteCloser
	Reset(io.Writer)
}

// brotliLevel is Hadoop's. The library's own is several times slower.
const brotliLevel = 1

var (
	gzipReaders   = sync.Pool{New: func() any { return new(gzip.Reader) }}
	gzipWriters   = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
	brotliReaders = sync.Pool{New: func() any { return brotli.NewReader(nil) }}
	brotliWriters = sync.Pool{New: func() any { return brotli.NewWriterLevel(nil, brotliLevel) }}

	zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
	})
	zstdEncoder = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true))
	})
)

var errLength = errors.New("it is not of the stated length")

func checkCodec(codec format.CompressionCodec) error {
	switch {
	case codec == format.LZO:
		return errors.New("the Parquet file is compressed with LZO, which is not supported")
	case codec < format.Uncompressed || codec > format.Lz4Raw:
		return fmt.Errorf("the Parquet file is compressed with the unknown codec %d", codec)
	}
	return nil
}

// decompress fills page, and fails if the data gives more or less than that.
func decompress(codec format.CompressionCodec, page, data []byte) (err error) {
	var n int
	switch codec {
	case format.Snappy:
		if n, err = s2.DecodedLen(data); err == nil && n == len(page) {
			_, err = s2.Decode(page, data)
		}
	case format.Gzip:
		return readStream(&gzipReaders, page, data)
	case format.Brotli:
		return readStream(&brotliReaders, page, data)
	case format.Zstd:
		decoder, err := zstdDecoder()
		if err != nil {
			return err
		}
		out, err := decoder.DecodeAll(data, page[:0:len(page)])
		if n = len(out); err != nil {
			return err
		}
		copy(page, out) // it is the same memory, unless the decoder wanted slack
	case format.Lz4, format.Lz4Raw:
		// Writers have used the first name for both forms.
		if codec == format.Lz4 && readHadoopLZ4(page, data) {
			return nil
		}
		n, err = lz4.UncompressBlock(data, page)
	default:
		n = copy(page, data)
	}
	if err == nil && n != len(page) {
		return errLength
	}
	return err
}

func readStream(pool *sync.Pool, page, data []byte) error {
	r := pool.Get().(streamReader)
	if err := r.Reset(bytes.NewReader(data)); err != nil {
		return err
	}
	if _, err := io.ReadFull(r, page); err != nil {
		return err
	}
	// Reading on to the end checks the sum.
	if _, err := io.ReadFull(r, make([]byte, 1)); !errors.Is(err, io.EOF) {
		return errors.Join(err, errLength)
	}
	pool.Put(r)
	return nil
}

// readHadoopLZ4 reads frames that each have their length, and then blocks that each have theirs.
func readHadoopLZ4(page, data []byte) bool {
	length := func(most int) (int, bool) {
		if len(data) < 4 {
			return 0, false
		}
		n := binary.BigEndian.Uint32(data)
		data = data[4:]
		return int(n), uint64(n) <= uint64(most)
	}
	for len(data) > 0 {
		size, ok := length(len(page))
		if !ok {
			return false
		}
		for size > 0 {
			packed, ok := length(len(data) - 4)
			if !ok {
				return false
			}
			n, err := lz4.UncompressBlock(data[:packed], page[:size])
			if err != nil {
				return false
			}
			data, page, size = data[packed:], page[n:], size-n
		}
	}
	return len(page) == 0
}

// hadoopFrame fits the buffer of Hadoop's reader, even if it does not shrink.
const hadoopFrame = 128 << 10

// compress appends a page to dst.
func compress(codec format.CompressionCodec, dst, page []byte) (_ []byte, err error) {
	switch codec {
	case format.Snappy:
		dst = slices.Grow(dst, s2.MaxEncodedLen(len(page)))
		return dst[:len(dst)+len(s2.EncodeSnappy(dst[len(dst):cap(dst)], page))], nil
	case format.Gzip:
		return appendStream(&gzipWriters, dst, page)
	case format.Brotli:
		return appendStream(&brotliWriters, dst, page)
	case format.Zstd:
		encoder, err := zstdEncoder()
		if err != nil {
			return nil, err
		}
		return encoder.EncodeAll(page, dst), nil
	case format.Lz4Raw:
		return appendLZ4(dst, page)
	case format.Lz4:
		for frame := range slices.Chunk(page, hadoopFrame) {
			dst = append(binary.BigEndian.AppendUint32(dst, uint32(len(frame))), 0, 0, 0, 0)
			start := len(dst)
			if dst, err = appendLZ4(dst, frame); err != nil {
				return nil, err
			}
			binary.BigEndian.PutUint32(dst[start-4:], uint32(len(dst)-start))
		}
		return dst, nil
	}
	return append(dst, page...), nil
}

func appendStream(pool *sync.Pool, dst, page []byte) ([]byte, error) {
	w, out := pool.Get().(streamWriter), bytes.NewBuffer(dst)
	defer pool.Put(w)
	w.Reset(out)
	_, err := w.Write(page)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

func appendLZ4(dst, page []byte) ([]byte, error) {
	dst = slices.Grow(dst, lz4.CompressBlockBound(len(page)))
	n, err := lz4.CompressBlock(page, dst[len(dst):cap(dst)], nil)
	return dst[:len(dst)+n], err
}
