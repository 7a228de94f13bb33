package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"runnel.example/runnel/internal/peer/daemon"
	"runnel.example/runnel/internal/peer/postgres"
	"runnel.example/runnel/internal/peer/sqldb"
)

func toDatabaseLine(s shape, amount func(nominal float64, side string) float64) line {
	return line{
		row: "to-database", name: "to-database", unit: "rows/s", sides: []string{sideRunnel, sideNiFi, sideNiFiSync, sidePsql}, nifi: "run=0,tasks=2",
		method: "GetFile > PutDatabaseRecord (INSERT, CSVReader with the schema given) into a PostgreSQL table with no index, on the same cores. " +
			"The input is that of csv-to-json, and every row of the table is checked. NiFi's driver has reWriteBatchedInserts. " +
			"`psql` runs one `\\copy` for each file. CPU and memory leave out the server's.",
		input:   func(dir, side string) (*input, error) { return csvInput(dir, s, amount(2e6, side)) },
		measure: measureToDatabase,
		targets: []target{faster(sideNiFi, 3), faster(sidePsql, 0.6)},
	}
}

// A database is where a flow writes.
type database struct {
	// URL is JDBC's, with the password. Driver is NiFi's jar.
	URL, Driver string
	server      *sqldb.Server
}

func measureToDatabase(ctx context.Context, t trial) (_ sample, err error) {
	// The server's user may not enter the trial's own folder.
	dir, err := os.MkdirTemp("", "bench-postgres-")
	if err != nil {
		return sample{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	server, err := postgres.Start(ctx, dir)
	if err != nil {
		return sample{}, err
	}
	defer server.Kill()
	db := database{server: server, URL: fmt.Sprintf("%s?user=%s&password=%s&reWriteBatchedInserts=true", server.URL(server.Home), sqldb.User, sqldb.Password)}
	if _, isJava := t.engine.(*nifiPeer); isJava {
		db.Driver = daemon.Installed("jdbc", server.Jar+".jar")
	}
	t.engine = intoTable{t.engine.(mover)}
	return measureFiles(flow{Template: "to-database", Database: db}, true)(ctx, t)
}

// intoTable gives a side an empty table, and afterwards writes the rows where its output is checked.
type intoTable struct{ side mover }

func (i intoTable) move(ctx context.Context, dir string, f flow, files int) (outcome, error) {
	types := map[string]string{"long": "bigint", "int": "integer", "double": "double precision", "boolean": "boolean", "string": "text"}
	var columns []string
	for _, c := range f.Columns() {
		columns = append(columns, c.Name+" "+types[c.Type])
	}
	server := f.Database.server
	for _, script := range []string{"DROP TABLE IF EXISTS loaded; CREATE TABLE loaded (" + strings.Join(columns, ", ") + ")", "CHECKPOINT"} {
		if err := server.Exec(ctx, server.Home, script); err != nil {
			return outcome{}, err
		}
	}
	o, err := i.side.move(ctx, dir, f, files)
	if err != nil {
		return o, err
	}
	return o, dumpTable(ctx, server, f.Out)
}

func dumpTable(ctx context.Context, server *sqldb.Server, dir string) error {
	db := server.Open(server.Home)
	defer db.Close()
	rows, err := db.QueryContext(ctx, "SELECT row_to_json(loaded)::text FROM loaded")
	if err != nil {
		return err
	}
	defer rows.Close()
	var object string
	const unused = 999_999 // by the empty files
	unwritten := writeFile(dir, unused, func(w *bufio.Writer) {
		for err == nil && rows.Next() {
			err = rows.Scan(&object)
			fmt.Fprintln(w, object)
		}
	})
	return errors.Join(err, unwritten, rows.Err())
}

// psql is PostgreSQL's own client, which hands the files to the server unread.
type psql struct{}

func (psql) move(ctx context.Context, dir string, f flow, _ int) (outcome, error) {
	program, missing := daemon.Program("postgres")
	names, err := fileNames(f.In)
	if err = errors.Join(missing, err); err != nil {
		return outcome{}, err
	}
	server := f.Database.server
	args := []string{"--no-psqlrc", "--set", "ON_ERROR_STOP=1", fmt.Sprintf("postgres://%s:%s@%s/%s", sqldb.User, sqldb.Password, daemon.Address(server.Port()), server.Home)}
	for _, name := range names {
		args = append(args, "--command", fmt.Sprintf(`\copy loaded FROM '%s' (FORMAT csv, HEADER)`, strings.ReplaceAll(filepath.Join(f.In, name), "'", "''")))
	}
	cmd := exec.CommandContext(ctx, filepath.Join(filepath.Dir(program), "psql"), args...)
	cmd.Dir = dir
	p, err := launch(ctx, cmd)
	if err != nil {
		return outcome{}, err
	}
	return p.wait()
}
