package webclient

import (
	"context"
	"errors"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// OAuth2Provider is the service StandardOauth2AccessTokenProvider.
var OAuth2Provider = component.Service("org.apache.nifi.oauth2.StandardOauth2AccessTokenProvider",
	"Fetches OAuth 2 access tokens for other components, and renews them when they expire.", declareOAuth2).In("nifi-oauth2-provider-nar")

const (
	passwordGrant, clientGrant, refreshGrant = "password", "client_credentials", "refresh_token"

	inBody, inHeader = "REQUEST_BODY", "BASIC_AUTHENTICATION"
	formPrefix       = "FORM."
)

const oauth2Details = "A token is fetched when it is first needed, and all users of the service share it. " +
	"If the server gave a refresh token, that is tried first, and the grant is repeated if it fails. " +
	"A refresh token that the server replaces is kept until the service is disabled.\n\n" +
	"Redirects are not followed, and each wait may take 10 seconds. An error gives the status and the server's error code, and nothing else of the answer.\n\n" +
	"This service follows RFC 6749. It is tested against a mock, not against a real authorization server."

type oauth2Properties struct {
	url                                 *component.Property[*httpclient.Target]
	clientStrategy, grant, protocols    *component.Property[string]
	username, password, refreshToken    *component.Property[string]
	clientID, clientSecret              *component.Property[string]
	scope, resource, audience           *component.Property[string]
	refreshWindow, defaultTokenLifetime *component.Property[time.Duration]
	tls                                 *component.Property[service.TLSProvider]
	proxy                               *component.Property[service.ProxyProvider]
	form                                *component.Dynamic[*component.Property[string]]
}

func declareOAuth2(s *component.Spec) service.TokenProvider {
	t := &tokens{spec: s, turn: make(chan struct{}, 1)}
	t.declareGrant(s)
	t.declareConnection(s)
	s.Validate(t.validate)
	s.OnStart(func(context.Context) error {
		t.connect()
		return nil
	})
	s.OnStop(func() error {
		t.client.CloseIdleConnections()
		return nil
	})
	s.Verify("Fetch a token", func(ctx context.Context, _ expression.Attributes) (string, error) {
		if t.grant.Get() == refreshGrant {
			return "", component.Skip("The refresh token is not tried, since a server may take it only once.")
		}
		t.connect()
		defer t.client.CloseIdleConnections()
		_, err := t.AccessToken(ctx)
		return "The server gave a token.", err
	})
	s.Provides(service.OAuth2API)
	s.Tags("oauth2", "token", "authorization", "http")
	s.Details(oauth2Details)
	return t
}

func (p *oauth2Properties) declareGrant(s *component.Spec) {
	text := func(name, former, doc string) *component.Property[string] {
		return component.Prop(s, name, component.NonEmpty, doc).Formerly(former)
	}
	p.url = component.Prop(s, "Authorization Server URL", httpclient.URL, "The token endpoint.").Environment().Formerly("authorization-server-url")
	p.clientStrategy = component.Prop(s, "Client Authentication Strategy", component.Choices(
		component.Choice{Value: inBody, Doc: "As fields of the form."},
		component.Choice{Value: inHeader, Doc: "In the Authorization header."},
	), "How the client's id and secret are sent.").Default(inBody).Formerly("client-authentication-strategy")
	p.grant = component.Prop(s, "Grant Type", component.Choices(
		component.Choice{Value: passwordGrant, Label: "User Password", Doc: "A user's name and password."},
		component.Choice{Value: clientGrant, Label: "Client Credentials", Doc: "The client's id and secret alone."},
		component.Choice{Value: refreshGrant, Label: "Refresh Token", Doc: "A refresh token that was obtained elsewhere."},
	), "What is exchanged for a token.").Default(passwordGrant).Formerly("grant-type")
	p.username = text("Username", "service-user-name", "The user's name.").Environment().When(p.grant, passwordGrant)
	p.password = text("Password", "service-password", "The user's password.").Sensitive().When(p.grant, passwordGrant)
	p.refreshToken = text("Refresh Token", "refresh-token", "The refresh token to start with.").Environment().Sensitive().When(p.grant, refreshGrant)
	p.clientID = text("Client ID", "client-id", "The id under which the server knows this client.").Environment().Optional()
	p.clientSecret = component.Prop(s, "Client Secret", component.NonEmpty, "That client's secret.").Sensitive().When(p.clientID).Formerly("client-secret", "Client secret")
	p.scope = text("Scope", "scope", "The scopes to ask for, separated by spaces.").Optional()
	p.resource = text("Resource", "resource", "The URI of the API that the token is for.").Optional()
	p.audience = text("Audience", "audience", "The name of the API that the token is for.").Optional()
	p.form = component.DynamicProp(s, formPrefix+"NAME", component.String, "Adds the field NAME to each request for a token.").Environment().MayBeSensitive()
}

func (p *oauth2Properties) declareConnection(s *component.Spec) {
	p.refreshWindow = component.Prop(s, "Refresh Window", component.Duration, "How long before it expires a token is renewed.").Default("0 s").Formerly("refresh-window")
	p.defaultTokenLifetime = component.Prop(s, "Default Expiration Time", component.Duration, "How long a token lasts if the server does not say.").Default("1 hour")
	p.tls = httpclient.DeclareTLS(s).Formerly("ssl-context-service")
	p.protocols = component.Prop(s, "HTTP Protocols", component.Choices(
		component.Choice{Value: "HTTP_1_1", Label: "http/1.1", Doc: "Only HTTP/1.1."},
		component.Choice{Value: "H2_HTTP_1_1", Label: "h2 http/1.1", Doc: "HTTP/2 if the server offers it."},
		component.Choice{Value: "H2", Label: "h2", Doc: "Only HTTP/2."},
	), "The protocols to speak over TLS.").Default("H2_HTTP_1_1").When(p.tls)
	p.proxy = httpclient.DeclareProxy(s)
}

func (p *oauth2Properties) validate() (err error) {
	if p.grant.Get() == clientGrant && !p.clientID.IsSet() {
		err = p.clientID.Invalidf("is required for the grant %s", clientGrant)
	}
	if p.clientStrategy.Get() == inHeader && strings.Contains(p.clientID.Get(), ":") {
		err = p.clientID.Invalidf("must not hold a colon, unless %q is %s", p.clientStrategy.Name(), inBody)
	}
	for _, field := range p.form.All() {
		if name, prefixed := strings.CutPrefix(field.Name, formPrefix); !prefixed || name == "" {
			err = errors.Join(err, field.Value.Invalidf("there is no such property; a field of the form is named %sNAME", formPrefix))
		}
	}
	return err
}
