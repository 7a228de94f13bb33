// Package httpclient is what the components that call HTTP servers have in common: connections,
// timeouts, proxies, signing in, redirects, and the rules for URLs, headers and replies.
package httpclient

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// The most that a response may have of headers, and of body after decompression.
const (
	maxHead = 256 << 10
	maxBody = 100 << 30
)

// The protocols, as TLS names them.
const (
	HTTP1 = "http/1.1"
	HTTP2 = "h2"
)

// DeclareTLS declares SSL Context Service.
func DeclareTLS(s *component.Spec) *component.Property[service.TLSProvider] {
	return component.Prop(s, "SSL Context Service", service.TLS, "The certificates to trust and to present. Without it, the system's authorities are trusted.").Optional()
}

// Options configure a [Wire]. All are optional.
type Options struct {
	TLS   service.TLSProvider
	Proxy service.ProxyProvider
	// Connect, Read and Write bound each wait, never the whole. Zero is no limit.
	Connect, Read, Write time.Duration
	// Only is the one protocol to speak over TLS.
	Only string
	Idle *Idle
	// Tap may wrap each connection to the server, once any TLS is set up.
	Tap func(net.Conn) net.Conn
	// Upgrades is for requests that change protocol. The body of a 101 is then the connection,
	// with no timeouts, and an HTTP proxy is always asked for a tunnel.
	Upgrades bool
}

// Idle says which unused connections are kept open.
type Idle struct {
	Connections int
	Timeout     time.Duration
}

// Wire makes single exchanges.
type Wire struct {
	transport                 *http.Transport
	dialer                    net.Dialer
	tls                       *tls.Config
	proxy                     *url.URL
	tap                       func(net.Conn) net.Conn
	readTimeout, writeTimeout time.Duration
	upgrades                  bool
}

// NewWire opens no connection. The services in the options must be running.
func NewWire(o Options) *Wire {
	w := &Wire{
		dialer: net.Dialer{Timeout: o.Connect}, tls: &tls.Config{MinVersion: tls.VersionTLS12}, tap: o.Tap, upgrades: o.Upgrades,
		readTimeout: cmp.Or(o.Read, math.MaxInt64), writeTimeout: cmp.Or(o.Write, math.MaxInt64),
	}
	if o.TLS != nil {
		w.tls = o.TLS.ClientConfig()
	}
	if o.Proxy != nil {
		w.proxy = o.Proxy.ProxyURL()
	}
	if w.tap == nil {
		w.tap = func(conn net.Conn) net.Conn { return conn }
	}
	if w.tls.NextProtos = []string{HTTP2, HTTP1}; o.Only != "" {
		w.tls.NextProtos = []string{o.Only}
	}
	idle := cmp.Or(o.Idle, &Idle{Connections: 32, Timeout: time.Minute})
	w.transport = &http.Transport{
		Proxy:       func(request *http.Request) (*url.URL, error) { return w.forwarder(request.URL), nil },
		DialContext: w.dial, DialTLSContext: w.dialTLS, ForceAttemptHTTP2: o.Only != HTTP1,
		MaxIdleConns: idle.Connections, MaxIdleConnsPerHost: idle.Connections, DisableKeepAlives: idle.Connections == 0, IdleConnTimeout: idle.Timeout,
		ResponseHeaderTimeout: o.Read, MaxResponseHeaderBytes: maxHead,
		// A connection that has died in silence would otherwise take every later request.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	}
	return w
}

// CloseIdleConnections is for when a component stops. w may be nil.
func (w *Wire) CloseIdleConnections() {
	if w != nil {
		w.transport.CloseIdleConnections()
	}
}

// Reach connects as a request would, and sends none. It returns the address that answered,
// which is the proxy's if that makes the request.
func (w *Wire) Reach(ctx context.Context, to *Target) (address string, err error) {
	dial, address := w.dial, to.Address()
	if proxy := w.forwarder(to.URL); proxy != nil {
		address = proxy.Host
	} else if to.URL.Scheme == "https" {
		dial = w.dialTLS
	}
	conn, err := dial(ctx, "tcp", address)
	if err == nil {
		_ = conn.Close() // nothing was written
	}
	return address, err
}

func (w *Wire) dial(ctx context.Context, _, address string) (net.Conn, error) {
	conn, err := w.connect(ctx, address, false)
	if err != nil {
		return nil, err
	}
	return w.tap(conn), nil
}

// HandshakeError is a failure to set up TLS on a connection.
type HandshakeError struct{ error }

func (e HandshakeError) Unwrap() error { return e.error }

func (w *Wire) dialTLS(ctx context.Context, _, address string) (net.Conn, error) {
	plain, err := w.connect(ctx, address, true)
	if err != nil {
		return nil, err
	}
	config := w.tls.Clone()
	config.ServerName, _, _ = net.SplitHostPort(address) // net/http has joined it
	conn := tls.Client(plain, config)
	ctx, cancel := context.WithTimeout(ctx, w.readTimeout)
	defer cancel()
	err = conn.HandshakeContext(ctx)
	if err == nil && config.NextProtos[len(config.NextProtos)-1] == HTTP2 && conn.ConnectionState().NegotiatedProtocol != HTTP2 {
		err = errors.New("the server does not offer HTTP/2")
	}
	if err != nil {
		_ = plain.Close()
		return nil, HandshakeError{fmt.Errorf("TLS handshake with %s: %w", address, err)}
	}
	return w.tap(conn), nil
}

// RoundTrip makes one exchange.
func (w *Wire) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	if request = request.WithContext(ctx); request.Body != nil && request.Body != http.NoBody {
		writes := newWatchdog(cancel, w.writeTimeout, "the server took no more of the request")
		trace := &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { writes.disarm() }}
		request = request.WithContext(httptrace.WithClientTrace(ctx, trace))
		watch := func(body io.ReadCloser) io.ReadCloser { return &outgoing{ReadCloser: body, watchdog: writes} }
		request.Body = watch(request.Body)
		if reopen := request.GetBody; reopen != nil {
			request.GetBody = func() (io.ReadCloser, error) {
				body, err := reopen()
				return watch(body), err
			}
		}
	}
	response, err := w.transport.RoundTrip(request)
	if err != nil {
		cancel(err)
		return nil, context.Cause(ctx)
	}
	if w.upgrades && response.StatusCode == http.StatusSwitchingProtocols {
		cancel(nil) // the transport has let go of the connection
		return response, nil
	}
	response.Body = &incoming{body: response.Body, ctx: ctx, cancel: cancel, watchdog: newWatchdog(cancel, w.readTimeout, "no more of the response came")}
	return response, nil
}
