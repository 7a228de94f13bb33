package web

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptrace"
	"time"
)

// recordedNames is the key under which a response's header map keeps the names as
// the server spelled them. No real header can have it, and it travels through the cache.
const recordedNames = ":names"

// wire makes single exchanges, with NiFi's timeouts: they bound each wait, never the whole.
type wire struct {
	transport                 *http.Transport
	dialer                    net.Dialer
	tls                       *tls.Config
	readTimeout, writeTimeout time.Duration
}

func (v *invoker) newWire() *wire {
	w := &wire{
		dialer: net.Dialer{Timeout: v.connectTimeout.Get()}, tls: &tls.Config{MinVersion: tls.VersionTLS12},
		readTimeout: orForever(v.readTimeout.Get()), writeTimeout: orForever(v.writeTimeout.Get()),
	}
	if v.tls.IsSet() {
		w.tls = v.tls.Get().ClientConfig()
	}
	w.tls.NextProtos = []string{"h2", "http/1.1"}
	if v.onlyHTTP1.Get() {
		w.tls.NextProtos = []string{"http/1.1"}
	}
	idle := v.idleConnections.Get()
	w.transport = &http.Transport{
		DialContext: w.dial, DialTLSContext: w.dialTLS, ForceAttemptHTTP2: !v.onlyHTTP1.Get(),
		MaxIdleConns: idle, MaxIdleConnsPerHost: idle, DisableKeepAlives: idle == 0, IdleConnTimeout: v.idleTimeout.Get(),
		ResponseHeaderTimeout: v.readTimeout.Get(), MaxResponseHeaderBytes: maxHead,
		// A connection that has died in silence would otherwise take every later request.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	}
	return w
}

func orForever(timeout time.Duration) time.Duration {
	if timeout == 0 {
		return math.MaxInt64
	}
	return timeout
}

func (w *wire) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := w.dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return &tappedConn{Conn: conn}, nil
}

// handshakeError is a failure to set up TLS on a connection.
type handshakeError struct{ error }

func (e handshakeError) Unwrap() error { return e.error }

func (w *wire) dialTLS(ctx context.Context, network, address string) (net.Conn, error) {
	plain, err := w.dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	config := w.tls.Clone()
	config.ServerName, _, _ = net.SplitHostPort(address) // the dialer has split it already
	conn := tls.Client(plain, config)
	ctx, cancel := context.WithTimeout(ctx, w.readTimeout)
	defer cancel()
	if err := conn.HandshakeContext(ctx); err != nil {
		_ = plain.Close()
		return nil, handshakeError{fmt.Errorf("TLS handshake with %s: %w", address, err)}
	}
	return tapTLS(conn), nil
}

func (w *wire) RoundTrip(request *http.Request) (*http.Response, error) {
	var (
		conn net.Conn
		head *head
	)
	ctx, cancel := context.WithCancelCause(request.Context())
	trace := &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) { conn, head = info.Conn, recordHead(info.Conn) }}
	request = request.WithContext(httptrace.WithClientTrace(ctx, trace))
	if request.Body != nil && request.Body != http.NoBody {
		writes := newWatchdog(cancel, w.writeTimeout, "the server took no more of the request")
		trace.WroteRequest = func(httptrace.WroteRequestInfo) { writes.disarm() }
		watch := func(body io.ReadCloser) io.ReadCloser { return &outgoing{ReadCloser: body, watchdog: writes} }
		reopen := request.GetBody
		request.Body = watch(request.Body)
		request.GetBody = func() (io.ReadCloser, error) {
			body, err := reopen()
			return watch(body), err
		}
	}
	response, err := w.transport.RoundTrip(request)
	if err != nil {
		cancel(err)
		return nil, context.Cause(ctx)
	}
	response.Header[recordedNames] = head.names()
	if tapped, ok := conn.(*tappedTLSConn); ok {
		response.TLS = &tapped.state
	}
	response.Body = &incoming{body: response.Body, ctx: ctx, cancel: cancel, watchdog: newWatchdog(cancel, w.readTimeout, "no more of the response came")}
	return response, nil
}

// stallError is a net.Error that says which wait was too long.
type stallError struct {
	what  string
	after time.Duration
}

func (e stallError) Error() string { return fmt.Sprintf("timeout: %s for %v", e.what, e.after) }
func (stallError) Timeout() bool   { return true }

// watchdog cancels an exchange that stays armed for too long.
type watchdog struct {
	timer    *time.Timer
	patience time.Duration
}

func newWatchdog(cancel context.CancelCauseFunc, patience time.Duration, what string) watchdog {
	w := watchdog{patience: patience, timer: time.AfterFunc(math.MaxInt64, func() { cancel(stallError{what, patience}) })}
	w.disarm()
	return w
}

func (w watchdog) arm()    { w.timer.Reset(w.patience) }
func (w watchdog) disarm() { w.timer.Stop() }

// outgoing times the gaps between reads of a request's body, which are the writes.
type outgoing struct {
	io.ReadCloser
	watchdog
}

func (o *outgoing) Read(p []byte) (int, error) {
	o.disarm()
	defer o.arm()
	return o.ReadCloser.Read(p)
}

// incoming times the reads of a response's body.
type incoming struct {
	watchdog
	body   io.ReadCloser
	ctx    context.Context
	cancel context.CancelCauseFunc
	read   int64
	err    error
}

func (in *incoming) Read(p []byte) (n int, err error) {
	if in.err != nil {
		return 0, in.err
	}
	in.arm()
	n, in.err = in.body.Read(p)
	in.disarm()
	switch in.read += int64(n); {
	case in.read > maxBody:
		in.err = fmt.Errorf("the response is larger than %d bytes", int64(maxBody))
	case in.err == nil, in.err == io.EOF: //nolint:errorlint // a wrapped EOF is not a clean end
	case in.ctx.Err() != nil:
		in.err = context.Cause(in.ctx)
	default:
		in.err = cutShortError{after: in.read, cause: in.err}
	}
	return n, in.err
}

func (in *incoming) Close() error {
	defer in.cancel(nil)
	return in.body.Close()
}

// cutShortError does not unwrap, so that no reader can take its cause for the end.
type cutShortError struct {
	after int64
	cause error
}

func (e cutShortError) Error() string {
	return fmt.Sprintf("the response was cut short after %d bytes: %v", e.after, e.cause)
}
