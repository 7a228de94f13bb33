//go:build unix

package dbwrite_test

import (
	"fmt"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/catalog/dbpool"
	"runnel.example/runnel/catalog/dbwrite"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/component/service"
)

func (d database) putSQL(properties ...string) *componenttest.Run {
	return d.processor(dbwrite.PutSQL, "JDBC Connection Pool", properties...)
}

func part(id string, index, count int) []string {
	return []string{"fragment.identifier", id, "fragment.index", strconv.Itoa(index), "fragment.count", strconv.Itoa(count)}
}

func (d database) wantRouted(run *componenttest.Run, succeeded, failed, queued int) {
	d.Helper()
	run.Drain()
	if got := [3]int{len(run.All("success")), len(run.All("failure")), run.Queued()}; got != [3]int{succeeded, failed, queued} {
		d.Errorf("%v succeeded, failed and are queued; want %d, %d and %d. Log: %q", got, succeeded, failed, queued, run.Logs())
	}
}

var sqlScenarios = []scenario{
	{"PutSQL binds values", func(d database) {
		d.exec(people)
		run := d.putSQL()
		succeed(run, "INSERT INTO t VALUES (?, ?, ?)", "sql.args.1.type", "4", "sql.args.1.value", "1", "sql.args.2.type", "12", "sql.args.2.value", "'); --", "sql.args.3.type", "4")
		d.want(allPeople, "1|'); --|NULL")
		fail(run, "DELETE FROM t WHERE id = ?", "sql.args.1.value", "sql.args.1.type", "4", "sql.args.1.value", "one")
		fail(run, " \n", "no statement")
		if refused := fail(run, "INSERT INTO t (id) VALUES (1)", ""); d.vendor != service.SQLite {
			refused.Attr("error.sql.state", d.spell("23505", "23000", ""))
		}
	}},
	{"PutSQL fails only what is refused", func(d database) {
		d.exec("CREATE TABLE t (id INTEGER PRIMARY KEY); CREATE TABLE total (n INTEGER); INSERT INTO total VALUES (0)")
		run := d.putSQL("Support Fragmented Transactions", "false")
		for i := range 300 {
			run.Enqueue("INSERT INTO t VALUES (?)", "sql.args.1.type", "4", "sql.args.1.value", strconv.Itoa(i-i%50/49))
			if i%30 == 0 {
				run.Enqueue("UPDATE total SET n = n + 1")
				run.Enqueue(fmt.Sprintf("CREATE TABLE t%d (id INTEGER)", i))
			}
		}
		d.wantRouted(run, 314, 6, 0)
		d.want("SELECT count(*), max(n) FROM t, total", "294|10")
	}},
	{"PutSQL undoes the whole of a script that fails", func(d database) {
		d.exec(twoPeople)
		d.url += d.spell("", "?allowMultiQueries=true", "")
		run := d.putSQL()
		for _, text := range []string{"UPDATE t SET age = 1", "UPDATE t SET age = age + 1", "DELETE FROM t; SELECT * FROM missing", "UPDATE t SET age = age + 1; UPDATE t SET age = age + 1;"} {
			run.Enqueue(text)
		}
		d.wantRouted(run, 3, 1, 0)
		d.want("SELECT age FROM t", "4", "4")
	}},
	{"PutSQL runs fragments together and in order", func(d database) {
		d.exec(twoPeople)
		run := d.putSQL("Batch Size", "2")
		run.Enqueue("UPDATE t SET age = age * 10", part("a", 2, 3)...)
		run.Enqueue("DELETE FROM t", part("b", 0, 2)...)
		run.Enqueue("UPDATE t SET age = 1", part("a", 0, 3)...)
		d.wantRouted(run, 0, 0, 3)
		run.Restart()
		run.Enqueue("UPDATE t SET age = age + 1", part("a", 1, 3)...)
		run.Enqueue("UPDATE t SET age = age + 5")
		run.Enqueue("DELETE FROM missing", part("b", 1, 2)...)
		d.wantRouted(run, 4, 2, 0)
		d.want("SELECT age FROM t", "25", "25")
		run.Enqueue("DELETE FROM t", part("c", 0, 2)...)
		run.Enqueue("DELETE FROM t", part("c", 0, 2)...)
		run.Enqueue("DELETE FROM t", "fragment.identifier", "d", "fragment.count", "many")
		d.wantRouted(run, 0, 3, 0)
	}},
	{"PutSQL takes a transaction larger than a batch", func(d database) {
		d.exec(people)
		const count = 3000
		run := d.putSQL("SQL Statement", "INSERT INTO t (id) VALUES (?)")
		for i := range count {
			run.Enqueue("", append(part("a", i, count), "sql.args.1.type", "4", "sql.args.1.value", strconv.Itoa(i))...)
		}
		d.wantRouted(run, count, 0, 0)
		d.want("SELECT count(*) FROM t", "3000")
	}},
	{"PutSQL lets none overtake what is rolled back", func(d database) {
		d.exec(twoPeople)
		run := d.putSQL("Rollback On Failure", "true")
		run.Enqueue("UPDATE t SET age = 1")
		run.Enqueue("UPDATE t SET age = age + 1", part("a", 0, 2)...)
		run.Enqueue("DELETE FROM later", part("a", 1, 2)...)
		run.Enqueue("UPDATE t SET age = age * 10")
		d.wantRouted(run, 1, 0, 3)
		d.exec("CREATE TABLE later (id INTEGER)")
		d.wantRouted(run, 3, 0, 0)
		d.want("SELECT age FROM t", "20", "20")
	}},
	{"PutSQL obtains keys", func(d database) {
		d.exec("CREATE TABLE t (id " + d.spell("SERIAL", "INTEGER AUTO_INCREMENT", "INTEGER") + " PRIMARY KEY, note VARCHAR(20))")
		run := d.putSQL("Obtain Generated Keys", "true")
		succeed(run, "/* first */ INSERT INTO t (note) VALUES ('returning');").Attr("sql.generated.key", "1")
		succeed(run, "insert into t (note) values (?) -- second", "sql.args.1.type", "12").Attr("sql.generated.key", "2")
		succeed(run, "CREATE TABLE u (id INTEGER)").NoAttr("sql.generated.key")
		d.want("SELECT count(*) FROM t", "2")
	}},
	{"PutSQL runs outside a transaction", func(d database) {
		d.exec(people)
		succeed(d.putSQL("Database Session AutoCommit", "true", "Support Fragmented Transactions", "false"), d.spell("VACUUM t", "OPTIMIZE TABLE t", "PRAGMA journal_mode = WAL"))
		d.putSQL("Database Session AutoCommit", "true").Invalid("Support Fragmented Transactions")
	}},
}

func TestFragmentsTimeOutFromTheLatest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := database{T: t, url: "jdbc:sqlite::memory:"}
		run := d.putSQL("Transaction Timeout", "1 min")
		for i := range 2 {
			run.Enqueue("SELECT 1", part("a", i, 3)...)
			run.Drain()
			time.Sleep(50 * time.Second)
		}
		d.wantRouted(run, 0, 0, 2)
		time.Sleep(11 * time.Second)
		run.Drain()
		run.Next("failure").Reason("only 2 of the 3 fragments")
		d.wantRouted(run, 0, 1, 0)
	})
}

func TestPutSQLKeepsItsInputWhileTheDatabaseIsAway(t *testing.T) {
	run := componenttest.New(t, dbwrite.PutSQL).Service("JDBC Connection Pool", dbpool.DBCPConnectionPool, "Database Connection URL", "jdbc:sqlite:"+t.TempDir()+"/no/such.db")
	run.Enqueue("SELECT 1")
	database{T: t}.wantRouted(run, 0, 0, 1)
}
