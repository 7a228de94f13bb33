package listen

import (
	"crypto/tls"
	"fmt"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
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
