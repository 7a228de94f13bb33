package csv

import (
	"io"
	"runtime"
	"strconv"
	"sync"

	"runnel.example/runnel/catalog/internal/csvtext"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/record"
)

// reader makes records of rows.
type reader struct {
	*memory
	fit recordio.Fit
	// full is the schema with the columns that it lacks, if those are kept.
	schema, full *record.Schema
	// values is how many a record has, and width how many cells a row has.
	values, width int
	count         int64

	source source
	// large says that it pays to parse ahead.
	large bool
	ahead *ahead
	// lot is the one in use, and waiting those of its records that have not been given yet.
	lot     *lot
	waiting []record.Record
}

// memory is what the next reader can use again.
type memory struct {
	rows    csvtext.Scanner
	columns []column
	first   lot
}

var memories = sync.Pool{New: func() any { return new(memory) }}

// lot is records that are parsed together, and what ended them, if anything.
type lot struct {
	arena   record.Arena
	records []record.Record
	err     error
}

const (
	// A lot ends at so many values or bytes of input, whichever comes first.
	lotValues, lotBytes = 12_000, 256 << 10
	largeInput          = 1 << 20
)

func newReader(content io.Reader, size int64, d *csvtext.Dialect, opts record.ReadOptions, allowShort bool) *reader {
	opts.Uncoerced = false
	r := &reader{memory: memories.Get().(*memory), fit: recordio.Fit{Options: opts}, source: source{content}}
	r.rows.Reset(&r.source, size, d)
	r.rows.AllowShort, r.rows.AllowLong = allowShort || opts.KeepUnfit, opts.KeepUnfit && opts.KeepUnknown
	r.large, r.lot = size > largeInput && runtime.GOMAXPROCS(0) > 1, &r.first
	return r
}

func (r *reader) Schema() *record.Schema { return r.schema }

func (r *reader) Next() ([]record.Record, error) {
	for len(r.waiting) == 0 {
		switch {
		case r.lot.err != nil:
			return nil, r.lot.err
		case r.ahead != nil:
			r.lot = r.ahead.exchange(r.lot)
		case r.large && r.count > 0: // a caller who wants only the start has left by now
			r.ahead = startAhead(&r.source, r.fill)
			continue
		default:
			r.fill(r.lot)
		}
		r.waiting = r.lot.records
	}
	n := min(len(r.waiting), record.BatchSize)
	batch := r.waiting[:n:n]
	r.waiting = r.waiting[n:]
	return batch, nil
}

func (r *reader) Close() {
	if r.memory == nil {
		return
	}
	if r.ahead != nil {
		r.ahead.stop()
	}
	r.rows.Reset(nil, 0, nil)
	r.first.reset()
	clear(r.columns)
	r.columns = r.columns[:0]
	memories.Put(r.memory)
	r.memory = nil
}

func (l *lot) reset() {
	l.arena.Reset()
	clear(l.records)
	l.records, l.err = l.records[:0], nil
}

func (r *reader) fill(l *lot) {
	l.reset()
	for values, last := 0, r.rows.Offset()+lotBytes; values < lotValues && r.rows.Offset() < last; {
		var cells []string
		if cells, l.err = r.rows.Row(); l.err != nil {
			return
		}
		r.count++
		out := record.Record{Schema: r.full, Values: l.arena.Values(r.values)}
		if err := r.convert(cells, out.Values); err != nil {
			l.err = &record.Malformed{Record: r.count, Line: r.rows.Line(), Err: err}
			return
		}
		if len(cells) > r.width && r.fit.Options.KeepUnknown {
			addUnnamed(&out, cells, r.width)
		}
		l.records, values = append(l.records, out), values+len(out.Values)+1
	}
}

func (r *reader) convert(cells []string, values []record.Value) (err error) {
	for i := range r.columns {
		c := &r.columns[i]
		var v record.Value
		switch {
		case c.cell >= len(cells):
			v, err = r.fit.Field(v, c.field)
		case cells[c.cell] == "":
			// CSV cannot say whether that is null or missing, so a default fills it.
			if v = record.Null(); !c.field.Nullable || !c.field.Default.IsNull() {
				v, err = r.fit.Field(record.Value{}, c.field)
			}
		case c.text:
			v = record.String(cells[c.cell])
		default:
			if v, err = r.fit.Formats.Convert(record.String(cells[c.cell]), c.field.Type); err != nil || v.IsNull() {
				v, err = r.fit.Field(record.String(cells[c.cell]), c.field)
			}
		}
		if err != nil {
			return err
		}
		values[c.place] = v
	}
	return nil
}

// addUnnamed adds the cells beyond the last column, under NiFi's names.
func addUnnamed(r *record.Record, cells []string, width int) {
	fields := make([]record.Field, 0, len(cells)-width)
	for i := width; i < len(cells); i++ {
		if name := "unknown_field_index_" + strconv.Itoa(i); r.Schema.Index(name) < 0 {
			fields = append(fields, record.Field{Name: name, Type: anyText.Type, Nullable: true})
			r.Values = append(r.Values, record.String(cells[i]))
		}
	}
	r.Schema = withAll(r.Schema, fields)
}
