// Package types is SQL's view of record values: their static types, and how they convert,
// compare and add up.
package types

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"runnel.example/runnel/record"
)

// Kinds that only SQL has. Intervals are held as longs.
const (
	// KindAny is known only once there is a value.
	KindAny = record.KindChoice
	// KindMonths is an interval of years and months.
	KindMonths = record.KindMap + 1
	// KindMicros is an interval of days and less.
	KindMicros = record.KindMap + 2
)

// Type is what an expression gives. Every text is of KindString, and a bigint of KindDecimal.
type Type struct {
	Kind    record.Kind
	NotNull bool
	// Precision is a decimal's digits, a time's digits after the second, or the length of text. Zero is no length.
	Precision, Scale int
	// Padded marks CHAR, which is filled with spaces to its length.
	Padded bool
	// Loose marks a decimal that may have more digits than it says, such as a quotient.
	Loose bool
	// Widened marks a double that was made of floats and integers, whose digits beyond 15 are noise.
	Widened bool
	// Unit is the last unit of an interval.
	Unit string
	// Source is the type of the field that the values come from unchanged. Every record, array and map has one.
	Source *record.Type
}

// The types that need no more than a kind.
var (
	Null      = Type{Kind: record.KindNull}
	Any       = Type{Kind: KindAny}
	Boolean   = Type{Kind: record.KindBoolean}
	Integer   = Type{Kind: record.KindInt}
	BigInt    = Type{Kind: record.KindLong}
	Real      = Type{Kind: record.KindFloat}
	Double    = Type{Kind: record.KindDouble}
	WideReal  = Type{Kind: record.KindDouble, Widened: true}
	Varchar   = Type{Kind: record.KindString}
	Varbinary = Type{Kind: record.KindBytes}
	Date      = Type{Kind: record.KindDate}
	Time      = Type{Kind: record.KindTime, Precision: 3}
	Timestamp = Type{Kind: record.KindTimestamp, Precision: 3}
	// Exact holds any finite number as it is.
	Exact = Type{Kind: record.KindDecimal, Precision: 19, Loose: true}
)

// DecimalOf returns DECIMAL(precision, scale).
func DecimalOf(precision, scale int) Type {
	return Type{Kind: record.KindDecimal, Precision: max(precision, scale), Scale: scale}
}

// Char returns CHAR(length).
func Char(length int) Type { return Type{Kind: record.KindString, Precision: length, Padded: true} }

// ArrayOf returns the type of arrays.
func ArrayOf(elem Type) Type { return Of(record.ArrayOf(elem.Record()).WithNullElems(true)) }

// Of returns the type of a field, which may be nil for one of which nothing is known.
func Of(field *record.Type) Type {
	if field == nil {
		return Any
	}
	t := Type{Kind: field.Kind, Source: field}
	switch {
	case t.Kind.IsText():
		t.Kind = record.KindString
	case t.Kind == record.KindBigInt, t.Kind == record.KindDecimal && field.Precision == 0:
		t.Kind, t.Precision, t.Loose = record.KindDecimal, 38, true
	case t.Kind == record.KindDecimal:
		t.Precision, t.Scale = field.Precision, field.Scale
	case t.Kind == record.KindTime, t.Kind == record.KindTimestamp:
		t.Precision = cmp.Or(map[time.Duration]int{time.Microsecond: 6, time.Nanosecond: 9}[field.Unit], 3)
	}
	return t
}

// LooseScale is the most digits after the point that a loose decimal is written with.
const LooseScale = 20

// portablePrecision is the most digits that Spark, Hive and the warehouses load from Avro or Parquet.
const portablePrecision = 38

// Record returns the type of a field that holds the values.
func (t Type) Record() *record.Type {
	switch {
	case t.Source != nil:
		return t.Source
	case t.Kind == record.KindDecimal && t.Loose:
		whole, scale := max(t.Precision-t.Scale, 18), max(t.Scale, LooseScale)
		if room := portablePrecision - whole; room >= max(t.Scale, LooseScale/2) {
			scale = min(scale, room)
		}
		return record.DecimalOf(whole+scale, scale)
	case t.Kind == record.KindDecimal:
		return record.DecimalOf(t.Precision, t.Scale)
	case t.Kind.IsTemporal() && t.Precision > 6:
		return &record.Type{Kind: t.Kind, Unit: time.Nanosecond}
	case t.Kind.IsTemporal() && t.Precision > 3:
		return &record.Type{Kind: t.Kind, Unit: time.Microsecond}
	case t.IsInterval():
		return record.KindLong.Type()
	case t.Kind == record.KindNull:
		return record.KindString.Type()
	case t.Kind == KindAny:
		return anything
	}
	return t.Kind.Type()
}

var anything = func() *record.Type {
	var all []*record.Type
	for _, k := range []record.Kind{
		record.KindBoolean, record.KindInt, record.KindLong, record.KindBigInt, record.KindFloat, record.KindDouble, record.KindDecimal,
		record.KindTimestamp, record.KindDate, record.KindTime, record.KindString, record.KindBytes, record.KindRecord, record.KindArray, record.KindMap,
	} {
		all = append(all, k.Type())
	}
	return record.ChoiceOf(all...)
}()

// IsInterval reports whether the type is an interval of either kind.
func (t Type) IsInterval() bool { return t.Kind >= KindMonths }

// IsApproximate reports whether the type is REAL or DOUBLE.
func (t Type) IsApproximate() bool { return t.Kind == record.KindFloat || t.Kind == record.KindDouble }

// Nullable returns the type with null allowed.
func (t Type) Nullable() Type { return t.WithNotNull(false) }

// WithNotNull returns the type with null ruled out or allowed.
func (t Type) WithNotNull(notNull bool) Type {
	t.NotNull = notNull
	return t
}

// Computed returns the type of values that are like these, but no longer those of a field.
func (t Type) Computed() Type {
	if t.Kind <= record.KindBytes {
		t.Source = nil
	}
	return t
}

var integerDigits = map[record.Kind]int{record.KindByte: 3, record.KindShort: 5, record.KindInt: 10, record.KindLong: 19}

// AsDecimal returns the decimal type that holds a type of numbers.
func (t Type) AsDecimal() Type {
	switch {
	case t.Kind.IsInteger():
		return DecimalOf(integerDigits[t.Kind], 0)
	case t.Kind == record.KindDecimal:
		return t.Computed()
	}
	return Exact
}

var names = map[record.Kind]string{
	record.KindNull: "NULL", record.KindBoolean: "BOOLEAN", record.KindByte: "TINYINT", record.KindShort: "SMALLINT",
	record.KindInt: "INTEGER", record.KindLong: "BIGINT", record.KindFloat: "REAL", record.KindDouble: "DOUBLE",
	record.KindDecimal: "DECIMAL", record.KindTimestamp: "TIMESTAMP", record.KindDate: "DATE", record.KindTime: "TIME",
	record.KindString: "VARCHAR", record.KindBytes: "VARBINARY", record.KindRecord: "ROW", KindAny: "ANY",
	record.KindArray: "ARRAY", record.KindMap: "MAP", KindMonths: "INTERVAL YEAR TO MONTH", KindMicros: "INTERVAL DAY TO SECOND",
}

// Named returns the type that [Type.String] calls so.
func Named(name string) Type {
	for kind, each := range names {
		if each == name {
			return Type{Kind: kind}
		}
	}
	return Any
}

func (t Type) String() string {
	if t.Kind == record.KindDecimal && !t.Loose {
		return fmt.Sprintf("DECIMAL(%d, %d)", t.Precision, t.Scale)
	}
	return names[t.Kind]
}

// Common returns the type of what is one of two things, as in CASE and UNION.
func Common(a, b Type) (Type, error) {
	notNull := a.NotNull && b.NotNull
	if a.Kind > b.Kind {
		a, b = b, a
	}
	t := b.Computed()
	switch {
	case a.Kind == record.KindNull, a.Source != nil && a.Source.Equal(b.Source):
		t = b
	case a.Kind == KindAny || b.Kind == KindAny:
		t = Any
	case a.Kind.IsNumber() && b.Kind.IsNumber():
		t = commonNumber(a, b)
	case b.Kind == record.KindString:
		if t = Varchar; a.Padded && b.Padded {
			t = Char(max(a.Precision, b.Precision))
		}
	case a.Kind == record.KindTimestamp && b.Kind == record.KindDate:
		t = a.Computed()
	case a.Kind != b.Kind:
		return t, fmt.Errorf("%s and %s do not mix", a, b)
	case a.Source != nil && a.Kind > record.KindBytes:
		t = Of(record.Merge(a.Source, b.Source))
	default:
		t.Precision = max(a.Precision, b.Precision)
	}
	return t.WithNotNull(notNull), nil
}

// commonNumber takes the narrower kind first.
func commonNumber(a, b Type) Type {
	switch {
	case b.Kind == record.KindFloat && a.Kind == record.KindLong, b.Kind == record.KindDecimal && a.IsApproximate():
		return Double
	case b.Kind == record.KindFloat && a.Kind == record.KindInt:
		return WideReal // no float holds 16777217
	case b.Kind != record.KindDecimal:
		b.Widened = b.Widened && (a.Widened || a.Kind != record.KindDouble)
		return b.Computed()
	}
	a = a.AsDecimal()
	scale := max(a.Scale, b.Scale)
	t := DecimalOf(max(a.Precision-a.Scale, b.Precision-b.Scale)+scale, scale)
	t.Loose = a.Loose || b.Loose
	return t
}

// Comparing returns the type that two others are compared as. Text gives way to the other side.
func Comparing(a, b Type) (Type, error) {
	open := []record.Kind{record.KindNull, KindAny, record.KindString}
	if i, j := slices.Index(open, a.Kind), slices.Index(open, b.Kind); j >= 0 && (i < 0 || j < i) {
		a, b = b, a
	}
	t := b.Computed()
	switch {
	case a.Kind == record.KindString && b.Kind == record.KindString:
		return Type{Kind: record.KindString, Padded: a.Padded && b.Padded}, nil
	case a.Kind == record.KindNull:
	case a.Kind == KindAny && b.Kind == record.KindString:
		t = Varchar
	case slices.Contains(open, a.Kind):
		if b.Kind.IsNumber() && !b.IsApproximate() {
			t = Exact
		}
	default:
		var err error
		if t, err = Common(a, b); err != nil {
			return t, fmt.Errorf("%s cannot be compared with %s", a, b)
		}
		if t.Kind == record.KindFloat && a.Kind != b.Kind {
			t = Double
		}
	}
	if t.Kind == record.KindDecimal {
		t = Exact
	}
	return t.Nullable(), nil
}
