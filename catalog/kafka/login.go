package kafka

import (
	"context"

	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/kerberos"
	"github.com/twmb/franz-go/pkg/sasl/oauth"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"runnel.example/runnel/catalog/internal/krb"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// The SASL mechanisms.
const (
	gssapi      = "GSSAPI"
	plainLogin  = "PLAIN"
	scram256    = "SCRAM-SHA-256"
	scram512    = "SCRAM-SHA-512"
	oauthBearer = "OAUTHBEARER"
)

// login is the service's properties for SASL.
type login struct {
	mechanism, user, password, serviceName *component.Property[string]

	tokens   *component.Property[service.TokenProvider]
	kerberos *component.Property[service.KerberosUser]
}

func declareLogin(s *component.Spec, protocol component.Handle) *login {
	mechanism := component.Prop(s, "sasl.mechanism", component.Choices(
		component.Choice{Value: gssapi, Doc: "Kerberos."},
		component.Choice{Value: plainLogin, Doc: "A name and a password, which is sent as it is."},
		component.Choice{Value: scram256, Doc: "A name, and proof of a password."},
		component.Choice{Value: scram512, Doc: "A name, and proof of a password."},
		component.Choice{Value: oauthBearer, Doc: "An OAuth 2 access token."},
	), "How to log in.").Default(gssapi).When(protocol, saslPlaintext, saslOverTLS)
	return &login{
		mechanism: mechanism,
		user:      component.Prop(s, "sasl.username", component.NonEmpty, "The name to log in with.").Environment().When(mechanism, plainLogin, scram256, scram512),
		password: component.Prop(s, "sasl.password", component.NonEmpty, "The user's password.").
			Environment().Sensitive().When(mechanism, plainLogin, scram256, scram512),
		tokens:   component.Prop(s, "oauth2-access-token-provider-service", service.OAuth2, "The service that gives access tokens.").When(mechanism, oauthBearer),
		kerberos: component.Prop(s, "kerberos-user-service", service.SelfContainedKerberos, "The service that has the principal and its key.").When(mechanism, gssapi),
		serviceName: component.Prop(s, "sasl.kerberos.service.name", component.NonEmpty, "The first part of the brokers' principals, such as kafka.").
			Environment().When(mechanism, gssapi),
	}
}

// sasl returns nil if the protocol has no login.
func (l *login) sasl(extensions map[string]string) sasl.Mechanism {
	switch l.mechanism.Get() {
	case plainLogin:
		return plain.Auth{User: l.user.Get(), Pass: l.password.Get()}.AsMechanism()
	case scram256:
		return scram.Auth{User: l.user.Get(), Pass: l.password.Get()}.AsSha256Mechanism()
	case scram512:
		return scram.Auth{User: l.user.Get(), Pass: l.password.Get()}.AsSha512Mechanism()
	case oauthBearer:
		return &bearerLogin{l.tokens.Get(), extensions}
	case gssapi:
		return &kerberosLogin{l.kerberos.Get(), l.serviceName.Get()}
	}
	return nil
}

// bearerLogin asks for a token at each login, and gives up one that a broker refuses.
type bearerLogin struct {
	tokens     service.TokenProvider
	extensions map[string]string
}

func (*bearerLogin) Name() string { return oauthBearer }

func (b *bearerLogin) Authenticate(ctx context.Context, host string) (sasl.Session, []byte, error) {
	token, err := b.tokens.AccessToken(ctx)
	if err != nil {
		return nil, nil, err
	}
	session, first, err := oauth.Auth{Token: token, Extensions: b.extensions}.AsMechanism().Authenticate(ctx, host)
	return bearerSession{session, func() { b.tokens.Discard(token) }}, first, err
}

type bearerSession struct {
	sasl.Session
	refused func()
}

func (s bearerSession) Challenge(reply []byte) (done bool, next []byte, err error) {
	// Only a refusal has a body (RFC 7628, 3.2.2).
	if len(reply) > 0 {
		s.refused()
	}
	return s.Session.Challenge(reply)
}

// kerberosLogin gets new tickets for each connection. So none runs out, and a keytab can be replaced.
type kerberosLogin struct {
	user        service.KerberosUser
	serviceName string
}

func (*kerberosLogin) Name() string { return gssapi }

func (k *kerberosLogin) Authenticate(ctx context.Context, host string) (sasl.Session, []byte, error) {
	user, err := krb.Login(ctx, k.user)
	if err != nil {
		return nil, nil, err
	}
	defer user.Destroy() // the rest of the exchange needs only the session's key
	return kerberos.Auth{Client: user, Service: k.serviceName}.AsMechanism().Authenticate(ctx, host)
}
