package dbpool

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/internal/freeport"
)

func configure(t *testing.T, typ *component.Type, url string, pairs ...string) *component.Instance {
	t.Helper()
	properties := map[string]string{"Database Connection URL": url}
	for i := 0; i < len(pairs); i += 2 {
		properties[pairs[i]] = pairs[i+1]
	}
	in, problems := typ.Configure(component.Config{Properties: properties})
	if problems != nil {
		t.Fatal(problems)
	}
	return in
}

func start(t *testing.T, in *component.Instance) *pool {
	t.Helper()
	if err := in.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = in.Stop() })
	return in.Service.(*pool)
}

func lend(t *testing.T, p *pool) service.Connection {
	t.Helper()
	conn, err := p.Connect(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestAServerThatIsDown(t *testing.T) {
	port, err := freeport.Find()
	if err != nil {
		t.Fatal(err)
	}
	for _, form := range []string{"postgresql://%s/x?password=hush-hush", "mysql://u:hush-hush@%s/x", "sqlserver://%s;password=hush-hush", "oracle:thin:u/hush-hush@//%s/x", "clickhouse://u:hush-hush@%s/x"} {
		for _, typ := range []*component.Type{DBCPConnectionPool, HikariCPConnectionPool} {
			_, err := start(t, configure(t, typ, fmt.Sprintf("jdbc:"+form, fmt.Sprint("127.0.0.1:", port)))).Connect(t.Context(), nil)
			if err == nil || !strings.Contains(err.Error(), "refused") || strings.Contains(err.Error(), "hush") || errors.Is(err, service.ErrTransient) != (typ == HikariCPConnectionPool) {
				t.Errorf("%s with %s gives %v", typ.Name(), form, err)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := start(t, configure(t, DBCPConnectionPool, "jdbc:sqlite:"+t.TempDir()+"/a b#.db", "Max Total Connections", "2",
			"Minimum Idle Connections", "1", "Time Between Eviction Runs", "1 min"))
		first, second := lend(t, p), lend(t, p)
		if _, err := p.Connect(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "Max Wait Time") {
			t.Errorf("a third connection gives %v", err)
		}
		_, _ = first.Close(), second.Close()
		for _, want := range []int{2, 1, 1} {
			if time.Sleep(20 * time.Minute); p.db.Stats().Idle != want {
				t.Errorf("%d are idle, want %d", p.db.Stats().Idle, want)
			}
		}
	})
}

func TestValidationQuery(t *testing.T) {
	p := start(t, configure(t, DBCPConnectionPool, "jdbc:sqlite:"+t.TempDir()+"/db", "Validation Query", "SELECT * FROM nowhere"))
	if _, err := p.Connect(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "nowhere") || p.db.Stats().OpenConnections != 0 {
		t.Errorf("it gives %v, and leaves %+v", err, p.db.Stats())
	}
}

func TestADatabaseInMemoryLastsAsLongAsItsPool(t *testing.T) {
	p := start(t, configure(t, DBCPConnectionPool, "jdbc:sqlite::memory:", "Maximum Idle Connections", "0"))
	for _, statement := range []string{"CREATE TABLE t (n)", "INSERT INTO t VALUES (1)"} {
		conn := lend(t, p)
		if _, err := conn.ExecContext(t.Context(), statement); err != nil || conn.Close() != nil {
			t.Fatal(err)
		}
	}
}

func TestVerify(t *testing.T) {
	for url, works := range map[string]bool{"jdbc:sqlite::memory:": true, "jdbc:sqlite:" + t.TempDir() + "/none/db": false} {
		if found, err := configure(t, HikariCPConnectionPool, url).Checks()[0].Run(t.Context(), nil); (err == nil) != works {
			t.Errorf("%s gives %q, %v", url, found, err)
		}
	}
}
