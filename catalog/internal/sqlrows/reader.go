// Package sqlrows reads the result of a query as records, with no value changed: decimals keep
// their digits, and dates and timestamps their readings, whatever the machine's time zone.
package sqlrows

import (
	"context"
	"database/sql"
	"io"
	"slices"

	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// batchBytes ends a batch of large rows early.
const batchBytes = 4 << 20

// Options say how a result is read. With the zero value, each column has its own type.
type Options struct {
	// Textual gives decimals, dates, times and timestamps as strings.
	Textual bool
	// Precision and Scale are the size of a decimal column that states none. Its values keep their digits.
	Precision, Scale int
	// Rename and Alias, unless they are nil, give the name of a column's field, and a second name.
	Rename, Alias func(column string) string
	// Identity is that of the schema.
	Identity record.Identity
}

// Queryer is a connection or a transaction.
type Queryer interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Reader is a [record.Reader] of one result.
type Reader struct {
	// Columns are the result's, in order.
	Columns []Column
	// Skip, unless it is nil, drops the rows for which it returns true, and Taken is told of each
	// other row as it is handed out. They see values as the database compares them, and keep none of the slices.
	Skip  func(row []record.Value) bool
	Taken func(row []record.Value)

	rows    *sql.Rows
	vendor  service.Vendor
	options Options
	schema  *record.Schema
	cells   []cell
	targets []any
	// ahead has the values of the rows that have been read and not handed out.
	ahead, buffer []record.Value
	batch         []record.Record
	err           error
}

// Query runs a query and reads its result.
func Query(ctx context.Context, q Queryer, vendor service.Vendor, options Options, query string, args ...any) (*Reader, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	return NewReader(rows, vendor, options)
}

// NewReader reads the present result of rows, which it closes if it fails.
func NewReader(rows *sql.Rows, vendor service.Vendor, options Options) (*Reader, error) {
	types, err := rows.ColumnTypes()
	if err != nil {
		_ = rows.Close() // there is a better error
		return nil, err
	}
	r := &Reader{rows: rows, vendor: vendor, options: options, Columns: make([]Column, len(types)), cells: make([]cell, len(types))}
	for i, t := range types {
		name := t.DatabaseTypeName()
		r.Columns[i] = Column{Name: t.Name(), vendor: vendor, typeName: name, Zoned: IsZoned(vendor, name)}
		if vendor != service.SQLite || name != "" && name != "ANY" {
			precision, scale, known := t.DecimalSize()
			if !known || vendor == service.Oracle && scale > 127 { // Oracle's sign of a floating scale
				precision, scale = 0, 6
			}
			r.Columns[i].Type = TypeOf(vendor, name, int(min(precision, record.MaxDigits)), int(min(scale, record.MaxDigits)))
		}
		r.cells[i].Column = &r.Columns[i]
		r.targets = append(r.targets, &r.cells[i])
	}
	return r, nil
}

// Schema may read ahead, so set Skip first.
func (r *Reader) Schema() *record.Schema {
	if r.schema != nil {
		return r.schema
	}
	names := make([]string, len(r.Columns))
	for i, column := range r.Columns {
		if names[i] = column.Name; r.options.Rename != nil {
			names[i] = r.options.Rename(column.Name)
		}
	}
	record.UniqueNames(names)
	fields := make([]record.Field, len(names))
	for i, column := range r.Columns {
		fields[i] = record.Field{Name: names[i], Type: r.fieldType(column.Type), Nullable: true}
		if r.options.Alias != nil && !slices.Contains(names, r.options.Alias(names[i])) {
			fields[i].Aliases = []string{r.options.Alias(names[i])}
		}
		if column.Type == nil {
			fields[i].Type = r.observedType(i)
		}
	}
	r.schema = record.Define(r.options.Identity, func(*record.Schema) []record.Field { return fields })
	return r.schema
}

func (r *Reader) fieldType(t *record.Type) *record.Type {
	switch {
	case t == nil:
		return nil
	case t.Kind == record.KindArray:
		return record.ArrayOf(r.fieldType(t.Elem)).WithNullElems(true)
	case r.options.Textual && spelledOut(t.Kind):
		return record.KindString.Type()
	case t.Kind == record.KindDecimal && t.Precision == 0 && r.options.Precision > 0:
		return record.DecimalOf(max(r.options.Precision, r.options.Scale), r.options.Scale)
	case t.Kind == record.KindDecimal && t.Precision == 0:
		return record.DecimalOf(38, 10)
	}
	return t
}

func spelledOut(k record.Kind) bool {
	return k == record.KindDecimal || k == record.KindBigInt || k.IsTemporal()
}

// observedType is for a column that SQLite computes. Only a result that has been seen whole
// tells which of its types occur.
func (r *Reader) observedType(column int) *record.Type {
	r.More()
	var seen []*record.Type
	for i := column; i < len(r.ahead); i += len(r.Columns) {
		if v := r.ahead[i]; !v.IsNull() && !slices.Contains(seen, v.Kind().Type()) {
			seen = append(seen, v.Kind().Type())
		}
	}
	switch {
	case r.err == nil:
		return record.ChoiceOf(record.KindLong.Type(), record.KindDouble.Type(), record.KindString.Type(), record.KindBytes.Type())
	case len(seen) == 0:
		return record.KindString.Type()
	case len(seen) == 1:
		return seen[0]
	}
	return record.ChoiceOf(seen...)
}

// More reports whether a row is left. If none is, Err says why.
func (r *Reader) More() bool {
	if len(r.ahead) > 0 || r.err != nil {
		return len(r.ahead) > 0
	}
	r.buffer = r.buffer[:0]
	for count, size := 0, 0; count < record.BatchSize && size < batchBytes; {
		if !r.rows.Next() {
			if r.err = r.rows.Err(); r.err == nil {
				r.err = io.EOF
			}
			break
		}
		if r.err = r.rows.Scan(r.targets...); r.err != nil {
			break
		}
		start := len(r.buffer)
		for i := range r.cells {
			r.buffer = append(r.buffer, r.cells[i].value)
		}
		if r.Skip != nil && r.Skip(r.buffer[start:]) {
			r.buffer = r.buffer[:start]
			continue
		}
		for _, v := range r.buffer[start:] {
			size += len(v.Text())
		}
		count += min(1, len(r.cells))
	}
	r.ahead = r.buffer
	return len(r.ahead) > 0
}

// Err returns the error that has cut the result short, if any has.
func (r *Reader) Err() error {
	if record.AtEnd(r.err) {
		return nil
	}
	return r.err
}

// Next returns a batch.
func (r *Reader) Next() ([]record.Record, error) { return r.Take(record.BatchSize) }

// Take is Next for no more than limit rows.
func (r *Reader) Take(limit int) ([]record.Record, error) {
	schema := r.Schema()
	if !r.More() {
		return nil, r.err
	}
	r.batch = r.batch[:0]
	for width := len(r.Columns); len(r.ahead) > 0 && len(r.batch) < limit; r.ahead = r.ahead[width:] {
		row := r.ahead[:width:width]
		if r.Taken != nil {
			r.Taken(row)
		}
		if r.options.Textual || r.vendor == service.SQLite {
			for i := range row {
				row[i] = r.present(row[i], r.Columns[i].Type)
			}
		}
		r.batch = append(r.batch, record.Record{Schema: schema, Values: row})
	}
	return r.batch, nil
}

// present returns a value as its field has it.
func (r *Reader) present(v record.Value, t *record.Type) record.Value {
	if t == nil || v.IsNull() {
		return v
	}
	if r.vendor == service.SQLite {
		if r.options.Textual && spelledOut(t.Kind) && v.Kind() == record.KindString {
			return v
		}
		if t.Kind == record.KindBoolean && v.Kind() == record.KindLong && v.Int()>>1 == 0 {
			return record.Bool(v.Int() == 1)
		}
		v = fit(v, t)
	}
	switch {
	case r.options.Textual && v.Kind() == record.KindArray:
		for i, element := range v.Array() {
			v.Array()[i] = r.present(element, t.Elem)
		}
	case r.options.Textual && spelledOut(v.Kind()):
		return record.String(Text(v))
	}
	return v
}

// Close closes the rows.
func (r *Reader) Close() { _ = r.rows.Close() } // an error that matters has come from Next
