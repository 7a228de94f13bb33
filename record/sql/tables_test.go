package sql_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql"
	"runnel.example/runnel/record/sql/types"
)

// table makes its rows as they are read, and counts its reads.
type table struct {
	name           string
	schema         *record.Schema
	rows           int
	fill           func(i int, values []record.Value)
	opened, closed int
	only           func(string) bool
}

type reader struct {
	*table
	at    int
	arena record.Arena
	batch []record.Record
}

func (t *table) open(opts record.ReadOptions) (record.Reader, error) {
	t.opened, t.only = t.opened+1, opts.Only
	return &reader{table: t}, nil
}

func (r *reader) Schema() *record.Schema { return r.schema }
func (r *reader) Close()                 { r.closed++; r.arena.Reset() }

func (r *reader) Next() ([]record.Record, error) {
	r.arena.Reset()
	for r.batch = r.batch[:0]; r.at < r.rows && len(r.batch) < record.BatchSize; r.at++ {
		rec := r.arena.Record(r.schema)
		r.fill(r.at, rec.Values)
		if last := &rec.Values[len(rec.Values)-1]; last.Kind() == record.KindArray {
			// As with a real reader, an array is gone at the next batch.
			*last = record.Array(append(r.arena.Values(len(last.Array()))[:0], last.Array()...))
		}
		r.batch = append(r.batch, rec)
	}
	if len(r.batch) == 0 {
		return nil, io.EOF
	}
	return r.batch, nil
}

func field(name string, t *record.Type) record.Field {
	return record.Field{Name: name, Type: t, Nullable: true}
}

var (
	levels      = []string{"INFO", "DEBUG", "WARN", "INFO", "ERROR"}
	eventSchema = record.NewSchema(field("id", record.KindInt.Type()), field("k", record.KindInt.Type()), field("level", record.KindString.Type()),
		field("amount", record.DecimalOf(6, 2)), field("tags", record.ArrayOf(record.KindInt.Type())))
	amounts = []string{"0.10", "-3.25", "1000.00"}
	tags    = []record.Value{record.Int(0), record.Int(1), record.Int(2), record.Int(3), record.Int(4), record.Int(5), record.Int(6)}
)

// events has about two rows for each k, in no order, and some with none.
func events(rows int) *table {
	return &table{name: "T", schema: eventSchema, rows: rows, fill: func(i int, v []record.Value) {
		v[0], v[2], v[3] = record.Int(int32(i)), record.String(levels[i%5]), record.Textual(record.KindDecimal, amounts[i%3])
		if v[4] = record.Array(tags[i%7:][:1]); i%11 != 10 {
			v[1] = record.Int(int32(i * 7919 % (rows/2 + 1)))
		}
	}}
}

type collector struct {
	schema *record.Schema
	lines  []string
}

func (c *collector) Write(batch []record.Record) error {
	for _, r := range batch {
		var cells []string
		for _, v := range r.Values {
			switch {
			case v.IsNull():
				cells = append(cells, "null")
			case v.Kind().IsTemporal():
				cells = append(cells, types.Wall(v).Format("2006-01-02 15:04:05.999999999"))
			default:
				cells = append(cells, v.String())
			}
		}
		c.lines = append(c.lines, strings.Join(cells, ","))
	}
	return nil
}

func (c *collector) String() string { return strings.Join(c.lines, " ") }

func run(ctx context.Context, opts sql.Options, tables []*table, queries ...string) ([]*collector, sql.Stats, error) {
	var jobs []sql.Job
	var results []*collector
	for _, text := range queries {
		q, err := sql.Parse(text)
		if err != nil {
			return nil, sql.Stats{}, err
		}
		c := new(collector)
		results = append(results, c)
		jobs = append(jobs, sql.Job{Query: q, Start: func(s *record.Schema) (sql.Sink, error) { c.schema = s; return c, nil }})
	}
	var named []sql.Table
	for _, t := range tables {
		named = append(named, sql.Table{Name: t.name, Open: t.open})
	}
	stats, err := sql.Run(ctx, named, jobs, opts)
	return results, stats, err
}

func mustRun(t *testing.T, from *table, queries ...string) []*collector {
	t.Helper()
	results, _, err := run(t.Context(), sql.Options{}, []*table{from}, queries...)
	if err != nil {
		t.Fatalf("%s: %v", queries, err)
	}
	return results
}
