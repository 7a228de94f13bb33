package nifi

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// confFiles are named one by one, because a home that has been run also keeps
// its flow and keys in conf.
var confFiles = []string{
	"authorizers.xml", "bootstrap.conf", "logback.xml", "login-identity-providers.xml", "nifi.properties", "state-management.xml",
}

// layOut makes dir a NiFi of its own that shares only the libraries of home.
func layOut(dir, home, port string, extra map[string]string) error {
	if err := os.MkdirAll(filepath.Join(dir, "extensions"), 0o755); err != nil {
		return err
	}
	if err := os.Symlink(filepath.Join(home, "lib"), filepath.Join(dir, "lib")); err != nil {
		return err
	}
	conf := filepath.Join(dir, "conf")
	if err := os.Mkdir(conf, 0o755); err != nil {
		return err
	}
	for _, name := range confFiles {
		data, err := os.ReadFile(filepath.Join(home, "conf", name))
		if err != nil {
			return err
		}
		if name == "nifi.properties" {
			set := plainHTTP(port)
			maps.Copy(set, extra)
			data = []byte(setProperties(string(data), set))
		}
		if err := os.WriteFile(filepath.Join(conf, name), data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// plainHTTP returns the properties that turn NiFi's default, HTTPS with a
// login, into an open API on loopback.
func plainHTTP(port string) map[string]string {
	set := map[string]string{
		"nifi.web.http.host":       loopback,
		"nifi.web.http.port":       port,
		"nifi.remote.input.host":   loopback,
		"nifi.remote.input.secure": "false",
		"nifi.sensitive.props.key": rand.Text(),
	}
	for _, blank := range []string{
		"nifi.web.https.host", "nifi.web.https.port",
		"nifi.security.keystore", "nifi.security.keystoreType", "nifi.security.keystorePasswd", "nifi.security.keyPasswd",
		"nifi.security.truststore", "nifi.security.truststoreType", "nifi.security.truststorePasswd",
		"nifi.security.user.authorizer", "nifi.security.user.login.identity.provider",
	} {
		set[blank] = ""
	}
	return set
}

// setProperties replaces or adds values in the text of a Java properties file.
func setProperties(text string, set map[string]string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		key, _, _ := strings.Cut(line, "=")
		if _, replaced := set[strings.TrimSpace(key)]; !replaced {
			fmt.Fprintln(&out, strings.TrimRight(line, "\r\n"))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(set)) {
		fmt.Fprintf(&out, "%s=%s\n", key, strings.ReplaceAll(set[key], `\`, `\\`))
	}
	return out.String()
}

// jvmArgs returns what NiFi's own launcher would pass, given the text of
// bootstrap.conf, followed by the options, since the JVM lets the last flag win.
func jvmArgs(bootstrap string, o Options) []string {
	var args []string
	for line := range strings.Lines(bootstrap) {
		if key, arg, ok := strings.Cut(strings.TrimSpace(line), "="); ok && strings.HasPrefix(key, "java.arg") {
			args = append(args, arg)
		}
	}
	if o.Heap != "" {
		args = append(args, "-Xms"+o.Heap, "-Xmx"+o.Heap)
	}
	if o.TimeZone != "" {
		args = append(args, "-Duser.timezone="+o.TimeZone)
	}
	return append(args, o.JVMArgs...)
}

// freePorts returns n distinct loopback ports that were free a moment ago.
func freePorts(n int) ([]string, error) {
	ports := make([]string, n)
	for i := range ports {
		l, err := net.Listen("tcp", net.JoinHostPort(loopback, "0"))
		if err != nil {
			return nil, err
		}
		defer l.Close() // held until all are chosen, or one could come up twice
		ports[i] = fmt.Sprint(l.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}
