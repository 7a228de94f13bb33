//go:build unix

// Package mariadb runs a MariaDB server for a test or a benchmark.
package mariadb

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

	"github.com/go-sql-driver/mysql"

	"runnel.example/runnel/internal/freeport"
	"runnel.example/runnel/internal/peer/daemon"
	"runnel.example/runnel/internal/peer/sqldb"
)

const accounts = `CREATE USER IF NOT EXISTS ` + sqldb.User + `@'127.0.0.1' IDENTIFIED BY '` + sqldb.Password + `';
GRANT ALL ON *.* TO ` + sqldb.User + `@'127.0.0.1' WITH GRANT OPTION;
`

// ForTest starts a server that ends with the test.
func ForTest(t testing.TB) *sqldb.Server {
	t.Helper()
	return sqldb.ForTest(t, Start)
}

// Start makes a data directory in dir, and starts its server.
func Start(ctx context.Context, dir string) (*sqldb.Server, error) {
	program, missing := daemon.Program("mariadbd")
	installer, noInstaller := daemon.Program("mariadb-install-db")
	port, noPort := freeport.Find()
	user, noUser := daemon.Unprivileged(dir)
	accountsFile := filepath.Join(dir, "accounts.sql")
	unwritten := os.WriteFile(accountsFile, []byte(accounts), 0o644) //nolint:gosec // the server's user reads it
	if err := errors.Join(missing, noInstaller, noPort, noUser, unwritten); err != nil {
		return nil, err
	}
	common := []string{"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--tmpdir=" + dir, "--skip-name-resolve", "--innodb-log-file-size=16M"}
	install := exec.CommandContext(ctx, installer, append(common, "--skip-test-db")...)
	install.Dir, install.SysProcAttr = dir, user
	if out, err := install.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("mariadb-install-db: %w\n%s", err, out)
	}
	s := &sqldb.Server{Prefix: "jdbc:mariadb://" + daemon.Address(port) + "/", Class: "org.mariadb.jdbc.Driver", Jar: "mariadb-java-client",
		ListenPort: port, Home: "mysql"}
	s.Open = func(place string) *sql.DB {
		config := mysql.NewConfig()
		config.User, config.Passwd, config.Net, config.Addr, config.DBName = sqldb.User, sqldb.Password, "tcp", daemon.Address(port), place
		config.MultiStatements, config.Logger = true, new(mysql.NopLogger)
		connector, _ := mysql.NewConnector(config) // the configuration is sound
		return sql.OpenDB(connector)
	}
	s.Daemon = daemon.Daemon{Dir: dir, Ready: s.Ping, Command: func() *exec.Cmd {
		cmd := exec.Command(program, append(common, "--bind-address=127.0.0.1", "--port="+strconv.Itoa(port), //nolint:noctx // Kill ends it
			"--socket="+filepath.Join(dir, "socket"), "--init-file="+accountsFile, "--character-set-server=utf8mb4", "--default-time-zone=+00:00")...)
		cmd.SysProcAttr = user
		return cmd
	}}
	return s, s.Start(ctx)
}
