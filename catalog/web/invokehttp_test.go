package web

import (
	"compress/gzip"
	"crypto/md5"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"runnel.example/runnel/component/componenttest"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func serveTLS(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewUnstartedServer(handler)
	server.TLS, server.EnableHTTP2, server.Config.ErrorLog = peerTLS(t, "rsa"), true, log.New(io.Discard, "", 0)
	server.TLS.ClientAuth, server.TLS.NextProtos = tls.RequireAndVerifyClientCert, []string{"h2", "http/1.1"}
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL
}

// serveRaw answers with some bytes. It then hangs up, or waits for the test to end.
func serveRaw(t *testing.T, response string, hangUp bool) string {
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		if _, err := io.WriteString(conn, response); err == nil && !hangUp {
			<-t.Context().Done()
		}
	})
}

func invoke(t *testing.T, url string, properties ...string) *componenttest.Run {
	return componenttest.New(t, InvokeHTTP, append([]string{"HTTP URL", url}, properties...)...)
}

func once(run *componenttest.Run, content string, attributes ...string) *componenttest.Run {
	run.Enqueue(content, attributes...)
	run.Drain()
	return run
}

func noise(size int) string {
	data := make([]byte, size)
	must(rand.NewChaCha8([32]byte{1}).Read(data))
	return string(data)
}

func TestInvokeStreamsBothWaysAtOnce(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex()
		w.Header()["X-Protocol"] = []string{r.Proto}
		var body io.Reader = r.Body
		if r.Header.Get("Content-Encoding") == "gzip" {
			body = must(gzip.NewReader(body))
		}
		_, _ = io.Copy(w, body)
	}
	url, content := serveTLS(t, echo), noise(12<<20)
	for disabled, protocol := range map[string][2]string{"True": {"X-Protocol", "HTTP/1.1"}, "False": {"x-protocol", "HTTP/2.0"}} {
		for _, encoding := range []string{"DISABLED", "GZIP"} {
			run := once(withTLS(invoke(t, url, "HTTP Method", "PUT", "HTTP/2 Disabled", disabled, "Request Content-Encoding", encoding)), content)
			run.Next("Response").Content(content).Attr(protocol[0], protocol[1]).Attr(attrRemoteDN, `CN=rsa,O=Example\, Inc.,DC=example`)
			run.Next("Original").Content(content)
		}
	}
}

func TestInvokeVerifiesServers(t *testing.T) {
	url := serveTLS(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	once(invoke(t, url), "").Next("Failure").Attr(attrExceptionClass, "javax.net.ssl.SSLHandshakeException").Reason("certificate")
	once(withTLS(invoke(t, strings.Replace(url, "127.0.0.1", "localhost", 1))), "").
		Next("Failure").Attr(attrExceptionClass, "javax.net.ssl.SSLPeerUnverifiedException")
}

func TestInvokeKeepsTheSpellingOfHeaders(t *testing.T) {
	url := serveRaw(t, "HTTP/1.1 103 Early Hints\r\nETAG: no\r\n\r\nHTTP/1.1 200 Fine\r\nETag: 1\r\nx-id: a\r\nx-id: b\r\n"+
		"invokehttp.status.code: 500\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n", true)
	once(invoke(t, url), "").Next("Response").Content("ok").Attr("ETag", "1").Attr("x-id", "a, b").NoAttr(recordedNames).
		Attr(attrStatusCode, "200").Attr(attrStatusMessage, "Fine").Attr("Transfer-Encoding", "chunked").Attr("Connection", "close")

	listener := newListener(t, ListenHTTP, "HTTP Headers for Attributes", "SOAPAction|x-id|Host|User-Agent")
	once(invoke(t, urlOf(listener), "HTTP Method", "POST", "SOAPAction", "go", "host", "example.test", "Request Header Attributes Pattern", "x-id|filename"),
		"body", "x-id", "7", "filename", "a.txt").Next("Original")
	listener.Next("success").Content("body").Attr("SOAPAction", "go").Attr("x-id", "7").Attr("Host", "example.test").Attr("filename", "a.txt").NoAttr("User-Agent")
}

func TestInvokeFailsOnAResponseCutShort(t *testing.T) {
	packed := gzipped("some text")
	for _, rest := range []string{
		"Content-Length: 10\r\n\r\nhalf", "Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n",
		"Content-Encoding: gzip\r\n\r\n" + packed[:len(packed)-4], "Content-Le",
	} {
		url := serveRaw(t, "HTTP/1.1 200 OK\r\n"+rest, true)
		for _, properties := range [][]string{nil, {"Response Body Attribute Name", "body"}, {"Response Cache Enabled", "true"}} {
			run := once(invoke(t, url, properties...), "input")
			if !run.Next("Failure").Content("input").NoAttr("body").NoAttr(attrStatusCode).Penalized {
				t.Error("not penalized")
			}
			run.None("Response", "Original")
		}
	}
}

func TestInvokeTimeouts(t *testing.T) {
	const timeout = "java.net.SocketTimeoutException"
	for _, response := range []string{"", "HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nhalf"} {
		once(invoke(t, serveRaw(t, response, false), "Socket Read Timeout", "100 ms"), "").Next("Failure").Attr(attrExceptionClass, timeout)
	}
	once(invoke(t, serveRaw(t, "", false), "HTTP Method", "POST", "Socket Write Timeout", "100 ms", "Socket Read Timeout", "0 sec"), noise(24<<20)).
		Next("Failure").Attr(attrExceptionClass, timeout).Reason("took no more of the request")

	silent := must(net.Listen("tcp", "127.0.0.1:0"))
	defer silent.Close()
	once(invoke(t, "https://"+silent.Addr().String(), "Socket Read Timeout", "100 ms"), "").Next("Failure").Attr(attrExceptionClass, timeout).Reason("handshake")
}

func TestInvokeOverHTTP2StopsTimingWritesOnceSent(t *testing.T) {
	url := serveTLS(t, func(w http.ResponseWriter, r *http.Request) {
		must(io.Copy(io.Discard, r.Body))
		time.Sleep(1200 * time.Millisecond)
		must(0, http.NewResponseController(w).Flush())
		<-r.Context().Done() // the response never ends, and need not, since it is ignored
	})
	run := invoke(t, url, "HTTP Method", "POST", "Socket Write Timeout", "1 sec", "Response Body Ignored", "true")
	once(withTLS(run), "a").Next("Original").Attr(attrStatusMessage, "")
}

func TestInvokeDoesNotTrustAnEarlySuccess(t *testing.T) {
	content := noise(24 << 20)
	run := once(invoke(t, serveRaw(t, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n", false), "HTTP Method", "POST"), content)
	run.Next("Failure").Reason("without taking the whole request")
	run.None("Response")
	once(invoke(t, serveRaw(t, "HTTP/1.1 413 No\r\nContent-Length: 0\r\n\r\n", false), "HTTP Method", "POST"), content).Next("No Retry")
}

func TestInvokeSendsForms(t *testing.T) {
	listener := newListener(t, ListenHTTP)
	for _, encoding := range []string{"DISABLED", "GZIP"} {
		once(invoke(t, urlOf(listener), "HTTP Method", "POST", "Request Multipart Form-Data Name", "upload", "post:form:note", "${note}", "Request Content-Encoding", encoding),
			"1,2\r\n", "note", "two\r\nlines", "filename", "a\"\r\nX-Admin: 1", "mime.type", "text/csv").Next("Original")
		listener.Next("success").Content("two\r\nlines").Attr("http.multipart.name", "note").NoAttr("http.multipart.filename")
		listener.Next("success").Content("1,2\r\n").Attr("http.multipart.filename", "a%22%0D%0AX-Admin: 1").Attr("http.multipart.content.type", "text/csv").NoAttr("http.headers.multipart.X-Admin")
	}
	once(invoke(t, urlOf(listener), "HTTP Method", "POST", "Request Body Enabled", "false", "post:form:only", "field"), "unsent").Next("Original")
	listener.Next("success").Content("field").Attr("http.multipart.fragments.total.number", "1")

	once(invoke(t, urlOf(listener), "HTTP Method", "POST", "Request Multipart Form-Data Name", "upload"), "", "mime.type", "a/b\r\nX-Admin: 1").Next("Failure").Reason("Content-Type")
	listener.None("success")
}

func TestInvokeKeepsCredentialsFromOtherOrigins(t *testing.T) {
	describe := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("WWW-Authenticate", `Digest realm="r", nonce="n"`)
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, []string{r.Header.Get("Authorization"), r.Header.Get("X-Key"), r.Header.Get("Cookie"), r.Header.Get("Referer"), r.Header.Get("Accept")})
	}
	other := serve(t, describe)
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
		} else {
			describe(w, r)
		}
	})
	call := func(to string, more ...string) *componenttest.Output {
		run := invoke(t, url+"/?to="+to, append([]string{"Request Username", "u", "Request Password", "pw", "Cookie", "c=1", "Accept", "a/b"}, more...)...)
		return once(run.SetSensitive("x-key", "secret"), "").Next("No Retry")
	}
	call("/here").Attr(attrResponseBody, "[Basic ******** ******** c=1  a/b]")
	call(other).Attr(attrResponseBody, "[    a/b]")
	call(other, "Request Digest Authentication Enabled", "true").Attr(attrResponseBody, "[    a/b]")
	call(other, "HTTP Method", "POST", "Request Body Enabled", "false", "post:form:password", "pw").Attr(attrStatusCode, "307")
}

func TestInvokeEndsARedirectLoop(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusFound) })
	once(invoke(t, url), "").Next("Failure").Reason("more than 20 redirects")
}

func TestInvokeAnswersDigestChallenges(t *testing.T) {
	var challenges atomic.Int32
	hash := func(parts ...string) string { return fmt.Sprintf("%x", md5.Sum([]byte(strings.Join(parts, ":")))) }
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, fields := must(io.ReadAll(r.Body)), map[string]string{}
		for _, match := range regexp.MustCompile(`(\w+)="?([^",]*)`).FindAllStringSubmatch(r.Header.Get("Authorization"), -1) {
			fields[match[1]] = match[2]
		}
		if fields["response"] != hash(hash("alice", "r", "secret"), "n", fields["nc"], fields["cnonce"], "auth", hash(r.Method, r.RequestURI)) {
			challenges.Add(1)
			w.Header().Set("WWW-Authenticate", `Digest realm="r", nonce="n", qop="auth"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		must(w.Write(body))
	})
	run := invoke(t, url+"/a?b", "HTTP Method", "POST", "Request Username", "alice", "Request Password", "secret", "Request Digest Authentication Enabled", "true")
	once(run, "one").Next("Response").Content("one")
	once(run, "two").Next("Response").Content("two")
	if challenges.Load() != 1 {
		t.Errorf("%d challenges", challenges.Load())
	}
	run.Set("Request Password", "wrong").Restart()
	once(run, "three").Next("No Retry").Attr(attrStatusCode, "401")
}

func TestInvokeShowsNoPassword(t *testing.T) {
	url := strings.Replace(serveRaw(t, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n", true), "//", "//bob:hunter2@", 1)
	broken := strings.Replace(serveRaw(t, "", true), "//", "//bob:hunter2@", 1)
	run := invoke(t, "${url}")
	for url, relationship := range map[string]string{url: "Original", broken: "Failure", "http://bob:hunter2/@127.0.0.1": "Failure"} {
		attributes := once(run, "", "url", url).Next(relationship).Attributes
		delete(attributes, "url")
		if shown := fmt.Sprint(attributes, run.Logs()); strings.Contains(shown, "hunter2") {
			t.Errorf("the password is in %s", shown)
		}
	}
}

func TestInvokeCache(t *testing.T) {
	var served atomic.Int32
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", r.URL.Query().Get("c"))
		w.Header().Set("Age", r.URL.Query().Get("age"))
		fmt.Fprint(w, served.Add(1), r.URL.Query().Get("pad"))
	})
	run := invoke(t, url+"?${query}", "HTTP Method", "${method}", "Response Cache Enabled", "true", "Response Cache Size", "2 KB", "X-User", "${user}")
	const fresh = "c=max-age=9999"
	large := fresh + "&pad=" + strings.Repeat(".", 2000)
	for i, step := range []struct{ method, query, user, want string }{
		{"GET", fresh, "a", "1"}, {"GET", fresh, "a", "1"},
		{"GET", fresh, "b", "2"}, {"GET", fresh, "b", "2"},
		{"DELETE", fresh, "b", "3"}, {"GET", fresh, "b", "4"},
		{"GET", "c=no-store,max-age=9999", "", "5"}, {"GET", "c=no-store,max-age=9999", "", "6"},
		{"GET", large, "", "7"}, {"GET", large, "", "8"}, {"GET", fresh, "b", "4"},
		{"GET", fresh + "&age=9999", "", "9"}, {"GET", fresh + "&age=9999", "", "10"},
		{"GET", fresh + "&other", "", "11"}, {"GET", fresh, "b", "12"},
	} {
		got := once(run, "", "method", step.method, "query", step.query, "user", step.user).Next("Response").Bytes
		if strings.Trim(string(got), ".") != step.want {
			t.Fatalf("step %d got response %.5s, want %s", i, got, step.want)
		}
	}
}

func TestInvokeWithoutInput(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/broken" {
			w.WriteHeader(http.StatusInternalServerError)
		}
		fmt.Fprint(w, "news")
	})
	run := invoke(t, url)
	run.Drain()
	run.Next("Response").Content("news").Attr(attrStatusCode, "200")
	run.None("Response", "Original")

	run = invoke(t, url, "Response Body Attribute Name", "body")
	run.Drain()
	run.Next("Original").Content("").Attr("body", "news")

	run = invoke(t, url+"/broken")
	run.Drain()
	run.None("Response", "Retry")
	if logs := strings.Join(run.Logs(), "\n"); !strings.Contains(logs, "status=500") {
		t.Errorf("logged %q", logs)
	}

	run = invoke(t, serveRaw(t, "", true), "Response Body Attribute Name", "body")
	run.Drain()
	run.Next("Failure").Reason("GET http://127.0.0.1")
}

func TestInvokeOlderProperties(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Header.Get("Content-Encoding"), " ", r.Header.Get("Content-Type"), " ", r.Header.Get("Proxy Type"), string(must(io.ReadAll(r.Body))))
	})
	old := []string{"Remote URL", url, "HTTP Method", "POST", "Content-Type", "a/b", "Proxy Type", "http"}
	once(componenttest.New(t, InvokeHTTP, append(old, "Content-Encoding", "DISABLED")...), "plain").Next("Response").Content(" a/b plain")
	once(componenttest.New(t, InvokeHTTP, append(old, "Content-Encoding", "gzip")...), "as it is").Next("Response").Content("gzip a/b as it is")
	componenttest.New(t, InvokeHTTP, append(old, "Proxy Host", "proxy.example")...).Invalid("unsupported")
	invoke(t, url, "Socket Reed Timeout", "1 sec").Invalid("not a valid header name")
	invoke(t, url, "HTTP Method", "POST ").Invalid("no spaces")
	invoke(t, "ftp://127.0.0.1").Invalid("must start with http")
}
