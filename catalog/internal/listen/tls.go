package listen

import (
	"context"
	"crypto/tls"
	"fmt"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// Whether a client must present a certificate, by NiFi's names.
const (
	AuthAuto     = "AUTO"
	AuthWant     = "WANT"
	AuthRequired = "REQUIRED"
	AuthNone     = "NONE"
)

// The choices of those values.
var (
	Auto     = component.Choice{Value: AuthAuto, Doc: "REQUIRED if the service has trusted certificates of its own, and otherwise NONE."}
	Want     = component.Choice{Value: AuthWant, Doc: "A certificate is optional, and must be trusted if given."}
	Required = component.Choice{Value: AuthRequired, Doc: "Every client needs a trusted certificate."}
	None     = component.Choice{Value: AuthNone, Doc: "No certificate is asked for."}
)

// TLSConfig returns a server's configuration, or nil if provider is nil.
func TLSConfig(provider service.TLSProvider, clientAuth string) (*tls.Config, error) {
	if provider == nil {
		return nil, nil
	}
	config, err := provider.ServerConfig()
	if err != nil {
		return nil, err
	}
	switch {
	case clientAuth == AuthRequired, clientAuth == AuthAuto && config.ClientCAs != nil:
		config.ClientAuth = tls.RequireAndVerifyClientCert
	case clientAuth == AuthWant:
		config.ClientAuth = tls.VerifyClientCertIfGiven
	}
	return config, nil
}

// GuardTLS has a server's TLS settings validated, and checked in a verification.
func GuardTLS(s *component.Spec, provider *component.Property[service.TLSProvider], clientAuth *component.Property[string]) {
	s.Validate(func() error { return CheckClientAuth(provider.Get(), clientAuth) })
	VerifyTLS(s, provider, clientAuth)
}

// CheckClientAuth, for a Validate hook, refuses a setting that would let in clients that it promises to keep out.
func CheckClientAuth(provider service.TLSProvider, clientAuth *component.Property[string]) error {
	if provider == nil && clientAuth.Get() == AuthRequired {
		return clientAuth.Invalidf("demanding a certificate needs an SSL context service")
	}
	if err := CheckTrust(provider, clientAuth.Get()); err != nil {
		return clientAuth.Invalidf("%v", err)
	}
	return nil
}

// VerifyTLS declares the verification step of a server's TLS settings.
func VerifyTLS(s *component.Spec, provider *component.Property[service.TLSProvider], clientAuth *component.Property[string]) {
	s.Verify("Check the TLS settings", func(context.Context, expression.Attributes) (string, error) {
		config, err := TLSConfig(provider.Get(), clientAuth.Get())
		switch {
		case err != nil:
			return "", err
		case config == nil:
			return "", component.Skip("There is no SSL context service, so nothing is encrypted.")
		case config.ClientAuth == tls.RequireAndVerifyClientCert:
			return "TLS can be served, to senders with a trusted certificate.", nil
		}
		return "TLS can be served. Senders need no certificate.", nil
	})
}

// CheckTrust, for a Validate hook, refuses to verify clients with a service that
// only falls back on the system's authorities.
func CheckTrust(provider service.TLSProvider, clientAuth string) error {
	fallible, ok := provider.(interface{ TrustsByDefault() bool })
	if (clientAuth == AuthRequired || clientAuth == AuthWant) && ok && fallible.TrustsByDefault() {
		return fmt.Errorf("%s needs a service with a trust store, or any certificate from a public authority would pass; "+
			"to allow that, use a PEMEncodedSSLContextProvider whose Certificate Authorities Source is SYSTEM", clientAuth)
	}
	return nil
}
