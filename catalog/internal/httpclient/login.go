package httpclient

import (
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"unicode"

	"github.com/icholy/digest"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// Credential is the kind of text that basic authentication can carry.
var Credential = component.Convert(component.NonEmpty, func(text string) (string, error) {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == 0x7f || r > unicode.MaxLatin1 }) {
		return "", errors.New("must be printable ISO-8859-1 text")
	}
	return strings.TrimSpace(text), nil
})

// Login is basic or digest authentication, with text of the kind [Credential]. With no Username there is none.
type Login struct {
	Username, Password string
	Digest             bool
}

// Encoded is the login as basic authentication sends it.
func (l Login) Encoded() string {
	if l.Username == "" {
		return ""
	}
	var latin1 []byte
	for _, r := range l.Username + ":" + l.Password {
		latin1 = append(latin1, byte(r))
	}
	return base64.StdEncoding.EncodeToString(latin1)
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// Over returns a transport that signs in, except where a redirect has led to another origin.
func (l Login) Over(anonymous http.RoundTripper) http.RoundTripper {
	if l.Username == "" {
		return anonymous
	}
	var named http.RoundTripper = &digest.Transport{Username: l.Username, Password: l.Password, Transport: anonymous}
	if !l.Digest {
		basic := "Basic " + l.Encoded()
		named = roundTripFunc(func(request *http.Request) (*http.Response, error) {
			request = request.Clone(request.Context())
			request.Header.Set("Authorization", basic)
			return anonymous.RoundTrip(request)
		})
	}
	return roundTripFunc(func(request *http.Request) (*http.Response, error) {
		if LeftOrigin(request) {
			return anonymous.RoundTrip(request)
		}
		return named.RoundTrip(request)
	})
}

// Authorize gives a request a bearer token, and returns it. tokens may be nil.
func Authorize(request *http.Request, tokens service.TokenProvider) (token string, err error) {
	if tokens == nil {
		return "", nil
	}
	if token, err = tokens.AccessToken(request.Context()); err == nil {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return token, err
}

// DiscardIfRefused gives up the token that [Authorize] returned, if the server that got it answered 401.
func DiscardIfRefused(response *http.Response, tokens service.TokenProvider, token string) {
	if token != "" && response.StatusCode == http.StatusUnauthorized && !LeftOrigin(response.Request) {
		tokens.Discard(token)
	}
}
