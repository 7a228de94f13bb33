package server

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/internal/api/resource"
)

const localhost = "localhost"

// site is the names and addresses by which a server is reached.
type site struct {
	bound  netip.AddrPort
	secure bool
	// public is nil if none is set. Its path has no slash at its end.
	public *url.URL
	// names are the host names that are answered to, beside those of the certificate.
	names       []string
	proxies     []netip.Prefix
	certificate func() *tls.Certificate
}

// newSite goes by the address that was bound, and not by what was asked for, so no
// name that resolves in a surprising way can put plain HTTP on the network.
func newSite(address net.Addr, opts Options, log *slog.Logger) (*site, error) {
	bound, err := netip.ParseAddrPort(address.String())
	if err != nil {
		return nil, err
	}
	s := &site{bound: bound, names: []string{localhost}, proxies: opts.Proxies}
	s.secure = opts.TLS || opts.CertFile != "" || !isLoopback(bound.Addr())
	if name, err := os.Hostname(); err == nil && !isLoopback(bound.Addr()) {
		s.names = append(s.names, strings.ToLower(name))
	}
	if opts.PublicURL == "" {
		return s, nil
	}
	if s.public, err = ParsePublicURL(opts.PublicURL); err != nil {
		return nil, fmt.Errorf("the public URL: %w", err)
	}
	host := s.public.Hostname()
	s.names = append(s.names, host)
	if len(s.proxies) == 0 {
		s.proxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}
	}
	if a, _ := netip.ParseAddr(host); s.public.Scheme == "http" && host != localhost && !isLoopback(a) {
		log.Warn("the public URL is plain HTTP, so passwords and tokens reach the proxy unencrypted", "url", s.public.String())
	}
	return s, nil
}

func isLoopback(a netip.Addr) bool { return a.Unmap().IsLoopback() }

// ParsePublicURL reads the URL under which a server's /nifi and /nifi-api are found.
func ParsePublicURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("it must be like https://flows.example.com or https://example.com:8443/runnel")
	}
	if u.User != nil || u.RawQuery != "" || u.ForceQuery || u.Fragment != "" {
		return nil, errors.New("it can have no user, query or fragment")
	}
	u.Path, u.RawPath = strings.TrimSuffix(path.Clean("/"+u.Path), "/"), ""
	for _, api := range []string{resource.NiFi, resource.Runnel} {
		if strings.Contains(u.Path+"/", api+"/") {
			return nil, fmt.Errorf("leave out %s, which the server adds", api)
		}
	}
	// This is how a browser writes an origin.
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	return u, nil
}

func (s *site) scheme() string {
	if s.secure {
		return "https"
	}
	return "http"
}

func (s *site) url() string {
	host := s.bound.Addr().Unmap().String()
	if s.bound.Addr().IsUnspecified() {
		host = localhost
	}
	return s.base(net.JoinHostPort(host, strconv.Itoa(int(s.bound.Port()))))
}

// base is the server's URL for a caller who sent a Host header.
func (s *site) base(host string) string {
	if s.public != nil {
		return s.public.String()
	}
	return s.scheme() + "://" + host
}

func hostName(header string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: header}).Hostname()), ".")
}

// answersTo keeps out a page whose own name has been pointed at this server, which is
// known as DNS rebinding. An address cannot be pointed anywhere, so all are welcome.
func (s *site) answersTo(hostHeader string) bool {
	name := hostName(hostHeader)
	if _, err := netip.ParseAddr(name); err == nil || slices.Contains(s.names, name) {
		return true
	}
	return s.certificate != nil && s.certificate().Leaf.VerifyHostname(name) == nil
}

// local takes the public URL's path off a request's, since a proxy may or may not have.
func (s *site) local(u *url.URL) *url.URL {
	if s.public == nil || s.public.Path == "" {
		return u
	}
	rest, found := strings.CutPrefix(u.Path, s.public.Path)
	if !found || rest != "" && rest[0] != '/' {
		return u
	}
	local := *u
	local.Path, local.RawPath = cmp.Or(rest, "/"), strings.TrimPrefix(u.RawPath, s.public.EscapedPath())
	return &local
}

func (s *site) isProxy(a netip.Addr) bool {
	return slices.ContainsFunc(s.proxies, func(p netip.Prefix) bool { return p.Contains(a.Unmap().WithZone("")) })
}

// client is who sent a request: the last in the chain of forwarders that is not a
// known proxy. What comes before that in X-Forwarded-For, anyone could have written.
func (s *site) client(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // one that does not read is a stranger
	from := peer.Addr().Unmap()
	if len(s.proxies) == 0 {
		return from
	}
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		next, err := netip.ParseAddr(hostName(strings.TrimSpace(hop)))
		if bare, notBare := netip.ParseAddr(strings.TrimSpace(hop)); notBare == nil {
			next, err = bare, nil
		}
		if err != nil || !s.isProxy(from) {
			break
		}
		from = next.Unmap().WithZone("")
	}
	return from
}
