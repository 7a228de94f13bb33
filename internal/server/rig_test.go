package server

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"runnel.example/runnel/catalog"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/auth"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/secret"
)

const password = "correct horse battery"

// disguised is a listener on loopback that gives another address as its own.
type disguised struct {
	net.Listener
	as netip.Addr
}

func (d disguised) Addr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.AddrPortFrom(d.as, d.Listener.Addr().(*net.TCPAddr).AddrPort().Port()))
}

// logBuffer is a log that tests read while the server writes it.
type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// rig is a real server on loopback, and a client of it.
type rig struct {
	*testing.T
	*Server
	opts Options
	// as is the address that the server believes it has, if not its own.
	as string
	// routes adds some for the test.
	routes func(*rest.Router)
	// trust is the certificate that the client trusts, if not the server's own.
	trust string

	address string
	client  *http.Client
	log     logBuffer
	token   string
	// shutdown ends Serve and returns the error of Close.
	shutdown func() error
	served   chan struct{}
}

func start(t *testing.T, r *rig) *rig {
	r.T = t
	r.opts.Node.Store.Dir, r.opts.Node.Store.Reserve = t.TempDir(), 1<<20
	r.opts.Node.Catalog, r.opts.Node.Log = plan.NewCatalog(catalog.All...), slog.New(slog.NewTextHandler(&r.log, nil))
	r.opts.Auth.Admin, r.opts.Auth.Rounds = auth.Credentials{User: "ann", Password: secret.New(password)}, 1
	r.open()
	t.Cleanup(func() { _ = r.shutdown() })
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) open() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	if r.address = listener.Addr().String(); r.as != "" {
		listener = disguised{listener, netip.MustParseAddr(r.as)}
	}
	r.Server, err = Open(listener, r.opts)
	r.must(err)
	if r.routes != nil {
		r.routes(r.handler().router)
	}
	ctx, cancel := context.WithCancel(context.Background())
	s, served := r.Server, make(chan struct{})
	go func() {
		defer close(served)
		if err := s.Serve(ctx); err != nil {
			r.Error(err)
		}
	}()
	r.connect()
	r.served, r.shutdown = served, sync.OnceValue(func() error {
		r.client.CloseIdleConnections()
		cancel()
		<-served
		return s.Close()
	})
}

// connect makes a client that has no connection yet.
func (r *rig) connect() {
	roots := x509.NewCertPool()
	if file := cmp.Or(r.trust, r.Certificate); file != "" {
		text, err := os.ReadFile(file)
		r.must(err)
		roots.AppendCertsFromPEM(text)
	}
	if r.client != nil {
		r.client.CloseIdleConnections()
	}
	r.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true, DisableCompression: true}}
	r.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
}

func (r *rig) restart() {
	r.must(r.shutdown())
	r.open()
}

func (r *rig) handler() *handler { return r.http.Handler.(*handler) }

// request takes headers as pairs, and sends the token if there is one.
func (r *rig) request(method, path string, body io.Reader, headers ...string) *http.Request {
	request, err := http.NewRequestWithContext(r.Context(), method, r.site.scheme()+"://"+r.address+path, body)
	r.must(err)
	if r.token != "" {
		request.Header.Set("Authorization", "Bearer "+r.token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	return request
}

type answer struct {
	rig    *rig
	call   string
	status int
	header http.Header
	body   string
}

func (r *rig) send(request *http.Request) answer {
	r.Helper()
	response, err := r.client.Do(request)
	r.must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	r.must(err)
	return answer{r, request.Method + " " + request.URL.Path, response.StatusCode, response.Header, string(body)}
}

func (r *rig) do(method, path string, headers ...string) answer {
	r.Helper()
	return r.send(r.request(method, path, nil, headers...))
}

func (a answer) want(status int, texts ...string) answer {
	a.rig.Helper()
	for _, text := range append(texts, "") {
		if a.status != status || !strings.Contains(a.body, text) {
			a.rig.Fatalf("%s: got %d %.300s; want %d with %q", a.call, a.status, a.body, status, text)
		}
	}
	return a
}

const tokenPath, userPath, logoutPath = "/nifi-api/access/token", "/nifi-api/flow/current-user", "/nifi-api/access/logout"

func (r *rig) post(form string, headers ...string) answer {
	r.Helper()
	headers = append([]string{"Content-Type", "application/x-www-form-urlencoded"}, headers...)
	return r.send(r.request(http.MethodPost, tokenPath, strings.NewReader(form), headers...))
}

func (r *rig) attempt(text string, headers ...string) answer {
	r.Helper()
	return r.post(url.Values{"username": {"ann"}, "password": {text}}.Encode(), headers...)
}

func (r *rig) signIn() *rig {
	r.Helper()
	r.token = r.attempt(password).want(http.StatusCreated).body
	return r
}
