package websocket

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path"
	"strings"

	"github.com/coder/websocket"
	"github.com/google/uuid"

	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// Server is the service JettyWebSocketServer.
var Server = component.Service(servicePackage+"JettyWebSocketServer", "Runs a WebSocket server, whose paths are served by ListenWebSocket processors.",
	func(s *component.Spec) *server {
		v := &server{common: declareCommon(s, serverAPI)}
		port := component.Prop(s, "Port", component.Port, "The TCP port. With 0 the system picks one, which is logged.").Environment().Formerly("listening-port", "listen-port")
		tls := component.Prop(s, "SSL Context Service", service.TLS, "Serves `wss` with this service's key.").Optional().Formerly("ssl-context-service")
		clientAuth := component.Prop(s, "Client Authentication", clientAuthKind,
			"Whether clients present a certificate. Asking for one counts only with an SSL context service, which must then say whom to trust. Needing one is not valid without that service.").Default("no").Formerly("client-authentication")
		v.gate = declareGate(s)
		address := listen.DeclareAddress(s)
		v.origins = component.Prop(s, "Allowed Origins", originList,
			"The sites whose pages may connect from a browser, besides this server: hosts such as `app.example.com` or `*.example.com:8443`, with commas between. If unset, all may. NiFi lacks this property.").Optional()
		s.Tags("websocket", "server", "listen")
		s.Details("A path that no running ListenWebSocket serves gets 404, and one with 10,000 connections gets 503. No subprotocol or compression is agreed to.\n\n" +
			usersDetails + "\n\nTested with Python's websockets and with JettyWebSocketClient.")
		listen.GuardTLS(s, tls, clientAuth)
		stop := func() error { return nil }
		s.OnStart(func(ctx context.Context) error {
			ports, err := httpserver.OpenOne(ctx, httpserver.Options{
				Address: address, Port: port.Get(), TLS: tls.Get(), ClientAuth: clientAuth.Get(), HeaderSize: 32 << 10, Stall: httpserver.Stall, Log: s.Log(),
			})
			if err == nil {
				stop = v.start(ports[0])
			}
			return err
		})
		s.OnStop(func() error { return stop() })
		return v
	}).In(serviceBundle)

var clientAuthKind = component.Convert(component.Choices(
	component.Choice{Value: "no", Label: "No Authentication", Doc: listen.None.Doc},
	component.Choice{Value: "want", Label: "Want Authentication", Doc: listen.Want.Doc},
	component.Choice{Value: "need", Label: "Need Authentication", Doc: listen.Required.Doc},
), func(choice string) (string, error) {
	return map[string]string{"no": listen.AuthNone, "want": listen.AuthWant, "need": listen.AuthRequired}[choice], nil
})

var originList = component.Convert(component.NonEmpty, func(text string) ([]string, error) {
	patterns := httpserver.SplitList(text)
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("%q: %w", pattern, err)
		}
	}
	return patterns, nil
})

type server struct {
	*common
	gate    *gate
	origins *component.Property[[]string]
}

func (v *server) start(port *httpserver.Port) (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	run, ended := httpserver.NewRun(ctx, v.spec.Log()), make(chan struct{})
	run.Serve(port, v.handle)
	go func() {
		defer close(ended)
		if err := run.Wait(farewell); err != nil {
			v.spec.Log().Error("the server has ended; disable and enable the service", "error", err)
		}
	}()
	return func() error {
		cancel()
		<-ended
		return nil
	}
}

func (v *server) handle(w http.ResponseWriter, r *http.Request) {
	if !v.gate.admits(w, r) {
		return
	}
	e := findEndpoint(func(e *endpoint) bool { return e.common == v.common && e.id == r.URL.Path })
	if e == nil {
		http.NotFound(w, r)
		return
	}
	if !e.enter() {
		httpserver.Refuse(w, r, e.log, component.ErrPause)
		return
	}
	defer e.users.Done()
	taken := &hijacker{ResponseWriter: w, service: v.common}
	conn, err := websocket.Accept(taken, r, &websocket.AcceptOptions{InsecureSkipVerify: !v.origins.IsSet(), OriginPatterns: v.origins.Get()})
	if err != nil {
		// Anyone can cause this, so it is no bulletin.
		e.log.Info("refused a request", "sender", httpserver.Sender(r), "reason", err)
		return
	}
	scheme := "ws://"
	if r.TLS != nil {
		scheme = "wss://"
	}
	e.admit(conn, taken.wire, uuid.NewString(), scheme+taken.wire.LocalAddr().String()+e.id).serve(e.life)
}

// hijacker tunes the connection that the handshake takes over, and keeps it.
type hijacker struct {
	http.ResponseWriter
	service *common
	wire    net.Conn
}

func (h *hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	h.wire = h.service.tune(conn)
	return h.wire, bufio.NewReadWriter(buffered.Reader, bufio.NewWriter(h.wire)), nil
}

// Listen is the processor ListenWebSocket.
var Listen = component.Listener(processorPackage+"ListenWebSocket", "Accepts WebSocket connections at one path of a server, and makes a FlowFile of each message.",
	func(s *component.Spec) component.ListenFunc {
		v := component.Prop(s, "WebSocket Server Controller Service", component.ServiceOf[*server](serverAPI), "The server.").Formerly("websocket-server-controller-service")
		at := component.Prop(s, "Server URL Path", component.NewKind("path", func(text string) (string, error) {
			if !strings.HasPrefix(text, "/") {
				return "", errors.New("must start with a slash, as in /events")
			}
			return text, nil
		}), "The path that clients connect to, such as `/events`. One processor at a time can serve it.").Formerly("server-url-path")
		to := declareReceiver(s)
		s.Serial()
		s.Tags("websocket", "subscribe", "consume", "listen")
		s.Details("To answer, send a FlowFile with its attributes to PutWebSocket.\n\n" + receivingDetails + "\n\nTested with Python's websockets and with ConnectWebSocket.")
		var e *endpoint
		s.OnStart(func(context.Context) (err error) {
			e, err = openEndpoint(v.Get().common, at.Get(), to, s.Log())
			return err
		})
		s.OnStop(func() error {
			e.close()
			return nil
		})
		return func(ctx context.Context, in component.Inlet) error {
			e.run(ctx, in)
			return nil
		}
	}).In(processorBundle)
