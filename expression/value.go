package expression

import (
	"math"
	"strconv"
	"time"

	"runnel.example/runnel/expression/javanum"
)

// kind is the type of a value, or of the values that a node gives.
type kind uint8

const (
	none kind = iota // a null value; as a function's subject, no subject
	text
	boolean
	whole
	decimal
	date    // to the millisecond
	instant // to the nanosecond
	number  // of nodes only: whole or decimal, known when evaluated
	anything
)

func (k kind) String() string {
	return [...]string{"none", "text", "boolean", "whole number", "decimal", "date", "instant", "number", "any"}[k]
}

// value is one result, small enough to be returned in registers. The zero
// value is null.
type value struct {
	kind  kind
	nanos int32  // of an instant
	n     int64  // a boolean, a whole number, a decimal's bits, a date's milliseconds or an instant's seconds
	s     string // text
}

var (
	null       = value{}
	emptyText  = textValue("")
	falseValue = boolValue(false)
)

func textValue(s string) value     { return value{kind: text, s: s} }
func wholeValue(n int64) value     { return value{kind: whole, n: n} }
func dateValue(millis int64) value { return value{kind: date, n: millis} }

func decimalValue(f float64) value {
	if math.IsNaN(f) {
		f = math.NaN() // one pattern of bits, so that values compare with ==
	}
	return value{kind: decimal, n: int64(math.Float64bits(f))}
}

func instantValue(t time.Time) value {
	return value{kind: instant, n: t.Unix(), nanos: int32(t.Nanosecond())}
}

func boolValue(b bool) value {
	if b {
		return value{kind: boolean, n: 1}
	}
	return value{kind: boolean}
}

func textOrNull(s string, present bool) value {
	if !present {
		return null
	}
	return textValue(s)
}

func (v value) isNull() bool  { return v.kind == none }
func (v value) isTrue() bool  { return v.kind == boolean && v.n != 0 }
func (v value) isFalse() bool { return v.kind == boolean && v.n == 0 }

// float returns a number of either kind as a float.
func (v value) float() float64 {
	if v.kind == decimal {
		return math.Float64frombits(uint64(v.n))
	}
	return float64(v.n)
}

// time returns a date or an instant, in UTC.
func (v value) time() time.Time {
	if v.kind == date {
		return time.UnixMilli(v.n).UTC()
	}
	return time.Unix(v.n, int64(v.nanos)).UTC()
}

// String prints the value as appendTo does.
func (v value) String() string {
	switch v.kind {
	case none, text:
		return v.s
	case boolean:
		return strconv.FormatBool(v.n != 0)
	case whole:
		return strconv.FormatInt(v.n, 10)
	default:
		var buf [40]byte
		return string(v.appendTo(buf[:0]))
	}
}

// appendTo prints the value, and nothing for null. A date comes out as its
// milliseconds: its readable form needs a time zone, and so a conversion node.
func (v value) appendTo(dst []byte) []byte {
	switch v.kind {
	case boolean:
		return strconv.AppendBool(dst, v.n != 0)
	case whole, date:
		return strconv.AppendInt(dst, v.n, 10)
	case decimal:
		return javanum.AppendDouble(dst, v.float())
	case instant:
		return appendInstant(dst, v.time())
	default:
		return append(dst, v.s...)
	}
}

// appendInstant prints t in ISO 8601 with 0, 3, 6 or 9 digits of fraction.
func appendInstant(dst []byte, t time.Time) []byte {
	if t.Year() > 9999 {
		dst = append(dst, '+')
	}
	layout := "2006-01-02T15:04:05.000000000"
	for unit := 1000; unit <= 1e9 && t.Nanosecond()%unit == 0; unit *= 1000 {
		layout = layout[:len(layout)-3]
	}
	if t.Nanosecond() == 0 {
		layout = layout[:len(layout)-1]
	}
	return append(t.AppendFormat(dst, layout), 'Z')
}
