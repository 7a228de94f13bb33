package avro

import (
	"encoding/binary"
	"errors"
	"fmt"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

const (
	// maxValues bounds the memory of one record.
	maxValues = 16 << 20
	// Null and empty records take no bytes, so a few bytes can claim any number of them.
	// An input may have freeValues, and valuesPerByte more for each of its bytes.
	freeValues    = 1 << 20
	valuesPerByte = 64
)

var (
	errShort    = errors.New("the data ends before the record does")
	errVarint   = errors.New("a number is longer than ten bytes")
	errLength   = errors.New("a length is negative")
	errDepth    = fmt.Errorf("it nests more than %d deep", record.MaxDepth)
	errTooMany  = fmt.Errorf("the record holds more than %d values", maxValues)
	errExpanded = errors.New("the data claims far more values than it has bytes")
)

// cursor walks encoded data. It keeps its first error, after which it gives zeros.
type cursor struct {
	data string
	at   int
	err  error
	// credit is how many more values the input may have, and values how many this record has.
	credit, values int64
	depth          int
}

func (c *cursor) left() int { return len(c.data) - c.at }

func (c *cursor) fail(err error) {
	if c.err == nil {
		c.err = err
	}
	c.at = len(c.data)
}

func (c *cursor) long() int64 {
	var x uint64
	for shift, at := uint(0), c.at; at < len(c.data); shift, at = shift+7, at+1 {
		b := c.data[at]
		if shift == 63 && b > 1 {
			c.fail(errVarint)
			return 0
		}
		if x |= uint64(b&0x7f) << (shift & 63); b < 0x80 {
			c.at = at + 1
			return int64(x>>1) ^ -int64(x&1)
		}
	}
	c.fail(errShort)
	return 0
}

func (c *cursor) take(n int64) string {
	switch {
	case n < 0:
		c.fail(errLength)
	case n > int64(c.left()):
		c.fail(errShort)
	default:
		c.at += int(n)
		return c.data[c.at-int(n) : c.at]
	}
	return ""
}

// littleEndian reads the bits of a float or a double.
func (c *cursor) littleEndian(size int64) uint64 {
	var bits [8]byte
	copy(bits[:], c.take(size))
	return binary.LittleEndian.Uint64(bits[:])
}

// index reads which of so many branches or symbols is meant.
func (c *cursor) index(choices int, of string) (int, bool) {
	i := c.long()
	if i < 0 || i >= int64(choices) {
		c.fail(fmt.Errorf("%s has no choice number %d", of, i))
	}
	return int(i), c.err == nil
}

// charge reports whether there may be so many more values.
func (c *cursor) charge(n int64) bool {
	switch {
	case n < 0 || n > maxValues-c.values:
		c.fail(errTooMany)
	case n > c.credit:
		c.fail(errExpanded)
	default:
		c.values, c.credit = c.values+n, c.credit-n
	}
	return c.err == nil
}

// items reads the length of the next run of an array's items or a map's entries. It is 0 at their end.
func (c *cursor) items() int {
	n := c.long()
	if n < 0 {
		n, _ = -n, c.long() // their size in bytes
	}
	if !c.charge(n) {
		return 0
	}
	return int(n)
}

// enter reports whether one more level may be nested. leave must follow.
func (c *cursor) enter() bool {
	if c.depth++; c.depth > record.MaxDepth {
		c.fail(errDepth)
	}
	return c.err == nil
}

func (c *cursor) leave() { c.depth-- }

// locate says where the error lies. The path to what nests too deep would be of no use.
func (c *cursor) locate(name string) {
	if !errors.Is(c.err, errDepth) {
		c.err = record.InField(name, c.err)
	}
}

// skip passes over a value, and checks only what it needs to find the end.
func (c *cursor) skip(n *avroschema.Node) {
	switch n.Kind {
	case avroschema.Null:
	case avroschema.Boolean:
		c.take(1)
	case avroschema.Int, avroschema.Long:
		c.long()
	case avroschema.Enum:
		c.index(len(n.Symbols), "the enum")
	case avroschema.Float:
		c.take(4)
	case avroschema.Double:
		c.take(8)
	case avroschema.Bytes, avroschema.String:
		c.take(c.long())
	case avroschema.Fixed:
		c.take(int64(n.Size))
	case avroschema.Union:
		if i, ok := c.index(len(n.Branches), "the union"); ok {
			c.skip(n.Branches[i])
		}
	default:
		if c.enter() {
			c.skipMembers(n)
		}
		c.leave()
	}
}

func (c *cursor) skipMembers(n *avroschema.Node) {
	if n.Kind == avroschema.Record {
		c.charge(int64(len(n.Fields)))
		for i := 0; i < len(n.Fields) && c.err == nil; i++ {
			if c.skip(n.Fields[i].Node); c.err != nil {
				c.locate(n.Fields[i].Name)
			}
		}
		return
	}
	for count := c.items(); count > 0; count = c.items() {
		for ; count > 0 && c.err == nil; count-- {
			if n.Kind == avroschema.Map {
				c.take(c.long())
			}
			c.skip(n.Elem)
		}
	}
}
