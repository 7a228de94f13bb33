//go:build unix

package dbread_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/dbpool"
	"runnel.example/runnel/catalog/dbread"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/peer/sqldb"
	"runnel.example/runnel/internal/peer/sqlite"
	_ "runnel.example/runnel/internal/rapidseed"
)

// place is a new database on a server.
type place struct {
	*testing.T
	server *sqldb.Server
	name   string
}

func newPlace(t *testing.T, server *sqldb.Server, script string) place {
	t.Helper()
	p := place{t, server, "t" + strings.ToLower(rand.Text()[:15])}
	if err := server.Create(t.Context(), p.name); err != nil {
		t.Fatal(err)
	}
	p.exec(script)
	return p
}

func (p place) exec(script string) {
	p.Helper()
	if err := p.server.Exec(p.Context(), p.name, script); err != nil {
		p.Fatal(err)
	}
}

func (p place) run(processor *component.Type, properties ...string) *componenttest.Run {
	run := componenttest.New(p.T, processor, properties...).Service("Database Connection Pooling Service", dbpool.DBCPConnectionPool,
		"Database Connection URL", p.server.URL(p.name), "Database User", sqldb.User, "Password", sqldb.Password)
	if processor.Describe().Property("Record Writer") != nil {
		run.Service("Record Writer", jsonrecord.JsonRecordSetWriter)
	}
	return run
}

// ids drains a run, and returns the ids in what it gave, in order of value.
func (p place) ids(run *componenttest.Run) (ids []int) {
	p.Helper()
	run.Drain()
	for _, out := range run.All("success") {
		var rows []struct{ ID int }
		if err := json.Unmarshal(out.Bytes, &rows); err != nil {
			p.Fatal(err)
		}
		for _, row := range rows {
			ids = append(ids, row.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

func (p place) want(run *componenttest.Run, want ...int) {
	p.Helper()
	if got := p.ids(run); !slices.Equal(got, want) {
		p.Errorf("read %v, want %v; the log has %q", got, want, run.Logs())
	}
}

// Whatever order rows commit in, and however runs are cut or restarted, each is read once.
func TestEachRowIsReadOnce(t *testing.T) {
	server := sqlite.ForTest(t)
	scenarios := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 9), 0, 6), 2, 5)
	for seed := range 24 {
		key := []string{"PRIMARY KEY", ""}[seed%2]
		p := newPlace(t, server, "CREATE TABLE t (id INTEGER "+key+", n INTEGER)")
		run := p.run(dbread.QueryDatabaseTableRecord, "Table Name", "t", "Maximum-value Columns", "n",
			"Max Rows Per FlowFile", "2", "Output Batch Size", fmt.Sprint(seed/2%2), "Maximum Number of Fragments", fmt.Sprint(seed/4%3))
		id := 0
		for round, values := range scenarios.Example(seed) {
			var added []int
			for _, n := range values {
				id++
				added = append(added, id)
				p.exec(fmt.Sprintf("INSERT INTO t VALUES (%d, %d)", id, n))
			}
			// A source polls as it starts, so a restart before the inserts would race with them.
			if round%2 == 1 {
				run.Restart()
			}
			p.want(run, added...)
		}
		run.Stop()
	}
}

func TestLookBackEndsAtItsRows(t *testing.T) {
	p := newPlace(t, sqlite.ForTest(t), "CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (10), (20), (30), (40), (50), (60)")
	run := p.run(dbread.QueryDatabaseTableRecord, "Table Name", "t", "Maximum-value Columns", "id", "Look-back Rows", "2")
	p.want(run, 10, 20, 30, 40, 50, 60)
	p.exec("INSERT INTO t VALUES (35), (45)")
	p.want(run, 45)
	p.want(run)
}

func TestLookBackEndsAtItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlace(t, sqlite.ForTest(t), "CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER); INSERT INTO t VALUES (1, 10), (2, 20)")
		run := p.run(dbread.QueryDatabaseTableRecord, "Table Name", "t", "Maximum-value Columns", "n")
		p.want(run, 1, 2)
		// However long the pause, the first run after it still looks back from the last one before it.
		time.Sleep(time.Hour)
		p.exec("INSERT INTO t VALUES (3, 15)")
		p.want(run, 3)
		p.exec("INSERT INTO t VALUES (4, 16), (5, 20)")
		p.want(run, 5)
		if state := run.State(component.Cluster); state["t@!@n"] != "20" || len(state["t@!@n@!@look-back"]) > 200 {
			t.Errorf("the state is %v", state)
		}
	})
}

func TestStartingAtTheMaximumOfAnEmptyTableMissesNothing(t *testing.T) {
	p := newPlace(t, sqlite.ForTest(t), "CREATE TABLE t (id INTEGER PRIMARY KEY)")
	run := p.run(dbread.QueryDatabaseTableRecord, "Table Name", "t", "Maximum-value Columns", "id", "Initial Load Strategy", "Start at Current Maximum Values")
	p.want(run)
	p.exec("INSERT INTO t VALUES (1), (2)")
	p.want(run, 1, 2)
}

func TestAColumnThatAlwaysChangesRepeatsNoRow(t *testing.T) {
	p := newPlace(t, sqlite.ForTest(t), "CREATE TABLE t (id INTEGER); INSERT INTO t VALUES (1), (3)")
	run := p.run(dbread.QueryDatabaseTableRecord, "Table Name", "q", "Custom Query", "SELECT id, random() AS noise FROM t", "Maximum-value Columns", "id")
	p.want(run, 1, 3)
	p.exec("INSERT INTO t VALUES (2), (4)")
	p.want(run, 2, 4)
}

func TestChangesBeforeThePagesAreRead(t *testing.T) {
	changesBeforeThePagesAreRead(t, sqlite.ForTest(t))
}

func changesBeforeThePagesAreRead(t *testing.T, server *sqldb.Server) {
	p := newPlace(t, server, "CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER); INSERT INTO t VALUES (1, 10), (2, 20), (3, 20), (4, 20), (5, 30), (6, 40)")
	generate := p.run(dbread.GenerateTableFetch, "Table Name", "t", "Maximum-value Columns", "n", "Partition Size", "2")
	execute := p.run(dbread.ExecuteSQLRecord)
	plan := func() {
		generate.Enqueue("")
		generate.Drain()
		for _, query := range generate.All("success") {
			execute.Enqueue(string(query.Bytes))
		}
	}
	plan()
	p.exec("INSERT INTO t VALUES (7, 15), (8, 40), (9, 50); UPDATE t SET n = 60 WHERE id = 1")
	p.want(execute, 2, 3, 4, 5, 6, 7, 8)
	plan()
	p.want(execute, 1, 9)
}

func TestCommitDelayHoldsTheMaximumBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPlace(t, sqlite.ForTest(t), "CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (2)")
		run := p.run(dbread.GenerateTableFetch, "Table Name", "t", "Maximum-value Columns", "id", "Commit Delay", "1 min")
		for _, step := range []struct{ script, want string }{
			{"SELECT 1", ""},
			{"INSERT INTO t VALUES (1), (3)", ""},
			{"SELECT 1", "SELECT * FROM t WHERE id <= 2 ORDER BY id"},
			{"SELECT 1", ""},
			{"SELECT 1", "SELECT * FROM t WHERE id > 2 AND id <= 3 ORDER BY id"},
		} {
			p.exec(step.script)
			run.Enqueue("")
			if run.Drain(); step.want != "" {
				run.Next("success").Content(step.want)
			}
			run.None("success", "failure")
			time.Sleep(40 * time.Second)
		}
	})
}

func TestEachDatabaseHasItsOwnMaxima(t *testing.T) {
	p := newPlace(t, sqlite.ForTest(t), "CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (1)")
	run := p.run(dbread.GenerateTableFetch, "Table Name", "t", "Maximum-value Columns", "id")
	for _, name := range []string{"east", "west", "east"} {
		run.Enqueue("", "database.name", name)
	}
	run.Drain()
	run.Next("success").Attr("database.name", "east")
	run.Next("success").Attr("database.name", "west")
	run.None("success")
}

func TestPagesFollowThePrimaryKey(t *testing.T) {
	p := newPlace(t, sqlite.ForTest(t), "CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (1)")
	run := p.run(dbread.GenerateTableFetch, "Table Name", "t")
	run.Enqueue("")
	run.Drain()
	run.Next("success").Content(`SELECT * FROM t WHERE 1=1 ORDER BY "id" LIMIT 10000`)
}

func TestOddTableNamesAreQuoted(t *testing.T) {
	p := newPlace(t, sqlite.ForTest(t), `CREATE TABLE "a""; DROP TABLE b" (n); CREATE TABLE b (n)`)
	run := p.run(dbread.ListDatabaseTables, "Include Count", "true")
	run.Drain()
	if text := string(run.Next("success").Bytes); !strings.Contains(text, `"fullName":"\"a\"\"; DROP TABLE b\""`) || !strings.Contains(text, `"fullName":"b"`) {
		t.Errorf("it listed %s", text)
	}
}

func TestVerify(t *testing.T) {
	p := newPlace(t, sqlite.ForTest(t), "CREATE TABLE t (id INTEGER, data BLOB)")
	for column, want := range map[string]component.Outcome{"id": component.Successful, "data": component.Failed, "none": component.Failed} {
		if steps := p.run(dbread.QueryDatabaseTable, "Table Name", "t", "Maximum-value Columns", column).Verify(); steps[len(steps)-1].Outcome != want {
			t.Errorf("%s gives %v", column, steps)
		}
	}
}
