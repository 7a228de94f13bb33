package ssl

import (
	"context"
	"crypto"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// StandardPrivateKeyService provides one private key from PEM text or a file.
var StandardPrivateKeyService = component.Service("org.apache.nifi.key.service.StandardPrivateKeyService",
	"Provides a private key, from PEM text or a file.", declarePrivateKey).In("nifi-key-service-nar")

const privateKeyDetails = `The key is RSA, ECDSA, Ed25519 or X25519, in PKCS #8, PKCS #1 or SEC 1 form. Certificates beside it are passed over. The file is read when the service is enabled.

An encrypted key uses PBKDF2 (at most 10 million rounds) with AES-CBC or triple DES, or OpenSSL's older DEK-Info header. Convert any other with ` + "`openssl pkcs8 -topk8 -v2 aes256`." + `

Tested with keys made by OpenSSL.`

type privateKey struct{ key crypto.PrivateKey }

func (p *privateKey) PrivateKey() crypto.PrivateKey { return p.key }

func declarePrivateKey(s *component.Spec) service.KeyProvider {
	file := component.Prop(s, "Key File", component.File, "A PEM file with the key. Set this or Key.").Optional().Formerly("key-file")
	text := component.Prop(s, "Key", component.NonEmpty, "The key as PEM text.").Optional().Sensitive().Formerly("key")
	password := component.Prop(s, "Key Password", component.NonEmpty, "Opens an encrypted key.").Optional().Sensitive().Formerly("key-password")
	s.Provides(service.PrivateKeyAPI)
	s.Tags("key", "pem", "pkcs8", "private")
	s.Details(privateKeyDetails)

	p := new(privateKey)
	load := func() error {
		if file.IsSet() == text.IsSet() {
			return text.Invalidf("set either this or %s", file.Name())
		}
		data, err := pemSource{text.Get(), file.Get()}.read()
		if err == nil {
			p.key, err = parsePrivateKey(data, password.Get())
		}
		switch {
		case err == nil:
			return nil
		case errors.Is(err, errPEMPassword):
			return password.Invalidf("%v", err)
		case file.IsSet():
			return file.Invalidf("%v", err)
		}
		return text.Invalidf("%v", err)
	}
	s.Validate(load)
	s.OnStart(func(context.Context) error { return load() })
	return p
}

var errPEMPassword = errors.New("the key is encrypted, and the password is missing or wrong")

// parsePrivateKey reads the first private key in PEM text.
func parsePrivateKey(text []byte, password string) (crypto.PrivateKey, error) {
	block, rest := pem.Decode(text)
	for block != nil && !strings.HasSuffix(block.Type, "PRIVATE KEY") {
		block, rest = pem.Decode(rest)
	}
	if block == nil {
		return nil, errors.New("there is no private key in PEM form in it; is it cut short, or on one line?")
	}
	var der []byte
	var err error
	switch {
	case block.Type == "ENCRYPTED PRIVATE KEY":
		if der, err = decryptPKCS8(block.Bytes, password); err != nil {
			return nil, err
		}
	case block.Headers["DEK-Info"] != "":
		//nolint:staticcheck // The form is weak, but it is what the user has.
		if der, err = x509.DecryptPEMBlock(block, []byte(password)); errors.Is(err, x509.IncorrectPasswordError) {
			return nil, errPEMPassword
		} else if err != nil {
			return nil, err
		}
	default:
		return parseKeyDER(block.Type, block.Bytes)
	}
	key, err := parseKeyDER(block.Type, der)
	if err != nil {
		return nil, errPEMPassword // a wrong one passes the padding check now and then
	}
	return key, nil
}

func parseKeyDER(form string, der []byte) (crypto.PrivateKey, error) {
	switch form {
	case "PRIVATE KEY", "ENCRYPTED PRIVATE KEY":
		return x509.ParsePKCS8PrivateKey(der)
	case "RSA PRIVATE KEY":
		return x509.ParsePKCS1PrivateKey(der)
	case "EC PRIVATE KEY":
		return x509.ParseECPrivateKey(der)
	}
	return nil, errors.New("the key is not in PKCS #8, PKCS #1 or SEC 1 form")
}
