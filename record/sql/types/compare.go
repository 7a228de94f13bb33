package types

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/record"
)

// Comparer returns the order of a type's values, none of which is null. It agrees with [AppendKey].
func Comparer(t Type) func(a, b record.Value) int {
	switch {
	case t.Kind.IsInteger(), t.IsInterval(), t.Kind == record.KindDate, t.Kind == record.KindTime:
		return func(a, b record.Value) int { return cmp.Compare(a.Int(), b.Int()) }
	case t.IsApproximate():
		return func(a, b record.Value) int { return cmp.Compare(floatKey(a.Float()), floatKey(b.Float())) }
	case t.Padded:
		return func(a, b record.Value) int { return strings.Compare(unpadded(a), unpadded(b)) }
	case t.Kind == record.KindString, t.Kind == record.KindBytes:
		return func(a, b record.Value) int { return strings.Compare(a.Text(), b.Text()) }
	}
	return func(a, b record.Value) int {
		if a.Kind() == record.KindTimestamp && b.Kind() == record.KindTimestamp && a.IsLocal() == b.IsLocal() {
			return a.Time(time.UTC).Compare(b.Time(time.UTC))
		}
		var x, y [48]byte
		return bytes.Compare(appendScalarOrNested(x[:0], t, a), appendScalarOrNested(y[:0], t, b))
	}
}

// appendScalarOrNested keeps a decimal's key off the heap, where the recursion of AppendKey would put it.
func appendScalarOrNested(key []byte, t Type, v record.Value) []byte {
	if v.Kind() == record.KindDecimal && t.Kind == record.KindDecimal || v.Kind() == record.KindBigInt && t.Kind == record.KindDecimal {
		return appendDecimalKey(append(key, classNumber), v.Text())
	}
	return AppendKey(nil, t, v)
}

func unpadded(v record.Value) string { return strings.TrimRight(v.Text(), " ") }

// The first byte of a key, which orders values of different kinds. 0 ends a list.
const (
	classBoolean = iota + 1
	classNumber
	classNotFinite
	classText
	classBytes
	classDate
	classTime
	classTimestamp
	classArray
	classMembers
	classNull
)

// AppendKey appends bytes that are equal for equal values, and sort as the values do, with null
// last. No key is the start of another, so keys can be joined.
func AppendKey(key []byte, t Type, v record.Value) []byte {
	switch k := v.Kind(); {
	case v.IsNull():
		return append(key, classNull)
	case t.Padded:
		return appendTextKey(append(key, classText), unpadded(v))
	case k.IsText():
		return appendTextKey(append(key, classText), v.Text())
	case k.IsInteger() && (t.Kind.IsInteger() || t.IsInterval()):
		return appendIntKey(append(key, classNumber), v.Int())
	case t.IsApproximate():
		return appendIntKey(append(key, classNumber), floatKey(v.Float()))
	case k.IsNumber():
		return appendNumberKey(key, v)
	case k == record.KindBoolean && v.Bool():
		return append(key, classBoolean, 1)
	case k == record.KindBoolean:
		return append(key, classBoolean, 0)
	case k == record.KindBytes:
		return appendTextKey(append(key, classBytes), v.Text())
	case k == record.KindDate:
		return appendIntKey(append(key, classDate), v.Int())
	case k == record.KindTime:
		return appendIntKey(append(key, classTime), v.Int())
	case k == record.KindTimestamp:
		return appendTimestampKey(append(key, classTimestamp), v)
	case k == record.KindArray:
		key = append(key, classArray)
		for _, element := range v.Array() {
			key = AppendKey(key, Any, element)
		}
		return append(key, 0)
	}
	entries := slices.Clone(v.Map())
	if r := v.Record(); r != nil {
		for i, value := range r.Values {
			if !value.IsNull() {
				entries = append(entries, record.Entry{Key: r.Schema.Fields[i].Name, Value: value})
			}
		}
	}
	slices.SortFunc(entries, func(a, b record.Entry) int { return strings.Compare(a.Key, b.Key) })
	key = append(key, classMembers)
	for _, e := range entries {
		key = AppendKey(appendTextKey(append(key, classText), e.Key), Any, e.Value)
	}
	return append(key, 0)
}

// AppendSortKey is [AppendKey] with a direction and a place for null.
func AppendSortKey(key []byte, t Type, v record.Value, descending, nullsFirst bool) []byte {
	switch start := len(key); {
	case v.IsNull() && nullsFirst:
		return append(key, 0)
	case v.IsNull():
		return append(key, math.MaxUint8)
	case descending:
		key = AppendKey(key, t, v)
		invert(key[start:])
		return key
	}
	return AppendKey(key, t, v)
}

func invert(key []byte) {
	for i := range key {
		key[i] = ^key[i]
	}
}

func appendIntKey(key []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(key, uint64(n)^1<<63)
}

// floatKey makes the two zeros equal, and NaN the greatest.
func floatKey(f float64) int64 {
	switch {
	case math.IsNaN(f):
		return math.MaxInt64
	case f <= 0:
		return -int64(math.Float64bits(math.Abs(f)))
	}
	return int64(math.Float64bits(f))
}

func appendTextKey(key []byte, text string) []byte {
	for {
		zero := strings.IndexByte(text, 0)
		if zero < 0 {
			return append(append(key, text...), 0, 0)
		}
		key, text = append(append(key, text[:zero]...), 0, 1), text[zero+1:]
	}
}

func appendNumberKey(key []byte, v record.Value) []byte {
	text := v.Text()
	switch f := v.Float(); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return appendIntKey(append(key, classNotFinite), floatKey(f))
	case v.Kind().IsInteger():
		text = strconv.FormatInt(v.Int(), 10)
	case text == "":
		text = plainFloat(v)
	}
	return appendDecimalKey(append(key, classNumber), text)
}

// plainFloat returns the fewest digits that give a float or a double back.
func plainFloat(v record.Value) string {
	return strconv.FormatFloat(v.Float(), 'f', -1, 32<<(v.Kind()-record.KindFloat))
}

func appendDecimalKey(key []byte, text string) []byte {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(text, "-0"), ".")
	if fraction = strings.TrimRight(fraction, "0"); whole == "" && fraction == "" {
		return append(key, 0x80)
	}
	start := len(key)
	key = binary.BigEndian.AppendUint16(append(key, 0x81), uint16(len(whole)))
	if key = append(append(append(key, whole...), fraction...), 0); text[0] == '-' {
		invert(key[start:])
	}
	return key
}

// appendTimestampKey orders by instant. A clock time that daylight saving skips has none, and goes just before the change.
func appendTimestampKey(key []byte, v record.Value) []byte {
	t := v.Time(time.Local)
	if wall := Wall(v); v.IsLocal() && !Wall(record.Timestamp(t)).Equal(wall) {
		change, _ := t.Local().ZoneBounds()
		key = append(appendIntKey(key, change.Unix()-1), math.MaxUint8)
		t = wall
	}
	return binary.BigEndian.AppendUint32(appendIntKey(key, t.Unix()), uint32(t.Nanosecond()))
}
