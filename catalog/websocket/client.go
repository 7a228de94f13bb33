package websocket

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/text/encoding"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// The pause between two attempts doubles from the first to the second.
const firstPause, longestPause = 100 * time.Millisecond, 3200 * time.Millisecond

// Client is the service JettyWebSocketClient.
var Client = component.Service(servicePackage+"JettyWebSocketClient", "Says which WebSocket server ConnectWebSocket connects to, and how.",
	func(s *component.Spec) *client {
		c := &client{common: declareCommon(s, clientAPI)}
		c.uri = component.Expr(s, "WebSocket URI", uriKind, "Starts with `ws://` or `wss://`. Attributes are those of the FlowFile that ConnectWebSocket is given, if any.").Formerly("websocket-uri")
		c.tls = httpclient.DeclareTLS(s).Formerly("ssl-context-service")
		c.timeout = component.Prop(s, "Connection Timeout", httpserver.PositiveDuration, "How long one attempt to connect may take.").Default("3 sec").Environment().Formerly("connection-timeout")
		c.attempts = component.Prop(s, "Connection Attempt Count", component.PositiveInt, "How many attempts are made in a row, with pauses that double from 0.1 to 3.2 seconds.").
			Default("3").Environment().Formerly("connection-attempt-timeout")
		c.interval = component.Prop(s, "Session Maintenance Interval", httpserver.PositiveDuration, "The least time between connecting and connecting again, once a connection is lost or could not be made.").
			Default("10 sec").Environment().Formerly("session-maintenance-interval")
		c.username = component.Prop(s, "Username", component.NonEmpty, "For basic authentication.").Optional().Environment().Formerly("user-name")
		c.password = component.Prop(s, "Password", component.NonEmpty, "For basic authentication.").Optional().Sensitive().Environment().Formerly("user-password")
		c.charset = component.Prop(s, "Authentication Header Charset", component.Charset, "The character set in which the name and the password are sent.").
			Default("US-ASCII").Environment().Formerly("authentication-charset")
		c.custom = component.Prop(s, "Custom Authorization", component.NonEmpty, "The whole Authorization header, such as `Bearer TOKEN`, in place of a name and a password.").
			Optional().Sensitive().Environment().Formerly("custom-authorization")
		c.proxyHost = component.Prop(s, "HTTP Proxy Host", component.NonEmpty, "A proxy to tunnel through.").Optional().Environment().Formerly("proxy-host")
		c.proxyPort = component.Prop(s, "HTTP Proxy Port", component.Port, "The proxy's port.").Optional().Environment().Formerly("proxy-port")
		s.Tags("websocket", "client")
		s.Details("Redirects are followed, with no credential for another origin. Messages and provenance show the URI without its query.\n\nTested with Python's websockets and with JettyWebSocketServer.")
		s.Validate(c.validate)
		s.Verify("Reach the server", c.verify)
		s.OnStart(func(context.Context) error {
			c.wire = c.newWire()
			return nil
		})
		s.OnStop(func() error {
			c.wire.CloseIdleConnections()
			return nil
		})
		return c
	}).In(serviceBundle)

// uriKind gives the HTTP address of the handshake.
var uriKind = component.NewKind("URL", func(text string) (*httpclient.Target, error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(text), "://")
	if scheme = strings.ToLower(scheme); scheme != "ws" && scheme != "wss" {
		return nil, errors.New("must start with ws:// or wss://")
	}
	return httpclient.ParseTarget("http" + scheme[len("ws"):] + "://" + rest)
})

type client struct {
	*common
	uri                                   *component.Expression[*httpclient.Target]
	tls                                   *component.Property[service.TLSProvider]
	timeout, interval                     *component.Property[time.Duration]
	attempts, proxyPort                   *component.Property[int]
	username, password, custom, proxyHost *component.Property[string]
	charset                               *component.Property[encoding.Encoding]

	wire *httpclient.Wire
}

func (c *client) validate() error {
	switch {
	case c.proxyHost.IsSet() != c.proxyPort.IsSet():
		return c.proxyHost.Invalidf("must be set together with %q", c.proxyPort.Name())
	case c.custom.IsSet() && (c.username.IsSet() || c.password.IsSet()):
		return c.custom.Invalidf("cannot be set together with a name or a password")
	case c.username.IsSet() != c.password.IsSet():
		return c.username.Invalidf("must be set together with %q", c.password.Name())
	}
	_, err := c.authorization()
	return err
}

func (c *client) authorization() (string, error) {
	if !c.username.IsSet() {
		value := strings.TrimSpace(c.custom.Get())
		if err := httpclient.CheckHeader("Authorization", value); err != nil {
			return "", c.custom.Invalidf("%v", err)
		}
		return value, nil
	}
	login, err := c.charset.Get().NewEncoder().Bytes([]byte(c.username.Get() + ":" + c.password.Get()))
	if err != nil {
		return "", c.charset.Invalidf("lacks a character of the name or the password; try UTF-8")
	}
	return "Basic " + base64.StdEncoding.EncodeToString(login), nil
}

// ProxyURL implements [service.ProxyProvider].
func (c *client) ProxyURL() *url.URL {
	if !c.proxyHost.IsSet() {
		return nil
	}
	return &url.URL{Scheme: "http", Host: net.JoinHostPort(c.proxyHost.Get(), strconv.Itoa(c.proxyPort.Get()))}
}

func (c *client) newWire() *httpclient.Wire {
	return httpclient.NewWire(httpclient.Options{
		TLS: c.tls.Get(), Proxy: c, Connect: c.timeout.Get(), Read: c.timeout.Get(), Only: httpclient.HTTP1, Tap: c.tune, Upgrades: true,
	})
}

func (c *client) verify(ctx context.Context, attributes expression.Attributes) (string, error) {
	to, err := c.uri.Eval(attributes)
	if err != nil {
		return "", err
	}
	address, err := c.newWire().Reach(ctx, to)
	if err != nil {
		return "", err
	}
	return "Connected to " + address + ". No session was opened.", nil
}

// call is all that it takes to connect, and to connect again.
type call struct {
	url, shown string
	header     http.Header
}

// prepare makes the call that a FlowFile asks for. f may be nil.
func (c *client) prepare(f component.FlowFile) (*call, error) {
	to, err := c.uri.Eval(f)
	if err != nil {
		return nil, err
	}
	k := &call{url: to.URL.String(), shown: "ws" + strings.TrimPrefix(httpclient.Endpoint(to.URL), "http"), header: http.Header{}}
	if f != nil {
		for attribute, value := range f.All() {
			if name, ok := strings.CutPrefix(attribute, headerPrefix); ok && strings.TrimSpace(value) != "" {
				if err := httpclient.AddHeader(k.header, name, value); err != nil {
					return nil, err
				}
			}
		}
	}
	authorization, err := c.authorization()
	if authorization != "" {
		k.header.Set("Authorization", authorization)
	}
	return k, err
}

// dial makes all the attempts.
func (c *client) dial(ctx context.Context, k *call) (conn *websocket.Conn, wire net.Conn, err error) {
	for attempt, pause := 1, firstPause; ; attempt, pause = attempt+1, min(2*pause, longestPause) {
		if conn, wire, err = c.attempt(ctx, k); err == nil {
			return conn, wire, nil
		}
		if attempt == c.attempts.Get() || !sleep(ctx, pause+rand.N(pause/5)) {
			return nil, nil, fmt.Errorf("cannot connect to %s: %w", k.shown, err)
		}
	}
}

func (c *client) attempt(ctx context.Context, k *call) (conn *websocket.Conn, wire net.Conn, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout.Get())
	defer cancel()
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) { wire = info.Conn }})
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: c.wire, CheckRedirect: httpclient.Redirect}, HTTPHeader: k.header, Host: k.header.Get("Host")}
	for name, values := range k.header {
		if strings.EqualFold(name, "Sec-WebSocket-Protocol") { // or the server's choice would be refused
			options.Subprotocols, options.HTTPHeader = httpserver.SplitList(values[0]), k.header.Clone()
			delete(options.HTTPHeader, name)
		}
	}
	conn, response, err := websocket.Dial(ctx, k.url, options) //nolint:bodyclose // Dial sees to the body
	if inURL, ok := errors.AsType[*url.Error](err); ok {
		err = inURL.Err // without the query, which may hold a key
	} else if err != nil && response != nil && response.StatusCode != http.StatusSwitchingProtocols {
		err = httpclient.StatusError(response.StatusCode)
	}
	return conn, wire, err
}

// sleep reports whether the time has passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
