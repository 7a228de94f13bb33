//go:build integration || compat

package dbpool

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/internal/peer/mariadb"
	"runnel.example/runnel/internal/peer/postgres"
	"runnel.example/runnel/internal/peer/sqldb"
)

func open(t *testing.T, server *sqldb.Server, settings string, pairs ...string) *pool {
	t.Helper()
	return start(t, configure(t, DBCPConnectionPool, server.URL(server.Home)+settings, append([]string{"Database User", sqldb.User, "Password", sqldb.Password}, pairs...)...))
}

func answer(t *testing.T, p *pool, query string) (text string) {
	t.Helper()
	if err := lend(t, p).QueryRowContext(t.Context(), query).Scan(&text); err != nil {
		t.Fatal(err)
	}
	return text
}

func TestRealPostgreSQL(t *testing.T) {
	server := postgres.ForTest(t)
	t.Run("settings", func(t *testing.T) {
		p := open(t, server, "?currentSchema=a,b&ApplicationName=night%20run", "options", "-c work_mem=5MB")
		if got := answer(t, p, "SELECT concat_ws(' ', current_setting('search_path'), current_setting('application_name'), current_setting('work_mem'))"); got != "a,b night run 5MB" {
			t.Error(got)
		}
	})
	t.Run("silence", func(t *testing.T) {
		conn := lend(t, open(t, server, "?socketTimeout=2"))
		if _, err := conn.ExecContext(t.Context(), "SELECT pg_sleep(60)"); err == nil || !conn.Passing(err) {
			t.Errorf("it gives %v", err)
		}
	})
	t.Run("TLS", func(t *testing.T) { postgresTLS(t, server) })
	faults(t, server, "SET statement_timeout = 10; SELECT pg_sleep(60)")
}

func postgresTLS(t *testing.T, server *sqldb.Server) {
	if _, err := open(t, server, "?sslmode=require").Connect(t.Context(), nil); err == nil {
		t.Error("it went on without TLS")
	}
	// Its certificate is for 127.0.0.1, and not for localhost.
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	path := filepath.Join(server.Dir, "server.pem")
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	// The server wants a key that is its own user's.
	err = errors.Join(err, os.WriteFile(path, both, 0o644), server.Exec(t.Context(), server.Home, "COPY (SELECT 1) TO PROGRAM 'install -m 600 "+path+" server.key && cp server.key server.crt'"),
		server.Exec(t.Context(), server.Home, "ALTER SYSTEM SET ssl = on"))
	if server.Kill(); errors.Join(err, server.Start(t.Context())) != nil {
		t.Fatal("the server did not take its certificate: ", err)
	}
	trusted := &tls.Config{RootCAs: x509.NewCertPool()}
	trusted.RootCAs.AddCert(donor.Certificate())
	for _, test := range []struct {
		host, settings string
		trust          *tls.Config
		works          bool
	}{
		{"127.0.0.1", "", new(tls.Config), true},
		{"127.0.0.1", "?ssl=true", new(tls.Config), false},
		{"127.0.0.1", "?sslmode=verify-ca", new(tls.Config), false},
		{"127.0.0.1", "?ssl=true", trusted, true},
		{"localhost", "?ssl=true", trusted, false},
		{"localhost", "?sslmode=verify-ca", trusted, true},
	} {
		target := configure(t, DBCPConnectionPool, strings.Replace(server.URL(server.Home), "127.0.0.1", test.host, 1)+test.settings,
			"Database User", sqldb.User, "Password", sqldb.Password).Service.(*pool).target
		db, err := target.open(test.trust)
		if err != nil {
			t.Fatal(err)
		}
		encrypted := false
		err = db.QueryRowContext(t.Context(), "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()").Scan(&encrypted)
		if _ = db.Close(); encrypted != test.works || (err == nil) != test.works {
			t.Errorf("%s%s: encrypted is %v, with %v", test.host, test.settings, encrypted, err)
		}
	}
}

func TestRealMariaDB(t *testing.T) {
	server := mariadb.ForTest(t)
	t.Run("settings", func(t *testing.T) {
		if err := server.Exec(t.Context(), server.Home, "SET GLOBAL sql_mode = ''"); err != nil {
			t.Fatal(err)
		}
		if got := answer(t, open(t, server, "?sessionVariables=wait_timeout=77"), "SELECT CONCAT(@@sql_mode, @@wait_timeout)"); got != "STRICT_TRANS_TABLES77" {
			t.Error(got)
		}
		if _, err := open(t, server, "?useSSL=true").Connect(t.Context(), nil); err == nil {
			t.Error("it went on without TLS")
		}
	})
	t.Run("no local file", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "private")
		if err := errors.Join(os.WriteFile(path, []byte("1\n"), 0o600), server.Exec(t.Context(), server.Home, "CREATE TABLE loaded (n INT)")); err != nil {
			t.Fatal(err)
		}
		p := open(t, server, "")
		if _, err := lend(t, p).ExecContext(t.Context(), "LOAD DATA LOCAL INFILE '"+path+"' INTO TABLE loaded"); err == nil || answer(t, p, "SELECT COUNT(*) FROM loaded") != "0" {
			t.Errorf("it gives %v", err)
		}
	})
	faults(t, server, "KILL CONNECTION_ID()")
}

// faults ends with a server that has been killed and started again. passing is a script that fails for a reason that may pass.
func faults(t *testing.T, server *sqldb.Server, passing string) {
	if _, err := open(t, server, "", "Password", "not-the-password").Connect(t.Context(), nil); err == nil || strings.Contains(err.Error(), "not-the-password") {
		t.Errorf("a wrong password gives %v", err)
	}
	p := open(t, server, "", "Validation Query", "SELECT 1")
	for script, want := range map[string]bool{"SELECT * FROM nowhere": false, "not SQL": false, passing: true} {
		conn := lend(t, p)
		var err error
		for statement := range strings.SplitSeq(script, ";") {
			_, err = conn.ExecContext(t.Context(), statement)
		}
		if err == nil || conn.Passing(err) != want {
			t.Errorf("%s gives %v, and passing should be %v", script, err, want)
		}
	}
	held, idle := lend(t, p), lend(t, p)
	_ = idle.Close()
	server.Kill()
	for range 2 {
		if _, err := held.ExecContext(t.Context(), "SELECT 1"); err == nil || !held.Passing(err) {
			t.Errorf("a lost connection gives %v", err)
		}
	}
	if err := server.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	if answer(t, p, "SELECT 2") != "2" {
		t.Error("it did not connect again")
	}
}
