package dbpool

import (
	"context"
	"crypto/tls"
	"database/sql"
	"database/sql/driver"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"runnel.example/runnel/component/service"
)

func parseMySQL(t *target, rest string, r *reading) error {
	for _, mode := range []string{"sequential:", "failover:", "loadbalance:", "replication:", "aurora:"} {
		rest = strings.TrimPrefix(rest, mode) // the hosts are tried in order
	}
	addresses, database, err := t.locate(rest, r, 3306)
	if err != nil {
		return err
	}
	t.vendor, t.judge, t.security = service.MySQL, judgeMySQL, mysqlSecurity(r)
	t.timeout = r.span("connectTimeout", time.Millisecond, t.timeout)
	config := mysql.NewConfig()
	config.Net, config.DBName, config.Logger, config.ClientFoundRows = "tcp", database, new(mysql.NopLogger), !r.flag("useAffectedRows", false)
	config.Timeout, config.ReadTimeout = t.timeout, r.span("socketTimeout", time.Millisecond, 0)
	config.MultiStatements, config.AllowFallbackToPlaintext = r.flag("allowMultiQueries", false), t.security == preferred
	config.AllowCleartextPasswords, config.MaxAllowedPacket = t.security == checked, 0 // the server's own limit
	// As a boolean, a TINYINT(1) that holds 2 would lose its value.
	err = config.Apply(mysql.TinyInt1IsBool(r.flag("tinyInt1isBit", false)), mysql.EnableCompression(r.flag("useCompression", false)))
	var variables []string
	if r.flag("jdbcCompliantTruncation", true) { // a lax server would cut values to fit, and only warn
		variables = append(variables, "sql_mode = CONCAT(@@sql_mode, ',STRICT_TRANS_TABLES')")
	}
	if given := r.take("sessionVariables"); given != "" {
		variables = append(variables, given)
	}
	r.oneOf("allowLoadLocalInfile", "false")
	r.oneOf("allowLocalInfile", "false")
	r.oneOf("autoDeserialize", "false")
	r.oneOf("createDatabaseIfNotExist", "false")
	// Text is always UTF-8, and timestamps keep the reading that the server gives.
	r.ignore(`useUnicode characterEncoding characterSetResults connectionCollation serverTimezone connectionTimeZone useTimezone useLegacyDatetimeCode
		useJDBCCompliantTimezoneShift zeroDateTimeBehavior yearIsDateType autoReconnect autoReconnectForPools maxReconnects failOverReadOnly
		allowPublicKeyRetrieval rewriteBatchedStatements useBulkStmts useCursorFetch defaultFetchSize useServerPrepStmts cachePrepStmts prepStmtCacheSize
		prepStmtCacheSqlLimit useLocalSessionState cacheResultSetMetadata cacheServerConfiguration elideSetAutoCommits maintainTimeStats
		nullCatalogMeansCurrent nullDatabaseMeansCurrent useInformationSchema tcpKeepAlive enabledTLSProtocols tlsVersions permitMysqlScheme
		useOldAliasMetadataBehavior netTimeoutForStreamingResults`)

	t.open = func(trust *tls.Config) (*sql.DB, error) {
		servers := mysqlServers{variables: strings.Join(variables, ", ")}
		for _, address := range addresses {
			each := config.Clone()
			each.User, each.Passwd, each.Addr, each.TLS = t.user, t.password, address, t.tlsFor(trust, address)
			connector, err := mysql.NewConnector(each)
			if err != nil {
				return nil, err
			}
			servers.connectors = append(servers.connectors, connector)
		}
		return sql.OpenDB(servers), nil
	}
	return err
}

// mysqlSecurity reads the settings of both MySQL's driver and MariaDB's.
func mysqlSecurity(r *reading) security {
	mode := r.oneOf("sslMode", "disabled", "disable", "preferred", "required", "trust", "verify_ca", "verify-ca", "verify_identity", "verify-full")
	_, stated := r.settings["usessl"]
	on, required := r.flag("useSSL", false), r.flag("requireSSL", false)
	verify, trustAll := r.flag("verifyServerCertificate", true), r.flag("trustServerCertificate", false)
	anyHost := r.flag("disableSslHostnameVerification", false)
	switch {
	case mode != "":
		return map[string]security{"preferred": preferred, "required": unchecked, "trust": unchecked, "verify_ca": anyName, "verify-ca": anyName,
			"verify_identity": checked, "verify-full": checked}[mode]
	case stated && !on:
		return plain
	case !on && !required:
		return r.secure(preferred)
	case !verify || trustAll:
		return unchecked
	case anyHost:
		return anyName
	}
	return checked
}

// mysqlServers connects to the first server that answers.
type mysqlServers struct {
	connectors []driver.Connector
	variables  string
}

func (m mysqlServers) Driver() driver.Driver { return m.connectors[0].Driver() }

func (m mysqlServers) Connect(ctx context.Context) (driver.Conn, error) {
	var failures error
	for _, connector := range m.connectors {
		conn, err := connector.Connect(ctx)
		if err == nil && m.variables != "" {
			if _, err = conn.(driver.ExecerContext).ExecContext(ctx, "SET "+m.variables, nil); err != nil {
				_ = conn.Close() // there is a better error
			}
		}
		if err == nil {
			return conn, nil
		}
		failures = errors.Join(failures, err)
	}
	return nil, failures
}

func judgeMySQL(err error) (passing, answered bool) {
	if answer, is := errors.AsType[*mysql.MySQLError](err); is {
		class := string(answer.SQLState[:2])
		return (class == "08" || class == "40") && answer.Number != 1153 || slices.Contains([]uint16{ // 1153 is a packet too large
			1021, 1037, 1038, 1041, 1114, // no room
			1203, 1226, // the user's limits
			1205, 1206, 3572, // locks
			1290, 1792, 1836, // read-only, as after a failover
			1317, 1927, 1969, 3024, 4031, // interrupted, killed, timed out
		}, answer.Number), true
	}
	lost := errors.Is(err, mysql.ErrInvalidConn)
	return lost, lost
}
