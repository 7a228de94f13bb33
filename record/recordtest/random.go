package recordtest

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	_ "runnel.example/runnel/internal/rapidseed" // makes the draws repeatable
	"runnel.example/runnel/record"
)

// Shape says which schemas and values a format can carry.
type Shape struct {
	// Kinds are those of the fields. Nil means [AvroKinds]. A choice is of int and string.
	Kinds []record.Kind
	// Text makes the strings. Nil means any, the empty one included.
	Text *rapid.Generator[string]
	// NoEmpty leaves out empty arrays, maps and bytes.
	NoEmpty bool
	// NoNull makes every field required.
	NoNull bool
}

// ScalarKinds and AvroKinds are the kinds that an Avro schema can name, without and with those that hold others.
var (
	ScalarKinds = []record.Kind{
		record.KindString, record.KindBoolean, record.KindInt, record.KindLong, record.KindFloat, record.KindDouble,
		record.KindDecimal, record.KindTimestamp, record.KindDate, record.KindTime, record.KindUUID, record.KindEnum,
	}
	AvroKinds = append(slices.Clip(ScalarKinds), record.KindBytes, record.KindRecord, record.KindChoice, record.KindArray, record.KindMap)
)

const deepest = 3

// Schema draws a schema, whose names are valid in Avro and XML.
func (s Shape) Schema(t *rapid.T) *record.Schema { return s.schema(t, "r", 0) }

func (s Shape) schema(t *rapid.T, name string, depth int) *record.Schema {
	fields := make([]record.Field, rapid.IntRange(1, 6).Draw(t, "fields"))
	for i := range fields {
		field := fmt.Sprintf("%s_%d", name, i)
		fields[i] = record.Field{Name: field, Type: s.typ(t, field, depth), Nullable: !s.NoNull && rapid.Bool().Draw(t, "nullable")}
	}
	return record.Define(record.Identity{Name: name}, func(*record.Schema) []record.Field { return fields })
}

func (s Shape) typ(t *rapid.T, name string, depth int) *record.Type {
	kinds := s.Kinds
	if kinds == nil {
		kinds = AvroKinds
	}
	if depth >= deepest {
		kinds = slices.DeleteFunc(slices.Clone(kinds), func(k record.Kind) bool { return k >= record.KindRecord })
	}
	switch k := rapid.SampledFrom(kinds).Draw(t, "kind"); k {
	case record.KindDecimal:
		precision := rapid.IntRange(1, 38).Draw(t, "precision")
		return record.DecimalOf(precision, rapid.IntRange(0, precision).Draw(t, "scale"))
	case record.KindEnum:
		return record.EnumOf("red", "green", "blue")
	case record.KindChoice:
		return record.ChoiceOf(record.KindInt.Type(), record.KindString.Type())
	case record.KindRecord:
		return s.schema(t, name, depth+1).Type()
	case record.KindArray:
		return record.ArrayOf(s.typ(t, name, depth+1))
	case record.KindMap:
		return record.MapOf(s.typ(t, name, depth+1))
	default:
		return k.Type()
	}
}

// Records draws up to eight records of a schema.
func (s Shape) Records(t *rapid.T, schema *record.Schema) []record.Record {
	records := make([]record.Record, rapid.IntRange(0, 8).Draw(t, "records"))
	for i := range records {
		records[i] = *s.Value(t, schema.Type()).Record()
	}
	return records
}

// Value draws a value of a type. Times are whole milliseconds, and floating-point numbers are finite.
func (s Shape) Value(t *rapid.T, typ *record.Type) record.Value {
	fewest := 0
	if s.NoEmpty {
		fewest = 1
	}
	switch typ.Kind {
	case record.KindString:
		return record.String(cmp.Or(s.Text, rapid.String()).Draw(t, "text"))
	case record.KindBytes:
		return record.Bytes(rapid.SliceOfN(rapid.Byte(), fewest, 20).Draw(t, "bytes"))
	case record.KindChoice:
		chosen := rapid.SampledFrom(typ.Choices).Draw(t, "choice")
		if chosen.Kind == record.KindString { // one that no format takes for another kind
			return record.String(rapid.StringMatching(`x[a-z]{0,5}`).Draw(t, "word"))
		}
		return s.Value(t, chosen)
	case record.KindRecord:
		r := record.New(typ.Schema)
		for i, field := range typ.Schema.Fields {
			if r.Values[i] = record.Null(); !field.Nullable || rapid.IntRange(0, 3).Draw(t, "present") > 0 {
				r.Values[i] = s.Value(t, field.Type)
			}
		}
		return record.Nested(&r)
	case record.KindArray:
		elements := make([]record.Value, rapid.IntRange(fewest, 3).Draw(t, "elements"))
		for i := range elements {
			elements[i] = s.Value(t, typ.Elem)
		}
		return record.Array(elements)
	case record.KindMap:
		entries := make([]record.Entry, rapid.IntRange(fewest, 3).Draw(t, "entries"))
		for i := range entries {
			entries[i] = record.Entry{Key: fmt.Sprint("k", i), Value: s.Value(t, typ.Elem)}
		}
		return record.Map(entries)
	}
	return scalar(t, typ)
}

func scalar(t *rapid.T, typ *record.Type) record.Value {
	switch k := typ.Kind; k {
	case record.KindBoolean:
		return record.Bool(rapid.Bool().Draw(t, "boolean"))
	case record.KindByte, record.KindShort, record.KindInt, record.KindLong:
		most := int64(math.MaxInt64) >> (64 - 8<<(k-record.KindByte))
		return record.Integer(k, rapid.Int64Range(-most-1, most).Draw(t, "integer"))
	case record.KindBigInt:
		return record.Textual(k, rapid.StringMatching(`-?[1-9][0-9]{0,30}`).Draw(t, "bigint"))
	case record.KindFloat:
		return record.Float(rapid.Float32().Draw(t, "float"))
	case record.KindDouble:
		return record.Double(rapid.Float64().Draw(t, "double"))
	case record.KindDecimal:
		unscaled, _ := new(big.Int).SetString(rapid.StringMatching(fmt.Sprintf(`-?[0-9]{1,%d}`, typ.Precision)).Draw(t, "unscaled"), 10)
		return record.DecimalFrom(unscaled, typ.Scale)
	case record.KindTimestamp:
		return record.Timestamp(time.UnixMilli(rapid.Int64Range(-2e12, 4e12).Draw(t, "millis")))
	case record.KindDate:
		return record.Date(rapid.Int64Range(-20_000, 40_000).Draw(t, "days"))
	case record.KindTime:
		return record.Time(time.Duration(rapid.Int64Range(0, 86_399_999).Draw(t, "millis")) * time.Millisecond)
	case record.KindUUID:
		return record.Textual(k, uuid.UUID(rapid.SliceOfN(rapid.Byte(), 16, 16).Draw(t, "uuid")).String())
	case record.KindEnum:
		return record.Textual(k, rapid.SampledFrom(typ.Symbols).Draw(t, "symbol"))
	}
	return record.Textual(record.KindChar, rapid.StringMatching(`[a-zé]`).Draw(t, "char"))
}
