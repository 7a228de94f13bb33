package dbpool

import (
	"crypto/tls"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
	sqlitedriver "github.com/ncruces/go-sqlite3/driver"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

func parseSQLite(t *target, rest string, r *reading) error {
	path, query, _ := strings.Cut(rest, "?")
	r.query(query)
	t.uri += path
	if file, isURI := strings.CutPrefix(path, "file:"); isURI {
		path = unescape(strings.TrimPrefix(file, "//"))
	}
	if strings.HasPrefix(path, ":resource:") {
		return component.NotSupported("a SQLite database must be a file or :memory:")
	}
	mode := r.oneOf("mode", "ro", "rw", "rwc", "memory")
	t.vendor, t.judge, t.single = service.SQLite, judgeSQLite, path == "" || path == ":memory:" || mode == "memory"
	// No text has this layout, so the driver leaves dates as they are stored.
	options := url.Values{"_timefmt": {"as stored"}}
	if t.single {
		path = ":memory:"
	} else if mode != "" {
		options.Set("mode", mode)
	}
	options.Add("_pragma", fmt.Sprintf("busy_timeout(%d)", r.span("busy_timeout", time.Millisecond, 30*time.Second).Milliseconds()))
	for _, pragma := range [][]string{
		{"journal_mode", "delete", "truncate", "persist", "memory", "wal", "off"},
		{"synchronous", "off", "normal", "full", "extra"},
		{"foreign_keys", "true", "false", "on", "off", "1", "0"},
	} {
		if value := r.oneOf(pragma[0], pragma[1:]...); value != "" {
			options.Add("_pragma", pragma[0]+"("+value+")")
		}
	}
	r.ignore("cache cache_size shared_cache temp_store transaction_mode")
	t.open = func(*tls.Config) (*sql.DB, error) {
		name := "file:" + strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23").Replace(path) + "?" + options.Encode()
		return sqlitedriver.Open(name, func(conn *sqlite3.Conn) error {
			conn.Limit(sqlite3.LIMIT_ATTACHED, 0) // SQL in a FlowFile could otherwise read and write any file
			return nil
		})
	}
	return nil
}

func judgeSQLite(err error) (passing, answered bool) {
	passing = slices.ContainsFunc([]sqlite3.ErrorCode{sqlite3.BUSY, sqlite3.LOCKED, sqlite3.FULL, sqlite3.IOERR, sqlite3.INTERRUPT},
		func(code sqlite3.ErrorCode) bool { return errors.Is(err, code) })
	_, answered = errors.AsType[*sqlite3.Error](err)
	return passing, passing || answered
}
