package service

import (
	"context"
	"net/http"
	"net/url"

	"runnel.example/runnel/component"
)

// NiFi's names for the services of HTTP clients.
const (
	ProxyAPI     = "org.apache.nifi.proxy.ProxyConfigurationService"
	OAuth2API    = "org.apache.nifi.oauth2.OAuth2AccessTokenProvider"
	WebClientAPI = "org.apache.nifi.web.client.provider.api.WebClientServiceProvider"
)

// The kinds of the properties that refer to them.
var (
	Proxy     = component.ServiceOf[ProxyProvider](ProxyAPI)
	OAuth2    = component.ServiceOf[TokenProvider](OAuth2API)
	WebClient = component.ServiceOf[HTTPClient](WebClientAPI)
)

// ProxyProvider says which proxy to go through.
type ProxyProvider interface {
	// ProxyURL has the scheme http or socks5, a port, and any credentials. It is nil for no proxy.
	ProxyURL() *url.URL
}

// TokenProvider gives OAuth 2 access tokens. It is safe for concurrent use.
type TokenProvider interface {
	// AccessToken returns a token that has not expired and that a header can carry. The caller
	// keeps it out of logs and errors.
	AccessToken(ctx context.Context) (string, error)
	// Discard says that a server has refused a token, so that it is not given again.
	Discard(token string)
}

// HTTPClient makes requests with a service's timeouts, certificates and proxy. It is safe for concurrent use.
type HTTPClient interface {
	// Do is [http.Client.Do], but it follows no redirect that would drop a request's body, and
	// passes no credential on to another origin.
	Do(request *http.Request) (*http.Response, error)
}
