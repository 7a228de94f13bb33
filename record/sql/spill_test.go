package sql_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record/sql"
)

// spilling has a query for each operator that holds rows.
var spilling = []string{
	"SELECT * FROM t ORDER BY level DESC, k",
	"SELECT id FROM t ORDER BY k DESC NULLS LAST LIMIT 400 OFFSET 5",
	"SELECT DISTINCT k, level FROM t",
	"SELECT k, COUNT(*), SUM(amount), MIN(level), COUNT(DISTINCT level), LISTAGG(id) WITHIN GROUP (ORDER BY id DESC) FROM t GROUP BY k",
	"SELECT COUNT(DISTINCT k), SUM(DISTINCT id) FROM t",
	"SELECT k, level, COUNT(*) FROM t GROUP BY ROLLUP(k, level)",
	"SELECT a.id, b.id, b.tags FROM t a FULL JOIN t b ON a.id = b.k AND b.level <> 'WARN'",
	"SELECT a.id, COUNT(*) FROM (SELECT id FROM t LIMIT 3) a JOIN t b ON a.id < b.k GROUP BY a.id",
	"SELECT id, id IN (SELECT k FROM t), (SELECT MAX(id) FROM t b WHERE b.k = a.k) FROM t a",
	"SELECT k FROM t INTERSECT ALL SELECT id / 3 FROM t",
	"SELECT id, RANK() OVER w, SUM(amount) OVER (w ROWS BETWEEN 900 PRECEDING AND 5 FOLLOWING), LAG(tags, 500) OVER w FROM t WINDOW w AS (ORDER BY k)",
}

func TestSpillingChangesNoResult(t *testing.T) {
	for _, query := range spilling {
		want := mustRun(t, events(1500), query)[0].lines
		// The smaller bound makes more runs than are merged at once.
		for _, memory := range []int64{1 << 9, 10 << 10} {
			dir := t.TempDir()
			results, stats, err := run(t.Context(), sql.Options{Memory: memory, Dir: dir}, []*table{events(1500)}, query)
			if err != nil {
				t.Fatalf("%s: %v", query, err)
			}
			got := results[0].lines
			if !strings.Contains(query, "FROM t ORDER BY") {
				slices.Sort(got)
				slices.Sort(want)
			}
			if left, _ := os.ReadDir(dir); stats.Spilled == 0 || len(left) > 0 || len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%s in %d bytes: %d rows for %d, %d bytes spilled, %d files left", query, memory, len(got), len(want), stats.Spilled, len(left))
			}
		}
	}
}

func TestTopRowsNeedNoDisk(t *testing.T) {
	results, stats, err := run(t.Context(), sql.Options{Memory: 200 << 10}, []*table{events(30_000)}, "SELECT id FROM t ORDER BY id DESC LIMIT 2 OFFSET 1")
	if err != nil || stats.Spilled > 0 || results[0].String() != "29998 29997" {
		t.Error(results, stats, err)
	}
}

func TestSlidingFramesAgreeWithSubqueries(t *testing.T) {
	results := mustRun(t, events(300),
		"SELECT MAX(k) OVER w, SUM(amount) OVER w, COUNT(DISTINCT level) OVER w FROM t WINDOW w AS (ORDER BY id RANGE BETWEEN 9 PRECEDING AND 2 PRECEDING)",
		"SELECT f.* FROM t a, LATERAL (SELECT MAX(k), SUM(amount), COUNT(DISTINCT level) FROM t b WHERE b.id BETWEEN a.id - 9 AND a.id - 2) f")
	if len(results[0].lines) != 300 || !slices.Equal(results[0].lines, results[1].lines) {
		t.Errorf("%s\n%s", results[0], results[1])
	}
}

func TestNoRoomForTemporaryFiles(t *testing.T) {
	opts := sql.Options{Memory: 1 << 10, Dir: filepath.Join(t.TempDir(), "absent")}
	if _, _, err := run(t.Context(), opts, []*table{events(500)}, spilling[0]); !errors.As(err, new(*component.RetryError)) || !strings.Contains(err.Error(), "needs a temporary file") {
		t.Error(err)
	}
}
