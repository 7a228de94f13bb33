package generate

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/brianvoe/gofakeit/v7"

	"runnel.example/runnel/record"
)

type faker = gofakeit.Faker

// dice is the randomness and the memory for one FlowFile.
type dice struct {
	*gofakeit.Faker
	nullPercent int
	arena       record.Arena
	// made counts the records within the present one, and depth those around the present value.
	made, depth int
	err         error
}

func newDice() *dice {
	return &dice{Faker: gofakeit.NewFaker(rand.NewPCG(rand.Uint64(), rand.Uint64()), false)}
}

func (d *dice) wantsNull() bool { return d.nullPercent > 0 && d.IntN(100) < d.nullPercent }

// maker makes values of one type.
type maker struct {
	typ  *record.Type
	make func(d *dice) record.Value
}

type field struct {
	name string
	maker
}

func recordOf(nullable bool, fields ...field) maker {
	declared := make([]record.Field, len(fields))
	for i, f := range fields {
		declared[i] = record.Field{Name: f.name, Type: f.typ, Nullable: nullable}
	}
	schema := record.NewSchema(declared...)
	return maker{schema.Type(), func(d *dice) record.Value {
		r := d.arena.Record(schema)
		for i, f := range fields {
			if r.Values[i] = record.Null(); !d.wantsNull() {
				r.Values[i] = f.make(d)
			}
		}
		return d.arena.Nest(r)
	}}
}

func arrayOf(fewest, most int, element maker) maker {
	return maker{record.ArrayOf(element.typ), func(d *dice) record.Value {
		elements := d.arena.Values(d.IntRange(fewest, most))
		for i := range elements {
			elements[i] = element.make(d)
		}
		return record.Array(elements)
	}}
}

// mapOf has an entry for each field. They are all of one type.
func mapOf(fields ...field) maker {
	return maker{record.MapOf(fields[0].typ), func(d *dice) record.Value {
		entries := d.arena.Entries(len(fields))
		for i, f := range fields {
			entries[i] = record.Entry{Key: f.name, Value: f.make(d)}
		}
		return record.Map(entries)
	}}
}

func text(invent func(*faker) string) maker {
	return maker{record.KindString.Type(), func(d *dice) record.Value { return record.String(invent(d.Faker)) }}
}

func oneOf(texts ...string) maker {
	return text(func(f *faker) string { return f.RandomString(texts) })
}

// pattern has a digit for each #.
func pattern(p string) maker {
	return text(func(f *faker) string { return f.Numerify(p) })
}

// joined is text made of others.
func joined(separator string, parts ...maker) maker {
	return maker{record.KindString.Type(), func(d *dice) record.Value {
		all := parts[0].make(d).String()
		for _, part := range parts[1:] {
			all += separator + part.make(d).String()
		}
		return record.String(all)
	}}
}

func whole(kind record.Kind, low, high int64) maker {
	return maker{kind.Type(), func(d *dice) record.Value {
		offset := d.Uint64()
		if span := uint64(high-low) + 1; span != 0 {
			offset %= span
		}
		return record.Integer(kind, low+int64(offset))
	}}
}

func double(low, high float64, places int) maker {
	scale := math.Pow10(places)
	return maker{record.KindDouble.Type(), func(d *dice) record.Value {
		return record.Double(math.Round(d.Float64Range(low, high)*scale) / scale)
	}}
}

// decimal takes its bounds in units of its last digit.
func decimal(precision, scale int, low, high int64) maker {
	unscaled := whole(record.KindLong, low, high)
	return maker{record.DecimalOf(precision, scale), func(d *dice) record.Value {
		return record.DecimalFrom(big.NewInt(unscaled.make(d).Int()), scale)
	}}
}

const (
	day  = 24 * time.Hour
	year = 365 * day
)

// moment is a timestamp, a date or a time that lies between two distances from now.
func moment(kind record.Kind, from, to time.Duration) maker {
	offset := whole(record.KindLong, int64(from), int64(to))
	return maker{kind.Type(), func(d *dice) record.Value {
		t := time.Now().Add(time.Duration(offset.make(d).Int())).Truncate(time.Millisecond)
		switch kind {
		case record.KindDate:
			return record.DateOf(t)
		case record.KindTime:
			return record.TimeOf(t)
		}
		return record.Timestamp(t)
	}}
}

// textual is a kind other than string that is held as text.
func textual(t *record.Type, m maker) maker {
	return maker{t, func(d *dice) record.Value { return record.Textual(t.Kind, m.make(d).String()) }}
}

var (
	boolean = maker{record.KindBoolean.Type(), func(d *dice) record.Value { return record.Bool(d.Bool()) }}
	float   = maker{record.KindFloat.Type(), func(d *dice) record.Value { return record.Float(float32(d.IntRange(100, 99_999)) / 100) }}
	id      = textual(record.KindUUID.Type(), text((*faker).UUID))
	letter  = textual(record.KindChar.Type(), text((*faker).Letter))
)

func hexDigits(n int) maker {
	return text(func(f *faker) string {
		digits := make([]byte, 0, n)
		for range n {
			digits = strconv.AppendInt(digits, int64(f.IntN(16)), 16)
		}
		return string(digits)
	})
}
