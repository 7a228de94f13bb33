package web

import (
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptrace"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/catalog/internal/spelling"
	"runnel.example/runnel/component"
)

// recordedNames is the key under which a response's header map keeps the names as
// the server spelled them. No real header can have it, and it travels through the cache.
const recordedNames = ":names"

// client is what a running InvokeHTTP has beyond its properties. A request goes
// through redirects and cookies, the cache, authentication and then the wire.
type client struct {
	http   http.Client
	wire   *httpclient.Wire
	fields []component.Entry[*component.Expression[string]]
}

func (v *invoker) connect() (err error) {
	for _, entry := range v.dynamic.All() {
		if strings.HasPrefix(entry.Name, formFieldPrefix) {
			v.fields = append(v.fields, entry)
		}
	}
	v.wire = v.newWire()
	v.http = http.Client{CheckRedirect: v.checkRedirect}
	login := httpclient.Login{Username: v.username.Get(), Password: v.password.Get(), Digest: v.digest.Get()}
	v.http.Transport, v.encoded = login.Over(speller{v.wire}), append(v.wire.Secrets(), login.Encoded())
	if v.useCache.Get() {
		v.http.Transport = newCache(v.http.Transport, v.cacheSize.Get())
	}
	if v.cookies.Get() == acceptCookies {
		v.http.Jar, err = cookiejar.New(nil)
	}
	return err
}

func (v *invoker) disconnect() error {
	if v.wire != nil {
		v.wire.CloseIdleConnections()
	}
	return nil
}

func (v *invoker) newWire() *httpclient.Wire {
	options := httpclient.Options{
		TLS: v.tls.Get(), Proxy: v.proxy.Get(), Connect: v.connectTimeout.Get(), Read: v.readTimeout.Get(), Write: v.writeTimeout.Get(),
		Idle: &httpclient.Idle{Connections: v.idleConnections.Get(), Timeout: v.idleTimeout.Get()}, Tap: spelling.Tap,
	}
	if v.onlyHTTP1.Get() {
		options.Only = httpclient.HTTP1
	}
	return httpclient.NewWire(options)
}

// speller adds to a response what only its tapped connection knows.
type speller struct{ next http.RoundTripper }

func (s speller) RoundTrip(request *http.Request) (*http.Response, error) {
	var (
		conn net.Conn
		head *spelling.Head
	)
	trace := &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) { conn, head = info.Conn, spelling.Record(info.Conn) }}
	response, err := s.next.RoundTrip(request.WithContext(httptrace.WithClientTrace(request.Context(), trace)))
	if err != nil {
		return nil, err
	}
	response.Header[recordedNames] = head.Names()
	if state := spelling.TLS(conn); state != nil {
		response.TLS = state
	}
	return response, nil
}

func (v *invoker) checkRedirect(next *http.Request, earlier []*http.Request) error {
	dropsContent := next.Response.StatusCode == http.StatusMovedPermanently && slices.Contains(bodyMethods, earlier[len(earlier)-1].Method)
	if !v.redirect.Get() || dropsContent || httpclient.LeftOrigin(next) && len(v.fields) > 0 && next.Body != nil {
		return http.ErrUseLastResponse
	}
	return httpclient.Redirect(next, earlier)
}
