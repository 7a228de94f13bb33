//go:build unix

// Package sqldb is what the SQL servers of tests have in common.
package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/internal/peer/daemon"
)

// The account that may do anything on a server.
const (
	User     = "runnel"
	Password = "runnel-test-4711"
)

// Server is a running database server. Each place is a database of its own.
//
// In a flow test, the files named *.sql are run before a round, in order of name, and removed.
// After the round, each NAME.query gives way to NAME.rows, which has a line for each row of its
// result, with "|" between the values.
type Server struct {
	daemon.Daemon
	// Prefix is the JDBC URL up to the place. Class and Jar name NiFi's driver.
	Prefix, Class, Jar string
	ListenPort         int
	// Home is a database that is there from the start.
	Home string
	// Open returns connections to a place, which take several statements at once.
	Open func(place string) *sql.DB
}

// ForTest starts a server that ends with the test.
func ForTest(t testing.TB, start func(ctx context.Context, dir string) (*Server, error)) *Server {
	t.Helper()
	// The server's user may not enter the test's own directory.
	dir, err := os.MkdirTemp("", "runnel-sqldb-") //nolint:usetesting // see above
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	server, err := start(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Kill)
	return server
}

// Port is where it listens.
func (s *Server) Port() int { return s.ListenPort }

// URL is the JDBC URL of a place.
func (s *Server) URL(place string) string { return s.Prefix + place }

// Words let one file of tests run on any server: the URL is $JDBC_PREFIX$SERVER_PLACE.
func (s *Server) Words() []string {
	return []string{"$JDBC_PREFIX", s.Prefix, "$JDBC_CLASS", s.Class, "$JDBC_JAR", daemon.Installed("jdbc", s.Jar+".jar")}
}

// Ping fails until the server takes statements.
func (s *Server) Ping(ctx context.Context) error { return s.Exec(ctx, s.Home, "SELECT 1") }

// Create makes a place, unless it is there.
func (s *Server) Create(ctx context.Context, place string) error {
	if s.Exec(ctx, place, "SELECT 1") == nil {
		return nil
	}
	return s.Exec(ctx, s.Home, "CREATE DATABASE "+place)
}

// Exec runs statements in a place.
func (s *Server) Exec(ctx context.Context, place, script string) error {
	db := s.Open(place)
	_, err := db.ExecContext(ctx, script)
	return errors.Join(err, db.Close())
}

// Load creates the place if it is new, and runs the scripts in dir.
func (s *Server) Load(ctx context.Context, place, dir string) error {
	if err := s.Create(ctx, place); err != nil {
		return err
	}
	if err := consume(dir, ".rows", func(_, _ string) error { return nil }); err != nil {
		return err
	}
	return consume(dir, ".sql", func(_, script string) error { return s.Exec(ctx, place, script) })
}

// Dump answers the queries in dir.
func (s *Server) Dump(ctx context.Context, place, dir string) error {
	return consume(dir, ".query", func(stem, query string) error {
		text, err := s.Rows(ctx, place, query)
		return errors.Join(err, os.WriteFile(stem+".rows", []byte(text), 0o600))
	})
}

// Rows returns a query's result as a .rows file has it.
func (s *Server) Rows(ctx context.Context, place, query string) (string, error) {
	db := s.Open(place)
	defer db.Close()
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return "", err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return "", err
	}
	cells := make([]any, len(names))
	for i := range cells {
		cells[i] = new(*string)
	}
	var text strings.Builder
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return "", err
		}
		for i, cell := range cells {
			names[i] = "NULL"
			if value := *cell.(**string); value != nil {
				names[i] = *value
			}
		}
		text.WriteString(strings.Join(names, "|") + "\n")
	}
	return text.String(), rows.Err()
}

// consume uses and removes the files with an ending.
func consume(dir, ending string, use func(stem, text string) error) error {
	paths, _ := filepath.Glob(filepath.Join(dir, "*"+ending)) // the pattern is well formed
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err == nil {
			err = use(strings.TrimSuffix(path, ending), string(text))
		}
		if err := errors.Join(err, os.Remove(path)); err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(path), err)
		}
	}
	return nil
}
