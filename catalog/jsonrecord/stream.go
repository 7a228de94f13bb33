package jsonrecord

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unsafe"

	"runnel.example/runnel/record"
)

const (
	// chunkSize is how much is read at a time, unless a record is larger.
	chunkSize = 128 << 10
	// lookahead is more than the scanner needs to see past an offset to be sure of an error there.
	lookahead = 16
)

// stream finds the records in JSON of any size. It walks the arrays and objects around them
// itself. What the end of a chunk cuts short is parsed again once more has been read.
type stream struct {
	scanner
	ctx context.Context
	in  io.Reader
	// left is about how much of the input is unread, so that a small one gets a small chunk.
	left  int64
	atEOF bool
	// spare is the chunk, if nothing keeps parts of it, so that it can be filled again.
	spare    []byte
	reusable bool

	pos int
	// lines counts those before the chunk, and count the records that have been taken.
	lines, count int64
	chunks       int

	walk
}

// fill drops what has been consumed, and at least doubles the rest, so that parsing again stays linear.
func (s *stream) fill() error {
	rest := s.text[s.pos:]
	if len(rest) >= record.MaxRecordBytes {
		return s.malformed(s.pos, fmt.Errorf("the value that starts here is larger than %d MB", record.MaxRecordBytes>>20))
	}
	if err := s.ctx.Err(); err != nil {
		return err
	}
	s.lines += int64(strings.Count(s.text[:s.pos], "\n"))
	size := max(chunkSize, 2*len(rest))
	if s.left >= 0 {
		size = int(min(int64(size), int64(len(rest))+s.left+lookahead))
	}
	size = min(size, record.MaxRecordBytes)
	chunk := s.spare
	if size > len(chunk) {
		chunk = make([]byte, size)
	}
	if s.reusable {
		s.spare = chunk
	}
	n := copy(chunk, rest)
	for n < len(chunk) && !s.atEOF {
		read, err := s.in.Read(chunk[n:])
		n, s.left = n+read, s.left-int64(read)
		if s.atEOF = err == io.EOF; err != nil && !s.atEOF { // a wrapped one is a failure
			return err
		}
	}
	s.reset(unsafe.String(unsafe.SliceData(chunk), n))
	if s.pos, s.chunks = 0, s.chunks+1; s.chunks == 1 {
		s.rewind()
	}
	return nil
}

// rewind goes to the start of the first chunk.
func (s *stream) rewind() {
	s.reset(strings.TrimPrefix(s.text, byteOrderMark))
	s.pos, s.count, s.walk = 0, 0, walk{open: s.open[:0], field: s.field}
}

const byteOrderMark = "\ufeff"

func (s *stream) malformed(at int, err error) *record.Malformed {
	return &record.Malformed{Line: s.lines + 1 + int64(strings.Count(s.text[:min(at, len(s.text))], "\n")), Err: err}
}

// take parses what starts at the present place, and moves past it.
func (s *stream) take(parse func(start int) int) error {
	for {
		if end := parse(s.pos); end != failed {
			s.pos = end
			return nil
		}
		if s.atEOF || s.failedAt+lookahead <= len(s.text) {
			return s.malformed(s.failedAt, s.err)
		}
		if err := s.fill(); err != nil {
			return err
		}
	}
}

// record has parse read the next record, from the offset of its brace. It returns io.EOF after the last.
func (s *stream) record(parse func(start int) int) error {
	if err := s.seek(); err != nil {
		return err
	}
	s.count++
	err := s.take(parse)
	if err != nil {
		if bad, ok := errors.AsType[*record.Malformed](err); ok && bad.Record == 0 {
			bad.Record = s.count
		}
	}
	return err
}

// peek moves past white space and returns the next byte, or 0 at the end.
func (s *stream) peek() (byte, error) {
	for {
		if s.pos = s.space(s.pos); s.pos < len(s.text) || s.atEOF {
			return s.at(s.pos), nil
		}
		if err := s.fill(); err != nil {
			return 0, err
		}
	}
}
