package sql_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql"
)

// The flow tests of QueryRecord have what NiFi can do too. These are what it gets wrong or refuses.
func TestBeyondNiFi(t *testing.T) {
	for _, c := range [][2]string{
		{"SELECT id + CAST(3000000000 AS BIGINT) FROM t LIMIT 1", "3000000000"},
		{"SELECT COALESCE(amount, 0) FROM t LIMIT 1", "0.10"},
		{"SELECT 123456789012345678.91 / 1, 123456789012345678901234 + 1", "123456789012345678.91,123456789012345678901235"},
		{"SELECT AVG(x) FROM (VALUES 2147483647, 2147483645) v (x)", "2147483646"},
		{"SELECT SUM(CAST(x AS REAL)), AVG(CAST(x AS REAL)) FROM (VALUES 123456.7, 234567.8, 999999, 0.01) v (x)", "1358023.51,339505.8775"},
		{"SELECT SUM(CAST(0.1 AS REAL)) FROM t a, t b, t c", "800.0"},
		{"SELECT CAST(1200.55 AS REAL) * 1001, CAST(19.99 AS REAL) * 3, CAST(1200.5 AS REAL) - CAST(1200.4 AS REAL)", "1201750.55,59.97,0.1"},
		{"SELECT CAST(0.5 AS REAL) + 16777217, CAST(0 AS REAL) * 2, CAST(1 AS REAL) / 0", "1.67772175E7,0.0,Infinity"},
		{"SELECT COALESCE(CAST(NULL AS REAL), 16777217), SUM(CASE WHEN id < 3 THEN CAST(0.1 AS REAL) ELSE 0 END) FROM t", "1.6777217E7,0.3"},
		{"SELECT CAST(1 AS REAL) / 3 * 3, CAST(0.3 AS REAL) / 3", "1.0,0.1"},
		{"SELECT VAR_SAMP(x), VAR_POP(x + 1e15) FROM (VALUES 7, 2) v (x)", "12,6.25"},
		{"SELECT CAST(2.1 AS REAL) = 2.1, '2.5' > 2, 7 = '7', DATE '2024-01-01' < TIMESTAMP '2024-01-01 00:00:01'", "true,true,true,true"},
		{"SELECT '€😀', CHAR_LENGTH('€😀'), '€😀x' LIKE '__x', 1 AS value, 2 AS count", "€😀,2,true,1,2"},
		{"SELECT CAST('2024-01-02T03:04:05.678901' AS TIMESTAMP), CAST('03:04:05.678' AS TIME(1))", "2024-01-02 03:04:05.678901,1970-01-01 03:04:05.6"},
		{"SELECT PERCENT_RANK() OVER (ORDER BY id), CUME_DIST() OVER (ORDER BY id) FROM t WHERE id < 2", "0.0,0.5 1.0,1.0"},
		{"SELECT LAG(x) IGNORE NULLS OVER w, LAST_VALUE(x IGNORE NULLS) OVER w FROM (VALUES (1, 5), (2, NULL), (3, 7)) v (i, x) WINDOW w AS (ORDER BY i)", "null,5 5,5 5,7"},
		{"SELECT COUNT(*) OVER (ORDER BY d DESC RANGE INTERVAL '1' DAY PRECEDING) FROM (VALUES DATE '2024-01-01', DATE '2024-01-02', DATE '2024-01-04', NULL) v (d)", "1 1 1 2"},
		{"SELECT v.x, e FROM (VALUES (1, ARRAY[4]), (2, NULL)) v (x, a) LEFT JOIN UNNEST(v.a) u (e) ON TRUE", "1,4 2,null"},
		{"SELECT * FROM UNNEST(ARRAY[ROW(1, 'a')], MAP['k', 2, 'l', 3])", "1,a,k,2 null,null,l,3"},
		{"SELECT (1, 2) IN (SELECT 1, NULL), (1, 2) IN (SELECT 3, NULL), NULL IN (SELECT id FROM t WHERE FALSE), 1 > ALL (SELECT k FROM t WHERE FALSE)", "null,false,false,true"},
		{"SELECT id FROM t a WHERE id < 4 AND EXISTS (SELECT 1 FROM t b WHERE b.id = 2 AND b.id IN (SELECT a.id + c.id FROM t c WHERE c.id = 1))", "1"},
		{"SELECT level, (SELECT MAX(id) FROM t b WHERE b.level = a.level) FROM t a WHERE id < 2 GROUP BY level", "INFO,18 DEBUG,16"},
		{"WITH RECURSIVE r (n) AS (SELECT 0 UNION SELECT MOD(t.id + 1, 3) FROM r JOIN t ON t.id = r.n) SELECT * FROM r", "0 1 2"},
		{"WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT * FROM r LIMIT 2", "1 2"},
		{"SELECT x, COUNT(*) FROM (VALUES 1.0, 1.00, -1.5, 10, -10, 0) v (x) GROUP BY x ORDER BY x", "-10.00,1 -1.50,1 0.00,1 1.00,2 10.00,1"},
	} {
		if got := mustRun(t, events(20), c[0])[0].String(); got != c[1] {
			t.Errorf("%s\ngot  %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestErrorsSayWhere(t *testing.T) {
	for _, c := range [][2]string{
		{"SELECT id\nFROM t WHERE", "line 2, column 13 of the query: expected a value, but found the end"},
		{"SELECT id FROM t WHERE id != 1", "column 27 of the query: write <> for !="},
		{"SELECT 'é', lvel FROM t", `column 13 of the query: there is no column "lvel"; did you mean "level"?`},
		{"SELECT * FROM u", `there is no table "u"; select from T`},
		{"SELECT id FROM t a, t b", `"id" could be any of 2 columns`},
		{"SELECT id FROM t GROUP BY k", `the column "id" must be in GROUP BY`},
		{"SELECT id FROM t WHERE SUM(id) > 1", "SUM cannot stand here"},
		{"SELECT id FROM t WHERE RANK() OVER () = 1", "a window function belongs in"},
		{"SELECT id FROM t WHERE id", "expected a condition, but this is INTEGER"},
		{"SELECT UPPER(level, 1) FROM t", "UPPER: it takes 1 argument, not 2"},
		{"SELECT id FROM t UNION SELECT id, k FROM t", "have 1 and 2 columns"},
		{"SELECT (SELECT id FROM t)", "more than one row"},
		{"SELECT 1 / (id - 299) FROM t", "record 300: line 1, column 10 of the query: /: division by zero"},
		{"SELECT CAST(level AS INT) FROM t", `record 1: line 1, column 8 of the query: "INFO" cannot be read as INTEGER`},
		{"SELECT id + 2147483647 FROM t", "record 2: line 1, column 11 of the query: +: the result is too large for INTEGER"},
		{"SELECT SUM(id + 2000000000) FROM t", "SUM: the result is too large for INTEGER"},
		{"SELECT CAST(amount AS DECIMAL(3, 1)) FROM t", `record 3: line 1, column 8 of the query: "1000.00" cannot be read as DECIMAL(3, 1)`},
		{"SELECT DATE '2023-02-29'", "it is not a valid yyyy-MM-dd"},
		{"SELECT " + strings.Repeat("(", 5000), "it nests more than 1000 deep"},
		{"SELECT " + strings.Repeat("NULLIF(", 40) + "1" + strings.Repeat(", 2)", 40), "expands to more than"},
		{"SELECT 1 FROM t GROUP BY CUBE(" + strings.Repeat("id, ", 30) + "k)", "more than 4096 grouping sets"},
	} {
		if _, _, err := run(t.Context(), sql.Options{}, []*table{events(400)}, c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.80s\ngot  %v\nwant %s", c[0], err, c[1])
		}
	}
}

func TestWhatIsNotSupportedFailsToParse(t *testing.T) {
	for text, column := range map[string]int{
		"SELECT * FROM t PIVOT (SUM(id) FOR k IN (1))": 17, "SELECT * FROM t TABLESAMPLE BERNOULLI(5)": 17, "SELECT CONCAT(a, b)": 8,
		"DELETE FROM t": 1, "SELECT CAST(a AS GEOMETRY)": 18, "SELECT * FROM TABLE(f())": 15, "SELECT (a, b) OVERLAPS (c, d)": 15,
	} {
		_, err := sql.Parse(text)
		if fault, ok := errors.AsType[*sql.Error](err); !ok || !fault.Unsupported || fault.Column != column || !strings.Contains(err.Error(), "not supported") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestTimesPassThroughInAnyZone(t *testing.T) {
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	// 02:30 on this day does not exist in Los Angeles.
	wall := func(hour, minute int) time.Time { return time.Date(2024, 3, 10, hour, minute, 0, 123456000, time.UTC) }
	times := []time.Time{wall(3, 10), wall(2, 30), wall(0, 0)}
	stamp := &record.Type{Kind: record.KindTimestamp, Unit: time.Microsecond}
	from := &table{name: "T", rows: 3, schema: record.NewSchema(field("d", record.KindDate.Type()), field("l", stamp), field("z", stamp)), fill: func(i int, v []record.Value) {
		v[0], v[1], v[2] = record.DateOf(times[i]), record.LocalTimestamp(times[i]), record.Timestamp(times[i])
	}}
	for _, name := range []string{"America/Los_Angeles", "UTC", "Pacific/Kiritimati"} {
		var err error
		if time.Local, err = time.LoadLocation(name); err != nil {
			t.Fatal(err)
		}
		var want []string
		for _, at := range slices.Backward(times) {
			want = append(want, fmt.Sprintf("2024-03-10 00:00:00,%s.123456,%s.123456", at.Format(time.DateTime), at.Local().Format(time.DateTime)))
		}
		got, _, err := run(t.Context(), sql.Options{Memory: 1, Dir: t.TempDir()}, []*table{from}, "SELECT * FROM t WHERE d = DATE '2024-03-10' ORDER BY l")
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(got[0].lines, want) || !got[0].schema.Equal(from.schema) {
			t.Errorf("%s: got %s, want %s", name, got[0], want)
		}
	}
}

func TestResultSchema(t *testing.T) {
	opts := sql.Options{Decimals: sql.Decimals{Precision: 12, Scale: 3}}
	results, _, err := run(t.Context(), opts, []*table{events(1)}, "SELECT *, id, amount * 1.5 AS k, amount / 3, COUNT(*) OVER () FROM t")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range results[0].schema.Fields {
		got = append(got, fmt.Sprint(f.Name, " ", f.Type, " ", f.Nullable))
	}
	want := "id int true; k int true; level string true; amount decimal(12,3) true; tags array of int true; id0 int true; " +
		"k0 decimal(8,3) true; EXPR$3 decimal(38,20) true; EXPR$4 long false"
	if strings.Join(got, "; ") != want {
		t.Error(strings.Join(got, "; "))
	}
}

func TestMeansAndSharesFitThirtyEightDigits(t *testing.T) {
	result := mustRun(t, events(3), "SELECT AVG(amount), SUM(amount) / COUNT(*), 100.0 * SUM(amount) / SUM(amount) FROM t")[0]
	for _, f := range result.schema.Fields {
		if f.Type.Precision != 38 {
			t.Errorf("%s is %s", f.Name, f.Type)
		}
	}
}

func FuzzQuery(f *testing.F) {
	for _, seed := range append(spilling,
		"SELECT CASE k WHEN 1 THEN 'a' ELSE level || 'b' END, -amount * 1.5 / 3, tags[1] FROM t WHERE level LIKE '_N%' OR id BETWEEN 1 AND 2",
		"SELECT CAST(id AS DECIMAL(4, 1)), DATE '2024-01-01' + INTERVAL '1' DAY, TRIM('x' FROM level), ROUND(amount, k) FROM t, UNNEST(tags) u (x)",
		"WITH v (a) AS (VALUES (1), (NULL)) SELECT * FROM v NATURAL JOIN v w WHERE a > ALL (SELECT k FROM t) ORDER BY 1 LIMIT 2") {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		from := events(12)
		if _, _, err := run(ctx, sql.Options{}, []*table{from}, text); from.opened != from.closed {
			t.Errorf("a reader is left open after %v", err)
		}
	})
}
