package sql_test

import (
	"testing"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql"
)

type discard struct{}

func (discard) Write([]record.Record) error { return nil }

// BenchmarkQuery gives the time for one row. "read" is that of making the rows, which is in all the others.
func BenchmarkQuery(b *testing.B) {
	for _, c := range [][2]string{
		{"read", "SELECT id FROM t WHERE FALSE"},
		{"filter", "SELECT * FROM t WHERE level IN ('WARN', 'ERROR')"},
		{"filter with OR", "SELECT * FROM t WHERE level = 'WARN' OR level = 'ERROR'"},
		{"project", "SELECT id + 1, amount * 2 FROM t"},
		{"group", "SELECT level, COUNT(*), SUM(amount) FROM t GROUP BY level"},
		{"many groups", "SELECT k, COUNT(*) FROM t GROUP BY k"},
		{"sort", "SELECT * FROM t ORDER BY k"},
		{"join", "SELECT a.id, b.level FROM t a JOIN t b ON a.k = b.id"},
	} {
		b.Run(c[0], func(b *testing.B) { benchmark(b, c[1], b.N, 1) })
	}
	b.Run("one record a run", func(b *testing.B) { benchmark(b, "SELECT * FROM t WHERE level <> 'WARN'", 1, b.N) })
}

func benchmark(b *testing.B, text string, rows, runs int) {
	q, err := sql.Parse(text)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	tables := []sql.Table{{Name: "T", Open: events(rows).open}}
	jobs := []sql.Job{{Query: q, Start: func(*record.Schema) (sql.Sink, error) { return discard{}, nil }}}
	for range runs {
		if _, err := sql.Run(b.Context(), tables, jobs, sql.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
