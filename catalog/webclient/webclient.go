// Package webclient holds the services that HTTP clients share: a client, a proxy and OAuth 2 tokens.
package webclient

import (
	"context"
	"net/http"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// All lists the family's components.
var All = []*component.Type{OAuth2Provider, Provider, ProxyConfiguration}

// Provider is the service StandardWebClientServiceProvider.
var Provider = component.Service("org.apache.nifi.web.client.provider.service.StandardWebClientServiceProvider",
	"An HTTP client for other components, with its timeouts, certificates and proxy.", declareProvider).In("nifi-web-client-provider-service-nar")

func declareProvider(s *component.Spec) service.HTTPClient {
	connect := component.Prop(s, "Connect Timeout", component.Duration, "The longest wait for a connection. With 0 there is no limit, here and in the next two.").
		Default("10 secs").Formerly("connect-timeout")
	read := component.Prop(s, "Read Timeout", component.Duration, "The longest wait for the TLS handshake, for the response, and for each further piece of its body.").
		Default("10 secs").Formerly("read-timeout")
	write := component.Prop(s, "Write Timeout", component.Duration, "The longest wait for the server to take each piece of a request's body.").
		Default("10 secs").Formerly("write-timeout")
	redirects := component.Prop(s, "Redirect Handling Strategy", component.OneOf("FOLLOWED", "IGNORED"), "Whether redirects are followed.").
		Default("FOLLOWED").Formerly("redirect-handling-strategy")
	version := component.Prop(s, "HTTP Protocol Version", component.Choices(
		component.Choice{Value: "HTTP_1_1", Doc: "Always HTTP/1.1."},
		component.Choice{Value: "HTTP_2", Doc: "HTTP/2 where a TLS server offers it, and else HTTP/1.1."},
	), "The protocol to prefer.").Default("HTTP_2")
	tls, proxy := httpclient.DeclareTLS(s).Formerly("ssl-context-service"), httpclient.DeclareProxy(s)
	s.Provides(service.WebClientAPI)
	s.Tags("http", "web", "client")
	s.Details("Up to 20 redirects are followed, but none that would turn a POST or a PUT into a GET. " +
		"Another scheme, host or port gets no token and no header that a user has added.")

	client := new(http.Client)
	s.OnStart(func(context.Context) error {
		options := httpclient.Options{TLS: tls.Get(), Proxy: proxy.Get(), Connect: connect.Get(), Read: read.Get(), Write: write.Get()}
		if version.Get() == "HTTP_1_1" {
			options.Only = httpclient.HTTP1
		}
		client.Transport, client.CheckRedirect = httpclient.NewWire(options), httpclient.RedirectIntact
		if redirects.Get() == "IGNORED" {
			client.CheckRedirect = httpclient.NoRedirect
		}
		return nil
	})
	s.OnStop(func() error {
		client.CloseIdleConnections()
		return nil
	})
	return client
}
