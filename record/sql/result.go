package sql

import (
	"sync"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/plan"
	"runnel.example/runnel/record/sql/types"
)

// Decimals is the least precision and scale of a result's decimals that come from a field as they are.
type Decimals struct{ Precision, Scale int }

func resultSchema(columns []plan.Column, tables []plan.Table, decimals Decimals) *record.Schema {
	fields, names := make([]record.Field, len(columns)), plan.Names{}
	for i, c := range columns {
		t := c.Type.Record()
		switch {
		case c.Type.Source != nil && t.Kind == record.KindDecimal && t.Precision > 0:
			scale := max(t.Scale, decimals.Scale)
			t = record.DecimalOf(max(t.Precision-t.Scale+scale, decimals.Precision), scale)
		case c.Type.Source == nil && len(tables) > 0:
			t = computedType(t, tables[0].Schema, c.Name)
		}
		fields[i] = record.Field{Name: names.Unique(c.Name), Type: t, Nullable: !c.Type.NotNull}
	}
	return record.NewSchema(fields...)
}

// computedType follows NiFi, which gives a result the type of the input's field of the same name,
// as far as that holds every value.
func computedType(t *record.Type, input *record.Schema, name string) *record.Type {
	if at := input.Index(name); at >= 0 && t.Kind >= record.KindBoolean && t.Kind < record.KindDecimal {
		namesake := input.Fields[at].Type
		if namesake.Kind == record.KindString || namesake.Kind.IsNumber() && record.Merge(namesake, t) == namesake {
			return namesake
		}
	}
	if t.Kind == record.KindFloat {
		return record.KindDouble.Type()
	}
	return t
}

// batcher gathers the rows of a result into batches of records.
type batcher struct {
	plan    *prepared
	sink    Sink
	arena   record.Arena
	records []record.Record
	// unfit lists the columns whose values must be fitted.
	unfit []int
}

var batchers = sync.Pool{New: func() any { return new(batcher) }}

func newBatcher(p *prepared, sink Sink) *batcher {
	b := batchers.Get().(*batcher)
	b.plan, b.sink, b.unfit = p, sink, b.unfit[:0]
	for i, c := range p.Columns {
		if c.Type.Loose && c.Type.Source == nil || c.Type.Kind == types.KindMicros {
			b.unfit = append(b.unfit, i)
		}
	}
	return b
}

func (b *batcher) release() {
	b.reset()
	b.plan, b.sink = nil, nil
	batchers.Put(b)
}

func (b *batcher) reset() {
	b.arena.Reset()
	clear(b.records)
	b.records = b.records[:0]
}

// add keeps what the row holds, so flush must come before the reader that gave it moves on.
func (b *batcher) add(row []record.Value) (err error) {
	values := b.arena.Values(len(row))
	for i, v := range row {
		if values[i] = v; v.Kind() == record.KindMissing {
			values[i] = record.Null()
		}
	}
	for _, i := range b.unfit {
		if values[i], err = fitted(values[i], b.plan.schema.Fields[i].Type); err != nil {
			return err
		}
	}
	if b.records = append(b.records, record.Record{Schema: b.plan.schema, Values: values}); len(b.records) < record.BatchSize {
		return nil
	}
	return b.flush()
}

// fitted rounds a decimal to the scale of its field, and gives an interval in milliseconds.
func fitted(v record.Value, t *record.Type) (record.Value, error) {
	if v.Kind() == record.KindLong && t.Kind != record.KindDecimal {
		return record.Long(v.Int() / 1000), nil
	}
	if _, scale := v.Digits(); scale > t.Scale {
		return types.DecimalFrom(v).Round(t.Scale, types.HalfEven).Value()
	}
	return v, nil
}

func (b *batcher) flush() error {
	if len(b.records) == 0 {
		return nil
	}
	defer b.reset()
	return b.sink.Write(b.records)
}
