package spill

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"slices"

	"runnel.example/runnel/component"
)

const (
	bufferBytes = 32 << 10
	// An entry is the lengths of its key and of its encoded row, and then both.
	headerBytes = 8
)

func appendEntry(dst, key, row []byte) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, uint32(len(key)))
	dst = binary.LittleEndian.AppendUint32(dst, uint32(len(row)))
	return append(append(dst, key...), row...)
}

func lengths(header []byte) (key, row int) {
	return int(binary.LittleEndian.Uint32(header)), int(binary.LittleEndian.Uint32(header[4:]))
}

// file is a temporary file of entries.
type file struct {
	space   *Space
	os      *os.File
	named   bool
	pending []byte
	size    int64
}

func (s *Space) create() (*file, error) {
	handle, err := os.CreateTemp(s.dir, "runnel-sql-*")
	if err != nil {
		return nil, diskError(err)
	}
	// Where an open file can lose its name, not even a crash leaves it behind.
	f := &file{space: s, os: handle, named: os.Remove(handle.Name()) != nil}
	if s.files == nil {
		s.files = map[*file]bool{}
	}
	s.files[f] = true
	return f, nil
}

// diskError keeps a FlowFile in its queue, since neither it nor the query is to blame.
func diskError(err error) error {
	if err == nil {
		return nil
	}
	return component.Retry(fmt.Errorf("the query needs a temporary file for rows that do not fit in memory: %w", err))
}

func (f *file) close() {
	if f == nil || !f.space.files[f] {
		return
	}
	delete(f.space.files, f)
	_ = f.os.Close() // nothing in it is needed any more
	if f.named {
		_ = os.Remove(f.os.Name())
	}
}

func (f *file) add(key, row []byte) error {
	f.pending = appendEntry(f.pending, key, row)
	if f.size += int64(headerBytes + len(key) + len(row)); len(f.pending) < bufferBytes {
		return nil
	}
	return f.flush()
}

func (f *file) flush() error {
	if len(f.pending) == 0 {
		return nil
	}
	n, err := f.os.Write(f.pending)
	f.space.Written += int64(n)
	if f.pending = f.pending[:0]; err != nil {
		return diskError(err)
	}
	return f.space.ctx.Err()
}

// cursor reads the entries of a part of a file, which must have been flushed.
type cursor struct {
	section  io.SectionReader
	in       *bufio.Reader
	entry    []byte
	key, row []byte
}

func (c *cursor) seek(f *file, from, to int64, buffer int) {
	if c.section = *io.NewSectionReader(f.os, from, to-from); c.in == nil {
		c.in = bufio.NewReaderSize(nil, buffer)
	}
	c.in.Reset(&c.section)
}

func (c *cursor) next() (bool, error) {
	header, err := c.in.Peek(headerBytes)
	if len(header) == 0 && err == io.EOF {
		return false, nil
	} else if err != nil {
		return false, diskError(err)
	}
	key, row := lengths(header)
	c.entry = slices.Grow(c.entry[:0], headerBytes+key+row)[:headerBytes+key+row]
	_, err = io.ReadFull(c.in, c.entry)
	c.key, c.row = c.entry[headerBytes:headerBytes+key], c.entry[headerBytes+key:]
	return err == nil, diskError(err)
}
