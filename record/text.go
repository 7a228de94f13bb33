package record

import (
	"cmp"
	"strconv"
	"time"

	"runnel.example/runnel/expression/javanum"
	"runnel.example/runnel/expression/javatime"
	"runnel.example/runnel/expression/jsontext"
)

// Formats says how dates, times and timestamps are spelled. With no pattern, one is the
// milliseconds since 1970 began.
type Formats struct {
	Date, Time, Timestamp *javatime.Pattern
	// Zone is that of what names none. Nil means the machine's.
	Zone *time.Location
	// Typed is for values whose format has numbers and booleans of its own, as JSON has. In a
	// choice that allows strings, the string "7" then stays one.
	Typed bool

	// bare prints a record as MapRecord[{a=1}].
	bare bool
}

// Pattern returns the pattern of a kind, or nil.
func (f Formats) Pattern(k Kind) *javatime.Pattern {
	switch k {
	case KindDate:
		return f.Date
	case KindTime:
		return f.Time
	case KindTimestamp:
		return f.Timestamp
	}
	return nil
}

// Location returns the zone in effect.
func (f Formats) Location() *time.Location { return cmp.Or(f.Zone, time.Local) }

// Text returns a value as NiFi prints it, and any record as JSON. Null is the empty text.
func (f Formats) Text(v Value) string {
	if v.kind.heldAsText() {
		return v.Text()
	}
	if v.kind >= KindRecord {
		return string(f.appendMembers(nil, v))
	}
	var room [64]byte
	return string(f.appendScalar(room[:0], v))
}

// AppendText appends [Formats.Text] to dst.
func (f Formats) AppendText(dst []byte, v Value) []byte {
	if v.kind >= KindRecord {
		return f.appendMembers(dst, v)
	}
	return f.appendScalar(dst, v)
}

// appendScalar does not recurse, so dst may be on the stack.
func (f Formats) appendScalar(dst []byte, v Value) []byte {
	switch v.kind {
	case KindBoolean:
		return strconv.AppendBool(dst, v.Bool())
	case KindByte, KindShort, KindInt, KindLong:
		return strconv.AppendInt(dst, v.num, 10)
	case KindFloat:
		return javanum.AppendFloat(dst, float32(v.Float()))
	case KindDouble:
		return javanum.AppendDouble(dst, v.Float())
	case KindTimestamp, KindDate, KindTime:
		switch pattern := f.Pattern(v.kind); {
		case pattern == nil:
			return strconv.AppendInt(dst, v.Time(f.Location()).UnixMilli(), 10)
		case v.isInstant():
			return pattern.Append(dst, v.Time(f.Location()))
		default:
			return pattern.AppendWall(dst, v.inUTC(), f.Location())
		}
	}
	return append(dst, v.Text()...)
}

func (f Formats) appendMembers(dst []byte, v Value) []byte {
	if v.kind == KindRecord && !f.bare {
		p := jsontext.Printer{Out: dst}
		if f.printJSON(&p, v, false) {
			return p.Out
		}
	}
	first := true
	member := func(name, sign string, v Value) {
		if !first {
			dst = append(dst, ", "...)
		}
		if first, dst = false, append(append(dst, name...), sign...); v.IsNull() {
			dst = append(dst, "null"...)
		}
		dst = f.AppendText(dst, v)
	}
	switch v.kind {
	case KindArray:
		dst = append(dst, '[')
		for _, element := range v.Array() {
			member("", "", element)
		}
		return append(dst, ']')
	case KindMap:
		dst = append(dst, '{')
		for _, e := range v.Map() {
			member(e.Key, "=", e.Value)
		}
		return append(dst, '}')
	}
	dst = append(dst, "MapRecord[{"...)
	for i, value := range v.Record().Values {
		if value.kind != KindMissing {
			member(v.Record().Schema.Fields[i].Name, "=", value)
		}
	}
	return append(dst, "}]"...)
}
