package sql_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql"
)

func TestQueriesShareOneRead(t *testing.T) {
	queries := []string{"SELECT id, tags FROM t WHERE level = 'WARN'", "SELECT COUNT(*) FROM t", "SELECT tags FROM t LIMIT 300", "SELECT 1", "SELECT tags FROM t ORDER BY id DESC"}
	from := events(1000)
	together := mustRun(t, from, queries...)
	if from.opened != 1 || from.closed != 1 {
		t.Errorf("opened %d times and closed %d", from.opened, from.closed)
	}
	if !from.only("LEVEL") || from.only("amount") {
		t.Error("the reader is not told which fields are used")
	}
	if last := together[0].lines[199]; last != "997,[3]" || together[2].lines[299] != "[5]" {
		t.Errorf("got %s and %s", last, together[2].lines[299])
	}
	for i, q := range queries {
		if alone := mustRun(t, events(1000), q)[0]; !slices.Equal(alone.lines, together[i].lines) {
			t.Errorf("%s differs when it runs with others", q)
		}
	}
}

func TestSeveralTablesAndQueries(t *testing.T) {
	queries := []string{
		"SELECT t.id, u.tags FROM t JOIN u ON t.k = u.id", "SELECT u.id, t.tags FROM u JOIN t ON t.k = u.id",
		"SELECT tags FROM t WHERE id > (SELECT AVG(id) FROM u)", "SELECT tags FROM u", "SELECT id FROM t EXCEPT SELECT id FROM u",
	}
	results := func(queries ...string) []*collector {
		a, b := events(900), events(600)
		b.name = "U"
		all, _, err := run(t.Context(), sql.Options{}, []*table{a, b}, queries...)
		if err != nil || a.opened != a.closed || b.opened != b.closed {
			t.Fatalf("%v, with %d readers open", err, a.opened-a.closed+b.opened-b.closed)
		}
		return all
	}
	for i, together := range results(queries...) {
		if alone := results(queries[i])[0]; len(alone.lines) == 0 || !slices.Equal(alone.lines, together.lines) {
			t.Errorf("%s differs when it runs with others", queries[i])
		}
	}
}

func TestCorrelatedSubqueryReadsItsTableOnce(t *testing.T) {
	from := events(2000)
	mustRun(t, from, "SELECT id FROM t a WHERE EXISTS (SELECT 1 FROM t b WHERE b.k = a.id)")
	if from.opened != 2 {
		t.Errorf("the table was read %d times", from.opened)
	}
}

func TestAFailureNamesItsQuery(t *testing.T) {
	from := events(1000)
	_, _, err := run(t.Context(), sql.Options{}, []*table{from}, "SELECT a.id FROM t a JOIN t b USING (id)", "SELECT 1 / (id - 700) FROM t")
	if failed, ok := errors.AsType[*sql.JobError](err); !ok || failed.Job != 1 || from.opened != from.closed {
		t.Errorf("%v, with %d readers open", err, from.opened-from.closed)
	}
}

func TestCancellingStopsAJoin(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	from := events(200)
	fill := from.fill
	from.fill = func(i int, v []record.Value) {
		if fill(i, v); from.opened == 6 && i == 0 {
			cancel()
		}
	}
	if _, _, err := run(ctx, sql.Options{}, []*table{from}, "SELECT COUNT(*) FROM t a, t b, t c, t d, t e, t f"); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
