package server

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
)

// A client has the stall time for each step, however many steps a call has. So a long
// download or a quiet stream goes on, and one who stops or trickles is cut off.
const (
	readStep  = 4 << 10
	writeStep = 128 << 10
)

// minCompressed is the size from which JSON takes enough packets to gain by gzip.
const minCompressed = 16 << 10

var zippers = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	return w
}}

// reply is a response writer that no client can hold up.
type reply struct {
	http.ResponseWriter
	paced       pacedWriter
	mayCompress bool
	// cancel ends the call. For a stream, that is done when stopping ends.
	stopping context.Context
	cancel   func()

	begun   bool
	zip     *gzip.Writer
	unwatch func() bool
}

// newReply also paces the request's body.
func newReply(w http.ResponseWriter, r *http.Request, stall time.Duration) *reply {
	control := http.NewResponseController(w)
	if r.ContentLength != 0 {
		body := &pacedBody{ReadCloser: r.Body, control: control, stall: stall, left: stall, shared: r.ProtoMajor == 1}
		body.arm(body.shared)
		r.Body = body
	}
	return &reply{ResponseWriter: w, paced: pacedWriter{w, control, stall}}
}

func (r *reply) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (r *reply) WriteHeader(status int) {
	if h := r.Header(); !r.begun {
		r.begun = true
		if status == http.StatusUnauthorized {
			h.Set("WWW-Authenticate", "Bearer")
		}
		if r.mayCompress && worthCompressing(status, h) {
			h.Del("Content-Length")
			h.Set("Content-Encoding", "gzip")
			h.Add("Vary", "Accept-Encoding")
			r.zip = zippers.Get().(*gzip.Writer)
			r.zip.Reset(r.paced)
		}
	}
	r.ResponseWriter.WriteHeader(status)
}

// worthCompressing leaves downloads as they are, with their length and their ranges.
func worthCompressing(status int, h http.Header) bool {
	size, _ := strconv.Atoi(h.Get("Content-Length"))
	return size >= minCompressed && status != http.StatusPartialContent && h.Get("Content-Type") == "application/json" &&
		h.Get("Content-Encoding") == "" && h.Get("Content-Disposition") == ""
}

func acceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if name, weight, weighted := strings.Cut(strings.ReplaceAll(offer, " ", ""), ";q="); strings.EqualFold(name, "gzip") {
			return r.Method != http.MethodHead && (!weighted || strings.Trim(weight, "0.") != "")
		}
	}
	return false
}

func (r *reply) Write(data []byte) (int, error) {
	if !r.begun {
		r.WriteHeader(http.StatusOK)
	}
	if r.zip != nil {
		return r.zip.Write(data)
	}
	return r.paced.Write(data)
}

// FlushError marks the reply as a stream, which has no end of its own to wait for at shutdown.
func (r *reply) FlushError() error {
	if !r.begun {
		r.WriteHeader(http.StatusOK)
	}
	if r.unwatch == nil {
		r.unwatch = context.AfterFunc(r.stopping, r.cancel)
	}
	r.paced.arm()
	defer r.paced.disarm()
	return r.paced.control.Flush()
}

// Flush implements [http.Flusher].
func (r *reply) Flush() { _ = r.FlushError() }

func (r *reply) finish() {
	if r.unwatch != nil {
		r.unwatch()
	}
	if r.zip != nil {
		_ = r.zip.Close() // a client that has left needs no answer
		zippers.Put(r.zip)
	}
	r.paced.arm() // for what net/http still has in its buffer
}

// pacedWriter has a deadline only while it writes: HTTP/2 ends a stream at its deadline
// even if it is idle. Setting one fails only if the connection has, which the write reports.
type pacedWriter struct {
	w       io.Writer
	control *http.ResponseController
	stall   time.Duration
}

func (p pacedWriter) arm()    { _ = p.control.SetWriteDeadline(time.Now().Add(p.stall)) }
func (p pacedWriter) disarm() { _ = p.control.SetWriteDeadline(time.Time{}) }

func (p pacedWriter) Write(data []byte) (written int, err error) {
	defer p.disarm()
	for written < len(data) && err == nil {
		p.arm()
		var n int
		n, err = p.w.Write(data[written:min(len(data), written+writeStep)])
		written += n
	}
	return written, err
}

// pacedBody counts only the time spent waiting for the client, and not the handler's own.
type pacedBody struct {
	io.ReadCloser
	control     *http.ResponseController
	stall, left time.Duration
	arrived     int
	// shared is set for HTTP/1, where net/http itself reads what the handler leaves, so a
	// deadline must stay until the body ends. It must go then, or it would end the call.
	shared bool
	ended  error
}

func (b *pacedBody) arm(on bool) {
	var deadline time.Time
	if on {
		deadline = time.Now().Add(b.left)
	}
	_ = b.control.SetReadDeadline(deadline) // as for pacedWriter
}

func (b *pacedBody) Read(p []byte) (n int, err error) {
	if b.ended != nil {
		return 0, b.ended
	}
	b.arm(true)
	began := time.Now()
	n, b.ended = b.ReadCloser.Read(p)
	b.left -= time.Since(began)
	if b.arrived += n; b.arrived >= readStep {
		b.arrived, b.left = 0, b.stall
	}
	b.arm(b.shared && b.ended != io.EOF) //nolint:errorlint // a reader returns it bare
	return n, b.ended
}
