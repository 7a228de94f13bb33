package httpclient

import (
	"errors"
	"maps"
	"net/http"
	"slices"
)

const maxRedirects = 20

// ErrRedirects ends a chain of redirects.
var ErrRedirects = errors.New("there were more than 20 redirects")

// portableHeaders follow a redirect to another origin. Any other may be a
// credential, and flows often send one that is not marked sensitive.
var portableHeaders = []string{"Accept", "Accept-Encoding", "Accept-Language", "Cache-Control", "Content-Encoding", "Content-Type", "Date", "Range", "User-Agent"}

// Redirect is a CheckRedirect that follows, and passes no credential on to another origin.
func Redirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return ErrRedirects
	}
	next.URL.User = nil
	if earlier[0].Header["Referer"] == nil {
		next.Header.Del("Referer") // net/http's would pass on the query
	}
	if LeftOrigin(next) {
		maps.DeleteFunc(next.Header, func(name string, _ []string) bool {
			return !slices.Contains(portableHeaders, http.CanonicalHeaderKey(name))
		})
	}
	return nil
}

// RedirectIntact is [Redirect], except where the method would change. The answer to a GET says
// nothing of the POST that it replaced.
func RedirectIntact(next *http.Request, earlier []*http.Request) error {
	if next.Method != earlier[0].Method {
		return http.ErrUseLastResponse
	}
	return Redirect(next, earlier)
}

// NoRedirect is a CheckRedirect that follows none.
func NoRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// LeftOrigin reports whether any redirect on the way to a request led to another origin.
func LeftOrigin(request *http.Request) bool {
	for hop := request; hop.Response != nil; hop = hop.Response.Request {
		if !sameOrigin(hop.Response.Request.URL, hop.URL) {
			return true
		}
	}
	return false
}
