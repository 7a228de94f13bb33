package server

import (
	"bytes"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

var discard = slog.New(slog.DiscardHandler)

// siteAt binds nothing.
func siteAt(t *testing.T, address string, opts Options) *site {
	s, err := newSite(net.TCPAddrFromAddrPort(netip.MustParseAddrPort(address)), opts, discard)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestPlainHTTPIsOnlyForLoopback(t *testing.T) {
	for address, want := range map[string]string{
		"127.0.0.1:80": "http://127.0.0.1:80", "127.8.8.8:1": "http://127.8.8.8:1", "[::1]:1": "http://[::1]:1", "[::ffff:127.0.0.1]:1": "http://127.0.0.1:1",
		"0.0.0.0:1": "https://localhost:1", "[::]:1": "https://localhost:1", "192.0.2.1:1": "https://192.0.2.1:1", "[2001:db8::1]:1": "https://[2001:db8::1]:1",
	} {
		if got := siteAt(t, address, Options{}).url(); got != want {
			t.Errorf("%s is served as %s", address, got)
		}
	}
	if !siteAt(t, "0.0.0.0:1", Options{PublicURL: "http://flows.test"}).secure {
		t.Error("a public URL turned TLS off")
	}
}

func TestPublicURLs(t *testing.T) {
	for text, want := range map[string]string{
		"HTTPS://Flows.Test:443/": "https://flows.test", "http://a.test:8080/x//y/": "http://a.test:8080/x/y", "https://[::1]:443": "https://[::1]",
		"flows.test": "must be like", "flows.test:443": "must be like", "ftp://a.test": "must be like", "https://u:p@a.test": "no user",
		"https://a.test/?q": "no user", "https://a.test/nifi-api": "leave out /nifi-api",
	} {
		u, err := ParsePublicURL(text)
		if err == nil && u.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, %v", text, u, err)
		}
	}
}

func TestOnlyKnownProxiesAreBelieved(t *testing.T) {
	behind := Options{Proxies: []netip.Prefix{netip.MustParsePrefix("198.51.100.0/24")}}
	for _, c := range []struct {
		opts                  Options
		peer, forwarded, want string
	}{
		{Options{}, "127.0.0.1:1", "192.0.2.1", "127.0.0.1"},
		{Options{PublicURL: "https://a.test"}, "127.0.0.1:1", "192.0.2.9, 192.0.2.1", "192.0.2.1"},
		{Options{PublicURL: "https://a.test"}, "192.0.2.5:1", "127.0.0.1", "192.0.2.5"},
		{behind, "198.51.100.1:1", "127.0.0.1, 2001:db8::1, 198.51.100.2", "2001:db8::1"},
		{behind, "198.51.100.1:1", "[2001:db8::1]:443", "2001:db8::1"},
		{behind, "198.51.100.1:1", "192.0.2.1:443", "192.0.2.1"},
		{behind, "198.51.100.1:1", "127.0.0.1, unknown", "198.51.100.1"},
	} {
		r := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": {c.forwarded}}}
		if got := siteAt(t, "127.0.0.1:1", c.opts).client(r).String(); got != c.want {
			t.Errorf("%s for %q: got %s", c.peer, c.forwarded, got)
		}
	}
}

func TestAnUnknownHostIsRefused(t *testing.T) {
	r := start(t, &rig{}).signIn()
	r.do("GET", userPath, "Host", "rebound.test:8080").want(421, "--public-url http://rebound.test:8080")
	r.do("GET", "/", "Host", "localhost.rebound.test").want(421)
	r.do("GET", "/readyz", "Host", "rebound.test").want(200)
	for _, host := range []string{"LOCALHOST:9", "localhost.", "[::1]:9", "192.0.2.1"} {
		r.do("GET", "/nifi-api/flow/about", "Host", host).want(200, `"uri":"http://`+host+`/nifi-api/"`)
	}
}

func TestBehindAProxyWithAPrefix(t *testing.T) {
	r := start(t, &rig{opts: Options{PublicURL: "https://flows.test/team/a/"}})
	signedIn := r.attempt(password, "Origin", "https://flows.test").want(201)
	if cookie := signedIn.header.Get("Set-Cookie"); !strings.HasPrefix(cookie, "__Secure-") || !strings.Contains(cookie, "Path=/team/a/;") {
		t.Errorf("the cookie is %s", cookie)
	}
	r.token = signedIn.body
	for _, path := range []string{"/team/a/nifi-api/flow/about", "/nifi-api/flow/about"} {
		r.do("GET", path, "Host", "flows.test").want(200, `"uri":"https://flows.test/team/a/nifi-api/"`)
	}
	r.do("GET", "/team/a").want(302, "https://flows.test/team/a/nifi/")
	r.do("GET", "/team/anifi-api/flow/about").want(404)
	r.do("GET", "/team/a/nifi-api/reporting-tasks/a%2Fb").want(404, "'a/b'")
	r.do("GET", userPath, "Host", "other.test", "X-Forwarded-Host", "flows.test").want(421)
}

func TestSafetyHeaders(t *testing.T) {
	for _, secure := range []bool{false, true} {
		r := start(t, &rig{opts: Options{TLS: secure}})
		for _, a := range []answer{r.do("GET", "/"), r.do("GET", userPath), r.do("GET", "/", "Host", "other.test"), r.signIn().do("GET", userPath)} {
			for name, want := range map[string]string{
				"X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store", "Referrer-Policy": "no-referrer",
				"Content-Security-Policy": "default-src 'none'",
			} {
				if !strings.Contains(a.header.Get(name), want) {
					t.Errorf("%s (%d) has %s: %q", a.call, a.status, name, a.header.Get(name))
				}
			}
			if pinned := a.header.Get("Strict-Transport-Security") != ""; pinned != secure {
				t.Errorf("%s: HSTS is %v", a.call, pinned)
			}
		}
	}
}

func (r *rig) read(path string) []byte {
	data, err := os.ReadFile(path)
	r.must(err)
	return data
}

func TestAnotherAddressGetsALastingCertificate(t *testing.T) {
	r := start(t, &rig{as: "192.0.2.1"}).signIn()
	first := r.read(r.Certificate)
	if err := r.site.certificate().Leaf.VerifyHostname("192.0.2.1"); err != nil {
		t.Error(err)
	}
	if key, err := os.Stat(filepath.Join(r.opts.Node.Store.Dir, ownKeyFile)); err != nil || key.Mode().Perm()&0o077 != 0 {
		t.Errorf("the key's file: %v, %v", key, err)
	}
	plain := r.request("GET", "/healthz", nil)
	plain.URL.Scheme = "http"
	r.send(plain).want(400, "HTTPS")

	if r.restart(); !bytes.Equal(first, r.read(r.Certificate)) {
		t.Error("a restart made a new certificate")
	}
	r.opts.PublicURL = "https://flows.test"
	r.restart()
	if err := r.site.certificate().Leaf.VerifyHostname("flows.test"); err != nil {
		t.Error(err)
	}
	r.do("GET", userPath).want(200)
}

func makeCertificate(t *testing.T, host string) *ownCertificate {
	o := &ownCertificate{dir: t.TempDir(), site: siteAt(t, "127.0.0.1:1", Options{PublicURL: "https://" + host}), log: discard}
	if err := o.open(); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestTheOwnCertificateIsRenewedBeforeItExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := makeCertificate(t, "flows.test")
		first := o.current()
		if time.Sleep(ownLifetime - renewBefore - day); o.current() != first {
			t.Error("it was renewed early")
		}
		time.Sleep(2 * day)
		renewed := o.current()
		stored, err := tls.LoadX509KeyPair(o.certFile(), o.keyFile())
		if err != nil || renewed == first || !stored.Leaf.Equal(renewed.Leaf) {
			t.Errorf("it was not renewed and stored: %v", err)
		}
	})
}

func TestGivenFilesAreReloaded(t *testing.T) {
	old, next := makeCertificate(t, "old.test"), makeCertificate(t, "new.test")
	r := start(t, &rig{opts: Options{CertFile: old.certFile(), KeyFile: old.keyFile()}, trust: old.certFile()})
	r.do("GET", "/nifi/", "Host", "old.test").want(200)
	r.do("GET", "/nifi/", "Host", "new.test").want(421)
	serves := func(when string, want *ownCertificate) {
		t.Helper()
		if !r.site.certificate().Leaf.Equal(want.pair.Leaf) {
			t.Errorf("%s, it serves the wrong certificate", when)
		}
	}
	chain := r.read(next.certFile())
	r.must(os.WriteFile(old.certFile(), chain, 0o600))
	serves("with a key that does not match", old)
	serves("asked again", old)
	if count := strings.Count(r.log.String(), "the earlier certificate stays"); count != 1 {
		t.Errorf("it warned %d times", count)
	}
	r.must(os.WriteFile(old.certFile(), fmt.Appendf(nil, "%s%s", chain, chain[:100]), 0o600))
	r.must(os.WriteFile(old.keyFile(), r.read(next.keyFile()), 0o600))
	serves("with a chain that is cut short", old)
	r.must(os.Remove(old.certFile()))
	serves("with no file", old)
	r.must(os.WriteFile(old.certFile(), append([]byte("\ufeff"), bytes.ReplaceAll(chain, []byte("\n"), []byte("\r\n"))...), 0o600))
	serves("with a pair as Windows saves it", next)
	r.trust = next.certFile()
	r.connect()
	r.do("GET", "/nifi/", "Host", "new.test").want(200)

	if _, err := givenCertificate(next.keyFile(), next.certFile(), discard); err == nil || !strings.Contains(err.Error(), next.keyFile()) {
		t.Errorf("starting with the files swapped: %v", err)
	}
}
