package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/format"

	"runnel.example/runnel/catalog/internal/avrovalue"
	"runnel.example/runnel/catalog/internal/parquetfile"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// scalar says what the values of a column mean. It has the one function that suits the column.
type scalar struct {
	typ        *record.Type
	fromNumber func(*avrovalue.Decimals, int64) (record.Value, error)
	fromText   func(*avrovalue.Decimals, string) (record.Value, error)
}

func numberAs(t *record.Type, value func(int64) record.Value) scalar {
	return scalar{typ: t, fromNumber: func(_ *avrovalue.Decimals, x int64) (record.Value, error) { return value(x), nil }}
}

func textAs(t *record.Type, value func(string) (record.Value, error)) scalar {
	return scalar{typ: t, fromText: func(_ *avrovalue.Decimals, text string) (record.Value, error) { return value(text) }}
}

func temporalType(k record.Kind, unit time.Duration) *record.Type {
	if unit == time.Millisecond {
		return k.Type()
	}
	return &record.Type{Kind: k, Unit: unit}
}

// scalarOf passes over an annotation that is unknown or does not suit the column, as the format asks.
func scalarOf(n *parquetfile.Node) (scalar, error) {
	isInteger := n.Type == format.Int32 || n.Type == format.Int64
	switch l := n.Logical.(type) {
	case *format.DecimalType:
		if isInteger || n.Type >= format.ByteArray {
			return decimalScalar(l)
		}
	case *format.DateType:
		if n.Type == format.Int32 {
			return numberAs(record.KindDate.Type(), record.Date), nil
		}
	case *format.TimeType:
		if isInteger && l.Unit.Value != nil {
			return timeScalar(l.Unit.Value.Duration()), nil
		}
	case *format.TimestampType:
		if n.Type == format.Int64 && l.Unit.Value != nil {
			return timestampScalar(l.Unit.Value.Duration(), l.IsAdjustedToUTC), nil
		}
	case *format.IntType:
		if !l.IsSigned && n.Type == format.Int64 {
			return numberAs(record.DecimalOf(len("18446744073709551615"), 0), func(x int64) record.Value {
				return record.Textual(record.KindDecimal, strconv.FormatUint(uint64(x), 10))
			}), nil
		} else if !l.IsSigned && n.Type == format.Int32 && l.BitWidth == 32 {
			return numberAs(record.KindLong.Type(), func(x int64) record.Value { return record.Long(int64(uint32(x))) }), nil
		}
	case *format.StringType, *format.EnumType, *format.JsonType:
		if n.Type >= format.ByteArray {
			return textAs(record.KindString.Type(), checkedString), nil
		}
	case *format.UUIDType:
		if n.Size == 16 {
			return textAs(record.KindUUID.Type(), (&avroschema.Node{Type: record.KindUUID.Type()}).FromBytes), nil
		}
	case *format.Float16Type:
		if n.Size == 2 {
			return textAs(record.KindFloat.Type(), fromFloat16), nil
		}
	}
	return plainScalars[n.Type], nil
}

var bytesScalar = textAs(record.KindBytes.Type(), func(data string) (record.Value, error) { return record.Textual(record.KindBytes, data), nil })

var plainScalars = [...]scalar{
	format.Boolean:           numberAs(record.KindBoolean.Type(), func(x int64) record.Value { return record.Bool(x != 0) }),
	format.Int32:             numberAs(record.KindInt.Type(), func(x int64) record.Value { return record.Int(int32(x)) }),
	format.Int64:             numberAs(record.KindLong.Type(), record.Long),
	format.Int96:             textAs(temporalType(record.KindTimestamp, time.Nanosecond), fromInt96),
	format.Float:             numberAs(record.KindFloat.Type(), func(x int64) record.Value { return record.Float(math.Float32frombits(uint32(x))) }),
	format.Double:            numberAs(record.KindDouble.Type(), func(x int64) record.Value { return record.Double(math.Float64frombits(uint64(x))) }),
	format.ByteArray:         bytesScalar,
	format.FixedLenByteArray: bytesScalar,
}

var errNotUTF8 = errors.New("the text is not UTF-8")

func checkedString(text string) (record.Value, error) {
	if !utf8.ValidString(text) {
		return record.Value{}, errNotUTF8
	}
	return record.String(text), nil
}

func decimalScalar(l *format.DecimalType) (scalar, error) {
	precision, scale := int(l.Precision), int(l.Scale)
	if precision < 1 || scale < 0 || max(precision, scale) > record.MaxDigits {
		return scalar{}, fmt.Errorf("a decimal cannot have the precision %d and the scale %d", precision, scale)
	}
	n := &avroschema.Node{Type: record.DecimalOf(max(precision, scale), scale)}
	return scalar{
		typ:        n.Type,
		fromNumber: func(d *avrovalue.Decimals, x int64) (record.Value, error) { return d.FromInt(x, scale), nil },
		fromText:   func(d *avrovalue.Decimals, data string) (record.Value, error) { return d.FromBytes(n, data) },
	}, nil
}

const day = 24 * time.Hour

func timeScalar(unit time.Duration) scalar {
	last := int64(day / unit)
	return scalar{typ: temporalType(record.KindTime, unit), fromNumber: func(_ *avrovalue.Decimals, x int64) (record.Value, error) {
		if x < 0 || x > last {
			return record.Value{}, fmt.Errorf("%d is not a time of day", x)
		}
		return record.Time(time.Duration(x) * unit), nil
	}}
}

func timestampScalar(unit time.Duration, isInstant bool) scalar {
	perSecond := int64(time.Second / unit)
	return numberAs(temporalType(record.KindTimestamp, unit), func(x int64) record.Value {
		t := time.Unix(x/perSecond, x%perSecond*int64(unit))
		if isInstant {
			return record.Timestamp(t)
		}
		return record.LocalTimestamp(t.UTC())
	})
}

// An INT96 is the nanoseconds of the day, and then the Julian day.
const (
	julianEpoch   = 2_440_588
	secondsPerDay = int64(day / time.Second)
)

func fromInt96(text string) (record.Value, error) {
	data := []byte(text)
	nanos, julian := int64(binary.LittleEndian.Uint64(data)), int64(int32(binary.LittleEndian.Uint32(data[8:])))
	return record.Timestamp(time.Unix((julian-julianEpoch)*secondsPerDay, nanos)), nil
}

func appendInt96(dst []byte, t time.Time) ([]byte, error) {
	julian := record.DateOf(t.UTC()).Int() + julianEpoch
	if julian < 0 || julian > math.MaxInt32 {
		return nil, errors.New("it is out of range")
	}
	dst = binary.LittleEndian.AppendUint64(dst, uint64(record.TimeOf(t.UTC()).Int()))
	return binary.LittleEndian.AppendUint32(dst, uint32(julian)), nil
}

func fromFloat16(data string) (record.Value, error) {
	exponent, fraction := int(data[1]>>2&0x1F), float64(int(data[1]&3)<<8|int(data[0]))
	x := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		x = math.Ldexp(fraction, -24)
	case exponent == 0x1F && fraction == 0:
		x = math.Inf(1)
	case exponent == 0x1F:
		x = math.NaN()
	}
	if data[1] >= 0x80 {
		x = -x
	}
	return record.Float(float32(x)), nil
}

// asAvro returns the meaning that an Avro type gives a column, if the two agree.
func (s scalar) asAvro(n *parquetfile.Node, avro *avroschema.Node) (scalar, bool) {
	switch own, want := s.typ, avro.Type; {
	case avro.Kind == avroschema.Null || want.Kind >= record.KindRecord:
		return s, false
	case own.Kind == want.Kind:
		s.typ = want
		return s, own.Scale == want.Scale && own.Precision <= want.Precision && own.Unit == want.Unit
	case avro.Kind == avroschema.Long && n.Type == format.Int64 && (n.Logical == nil || avro.Logical != "" && want.Kind == record.KindLong):
		// Older writers leave out annotations that they do not know, and Avro's local timestamp is a plain number.
		return scalar{typ: want, fromNumber: func(_ *avrovalue.Decimals, x int64) (record.Value, error) { return avro.FromLong(x) }}, true
	case avro.Kind == avroschema.Fixed && avro.Size == n.Size && n.Logical == nil:
		return textAs(want, avro.FromBytes), true
	case own.Kind != record.KindString:
		return s, false
	case want.Kind == record.KindEnum:
		return textAs(want, func(text string) (record.Value, error) {
			if !slices.Contains(want.Symbols, text) {
				return record.Value{}, fmt.Errorf("%.100q is not a symbol of the enum %s", text, avro.Name)
			}
			return record.Textual(record.KindEnum, text), nil
		}), true
	case want.Kind == record.KindUUID:
		return textAs(want, func(text string) (record.Value, error) {
			if len(text) < 32 { // blank text would become null
				return record.Value{}, fmt.Errorf("%q is not a UUID", text)
			}
			return record.Formats{}.Convert(record.String(text), want)
		}), true
	}
	return s, false
}
