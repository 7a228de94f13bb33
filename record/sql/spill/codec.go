package spill

import (
	"encoding/binary"
	"math"
	"time"

	"runnel.example/runnel/record"
)

// codec turns rows into bytes and back. Only the process that wrote them reads them, so a schema is just a number.
type codec struct {
	schemas []*record.Schema
	numbers map[*record.Schema]int
}

// localTimestamp stands in for the kind of a timestamp that has no zone.
const localTimestamp = record.KindChoice

// Encode appends bytes that are the same only for rows that are the same in every way.
func (s *Space) Encode(dst []byte, row Row) []byte { return s.codec.appendRow(dst, row) }

func (c *codec) appendRow(dst []byte, row Row) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(row)))
	for _, v := range row {
		dst = c.appendValue(dst, v)
	}
	return dst
}

func appendInt(dst []byte, n int64) []byte { return binary.AppendVarint(dst, n) }

func appendText(dst []byte, text string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(text))), text...)
}

func (c *codec) appendValue(dst []byte, v record.Value) []byte {
	kind := v.Kind()
	if v.IsLocal() {
		kind = localTimestamp
	}
	switch dst = append(dst, byte(kind)); kind {
	case record.KindMissing, record.KindNull:
		return dst
	case record.KindBoolean:
		if v.Bool() {
			return appendInt(dst, 1)
		}
		return appendInt(dst, 0)
	case record.KindByte, record.KindShort, record.KindInt, record.KindLong, record.KindDate, record.KindTime:
		return appendInt(dst, v.Int())
	case record.KindFloat, record.KindDouble:
		return binary.AppendUvarint(dst, math.Float64bits(v.Float()))
	case record.KindTimestamp, localTimestamp:
		t := v.Time(time.UTC)
		return appendInt(appendInt(dst, t.Unix()), int64(t.Nanosecond()))
	case record.KindArray:
		return c.appendRow(dst, v.Array())
	case record.KindRecord:
		return c.appendRow(binary.AppendUvarint(dst, uint64(c.number(v.Record().Schema))), v.Record().Values)
	case record.KindMap:
		dst = binary.AppendUvarint(dst, uint64(len(v.Map())))
		for _, e := range v.Map() {
			dst = c.appendValue(appendText(dst, e.Key), e.Value)
		}
		return dst
	}
	return appendText(dst, v.Text())
}

func (c *codec) number(s *record.Schema) int {
	n, known := c.numbers[s]
	if !known {
		if c.numbers == nil {
			c.numbers = map[*record.Schema]int{}
		}
		n, c.numbers[s] = len(c.schemas), len(c.schemas)
		c.schemas = append(c.schemas, s)
	}
	return n
}

// decode reads a row into the room of another. Its text is part of one copy of the bytes.
func (c *codec) decode(room Row, encoded []byte) Row {
	d := decoder{c, string(encoded)}
	return d.row(room)
}

type decoder struct {
	*codec
	rest string
}

func (d *decoder) uint() (n uint64) {
	for i := 0; ; i++ {
		b := d.rest[i]
		if n |= uint64(b&0x7f) << (7 * i); b < 0x80 {
			d.rest = d.rest[i+1:]
			return n
		}
	}
}

func (d *decoder) int() int64 {
	n := d.uint()
	return int64(n>>1) ^ -int64(n&1)
}

func (d *decoder) text() string {
	n := d.uint()
	text := d.rest[:n]
	d.rest = d.rest[n:]
	return text
}

func (d *decoder) row(room Row) Row {
	n := int(d.uint())
	if cap(room) < n {
		room = make(Row, n)
	}
	for i := range room[:n] {
		room[:n][i] = d.value()
	}
	return room[:n]
}

func (d *decoder) value() record.Value {
	switch kind := record.Kind(d.uint()); kind {
	case record.KindMissing:
		return record.Value{}
	case record.KindNull:
		return record.Null()
	case record.KindBoolean:
		return record.Bool(d.int() != 0)
	case record.KindByte, record.KindShort, record.KindInt, record.KindLong:
		return record.Integer(kind, d.int())
	case record.KindDate:
		return record.Date(d.int())
	case record.KindTime:
		return record.Time(time.Duration(d.int()))
	case record.KindFloat:
		return record.Float(float32(math.Float64frombits(d.uint())))
	case record.KindDouble:
		return record.Double(math.Float64frombits(d.uint()))
	case record.KindTimestamp:
		return record.Timestamp(time.Unix(d.int(), d.int()))
	case localTimestamp:
		return record.LocalTimestamp(time.Unix(d.int(), d.int()).UTC())
	case record.KindArray:
		return record.Array(d.row(nil))
	case record.KindRecord:
		return record.Nested(&record.Record{Schema: d.schemas[d.uint()], Values: d.row(nil)})
	case record.KindMap:
		entries := make([]record.Entry, d.uint())
		for i := range entries {
			entries[i] = record.Entry{Key: d.text(), Value: d.value()}
		}
		return record.Map(entries)
	default:
		return record.Textual(kind, d.text())
	}
}
