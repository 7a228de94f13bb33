package httpserver

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"runnel.example/runnel/catalog/internal/spelling"
	"runnel.example/runnel/component"
)

// peer is the other end of a connection.
type peer struct {
	conn  net.Conn
	once  sync.Once
	known any
}

type peerKey struct{}

func peerOf(r *http.Request) *peer { return r.Context().Value(peerKey{}).(*peer) }

// PerConnection calls learn at the first request of a connection, and returns that result for all.
func PerConnection[T any](r *http.Request, learn func() T) T {
	p := peerOf(r)
	p.once.Do(func() { p.known = learn() })
	return p.known.(T)
}

// Sender is the IP address that a request came from.
func Sender(r *http.Request) string {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return host
}

// Headers yields every header of a request, as it was spelled if [Options.Spelled] is set.
func Headers(r *http.Request) iter.Seq2[string, []string] {
	// net/http takes these two out of the header map.
	header := r.Header.Clone()
	header.Set("Host", r.Host)
	if len(r.TransferEncoding) > 0 {
		header["Transfer-Encoding"] = r.TransferEncoding
	}
	return spelling.Of(header, spelling.Latest(peerOf(r).conn).Names(), r.ProtoMajor)
}

// MediaType is a Content-Type in lower case, without its parameters.
func MediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

// Allow refuses a request whose method is not in a list such as "GET, HEAD".
func Allow(w http.ResponseWriter, r *http.Request, methods string) bool {
	for method := range strings.SplitSeq(methods, ", ") {
		if method == r.Method {
			return true
		}
	}
	w.Header().Set("Allow", methods)
	http.Error(w, "this method is not allowed here", http.StatusMethodNotAllowed)
	return false
}

// Refusal is an error that is the sender's doing, and that it may be told about.
type Refusal struct {
	Status int
	Reason string
}

func (r *Refusal) Error() string { return r.Reason }

// Refusef makes a [Refusal].
func Refusef(status int, format string, args ...any) error {
	return &Refusal{Status: status, Reason: fmt.Sprintf(format, args...)}
}

// Malformed blames the sender for an error in reading its request.
func Malformed(what string, err error) error {
	if known, ok := errors.AsType[*Refusal](err); ok {
		return known
	}
	return Refusef(http.StatusBadRequest, "%s: %v", what, err)
}

// Explain logs why a request was not stored, and returns what its sender may know of that.
func Explain(r *http.Request, log *slog.Logger, err error) *Refusal {
	if refused, ok := errors.AsType[*Refusal](err); ok {
		log.Warn("refused a request", "sender", Sender(r), "status", refused.Status, "reason", refused.Reason)
		return refused
	}
	if !errors.Is(err, component.ErrPause) {
		log.Error("could not store a request", "sender", Sender(r), "error", err)
	}
	return &Refusal{Status: http.StatusServiceUnavailable, Reason: component.ErrPause.Error()}
}

// Refuse answers with what [Explain] returns.
func Refuse(w http.ResponseWriter, r *http.Request, log *slog.Logger, err error) {
	refused := Explain(r, log, err)
	if refused.Status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	http.Error(w, refused.Reason, refused.Status)
}

// Body reads a request's body, and fails when that stops arriving.
type Body struct {
	body     io.Reader
	control  http.ResponseController
	patience time.Duration
	ended    bool
}

// NewBody returns a value, so that it can be part of what is reused.
func NewBody(w http.ResponseWriter, r *http.Request, patience time.Duration) Body {
	return Body{body: r.Body, control: *http.NewResponseController(w), patience: patience}
}

func (r *Body) Read(p []byte) (int, error) {
	if r.ended {
		return 0, io.EOF
	}
	_ = r.control.SetReadDeadline(time.Now().Add(r.patience)) // on a closed connection the read fails too
	n, err := r.body.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return n, Refusef(http.StatusRequestTimeout, "no more of the body came for %v", r.patience)
	}
	r.ended = err == io.EOF
	return n, err
}

// Checked bounds what a sender sent, and marks its errors as the sender's.
type Checked struct {
	Source io.Reader
	// What starts the reason of an error of the source.
	What  string
	Limit int64
	read  int64
}

func (r *Checked) Read(p []byte) (int, error) {
	n, err := r.Source.Read(p)
	if r.read += int64(n); r.read > r.Limit {
		return 0, r.TooLarge()
	}
	if err != nil && err != io.EOF { // a wrapped EOF is not a clean end
		return n, Malformed(r.What, err)
	}
	return n, err
}

// TooLarge is the error of passing the limit.
func (r *Checked) TooLarge() error {
	return Refusef(http.StatusRequestEntityTooLarge, "the body is larger than %d bytes", r.Limit)
}
