package dbpool

import (
	"cmp"
	"context"
	"crypto/tls"
	"database/sql"
	"errors"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"runnel.example/runnel/component/service"
)

func parsePostgres(t *target, rest string, r *reading) error {
	addresses, database, err := t.locate(rest, r, 5432)
	if err != nil {
		return err
	}
	t.vendor, t.judge, t.security = service.PostgreSQL, judgePostgres, r.secure(preferred)
	if ssl, given := r.settings["ssl"]; given && ssl.value == "" || r.flag("ssl", false) {
		t.security = checked
	}
	r.take("ssl")
	if r.oneOf("sslfactory", "org.postgresql.ssl.nonvalidatingfactory", "org.postgresql.ssl.defaultjavasslfactory", "org.postgresql.ssl.libpqfactory") == "org.postgresql.ssl.nonvalidatingfactory" {
		t.security = unchecked
	}
	if mode := r.oneOf("sslmode", "disable", "allow", "prefer", "require", "verify-ca", "verify-full"); mode != "" {
		t.security = map[string]security{"allow": preferred, "prefer": preferred, "require": unchecked, "verify-ca": anyName, "verify-full": checked}[mode]
	}
	t.timeout = r.span("loginTimeout", time.Second, r.span("connectTimeout", time.Second, t.timeout))
	silence := r.span("socketTimeout", time.Second, 0)
	role := map[string]string{"": "any", "any": "any", "primary": "read-write", "master": "read-write", "secondary": "read-only", "slave": "read-only",
		"prefersecondary": "prefer-standby", "preferslave": "prefer-standby"}[r.oneOf("targetServerType", "any", "primary", "master", "secondary", "slave", "prefersecondary", "preferslave")]
	session := map[string]string{
		"application_name": cmp.Or(r.take("ApplicationName"), "Runnel"), "search_path": r.take("currentSchema"), "options": r.take("options"),
		"client_encoding": "UTF8", "DateStyle": "ISO", "extra_float_digits": "3", "TimeZone": zoneName(),
	}
	if r.flag("readOnly", false) {
		session["default_transaction_read_only"] = "on"
	}
	r.ignore(`reWriteBatchedInserts preferQueryMode prepareThreshold preparedStatementCacheQueries preparedStatementCacheSizeMiB defaultRowFetchSize
		stringtype binaryTransfer tcpKeepAlive tcpNoDelay autosave assumeMinServerVersion loggerLevel logUnclosedConnections logServerErrorDetail
		sendBufferSize receiveBufferSize hostRecheckSeconds cancelSignalTimeout adaptiveFetch loadBalanceHosts`)

	t.open = func(trust *tls.Config) (*sql.DB, error) {
		// These keep the driver from the files in the home directory and from its environment variables.
		config, err := pgx.ParseConfig("host=localhost port=5432 user=none password=none sslmode=disable sslrootcert='' sslnegotiation=postgres target_session_attrs=" + role)
		if err != nil {
			return nil, err
		}
		config.User, config.Password, config.Database, config.ConnectTimeout = t.user, t.password, database, t.timeout
		// Statements that the server keeps go stale when a table changes, and do not pass a pooler.
		config.DefaultQueryExecMode = pgx.QueryExecModeExec
		config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
			return dial(ctx, network, address, silence)
		}
		config.RuntimeParams = map[string]string{}
		for name, value := range session {
			if value != "" {
				config.RuntimeParams[name] = value
			}
		}
		var servers []*pgconn.FallbackConfig
		for _, address := range addresses {
			host, portText, _ := net.SplitHostPort(address) // hostPort made it
			port, _ := strconv.ParseUint(portText, 10, 16)
			servers = append(servers, &pgconn.FallbackConfig{Host: host, Port: uint16(port), TLSConfig: t.tlsFor(trust, address)})
			if t.security == preferred {
				servers = append(servers, &pgconn.FallbackConfig{Host: host, Port: uint16(port)})
			}
		}
		config.Host, config.Port, config.TLSConfig, config.Fallbacks = servers[0].Host, servers[0].Port, servers[0].TLSConfig, servers[1:]
		return stdlib.OpenDB(*config), nil
	}
	return nil
}

// zoneName is the name of the machine's time zone, which JDBC gives a session, or "".
func zoneName() string {
	name := time.Local.String()
	if name == "Local" {
		name, _ = os.Readlink("/etc/localtime") // without it, the server's zone stands
	}
	if _, region, isPath := strings.Cut(name, "zoneinfo/"); isPath {
		return strings.TrimPrefix(region, "posix/")
	} else if strings.HasPrefix(name, "/") {
		return ""
	}
	return name
}

func judgePostgres(err error) (passing, answered bool) {
	if answer, is := errors.AsType[*pgconn.PgError](err); is && len(answer.Code) == 5 {
		// The classes: connection, rollback, resources, operator, system. The codes: lock wait, a standby, an idle transaction.
		return slices.Contains([]string{"08", "40", "53", "57", "58"}, answer.Code[:2]) && answer.Code != "08P01" ||
			slices.Contains([]string{"55P03", "25006", "25P03"}, answer.Code), true
	}
	lost := errors.Is(err, pgconn.ErrConnClosed) || pgconn.Timeout(err)
	return lost, lost
}
