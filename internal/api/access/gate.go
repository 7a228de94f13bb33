// Package access is signing in and out over HTTP, and finding out who makes a call.
package access

import (
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/auth"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/refusal"
)

// IntentHeader must come with every change that a cookie alone vouches for. A page of
// another origin cannot set it, since no reply allows cross-origin requests.
const IntentHeader = "X-Requested-With"

// Gate connects requests to an [auth.Authenticator].
type Gate struct {
	Auth auth.Authenticator
	// Metrics, if set, has a token that is good for metricsRoute alone.
	Metrics auth.TokenFile
}

const metricsRoute = "GET " + resource.NiFi + "/flow/metrics/{producer}"

// caller is what is known of whoever sent a request.
type caller struct {
	address netip.Addr
	session *auth.Session
	// refused is why there is no session.
	refused error
	// metrics is the Gate's.
	metrics auth.TokenFile
}

type callerKey struct{}

func callerOf(r *http.Request) caller {
	if c, ok := r.Context().Value(callerKey{}).(caller); ok {
		return c
	}
	return caller{refused: errNoToken}
}

var errNoToken = refusal.Unauthenticated.Errorf(
	"sign in first: POST a username and a password to %s/access/token, and send the reply as \"Authorization: Bearer TOKEN\"", resource.NiFi)

// Admit looks at a request's credentials, and returns the context to serve it with,
// which ends when they do. It refuses nothing: [User] does.
func (g Gate) Admit(r *http.Request, from netip.Addr) (context.Context, context.CancelFunc) {
	c := caller{address: from, metrics: g.Metrics}
	token, err := tokenOf(r)
	if c.refused = err; err == nil {
		c.session, c.refused = g.Auth.Identify(token)
	}
	ctx := context.WithValue(r.Context(), callerKey{}, c)
	if c.session == nil {
		return context.WithCancel(ctx)
	}
	return c.session.Bind(ctx)
}

// User returns who makes a call that was admitted. It is for [rest.New].
func User(r *http.Request) (string, error) {
	c := callerOf(r)
	if c.refused == nil {
		return c.session.User, nil
	}
	if token, _ := tokenOf(r); r.Pattern == metricsRoute && c.metrics.Accepts(token) {
		return control.System, nil // which may read every name, so the metrics are whole
	}
	return "", c.refused
}

func tokenOf(r *http.Request) (string, error) {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token), nil
	}
	sent, err := r.Cookie(cookie(r).Name)
	// SameSite does not tell ports or sibling hosts apart, and this does.
	if site := r.Header.Get("Sec-Fetch-Site"); err != nil || site == "same-site" || site == "cross-site" {
		return "", errNoToken
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead && r.Header.Get(IntentHeader) == "" {
		return "", refusal.Forbidden.Errorf("a change that is signed by the cookie needs the header %s, with any value; or send the token as \"Authorization: Bearer TOKEN\"", IntentHeader)
	}
	return sent.Value, nil
}

// cookie is the browser's place for a token, with no value yet.
func cookie(r *http.Request) *http.Cookie {
	c := &http.Cookie{Name: "runnel-token", Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode}
	base, err := url.Parse(resource.Base(r.Context()))
	if err != nil {
		return c
	}
	c.Path, c.Secure = base.EscapedPath()+"/", base.Scheme == "https"
	// Cookies ignore ports, so two servers on one host would take each other's place.
	if port := base.Port(); port != "" {
		c.Name += "-" + port
	}
	if c.Secure && c.Path == "/" {
		c.Name = "__Host-" + c.Name
	} else if c.Secure {
		c.Name = "__Secure-" + c.Name
	}
	return c
}
