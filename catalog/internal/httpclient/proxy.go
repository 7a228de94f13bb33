package httpclient

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"testing/iotest"
	"time"

	"golang.org/x/net/proxy"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// DeclareProxy declares Proxy Configuration Service.
func DeclareProxy(s *component.Spec) *component.Property[service.ProxyProvider] {
	return component.Prop(s, "Proxy Configuration Service", service.Proxy, "The proxy to go through.").Optional().Formerly("proxy-configuration-service")
}

// forwarder returns the proxy that is to make a request itself, or nil. Tunnels are not left to
// net/http, whose TLS would have neither the wire's timeouts nor its tap.
func (w *Wire) forwarder(to *url.URL) *url.URL {
	if w.proxy != nil && w.proxy.Scheme == "http" && to.Scheme == "http" && !w.upgrades {
		return w.proxy
	}
	return nil
}

// Secrets returns the proxy's password, plain and as it is sent.
func (w *Wire) Secrets() component.Secrets {
	if w.proxy == nil || w.proxy.User == nil {
		return nil
	}
	password, _ := w.proxy.User.Password()
	return component.Secrets{w.proxyLogin(), password}
}

func (w *Wire) proxyLogin() string {
	password, _ := w.proxy.User.Password()
	return base64.StdEncoding.EncodeToString([]byte(w.proxy.User.Username() + ":" + password))
}

// Dial opens a stream for a protocol other than HTTP, through the proxy unless that is nil.
func Dial(ctx context.Context, via service.ProxyProvider, address string, timeout time.Duration) (net.Conn, error) {
	return NewWire(Options{Proxy: via, Connect: timeout, Read: timeout, Upgrades: true}).connect(ctx, address, false)
}

// connect opens a stream to an address. Without TLS, that of a [Wire.forwarder] has been put in its place.
func (w *Wire) connect(ctx context.Context, address string, forTLS bool) (conn net.Conn, err error) {
	if w.proxy == nil || w.proxy.Scheme == "http" && !forTLS && !w.upgrades {
		return w.dialer.DialContext(ctx, "tcp", address)
	}
	ctx, cancel := context.WithTimeout(ctx, max(w.readTimeout, w.dialer.Timeout))
	defer cancel()
	if w.proxy.Scheme == "http" {
		conn, err = w.tunnel(ctx, address)
	} else {
		conn, err = w.socks(ctx, address)
	}
	if err != nil {
		return nil, fmt.Errorf("through the proxy %s: %w", w.proxy.Host, err)
	}
	return conn, nil
}

func (w *Wire) socks(ctx context.Context, address string) (net.Conn, error) {
	dialer, err := proxy.FromURL(w.proxy, &w.dialer)
	if err != nil {
		return nil, err
	}
	return dialer.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
}

func (w *Wire) tunnel(ctx context.Context, address string) (net.Conn, error) {
	conn, err := w.dialer.DialContext(ctx, "tcp", w.proxy.Host)
	if err != nil {
		return nil, err
	}
	keep := context.AfterFunc(ctx, func() { _ = conn.Close() })
	err = w.askForTunnel(conn, address)
	if !keep() || err != nil {
		_ = conn.Close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return conn, nil
}

func (w *Wire) askForTunnel(conn net.Conn, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{"User-Agent": {""}}}
	if w.proxy.User != nil {
		request.Header.Set("Proxy-Authorization", "Basic "+w.proxyLogin())
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	// Byte by byte, the buffer takes nothing of a server that speaks first.
	response, err := http.ReadResponse(bufio.NewReader(iotest.OneByteReader(io.LimitReader(conn, maxHead))), request) //nolint:bodyclose // the body is the tunnel
	if err == nil && response.StatusCode/100 != 2 {
		err = StatusError(response.StatusCode)
	}
	return err
}
