// Package ssl holds the controller services that provide keys, and trust for TLS.
package ssl

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// All lists the family's components.
var All = []*component.Type{PEMEncodedSSLContextProvider, StandardPrivateKeyService, StandardRestrictedSSLContextService, StandardSSLContextService}

const artifact = "nifi-ssl-context-service-nar"

// provider implements [service.TLSProvider].
type provider struct {
	keys []tls.Certificate
	// trusted is nil for the system's authorities.
	trusted     *x509.CertPool
	authorities []*x509.Certificate
	newest      uint16
	// byDefault is known from validation on.
	byDefault bool
}

// TrustsByDefault reports whether the system's authorities are trusted only because
// no others were named. That suits a client, but must not decide who may call a server.
func (p *provider) TrustsByDefault() bool { return p.byDefault }

// provide runs load in validation, so that a wrong password is known before any
// data moves, and again at the start, when the files may have been renewed.
func provide(s *component.Spec, load func(*provider) error) service.TLSProvider {
	p := new(provider)
	s.Provides(service.TLSAPI)
	trial := new(provider)
	declareVerification(s, trial)
	s.Validate(func() error {
		err := load(trial)
		p.byDefault = trial.byDefault
		return err
	})
	s.OnStart(func(context.Context) error { return load(p) })
	return p
}

func (p *provider) config() *tls.Config {
	return &tls.Config{Certificates: p.keys, MinVersion: tls.VersionTLS12, MaxVersion: p.newest}
}

func (p *provider) ClientConfig() *tls.Config {
	config := p.config()
	config.RootCAs = p.trusted
	return config
}

func (p *provider) ServerConfig() (*tls.Config, error) {
	if len(p.keys) == 0 {
		return nil, errors.New("the SSL context service has no private key")
	}
	config := p.config()
	config.ClientCAs = p.trusted
	return config, nil
}

const protocolDoc = "The newest version of TLS to use. Nothing older than 1.2 is ever used."

// protocol is a choice of the newest TLS version, where 0 is the newest there is.
func protocol(names ...string) component.Kind[uint16] {
	return component.Convert(component.OneOf(names...), func(name string) (uint16, error) {
		switch name {
		case "TLSv1.3":
			return tls.VersionTLS13, nil
		case "TLSv1.2":
			return tls.VersionTLS12, nil
		case "TLSv1.1", "TLSv1":
			return 0, component.NotSupported("%s, which is insecure", name)
		}
		return 0, nil
	})
}

var modernProtocol = protocol("TLS", "TLSv1.3", "TLSv1.2")

func (p *provider) trust(certificates []*x509.Certificate) error {
	if len(certificates) == 0 {
		return errors.New("there is no certificate in it")
	}
	p.trusted, p.authorities = x509.NewCertPool(), certificates
	for _, certificate := range certificates {
		p.trusted.AddCert(certificate)
	}
	return nil
}
