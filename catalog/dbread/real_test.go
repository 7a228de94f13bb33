//go:build integration || compat

package dbread_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"runnel.example/runnel/catalog/dbread"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/internal/peer/mariadb"
	"runnel.example/runnel/internal/peer/postgres"
	"runnel.example/runnel/internal/peer/sqldb"
)

func TestReal(t *testing.T) {
	pg, maria := postgres.ForTest(t), mariadb.ForTest(t)
	t.Run("example", func(t *testing.T) { copyTable(t, pg, maria) })
	for _, each := range []struct {
		name    string
		server  *sqldb.Server
		tracked [][]string
	}{
		{"postgres", pg, [][]string{
			{"timestamptz", "'2024-11-03 08:30:00.000001Z'", "'2024-11-03 08:45:00Z'", "'2024-11-03 09:30:00.000001Z'", "'2024-11-03 09:30:00.000002Z'"},
			{"timestamp", "'2024-03-10 01:00:00'", "'2024-03-10 02:15:00'", "'2024-03-10 02:30:00.000001'", "'2024-03-10 03:10:00'"},
			{"numeric", "9.5", "10", "123456789012345678901.1", "123456789012345678901.2"},
			{"real", "0.1", "0.2", "0.3", "0.7"},
			{"time", "'01:00:00'", "'02:00:00'", "'03:00:00.000001'", "'03:00:00.000002'"},
			{"text", "'a'", "'b'", `'c\'''`, "'d'"},
		}},
		{"mariadb", maria, [][]string{
			{"datetime(6)", "'2024-03-10 01:00:00'", "'2024-03-10 02:15:00'", "'2024-03-10 02:30:00.000001'", "'2024-03-10 03:10:00'"},
			{"bigint unsigned", "1", "2", "18446744073709551614", "18446744073709551615"},
			{"float", "0.1", "0.2", "0.3", "0.7"},
			{"date", "'2024-03-08'", "'2024-03-09'", "'2024-03-10'", "'2024-03-11'"},
			{"varchar(9)", "'a'", "'b'", `'c\\'''`, "'D'"},
		}},
	} {
		t.Run(each.name, func(t *testing.T) {
			compat.RunOn(t, each.server, "testdata/any_*.server.yaml", types...)
			compat.RunOn(t, each.server, "testdata/"+each.name+"_*.server.yaml", types...)
			t.Run("changes before the pages are read", func(t *testing.T) { changesBeforeThePagesAreRead(t, each.server) })
			for _, column := range each.tracked {
				t.Run("a slow transaction/"+column[0], func(t *testing.T) { slowTransaction(t, each.server, column[0], column[1:]) })
			}
		})
	}
	t.Run("the state means the same in another time zone", func(t *testing.T) { changeOfZone(t, pg) })
	t.Run("infinity is no maximum", func(t *testing.T) {
		p := newPlace(t, pg, "CREATE TABLE t (id int PRIMARY KEY, at date); INSERT INTO t VALUES (1, '2024-01-01'), (2, 'infinity')")
		run := p.run(dbread.QueryDatabaseTableRecord, "Table Name", "t", "Maximum-value Columns", "at")
		p.want(run, 1, 2)
		p.exec("INSERT INTO t VALUES (3, '2024-01-02')")
		p.want(run, 3)
	})
}

// slowTransaction has the second of four rising values commit after the third has been read.
func slowTransaction(t *testing.T, server *sqldb.Server, typ string, values []string) {
	insert := func(id int) string { return fmt.Sprintf("INSERT INTO t VALUES (%d, %s);", id, values[id-1]) }
	p := newPlace(t, server, "CREATE TABLE t (id int PRIMARY KEY, v "+typ+");"+insert(1))
	db := server.Open(p.name)
	defer db.Close()
	slow, err := db.BeginTx(t.Context(), nil)
	if err == nil {
		_, err = slow.ExecContext(t.Context(), insert(2))
	}
	p.exec(insert(3))
	run := p.run(dbread.QueryDatabaseTableRecord, "Table Name", "t", "Maximum-value Columns", "v")
	p.want(run, 1, 3)
	if err := errors.Join(err, slow.Commit()); err != nil {
		t.Fatal(err)
	}
	run.Restart()
	p.want(run, 2)
	p.exec(insert(4))
	p.want(run, 4)
}

func changeOfZone(t *testing.T, server *sqldb.Server) {
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	p := newPlace(t, server, "CREATE TABLE t (id int, at timestamptz)")
	run := p.run(dbread.QueryDatabaseTableRecord, "Table Name", "t", "Maximum-value Columns", "at")
	for i, zone := range []string{"Asia/Kolkata", "America/Los_Angeles", "America/Los_Angeles", "Pacific/Auckland"} {
		time.Local, _ = time.LoadLocation(zone)
		p.exec(fmt.Sprintf("INSERT INTO t VALUES (%d, timestamptz '2024-11-03 07:50:00Z' + interval '%d min')", i, 40*i))
		run.Restart()
		p.want(run, i)
	}
	run.Stop()
}
