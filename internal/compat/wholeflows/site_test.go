package wholeflows

import (
	"bytes"
	"compress/gzip"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"software.sslmate.com/src/go-pkcs12"

	"runnel.example/runnel/internal/peer/nifi"
)

const (
	storePassword = "store-password"
	apiKey        = "key-of-the-test"
	// firstBackoff is the penalty of the processor that retries.
	firstBackoff = 200 * time.Millisecond
)

// site is the world around one run of a flow: its files, and a partner's HTTP service.
type site struct {
	scenario
	t             *testing.T
	dir, keys     string
	port          string
	plain, secure *httptest.Server

	mu       sync.Mutex
	attempts map[string][]time.Time
	seen     []string // facts about requests and replies
}

func newSite(t *testing.T, sc scenario) *site {
	s := &site{scenario: sc, t: t, dir: t.TempDir(), keys: t.TempDir(), attempts: map[string][]time.Time{}}
	for name, text := range sc.files {
		s.putInput(name, []byte(text))
	}
	s.plain, s.secure = httptest.NewServer(s), httptest.NewUnstartedServer(s)
	s.secure.EnableHTTP2, s.secure.TLS = true, &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	s.secure.StartTLS()
	t.Cleanup(s.plain.Close)
	t.Cleanup(s.secure.Close)
	s.writeKeys()

	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s.port = portOf(free)
	must(t, free.Close())
	return s
}

func portOf(l net.Listener) string { return fmt.Sprint(l.Addr().(*net.TCPAddr).Port) }

func (s *site) putInput(name string, data []byte) {
	if strings.HasSuffix(name, ".gz") {
		// Stored blocks have a size that no release of Go changes.
		var packed bytes.Buffer
		w, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression)
		_, _ = w.Write(data)
		must(s.t, w.Close())
		data = packed.Bytes()
	}
	path, modified := filepath.Join(s.dir, "in", name), time.Date(2024, 5, 6, 7, 8, 9, 0, time.UTC)
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(s.t, os.WriteFile(path, data, 0o600))
	must(s.t, os.Chtimes(path, time.Time{}, modified))
}

// writeKeys lets the flow trust the partner, and lends it the partner's own key to show.
func (s *site) writeKeys() {
	certificate := s.secure.Certificate()
	key, err := pkcs12.Modern.Encode(s.secure.TLS.Certificates[0].PrivateKey, certificate, nil, storePassword)
	must(s.t, err)
	trust, err := pkcs12.Modern.EncodeTrustStore([]*x509.Certificate{certificate}, storePassword)
	must(s.t, err)
	must(s.t, os.WriteFile(filepath.Join(s.keys, "key.p12"), key, 0o600))
	must(s.t, os.WriteFile(filepath.Join(s.keys, "trust.p12"), trust, 0o600))
}

// parameters are the values that differ from one site to the next.
func (s *site) parameters() (plain, sensitive map[string]string) {
	plain = map[string]string{"dir": s.dir, "keys": s.keys, "port": s.port, "url": s.plain.URL, "secure url": s.secure.URL}
	if s.secrets {
		sensitive = map[string]string{"store password": storePassword, "api key": apiKey}
	}
	return plain, sensitive
}

// ServeHTTP is the partner. The first part of the path says how it behaves.
func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short body shows in the facts
	s.mu.Lock()
	defer s.mu.Unlock()
	earlier := s.attempts[r.RequestURI]
	s.attempts[r.RequestURI] = append(earlier, time.Now())

	name := fmt.Sprintf("request %s %s #%d", r.Method, r.RequestURI, len(earlier)+1)
	s.seen = append(s.seen, fmt.Sprintf("%s: %s, length %d, body %q", name, r.Proto, r.ContentLength, body))
	for header, values := range r.Header {
		s.seen = append(s.seen, fmt.Sprintf("%s: header %s = %q", name, header, values))
	}
	if r.TLS != nil {
		s.seen = append(s.seen, fmt.Sprintf("%s: client %s", name, r.TLS.PeerCertificates[0].Subject))
	}
	if n := len(earlier); n > 0 {
		// A slow machine only lengthens the wait. NiFi's clock drops fractions of a millisecond.
		backoff := firstBackoff << (n - 1)
		s.seen = append(s.seen, fmt.Sprintf("%s: waited %v: %t", name, backoff, time.Since(earlier[n-1]) > backoff-2*time.Millisecond))
	}

	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Attempt", fmt.Sprint(len(earlier)+1))
	switch kind := strings.Split(r.URL.Path, "/")[1]; {
	case kind == "down", kind == "flaky" && len(earlier) < 2:
		w.WriteHeader(http.StatusServiceUnavailable)
	case kind == "unknown":
		w.WriteHeader(http.StatusNotFound)
	}
	fmt.Fprintf(w, `{"path":%q,"bytes":%d}`, r.URL.Path, len(body))
}

// sendEvents posts the scenario's events, once the flow listens.
func (s *site) sendEvents() {
	if s.events == nil {
		return
	}
	address := net.JoinHostPort("127.0.0.1", s.port)
	s.await("the listener", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	for i, event := range s.events {
		request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, "http://"+address+"/events", strings.NewReader(event))
		must(s.t, err)
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("X-Tenant", []string{"acme", "globex"}[i%2])
		reply, err := s.plain.Client().Do(request)
		must(s.t, err)
		body, err := io.ReadAll(reply.Body)
		must(s.t, err)
		must(s.t, reply.Body.Close())
		s.mu.Lock()
		s.seen = append(s.seen, fmt.Sprintf("reply to event %d: %d %q", i+1, reply.StatusCode, body))
		s.mu.Unlock()
	}
}

func (s *site) await(what string, done func() bool) {
	s.t.Helper()
	must(s.t, nifi.Poll(patience(s.t), what, func() (bool, error) { return done(), nil }))
}
