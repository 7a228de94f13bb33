//go:build unix

package dbwrite_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/dbpool"
	"runnel.example/runnel/catalog/dbwrite"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/component/service"
	_ "runnel.example/runnel/internal/rapidseed"
)

const (
	people    = "CREATE TABLE t (id INTEGER PRIMARY KEY, first_name VARCHAR(100), age INTEGER)"
	twoPeople = people + "; INSERT INTO t VALUES (1, 'Ann', 30), (2, 'Bob', NULL)"
	allPeople = "SELECT * FROM t ORDER BY id"
)

var recordScenarios = []scenario{
	{"inserts by translated names", func(d database) {
		d.exec(people)
		run := d.putJSON("INSERT")
		succeed(run, `[{"ID":1,"firstName":"Zoë's 東京","extra":true},{"ID":2,"age":7}]`)
		succeed(run, `[]`)
		d.want(allPeople, "1|Zoë's 東京|NULL", "2|NULL|7")
		if rows, batches := run.Counter("INSERT updates performed"), run.Counter("Batches Executed"); rows != 2 || batches != 1 {
			d.Errorf("counted %d rows in %d batches", rows, batches)
		}
	}},
	{"updates, upserts, skips and deletes", func(d database) {
		d.exec(twoPeople)
		run := d.putCSV("Use statement.type Attribute")
		succeed(run, "id,age\n1,31\n9,99\n", "statement.type", "update")
		d.want(allPeople, "1|Ann|31", "2|Bob|NULL")
		succeed(run, "id,first_name\n2,Bea\n3,Cy\n3,Cyd\n", "statement.type", "UPSERT")
		succeed(run, "id\n3\n", "statement.type", "UPSERT")
		d.want(allPeople, "1|Ann|31", "2|Bea|NULL", "3|Cyd|NULL")
		succeed(run, "id,first_name\n1,No\n4,Di\n4,No\n", "statement.type", "INSERT_IGNORE")
		succeed(run, "id,first_name,age\n1,Ann,30\n2,Bea,\n3,Cyd,5\n", "statement.type", "DELETE")
		d.want(allPeople, "1|Ann|31", "3|Cyd|NULL", "4|Di|NULL")
		fail(run, "id\n1\n", `statement.type is "MERGE"`, "statement.type", "MERGE")
		fail(run, "id\n1\n", "nothing to update", "statement.type", "UPDATE")
	}},
	{"goes by the keys that are named", func(d database) {
		d.exec(twoPeople)
		succeed(d.putCSV("UPDATE", "Update Keys", " FirstName "), "first_name,age\nBob,40\n")
		succeed(d.putCSV("DELETE", "Delete Keys", "age"), "first_name,age\nNobody,30\n")
		d.want(allPeople, "2|Bob|40")
		fail(d.putCSV("DELETE", "Delete Keys", "id,agee"), "id,age\n2,1\n", `"agee" is no column`)
	}},
	{"never goes by a part of the key", func(d database) {
		d.exec("CREATE TABLE t (a INTEGER, b INTEGER, v INTEGER, PRIMARY KEY (a, b)); INSERT INTO t VALUES (1, 1, 0), (1, 2, 0); CREATE TABLE u (v INTEGER, w INTEGER)")
		run := d.putCSV("UPDATE", "Unmatched Column Behavior", "Ignore Unmatched Columns")
		fail(run, "a,v\n1,5\n", `key column "b"`)
		succeed(run, "v,b,a\n5,2,1\n")
		d.want("SELECT v FROM t ORDER BY b", "0", "5")
		fail(d.putCSV("UPDATE", "Table Name", "u"), "v,w\n1,2\n", "no primary key")
	}},
	{"follows a stream of changes in order", func(d database) {
		d.exec(people)
		run := d.putJSON("Use Record Path", "Statement Type Record Path", "/op", "Data Record Path", "/row", "Delete Keys", "id")
		succeed(run, `{"op":"c","row":{"id":1,"age":1}} {"op":"r","row":{"id":2,"age":2}} {"op":"d","row":{"id":1}}
			{"op":"c","row":{"id":1,"age":3}} {"op":"u","row":{"id":1,"age":4}} {"op":"upsert","row":{"id":3,"age":5}}`)
		fail(run, `{"op":"d","row":{"id":1}} {"op":"x","row":{"id":2}}`, "record 2")
		fail(run, `{"op":"c","row":null}`, "not a record")
		d.want("SELECT id, age FROM t ORDER BY id", "1|4", "2|2", "3|5")
		succeed(d.putJSON("INSERT", "Data Record Path", "/rows[*]"), `{"rows":[{"id":7},{"id":8}]}`)
		d.want("SELECT count(*) FROM t", "5")
	}},
	{"runs SQL from fields, and before and after", func(d database) {
		d.exec(twoPeople)
		run := d.putJSON("Use statement.type Attribute", "Field Containing SQL", "q", "Allow Multiple SQL Statements", "true",
			"Pre-Processing SQL", "DELETE FROM t WHERE id = ${gone}", "Post-Processing SQL", `UPDATE t SET age = 0; UPDATE t SET first_name = 'a\;b' WHERE id = 4`)
		fail(run, `{"q":"INSERT INTO t (id) VALUES (3)"} {"q":"INSERT INTO t (id) VALUES (3)"}`, "record 2", "statement.type", "SQL", "gone", "1")
		d.want(allPeople, "1|Ann|30", "2|Bob|NULL")
		succeed(run, `{"q":"INSERT INTO t VALUES (3, 'x;?', 1); INSERT INTO t (id) VALUES (4);"}`, "statement.type", "sql", "gone", "1")
		d.want(allPeople, "2|Bob|0", "3|x;?|0", "4|a;b|0")
	}},
	{"writes all or none", func(d database) {
		d.exec(people)
		for _, autoCommit := range []string{"false", "true"} {
			run, good := d.putCSV("INSERT", "Database Session AutoCommit", autoCommit), "id,first_name\n"+numbered("%d,"+strings.Repeat("x", 100), 25_000)
			fail(run, good+"17,again\n", "25001")
			fail(run, good+"7.9,fraction\n", `record 25001: field "id": "7.9"`)
			fail(run, good+"1,\"open\n", "quote")
			d.want("SELECT count(*) FROM t", "0")
		}
		succeed(d.putCSV("INSERT", "Maximum Batch Size", "0"), "id,first_name\n"+numbered("%d,"+strings.Repeat("x", 100), 50_001))
		succeed(d.putCSV("UPSERT", "Maximum Batch Size", "700"), "id,age\n"+numbered("%d,%[1]d", 3000))
		d.want("SELECT count(*), max(id), sum(age) FROM t", "50001|50001|4501500")
	}},
	{"sorts a batch that is partly refused", func(d database) {
		d.exec(people)
		run := d.putCSV("INSERT")
		for i := range 60 {
			run.Enqueue(fmt.Sprintf("id,age\n%d,1\n%d,1\n", 100+i, map[bool]int{true: 0, false: i}[i%20 == 19]))
		}
		run.Drain()
		if good, bad := len(run.All("success")), len(run.All("failure")); good != 57 || bad != 3 || run.Counter("INSERT updates performed") != 114 {
			d.Errorf("%d succeeded and %d failed", good, bad)
		}
		d.want("SELECT count(*) FROM t", "114")
	}},
	{"lets none overtake a FlowFile that is rolled back", func(d database) {
		d.exec(twoPeople)
		run := d.putCSV("INSERT", "Rollback On Failure", "true")
		for _, id := range []string{"3", "4", "1", "5"} {
			run.Enqueue("id\n" + id + "\n")
		}
		run.Drain()
		if run.None("failure", "retry"); run.Queued() != 2 {
			d.Errorf("%d are queued", run.Queued())
		}
		d.want("SELECT max(id) FROM t", "4")
		d.exec("DELETE FROM t WHERE id = 1")
		run.Drain()
		d.want("SELECT id FROM t ORDER BY id", "1", "2", "3", "4", "5")
	}},
	{"says what does not match", func(d database) {
		d.exec("CREATE TABLE t (id " + d.spell("SERIAL", "INTEGER AUTO_INCREMENT", "INTEGER") + " PRIMARY KEY, a_b INTEGER NOT NULL, ab INTEGER, c INTEGER NOT NULL DEFAULT 4)")
		run := d.putCSV("INSERT", "Unmatched Field Behavior", "Fail on Unmatched Fields")
		succeed(run, "ab,a_b\n1,2\n")
		d.want(allPeople, "1|2|1|4")
		fail(run, "a_b,z\n1,2\n", `"z" matches no column`)
		fail(run, "ab\n1\n", `required column "a_b"`)
		fail(run, "AB\n1\n", "matches both")
		fail(run, "a_b,c,C\n1,2,3\n", "both match")
		fail(d.putCSV("INSERT", "Translate Field Names", "false"), "A_B\n1\n", "no field matches a column")
		fail(d.putCSV("INSERT", "Table Name", "${table}"), "ab\n1\n", "no such table", "table", "t (ab) VALUES (1); --").Attr("putdatabaserecord.error",
			"t (ab) VALUES (1); --: there is no such table, or the user may not see it")
	}},
	{"takes any names", func(d database) {
		quote := d.spell(`"`, "`", `"`)
		d.exec(strings.ReplaceAll("CREATE TABLE ~Odd ~~one?~ (~order~ INTEGER, ~Unit-Price ($1)~ INTEGER)", "~", quote))
		run := d.putCSV("INSERT", "Table Name", "Odd "+quote+"one?", "Column Name Translation Strategy", "REMOVE_ALL_SPECIAL_CHAR")
		succeed(run, "ORDER,unit price 1\n1,2\n")
		succeed(d.putCSV("INSERT", "Table Name", "Odd "+quote+"one?", "Column Name Translation Strategy", "PATTERN", "Column Name Translation Pattern", "^x_"), "x_order\n3\n")
		d.want(strings.ReplaceAll("SELECT * FROM ~Odd ~~one?~ ORDER BY 1", "~", quote), "1|2", "3|NULL")
	}},
	{"finds a column that was added", func(d database) {
		d.exec(people)
		run := d.putCSV("INSERT")
		succeed(run, "id,town\n1,Ulm\n")
		d.exec("ALTER TABLE t ADD COLUMN town VARCHAR(9)")
		succeed(run, "id,town\n2,Gent\n")
		d.want("SELECT town FROM t ORDER BY id", "NULL", "Gent")
	}},
	{"converts text, and refuses what would change", func(d database) {
		d.exec("CREATE TABLE t (n BIGINT, ok BOOLEAN, day DATE, zip VARCHAR(9), data " + d.spell("BYTEA", "BLOB", "BLOB") + ")")
		run := d.putCSV("INSERT", "Binary String Format", "Hexadecimal")
		succeed(run, "n,ok,day,zip,data\n9007199254740993,yes,2024-02-29T23:59:59,00731,00ff5c\n 8.0 ,0, ,,\n")
		d.want("SELECT n, CASE WHEN ok THEN 1 ELSE 0 END, "+d.spell("day::text", "day", "day || ''")+", zip, lower("+d.spell("encode(data, 'hex')", "hex(data)", "hex(data)")+") FROM t WHERE n > 8",
			"9007199254740993|1|2024-02-29|00731|00ff5c")
		d.want("SELECT count(*) FROM t WHERE n = 8 AND NOT ok AND day IS NULL", "1")
		fail(run, "n\n123456789012345678901\n", "out of range")
		fail(run, "ok\nmaybe\n", `field "ok"`)
		fail(run, "day\n01/02/2024\n", "give the reader its format")
		fail(run, "data\nxyz\n", "is not Hexadecimal")
	}},
	{"finds rows by inexact kinds of numbers", func(d database) {
		if d.vendor == service.SQLite {
			d.Skip("it has only doubles")
		}
		d.exec("CREATE TABLE t (f " + d.spell("REAL", "FLOAT", "") + ", n DECIMAL(30, 2)); INSERT INTO t VALUES (0.1, 123456789012345678.91), (0.1, 123456789012345678.92)")
		succeed(d.putCSV("DELETE"), "f,n\n0.1,123456789012345678.91\n")
		d.want("SELECT n FROM t", "123456789012345678.92")
	}},
	{"gives the same rows in bulk and one by one", bulkEqualsPlain},
	{"shares a table among tasks", func(d database) {
		d.exec(people)
		run := d.putCSV("INSERT").Tasks(4)
		for i := range 200 {
			run.Enqueue(fmt.Sprintf("id,unknown\n%d,x\n", i))
		}
		run.Drain()
		run.None("failure", "retry")
		d.want("SELECT count(*) FROM t", "200")
	}},
	{"verifies the table", func(d database) {
		d.exec(people)
		for table, want := range map[string]component.Outcome{"t": component.Successful, "u": component.Failed} {
			steps := d.putCSV("INSERT", "Table Name", "${table}").Verify("table", table)
			if last := steps[len(steps)-1]; last.Outcome != want {
				d.Errorf("%s: %+v", table, steps)
			}
		}
	}},
}

func bulkEqualsPlain(d database) {
	columns := " (id INTEGER, words " + d.spell("TEXT", "TEXT COLLATE utf8mb4_bin", "TEXT") + ", n BIGINT, x DOUBLE PRECISION, doc TEXT)"
	d.exec("CREATE TABLE t" + columns + "; CREATE TABLE u" + columns)
	bulk, plain := d.putJSON("INSERT"), d.putJSON("INSERT", "Table Name", "u", "Maximum Batch Size", "1")
	words := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{`\`, `\N`, `\.`, "\n", "\r", "\t", "'", `"`, "?", "$1", "é", "😀", " ", "a"}), 0, 6),
		func(parts []string) string { return strings.Join(parts, "") })
	row := rapid.Custom(func(t *rapid.T) map[string]any {
		return map[string]any{
			"words": rapid.Ptr(words, true).Draw(t, "words"), "n": rapid.Ptr(rapid.Int64(), true).Draw(t, "n"),
			"x": rapid.Float64Range(-1e300, 1e300).Draw(t, "x"), "doc": map[string]string{"k": words.Draw(t, "doc")},
		}
	})
	var rows []map[string]any
	var want []string
	for id := range 1500 {
		r := row.Example(id)
		text := "NULL"
		if given := r["words"].(*string); given != nil {
			text = *given
		}
		r["id"], rows, want = id, append(rows, r), append(want, "["+text+"]")
	}
	content, err := json.Marshal(rows)
	if err != nil {
		d.Fatal(err)
	}
	succeed(bulk, string(content))
	succeed(plain, string(content))
	d.want("SELECT "+d.spell("'[' || coalesce(words, 'NULL') || ']'", "concat('[', coalesce(words, 'NULL'), ']')", "'[' || coalesce(words, 'NULL') || ']'")+" FROM t ORDER BY id", want...)
	if d.rows(allPeople) != d.rows("SELECT * FROM u ORDER BY id") {
		d.Error("the two tables differ")
	}
}

func TestADatabaseThatIsAwayTakesNiFisRelationship(t *testing.T) {
	for pool, want := range map[*component.Type]string{dbpool.DBCPConnectionPool: "failure", dbpool.HikariCPConnectionPool: "retry"} {
		run := componenttest.New(t, dbwrite.PutDatabaseRecord, "Table Name", "t", "Statement Type", "INSERT").Service("Record Reader", jsonrecord.JsonTreeReader).
			Service(poolProperty, pool, "Database Connection URL", "jdbc:sqlite:"+t.TempDir()+"/no/such.db")
		run.Enqueue("{}")
		run.Drain()
		run.Next(want).Content("{}")
	}
}
