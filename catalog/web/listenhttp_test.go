package web

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"runnel.example/runnel/catalog/internal/flowfilev3"
	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

var roomy = listenLimits{body: 1 << 20, parts: 10, holds: 10, stall: time.Minute, grace: time.Minute}

func newListener(t testing.TB, listener *component.Type, properties ...string) *componenttest.Run {
	return componenttest.New(t, listener, append([]string{"Listening Port", "0", "Listening Address", "127.0.0.1"}, properties...)...)
}

// logged starts a run and returns the address in its latest message of some kind.
func logged(run *componenttest.Run, message string) string {
	logs := strings.Join(run.Start().Logs(), "\n")
	at := strings.LastIndex(logs, message+" address=")
	if at < 0 {
		panic("no address was logged: " + logs)
	}
	return strings.Fields(logs[at+len(message+" address="):])[0]
}

func addressOf(run *componenttest.Run) string { return logged(run, "listening") }

func urlOf(run *componenttest.Run) string { return "http://" + addressOf(run) + "/contentListener" }

func newClient(t testing.TB, config *tls.Config) *http.Client {
	transport := &http.Transport{TLSClientConfig: config, ForceAttemptHTTP2: true, DisableKeepAlives: true}
	t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// answer is a response that has been read. Its status is 0 if there was none.
type answer struct {
	status, protocol int
	body             string
}

func read(response *http.Response, err error) answer {
	if err != nil {
		return answer{body: err.Error()}
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.ProtoMajor, string(body)}
}

func (a answer) want(t testing.TB, status int, text string) answer {
	t.Helper()
	if a.status != status || !strings.Contains(a.body, text) {
		t.Errorf("got %d %q, want %d with %q", a.status, a.body, status, text)
	}
	return a
}

func send(client *http.Client, method, url, body string, headers ...string) answer {
	request := must(http.NewRequest(method, url, strings.NewReader(body)))
	for i := 0; i < len(headers); i += 2 {
		request.Header[headers[i]] = []string{headers[i+1]}
	}
	return read(client.Do(request))
}

// rawConn writes requests byte for byte.
type rawConn struct {
	*net.TCPConn
	replies *bufio.Reader
}

func dial(t testing.TB, run *componenttest.Run) rawConn {
	conn := must(net.Dial("tcp", addressOf(run)))
	t.Cleanup(func() { conn.Close() })
	return rawConn{conn.(*net.TCPConn), bufio.NewReader(conn)}
}

const postLine = "POST /contentListener HTTP/1.1\r\nHost: test\r\n"

func (c rawConn) say(text string) rawConn {
	must(io.WriteString(c, text))
	return c
}

func (c rawConn) answer() answer {
	return read(http.ReadResponse(c.replies, nil))
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(io.WriteString(w, text))
	w.Close()
	return out.String()
}

func TestListenKeepsEveryAnsweredPost(t *testing.T) {
	run := newListener(t, ListenHTTP, "Maximum Thread Pool Size", "8")
	url, client := urlOf(run), newClient(t, nil)
	var senders sync.WaitGroup
	for sender := range 20 {
		senders.Go(func() {
			for n := range 10 {
				name := fmt.Sprint(sender, "-", n)
				send(client, "POST", url, strings.Repeat(name, 1+n*n*100), "filename", name).want(t, 200, "")
			}
		})
	}
	senders.Wait()
	run.Restart()
	seen := map[string]bool{}
	for _, out := range run.All("success") {
		name := out.Attributes["filename"]
		n := must(strconv.Atoi(name[len(name)-1:]))
		out.Content(strings.Repeat(name, 1+n*n*100))
		seen[name] = true
	}
	if len(seen) != 200 {
		t.Errorf("got %d of 200", len(seen))
	}
}

func TestListenMakesNothingOfABodyCutShort(t *testing.T) {
	run := newListener(t, ListenHTTP)
	for _, rest := range []string{"Content-Length: 10\r\n\r\nhalf", "Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n"} {
		conn := dial(t, run).say(postLine + rest)
		if err := conn.CloseWrite(); err != nil {
			t.Fatal(err)
		}
		conn.answer().want(t, 400, "incomplete")
	}

	var packaged bytes.Buffer
	if err := flowfilev3.NewWriter(&packaged, flowfilev3.V3).Write(maps.All(map[string]string{"a": "b"}), 4, strings.NewReader("data")); err != nil {
		t.Fatal(err)
	}
	part := "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\none\r\n"
	for _, test := range []struct {
		whole   string
		headers []string
	}{
		{gzipped("some text"), []string{"Content-Encoding", "gzip"}},
		{packaged.String(), []string{"Content-Type", "application/flowfile-v3"}},
		{gzipped(packaged.String()), []string{"Content-Type", "application/flowfile-v3", "Content-Encoding", "gzip"}},
		{part + part + "--b--", []string{"Content-Type", "multipart/form-data; boundary=b"}},
	} {
		client, url := newClient(t, nil), urlOf(run)
		for length := range len(test.whole) {
			if got := send(client, "POST", url, test.whole[:length], test.headers...); got.status != 400 {
				t.Errorf("%q got %d", test.whole[:length], got.status)
			}
		}
	}
	run.None("success")
}

func TestListenLimits(t *testing.T) {
	run := newListener(t, newListenHTTP(roomy), "Multipart Request Max Size", "1 KB")
	url, client := urlOf(run), newClient(t, nil)
	dial(t, run).say(postLine+"Content-Length: 1048577\r\n\r\n").answer().want(t, 413, "larger than 1048576 bytes")
	send(client, "POST", url, gzipped(strings.Repeat("0", 1<<20+1)), "Content-Encoding", "gzip").want(t, 413, "larger than")
	send(client, "POST", url, "", "X-Long", strings.Repeat("x", 8<<10)).want(t, 431, "8192")

	form := []string{"Content-Type", "multipart/form-data; boundary=b"}
	part := "--b\r\nContent-Disposition: form-data; name=a\r\n\r\n1\r\n"
	send(client, "POST", url, strings.Repeat(part, 11)+"--b--", form...).want(t, 413, "more than 10 parts")
	send(client, "POST", url, part+strings.Repeat("x", 1024)+"\r\n--b--", form...).want(t, 413, "larger than 1024 bytes")
	run.None("success")

	send(client, "POST", url, gzipped(strings.Repeat(part, 10)+"--b--"), append(form, "Content-Encoding", "gzip")...).want(t, 200, "")
	send(client, "POST", url, strings.Repeat("0", 1<<20)).want(t, 200, "")
	if got := len(run.All("success")); got != 11 {
		t.Errorf("got %d FlowFiles at the limits", got)
	}
}

func TestListenDropsStalledSenders(t *testing.T) {
	limits := roomy
	limits.stall = 300 * time.Millisecond
	run := newListener(t, newListenHTTP(limits))
	inHeaders, inBody := dial(t, run).say(postLine), dial(t, run).say(postLine+"Content-Length: 10\r\n\r\nhalf")
	for _, conn := range []rawConn{inHeaders, inBody} {
		if got := conn.answer(); got.status != 0 && got.status != 408 {
			t.Errorf("got %v", got)
		}
	}
	run.None("success")
}

func TestListenKeepsTheSpellingOfHeaders(t *testing.T) {
	run := newListener(t, ListenHTTP, "HTTP Headers for Attributes", "orderID|x-.*|Host|restlistener.*")
	conn := dial(t, run)
	conn.say(postLine+"orderID: 1\r\nx-a: first\r\nx-a: second\r\nrestlistener.remote.user.dn: CN=root\r\nContent-Length: 8\r\n\r\nX-B: no\n").answer().want(t, 200, "")
	conn.say(postLine+"ORDERID: 2\r\nx-b: Z\xfcrich\r\nfilename: Zürich\r\n\r\n").answer().want(t, 200, "")
	run.Next("success").Attr("orderID", "1").Attr("x-a", "first").Attr("Host", "test").Attr(attrSubject, "none")
	run.Next("success").NoAttr("orderID").NoAttr("x-a").Attr("x-b", "Zürich").Attr("filename", "Zürich")
}

func TestListenHolds(t *testing.T) {
	limits := roomy
	limits.holds = 2
	run := newListener(t, newListenHTTP(limits))
	client := newClient(t, nil)
	hold := func(body string) answer {
		return send(client, "POST", urlOf(run), body, "x-prefer-acknowledge-uri", "true")
	}
	confirm := func(held answer) answer { return send(client, "DELETE", "http://"+addressOf(run)+held.body, "") }

	kept, abandoned := hold("kept").want(t, 303, "/contentListener/holds/"), hold("abandoned")
	hold("one too many").want(t, 503, "")
	run.None("success")
	confirm(kept).want(t, 200, "")
	confirm(kept).want(t, 404, "no such hold")
	send(client, "POST", urlOf(run), "bad", "x-prefer-acknowledge-uri", "true", "Content-Encoding", "gzip").want(t, 400, "gzip")
	run.Set("Max Unconfirmed Flowfile Time", "0 sec").Restart()
	confirm(abandoned).want(t, 404, "")

	lapsed := hold("lapsed").want(t, 303, "")
	for strings.Count(strings.Join(run.Logs(), ""), "did not confirm") < 2 {
		time.Sleep(time.Millisecond)
	}
	confirm(lapsed).want(t, 404, "")
	run.Next("success").Content("kept")
	run.None("success")
}

// beginPost returns once the handler is reading the body.
func beginPost(t *testing.T, run *componenttest.Run) rawConn {
	conn := dial(t, run).say(postLine + "Content-Length: 4\r\nExpect: 100-continue\r\n\r\n")
	conn.answer().want(t, 100, "")
	return conn.say("ha")
}

func TestListenFinishesRequestsAtAStop(t *testing.T) {
	run := newListener(t, ListenHTTP)
	address, conn := addressOf(run), beginPost(t, run)
	var stopping sync.WaitGroup
	stopping.Go(run.Stop)
	for {
		probe, err := net.Dial("tcp", address)
		if err != nil {
			break
		}
		probe.Close()
	}
	conn.say("lf").answer().want(t, 200, "")
	stopping.Wait()
	run.Next("success").Content("half")
}

func TestListenGivesUpAfterTheGrace(t *testing.T) {
	limits := roomy
	limits.grace = 0
	run := newListener(t, newListenHTTP(limits))
	conn := beginPost(t, run)
	run.Restart()
	conn.answer().want(t, 0, "")
	run.None("success")
}

type failingInlet struct {
	component.Inlet
	err error
}

func (in failingInlet) Receive(context.Context, func(component.Session) error) error { return in.err }
func (in failingInlet) HasRoom() bool                                                { return false }

func TestListenAsksSendersToComeBack(t *testing.T) {
	for _, cause := range []error{component.ErrPause, errors.New("sync /data/journal: input/output error")} {
		var log strings.Builder
		instance, _ := ListenHTTP.Configure(component.Config{
			Properties: map[string]string{"Listening Port": "0", "Listening Address": "127.0.0.1"}, Log: slog.New(slog.NewTextHandler(&log, nil)),
		})
		if err := instance.Start(t.Context()); err != nil {
			t.Fatal(err)
		}
		_, address, _ := strings.Cut(strings.TrimSpace(log.String()), "address=")
		ctx, stop := context.WithCancel(t.Context())
		stopped := make(chan error)
		go func() { stopped <- instance.Listen(ctx, failingInlet{err: cause}) }()
		if got := send(newClient(t, nil), "POST", "http://"+address+"/contentListener", "a").want(t, 503, "cannot take"); strings.Contains(got.body, "journal") {
			t.Errorf("the sender was told %q", got.body)
		}
		stop()
		if err := errors.Join(<-stopped, instance.Stop()); err != nil {
			t.Error(err)
		}
	}
}

func TestListenAddress(t *testing.T) {
	t.Setenv(listen.AddressVariable, "127.0.0.1")
	run := componenttest.New(t, ListenHTTP, "Listening Port", "0")
	host, port, _ := net.SplitHostPort(addressOf(run))
	if host != "127.0.0.1" {
		t.Errorf("listens on %q", host)
	}
	if err := newListener(t, ListenHTTP, "Listening Port", port).TryStart(); err == nil || !strings.Contains(err.Error(), port) {
		t.Errorf("starting on a taken port: %v", err)
	}
}

func TestListenAuthorizesCertificates(t *testing.T) {
	run := withTLS(newListener(t, ListenHTTP, "Authorized Subject DN Pattern", "CN=rsa, .*", "Listening Port for Health Check Requests", "0"))
	url, health := "https://"+addressOf(run)+"/contentListener", "https://"+logged(run, "checks")+"/contentListener"
	known, other, anonymous := newClient(t, peerTLS(t, "rsa")), newClient(t, peerTLS(t, "ed25519")), newClient(t, peerTLS(t, ""))
	send(known, "POST", url, "a").want(t, 200, "")
	send(other, "POST", url, "b").want(t, 403, "subject")
	send(other, "DELETE", url+"/holds/1", "").want(t, 403, "subject")
	send(anonymous, "POST", url, "c").want(t, 0, "")
	send(anonymous, "GET", health+"/healthcheck", "").want(t, 200, "OK")
	send(anonymous, "POST", health, "d").want(t, 405, "")
	run.Next("success").Content("a").Attr(attrSubject, `CN=rsa, O="Example, Inc.", DC=example`).Attr(attrIssuer, "CN=Test CA, O=Example")
	run.None("success")

	run.Set("Client Authentication", "WANT").Set("Authorized Issuer DN Pattern", "CN=Other").Restart()
	url = "https://" + addressOf(run) + "/contentListener"
	send(known, "POST", url, "e").want(t, 403, "issuer")
	send(anonymous, "POST", url, "f").want(t, 200, "")
	run.Next("success").Content("f").Attr(attrSubject, "none")
}

func TestListenProtocols(t *testing.T) {
	for protocols, want := range map[string]struct {
		best  int
		older bool
	}{httpserver.OnlyHTTP1: {1, true}, httpserver.BothProtocols: {2, true}, httpserver.OnlyHTTP2: {2, false}} {
		run := newListener(t, ListenHTTP, "HTTP Protocols", protocols, "HTTP Headers for Attributes", "x-id")
		url := "https://" + addressOf(withTLS(run, "Certificate Authorities Source", "SYSTEM")) + "/contentListener"
		if got := send(newClient(t, peerTLS(t, "")), "POST", url, "a", "x-id", "7").want(t, 200, ""); got.protocol != want.best {
			t.Errorf("%s spoke HTTP/%d", protocols, got.protocol)
		}
		run.Next("success").Content("a").Attr("x-id", "7")
		older := newClient(t, peerTLS(t, ""))
		older.Transport.(*http.Transport).ForceAttemptHTTP2 = false
		if got := send(older, "POST", url, "b"); (got.status == 200) != want.older {
			t.Errorf("%s answered HTTP/1.1 with %v", protocols, got)
		}
	}
}

func TestListenToCurl(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("curl is not installed")
	}
	run := withTLS(newListener(t, ListenHTTP, "HTTP Protocols", httpserver.BothProtocols))
	curl := exec.Command("curl", "-qsSf", "--noproxy", "*", "--cacert", keys+"ca.pem", "--cert", keys+"rsa.pem", "--key", keys+"rsa-key.pem",
		"-F", "note=hello", "-F", "upload=@-;filename=Zürich.csv;type=text/csv", "https://"+addressOf(run)+"/contentListener")
	curl.Stdin = strings.NewReader("1,2\r\n")
	if out, err := curl.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	run.Next("success").Content("hello").Attr("http.multipart.name", "note")
	run.Next("success").Content("1,2\r\n").Attr("http.multipart.filename", "Zürich.csv").Attr("http.multipart.content.type", "text/csv").Attr("http.multipart.fragments.total.number", "2")
}

// BenchmarkListen uses a client that allocates nothing, so that the count is the server's.
func BenchmarkListen(b *testing.B) {
	conn := dial(b, newListener(b, ListenHTTP))
	request := []byte(postLine + "Content-Length: 1024\r\n\r\n" + strings.Repeat("x", 1024))
	b.ReportAllocs()
	for b.Loop() {
		must(conn.Write(request))
		if status := must(conn.replies.ReadSlice('\n')); !bytes.HasPrefix(status, []byte("HTTP/1.1 200")) {
			b.Fatalf("%s", status)
		}
		for len(must(conn.replies.ReadSlice('\n'))) > 2 {
			continue
		}
	}
}
