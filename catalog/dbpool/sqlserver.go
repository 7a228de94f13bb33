package dbpool

import (
	"cmp"
	"crypto/tls"
	"database/sql"
	"errors"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/microsoft/go-mssqldb/msdsn"

	"runnel.example/runnel/component/service"
)

// parseSQLServer reads //host\instance:port;name=value;name={value}.
func parseSQLServer(t *target, rest string, r *reading) error {
	server, pairs, _ := strings.Cut(strings.TrimPrefix(rest, "//"), ";")
	readPairs(pairs, r)
	server, instance, _ := strings.Cut(cmp.Or(r.take("serverName"), server), `\`)
	instance, port, _ := strings.Cut(instance, ":")
	instance = cmp.Or(r.take("instanceName"), instance)
	if port = cmp.Or(r.take("portNumber", "port"), port); port != "" {
		server = strings.TrimSuffix(server, ":"+port) + ":" + port
	}
	address, err := hostPort(server, 0)
	if err != nil {
		return err
	}
	// Without a port, the driver asks for the instance's, or takes the usual one.
	where := url.URL{Scheme: "sqlserver", Host: strings.TrimSuffix(address, ":0"), Path: instance}
	options := url.Values{"database": {r.take("databaseName", "database")}, "app name": {cmp.Or(r.take("applicationName"), "Runnel")}, "protocol": {"tcp"}}
	t.vendor, t.judge, t.security = service.SQLServer, judgeSQLServer, checked
	t.uri += "//" + where.Host + ";databaseName=" + options.Get("database")
	t.timeout = r.span("loginTimeout", time.Second, t.timeout)
	options.Set("encrypt", cmp.Or(r.oneOf("encrypt", "true", "false", "strict"), "true"))
	// Even without encryption, the login goes through TLS.
	if r.flag("trustServerCertificate", false) || options.Get("encrypt") == "false" {
		t.security = unchecked
	}
	if r.oneOf("applicationIntent", "readonly", "readwrite") == "readonly" {
		options.Set("applicationintent", "ReadOnly")
	}
	options.Set("multisubnetfailover", strconv.FormatBool(r.flag("multiSubnetFailover", true)))
	if partner := r.take("failoverPartner"); partner != "" {
		options.Set("failoverpartner", partner)
	}
	certificateName, silence := r.take("hostNameInCertificate"), r.span("socketTimeout", time.Millisecond, 0)
	r.oneOf("integratedSecurity", "false")
	r.oneOf("authentication", "sqlpassword", "notspecified")
	r.ignore("sendStringParametersAsUnicode sendTimeAsDatetime selectMethod responseBuffering packetSize useBulkCopyForBatchInsert disableStatementPooling statementPoolingCacheSize workstationID sslProtocol connectRetryCount connectRetryInterval")

	t.open = func(trust *tls.Config) (*sql.DB, error) {
		where.RawQuery = options.Encode()
		config, err := msdsn.Parse(where.String())
		if err != nil {
			return nil, err
		}
		config.User, config.Password, config.DialTimeout, config.ConnTimeout = t.user, t.password, t.timeout, silence
		config.TLSConfig = t.tlsFor(trust, address)
		config.TLSConfig.DynamicRecordSizingDisabled = true // the server wants one TLS record for each packet
		if certificateName != "" {
			host, _, _ := net.SplitHostPort(address) // hostPort made it
			label, _, _ := strings.Cut(host, ".")
			config.TLSConfig.ServerName, config.HostInCertificateProvided = strings.Replace(certificateName, "*", label, 1), true
		}
		return sql.OpenDB(mssql.NewConnectorConfig(config)), nil
	}
	return nil
}

// readPairs reads settings that end at a semicolon. A value in braces may have any, and has "}}" for "}".
func readPairs(text string, r *reading) {
	for text != "" {
		var pair string
		name, value, _ := strings.Cut(text, "=")
		if braced, is := strings.CutPrefix(strings.TrimSpace(value), "{"); is && !strings.Contains(name, ";") {
			end := strings.IndexByte(strings.ReplaceAll(braced, "}}", "__")+"}", '}')
			r.set(strings.TrimSpace(name), strings.ReplaceAll(braced[:end], "}}", "}"))
			_, text, _ = strings.Cut(braced[end:], ";")
			continue
		}
		pair, text, _ = strings.Cut(text, ";")
		if name, value, _ = strings.Cut(pair, "="); strings.TrimSpace(name) != "" {
			r.set(strings.TrimSpace(name), strings.TrimSpace(value))
		}
	}
}

func judgeSQLServer(err error) (passing, answered bool) {
	if answer, is := errors.AsType[mssql.Error](err); is {
		// From 17 on, a class is about the server's resources or health.
		return answer.Class >= 17 || slices.Contains([]int32{
			1205, 1222, 3960, // deadlock, lock wait, snapshot conflict
			3906, 4060, 4221, 6005, // read-only, not open, shutting down
			10928, 10929, 40197, 40501, 40613, 49918, 49919, 49920, // Azure's throttling and failover
		}, answer.Number), true
	}
	_, broken := errors.AsType[mssql.StreamError](err)
	return broken, broken
}
