package text

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"sync"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component"
)

// SplitText cuts text into pieces at line endings.
var SplitText = component.Transform("org.apache.nifi.processors.standard.SplitText",
	"Cuts text into FlowFiles of some number of lines or bytes, and can repeat a header in each.", declareSplitText)

const (
	lineCountAttr    = "text.line.count"
	fragmentSizeAttr = "fragment.size"
)

func declareSplitText(s *component.Spec) component.TransformFunc {
	s.Tags("split", "text", "lines", "csv")
	s.FreeOfEffects()
	s.Details(`LF, CRLF and a lone CR each end a line. Memory use depends on neither the number of lines nor their length, and content is copied only to put a header before it.

The text may be in any character set that writes line endings as ASCII does. Text that starts with the byte order mark of UTF-16 goes to failure.

To undo the split, turn off Remove Trailing Newlines and use MergeContent with the Defragment strategy.`)
	lineCount := component.Prop(s, "Line Split Count", component.NonNegativeInt,
		"The most lines in one split, not counting the header. With 0, only the size counts.")
	maxSize := component.Prop(s, "Maximum Fragment Size", component.DataSize,
		"The most bytes in one split, header included. A line is never cut, so one that is too long makes a larger split of its own.").Optional()
	headerLines := component.Prop(s, "Header Line Count", component.NonNegativeInt,
		"How many lines at the start are a header, which is repeated in each split.").Default("0")
	marker := component.Prop(s, "Header Line Marker Characters", component.NonEmpty,
		"If Header Line Count is 0, the header is the lines at the start that begin with this text.").Optional()
	trim := component.Prop(s, "Remove Trailing Newlines", component.Bool,
		"Whether to take all line endings off the end of each split. A split that this leaves empty is left out.").Default("true")

	original := s.Relationship("original", "The input, once it has been split.")
	sp := &splitter{to: s.Relationship("splits", "The pieces, in order.")}
	s.Failure("failure", "Input that cannot be split, such as one that is shorter than its header.")
	s.Writes(lineCountAttr, "How many lines of the split are not empty, without the header.")
	s.Writes(fragmentSizeAttr, "The size of the split in bytes.")
	s.Writes(fragment.ID, "A UUID that the original and all its splits share.")
	s.Writes(fragment.Index, "The number of the split, from 1.")
	s.Writes(fragment.Count, "How many splits there are. It is set on the original too.")
	s.Writes(fragment.OriginalName, "The filename of the original.")

	s.Validate(func() error {
		if lineCount.Get() == 0 && !maxSize.IsSet() {
			return maxSize.Invalidf("is required when Line Split Count is 0")
		}
		return nil
	})
	s.OnStart(func(context.Context) error {
		sp.maxLines, sp.maxSize = lineCount.Get(), math.MaxInt64
		if maxSize.IsSet() {
			sp.maxSize = maxSize.Get()
		}
		sp.headerLines, sp.marker, sp.trim = headerLines.Get(), marker.Get(), trim.Get()
		return nil
	})
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		return original, sp.split(ctx, f)
	}
}

type splitter struct {
	maxLines, headerLines int
	maxSize               int64
	marker                string
	trim                  bool
	to                    *component.Relationship
}

// span is a run of whole lines.
type span struct {
	offset, length int64
	trimmed        int64 // the length without the line endings at its end
	lines, filled  int   // all its lines, and those that are not empty
}

func (s *span) add(length, ending int64) {
	if length > ending {
		s.trimmed, s.filled = s.length+length-ending, s.filled+1
	}
	s.length, s.lines = s.length+length, s.lines+1
}

var lineReaders = sync.Pool{New: func() any { return new(lineReader) }}

// split reads the content twice, since the first split must already carry the count.
func (sp *splitter) split(ctx context.Context, f component.FlowFile) error {
	lines := lineReaders.Get().(*lineReader)
	defer lineReaders.Put(lines)
	content := f.Open()
	header, err := sp.findHeader(content, lines)
	if err != nil {
		return err
	}
	count := 0
	if err := sp.scan(ctx, content, lines, header, func(span) error { count++; return nil }); err != nil {
		return err
	}

	defer fragment.Begin(f, count).End()
	index, cutter := 0, cutter{from: f, header: header}
	return sp.scan(ctx, content, lines, header, func(body span) error {
		piece, err := cutter.cut(body)
		if err != nil {
			return err
		}
		index++
		piece.Set(lineCountAttr, strconv.Itoa(body.filled))
		piece.Set(fragmentSizeAttr, strconv.FormatInt(piece.Size(), 10))
		piece.Set(fragment.Index, strconv.Itoa(index))
		return f.Session().Transfer(piece, sp.to)
	})
}

// findHeader returns the header, in which trimmed lacks only the last line ending.
func (sp *splitter) findHeader(content component.Content, lines *lineReader) (header span, err error) {
	var skip int64
	switch {
	case hasPrefixAt(content, 0, "\xff\xfe"), hasPrefixAt(content, 0, "\xfe\xff"):
		return header, errors.New("the content is UTF-16, which cannot be cut at single bytes; convert it to UTF-8 first")
	case sp.headerLines == 0 && sp.marker == "":
		return header, nil
	case hasPrefixAt(content, 0, byteOrderMark):
		skip = int64(len(byteOrderMark))
	}
	lines.reset(content)
	for ; sp.headerLines == 0 || header.lines < sp.headerLines; skip = 0 {
		length, ending, err := lines.measure()
		if err != nil {
			return header, err
		}
		if length == 0 || sp.headerLines == 0 && (length < int64(len(sp.marker)) || !hasPrefixAt(content, header.length+skip, sp.marker)) {
			break
		}
		header.add(length, ending)
		header.trimmed = header.length - ending
	}
	switch {
	case header.lines > 0 && header.lines < sp.headerLines:
		return header, fmt.Errorf("the header should have %d lines, and the content has only %d", sp.headerLines, header.lines)
	case header.length > sp.maxSize:
		return header, fmt.Errorf("the header is %d bytes, more than the Maximum Fragment Size of %d", header.length, sp.maxSize)
	}
	return header, nil
}

// scan visits the body of each split. An empty one stands for the header alone.
func (sp *splitter) scan(ctx context.Context, content component.Content, lines *lineReader, header span, visit func(span) error) error {
	if _, err := content.Seek(header.length, io.SeekStart); err != nil {
		return err
	}
	lines.reset(content)
	body, room := span{offset: header.length}, sp.maxSize-header.length
	emit := func() error {
		full := body
		body = span{offset: full.offset + full.length}
		if sp.trim {
			full.length = full.trimmed
		}
		if full.length == 0 && header.lines == 0 {
			return nil
		}
		return visit(full)
	}
	for n := 0; ; n++ {
		length, ending, err := lines.measure()
		if err == nil && n%(1<<14) == 0 {
			err = ctx.Err()
		}
		switch {
		case err != nil:
			return err
		case length == 0 && (body.lines > 0 || n == 0):
			return emit()
		case length == 0:
			return nil
		case body.lines > 0 && body.length+length > room:
			if err := emit(); err != nil {
				return err
			}
		}
		if body.add(length, ending); body.lines == sp.maxLines {
			if err := emit(); err != nil {
				return err
			}
		}
	}
}

// cutter makes the splits of one FlowFile.
type cutter struct {
	from   component.FlowFile
	header span
	source component.Content
	// headerStart is the header, or as much of it as is worth keeping in memory.
	headerStart []byte
	rest        io.LimitedReader
}

// cut copies only if the header and the body are apart.
func (c *cutter) cut(body span) (component.FlowFile, error) {
	header := c.header.length
	if body.length == 0 {
		header, body.offset = c.header.trimmed, c.header.trimmed
	}
	if header == 0 || header == body.offset {
		piece := c.from.Session().Clone(c.from)
		piece.Slice(body.offset-header, header+body.length)
		return piece, nil
	}
	if c.source == nil {
		c.source, c.headerStart = c.from.Open(), make([]byte, min(header, 64<<10))
		if _, err := io.ReadFull(c.source, c.headerStart); err != nil {
			return nil, err
		}
	}
	piece := c.from.Session().Child(c.from)
	out := piece.Write()
	_, _ = out.Write(c.headerStart) // the writer keeps its error
	if kept := int64(len(c.headerStart)); kept < header {
		if err := c.copy(out, kept, header-kept); err != nil {
			return nil, err
		}
	}
	return piece, c.copy(out, body.offset, body.length)
}

func (c *cutter) copy(out io.ReaderFrom, offset, length int64) error {
	if _, err := c.source.Seek(offset, io.SeekStart); err != nil {
		return err
	}
	c.rest = io.LimitedReader{R: c.source, N: length}
	_, err := out.ReadFrom(&c.rest)
	return err
}
