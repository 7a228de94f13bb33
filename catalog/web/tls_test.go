package web

import (
	"crypto/tls"
	"crypto/x509"
	"os"
	"testing"

	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/catalog/ssl"
	"runnel.example/runnel/component/componenttest"
)

// The certificates are for 127.0.0.1, from one authority, and named rsa, ec and ed25519.
const keys = "../ssl/testdata/keys/"

func withTLS(run *componenttest.Run, more ...string) *componenttest.Run {
	return run.Service("SSL Context Service", ssl.PEMEncodedSSLContextProvider, append([]string{
		"Private Key Source", "FILES", "Private Key Location", keys + "ec-key.pem",
		"Certificate Chain Location", keys + "ec.pem", "Certificate Authorities", keys + "ca.pem",
	}, more...)...)
}

// peerTLS trusts the authority, and has the key of that name unless it is empty.
func peerTLS(t *testing.T, name string) *tls.Config {
	t.Helper()
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM(must(os.ReadFile(keys + "ca.pem")))
	config := &tls.Config{RootCAs: pool, ClientCAs: pool}
	if name != "" {
		config.Certificates = []tls.Certificate{must(tls.LoadX509KeyPair(keys+name+".pem", keys+name+"-key.pem"))}
	}
	return config
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestListenVerifiesClientsOnlyAgainstChosenAuthorities(t *testing.T) {
	for auth, valid := range map[string]bool{listen.AuthRequired: false, listen.AuthWant: false, listen.AuthAuto: true, listen.AuthNone: true} {
		listener := func() *componenttest.Run { return newListener(t, ListenHTTP, "Client Authentication", auth) }
		run := listener().Service("SSL Context Service", ssl.StandardSSLContextService,
			"Keystore Filename", keys+"key.p12", "Keystore Password", "storepass", "Keystore Type", "PKCS12")
		if !valid {
			run.Invalid("public authority")
		} else if problems := run.Problems(); len(problems) > 0 {
			t.Errorf("%s: %v", auth, problems)
		}
		if problems := withTLS(listener(), "Certificate Authorities Source", "SYSTEM").Problems(); len(problems) > 0 {
			t.Errorf("%s with the system's authorities: %v", auth, problems)
		}
	}
}
