// Package websocket holds the WebSocket server and client, and the processors that use them.
package websocket

import (
	"bufio"
	"net"
	"time"

	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/component"
)

// All lists the family's components.
var All = []*component.Type{Listen, Connect, Put, Server, Client}

const (
	processorPackage = "org.apache.nifi.processors.websocket."
	processorBundle  = "nifi-websocket-processors-nar"
	servicePackage   = "org.apache.nifi.websocket.jetty."
	serviceBundle    = "nifi-websocket-services-jetty-nar"

	serviceAPI = "org.apache.nifi.websocket.WebSocketService"
	serverAPI  = "org.apache.nifi.websocket.WebSocketServerService"
	clientAPI  = "org.apache.nifi.websocket.WebSocketClientService"
)

const (
	attrService  = "websocket.controller.service.id"
	attrSession  = "websocket.session.id"
	attrEndpoint = "websocket.endpoint.id"
	attrType     = "websocket.message.type"
	attrLocal    = "websocket.local.address"
	attrRemote   = "websocket.remote.address"
	attrFailure  = "websocket.failure.detail"

	typeText, typeBinary = "TEXT", "BINARY"
)

func describeSession(s *component.Spec) {
	s.Writes(attrService, "The id of the server or client service.")
	s.Writes(attrEndpoint, "The Server URL Path or the WebSocket Client Id.")
	s.Writes(attrSession, "Names the connection, for PutWebSocket.")
	s.Writes(attrType, "`TEXT` or `BINARY`, for a message.")
	s.Writes(attrLocal, "This end of the connection, like `/127.0.0.1:9000`.")
	s.Writes(attrRemote, "The other end.")
}

// common is what the server and the client share.
type common struct {
	spec                       *component.Spec
	buffer, maxText, maxBinary *component.Property[int64]
	idle                       *component.Property[time.Duration]
}

func declareCommon(s *component.Spec, api string) *common {
	s.Provides(serviceAPI, api)
	const tooLarge = " A larger one closes the connection with status 1009. A message is held in memory as it arrives."
	return &common{
		spec:      s,
		buffer:    component.Prop(s, "Input Buffer Size", httpserver.PositiveSize, "How much is read from a connection at a time, from 4 KB to 1 MB.").Default("4 kb").Formerly("input-buffer-size"),
		maxText:   component.Prop(s, "Max Text Message Size", httpserver.PositiveSize, "The largest text message to take."+tooLarge).Default("64 kb").Formerly("max-text-message-size"),
		maxBinary: component.Prop(s, "Max Binary Message Size", httpserver.PositiveSize, "The largest binary message to take."+tooLarge).Default("64 kb").Formerly("max-binary-message-size"),
		idle:      component.Prop(s, "Idle Timeout", component.Duration, "Closes a connection on which nothing has moved either way for this long. 0 is never.").Default("0 sec"),
	}
}

// tuned is a connection with a service's buffer and idle timeout. Only a read can time
// out, so a connection that is left unread for back pressure is not idle.
type tuned struct {
	net.Conn
	in   *bufio.Reader
	idle time.Duration
}

func (c *common) tune(conn net.Conn) net.Conn {
	return &tuned{Conn: conn, in: bufio.NewReaderSize(conn, int(min(c.buffer.Get(), 1<<20))), idle: c.idle.Get()}
}

func (t *tuned) renew() {
	if t.idle > 0 {
		_ = t.SetReadDeadline(time.Now().Add(t.idle)) // on a closed connection the read fails too
	}
}

func (t *tuned) Read(p []byte) (int, error) {
	t.renew()
	return t.in.Read(p)
}

func (t *tuned) Write(p []byte) (int, error) {
	t.renew()
	return t.Conn.Write(p)
}
