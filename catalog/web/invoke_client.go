package web

import (
	"encoding/base64"
	"errors"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"slices"
	"strings"

	"github.com/icholy/digest"
	"golang.org/x/text/encoding/charmap"

	"runnel.example/runnel/component"
)

const maxRedirects = 20

var errRedirects = errors.New("there were more than 20 redirects")

// portableHeaders follow a redirect to another origin. Any other may be a
// credential, and flows often send one that is not marked sensitive.
var portableHeaders = []string{"Accept", "Accept-Encoding", "Accept-Language", "Cache-Control", "Content-Encoding", "Content-Type", "Date", "Range", "User-Agent"}

// client is what a running InvokeHTTP has beyond its properties. A request goes
// through redirects and cookies, the cache, authentication and then the wire.
type client struct {
	http   http.Client
	wire   *wire
	fields []component.Entry[*component.Expression[string]]
}

func (v *invoker) connect() (err error) {
	for _, entry := range v.dynamic.All() {
		if strings.HasPrefix(entry.Name, formFieldPrefix) {
			v.fields = append(v.fields, entry)
		}
	}
	v.wire = v.newWire()
	v.http = http.Client{CheckRedirect: v.checkRedirect}
	if v.http.Transport, err = v.authenticated(v.wire); err != nil {
		return err
	}
	if v.useCache.Get() {
		v.http.Transport = newCache(v.http.Transport, v.cacheSize.Get())
	}
	if v.cookies.Get() == acceptCookies {
		v.http.Jar, err = cookiejar.New(nil)
	}
	return err
}

func (v *invoker) disconnect() error {
	if v.wire != nil {
		v.wire.transport.CloseIdleConnections()
	}
	return nil
}

func (v *invoker) checkRedirect(next *http.Request, earlier []*http.Request) error {
	dropsContent := next.Response.StatusCode == http.StatusMovedPermanently && slices.Contains(bodyMethods, earlier[len(earlier)-1].Method)
	elsewhere := leftOrigin(next)
	switch {
	case !v.redirect.Get(), dropsContent, elsewhere && len(v.fields) > 0 && next.Body != nil:
		return http.ErrUseLastResponse
	case len(earlier) > maxRedirects:
		return errRedirects
	}
	next.URL.User = nil
	if earlier[0].Header["Referer"] == nil {
		next.Header.Del("Referer") // net/http's would pass on the query
	}
	if elsewhere {
		maps.DeleteFunc(next.Header, func(name string, _ []string) bool {
			return !slices.Contains(portableHeaders, http.CanonicalHeaderKey(name))
		})
	}
	return nil
}

// leftOrigin reports whether any redirect on the way to a request led to another origin.
func leftOrigin(request *http.Request) bool {
	for hop := request; hop.Response != nil; hop = hop.Response.Request {
		if !sameOrigin(hop.Response.Request.URL, hop.URL) {
			return true
		}
	}
	return false
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func (v *invoker) authenticated(anonymous http.RoundTripper) (http.RoundTripper, error) {
	if v.username.Get() == "" {
		return anonymous, nil
	}
	var named http.RoundTripper = &digest.Transport{Username: v.username.Get(), Password: v.password.Get(), Transport: anonymous}
	if !v.digest.Get() {
		pair, err := charmap.ISO8859_1.NewEncoder().String(v.username.Get() + ":" + v.password.Get())
		if err != nil {
			return nil, err
		}
		v.encoded = component.Secrets{base64.StdEncoding.EncodeToString([]byte(pair))}
		username, password, _ := strings.Cut(pair, ":")
		named = roundTripFunc(func(request *http.Request) (*http.Response, error) {
			request = request.Clone(request.Context())
			request.SetBasicAuth(username, password)
			return anonymous.RoundTrip(request)
		})
	}
	return roundTripFunc(func(request *http.Request) (*http.Response, error) {
		if leftOrigin(request) {
			return anonymous.RoundTrip(request)
		}
		return named.RoundTrip(request)
	}), nil
}
