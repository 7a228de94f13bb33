//go:build unix

package dbwrite_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/dbpool"
	"runnel.example/runnel/catalog/dbwrite"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/internal/peer/sqldb"
	"runnel.example/runnel/internal/peer/sqlite"
)

// database is an empty one, for one test.
type database struct {
	*testing.T
	vendor     service.Vendor
	server     *sqldb.Server
	place, url string
}

// scenario is a test that every database must pass.
type scenario struct {
	name string
	play func(database)
}

func playAll(t *testing.T, fresh func(*testing.T) database) {
	for _, s := range slices.Concat(recordScenarios, sqlScenarios, tableScenarios) {
		t.Run(s.name, func(t *testing.T) { s.play(fresh(t)) })
	}
}

func TestOnSQLite(t *testing.T) { playAll(t, on(sqlite.ForTest(t), service.SQLite)) }

func on(server *sqldb.Server, vendor service.Vendor) func(*testing.T) database {
	return func(t *testing.T) database {
		place := "t" + strings.ToLower(rand.Text()[:15])
		if err := server.Create(t.Context(), place); err != nil {
			t.Fatal(err)
		}
		return database{T: t, vendor: vendor, server: server, place: place, url: server.URL(place)}
	}
}

func (d database) exec(script string) {
	d.Helper()
	if err := d.server.Exec(d.Context(), d.place, script); err != nil {
		d.Fatal(err)
	}
}

func (d database) rows(query string) string {
	d.Helper()
	text, err := d.server.Rows(d.Context(), d.place, query)
	if err != nil {
		d.Fatal(err)
	}
	return text
}

func (d database) want(query string, rows ...string) {
	d.Helper()
	if got, want := strings.TrimSuffix(d.rows(query), "\n"), strings.Join(rows, "\n"); got != want {
		d.Errorf("%s gives\n%.2000s\nwant\n%.2000s", query, got, want)
	}
}

// spell picks one of PostgreSQL's, MySQL's and SQLite's texts.
func (d database) spell(postgres, mysql, lite string) string {
	return map[service.Vendor]string{service.PostgreSQL: postgres, service.MySQL: mysql, service.SQLite: lite}[d.vendor]
}

func (d database) poolProperties() []string {
	return []string{"Database Connection URL", d.url, "Database User", sqldb.User, "Password", sqldb.Password}
}

func (d database) processor(typ *component.Type, pool string, properties ...string) *componenttest.Run {
	return componenttest.New(d.T, typ, properties...).Service(pool, dbpool.DBCPConnectionPool, d.poolProperties()...)
}

const poolProperty = "Database Connection Pooling Service"

// bare is a PutDatabaseRecord into the table t, which has no reader yet.
func (d database) bare(kind string, properties ...string) *componenttest.Run {
	return d.processor(dbwrite.PutDatabaseRecord, poolProperty, append([]string{"Table Name", "t", "Statement Type", kind}, properties...)...)
}

func (d database) putJSON(kind string, properties ...string) *componenttest.Run {
	return d.bare(kind, properties...).Service("Record Reader", jsonrecord.JsonTreeReader)
}

func (d database) putCSV(kind string, properties ...string) *componenttest.Run {
	return d.bare(kind, properties...).Service("Record Reader", csv.CSVReader, "Schema Access Strategy", "csv-header-derived")
}

// succeed and fail send one FlowFile through.
func succeed(run *componenttest.Run, content string, attributes ...string) *componenttest.Output {
	run.Enqueue(content, attributes...)
	run.Drain()
	run.None("failure")
	return run.Next("success")
}

func fail(run *componenttest.Run, content, reason string, attributes ...string) *componenttest.Output {
	run.Enqueue(content, attributes...)
	run.Drain()
	return run.Next("failure").Content(content).Reason(reason)
}

// numbered is lines of a format, for the numbers from 1.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i+1)
	}
	return text.String()
}
