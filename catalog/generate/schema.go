package generate

import (
	"errors"
	"math"
	"strconv"

	"runnel.example/runnel/record"
)

// A schema may refer to itself. Past these bounds, whatever may be null or empty is.
const (
	usualDepth   = 8
	usualRecords = 1000
)

var errEndless = errors.New("a record of Schema Text must always hold another, so none can be made")

// anyOf makes any value of a type.
func anyOf(t *record.Type) maker {
	return maker{t, func(d *dice) record.Value { return d.value(t) }}
}

var plainMakers = map[record.Kind]maker{
	record.KindBoolean:   boolean,
	record.KindByte:      whole(record.KindByte, math.MinInt8, math.MaxInt8),
	record.KindShort:     whole(record.KindShort, math.MinInt16, math.MaxInt16),
	record.KindInt:       whole(record.KindInt, math.MinInt32, math.MaxInt32),
	record.KindLong:      whole(record.KindLong, math.MinInt64, math.MaxInt64),
	record.KindBigInt:    textual(record.KindBigInt.Type(), whole(record.KindLong, math.MinInt64, math.MaxInt64)),
	record.KindFloat:     float,
	record.KindDouble:    double(-1e6, 1e6, 6),
	record.KindTimestamp: moment(record.KindTimestamp, -year, 0),
	record.KindDate:      moment(record.KindDate, -year, 0),
	record.KindTime:      moment(record.KindTime, -day, 0),
	record.KindUUID:      id,
	record.KindChar:      letter,
	record.KindString:    text(anyText),
	record.KindBytes:     textual(record.KindBytes.Type(), hexDigits(16)),
}

var textMakers = []func(*faker) string{
	(*faker).Name, (*faker).LoremIpsumWord, (*faker).Company, (*faker).BookTitle, (*faker).Animal, (*faker).City,
}

func anyText(f *faker) string { return textMakers[f.IntN(len(textMakers))](f) }

func (d *dice) enough() bool { return d.depth > usualDepth || d.made > usualRecords }

func (d *dice) value(t *record.Type) record.Value {
	switch t.Kind {
	case record.KindDecimal:
		most := int64(math.Pow10(min(t.Precision, 15))) - 1
		return decimal(t.Precision, t.Scale, -most, most).make(d)
	case record.KindEnum:
		return record.Textual(t.Kind, d.RandomString(t.Symbols))
	case record.KindChoice:
		return d.value(t.Choices[d.IntN(len(t.Choices))])
	case record.KindRecord:
		return d.record(t.Schema)
	case record.KindArray:
		if d.enough() {
			return record.Array(nil)
		}
		return arrayOf(0, 9, anyOf(t.Elem)).make(d)
	case record.KindMap:
		var entries []record.Entry
		for i := 1; i <= 4 && !d.enough(); i++ {
			entries = append(entries, record.Entry{Key: "key" + strconv.Itoa(i), Value: d.value(t.Elem)})
		}
		return record.Map(entries)
	}
	return plainMakers[t.Kind].make(d)
}

func (d *dice) record(schema *record.Schema) record.Value {
	r := d.arena.Record(schema)
	if d.depth == record.MaxDepth {
		d.err = errEndless
	}
	d.made++
	d.depth++
	for i, f := range schema.Fields {
		isPlain := f.Type.Kind < record.KindRecord
		if d.err != nil || f.Nullable && (d.wantsNull() || !isPlain && d.enough()) {
			r.Values[i] = record.Null()
		} else {
			r.Values[i] = d.value(f.Type)
		}
	}
	d.depth--
	return d.arena.Nest(r)
}
