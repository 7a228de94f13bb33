package handlehttp

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/core"
	"runnel.example/runnel/catalog/ssl"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
	_ "runnel.example/runnel/internal/rapidseed"
)

func TestFlows(t *testing.T) { compat.Run(t, "testdata", append(All, core.UpdateAttribute)...) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRun(t *testing.T, contextMap ...string) *componenttest.Run {
	return componenttest.New(t, Request, "Listening Port", "0", "Hostname", "127.0.0.1").Service("HTTP Context Map", ContextMap, contextMap...)
}

func addressIn(log string) string {
	_, rest, _ := strings.Cut(log, "address=")
	return strings.Fields(rest)[0]
}

func addressOf(run *componenttest.Run) string {
	return addressIn(strings.Join(run.Start().Logs(), "\n"))
}

// begin sends a request byte for byte.
func begin(t *testing.T, address, request string) *net.TCPConn {
	conn := must(net.Dial("tcp", address)).(*net.TCPConn)
	t.Cleanup(func() { conn.Close() })
	must(io.WriteString(conn, strings.Replace(request, "\r\n", " HTTP/1.1\r\nHost: test\r\nConnection: close\r\n", 1)))
	return conn
}

func wantAnswer(t *testing.T, conn net.Conn, status, text string) {
	t.Helper()
	if got, _ := io.ReadAll(conn); !strings.HasPrefix(string(got), "HTTP/1.1 "+status) || !strings.Contains(string(got), text) {
		t.Errorf("got %q, want %s with %q", got, status, text)
	}
}

func TestBadRequestsMakeNoFlowFile(t *testing.T) {
	run := newRun(t, "Maximum Outstanding Requests", "1").Set("Multipart Request Max Size", "100 B")
	address := addressOf(run)
	const form = "POST /\r\nContent-Type: multipart/form-data; boundary=b\r\nContent-Length: "
	// None may keep the one place in the map, either.
	for _, c := range [][3]string{
		{"POST /\r\nContent-Length: 9\r\n\r\nshort", "400", "incomplete"},
		{"GET /?a=100%\r\n\r\n", "400", "hexadecimal"},
		{"GET /a/%2e%2e/b\r\n\r\n", "400", "segment"},
		{"GET /?a=%41\r\nContent-Type: text/plain; charset=runes\r\n\r\n", "415", "runes"},
		{"GET /\r\nX: " + strings.Repeat("a", 9000) + "\r\n\r\n", "431", "8192"},
		{form + "101\r\n\r\n", "413", "100 bytes"},
		{form + "8\r\n\r\n--b\r\n\r\na", "400", "closing boundary"},
	} {
		conn := begin(t, address, c[0])
		if err := conn.CloseWrite(); err != nil {
			t.Fatal(err)
		}
		wantAnswer(t, conn, c[1], c[2])
	}
	run.None("success")
}

func TestRepeatedHeadersAreJoined(t *testing.T) {
	run := newRun(t, "Request Expiration", "1 millis")
	wantAnswer(t, begin(t, addressOf(run), "GET /\r\nx-hop: a\r\nX-Hop: b\r\nCookie: a=1\r\nCookie: b=2\r\n\r\n"), "503", "not answered within 1ms")
	run.Drain()
	run.Next("success").Attr("http.headers.x-hop", "a, b").Attr("http.headers.Cookie", "a=1; b=2").Attr("http.server.name", "test").Attr("http.server.port", "80")
}

func TestClientCertificates(t *testing.T) {
	const keys = "../ssl/testdata/keys/"
	run := newRun(t, "Request Expiration", "1 millis").Set("Client Authentication", "Need Authentication").Set("HTTP Protocols", "H2_HTTP_1_1").
		Service("SSL Context Service", ssl.StandardRestrictedSSLContextService,
			"Keystore Filename", keys+"key.p12", "Keystore Password", "storepass", "Keystore Type", "PKCS12",
			"Truststore Filename", keys+"trust.p12", "Truststore Password", "storepass", "Truststore Type", "PKCS12")
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	config.RootCAs.AppendCertsFromPEM(must(os.ReadFile(keys + "ca.pem")))
	get := func() error {
		transport := &http.Transport{TLSClientConfig: config.Clone(), ForceAttemptHTTP2: true, DisableKeepAlives: true}
		response, err := (&http.Client{Transport: transport}).Get("https://" + addressOf(run))
		if err != nil {
			return err
		}
		return response.Body.Close()
	}
	if get() == nil {
		t.Error("a client without a certificate got in")
	}
	config.Certificates = []tls.Certificate{must(tls.LoadX509KeyPair(keys+"ec.pem", keys+"ec-key.pem"))}
	if err := get(); err != nil {
		t.Fatal(err)
	}
	run.Drain()
	run.Next("success").Attr("http.protocol", "HTTP/2.0").Attr("http.subject.dn", `CN=ec, O="Example, Inc.", DC=example`).Attr("http.issuer.dn", "CN=Test CA, O=Example").
		Attr("http.certificate.sans.0.nameType", "iPAddress").Attr("http.certificate.sans.0.name", "127.0.0.1")
	run.None("success")
}

// scriptedInlet stores nothing. It tells of each request, and ends it as it is told.
type scriptedInlet struct {
	component.Inlet
	entered chan struct{}
	outcome chan error
}

func (in scriptedInlet) Receive(context.Context, func(component.Session) error) error {
	in.entered <- struct{}{}
	return <-in.outcome
}

type scripted struct {
	scriptedInlet
	address  string
	contexts *contextMap
	stop     context.CancelFunc
}

func newScripted(t *testing.T) *scripted {
	var log strings.Builder
	service, _ := ContextMap.Configure(component.Config{Properties: map[string]string{"Maximum Outstanding Requests": "1"}})
	instance, _ := Request.Configure(component.Config{
		Properties: map[string]string{"Listening Port": "0", "Hostname": "127.0.0.1", "HTTP Context Map": "map"}, Log: slog.New(slog.NewTextHandler(&log, nil)),
		Services: func(string) (*component.Instance, error) { return service, nil },
	})
	if err := instance.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	s := &scripted{scriptedInlet{entered: make(chan struct{}), outcome: make(chan error)}, addressIn(log.String()), service.Service.(*contextMap), stop}
	stopped := make(chan error)
	go func() { stopped <- instance.Listen(ctx, s.scriptedInlet) }()
	t.Cleanup(func() {
		if err := errors.Join(<-stopped, instance.Stop()); err != nil {
			t.Error(err)
		}
	})
	return s
}

// answer answers the one open request.
func (s *scripted) answer(status int) {
	s.contexts.mu.Lock()
	id := slices.Collect(maps.Keys(s.contexts.open))[0]
	s.contexts.mu.Unlock()
	s.contexts.take(id).answered <- answer{status: status, body: http.NoBody}
}

func TestNoSuccessIsToldOfWhatWasNotStored(t *testing.T) {
	s := newScripted(t)
	for _, c := range []struct {
		answer  int
		outcome error
		want    string
	}{{200, nil, "200"}, {200, errors.New("the sync failed"), "503"}, {422, errors.New("the run failed"), "422"}} {
		conn := begin(t, s.address, "GET /\r\n\r\n")
		<-s.entered
		s.answer(c.answer)
		s.outcome <- c.outcome
		wantAnswer(t, conn, c.want, "")
	}
}

func TestClientsAreAskedToComeBack(t *testing.T) {
	t.Parallel()
	s := newScripted(t)
	pressed := begin(t, s.address, "GET /\r\n\r\n")
	<-s.entered
	s.outcome <- component.ErrPause
	wantAnswer(t, pressed, "503", "Retry-After: 1")

	waiting := begin(t, s.address, "GET /\r\n\r\n")
	<-s.entered
	s.outcome <- nil
	wantAnswer(t, begin(t, s.address, "GET /\r\n\r\n"), "503", "too many requests are waiting")
	s.stop()
	wantAnswer(t, waiting, "503", "the server stopped")
}

func TestParametersSurviveTheQuery(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name, value := rapid.String().Draw(t, "name"), rapid.String().Draw(t, "value")
		f := &facts{charsetName: "UTF-8", wanted: []string{name}}
		if err := f.addQuery(url.Values{name: {value}}.Encode()); err != nil || len(f.pairs) != 6 || f.pairs[4] != "http.param."+name || f.pairs[5] != value {
			t.Fatalf("got %q, %v", f.pairs, err)
		}
	})
}

func TestNeedAuthenticationIsNotIgnoredWithoutTLS(t *testing.T) {
	newRun(t).Set("Client Authentication", "Need Authentication").Invalid("needs an SSL context service")
}
