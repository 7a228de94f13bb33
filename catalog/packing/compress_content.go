package packing

import (
	"bufio"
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

// CompressContent compresses or decompresses the content.
var CompressContent = component.Transform("org.apache.nifi.processors.standard.CompressContent",
	"Compresses or decompresses the content, as a stream.", func(s *component.Spec) component.TransformFunc {
		return declareCompressContent(s, maxExpansion)
	})

const (
	compressMode   = "compress"
	decompressMode = "decompress"
	byMIMEType     = "use mime.type attribute"
)

// expansion bounds what content decompresses to, so that a small FlowFile cannot fill the disk.
type expansion struct{ ratio, least, most int64 }

// maxExpansion has a ratio above the best that gzip can reach, which is 1,032.
var maxExpansion = expansion{ratio: 2000, least: 1 << 30, most: 1 << 40}

func (e expansion) limit(size int64) int64 {
	return min(max(min(size, e.most)*e.ratio, e.least), e.most)
}

var errCutShort = errors.New("it is cut short, or in another format")

const compressContentNotes = `
Files that were compressed one by one and then joined are read as one, except in deflate, lzma and brotli. Content that is empty, cut short, damaged or followed by other data goes to failure. Not all damage shows: snappy, lzma and brotli have no checksum, and the snappy formats do not mark their end.

Content may decompress to 2,000 times its size or 1 GB, whichever is more, and never to more than 1 TB. Beyond that it goes to failure.

So does content that needs a window, dictionary or block of more than 128 MB. That is enough for xz -9 and zstd --ultra -22. The branch filters of xz, such as --x86, are not supported.

The compressed bytes differ from NiFi's, and each reads what the other writes.`

func declareCompressContent(s *component.Spec, bound expansion) component.TransformFunc {
	s.Tags("compress", "decompress", "gzip", "zstd", "bzip2", "xz", "snappy", "lz4", "brotli")
	s.FreeOfEffects()
	details, names := "| Format | Extension | mime.type |\n| --- | --- | --- |\n", []string{byMIMEType}
	for _, c := range codec.All {
		details += fmt.Sprintf("| %s | %s | %s |\n", c.Name, c.Extension, strings.Join(c.MIMETypes, ", "))
		names = append(names, c.Name)
	}
	s.Details(details + compressContentNotes)
	mode := component.Prop(s, "Mode", component.OneOf(compressMode, decompressMode), "Which way to go.").Default(compressMode)
	format := component.Prop(s, "Compression Format", component.OneOf(names...),
		"The format, or that mime.type names it. A FlowFile whose type is not a compression format then passes unchanged.").Default(byMIMEType)
	level := component.Prop(s, "Compression Level", compressionLevels, "Higher is smaller and slower. In gzip and deflate, 0 does not compress.").
		Default("1").When(format, byMIMEType, "gzip", "deflate", "xz-lzma2", "zstd", "brotli").When(mode, compressMode)
	rename := component.Prop(s, "Update Filename", component.Bool,
		"Whether the format's extension is added to the filename, or taken off when decompressing.").Default("false")
	success := s.Relationship("success", "The FlowFiles with their new content.")
	s.Failure("failure", "FlowFiles that could not be compressed or decompressed, unchanged.")
	s.Reads(mimeTypeAttr, "Names the format, if Compression Format says so.")
	s.Writes(mimeTypeAttr, "The format's type after compressing. Decompressing removes it.")

	var fixed int
	s.Validate(func() error {
		fixed = slices.IndexFunc(codec.All, func(c codec.Codec) bool { return c.Name == format.Get() })
		if fixed >= 0 && mode.Get() == decompressMode && codec.All[fixed].Decode == nil {
			return format.Invalidf("%s cannot be decompressed", format.Get())
		}
		return nil
	})
	coders := make([]sync.Pool, len(codec.All))
	return func(ctx context.Context, f component.FlowFile) (_ *component.Relationship, err error) {
		i := fixed
		if i < 0 {
			if i, err = codecByType(f); i < 0 {
				return success, err
			}
		}
		c, ok := coders[i].Get().(*coder)
		if !ok {
			c = &coder{Codec: &codec.All[i], level: level.Get()}
		}
		if mode.Get() == compressMode {
			err = c.compress(ctx, f, rename.Get())
		} else if err = c.decompress(ctx, f, rename.Get(), bound.limit(f.Size())); err != nil {
			err = fmt.Errorf("cannot decompress the content as %s: %w", c.Name, err)
		}
		if err == nil { // a library's state after an error is not to be relied on
			coders[i].Put(c)
		}
		return success, err
	}
}

// codecByType returns the index of the codec that mime.type names, or -1.
func codecByType(f component.FlowFile) (int, error) {
	mimeType, ok := f.Attr(mimeTypeAttr)
	if !ok {
		return -1, errors.New("there is no mime.type attribute to name the format")
	}
	mimeType, _, _ = strings.Cut(mimeType, ";")
	mimeType = strings.ToLower(strings.TrimSpace(mimeType))
	return slices.IndexFunc(codec.All, func(c codec.Codec) bool { return slices.Contains(c.MIMETypes, mimeType) }), nil
}

// coder is a codec with the memory that it works in, which takes longer to set up
// than a small FlowFile does to compress.
type coder struct {
	*codec.Codec
	level   int
	encoder io.WriteCloser
	decoder io.Reader
	in      *bufio.Reader
	buffer  [64 << 10]byte
}

func (c *coder) compress(ctx context.Context, f component.FlowFile, rename bool) (err error) {
	size, content := f.Size(), f.Open()
	out := f.Write()
	if c.encoder, err = c.Encoder(c.encoder, out, c.level, size); err != nil {
		return err
	}
	if err := c.copy(ctx, c.encoder, content, size); err != nil {
		return err
	}
	if f.Set(mimeTypeAttr, c.MIMETypes[0]); rename {
		f.Set(filenameAttr, f.Get(filenameAttr)+c.Extension)
	}
	return c.encoder.Close()
}

func (c *coder) decompress(ctx context.Context, f component.FlowFile, rename bool, limit int64) (err error) {
	switch {
	case c.Decode == nil:
		return errors.New("the format is for writing only")
	case f.Size() == 0:
		return errors.New("it is empty")
	case c.Ends != nil && !c.Ends(f.Open(), f.Size()):
		return errCutShort
	case c.in == nil:
		c.in = bufio.NewReaderSize(nil, len(c.buffer))
	}
	c.in.Reset(f.Open())
	if c.decoder, err = c.Decode(c.in, c.decoder); err == nil {
		err = c.copy(ctx, f.Write(), c.decoder, limit)
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCutShort
	case err != nil:
		return err
	}
	if rest, _ := c.in.Peek(1); len(rest) > 0 {
		return errors.New("other data follows the compressed data")
	}
	f.Remove(mimeTypeAttr)
	name := f.Get(filenameAttr)
	if stem := len(name) - len(c.Extension); rename && stem > 0 && strings.EqualFold(name[stem:], c.Extension) {
		f.Set(filenameAttr, name[:stem])
	}
	return nil
}

// copy can be stopped, since a little input may make a great deal of output.
func (c *coder) copy(ctx context.Context, to io.Writer, from io.Reader, limit int64) error {
	for left := limit; ctx.Err() == nil; {
		n, err := from.Read(c.buffer[:])
		if left -= int64(n); left < 0 {
			return fmt.Errorf("it expands to more than %d bytes, the limit for content of its size", limit)
		}
		if _, err := to.Write(c.buffer[:n]); err != nil {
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
