package packing

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"runnel.example/runnel/catalog/internal/codec"
	"runnel.example/runnel/component"
)

// plain stands for no compression among the indexes of [codec.All].
const plain = -1

var errCutShort = errors.New("it is cut short, or in another format")

const formatNotes = `
Files that were compressed one by one and then joined are read as one, except in deflate, lzma and brotli. Content that is empty, cut short, damaged or followed by other data goes to failure. Not all damage shows: snappy, lzma and brotli have no checksum, and the snappy formats do not mark their end.

Content may decompress to 2,000 times its size or 1 GB, whichever is more, and never to more than 1 TB. Beyond that it goes to failure.

So does content that needs a window, dictionary or block of more than 128 MB. That is enough for xz -9 and zstd --ultra -22. The branch filters of xz, such as --x86, are not supported.

The compressed bytes differ from NiFi's, and each reads what the other writes.`

// formatsDoc describes the formats, under a processor's names for them.
func formatsDoc(names []string) string {
	table := "| Format | Extension | mime.type |\n| --- | --- | --- |\n"
	for i, c := range codec.All {
		table += fmt.Sprintf("| %s | %s | %s |\n", names[i], c.Extension, strings.Join(c.MIMETypes, ", "))
	}
	return table + formatNotes
}

// mediaType returns mime.type without its parameters, in lower case.
func mediaType(f component.FlowFile) (string, error) {
	mimeType, ok := f.Attr(mimeTypeAttr)
	if !ok {
		return "", errors.New("there is no mime.type attribute to name the format")
	}
	mimeType, _, _ = strings.Cut(mimeType, ";")
	return strings.ToLower(strings.TrimSpace(mimeType)), nil
}

// codecByType returns the index of the codec that mime.type names, or plain.
func codecByType(f component.FlowFile) (int, error) {
	mimeType, err := mediaType(f)
	return slices.IndexFunc(codec.All, func(c codec.Codec) bool { return slices.Contains(c.MIMETypes, mimeType) }), err
}

// recoder takes content from one compression format to another, always at the same level.
type recoder struct {
	bound codec.Expansion
	// coders has a pool for each format of input, plain first.
	coders []sync.Pool
}

// coder is the memory that codecs work in, which takes longer to set up than a small
// FlowFile does to compress.
type coder struct {
	decoder  io.Reader
	encoders []io.WriteCloser
	in       *bufio.Reader
	ahead    bytes.Buffer
	limited  io.LimitedReader
	buffer   copyBuffer
}

func newRecoder(bound codec.Expansion) *recoder {
	return &recoder{bound: bound, coders: make([]sync.Pool, len(codec.All)+1)}
}

func (r *recoder) recode(ctx context.Context, f component.FlowFile, from, to, level int, rename bool) error {
	if from != plain || to != plain {
		pool := &r.coders[from+1]
		c, ok := pool.Get().(*coder)
		if !ok {
			c = &coder{encoders: make([]io.WriteCloser, len(codec.All))}
		}
		if err := c.rewrite(ctx, f, from, to, level, r.bound.Limit(f.Size())); err != nil {
			if from != plain {
				err = fmt.Errorf("cannot decompress the content as %s: %w", codec.All[from].Name, err)
			}
			return err // without the coder: a library's state after an error is not to be relied on
		}
		pool.Put(c)
	}
	name := f.Get(filenameAttr)
	if from != plain {
		extension := codec.All[from].Extension
		if stem := len(name) - len(extension); stem > 0 && strings.EqualFold(name[stem:], extension) {
			name = name[:stem]
		}
	}
	if to == plain {
		f.Remove(mimeTypeAttr)
	} else {
		f.Set(mimeTypeAttr, codec.All[to].MIMETypes[0])
		name += codec.All[to].Extension
	}
	if rename {
		f.Set(filenameAttr, name)
	}
	return nil
}

func (c *coder) rewrite(ctx context.Context, f component.FlowFile, from, to, level int, limit int64) (err error) {
	var content io.Reader
	size := f.Size()
	if from == plain {
		content, limit = f.Open(), size
	} else if content, err = c.decode(f, &codec.All[from]); err != nil {
		return cutShort(err)
	}
	var out io.Writer = f.Write()
	if to != plain {
		if from != plain {
			if content, size, err = c.gauge(content, size); err != nil {
				return cutShort(err)
			}
		}
		if c.encoders[to], err = codec.All[to].Encoder(c.encoders[to], out, level, size); err != nil {
			return err
		}
		out = c.encoders[to]
	}
	if err := c.buffer.copy(ctx, out, content, limit); err != nil {
		return cutShort(err)
	}
	if from != plain {
		if rest, _ := c.in.Peek(1); len(rest) > 0 {
			return errors.New("other data follows the compressed data")
		}
	}
	if to == plain {
		return nil
	}
	return c.encoders[to].Close()
}

func (c *coder) decode(f component.FlowFile, format *codec.Codec) (_ io.Reader, err error) {
	switch {
	case format.Decode == nil:
		return nil, errors.New("the format is for writing only")
	case f.Size() == 0:
		return nil, errors.New("it is empty")
	case format.Ends != nil && !format.Ends(f.Open(), f.Size()):
		return nil, errCutShort
	case c.in == nil:
		c.in = bufio.NewReaderSize(nil, len(c.buffer))
	}
	c.in.Reset(f.Open())
	c.decoder, err = format.Decode(c.in, c.decoder)
	return c.decoder, err
}

// gauge reads ahead in decompressed content, since an encoder sizes its memory by the content and
// must know if that is empty. Of longer content it guesses the size.
func (c *coder) gauge(content io.Reader, compressedSize int64) (io.Reader, int64, error) {
	const usualRatio = 10
	c.ahead.Reset()
	c.limited = io.LimitedReader{R: content, N: int64(len(c.buffer))}
	if n, err := c.ahead.ReadFrom(&c.limited); err != nil || c.limited.N > 0 {
		return &c.ahead, n, err
	}
	return io.MultiReader(&c.ahead, content), max(compressedSize*usualRatio, 1<<20), nil
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}

func tooLarge(limit int64) error {
	return fmt.Errorf("it expands to more than %d bytes, the limit for content of its size", limit)
}

type copyBuffer [64 << 10]byte

// copy can be stopped, since a little input may make a great deal of output.
func (b *copyBuffer) copy(ctx context.Context, to io.Writer, from io.Reader, limit int64) error {
	for left := limit; ctx.Err() == nil; {
		n, err := from.Read(b[:])
		if left -= int64(n); left < 0 {
			return tooLarge(limit)
		}
		if _, err := to.Write(b[:n]); err != nil {
			return err
		}
		if err == io.EOF { // a wrapped one is a decoder's complaint, not the end
			return nil
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}
