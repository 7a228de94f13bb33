package sinks

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"iter"
	"math"
	"os"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// inMemory is how much a spool holds before it moves to a file.
const inMemory = 8 << 20

const spoolDetails = "All the records are written out before the first is passed on, so a fault in one sends none. Past 8 MB that takes a temporary file."

// spool is a set of records as messages, all made before any is sent.
type spool struct {
	messages []message
	mimeType string

	dir    string
	memory []byte
	file   *os.File
	buffer *bufio.Writer
	size   int64
}

type message struct{ end, records int64 }

// fill writes the records in messages of at most so many, or with 0 in one. A message of one is bare.
func (s *spool) fill(ctx context.Context, factory record.WriterFactory, records record.Reader, attributes expression.Attributes, most int, evenEmpty bool) error {
	schema, err := factory.SchemaFor(ctx, attributes, records.Schema())
	if err != nil {
		return err
	}
	var (
		writer record.Writer
		room   int
	)
	begin := func(bare bool) (err error) {
		room = cmp.Or(most, math.MaxInt)
		writer, err = factory.NewWriter(ctx, s, attributes, schema, record.WriteOptions{Bare: bare})
		return err
	}
	for batch, err := range record.Batches(records) {
		for err = cmp.Or(err, ctx.Err()); err == nil && len(batch) > 0; {
			if room == 0 {
				if err := begin(most == 1); err != nil {
					return err
				}
			}
			n := min(room, len(batch))
			err, batch, room = s.inSet(writer.Write(batch[:n])), batch[n:], room-n
			if err == nil && room == 0 {
				err = s.finish(writer)
			}
		}
		if err != nil {
			return err
		}
	}
	if writer == nil && evenEmpty {
		err = begin(false)
	}
	if err == nil && room > 0 {
		err = s.finish(writer)
	}
	if err == nil && s.file != nil {
		err = passing(s.buffer.Flush())
	}
	return err
}

// inSet makes a writer's error count records from the start of the set, and not of its message.
func (s *spool) inSet(err error) error {
	return recordio.Renumber(err, func(number int64) int64 {
		for _, m := range s.messages {
			number += m.records
		}
		return number
	})
}

func (s *spool) finish(writer record.Writer) error {
	written, err := writer.Finish()
	s.messages, s.mimeType = append(s.messages, message{s.size, written.Count}), written.MIMEType
	return err
}

func (s *spool) Write(p []byte) (n int, err error) {
	if s.size += int64(len(p)); s.size <= inMemory {
		s.memory = append(s.memory, p...)
		return len(p), nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.dir, "sink-"); err != nil {
			return 0, passing(err)
		}
		_ = os.Remove(s.file.Name()) // so that a crash leaves nothing, where the system allows it
		s.buffer = bufio.NewWriterSize(s.file, 256<<10)
		_, _ = s.buffer.Write(s.memory) // the buffer keeps its error
		s.memory = nil
	}
	n, err = s.buffer.Write(p)
	return n, passing(err)
}

// passing marks a fault of the disk, for which the records are not to blame.
func passing(err error) error {
	if err == nil {
		return nil
	}
	return component.Retry(err)
}

// all yields each message, and how many records it has.
func (s *spool) all() iter.Seq2[*io.SectionReader, int64] {
	var content io.ReaderAt = bytes.NewReader(s.memory)
	if s.file != nil {
		content = s.file
	}
	return func(yield func(*io.SectionReader, int64) bool) {
		start := int64(0)
		for _, m := range s.messages {
			if !yield(io.NewSectionReader(content, start, m.end-start), m.records) {
				return
			}
			start = m.end
		}
	}
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted any more
		_ = os.Remove(s.file.Name())
	}
}
