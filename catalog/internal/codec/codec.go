// Package codec has the compression formats that NiFi names.
package codec

import (
	"bufio"
	"compress/bzip2"
	"encoding/binary"
	"hash/crc32"
	"io"
	"slices"

	"github.com/andybalholm/brotli"
	bzip2writer "github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

// maxWindow bounds what a decoder keeps in memory, whatever its input asks for.
const maxWindow = 128 << 20

// Codec is a compression format.
type Codec struct {
	Name, Extension string
	MIMETypes       []string // the first is written
	// encode starts on content of some size. An encoder with Reset(io.Writer) is used again.
	encode func(out io.Writer, level int, size int64) (io.WriteCloser, error)
	// Decode may use the decoder that it returned last, which is nil at first.
	Decode func(in *bufio.Reader, last io.Reader) (io.Reader, error)
	// Ends reports whether the content ends as it should, where the decoder does not check.
	Ends func(content io.ReaderAt, size int64) bool
	// emptyStart is what the encoder fails to write for empty content.
	emptyStart string
}

// All lists the formats.
var All = []Codec{
	{
		Name: "gzip", Extension: ".gz", MIMETypes: []string{"application/gzip", "application/x-gzip"},
		encode: func(out io.Writer, level int, _ int64) (io.WriteCloser, error) {
			return gzip.NewWriterLevel(out, level)
		},
		Decode: func(in *bufio.Reader, last io.Reader) (io.Reader, error) {
			if r, ok := last.(*gzip.Reader); ok {
				return r, r.Reset(in)
			}
			return gzip.NewReader(in)
		},
	},
	{
		Name: "deflate", Extension: ".zlib", MIMETypes: []string{"application/deflate", "application/x-deflate"},
		encode: func(out io.Writer, level int, _ int64) (io.WriteCloser, error) {
			return zlib.NewWriterLevel(out, level)
		},
		Decode: func(in *bufio.Reader, last io.Reader) (io.Reader, error) {
			if r, ok := last.(zlib.Resetter); ok {
				return last, r.Reset(in, nil)
			}
			return zlib.NewReader(in)
		},
	},
	{
		Name: "bzip2", Extension: ".bz2", MIMETypes: []string{"application/x-bzip2", "application/bzip2"},
		encode: func(out io.Writer, _ int, size int64) (io.WriteCloser, error) {
			// The level is the block size, in units of 100,000 bytes.
			return bzip2writer.NewWriter(out, &bzip2writer.WriterConfig{Level: int(min(size/100_000+1, 9))})
		},
		Decode: func(in *bufio.Reader, _ io.Reader) (io.Reader, error) { return bzip2.NewReader(in), nil },
	},
	{
		Name: "xz-lzma2", Extension: ".xz", MIMETypes: []string{"application/x-xz"},
		encode: func(out io.Writer, level int, size int64) (io.WriteCloser, error) {
			return xz.WriterConfig{DictCap: dictionarySize(level, size)}.NewWriter(out)
		},
		Decode: func(in *bufio.Reader, _ io.Reader) (io.Reader, error) {
			return xz.ReaderConfig{DictCap: maxWindow}.NewReader(in)
		},
		Ends: endsWithXZFooter,
	},
	{
		Name: "lzma", Extension: ".lzma", MIMETypes: []string{"application/x-lzma"},
		encode: func(out io.Writer, _ int, size int64) (io.WriteCloser, error) {
			return lzma.WriterConfig{DictCap: dictionarySize(4, size)}.NewWriter(out)
		},
		Decode: func(in *bufio.Reader, _ io.Reader) (io.Reader, error) {
			return lzma.ReaderConfig{DictCap: maxWindow}.NewReader(in)
		},
	},
	{
		Name: "snappy", Extension: ".snappy", MIMETypes: []string{"application/x-snappy"},
		encode: func(out io.Writer, _ int, _ int64) (io.WriteCloser, error) { return &snappyWriter{out: out}, nil },
		Decode: newSnappyReader, emptyStart: snappyHeader,
	},
	{
		Name: "snappy-hadoop", Extension: ".snappy", MIMETypes: []string{"application/x-snappy-hadoop"},
		encode: func(out io.Writer, _ int, _ int64) (io.WriteCloser, error) {
			return &snappyWriter{out: out, hadoop: true}, nil
		},
	},
	{
		Name: "snappy framed", Extension: ".sz", MIMETypes: []string{"application/x-snappy-framed"},
		encode: func(out io.Writer, _ int, _ int64) (io.WriteCloser, error) {
			return s2.NewWriter(out, s2.WriterSnappyCompat(), s2.WriterConcurrency(1)), nil
		},
		Decode: func(in *bufio.Reader, last io.Reader) (io.Reader, error) {
			if r, ok := last.(*s2.Reader); ok {
				r.Reset(in)
				return r, nil
			}
			return s2.NewReader(in, s2.ReaderMaxBlockSize(64<<10)), nil
		},
		emptyStart: "\xff\x06\x00\x00sNaPpY",
	},
	{
		Name: "lz4-framed", Extension: ".lz4", MIMETypes: []string{"application/x-lz4-framed"},
		encode: func(out io.Writer, _ int, _ int64) (io.WriteCloser, error) {
			w := lz4.NewWriter(out)
			return w, w.Apply(lz4.BlockSizeOption(lz4.Block256Kb))
		},
		Decode: func(in *bufio.Reader, _ io.Reader) (io.Reader, error) { return lz4.NewReader(in), nil },
	},
	{
		Name: "zstd", Extension: ".zst", MIMETypes: []string{"application/zstd"},
		encode: func(out io.Writer, level int, _ int64) (io.WriteCloser, error) {
			speed := zstd.EncoderLevelFromZstd(2 * level) // NiFi spreads its ten levels over zstd's
			return zstd.NewWriter(out, zstd.WithEncoderLevel(speed), zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
		},
		Decode: func(in *bufio.Reader, last io.Reader) (io.Reader, error) {
			if r, ok := last.(*zstd.Decoder); ok {
				return r, r.Reset(in)
			}
			// With a concurrency of 1 it starts no goroutine, and so needs no closing.
			return zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderMaxMemory(maxWindow))
		},
	},
	{
		Name: "brotli", Extension: ".br", MIMETypes: []string{"application/x-brotli"},
		encode: func(out io.Writer, level int, _ int64) (io.WriteCloser, error) {
			return brotli.NewWriterLevel(out, level), nil
		},
		Decode: func(in *bufio.Reader, last io.Reader) (io.Reader, error) {
			if r, ok := last.(*brotli.Reader); ok {
				return r, r.Reset(in)
			}
			return brotli.NewReader(in), nil
		},
	},
}

// Named returns the format of a name, or nil.
func Named(name string) *Codec {
	if i := slices.IndexFunc(All, func(c Codec) bool { return c.Name == name }); i >= 0 {
		return &All[i]
	}
	return nil
}

// Encoder starts to compress content of some size. It may use last again, which is nil or
// what it returned for the same level.
func (c *Codec) Encoder(last io.WriteCloser, out io.Writer, level int, size int64) (io.WriteCloser, error) {
	if size == 0 {
		if _, err := io.WriteString(out, c.emptyStart); err != nil {
			return nil, err
		}
	}
	if reusable, ok := last.(interface{ Reset(io.Writer) }); ok {
		reusable.Reset(out)
		return last, nil
	}
	return c.encode(out, level, size)
}

// dictionarySize is that of xz's preset, or the power of two that holds smaller content.
func dictionarySize(level int, size int64) int {
	dictionary := [...]int{1, 4, 8, 16, 16, 32, 32, 64, 128, 256}[level] << 18
	for dictionary > lzma.MinDictCap && int64(dictionary/2) >= size {
		dictionary /= 2
	}
	return dictionary
}

// endsWithXZFooter finds what the decoder takes for the end: a file cut between two blocks.
func endsWithXZFooter(content io.ReaderAt, size int64) bool {
	var footer [12]byte
	for at := size - int64(len(footer)); at >= 0; at -= 4 { // past words of padding
		if n, _ := content.ReadAt(footer[:], at); n < len(footer) {
			return false
		}
		if binary.LittleEndian.Uint32(footer[8:]) != 0 {
			return string(footer[10:]) == "YZ" && binary.LittleEndian.Uint32(footer[:]) == crc32.ChecksumIEEE(footer[4:10])
		}
	}
	return false
}
