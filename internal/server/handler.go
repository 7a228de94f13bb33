package server

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"runnel.example/runnel/internal/api"
	"runnel.example/runnel/internal/api/absent"
	"runnel.example/runnel/internal/api/access"
	"runnel.example/runnel/internal/api/openapi"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/node"
)

// handler is what every request passes on its way to a route.
type handler struct {
	site     *site
	gate     access.Gate
	canvas   fs.FS
	router   *rest.Router
	origins  *http.CrossOriginProtection
	log      *slog.Logger
	stall    time.Duration
	stopping context.Context
	// failure is why the store can commit no more, or nil.
	failure func() error
}

func (s *Server) newHandler(gate access.Gate, canvas fs.FS, stall time.Duration) *handler {
	h := &handler{
		site: s.site, gate: gate, canvas: canvas, origins: http.NewCrossOriginProtection(),
		log: s.Node.Log, stall: stall, stopping: s.stopping, failure: s.Node.Data.Err,
	}
	if public := s.site.public; public != nil {
		_ = h.origins.AddTrustedOrigin(public.Scheme + "://" + public.Host) // ParsePublicURL has checked both
	}
	h.router = h.routes(s.Node)
	return h
}

func (h *handler) routes(n *node.Node) *rest.Router {
	r := rest.New(access.User, h.log)
	rest.Raw(r, http.MethodGet, livePath, "Say that the process is alive", h.live).Public().Media("", "text/plain")
	rest.Raw(r, http.MethodGet, readyPath, "Say whether the server takes work", h.ready).Public().Media("", "text/plain")
	canvas{h.canvas}.register(r)
	h.gate.Register(r, n)
	api.Register(r, n)
	absent.Register(r, n)
	openapi.Register(r, n)
	return r
}

// Routes lists all that a server answers, with no node behind it.
func Routes() []*rest.Route { return new(handler).routes(&node.Node{}).Routes() }

const livePath, readyPath = "/healthz", "/readyz"

func (*handler) live(c *rest.Call) error { return plain(c.Reply, http.StatusOK, "ok") }

// ready leaves the cause of a failure to the log, since anyone may ask.
func (h *handler) ready(c *rest.Call) error {
	switch {
	case h.failure() != nil:
		return plain(c.Reply, http.StatusServiceUnavailable, "the data folder can no longer be written")
	case h.stopping.Err() != nil:
		return plain(c.Reply, http.StatusServiceUnavailable, "shutting down")
	}
	return plain(c.Reply, http.StatusOK, "ok")
}

// plain returns nil, so that a route can end with it.
func plain(w http.ResponseWriter, status int, text string) error {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, text+"\n") // a client that has left needs no answer
	return nil
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	from := h.site.client(r)
	base := h.site.base(r.Host)
	r = r.WithContext(resource.WithBase(r.Context(), base))
	ctx, cancel := h.gate.Admit(r, from)
	defer cancel()
	r = r.WithContext(ctx)
	r.URL = h.site.local(r.URL)

	out := newReply(w, r, h.stall)
	out.mayCompress = !isLoopback(from) && acceptsGzip(r)
	out.stopping, out.cancel = h.stopping, cancel
	defer out.finish()
	defer h.survive(out, r)
	secure := h.site.secure || strings.HasPrefix(base, "https:")
	setSafetyHeaders(out.Header(), secure && hostName(r.Host) != localhost)

	// Probes come by whatever name the orchestrator has for the server, and learn nothing.
	if probe := r.URL.Path == livePath || r.URL.Path == readyPath; !probe && !h.site.answersTo(r.Host) {
		_ = plain(out, http.StatusMisdirectedRequest, fmt.Sprintf(
			"This server does not answer to the host %.255q. If that is its name, start it with --public-url %s://%.255s (or RUNNEL_PUBLIC_URL).",
			r.Host, h.site.scheme(), r.Host))
	} else if h.origins.Check(r) != nil {
		_ = plain(out, http.StatusForbidden, "A page of another origin may change nothing here. Behind a proxy, set --public-url to the address in the browser.")
	} else {
		h.router.ServeHTTP(out, r)
	}
}

// setSafetyHeaders makes a reply inert and private. A page replaces the policy with its own.
func setSafetyHeaders(h http.Header, pinTLS bool) {
	h.Set("Content-Security-Policy", rest.InertPolicy)
	h.Set("X-Frame-Options", "DENY")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	// It binds all ports of a host, so on localhost it would break a developer's other servers.
	if pinTLS {
		h.Set("Strict-Transport-Security", "max-age=31536000")
	}
}

// survive turns a panic into a 500, or cuts the connection if part of a reply is out.
func (h *handler) survive(out *reply, r *http.Request) {
	cause := recover()
	if cause == nil {
		return
	}
	if cause != http.ErrAbortHandler { //nolint:errorlint // net/http compares it so too
		h.log.Error("a call panicked", "method", r.Method, "path", r.URL.Path, "panic", cause, "stack", string(debug.Stack()))
		if !out.begun {
			for _, name := range []string{"Content-Length", "Content-Disposition", "Content-Encoding"} {
				out.Header().Del(name)
			}
			_ = plain(out, http.StatusInternalServerError, "The server met a fault of its own. Its log has the details.")
			return
		}
	}
	out.zip = nil // which would give the broken reply a proper end
	panic(http.ErrAbortHandler)
}
