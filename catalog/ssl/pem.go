package ssl

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// PEMEncodedSSLContextProvider provides TLS from PEM text or files.
var PEMEncodedSSLContextProvider = component.Service("org.apache.nifi.ssl.PEMEncodedSSLContextProvider",
	"Provides a private key and trusted certificates for TLS, from PEM text or files.", declarePEM).In(artifact)

const (
	pemStart = "-----BEGIN "

	fromProperties, fromFiles = "PROPERTIES", "FILES"
)

func declarePEM(s *component.Spec) service.TLSProvider {
	newest := component.Prop(s, "TLS Protocol", modernProtocol, protocolDoc).Default("TLS")
	keySource := component.Prop(s, "Private Key Source", component.Choices(
		component.Choice{Value: "UNDEFINED", Label: "Undefined", Doc: "There is no key. This suits a client that only verifies servers."},
		component.Choice{Value: fromProperties, Label: "Properties", Doc: "The key and its certificates are given as text."},
		component.Choice{Value: fromFiles, Label: "Files", Doc: "The key and its certificates are in files."},
	), "Where the private key comes from.").Default(fromProperties)
	keyText := component.Prop(s, "Private Key", component.NonEmpty, "An RSA, ECDSA or Ed25519 key, not encrypted, in PKCS #8, PKCS #1 or SEC 1 form.").
		Sensitive().When(keySource, fromProperties)
	keyFile := component.Prop(s, "Private Key Location", component.File, "A file with such a key.").When(keySource, fromFiles)
	chainText := component.Prop(s, "Certificate Chain", component.NonEmpty, "The key's certificate, followed by those of its issuers.").When(keySource, fromProperties)
	chainFile := component.Prop(s, "Certificate Chain Location", component.File, "A file with such a chain. It may be the key's file.").When(keySource, fromFiles)
	trustSource := component.Prop(s, "Certificate Authorities Source", component.Choices(
		component.Choice{Value: fromProperties, Label: "Properties", Doc: "Trust only the certificates given here."},
		component.Choice{Value: "SYSTEM", Label: "System", Doc: "Trust the operating system's authorities."},
	), "Which certificates are trusted.").Default(fromProperties)
	authorities := component.Prop(s, "Certificate Authorities", component.NonEmpty, "The certificates to trust, as text or as the path of a file.").When(trustSource, fromProperties)
	s.Tags("certificate", "ecdsa", "ed25519", "key", "pem", "rsa", "ssl", "tls", "x.509")
	s.Details("The files are read when the service is enabled; enable it again after renewing them.\n\nTested with keys and certificates made by OpenSSL.")

	loadKey := func(p *provider) error {
		if !keyText.IsSet() && !keyFile.IsSet() {
			return nil
		}
		key, err := loadKeyPair(pemSource{chainText.Get(), chainFile.Get()}, pemSource{keyText.Get(), keyFile.Get()})
		if err != nil {
			return keySource.Invalidf("cannot use the key and its certificate chain: %v", err)
		}
		p.keys = []tls.Certificate{key}
		return nil
	}
	loadTrust := func(p *provider) error {
		if !authorities.IsSet() {
			return nil
		}
		source := pemSource{path: authorities.Get()}
		if strings.Contains(authorities.Get(), pemStart) {
			source = pemSource{text: authorities.Get()}
		}
		if err := p.loadAuthorities(source); err != nil {
			return authorities.Invalidf("%v", err)
		}
		return nil
	}
	return provide(s, func(p *provider) error {
		p.newest = newest.Get()
		return errors.Join(loadKey(p), loadTrust(p))
	})
}

// pemSource is some text, or the path of a file.
type pemSource struct{ text, path string }

// read drops what editors and pasting add, a byte order mark and indentation,
// because either makes the PEM decoder pass over a block in silence.
func (s pemSource) read() (clean []byte, err error) {
	data := []byte(s.text)
	if s.path != "" {
		if data, err = os.ReadFile(s.path); err != nil {
			return nil, err
		}
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	for line := range bytes.Lines(data) {
		clean = append(append(clean, bytes.Trim(line, " \t\r\n\ufeff")...), '\n')
	}
	return clean, err
}

func loadKeyPair(chainSource, keySource pemSource) (tls.Certificate, error) {
	chain, chainErr := chainSource.read()
	key, keyErr := keySource.read()
	if err := errors.Join(chainErr, keyErr); err != nil {
		return tls.Certificate{}, err
	}
	if bytes.Contains(key, []byte("ENCRYPTED PRIVATE KEY")) || bytes.Contains(key, []byte("4,ENCRYPTED")) {
		return tls.Certificate{}, errors.New("the key is encrypted; remove its password with openssl pkey")
	}
	if _, err := parseCertificates(chain); err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(chain, key)
}

func (p *provider) loadAuthorities(source pemSource) error {
	text, err := source.read()
	if err != nil {
		return err
	}
	certificates, err := parseCertificates(text)
	if err != nil {
		return err
	}
	return p.trust(certificates)
}

func parseCertificates(text []byte) (certificates []*x509.Certificate, err error) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("certificate %d: %w", len(certificates)+1, err)
		}
		certificates = append(certificates, certificate)
	}
	if begun := bytes.Count(text, []byte(pemStart+"CERTIFICATE-")); begun > len(certificates) {
		return nil, fmt.Errorf("%d of its %d certificates are not valid PEM; are they cut short, or on one line?", begun-len(certificates), begun)
	}
	return certificates, nil
}
