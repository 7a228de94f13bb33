package web

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"runnel.example/runnel/catalog/internal/dn"
	"runnel.example/runnel/catalog/internal/httpserver"
	"runnel.example/runnel/component"
)

// receiver answers the requests of one ListenHTTP.
type receiver struct {
	*listenSettings
	ctx   context.Context
	in    component.Inlet
	log   *slog.Logger
	holds *holds
	// turns has an element for each request that is using the inlet.
	turns chan struct{}
	posts sync.Pool

	dataPath, healthPath, holdsPath string
}

func newReceiver(ctx context.Context, settings *listenSettings, in component.Inlet, log *slog.Logger) *receiver {
	base := strings.TrimSuffix("/"+settings.basePath.Get(), "/")
	v := &receiver{
		listenSettings: settings, ctx: ctx, in: in, log: log,
		holds:    newHolds(settings.limits.holds, settings.holdTime.Get()),
		turns:    make(chan struct{}, settings.maxRequests.Get()),
		dataPath: base, healthPath: base + "/healthcheck", holdsPath: base + "/holds/",
	}
	v.posts.New = func() any { return newPost(v) }
	return v
}

// finish waits until nothing uses the inlet, and keeps it so.
func (v *receiver) finish() {
	for range cap(v.turns) {
		v.turns <- struct{}{}
	}
	v.holds.discardAll()
}

func (v *receiver) route(w http.ResponseWriter, r *http.Request) {
	switch path := r.URL.Path; {
	case path == v.healthPath:
		v.routeHealth(w, r)
	case strings.HasPrefix(path, v.holdsPath):
		if httpserver.Allow(w, r, "DELETE") {
			v.confirm(w, r, path[len(v.holdsPath):])
		}
	case path != v.dataPath && v.dataPath != "":
		http.NotFound(w, r)
	case r.Method == http.MethodHead:
		w.Header().Set("Accept", "application/flowfile-v3,application/flowfile-v2,application/flowfile-v1,application/flowfile,*/*;q=0.8")
		w.Header().Set("Accept-Encoding", "gzip")
		w.Header().Set("X-Nifi-Transfer-Protocol-Version", "3")
	case httpserver.Allow(w, r, "HEAD, POST"):
		v.receive(w, r)
	}
}

func (v *receiver) routeHealth(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Path == v.dataPath:
		httpserver.Allow(w, r, "")
	case r.URL.Path != v.healthPath:
		http.NotFound(w, r)
	case httpserver.Allow(w, r, "GET, HEAD"):
		_, _ = io.WriteString(w, "OK") // a checker that has left needs no answer
	}
}

func (v *receiver) receive(w http.ResponseWriter, r *http.Request) {
	from, err := v.identify(r)
	if err == nil {
		err = v.store(w, r, from)
	}
	if err != nil {
		httpserver.Refuse(w, r, v.log, err)
	}
}

func (v *receiver) store(w http.ResponseWriter, r *http.Request, from *sender) error {
	select {
	case v.turns <- struct{}{}:
		defer func() { <-v.turns }()
	case <-v.ctx.Done():
		return component.ErrPause
	}
	p := v.posts.Get().(*post)
	defer p.release()
	if err := p.begin(w, r, from); err != nil {
		return err
	}
	if !strings.EqualFold(r.Header.Get("X-Prefer-Acknowledge-Uri"), "true") {
		err := v.in.Receive(v.ctx, p.work)
		if err == nil {
			w.WriteHeader(v.returnCode.Get())
		}
		return err
	}
	id, err := v.holds.open(v.ctx, v.in, p.work, func() {
		v.log.Warn("discarded data that its sender did not confirm", "sender", from.host)
	})
	if err == nil {
		w.Header().Set("Location", v.holdsPath+id)
		w.Header().Set("X-Location-Uri-Intent", "flowfile-hold")
		w.WriteHeader(http.StatusSeeOther)
		_, _ = io.WriteString(w, v.holdsPath+id) // if the sender has left, the hold lapses
	}
	return err
}

func (v *receiver) confirm(w http.ResponseWriter, r *http.Request, id string) {
	_, err := v.identify(r)
	if err == nil {
		err = v.holds.confirm(id)
	}
	if err != nil {
		httpserver.Refuse(w, r, v.log, err)
	}
}

// sender is the other end of a connection, worked out at its first request.
type sender struct {
	scheme, host, subject, issuer, details string
	denied                                 error
}

func (v *receiver) identify(r *http.Request) (*sender, error) {
	s := httpserver.PerConnection(r, func() *sender {
		s := &sender{scheme: "http://", subject: "none", issuer: "none", host: httpserver.Sender(r)}
		if r.TLS != nil {
			s.scheme = "https://"
			if certificates := r.TLS.PeerCertificates; len(certificates) > 0 {
				s.subject, s.issuer = dn.Spaced(certificates[0].RawSubject), dn.Spaced(certificates[0].RawIssuer)
				s.denied = v.authorize(s)
			}
		}
		s.details = "Remote DN=" + s.subject + ", Issuer DN=" + s.issuer
		return s
	})
	return s, s.denied
}

func (v *receiver) authorize(s *sender) error {
	if ok, err := v.subjects.Get().Matches(s.subject); err != nil || !ok {
		return httpserver.Refusef(http.StatusForbidden, "the subject %q is not authorized", s.subject)
	}
	if ok, err := v.issuers.Get().Matches(s.issuer); err != nil || !ok {
		return httpserver.Refusef(http.StatusForbidden, "the issuer %q is not authorized", s.issuer)
	}
	return nil
}
