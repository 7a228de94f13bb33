package dbpool

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// target is a database, as a JDBC URL and its settings describe it.
//
// A URL is never handed to a driver. Each setting is translated by name or refused, so none
// can reach a driver's own options, which read files. No error quotes the URL or a value.
type target struct {
	vendor service.Vendor
	// uri has no user and no settings.
	uri            string
	user, password string
	timeout        time.Duration
	security       security
	// single is for a database that lives in its one connection.
	single bool

	open func(trust *tls.Config) (*sql.DB, error)
	// judge says whether an error is passing, if it is the database's answer.
	judge func(err error) (passing, answered bool)
}

// security is how much TLS a connection has.
type security int

const (
	plain     security = iota
	preferred          // if the server offers it, unchecked
	unchecked
	anyName // the certificate is checked, and the host's name is not
	checked
)

// parseURL reads a URL. Its settings win over those given, as in JDBC. trusting is whether there is an SSL Context Service.
func parseURL(text string, given settings, trusting bool) (*target, error) {
	rest, isJDBC := strings.CutPrefix(strings.TrimSpace(text), "jdbc:")
	scheme, rest, _ := strings.Cut(rest, ":")
	if !isJDBC {
		return nil, errors.New(`it must start with "jdbc:"`)
	}
	parse := map[string]func(*target, string, *reading) error{
		"postgresql": parsePostgres, "mysql": parseMySQL, "mariadb": parseMySQL, "sqlite": parseSQLite,
		"sqlserver": parseSQLServer, "oracle": parseOracle, "clickhouse": parseClickHouse, "ch": parseClickHouse,
	}[strings.ToLower(scheme)]
	if parse == nil {
		return nil, component.NotSupported("there is no driver for %.20q; Runnel has PostgreSQL, MySQL, MariaDB, SQL Server, Oracle, SQLite and ClickHouse", scheme)
	}
	t := &target{uri: "jdbc:" + scheme + ":", timeout: 30 * time.Second}
	r := &reading{settings: given, trusting: trusting}
	if err := parse(t, rest, r); err != nil {
		return nil, err
	}
	t.user, t.password = r.take("user", "username"), r.take("password")
	if trusting && t.security == plain {
		return nil, errors.New("it does not use TLS, and there is an SSL Context Service")
	}
	return t, r.finish()
}

type setting struct{ name, value string }

// settings are by their names in lower case.
type settings map[string]setting

func (s settings) set(name, value string) { s[strings.ToLower(name)] = setting{name, value} }

// reading takes settings out as they are understood, and keeps the first fault.
type reading struct {
	settings
	trusting bool
	err      error
}

// take returns the value of whichever of some names is set, or "".
func (r *reading) take(names ...string) (value string) {
	for _, name := range names {
		value = cmp.Or(value, r.settings[strings.ToLower(name)].value)
		delete(r.settings, strings.ToLower(name))
	}
	return value
}

// ignore drops the settings, separated by spaces, that only tune a Java driver.
func (r *reading) ignore(names string) { r.take(strings.Fields(names)...) }

// oneOf returns a setting in lower case, or "".
func (r *reading) oneOf(name string, values ...string) string {
	value := strings.ToLower(r.take(name))
	if value != "" && !slices.Contains(values, value) {
		r.err = cmp.Or(r.err, component.NotSupported("%s must be one of %s", name, strings.Join(values, ", ")))
	}
	return value
}

func (r *reading) flag(name string, byDefault bool) bool {
	value := r.oneOf(name, "true", "false", "yes", "no", "1", "0")
	return value == "" && byDefault || value == "true" || value == "yes" || value == "1"
}

// span returns a count of units. 0, which is no limit in JDBC, gives the default too.
func (r *reading) span(name string, unit, byDefault time.Duration) time.Duration {
	count, err := strconv.ParseUint(cmp.Or(r.take(name), "0"), 10, 31)
	if err != nil {
		r.err = cmp.Or(r.err, fmt.Errorf("%s must be a whole number", name))
	}
	return cmp.Or(time.Duration(count)*unit, byDefault)
}

// secure returns the security that a URL which names none has.
func (r *reading) secure(byDefault security) security {
	if r.trusting {
		return checked
	}
	return byDefault
}

func (r *reading) finish() error {
	for _, key := range slices.Sorted(maps.Keys(r.settings)) {
		name := r.settings[key].name
		switch has := func(parts ...string) bool {
			return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(key, part) })
		}; {
		case r.err != nil:
		case strings.ContainsFunc(name, func(c rune) bool { return c != '.' && c != '_' && !isLetter(c) }):
			return errors.New("a setting has a name that no driver knows") // it may be the end of a password
		case has("cert", "sslkey", "keystore", "truststore", "wallet"):
			return component.NotSupported("the setting %.60s is not supported, since a URL may read no file; use SSL Context Service", name)
		default:
			return component.NotSupported("the setting %.60s is not supported", name)
		}
	}
	return r.err
}

func isLetter(c rune) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// query adds the settings after a "?".
func (r *reading) query(text string) {
	for pair := range strings.SplitSeq(text, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if decoded, err := url.QueryUnescape(value); err == nil {
			value = decoded
		}
		if name != "" {
			r.set(name, value)
		}
	}
}

// locate reads //user:password@host:port,host:port/database?settings, and completes the URI.
func (t *target) locate(rest string, r *reading, port int) (addresses []string, database string, err error) {
	rest, query, _ := strings.Cut(rest, "?")
	r.query(query)
	rest, hasHosts := strings.CutPrefix(rest, "//")
	hosts := ""
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		user, password, given := strings.Cut(rest[:at], ":")
		if r.set("user", unescape(user)); given {
			r.set("password", unescape(password))
		}
		rest = rest[at+1:]
	}
	if hasHosts {
		hosts, rest, _ = strings.Cut(rest, "/")
	}
	if strings.ContainsAny(rest, ";&=") {
		return nil, "", errors.New(`settings must follow a "?"`)
	}
	for host := range strings.SplitSeq(hosts, ",") {
		address, err := hostPort(host, port)
		if err != nil {
			return nil, "", err
		}
		addresses = append(addresses, address)
	}
	database = strings.TrimPrefix(rest, "/")
	t.uri += "//" + cmp.Or(hosts, "localhost") + "/" + database
	return addresses, unescape(database), nil
}

func unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// hostPort completes an address. It takes no path, which a driver would take for a local socket.
func hostPort(text string, port int) (string, error) {
	match := regexp.MustCompile(`^(?:([\w.-]*)|\[([0-9A-Fa-f:.]+)\])(?::(\d{1,5}))?$`).FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return "", errors.New("it has no host and port where they belong")
	}
	if _, err := strconv.ParseUint(cmp.Or(match[3], "1"), 10, 16); err != nil {
		return "", errors.New("its port is above 65535")
	}
	return net.JoinHostPort(cmp.Or(match[1], match[2], "localhost"), cmp.Or(match[3], strconv.Itoa(port))), nil
}

// tlsFor returns the configuration for a server, or nil for no TLS.
func (t *target) tlsFor(trust *tls.Config, address string) *tls.Config {
	if t.security == plain {
		return nil
	}
	config := trust.Clone()
	config.ServerName, _, _ = net.SplitHostPort(address) // hostPort made it
	config.InsecureSkipVerify = t.security != checked
	if t.security == anyName {
		config.VerifyConnection = func(state tls.ConnectionState) error {
			options := x509.VerifyOptions{Roots: trust.RootCAs, Intermediates: x509.NewCertPool()}
			for _, certificate := range state.PeerCertificates[1:] {
				options.Intermediates.AddCert(certificate)
			}
			_, err := state.PeerCertificates[0].Verify(options)
			return err
		}
	}
	return config
}
