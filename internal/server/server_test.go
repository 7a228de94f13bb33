package server

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/store/vfs"
)

// events is a stream that sends a line for each tick, and ends only with its context.
func events(ticks <-chan struct{}) func(*rest.Router) {
	return func(router *rest.Router) {
		rest.Raw(router, "GET", "/events", "", func(c *rest.Call) error {
			for http.NewResponseController(c.Reply).Flush() == nil {
				select {
				case <-ticks:
					_, _ = io.WriteString(c.Reply, "tick\n")
				case <-c.Context().Done():
					return nil
				}
			}
			return nil
		})
	}
}

func (r *rig) stream(path string) io.Reader {
	response, err := r.client.Do(r.request("GET", path, nil))
	r.must(err)
	r.Cleanup(func() { _ = response.Body.Close() })
	return response.Body
}

// bothProtocols runs a test on plain HTTP/1.1, and on HTTP/2 over TLS.
func bothProtocols(t *testing.T, test func(*testing.T, Options)) {
	t.Run("http1", func(t *testing.T) { t.Parallel(); test(t, Options{}) })
	t.Run("http2", func(t *testing.T) { t.Parallel(); test(t, Options{TLS: true}) })
}

func TestShutdownEndsStreamsAndLetsCallsFinish(t *testing.T) {
	bothProtocols(t, func(t *testing.T, opts Options) {
		entered, streamEnded := make(chan struct{}), make(chan struct{})
		r := start(t, &rig{opts: opts, routes: func(router *rest.Router) {
			events(nil)(router)
			rest.Get(router, "/slow", "", func(c *rest.Call) (string, error) {
				close(entered)
				<-streamEnded
				return "finished", c.Context().Err()
			})
		}}).signIn()
		stream := r.stream("/events")
		go func() {
			defer close(streamEnded)
			<-entered
			r.stop()
			if _, err := io.ReadAll(stream); err != nil {
				t.Errorf("the stream was cut: %v", err)
			}
		}()
		r.do("GET", "/slow").want(200, "finished")
		r.do("GET", "/readyz").want(503, "shutting down")
		r.do("GET", "/healthz").want(200)
		r.must(r.shutdown())
	})
}

func TestSigningOutEndsStreams(t *testing.T) {
	r := start(t, &rig{routes: events(nil)}).signIn()
	stream := r.stream("/events")
	r.do("DELETE", logoutPath).want(200)
	if _, err := io.ReadAll(stream); err != nil {
		t.Errorf("the stream was cut: %v", err)
	}
}

// failingFS is the real file system, until its files fail to sync.
type failingFS struct {
	vfs.FS
	broken *atomic.Bool
}

type failingFile struct {
	vfs.File
	broken *atomic.Bool
}

func (f failingFS) Create(path string) (vfs.File, error) {
	file, err := f.FS.Create(path)
	return failingFile{file, f.broken}, err
}

func (f failingFile) Sync() error {
	if f.broken.Load() {
		return syscall.EIO
	}
	return f.File.Sync()
}

func TestAFailedStoreStopsTheServer(t *testing.T) {
	r, broken := &rig{}, new(atomic.Bool)
	r.opts.Node.Store.FS = failingFS{vfs.OS, broken}
	start(t, r)
	broken.Store(true)
	if r.Node.Data.Checkpoint() == nil {
		t.Fatal("the checkpoint succeeded")
	}
	<-r.served
	w := httptest.NewRecorder()
	if r.handler().ServeHTTP(w, httptest.NewRequest("GET", "/readyz", nil)); w.Code != 503 || !strings.Contains(w.Body.String(), "no longer be written") {
		t.Errorf("readiness is %d %s", w.Code, w.Body)
	}
	if err := r.shutdown(); !errors.Is(err, syscall.EIO) {
		t.Errorf("closing it: %v", err)
	}
}

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	r := start(t, &rig{routes: func(router *rest.Router) {
		rest.Raw(router, "GET", "/early", "", func(*rest.Call) error { panic("inner detail") })
		rest.Raw(router, "GET", "/late", "", func(c *rest.Call) error {
			_, _ = c.Reply.Write(make([]byte, 1<<16))
			panic("inner detail")
		})
	}}).signIn()
	if a := r.do("GET", "/early").want(500); strings.Contains(a.body, "inner") || !strings.Contains(r.log.String(), "inner detail") {
		t.Errorf("the reply is %q, and the log %s", a.body, &r.log)
	}
	if _, err := io.ReadAll(r.stream("/late")); err == nil {
		t.Error("half a reply passed for a whole one")
	}
	r.do("GET", userPath).want(200)
}

const stall = 500 * time.Millisecond

// trickle never ends, and never gets far.
type trickle struct{}

func (trickle) Read(p []byte) (int, error) {
	time.Sleep(stall / 10)
	return copy(p, "x"), nil
}

func TestASlowClientIsCutOff(t *testing.T) {
	bothProtocols(t, func(t *testing.T, opts Options) {
		ended := make(chan error, 2)
		opts.Stall = stall
		r := start(t, &rig{opts: opts, routes: func(router *rest.Router) {
			rest.Raw(router, "POST", "/upload", "", func(c *rest.Call) error {
				_, err := io.Copy(io.Discard, c.Body)
				ended <- err
				return nil
			}).Public()
			rest.Raw(router, "GET", "/endless", "", func(c *rest.Call) (err error) {
				for chunk := make([]byte, 1<<20); err == nil; {
					_, err = c.Reply.Write(chunk)
				}
				ended <- err
				return nil
			}).Public()
		}})
		if response, err := r.client.Do(r.request("POST", "/upload", trickle{})); err == nil {
			r.must(response.Body.Close())
		}
		r.stream("/endless") // and never read it
		if upload, download := <-ended, <-ended; upload == nil || download == nil {
			t.Errorf("the calls ended with %v and %v", upload, download)
		}
	})
}

func TestABodyThatNeverComesFreesItsConnection(t *testing.T) {
	r := start(t, &rig{opts: Options{Stall: stall}})
	conn, err := net.Dial("tcp", r.address)
	r.must(err)
	defer conn.Close()
	_, err = fmt.Fprintf(conn, "PUT %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n", userPath)
	r.must(errors.Join(err, conn.SetDeadline(time.Now().Add(time.Minute))))
	if _, err := io.ReadAll(conn); err != nil {
		t.Errorf("the server kept the connection: %v", err)
	}
}

func TestTheServersOwnPausesAreNotStalls(t *testing.T) {
	bothProtocols(t, func(t *testing.T, opts Options) {
		const stall = 2 * time.Second // which no busy machine takes for one read or write
		ticks := make(chan struct{})
		opts.Stall = stall
		r := start(t, &rig{opts: opts, routes: func(router *rest.Router) {
			events(ticks)(router)
			rest.Post(router, "/ponder", "", func(c *rest.Call, in *string) (string, error) {
				time.Sleep(stall + stall/4)
				return *in, c.Context().Err()
			})
		}}).signIn()
		stream := bufio.NewReader(r.stream("/events"))
		r.send(r.request("POST", "/ponder", strings.NewReader(`"thought"`))).want(200, "thought")
		ticks <- struct{}{}
		if line, err := stream.ReadString('\n'); line != "tick\n" {
			t.Errorf("a quiet stream gave %q, %v", line, err)
		}
	})
}

func TestLargeJSONIsCompressedForDistantClients(t *testing.T) {
	const path = "/runnel-api/openapi.json"
	r := start(t, &rig{opts: Options{PublicURL: "https://flows.test"}}).signIn()
	distant := func(path, offer string) answer {
		return r.do("GET", path, "X-Forwarded-For", "192.0.2.1", "Accept-Encoding", offer).want(200)
	}
	near := r.do("GET", path, "Accept-Encoding", "gzip").want(200, `"openapi":"3.1.0"`, tokenPath)
	for _, a := range []answer{near, distant(path, "gzip;q=0"), distant(path, "br"), distant(userPath, "gzip")} {
		if a.header.Get("Content-Encoding") != "" {
			t.Errorf("%s was compressed", a.call)
		}
	}
	zipped, err := gzip.NewReader(strings.NewReader(distant(path, "br, gzip;q=0.5").body))
	r.must(err)
	if text, err := io.ReadAll(zipped); err != nil || string(text) != near.body {
		t.Errorf("it unpacks to %d bytes of %d: %v", len(text), len(near.body), err)
	}
}

type fakeConn struct {
	net.Conn
	from   string
	closed bool
}

func (c *fakeConn) Close() error         { c.closed = true; return nil }
func (c *fakeConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.ParseIP(c.from)} }

func TestConnectionsAreLimited(t *testing.T) {
	note := limitConnections(16, func(a netip.Addr) bool { return a.String() == "192.0.2.9" })
	for _, c := range []struct {
		from       string
		tries, got int
	}{{"192.0.2.1", 5, 2}, {"192.0.2.2", 1, 1}, {"192.0.2.9", 5, 5}, {"127.0.0.1", 20, 8}} {
		got := 0
		for range c.tries {
			conn := &fakeConn{from: c.from}
			if note(conn, http.StateNew); conn.closed {
				note(conn, http.StateClosed)
			} else {
				got++
			}
		}
		if got != c.got {
			t.Errorf("%s got %d connections, want %d", c.from, got, c.got)
		}
	}
}
