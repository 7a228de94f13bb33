//go:build unix

// Package postgres runs a PostgreSQL server for a test or a benchmark.
package postgres

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver

	"runnel.example/runnel/internal/freeport"
	"runnel.example/runnel/internal/peer/daemon"
	"runnel.example/runnel/internal/peer/sqldb"
)

// ForTest starts a server that ends with the test.
func ForTest(t testing.TB) *sqldb.Server {
	t.Helper()
	return sqldb.ForTest(t, Start)
}

// Start makes a cluster in dir, and starts its server.
func Start(ctx context.Context, dir string) (*sqldb.Server, error) {
	program, missing := daemon.Program("postgres")
	port, noPort := freeport.Find()
	user, noUser := daemon.Unprivileged(dir)
	data, passwordFile := filepath.Join(dir, "data"), filepath.Join(dir, "password")
	unwritten := os.WriteFile(passwordFile, []byte(sqldb.Password), 0o644) //nolint:gosec // the server's user reads it
	if err := errors.Join(missing, noPort, noUser, unwritten); err != nil {
		return nil, err
	}
	initdb := exec.CommandContext(ctx, filepath.Join(filepath.Dir(program), "initdb"), "--pgdata", data, "--no-sync",
		"--username", sqldb.User, "--pwfile", passwordFile, "--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C")
	initdb.Dir, initdb.SysProcAttr = dir, user
	if out, err := initdb.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("initdb: %w\n%s", err, out)
	}
	s := &sqldb.Server{Prefix: "jdbc:postgresql://" + daemon.Address(port) + "/", Class: "org.postgresql.Driver", Jar: "postgresql",
		ListenPort: port, Home: "postgres"}
	s.Open = func(place string) *sql.DB {
		db, _ := sql.Open("pgx", fmt.Sprintf("postgres://%s:%s@%s/%s?sslmode=disable&timezone=UTC", // it fails only on use
			sqldb.User, sqldb.Password, daemon.Address(port), place))
		return db
	}
	s.Daemon = daemon.Daemon{Dir: dir, Ready: s.Ping, Command: func() *exec.Cmd {
		// The killed server's processes may not have been reaped yet, and would count as running.
		_ = os.Remove(filepath.Join(data, "postmaster.pid"))
		cmd := exec.Command(program, "-D", data, "-p", strconv.Itoa(port), "-c", "listen_addresses=127.0.0.1", //nolint:noctx // Kill ends it
			"-c", "unix_socket_directories=", "-c", "wal_level=logical", "-c", "dynamic_shared_memory_type=mmap",
			"-c", "recovery_init_sync_method=syncfs")
		cmd.SysProcAttr = user
		return cmd
	}}
	return s, s.Start(ctx)
}
