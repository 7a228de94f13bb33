package listen_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/socket"
	"runnel.example/runnel/catalog/websocket"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/vfs"
)

func TestSendersWithoutAReceiptAreKeptOutOfStatelessGroups(t *testing.T) {
	t.Setenv("RUNNEL_LISTEN_ADDRESS", "127.0.0.1")
	const messages = "[connected, disconnected, text message, binary message]"
	for _, processor := range []string{
		"{type: ListenTCP, properties: {Port: 0}, terminate: success}",
		"{type: ListenUDP, properties: {Port: 0}, terminate: success}",
		"{type: ListenSyslog, properties: {UDP Port: 0}, terminate: [success, invalid]}",
		"{type: ListenWebSocket, properties: {WebSocket Server Controller Service: Server, Server URL Path: /in}, terminate: " + messages + "}",
		"{type: ConnectWebSocket, properties: {WebSocket Client Controller Service: Client, WebSocket Client Id: a}, terminate: " + messages + "}",
	} {
		err := start(t, fmt.Sprintf(`
services:
  Server: {type: JettyWebSocketServer, properties: {Port: 0}}
  Client: {type: JettyWebSocketClient, properties: {WebSocket URI: "ws://127.0.0.1:0"}}
groups:
  Whole: {engine: STATELESS, processors: {P: %s}}`, processor))
		if err == nil || !strings.Contains(err.Error(), "cannot run in a stateless group") {
			t.Errorf("starting %s: %v", processor, err)
		}
	}
}

func start(t *testing.T, yaml string) error {
	t.Helper()
	catalog := plan.NewCatalog(slices.Concat(socket.All, websocket.All)...)
	doc, err := flowio.Read("flow.yaml", []byte("---"+yaml), catalog)
	if err != nil {
		t.Fatal(err)
	}
	p := plan.New(engine.Started(doc), catalog)
	if blocking := p.Blocking(); len(blocking) > 0 {
		t.Fatal(blocking)
	}
	s, err := store.Open(store.Options{FS: vfs.NewDisk().Start(nil), Dir: "data"})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	e := engine.New(s, engine.Options{})
	defer e.Stop()
	return e.Apply(t.Context(), p)
}
