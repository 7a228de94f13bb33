package excel

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"runnel.example/runnel/catalog/excel/internal/grid"
	"runnel.example/runnel/record"
)

// reader makes records of a table's rows.
type reader struct {
	*memory
	ctx       context.Context
	table     table
	converter converter
	schema    *record.Schema
	columns   []column
	count     int64
	err       error
}

// memory is what the next reader can use again.
type memory struct {
	arena record.Arena
	batch []record.Record
}

var memories = sync.Pool{New: func() any { return new(memory) }}

// A batch ends early at so many values or bytes of text.
const batchValues, batchBytes = 12_000, 1 << 20

func newReader(ctx context.Context, t table, s *record.Schema, c converter) *reader {
	r := &reader{memory: memories.Get().(*memory), ctx: ctx, table: t, converter: c, schema: s, columns: make([]column, len(s.Fields))}
	for i := range s.Fields {
		r.columns[i] = newColumn(&s.Fields[i])
		r.columns[i].skipped = c.Options.Only != nil && !c.Options.Only(s.Fields[i].Name)
	}
	return r
}

func (r *reader) Schema() *record.Schema { return r.schema }

func (r *reader) Next() ([]record.Record, error) {
	r.reset()
	if r.err == nil {
		r.err = r.ctx.Err()
	}
	for values, bytes := 0, 0; r.err == nil && len(r.batch) < record.BatchSize && values < batchValues && bytes < batchBytes; {
		if r.err = r.table.next(r.ctx); r.err != nil {
			break
		}
		r.count++
		out, err := r.record()
		if err != nil {
			r.err = &record.Malformed{Record: r.count, Err: err}
			break
		}
		r.batch, values = append(r.batch, out), values+len(out.Values)
		for _, v := range out.Values {
			bytes += len(v.Text())
		}
	}
	if len(r.batch) == 0 {
		return nil, r.err
	}
	return r.batch, nil
}

func (m *memory) reset() {
	m.arena.Reset()
	clear(m.batch)
	m.batch = m.batch[:0]
}

func (r *reader) Close() {
	if r.memory == nil {
		return
	}
	r.table.close()
	r.table.book.Close()
	r.reset()
	memories.Put(r.memory)
	r.memory = nil
}

func (r *reader) record() (out record.Record, err error) {
	t, options := &r.table, &r.converter.Options
	if t.seen == 1 && !r.converter.inferred && !options.KeepUnfit && r.repeatsNames() {
		return out, t.inCell(0, errors.New("the row has the names of the fields, where a record should be; set Starting Row to the row below it"))
	}
	out = r.arena.Record(r.schema)
	var unknown []grid.Cell
	for i := range t.row.Cells {
		cell := &t.row.Cells[i]
		place := t.place(cell.Column)
		switch {
		case place < len(r.columns):
		case t.header != nil && !options.KeepUnknown:
			return out, t.errBeyondHeader(cell.Column)
		default:
			if options.KeepUnknown {
				unknown = append(unknown, *cell)
			}
			continue
		}
		switch c := &r.columns[place]; {
		case c.skipped:
		case c.asIs.has(cell.Value.Kind()):
			out.Values[place] = cell.Value
		default:
			if out.Values[place], err = r.converter.convert(cell.Value, c); err != nil {
				return out, t.inCell(int(cell.Column), err)
			}
		}
	}
	if err := r.fillEmpty(out.Values); err != nil || unknown == nil {
		return out, err
	}
	return r.withUnknown(out, unknown)
}

// fillEmpty gives each field that had no cell its default, or null.
func (r *reader) fillEmpty(values []record.Value) (err error) {
	for place := range values {
		switch c := &r.columns[place]; {
		case values[place].Kind() != record.KindMissing || c.skipped:
		case c.field.Nullable && c.field.Default.IsNull():
			values[place] = record.Null()
		default:
			if values[place], err = r.converter.Field(record.Value{}, c.field); err != nil {
				return r.table.inCell(place, err)
			}
		}
	}
	return nil
}

// withUnknown adds the cells beyond the last field, under NiFi's names.
func (r *reader) withUnknown(out record.Record, cells []grid.Cell) (record.Record, error) {
	// A few are added one by one, which gives rows that are alike one schema.
	const few = 16
	var added []record.Field
	for _, c := range cells {
		switch name := "unknown_field_index_" + strconv.Itoa(int(c.Column)); {
		case c.Value.IsNull():
			return out, r.table.inCell(int(c.Column), grid.ErrUncalculated)
		case len(cells) <= few:
			out.Set(name, c.Value)
		case r.schema.Index(name) < 0:
			added, out.Values = append(added, record.Field{Name: name, Type: record.TypeOf(c.Value), Nullable: true}), append(out.Values, c.Value)
		}
	}
	if added != nil {
		out.Schema = record.NewSchema(slices.Concat(r.schema.Fields, added)...)
	}
	return out, nil
}

// repeatsNames reports whether the row is a header of the schema's fields.
func (r *reader) repeatsNames() bool {
	cells := r.table.row.Cells
	for i, f := range r.schema.Fields {
		if i >= len(cells) || int(cells[i].Column) != i || !strings.EqualFold(strings.TrimSpace(cells[i].Value.Text()), f.Name) {
			return false
		}
	}
	return len(r.schema.Fields) > 0
}
