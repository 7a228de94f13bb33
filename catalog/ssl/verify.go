package ssl

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// declareVerification adds the steps that look at what validation has loaded. Dates
// are left to them, since a service that was valid must not become invalid by itself.
func declareVerification(s *component.Spec, loaded *provider) {
	s.Verify("Check the key's certificates", func(context.Context, expression.Attributes) (string, error) {
		return loaded.verifyKeys(time.Now())
	})
	s.Verify("Check the trusted certificates", func(context.Context, expression.Attributes) (string, error) {
		return loaded.verifyTrust(time.Now())
	})
}

func (p *provider) verifyKeys(now time.Time) (string, error) {
	if len(p.keys) == 0 {
		return "", component.Skip("There is no private key.")
	}
	var found []string
	for _, key := range p.keys {
		for _, der := range key.Certificate {
			certificate, err := x509.ParseCertificate(der)
			if err == nil {
				err = checkDates(certificate, now)
			}
			if err != nil {
				return "", err
			}
			found = append(found, fmt.Sprintf("%s is valid until %s.", certificate.Subject, certificate.NotAfter.Format(time.DateOnly)))
		}
	}
	return strings.Join(found, " "), nil
}

// verifyTrust lets some certificates be out of date, as in any long list of authorities.
func (p *provider) verifyTrust(now time.Time) (string, error) {
	if p.trusted == nil {
		return "", component.Skip("The system's authorities are trusted.")
	}
	var stale []error
	for _, certificate := range p.authorities {
		if err := checkDates(certificate, now); err != nil {
			stale = append(stale, err)
		}
	}
	found := fmt.Sprintf("Trusted certificates that are valid now: %d of %d.", len(p.authorities)-len(stale), len(p.authorities))
	if len(stale) == len(p.authorities) {
		return "", errors.Join(stale...)
	}
	return found, nil
}

func checkDates(certificate *x509.Certificate, now time.Time) error {
	switch {
	case now.Before(certificate.NotBefore):
		return fmt.Errorf("the certificate of %s is not valid before %s", certificate.Subject, certificate.NotBefore.Format(time.RFC3339))
	case now.After(certificate.NotAfter):
		return fmt.Errorf("the certificate of %s expired at %s", certificate.Subject, certificate.NotAfter.Format(time.RFC3339))
	}
	return nil
}
