package webclient

import (
	"crypto/tls"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"runnel.example/runnel/catalog/ssl"
	"runnel.example/runnel/catalog/web"
	"runnel.example/runnel/component/componenttest"
)

const keys = "../ssl/testdata/keys/"

func origin(t *testing.T, scheme string) *httptest.Server {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header()["x-spelled"] = []string{"so"}
		fmt.Fprint(w, "origin", r.Header.Get("Proxy-Authorization"))
	}))
	t.Cleanup(server.Close)
	if scheme == "http" {
		server.Start()
		return server
	}
	pair, err := tls.LoadX509KeyPair(keys+"ec.pem", keys+"ec-key.pem")
	if err != nil {
		t.Fatal(err)
	}
	server.TLS, server.EnableHTTP2 = &tls.Config{Certificates: []tls.Certificate{pair}}, scheme == "h2"
	server.StartTLS()
	return server
}

// relay is a proxy that knows the user ann, and leads to one server only.
type relay struct {
	to   *httptest.Server
	used atomic.Bool
}

func (p *relay) join(client net.Conn, address, granted string) {
	defer client.Close()
	if address != p.to.Listener.Addr().String() {
		return
	}
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	p.used.Store(true)
	fmt.Fprint(client, granted)
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, server)
}

func (p *relay) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch given := r.Header.Get("Proxy-Authorization"); {
	case given != "Basic YW5uOnBAc3M6MQ==":
		http.Error(w, given, http.StatusProxyAuthRequired)
	case r.Method == http.MethodConnect:
		client, _, _ := http.NewResponseController(w).Hijack()
		p.join(client, r.Host, "HTTP/1.1 200 OK\r\n\r\n")
	case r.RequestURI == p.to.URL+"/":
		p.used.Store(true)
		r.Header.Del("Proxy-Authorization")
		p.to.Config.Handler.ServeHTTP(w, r)
	}
}

func (p *relay) serveSOCKS(client net.Conn) {
	read := func(n byte) []byte {
		data := make([]byte, n)
		_, _ = io.ReadFull(client, data) // zeros then match nothing
		return data
	}
	read(read(2)[1])
	fmt.Fprint(client, "\x05\x02")
	if user := read(read(2)[1]); string(user) != "ann" || string(read(read(1)[0])) != "p@ss:1" {
		fmt.Fprint(client, "\x01\x01")
		client.Close()
		return
	}
	fmt.Fprint(client, "\x01\x00")
	request := read(10)
	p.join(client, fmt.Sprint(net.IP(request[4:8]), ":", binary.BigEndian.Uint16(request[8:])), "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00")
}

func (p *relay) listen(t *testing.T, kind string) (port string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		if kind != socks {
			_ = http.Serve(listener, p)
		}
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go p.serveSOCKS(client)
		}
	}()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func throughProxy(t *testing.T, kind, scheme, password string) (*componenttest.Run, *relay) {
	p := &relay{to: origin(t, scheme)}
	run := componenttest.New(t, web.InvokeHTTP, "HTTP URL", p.to.URL).
		Service("SSL Context Service", ssl.PEMEncodedSSLContextProvider, "Private Key Source", "UNDEFINED", "Certificate Authorities", keys+"ca.pem").
		Service("Proxy Configuration Service", ProxyConfiguration, "Proxy Type", kind,
			"Proxy Server Host", "127.0.0.1", "Proxy Server Port", p.listen(t, kind), "Proxy User Name", "ann", "Proxy User Password", password)
	run.Enqueue("")
	run.Drain()
	return run, p
}

func TestRequestsGoThroughTheProxy(t *testing.T) {
	for _, kind := range []string{direct, "HTTP", socks} {
		for _, scheme := range []string{"http", "https", "h2"} {
			t.Run(kind+" "+scheme, func(t *testing.T) {
				run, p := throughProxy(t, kind, scheme, "p@ss:1")
				run.Next("Response").Content("origin").Attr("x-spelled", "so")
				if p.used.Load() == (kind == direct) {
					t.Errorf("the proxy was used: %v", p.used.Load())
				}
			})
		}
	}
}

func TestAProxysRefusalIsNotBypassedAndShowsNoPassword(t *testing.T) {
	for _, c := range []struct{ kind, scheme, route string }{{"HTTP", "http", "No Retry"}, {"HTTP", "https", "Failure"}, {socks, "http", "Failure"}} {
		run, _ := throughProxy(t, c.kind, c.scheme, "wrong-one")
		if said := fmt.Sprint(run.Next(c.route).Attributes, run.Logs()); strings.Contains(said, "wrong-one") || strings.Contains(said, "YW5uOn") {
			t.Errorf("%v: %s", c, said)
		}
	}
}
