//go:build unix

// Package sqlite lets the tests of SQL servers run on SQLite files, which need nothing installed.
package sqlite

import (
	"database/sql"
	"path/filepath"
	"testing"

	_ "github.com/ncruces/go-sqlite3/driver" // the driver

	"runnel.example/runnel/internal/peer/sqldb"
)

// ForTest returns a server whose places are files. It has no process to kill or start.
func ForTest(t testing.TB) *sqldb.Server {
	t.Helper()
	dir := t.TempDir()
	return &sqldb.Server{Prefix: "jdbc:sqlite:" + dir + "/", Class: "org.sqlite.JDBC", Jar: "sqlite-jdbc", Home: "home", Open: func(place string) *sql.DB {
		db, _ := sql.Open("sqlite3", "file:"+filepath.Join(dir, place)+"?_timefmt=none&_pragma=busy_timeout(30000)&_pragma=synchronous(off)") // it fails only on use
		return db
	}}
}
