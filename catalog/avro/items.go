package avro

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"runnel.example/runnel/catalog/internal/avrofile"
	"runnel.example/runnel/record"
)

// items leads a cursor from one top-level value to the next.
type items interface {
	// next calls read with the cursor at the start of a value, more than once if the data ran out. It returns io.EOF at the end.
	next(c *cursor, read func()) error
}

// blockItems are those of a container file.
type blockItems struct {
	file *avrofile.Reader
	// left is how many the current block still has.
	left int64
}

func (b *blockItems) next(c *cursor, read func()) (err error) {
	for b.left == 0 {
		if c.left() > 0 {
			return errors.New("the Avro file is damaged: a block has data after its last record")
		}
		if c.data, b.left, err = b.file.Next(); err != nil {
			c.at = len(c.data)
			return err
		}
		c.at, c.credit = 0, c.credit+valuesPerByte*int64(len(c.data))
	}
	b.left--
	if c.values = 0; c.charge(1) {
		read()
	}
	return c.err
}

// bareItems follow one another with nothing around them, so only decoding finds where one ends.
type bareItems struct {
	in *bufio.Reader
	// unread is at least the size of what is left of the content.
	unread int64
}

const windowSize = 64 << 10

func (b *bareItems) next(c *cursor, read func()) error {
	if c.left() == 0 {
		if err := b.extend(c); err != nil {
			return err
		}
	}
	for {
		start, credit := c.at, c.credit
		c.values = 0
		switch read(); {
		case c.err == nil && c.at == start:
			return errors.New("there is data, and the schema's records have none")
		case !errors.Is(c.err, errShort):
			return c.err
		case len(c.data)-start >= record.MaxRecordBytes:
			return fmt.Errorf("the record is larger than %d MB", record.MaxRecordBytes>>20)
		}
		short := c.err
		c.at, c.credit, c.err = start, credit, nil
		if err := b.extend(c); errors.Is(err, io.EOF) {
			return short
		} else if err != nil {
			return err
		}
	}
}

// extend gives the cursor new data, which is what it had left and at least as much again.
func (b *bareItems) extend(c *cursor) error {
	if _, err := b.in.Peek(1); err != nil {
		return err
	}
	var window strings.Builder
	more := max(1, int(min(int64(max(windowSize, c.left())), b.unread)))
	window.Grow(c.left() + more)
	window.WriteString(c.data[c.at:])
	for more > 0 {
		part, err := b.in.Peek(min(more, b.in.Size()))
		window.Write(part)
		_, _ = b.in.Discard(len(part)) // it has been peeked at
		more, b.unread = more-len(part), b.unread-int64(len(part))
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	c.data, c.at = window.String(), 0
	return nil
}
