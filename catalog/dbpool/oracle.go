package dbpool

import (
	"crypto/tls"
	"database/sql"
	"errors"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	oracle "github.com/sijms/go-ora/v2"
	"github.com/sijms/go-ora/v2/network"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// parseOracle reads thin:user/password@ and then //host:port/service, host:port:SID or a descriptor.
func parseOracle(t *target, rest string, r *reading) error {
	rest, thin := strings.CutPrefix(rest, "thin:")
	at := strings.LastIndexByte(rest, '@')
	if !thin || at < 0 {
		return component.NotSupported("an Oracle URL must start with jdbc:oracle:thin:@")
	}
	if user, password, given := strings.Cut(rest[:at], "/"); given && user != "" {
		r.set("user", user)
		r.set("password", strings.Trim(password, `"`))
	}
	rest, query, _ := strings.Cut(rest[at+1:], "?")
	r.query(query)
	t.vendor, t.judge = service.Oracle, judgeOracle
	read := readEasyConnect
	if strings.HasPrefix(strings.TrimSpace(rest), "(") {
		read = readDescriptor
	}
	hosts, name, isSID, secure := read(rest)
	if !regexp.MustCompile(`^[\w.$#-]+$`).MatchString(name) || hosts == nil {
		return component.NotSupported("an Oracle URL must name a host, and a service or a SID; tnsnames.ora is not read")
	}
	for i, host := range hosts {
		var err error
		if hosts[i], err = hostPort(host, 1521); err != nil {
			return err
		}
	}
	where, options := url.URL{Scheme: "oracle", Host: hosts[0], Path: "/" + name}, url.Values{"SERVER": hosts[1:]}
	if t.uri += "thin:@//" + hosts[0] + "/" + name; isSID {
		where.Path = "/"
		options.Set("SID", name)
	}
	if t.security = r.secure(plain); secure {
		t.security = checked
	}
	t.timeout = r.span("oracle.net.CONNECT_TIMEOUT", time.Millisecond, t.timeout)
	options.Set("CONNECT TIMEOUT", strconv.Itoa(max(1, int(t.timeout.Seconds()))))
	options.Set("TIMEOUT", strconv.Itoa(int((r.span("oracle.jdbc.ReadTimeout", time.Millisecond, 0) + time.Second - 1).Seconds())))
	options.Set("PREFETCH_ROWS", strconv.Itoa(int(r.span("defaultRowPrefetch", 1, 256))))
	if level := r.oneOf("oracle.net.encryption_client", "accepted", "rejected", "requested", "required"); level != "" {
		options.Set("ENCRYPTION", level)
	}
	r.ignore("oracle.jdbc.timezoneAsRegion oracle.jdbc.J2EE13Compliant oracle.jdbc.fanEnabled oracle.net.keepAlive oracle.jdbc.implicitStatementCacheSize remarksReporting")
	t.open = func(trust *tls.Config) (*sql.DB, error) {
		options.Set("SSL", strconv.FormatBool(t.security != plain))
		where.User, where.RawQuery = url.UserPassword(t.user, t.password), options.Encode()
		connector := oracle.NewConnector(where.String()).(*oracle.OracleConnector)
		connector.WithTLSConfig(t.tlsFor(trust, hosts[0]))
		return sql.OpenDB(connector), nil
	}
	return nil
}

func readEasyConnect(text string) (hosts []string, name string, isSID, secure bool) {
	text, secure = strings.CutPrefix(text, "tcps:")
	text = strings.TrimPrefix(strings.TrimPrefix(text, "tcp:"), "//")
	servers, name, isService := strings.Cut(text, "/")
	if colon := strings.LastIndexByte(text, ':'); !isService && strings.Count(text, ":") >= 2 {
		return []string{text[:colon]}, text[colon+1:], true, secure
	}
	return strings.Split(servers, ","), name, false, secure
}

// readDescriptor takes the addresses and the name, and leaves out all else, such as a wallet's place.
func readDescriptor(text string) (hosts []string, name string, isSID, secure bool) {
	value := func(in, key string) string {
		if match := regexp.MustCompile(`(?i)\(\s*` + key + `\s*=\s*([^()\s]+)\s*\)`).FindStringSubmatch(in); match != nil {
			return match[1]
		}
		return ""
	}
	for _, address := range regexp.MustCompile(`(?i)\(\s*ADDRESS\s*=(\s*\([^()]*\))+`).FindAllString(text, -1) {
		hosts = append(hosts, strings.TrimSuffix(net.JoinHostPort(value(address, "HOST"), value(address, "PORT")), ":"))
		secure = secure || strings.EqualFold(value(address, "PROTOCOL"), "tcps")
	}
	if name = value(text, "SERVICE_NAME"); name == "" {
		return hosts, value(text, "SID"), true, secure
	}
	return hosts, name, false, secure
}

func judgeOracle(err error) (passing, answered bool) {
	answer, is := errors.AsType[*network.OracleError](err)
	return is && (answer.ErrCode >= 12500 && answer.ErrCode < 12700 || slices.Contains([]int{ // the range is the network's
		18, 20, 257, 1555, 1652, 1653, 1654, 4031, // no room
		51, 54, 60, 2049, 8177, 30006, // locks
		28, 1012, 1013, 1033, 1034, 1089, 1090, 1092, 2396, 3113, 3114, 3135, 12170, 25408, // ended sessions
	}, answer.ErrCode)), is
}
