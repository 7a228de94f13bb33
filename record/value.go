package record

import (
	"math"
	"slices"
	"strings"
	"time"
	"unsafe"

	"runnel.example/runnel/expression/javatime"
)

// Value is one datum, in three words and with no allocation of its own. The zero Value
// is missing. An accessor is for the kinds that it names, and gives zero for others.
type Value struct {
	_ [0]func() // == would compare addresses
	// ptr and num are the start and length of text, bytes, elements or entries. Otherwise ptr
	// is a record, or num is the bits of a number, or seconds, days or nanoseconds of the day.
	ptr unsafe.Pointer
	num int64
	tag
}

// tag is apart because the compiler keeps no struct of more than four fields in registers.
type tag struct {
	nanos int32
	kind  Kind
	// zoneless marks a timestamp whose seconds count on a wall clock, as if it were in UTC.
	zoneless bool
}

// Entry is one member of a map. A map keeps the order of its entries.
type Entry struct {
	Key   string
	Value Value
}

// Null returns the value of a field that is there and empty.
func Null() Value { return Value{tag: tag{kind: KindNull}} }

// Bool returns a boolean.
func Bool(b bool) Value {
	if b {
		return Value{tag: tag{kind: KindBoolean}, num: 1}
	}
	return Value{tag: tag{kind: KindBoolean}}
}

// Integer returns a byte, a short, an int or a long. n must be in its range.
func Integer(k Kind, n int64) Value { return Value{tag: tag{kind: k}, num: n} }

// Int returns an int.
func Int(n int32) Value { return Integer(KindInt, int64(n)) }

// Long returns a long.
func Long(n int64) Value { return Integer(KindLong, n) }

// Float returns a float.
func Float(f float32) Value {
	return Value{tag: tag{kind: KindFloat}, num: int64(math.Float64bits(float64(f)))}
}

// Double returns a double.
func Double(f float64) Value {
	return Value{tag: tag{kind: KindDouble}, num: int64(math.Float64bits(f))}
}

// String returns a string, which should be UTF-8.
func String(s string) Value { return Textual(KindString, s) }

// Textual returns a value that is held as text, which must be right for its kind: one
// that [Kind.IsText], bytes, or a decimal or a bigint in plain digits.
func Textual(k Kind, s string) Value {
	return Value{tag: tag{kind: k}, ptr: unsafe.Pointer(unsafe.StringData(s)), num: int64(len(s))}
}

// Bytes returns bytes, which must not be changed afterwards.
func Bytes(b []byte) Value {
	return Value{tag: tag{kind: KindBytes}, ptr: unsafe.Pointer(unsafe.SliceData(b)), num: int64(len(b))}
}

// Timestamp returns an instant.
func Timestamp(t time.Time) Value {
	return Value{num: t.Unix(), tag: tag{kind: KindTimestamp, nanos: int32(t.Nanosecond())}}
}

// LocalTimestamp returns what t's clock and calendar show, in no zone. So it is written
// as it was read, even if daylight saving skips that hour here.
func LocalTimestamp(t time.Time) Value {
	_, offset := t.Zone()
	return Value{num: t.Unix() + int64(offset), tag: tag{kind: KindTimestamp, nanos: int32(t.Nanosecond()), zoneless: true}}
}

const secondsPerDay = 24 * 60 * 60

// Date returns the day that is so many after 1970-01-01.
func Date(days int64) Value { return Value{tag: tag{kind: KindDate}, num: days} }

// DateOf returns the day that t's calendar shows.
func DateOf(t time.Time) Value {
	seconds := LocalTimestamp(t).num
	if seconds < 0 {
		seconds -= secondsPerDay - 1
	}
	return Date(seconds / secondsPerDay)
}

// Time returns a time of day.
func Time(sinceMidnight time.Duration) Value {
	return Value{tag: tag{kind: KindTime}, num: int64(sinceMidnight)}
}

// TimeOf returns the time that t's clock shows.
func TimeOf(t time.Time) Value {
	hour, minute, second := t.Clock()
	return Time(time.Duration((hour*60+minute)*60+second)*time.Second + time.Duration(t.Nanosecond()))
}

// Nested returns a record as a value. It shares the record.
func Nested(r *Record) Value { return Value{tag: tag{kind: KindRecord}, ptr: unsafe.Pointer(r)} }

// Array returns an array. It shares the elements.
func Array(elements []Value) Value {
	return Value{tag: tag{kind: KindArray}, ptr: unsafe.Pointer(unsafe.SliceData(elements)), num: int64(len(elements))}
}

// Map returns a map. It shares the entries, whose keys must differ.
func Map(entries []Entry) Value {
	return Value{tag: tag{kind: KindMap}, ptr: unsafe.Pointer(unsafe.SliceData(entries)), num: int64(len(entries))}
}

// Kind returns what the value is.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether the value is null or missing.
func (v Value) IsNull() bool { return v.kind <= KindNull }

// Bool returns a boolean.
func (v Value) Bool() bool { return v.kind == KindBoolean && v.num != 0 }

// Int returns a byte, a short, an int or a long; a date's days; or a time's nanoseconds.
func (v Value) Int() int64 {
	if v.kind.IsInteger() || v.kind == KindDate || v.kind == KindTime {
		return v.num
	}
	return 0
}

// Float returns a float or a double.
func (v Value) Float() float64 {
	if v.kind == KindFloat || v.kind == KindDouble {
		return math.Float64frombits(uint64(v.num))
	}
	return 0
}

func (k Kind) heldAsText() bool {
	const kinds = 1<<KindBigInt | 1<<KindDecimal | 1<<KindUUID | 1<<KindChar | 1<<KindEnum | 1<<KindString | 1<<KindBytes
	return kinds>>k&uint32(1) != 0
}

// Text returns what [Textual] takes. [Formats.Text] gives any value as text.
func (v Value) Text() string {
	if v.kind.heldAsText() {
		return unsafe.String((*byte)(v.ptr), v.num)
	}
	return ""
}

// IsLocal reports whether the value is a [LocalTimestamp].
func (v Value) IsLocal() bool { return v.zoneless }

// Time returns a timestamp in a zone. What has no zone is read on that zone's clock: a
// local timestamp, the start of a date, or a time on 1970-01-01.
func (v Value) Time(zone *time.Location) time.Time {
	switch {
	case v.isInstant():
		return v.inUTC().In(zone)
	case v.kind.IsTemporal():
		return javatime.OnClock(v.inUTC(), zone)
	}
	return time.Time{}
}

func (v Value) isInstant() bool { return v.kind == KindTimestamp && !v.zoneless }

func (v Value) inUTC() time.Time {
	switch v.kind {
	case KindDate:
		return time.Unix(v.num*secondsPerDay, 0).UTC()
	case KindTime:
		return time.Unix(0, v.num).UTC()
	}
	return time.Unix(v.num, int64(v.nanos)).UTC()
}

// Record returns a nested record.
func (v Value) Record() *Record {
	if v.kind == KindRecord {
		return (*Record)(v.ptr)
	}
	return nil
}

// Array returns an array's elements.
func (v Value) Array() []Value {
	if v.kind == KindArray {
		return unsafe.Slice((*Value)(v.ptr), v.num)
	}
	return nil
}

// Map returns a map's entries.
func (v Value) Map() []Entry {
	if v.kind == KindMap {
		return unsafe.Slice((*Entry)(v.ptr), v.num)
	}
	return nil
}

// Equal reports whether two values have the same kind and content. Missing equals null.
func (v Value) Equal(other Value) bool {
	switch {
	case v.IsNull() || v.kind != other.kind:
		return v.IsNull() && other.IsNull()
	case v.kind.heldAsText():
		return v.Text() == other.Text()
	case v.kind == KindRecord:
		return v.Record().Equal(*other.Record())
	case v.kind == KindArray:
		return slices.EqualFunc(v.Array(), other.Array(), Value.Equal)
	case v.kind == KindMap:
		return slices.EqualFunc(v.Map(), other.Map(), func(a, b Entry) bool { return a.Key == b.Key && a.Value.Equal(b.Value) })
	}
	return v.num == other.num && v.nanos == other.nanos && v.zoneless == other.zoneless
}

// Clone returns a copy that shares no memory with the value.
func (v Value) Clone() Value {
	switch {
	case v.kind.heldAsText():
		return Textual(v.kind, strings.Clone(v.Text()))
	case v.kind == KindRecord:
		return Nested(new(v.Record().Clone()))
	case v.kind == KindArray:
		return Array(cloneValues(v.Array()))
	case v.kind == KindMap:
		entries := make([]Entry, v.num)
		for i, e := range v.Map() {
			entries[i] = Entry{strings.Clone(e.Key), e.Value.Clone()}
		}
		return Map(entries)
	}
	return v
}

func cloneValues(values []Value) []Value {
	copies := make([]Value, len(values))
	for i, v := range values {
		copies[i] = v.Clone()
	}
	return copies
}

// String returns the value as text, with no date formats. A record is spelled for messages, not as data.
func (v Value) String() string { return Formats{bare: true}.Text(v) }
