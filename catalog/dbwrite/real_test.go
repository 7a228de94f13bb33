//go:build unix && (integration || compat)

package dbwrite_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/dbpool"
	"runnel.example/runnel/catalog/dbread"
	"runnel.example/runnel/catalog/dbwrite"
	"runnel.example/runnel/catalog/files"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/sinks"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/internal/acceptance"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/internal/peer/mariadb"
	"runnel.example/runnel/internal/peer/postgres"
	"runnel.example/runnel/internal/peer/sqldb"
)

var types = slices.Concat(dbwrite.All, dbpool.All, dbread.All, jsonrecord.All, csv.All, avro.All, sinks.All)

func TestMain(m *testing.M) { acceptance.Main(m, types...) }

func TestRealPostgreSQL(t *testing.T) {
	server := postgres.ForTest(t)
	fresh := on(server, service.PostgreSQL)
	t.Run("flows", func(t *testing.T) { compat.RunOn(t, server, "testdata/*.server.yaml", types...) })
	t.Run("example", func(t *testing.T) {
		compat.RunOn(t, server, "../../examples/csv-to-a-database/*.server.yaml", slices.Concat(types, files.All)...)
	})
	playAll(t, fresh)
	for _, s := range postgresScenarios {
		t.Run(s.name, func(t *testing.T) { s.play(fresh(t)) })
	}
	t.Run("types", func(t *testing.T) { roundTripTypes(t, fresh, postgresTypes) })
	t.Run("acceptance", func(t *testing.T) { accept(t, server, "BIGSERIAL", "password authentication failed") })
}

func TestRealMariaDB(t *testing.T) {
	server := mariadb.ForTest(t)
	fresh := on(server, service.MySQL)
	playAll(t, fresh)
	for _, s := range mariaDBScenarios {
		t.Run(s.name, func(t *testing.T) { s.play(fresh(t)) })
	}
	t.Run("types", func(t *testing.T) { roundTripTypes(t, fresh, mariaDBTypes) })
	t.Run("acceptance", func(t *testing.T) { accept(t, server, "BIGINT AUTO_INCREMENT", "Access denied") })
}

func accept(t *testing.T, server *sqldb.Server, serial, refusal string) {
	acceptance.Run(t, acceptance.Connector{
		Server: server, Secret: sqldb.Password, Refusal: refusal, Page: 100,
		Prepare: func(ctx context.Context, place string) error {
			if err := server.Create(ctx, place); err != nil {
				return err
			}
			return server.Exec(ctx, place, "CREATE TABLE messages (place "+serial+" PRIMARY KEY, id INTEGER NOT NULL, text TEXT)")
		},
		Services: fmt.Sprintf(`Pool:
  type: DBCPConnectionPool
  properties: {Database Connection URL: "%s", Database User: %s, Password: "#{secret}"}
Reader: {type: JsonTreeReader}
Writer: {type: JsonRecordSetWriter}`, server.URL("#{place}"), sqldb.User),
		Put: `Put:
  type: PutDatabaseRecord
  penalty: 200 ms
  properties: {Record Reader: Reader, Database Connection Pooling Service: Pool, Statement Type: INSERT, Table Name: messages}
  terminate: success
  to: {retry: Put, failure: Put}`,
		Get: `Get:
  type: QueryDatabaseTableRecord
  schedule: 50 ms
  yield: 200 ms
  properties:
    Database Connection Pooling Service: Pool
    Record Writer: Writer
    Table Name: messages
    Maximum-value Columns: place
    Max Rows Per Flow File: "100"
  to: Out`,
	})
}

var postgresScenarios = []scenario{
	{"copies only where that is the same as inserting", func(d database) {
		d.exec(`CREATE TABLE t (id INTEGER, how TEXT DEFAULT left(current_query(), 4));
			CREATE TABLE ruled (LIKE t); CREATE RULE r AS ON INSERT TO ruled DO INSTEAD INSERT INTO t (id, how) VALUES (NEW.id, 'rule');
			CREATE VIEW viewed AS SELECT id FROM t;
			CREATE TABLE watched (id INTEGER);
			CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO t SELECT NEW.id, count(*) FROM watched; RETURN NULL; END';
			CREATE TRIGGER g AFTER INSERT ON watched FOR EACH ROW EXECUTE FUNCTION f();
			CREATE TABLE numbered (id INTEGER GENERATED ALWAYS AS IDENTITY);
			CREATE TABLE parted (LIKE t INCLUDING DEFAULTS) PARTITION BY RANGE (id); CREATE TABLE part PARTITION OF parted DEFAULT`)
		run := d.putCSV("INSERT", "Table Name", "${table}")
		for i, table := range []string{"T", "ruled", "viewed", "watched", "parted"} {
			succeed(run, fmt.Sprintf("id\n%d1\n%[1]d2\n", i+1), "table", table)
		}
		d.want("SELECT * FROM t UNION SELECT * FROM parted ORDER BY id",
			"11|COPY", "12|COPY", "21|rule", "22|rule", "31|INSE", "32|INSE", "41|1", "42|2", "51|COPY", "52|COPY")
		fail(run, "id\n1\n", "GENERATED ALWAYS", "table", "numbered")
	}},
	{"names the record that is refused", func(d database) {
		d.exec(people)
		for _, kind := range []string{"INSERT", "UPSERT"} {
			fail(d.putCSV(kind), "id,age\n"+numbered("%d,1", 1500)+"0,3000000000\n-1,1\n", "record 1501: ")
		}
	}},
	{"finds a table in a schema", func(d database) {
		d.exec(`CREATE SCHEMA other; CREATE TABLE other.t (a INTEGER); CREATE TABLE other."T" (a INTEGER); CREATE TABLE t (a INTEGER)`)
		succeed(d.putCSV("INSERT", "Database Name", d.place, "Schema Name", "OTHER", "Table Name", "T"), "a\n1\n")
		succeed(d.putCSV("INSERT", "Schema Name", "other", "Table Name", "T", "Quote Table Identifiers", "true"), "a\n2\n")
		succeed(d.putCSV("INSERT", "Database Name", d.place), "a\n3\n")
		fail(d.putCSV("INSERT", "Database Name", "elsewhere"), "a\n4\n", "no such table")
		d.want(`SELECT * FROM other.t, other."T", public.t`, "1|2|3")
	}},
	{"goes to retry when a statement takes too long", func(d database) {
		d.exec("CREATE TABLE t (id INTEGER, slow TEXT DEFAULT pg_sleep(20))")
		run := d.putCSV("INSERT", "Max Wait Time", "300 ms")
		run.Enqueue("id\n1\n")
		run.Drain()
		run.Next("retry").Reason("took more than 300ms")
	}},
	{"sorts out a commit that is refused", func(d database) {
		d.exec("CREATE TABLE t (id INTEGER UNIQUE DEFERRABLE INITIALLY DEFERRED)")
		records, statements := d.putCSV("INSERT"), d.putSQL()
		for i := range 30 {
			records.Enqueue(fmt.Sprintf("id\n%d\n", i-i%10/9))
			statements.Enqueue(fmt.Sprintf("INSERT INTO t VALUES (%d)", 100+i-i%10/9))
		}
		d.wantRouted(records, 27, 3, 0)
		d.wantRouted(statements, 27, 3, 0)
		d.want("SELECT count(*) FROM t", "54")
	}},
}

var mariaDBScenarios = []scenario{
	{"repeats nothing in a table that cannot roll back", func(d database) {
		d.exec("CREATE TABLE t (n TINYINT) ENGINE = MyISAM")
		records, statements := d.putCSV("INSERT"), d.putSQL()
		for i := range 30 {
			records.Enqueue(fmt.Sprintf("n\n1\n%d\n", 1+i%10/9*1000))
			statements.Enqueue(fmt.Sprintf("INSERT INTO t VALUES (%d)", 2+i%10/9*1000))
		}
		d.wantRouted(records, 27, 3, 0)
		d.wantRouted(statements, 27, 3, 0)
		d.want("SELECT n, count(*) FROM t GROUP BY n", "1|57", "2|27")
	}},
	{"ignores a repeated key, but no value that does not fit", func(d database) {
		d.exec(people)
		fail(d.putCSV("INSERT_IGNORE"), "id,first_name\n1,a\n2,"+strings.Repeat("x", 101)+"\n", "too long")
		d.want("SELECT count(*) FROM t", "0")
	}},
}
