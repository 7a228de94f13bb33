package ssl

import (
	"crypto/tls"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func keyStore(name, kind string, more ...string) []string {
	return append([]string{"Keystore Filename", fixture(name), "Keystore Type", kind, "Keystore Password", "storepass"}, more...)
}

func trustStore(name, kind string, more ...string) []string {
	return append([]string{"Truststore Filename", fixture(name), "Truststore Type", kind, "Truststore Password", "storepass"}, more...)
}

func TestStoresGiveMutualTLS(t *testing.T) {
	for name, properties := range map[string][]string{
		"keytool PKCS12":          slices.Concat(keyStore("key.p12", "PKCS12"), trustStore("trust.p12", "PKCS12")),
		"JKS with a key password": slices.Concat(keyStore("key.jks", "JKS", "key-password", "këypass"), trustStore("trust.jks", "JKS")),
		"OpenSSL PKCS12":          slices.Concat(keyStore("openssl.p12", "PKCS12"), trustStore("trust.p12", "PKCS12")),
		"PKCS12 with old ciphers": slices.Concat(keyStore("legacy.p12", "PKCS12"), trustStore("trust.p12", "PKCS12")),
		"each type for the other": slices.Concat(keyStore("key.p12", "JKS"), trustStore("trust.jks", "PKCS12")),
		"one file for both":       slices.Concat(keyStore("both.p12", "PKCS12"), trustStore("both.p12", "PKCS12")),
	} {
		t.Run(name, func(t *testing.T) {
			p := enable(t, StandardSSLContextService, properties...)
			if state := mustHandshake(t, p, p); state.Version != tls.VersionTLS13 || state.PeerCertificates[0].Subject.CommonName != "rsa" {
				t.Errorf("version %x with %v", state.Version, state.PeerCertificates[0].Subject)
			}
		})
	}
}

func TestKeyStoreDoesNotLendTrustToItsIssuer(t *testing.T) {
	sibling := enable(t, PEMEncodedSSLContextProvider, pemFiles("ec")...)
	itself := enable(t, PEMEncodedSSLContextProvider, pemFiles("rsa")...)
	for name, trusts := range map[string]bool{"key.p12": false, "key.jks": false, "both.p12": true} {
		client := enable(t, StandardSSLContextService, slices.Concat(keyStore("key.p12", "PKCS12"), trustStore(name, "JKS"))...)
		mustHandshake(t, client, itself)
		if _, err := handshake(t, client, sibling); (err == nil) != trusts {
			t.Errorf("trusting %s: %v", name, err)
		}
	}
}

func TestProtocolCapsTheVersion(t *testing.T) {
	stores := slices.Concat(keyStore("key.p12", "PKCS12"), trustStore("trust.p12", "PKCS12"))
	older := enable(t, StandardRestrictedSSLContextService, append(stores, "SSL Protocol", "TLSv1.2")...)
	if state := mustHandshake(t, enable(t, StandardSSLContextService, stores...), older); state.Version != tls.VersionTLS12 {
		t.Errorf("version %x", state.Version)
	}
}

func TestTrustAloneCannotServe(t *testing.T) {
	if _, err := enable(t, StandardSSLContextService, trustStore("trust.jks", "JKS")...).ServerConfig(); err == nil || !strings.Contains(err.Error(), "no private key") {
		t.Error(err)
	}
}

func TestBadStores(t *testing.T) {
	for _, test := range []struct {
		want       string
		properties []string
	}{
		{"a key store, a trust store or both", nil},
		{"together", []string{"Keystore Filename", fixture("key.p12")}},
		{"together", []string{"Truststore Type", "JKS"}},
		{"does not exist", keyStore("missing", "JKS")},
		{"the password is wrong", keyStore("key.p12", "PKCS12", "Keystore Password", "guess")},
		{"none is set", trustStore("trust.jks", "JKS", "Truststore Password", "")},
		{"the password is wrong", trustStore("trust.jks", "JKS", "Truststore Password", "guess")},
		{"the key password is wrong", keyStore("key.jks", "JKS")},
		{"the key password is wrong", keyStore("key.p12", "PKCS12", "Key Password", "guess")},
		{"no private key", keyStore("trust.p12", "PKCS12")},
		{"no private key", keyStore("trust.jks", "JKS")},
		{"it is a PEM file", trustStore("ca.pem", "JKS")},
		{"neither a JKS nor a PKCS12", trustStore("make.sh", "JKS")},
		{"not supported: BCFKS", keyStore("key.p12", "BCFKS")},
		{"not supported: TLSv1.1", keyStore("key.p12", "PKCS12", "TLS Protocol", "TLSv1.1")},
	} {
		wantProblem(t, test.want, StandardSSLContextService, test.properties...)
	}
}

func TestStoreThatIsCutShort(t *testing.T) {
	for _, name := range []string{"trust.jks", "trust.p12"} {
		whole, path := fixtureText(t, name), filepath.Join(t.TempDir(), name)
		for length := 0; length < len(whole); length += 37 {
			if err := os.WriteFile(path, []byte(whole[:length]), 0o600); err != nil {
				t.Fatal(err)
			}
			if _, err := openStore(path, "storepass"); err == nil {
				t.Errorf("opened %d bytes of %s", length, name)
			}
		}
	}
}
