package ssl

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func pemFiles(name string, more ...string) []string {
	return append([]string{
		"Private Key Source", "FILES", "Private Key Location", fixture(name + "-key.pem"),
		"Certificate Chain Location", fixture(name + ".pem"), "Certificate Authorities", fixture("ca.pem"),
	}, more...)
}

func TestPEMKeysOfEachKind(t *testing.T) {
	for _, name := range []string{"rsa", "ec", "ed25519"} {
		files := enable(t, PEMEncodedSSLContextProvider, pemFiles(name)...)
		text := enable(t, PEMEncodedSSLContextProvider, "Private Key", fixtureText(t, name+"-key.pem"),
			"Certificate Chain", fixtureText(t, name+".pem")+fixtureText(t, "ca.pem"), "Certificate Authorities", fixtureText(t, "ca.pem"))
		if chain := mustHandshake(t, files, text).PeerCertificates; len(chain) != 2 || chain[0].Subject.CommonName != name {
			t.Errorf("%s: got a chain of %d", name, len(chain))
		}
	}
}

func TestPEMAsPeopleSaveIt(t *testing.T) {
	key, certificate := fixtureText(t, "rsa-key.pem"), fixtureText(t, "rsa.pem")
	peer := enable(t, PEMEncodedSSLContextProvider, pemFiles("ec")...)
	for name, text := range map[string]string{
		"byte order marks": "\ufeff" + certificate + "\ufeff" + key,
		"CRLF":             strings.ReplaceAll(certificate+key, "\n", "\r\n"),
		"UTF-16":           "\xff\xfe" + strings.Join(strings.Split(certificate+key, ""), "\x00") + "\x00",
		"indented":         strings.ReplaceAll("\n"+key+certificate, "\n", "\n    "),
		"with remarks":     "Bag Attributes\n  friendlyName: key\n" + key + "\nsubject=CN = rsa\n" + strings.TrimSpace(certificate),
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "both.pem")
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			mustHandshake(t, peer, enable(t, PEMEncodedSSLContextProvider, pemFiles("rsa", "Private Key Location", path, "Certificate Chain Location", path)...))
		})
	}
}

func TestSystemAuthoritiesDoNotKnowOurs(t *testing.T) {
	client := enable(t, PEMEncodedSSLContextProvider, pemFiles("ec", "Certificate Authorities Source", "SYSTEM")...)
	if _, err := handshake(t, client, enable(t, PEMEncodedSSLContextProvider, pemFiles("rsa")...)); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Error(err)
	}
}

func TestBadPEM(t *testing.T) {
	ca := fixtureText(t, "ca.pem")
	for want, change := range map[string][]string{
		"does not match":               {"Private Key Location", fixture("rsa-key.pem")},
		"the key is encrypted":         {"Private Key Location", fixture("encrypted-key.pem")},
		`failed to find "CERTIFICATE"`: {"Certificate Chain Location", fixture("ec-key.pem")},
		"no such file":                 {"Certificate Authorities", fixture("missing")},
		"no certificate in it":         {"Certificate Authorities", fixture("ec-key.pem")},
		"1 of its 2 certificates":      {"Certificate Authorities", ca + ca[:200]},
		"on one line":                  {"Certificate Authorities", strings.ReplaceAll(ca, "\n", " ")},
	} {
		wantProblem(t, want, PEMEncodedSSLContextProvider, pemFiles("ec", change...)...)
	}
}
