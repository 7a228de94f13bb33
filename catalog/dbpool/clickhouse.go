package dbpool

import (
	"cmp"
	"crypto/tls"
	"database/sql"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"runnel.example/runnel/component/service"
)

// parseClickHouse reads the URLs of ClickHouse's JDBC driver, which speaks HTTP.
func parseClickHouse(t *target, rest string, r *reading) error {
	rest, secure := strings.CutPrefix(strings.TrimPrefix(rest, "http:"), "https:")
	_, query, _ := strings.Cut(rest, "?")
	r.query(query)
	port := 8123
	if secure = r.flag("ssl", false) || secure || r.trusting; secure {
		t.security, port = checked, 8443
	}
	addresses, database, err := t.locate(strings.TrimSuffix(rest, query), r, port)
	if err != nil {
		return err
	}
	if r.oneOf("sslmode", "strict", "none") == "none" && secure {
		t.security = unchecked
	}
	t.vendor, t.judge = service.ClickHouse, judgeClickHouse
	t.timeout = r.span("connect_timeout", time.Millisecond, r.span("connection_timeout", time.Millisecond, t.timeout))
	options := clickhouse.Options{Protocol: clickhouse.HTTP, Addr: addresses, DialTimeout: t.timeout,
		ReadTimeout: r.span("socket_timeout", time.Millisecond, 0), Settings: clickhouse.Settings{}}
	for pair := range strings.SplitSeq(r.take("custom_settings", "custom_http_params"), ",") {
		if name, value, is := strings.Cut(pair, "="); is {
			options.Settings[strings.TrimSpace(name)] = value
		}
	}
	database = cmp.Or(r.take("database"), database)
	r.ignore("compress decompress compress_algorithm client_name use_server_time_zone http_connection_provider buffer_size jdbcCompliant")
	t.open = func(trust *tls.Config) (*sql.DB, error) {
		options.Auth = clickhouse.Auth{Database: database, Username: t.user, Password: t.password}
		if options.TLS = t.tlsFor(trust, addresses[0]); options.TLS != nil {
			options.TLS.ServerName = "" // the HTTP client sets each host's
		}
		return clickhouse.OpenDB(&options), nil
	}
	return nil
}

func judgeClickHouse(err error) (passing, answered bool) {
	// Timeouts, too many queries or parts, no memory or room, a read-only replica, a lost keeper.
	codes := []string{"159", "202", "203", "209", "210", "241", "242", "243", "252", "285", "319", "999"}
	if match := regexp.MustCompile(`(?i)\bcode: (\d+)`).FindStringSubmatch(err.Error()); match != nil {
		return slices.Contains(codes, match[1]), true
	}
	overloaded := errors.Is(err, clickhouse.ErrAcquireConnTimeout) || regexp.MustCompile(`HTTP (429|50[234])`).MatchString(err.Error())
	return overloaded, overloaded
}
