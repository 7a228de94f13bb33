package handlehttp

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/component"
)

// lastCall is how long a request may still wait for its answer at a stop. It is short, since
// the processors that would answer have usually been stopped too.
const lastCall = 2 * time.Second

// handler serves the requests of one HandleHttpRequest.
type handler struct {
	*settings
	run     *httpserver.Run
	in      component.Inlet
	log     *slog.Logger
	allowed string
	// turns has an element for each request that is being stored. arriving counts those that wait for one too.
	turns    chan struct{}
	arriving atomic.Int64
}

func newHandler(c *settings, run *httpserver.Run, in component.Inlet, log *slog.Logger) *handler {
	return &handler{settings: c, run: run, in: in, log: log, allowed: strings.Join(c.methods(), ", "), turns: make(chan struct{}, c.threads.Get())}
}

func (h *handler) handle(w http.ResponseWriter, r *http.Request) {
	if !httpserver.Allow(w, r, h.allowed) {
		return
	}
	if err := h.checkPath(r.URL.Path); err != nil {
		http.Error(w, err.Reason, err.Status)
		return
	}
	id, contexts := uuid.NewString(), h.contexts.Get()
	facts, err := h.learn(r, id)
	if err != nil {
		httpserver.Refuse(w, r, h.log, err)
		return
	}
	// It is open before it is stored, since its FlowFile may be answered before the store returns.
	x := &exchange{uri: facts.event.URI, answered: make(chan answer, 1)}
	if !contexts.add(id, x) {
		httpserver.Refuse(w, r, h.log, httpserver.Refusef(http.StatusServiceUnavailable, "too many requests are waiting for their answers"))
		return
	}
	if err = h.store(w, r, facts); err == nil {
		var a answer
		if a, err = h.await(r, x); err == nil {
			h.send(w, r, a)
			return
		}
	}
	if contexts.take(id) == nil { // an answer has come after all
		a := <-x.answered
		if _, stored := errors.AsType[unanswered](err); stored || a.status >= http.StatusBadRequest {
			h.send(w, r, a)
			return
		}
		a.finish(errors.New("the request could not be stored"))
	}
	if why, stored := errors.AsType[unanswered](err); stored {
		h.log.Warn("a request got no answer from the flow", "sender", httpserver.Sender(r), "reason", string(why))
		http.Error(w, string(why), http.StatusServiceUnavailable)
		return
	}
	httpserver.Refuse(w, r, h.log, err)
}

func (h *handler) checkPath(path string) *httpserver.Refusal {
	// Or /public/../private would pass for what is under /public.
	if strings.Contains(path, "/.") && slices.ContainsFunc(strings.Split(path, "/"), func(segment string) bool { return segment == "." || segment == ".." }) {
		return &httpserver.Refusal{Status: http.StatusBadRequest, Reason: `the path has a "." or ".." segment`}
	}
	if h.paths.IsSet() {
		if ok, err := h.paths.Get().Matches(path); err != nil || !ok {
			return &httpserver.Refusal{Status: http.StatusNotFound, Reason: "nothing is served at this path"}
		}
	}
	return nil
}

func (h *handler) store(w http.ResponseWriter, r *http.Request, facts *facts) error {
	defer h.arriving.Add(-1)
	if h.arriving.Add(1) > int64(cap(h.turns))+int64(h.queue.Get()) {
		return httpserver.Refusef(http.StatusServiceUnavailable, "too many requests are arriving at once")
	}
	select {
	case h.turns <- struct{}{}:
		defer func() { <-h.turns }()
	case <-h.run.Working.Done():
		return component.ErrPause
	}
	wire := httpserver.NewBody(w, r, httpserver.Stall)
	body := &httpserver.Checked{Source: &wire, What: "the body is incomplete", Limit: httpserver.MaxBody}
	isForm := httpserver.IsForm(r.Header.Get("Content-Type"))
	if isForm {
		body.Limit = min(body.Limit, h.formSize.Get())
	}
	if r.ContentLength > body.Limit {
		return body.TooLarge()
	}
	return h.in.Receive(h.run.Working, func(s component.Session) (err error) {
		var files []component.FlowFile
		if isForm {
			files, err = httpserver.ReadForm(s, r, body, httpserver.FormLimits{Size: body.Limit, Buffer: h.formBuffer.Get(), Parts: httpserver.MaxParts})
			if err == nil {
				_, err = io.Copy(io.Discard, body) // only its end shows that the body is whole
			}
		} else {
			files = []component.FlowFile{s.Create()}
			_, err = files[0].Write().ReadFrom(body)
		}
		if err != nil {
			return err
		}
		// The answer may take longer than a body may stall.
		_ = http.NewResponseController(w).SetReadDeadline(time.Time{}) // fails only if the client has left
		if err := facts.addFormParameters(files, isForm); err != nil {
			return err
		}
		for _, f := range files {
			facts.describe(f)
			if err := s.Transfer(f, h.success); err != nil {
				return err
			}
		}
		return nil
	})
}

// unanswered says why a stored request waits no longer.
type unanswered string

func (u unanswered) Error() string { return string(u) }

func (h *handler) await(r *http.Request, x *exchange) (answer, error) {
	expiry := h.contexts.Get().expiry.Get()
	timer := time.NewTimer(expiry)
	defer timer.Stop()
	stopping, deadline := h.run.Stopping.Done(), time.Now().Add(expiry)
	for {
		select {
		case a := <-x.answered:
			return a, nil
		case <-r.Context().Done():
			return answer{}, unanswered("the client has left")
		case <-stopping:
			stopping = nil
			timer.Reset(min(lastCall, time.Until(deadline)))
		case <-timer.C:
			if stopping == nil {
				return answer{}, unanswered("the request was stored, but the server stopped before it was answered")
			}
			return answer{}, unanswered(fmt.Sprintf("the request was stored, but not answered within %v", expiry))
		}
	}
}

var buffers = sync.Pool{New: func() any { return new([smallAnswer]byte) }}

func (h *handler) send(w http.ResponseWriter, r *http.Request, a answer) {
	header := w.Header()
	header["Content-Type"] = nil // or net/http would guess one
	maps.Copy(header, a.header)
	hasBody := a.status != http.StatusNoContent && a.status != http.StatusNotModified
	// Only the answer to a HEAD may tell of content that it lacks.
	if _, given := header["Content-Length"]; !hasBody {
		delete(header, "Content-Length")
	} else if !given || r.Method != http.MethodHead {
		header.Set("Content-Length", strconv.FormatInt(a.size, 10))
	}
	out := patientWriter{w, http.NewResponseController(w)}
	out.renew()
	w.WriteHeader(a.status)
	var err error
	if hasBody && r.Method != http.MethodHead {
		buffer := buffers.Get().(*[smallAnswer]byte)
		_, err = io.CopyBuffer(out, a.body, buffer[:])
		buffers.Put(buffer)
	}
	if err == nil {
		err = out.control.Flush()
	}
	if err != nil && a.sent == nil {
		h.log.Warn("an answer did not reach its client", "sender", httpserver.Sender(r), "error", err)
	}
	a.finish(err)
}

func (a answer) finish(err error) {
	_ = a.body.Close() // it was only read
	if a.sent != nil {
		a.sent <- err
	}
}

// patientWriter fails when a client stops reading.
type patientWriter struct {
	w       io.Writer
	control *http.ResponseController
}

func (p patientWriter) renew() {
	_ = p.control.SetWriteDeadline(time.Now().Add(httpserver.Stall)) // on a closed connection the write fails too
}

func (p patientWriter) Write(data []byte) (int, error) {
	p.renew()
	return p.w.Write(data)
}
