package protobuf

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"runnel.example/runnel/record"
)

const (
	// maxDepth is the limit of Google's own libraries.
	maxDepth = 100
	// maxValues bounds memory: two bytes of input can stand for a message of any number of fields.
	maxValues = 20_000_000
)

var (
	errTooDeep  = fmt.Errorf("messages are nested deeper than the limit of %d", maxDepth)
	errTooMany  = fmt.Errorf("the message has more than the limit of %d fields and elements", maxValues)
	errCutShort = errors.New("the content ends within a field: it is cut short, or is not one such message")
	errNotWire  = errors.New("the content is not a Protocol Buffers message")
)

// decoder turns one message into a record, whose strings are slices of the input.
type decoder struct {
	schema *schema
	arena  record.Arena
	// elements are those of the repeated fields of the messages that are open. Fields may
	// come in any order, so an array is made only at its message's end.
	elements []element
	counts   []int
	// digits is only ever added to, since values refer to it.
	digits strings.Builder
	values int
}

type element struct {
	place int
	value record.Value
}

func (d *decoder) spend(values int) error {
	if d.values += values; d.values > maxValues {
		return errTooMany
	}
	return nil
}

func wireError(n int) error {
	if errors.Is(protowire.ParseError(n), io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return errNotWire
}

// nested decodes a message. If an earlier one is given, it is merged into that.
func (d *decoder) nested(b []byte, m *message, into record.Value, depth int) (record.Value, error) {
	if depth > maxDepth {
		return into, errTooDeep
	}
	if into.IsNull() {
		if err := d.spend(len(m.fields) + 2); err != nil {
			return into, err
		}
		into = d.arena.Nest(d.arena.Record(m.schema))
	}
	values, first := into.Record().Values, len(d.elements)
	for len(b) > 0 {
		number, wire, n := protowire.Number(b[0]>>3), protowire.Type(b[0]&7), 1
		if b[0] >= 0x80 || number == 0 {
			if number, wire, n = protowire.ConsumeTag(b); n < 0 {
				return into, wireError(n)
			}
		}
		b = b[n:]
		f := m.field(number)
		if f == nil { // as from a newer version of the schema
			if n = protowire.ConsumeFieldValue(number, wire, b); n < 0 {
				return into, wireError(n)
			}
			b = b[n:]
			continue
		}
		n, err := d.field(b, f, number, wire, values, depth)
		if err != nil {
			return into, record.InField(f.name, err)
		}
		b = b[n:]
	}
	if len(d.elements) > first {
		return into, d.gather(m, values, first)
	}
	return into, nil
}

// field decodes one occurrence of a field, and returns its length.
func (d *decoder) field(b []byte, f *field, number protowire.Number, wire protowire.Type, values []record.Value, depth int) (n int, err error) {
	var v record.Value
	switch {
	case wire != f.wire && wire == protowire.BytesType && f.repeated && f.message == nil:
		return d.packed(b, f)
	case wire != f.wire:
		return 0, fmt.Errorf("it has wire type %d, which no %s has: the content was written with another schema or message", wire, f.kind)
	case f.message == nil:
		v, n, err = d.scalar(b, f)
	default:
		if wire == protowire.BytesType {
			b, n = protowire.ConsumeBytes(b)
		} else {
			b, n = protowire.ConsumeGroup(number, b)
		}
		if n < 0 {
			return 0, wireError(n)
		}
		if !f.repeated {
			v = values[f.place]
		}
		v, err = d.nested(b, f.message, v, depth+1)
	}
	switch {
	case err != nil:
		return 0, err
	case f.repeated:
		d.elements = append(d.elements, element{f.place, v})
		return n, d.spend(1)
	}
	for _, rival := range f.rivals {
		values[rival] = record.Value{}
	}
	values[f.place] = v
	return n, nil
}

func (d *decoder) packed(b []byte, f *field) (int, error) {
	b, length := protowire.ConsumeBytes(b)
	if length < 0 {
		return 0, wireError(length)
	}
	for len(b) > 0 {
		v, n, err := d.scalar(b, f)
		if err == nil {
			err = d.spend(1)
		}
		if err != nil {
			return 0, err
		}
		d.elements, b = append(d.elements, element{f.place, v}), b[n:]
	}
	return length, nil
}

func (d *decoder) scalar(b []byte, f *field) (v record.Value, n int, err error) {
	var bits uint64
	switch f.wire {
	case protowire.VarintType:
		bits, n = protowire.ConsumeVarint(b)
	case protowire.Fixed64Type:
		bits, n = protowire.ConsumeFixed64(b)
	case protowire.Fixed32Type:
		var half uint32
		half, n = protowire.ConsumeFixed32(b)
		bits = uint64(half)
	default:
		b, n = protowire.ConsumeBytes(b)
	}
	if n < 0 {
		return v, 0, wireError(n)
	}
	switch f.kind {
	case protoreflect.StringKind:
		if !utf8.Valid(b) {
			return v, 0, errors.New("the string is not UTF-8; declare the field as bytes")
		}
		v = record.String(unsafe.String(unsafe.SliceData(b), len(b)))
	case protoreflect.BytesKind:
		v = record.Bytes(b)
	case protoreflect.BoolKind:
		v = record.Bool(bits != 0)
	case protoreflect.Int32Kind:
		// Some writers leave a negative one at 32 bits, and do not extend its sign.
		if int64(bits) < math.MinInt32 || int64(bits) > math.MaxUint32 {
			return v, 0, errTooWide(f)
		}
		v = record.Int(int32(bits))
	case protoreflect.Sfixed32Kind:
		v = record.Int(int32(bits))
	case protoreflect.Uint32Kind, protoreflect.Sint32Kind:
		if bits > math.MaxUint32 {
			return v, 0, errTooWide(f)
		}
		if v = record.Long(int64(bits)); f.kind == protoreflect.Sint32Kind {
			v = record.Long(protowire.DecodeZigZag(bits))
		}
	case protoreflect.Sint64Kind:
		v = record.Long(protowire.DecodeZigZag(bits))
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		v = d.unsigned(bits)
	case protoreflect.FloatKind:
		v = record.Float(math.Float32frombits(uint32(bits)))
	case protoreflect.DoubleKind:
		v = record.Double(math.Float64frombits(bits))
	case protoreflect.EnumKind:
		symbol, known := f.symbols[int32(bits)]
		if !known {
			return v, 0, fmt.Errorf("the schema's enum has no value %d", int32(bits))
		}
		v = record.Textual(record.KindEnum, symbol)
	default:
		v = record.Long(int64(bits))
	}
	return v, n, nil
}

func errTooWide(f *field) error {
	return fmt.Errorf("the number is too large for its type, %s: it was written with one of 64 bits", f.kind)
}

func (d *decoder) unsigned(n uint64) record.Value {
	var room [20]byte
	if d.digits.Cap()-d.digits.Len() < len(room) {
		d.digits.Reset()
		d.digits.Grow(1024)
	}
	start := d.digits.Len()
	d.digits.Write(strconv.AppendUint(room[:0], n, 10))
	return record.Textual(record.KindBigInt, d.digits.String()[start:])
}
