package websocket

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/catalog/ssl"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) {
	t.Setenv(listen.AddressVariable, "127.0.0.1")
	compat.Run(t, "testdata", append(All, ssl.StandardRestrictedSSLContextService)...)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// listening starts a ListenWebSocket, and returns its URL.
func listening(t *testing.T, server ...string) (*componenttest.Run, string) {
	run := componenttest.New(t, Listen, "Server URL Path", "/in").
		Service("WebSocket Server Controller Service", Server, append([]string{"Port", "0", "Listening Address", "127.0.0.1"}, server...)...)
	_, rest, _ := strings.Cut(strings.Join(run.Start().Logs(), "\n"), "address=")
	return run, "ws://" + strings.Fields(rest)[0] + "/in"
}

func connecting(t *testing.T, uri string, client ...string) *componenttest.Run {
	return componenttest.New(t, Connect, "WebSocket Client Id", "one").
		Service("WebSocket Client Controller Service", Client, append([]string{"WebSocket URI", uri, "Connection Timeout", "1 min"}, client...)...)
}

func dial(t *testing.T, url string, header http.Header) (*websocket.Conn, int) {
	conn, response, err := websocket.Dial(t.Context(), url, &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // Dial sees to the body
	if response == nil {
		t.Fatal(err)
	}
	if conn != nil {
		conn.SetReadLimit(-1)
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return conn, response.StatusCode
}

// await waits for some FlowFiles of a relationship.
func await(t *testing.T, run *componenttest.Run, relationship string, n int) (got []*componenttest.Output) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		run.Settle()
		if got = append(got, run.All(relationship)...); len(got) >= n {
			return got
		}
		if time.Now().After(deadline) {
			t.Fatalf("%d FlowFiles on %s, want %d; log: %q", len(got), relationship, n, run.Logs())
		}
	}
}

func wantClose(t *testing.T, conn *websocket.Conn, want websocket.StatusCode) {
	t.Helper()
	if _, _, err := conn.Read(t.Context()); websocket.CloseStatus(err) != want {
		t.Errorf("got %v, want %v", err, want)
	}
}

func TestMessagesKeepTheirOrder(t *testing.T) {
	run, url := listening(t)
	conn, _ := dial(t, url, nil)
	const count = 3 * backlogSize
	for i := range count {
		check(t, conn.Write(t.Context(), websocket.MessageText, []byte(strconv.Itoa(i))))
	}
	check(t, conn.Write(t.Context(), websocket.MessageBinary, []byte{0xff}))
	check(t, conn.Close(websocket.StatusNormalClosure, ""))
	session := await(t, run, "disconnected", 1)[0].Attributes[attrSession]
	await(t, run, "connected", 1)[0].Attr(attrSession, session).NoAttr(attrType).Attr(attrEndpoint, "/in")
	await(t, run, "binary message", 1)[0].Content("\xff").Attr(attrType, "BINARY")
	for i, f := range await(t, run, "text message", count) {
		f.Content(strconv.Itoa(i)).Attr(attrSession, session)
	}
}

func TestBadMessagesCloseTheConnection(t *testing.T) {
	run, url := listening(t, "Max Text Message Size", "4 B", "Max Binary Message Size", "5 B")
	for message, want := range map[string]websocket.StatusCode{"12345": websocket.StatusMessageTooBig, "\xff": websocket.StatusInvalidFramePayloadData} {
		conn, _ := dial(t, url, nil)
		check(t, conn.Write(t.Context(), websocket.MessageBinary, []byte("12345")))
		check(t, conn.Write(t.Context(), websocket.MessageText, []byte(message)))
		wantClose(t, conn, want)
	}
	await(t, run, "disconnected", 2)
	await(t, run, "binary message", 2)
	run.None("text message")
}

func TestAnIdleConnectionIsClosed(t *testing.T) {
	_, url := listening(t, "Idle Timeout", "10 millis")
	conn, _ := dial(t, url, nil)
	wantClose(t, conn, websocket.StatusGoingAway)
}

func TestAStopKeepsWhatHasArrived(t *testing.T) {
	run, url := listening(t)
	conn, _ := dial(t, url, nil)
	check(t, conn.Write(t.Context(), websocket.MessageText, []byte("last")))
	check(t, conn.Ping(conn.CloseRead(t.Context())))
	run.Restart()
	await(t, run, "text message", 1)[0].Content("last")
}

func TestWhoMayConnect(t *testing.T) {
	_, url := listening(t, "Basic Authentication Enabled", "true", "Basic Authentication Roles", "*", "Users Properties File", "testdata/users.properties", "Allowed Origins", "*.example")
	for _, c := range []struct {
		name, origin string
		want         int
	}{{"ann", "", 101}, {"bob", "https://app.example", 101}, {"bob", "https://app.test", 403}, {"cy", "", 403}, {"dee", "", 401}} {
		request := http.Request{Header: http.Header{"Origin": {c.origin}}}
		request.SetBasicAuth(c.name, "password")
		if conn, status := dial(t, url, request.Header); status != c.want {
			t.Errorf("%v: got %d", c, status)
		} else if conn != nil {
			check(t, conn.CloseNow())
		}
	}
}

func TestPut(t *testing.T) {
	run, url := listening(t)
	first, _ := dial(t, url, nil)
	from := await(t, run, "connected", 1)[0].Attributes
	second, _ := dial(t, url, nil)
	await(t, run, "connected", 1)

	put := componenttest.New(t, Put, "WebSocket Controller Service Id", from[attrService], "WebSocket Endpoint Id", "/in", "WebSocket Message Type", "${type:replaceNull('TEXT')}")
	large := strings.Repeat("€", frameSize)
	put.Enqueue(large, attrSession, from[attrSession])
	put.Enqueue("\xff", "type", "BINARY")
	put.Enqueue("\xff")
	put.Enqueue(large + "\xe2\x82")
	put.Enqueue("a", attrSession, "gone")
	received := make(chan string, 3)
	go func() {
		for _, conn := range []*websocket.Conn{first, first, second} {
			kind, data, _ := conn.Read(t.Context())
			received <- kind.String() + string(data)
		}
	}()
	put.Drain()
	if <-received != "MessageText"+large || <-received != "MessageBinary\xff" || <-received != "MessageBinary\xff" {
		t.Error("the peers got other messages")
	}
	put.Next("success").Attr(attrRemote, from[attrRemote]).Attr(attrType, "TEXT")
	put.Next("success").NoAttr(attrSession)
	put.Next("failure").Content("\xff").Reason("not UTF-8")
	put.Next("failure").Reason("not UTF-8")
	put.Next("failure").Attr(attrFailure, `the session "gone" is not connected`)

	_, _ = first.CloseNow(), second.CloseNow()
	await(t, run, "disconnected", 2)
	put.Enqueue("for all")
	put.Drain()
	put.Next("failure").Reason("no peer is connected")
}

// greeter tells each client what it asked for, and hangs up on those that ask for that.
func greeter(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/missing" {
		http.NotFound(w, r)
		return
	}
	conn := must(websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"v2"}}))
	_ = conn.Write(r.Context(), websocket.MessageText, []byte(r.URL.Path+" "+r.Header.Get("Authorization")+" "+conn.Subprotocol()))
	if r.URL.Path != "/brief" {
		_, _, _ = conn.Read(r.Context())
	}
	_ = conn.CloseNow()
}

func TestEachFlowFileOpensASession(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(greeter))
	defer server.Close()
	run := connecting(t, "ws"+server.URL[len("http"):]+"/${to}?key=hidden", "Username", "ann", "Password", "pass", "Connection Attempt Count", "2")
	run.Enqueue("", "to", "a", "header.sec-websocket-protocol", "v1, v2")
	one := await(t, run, "text message", 1)[0].Content("/a Basic YW5uOnBhc3M= v2")
	run.Enqueue("", "to", "b")
	if two := await(t, run, "text message", 1)[0].Content("/b Basic YW5uOnBhc3M= "); two.Attributes[attrSession] == one.Attributes[attrSession] {
		t.Error("the session is the same")
	}
	await(t, run, "success", 2)
	run.Enqueue("", "to", "a", "header.X-Note", "one\r\nX-Extra: two")
	run.Enqueue("", "to", "missing")
	failed := await(t, run, "failure", 2)
	failed[0].Reason("line break")
	if reason := failed[1].Reason("404").Attributes["failure.reason"]; strings.Contains(reason, "hidden") {
		t.Errorf("the reason has the query: %s", reason)
	}
}

func TestItReconnectsThroughAProxy(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(greeter))
	defer server.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Host != server.Listener.Addr().String() {
			t.Errorf("the proxy got %s %s", r.Method, r.Host)
			return
		}
		near, _, _ := http.NewResponseController(w).Hijack()
		defer near.Close()
		far := must(net.Dial("tcp", r.Host))
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() {
			_, _ = bufio.NewReader(near).WriteTo(far)
			far.Close()
		}()
		_, _ = io.Copy(near, far)
	}))
	defer proxy.Close()
	host, port, _ := net.SplitHostPort(proxy.Listener.Addr().String())
	run := connecting(t, "ws"+server.URL[len("http"):]+"/brief", "Session Maintenance Interval", "20 millis", "Custom Authorization", "Bearer t", "HTTP Proxy Host", host, "HTTP Proxy Port", port)
	defer run.Stop()
	run.Enqueue("")
	got := await(t, run, "text message", 3)
	got[2].Content("/brief Bearer t ").Attr(attrSession, got[0].Attributes[attrSession]).Attr(attrRemote, "/"+host+":"+port)
	await(t, run, "disconnected", 2)
}

func TestUsersFiles(t *testing.T) {
	if users, err := parseUsers("\uFEFFann : päss , a\r\n\r\n# b\r\n"); err != nil || len(users) != 1 || !users["ann"].knows("päss") || users["bob"].knows("") {
		t.Errorf("got %v, %v", users, err)
	}
	for text, want := range map[string]string{"": "no user", "a:": "empty", "a: CRYPT:x": "not supported", "a: MD5:00": "32", "a: OBF:1v2": "OBF", "a\x00:\x00": "UTF-8", "a: \xe4": "UTF-8"} {
		if _, err := parseUsers(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzUsers(f *testing.F) {
	f.Add("ann: OBF:1v2jU0abc, a\nbob=MD5:5f4dcc3b5aa765d61d8327deb882cf99")
	f.Fuzz(func(t *testing.T, text string) {
		users, _ := parseUsers(text)
		for name, u := range users {
			if len(u.digest) == 0 {
				t.Errorf("%q has no password", name)
			}
		}
	})
}
