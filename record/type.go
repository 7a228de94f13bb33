package record

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// Kind is what a type or a value is. The numeric kinds are in order of width.
type Kind uint8

// The kinds. No type is Missing or Null, and no value is a Choice.
const (
	// KindMissing is a field that the input did not have.
	KindMissing Kind = iota
	KindNull
	KindBoolean
	KindByte
	KindShort
	KindInt
	KindLong
	KindBigInt
	KindFloat
	KindDouble
	KindDecimal
	KindTimestamp
	KindDate
	KindTime
	KindUUID
	KindChar
	KindEnum
	KindString
	// KindBytes is NiFi's array of bytes.
	KindBytes
	KindRecord
	KindChoice
	KindArray
	KindMap
)

var kindNames = strings.Fields(`missing null boolean byte short int long bigint float double decimal
	timestamp date time uuid char enum string bytes record choice array map`)

func (k Kind) String() string { return kindNames[k] }

// IsInteger reports whether a value of the kind is a whole number that fits in an int64.
func (k Kind) IsInteger() bool { return k >= KindByte && k <= KindLong }

// IsNumber reports whether the kind is numeric.
func (k Kind) IsNumber() bool { return k >= KindByte && k <= KindDecimal }

// IsTemporal reports whether the kind is a timestamp, a date or a time.
func (k Kind) IsTemporal() bool { return k >= KindTimestamp && k <= KindTime }

// IsText reports whether a value of the kind is nothing but its text.
func (k Kind) IsText() bool { return k >= KindUUID && k <= KindString }

// Type is what a field may hold. It is immutable, and equal ones are often the same
// one: to change a type, change a copy.
type Type struct {
	Kind Kind
	// Precision and Scale are a decimal's digits in all, and after the point.
	Precision, Scale int
	// Unit is the finest step that a timestamp or a time needs. Zero means a millisecond.
	Unit time.Duration
	// Symbols are an enum's.
	Symbols []string
	// Elem is the type of an array's elements or a map's values. It is nil while none has been seen.
	Elem *Type
	// NullElems says that some of those may be null, which Avro and Parquet must know beforehand.
	NullElems bool
	// Schema is a record's.
	Schema *Schema
	// Choices are a choice's, and none is itself one.
	Choices []*Type
}

var simpleTypes = func() (all [KindMap + 1]*Type) {
	for k := range all {
		all[k] = &Type{Kind: Kind(k)}
	}
	return all
}()

// Type returns the type that has nothing but the kind.
func (k Kind) Type() *Type { return simpleTypes[k] }

// usualPrecision is the most that databases have.
const usualPrecision = 38

// The usual types are made once, so that records which gain equal fields share a schema.
var (
	usualDecimals = sync.OnceValue(func() (all []Type) {
		for precision := range usualPrecision + 1 {
			for scale := range precision + 1 {
				all = append(all, Type{Kind: KindDecimal, Precision: precision, Scale: scale})
			}
		}
		return all
	})
	simpleArrays, simpleMaps = containersOf(KindArray), containersOf(KindMap)
)

func containersOf(k Kind) (all [KindMap + 1]*Type) {
	for i, elem := range simpleTypes {
		all[i] = &Type{Kind: k, Elem: elem}
	}
	return all
}

func containerOf(k Kind, simple *[KindMap + 1]*Type, elem *Type) *Type {
	switch {
	case elem == nil:
		return k.Type()
	case elem == elem.Kind.Type():
		return simple[elem.Kind]
	}
	return &Type{Kind: k, Elem: elem}
}

// DecimalOf returns the type of decimals with so many digits.
func DecimalOf(precision, scale int) *Type {
	if 0 <= scale && scale <= precision && precision <= usualPrecision {
		return &usualDecimals()[precision*(precision+1)/2+scale]
	}
	return &Type{Kind: KindDecimal, Precision: precision, Scale: scale}
}

// EnumOf returns the type of some symbols.
func EnumOf(symbols ...string) *Type {
	return &Type{Kind: KindEnum, Symbols: slices.Clip(slices.Clone(symbols))}
}

// ArrayOf returns the type of arrays.
func ArrayOf(elem *Type) *Type { return containerOf(KindArray, &simpleArrays, elem) }

// MapOf returns the type of maps from text.
func MapOf(elem *Type) *Type { return containerOf(KindMap, &simpleMaps, elem) }

// WithNullElems returns the type of an array or a map with that set, if nulls is true.
func (t *Type) WithNullElems(nulls bool) *Type {
	if !nulls || t.NullElems {
		return t
	}
	return &Type{Kind: t.Kind, Elem: t.Elem, NullElems: true}
}

// ChoiceOf returns the type of what has any of some types, each taken once and in the order given.
func ChoiceOf(types ...*Type) *Type {
	var flat []*Type
	for _, t := range types {
		for _, each := range t.Alternatives() {
			if !slices.ContainsFunc(flat, each.Equal) {
				flat = append(flat, each)
			}
		}
	}
	if len(flat) == 1 {
		return flat[0]
	}
	return &Type{Kind: KindChoice, Choices: slices.Clip(flat)}
}

// Alternatives returns a choice's types, or else t alone.
func (t *Type) Alternatives() []*Type {
	if t.Kind == KindChoice {
		return t.Choices
	}
	return []*Type{t}
}

// Equal reports whether two types, either of which may be nil, allow the same values.
func (t *Type) Equal(other *Type) bool { return t.equal(other, nil) }

// comparing is the pairs of schemas whose comparison is under way, since a schema may hold itself.
type comparing [][2]*Schema

func (t *Type) equal(other *Type, open comparing) bool {
	if t == other || t == nil || other == nil {
		return t == other
	}
	return t.Kind == other.Kind && t.Precision == other.Precision && t.Scale == other.Scale && t.Unit == other.Unit && t.NullElems == other.NullElems &&
		slices.Equal(t.Symbols, other.Symbols) && t.Elem.equal(other.Elem, open) && t.Schema.equal(other.Schema, open) &&
		slices.EqualFunc(t.Choices, other.Choices, func(a, b *Type) bool { return a.equal(b, open) })
}

// String is for messages, and leaves out the fields of records.
func (t *Type) String() string {
	switch {
	case t.Kind == KindDecimal && t.Precision > 0:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case t.Elem != nil:
		return fmt.Sprintf("%s of %s", t.Kind, t.Elem)
	case t.Kind == KindChoice:
		names := make([]string, len(t.Choices))
		for i, choice := range t.Choices {
			names[i] = choice.String()
		}
		return strings.Join(names, " or ")
	}
	return t.Kind.String()
}
