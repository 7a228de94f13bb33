package ssl

import (
	"bytes"
	"crypto"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
	"golang.org/x/text/encoding/charmap"
	"software.sslmate.com/src/go-pkcs12"
)

// store is an opened key store or trust store.
type store struct {
	// trusted is what Java would trust: the trusted entries, and each key's own certificate.
	trusted []*x509.Certificate
	keys    func(password string) ([]tls.Certificate, error)
}

var (
	jksMagic = []byte{0xfe, 0xed, 0xfe, 0xed}

	errNoKey       = errors.New("there is no private key in it")
	errKeyPassword = errors.New("the key password is wrong")
)

// openStore goes by the file's first bytes, as Java does: keytool has long
// written PKCS12 into files that everyone calls JKS.
func openStore(path, password string) (*store, error) {
	const asn1Sequence = 0x30
	data, err := os.ReadFile(path)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(data, jksMagic):
		return openJKS(data, password)
	case len(data) > 0 && data[0] == asn1Sequence:
		return openPKCS12(data, password)
	case bytes.Contains(data, []byte(pemStart)):
		return nil, errors.New("it is a PEM file, which PEMEncodedSSLContextProvider reads")
	}
	return nil, errors.New("it is neither a JKS nor a PKCS12 file")
}

func wrongPassword(password string) error {
	if password == "" {
		return errors.New("it needs a password, and none is set")
	}
	return errors.New("the password is wrong")
}

// jksPassword gives one byte for each character, which is how the library takes Java's chars.
func jksPassword(password string) ([]byte, error) {
	latin1, err := charmap.ISO8859_1.NewEncoder().Bytes([]byte(password))
	if err != nil {
		return nil, errors.New("a JKS password with characters outside ISO-8859-1 is not supported")
	}
	return latin1, nil
}

func openJKS(data []byte, password string) (*store, error) {
	secret, err := jksPassword(password)
	if err != nil {
		return nil, err
	}
	jks := keystore.New(keystore.WithOrderedAliases(), keystore.WithCaseExactAliases())
	if err := jks.Load(bytes.NewReader(data), secret); err != nil {
		return nil, fmt.Errorf("%w or the file is damaged (%w)", wrongPassword(password), err)
	}
	s := &store{keys: func(password string) ([]tls.Certificate, error) { return jksKeys(jks, password) }}
	for _, alias := range jks.Aliases() {
		var der []byte
		if entry, err := jks.GetTrustedCertificateEntry(alias); err == nil {
			der = entry.Certificate.Content
		} else if chain, err := jks.GetPrivateKeyEntryCertificateChain(alias); err == nil && len(chain) > 0 {
			der = chain[0].Content
		}
		certificate, err := x509.ParseCertificate(der)
		if err != nil {
			return nil, fmt.Errorf("the entry %q: %w", alias, err)
		}
		s.trusted = append(s.trusted, certificate)
	}
	return s, nil
}

func jksKeys(jks keystore.KeyStore, password string) (keys []tls.Certificate, err error) {
	secret, err := jksPassword(password)
	if err != nil {
		return nil, err
	}
	for _, alias := range jks.Aliases() {
		if !jks.IsPrivateKeyEntry(alias) {
			continue
		}
		entry, err := jks.GetPrivateKeyEntry(alias, secret)
		if err != nil {
			return nil, fmt.Errorf("the entry %q: %w", alias, errKeyPassword)
		}
		var key tls.Certificate
		if key.PrivateKey, err = x509.ParsePKCS8PrivateKey(entry.PrivateKey); err != nil {
			return nil, fmt.Errorf("the entry %q: %w", alias, err)
		}
		for _, certificate := range entry.CertificateChain {
			key.Certificate = append(key.Certificate, certificate.Content)
		}
		keys = append(keys, key)
	}
	if len(keys) == 0 {
		return nil, errNoKey
	}
	return keys, nil
}

func openPKCS12(data []byte, password string) (*store, error) {
	trusted, trustErr := pkcs12.DecodeTrustStore(data, password)
	switch {
	case trustErr == nil:
		return &store{trusted: trusted, keys: func(string) ([]tls.Certificate, error) { return nil, errNoKey }}, nil
	case errors.Is(trustErr, pkcs12.ErrIncorrectPassword):
		return nil, wrongPassword(password)
	}
	private, first, others, err := pkcs12.DecodeChain(data, password)
	if err != nil {
		return nil, fmt.Errorf("it is neither a store of one key (%w) nor one of trusted certificates (%w)", err, trustErr)
	}
	key, rest, err := chainOf(private, append([]*x509.Certificate{first}, others...))
	if err != nil {
		return nil, err
	}
	return &store{trusted: append(rest, key.Leaf), keys: func(keyPassword string) ([]tls.Certificate, error) {
		if keyPassword != password {
			return nil, errKeyPassword
		}
		return []tls.Certificate{key}, nil
	}}, nil
}

// chainOf picks a key's chain out of a PKCS12 file's certificates, which come in
// any order and mixed with its trusted entries.
func chainOf(private any, certificates []*x509.Certificate) (key tls.Certificate, rest []*x509.Certificate, err error) {
	signer, ok := private.(crypto.Signer)
	if !ok {
		return key, nil, errors.New("its private key is of a kind that cannot sign")
	}
	next := slices.IndexFunc(certificates, func(c *x509.Certificate) bool {
		public, ok := c.PublicKey.(interface{ Equal(crypto.PublicKey) bool })
		return ok && public.Equal(signer.Public())
	})
	if next < 0 {
		return key, nil, errors.New("there is no certificate for its private key")
	}
	key.PrivateKey, key.Leaf = private, certificates[next]
	for next >= 0 {
		link := certificates[next]
		key.Certificate, certificates = append(key.Certificate, link.Raw), slices.Delete(certificates, next, next+1)
		if bytes.Equal(link.RawIssuer, link.RawSubject) {
			break
		}
		next = slices.IndexFunc(certificates, func(c *x509.Certificate) bool { return bytes.Equal(c.RawSubject, link.RawIssuer) })
	}
	return key, certificates, nil
}
