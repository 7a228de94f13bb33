//go:build integration

package integration

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/age"
	"runnel.example/runnel/catalog/pgp"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

const throwawayPassphrase = "thröwaway"

// pipedThrough runs a program as a filter.
func pipedThrough(t *testing.T, input, program string, args ...string) string {
	t.Helper()
	var problems bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stdin, command.Stderr = strings.NewReader(input), &problems
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, &problems)
	}
	return string(output)
}

func transformedBy(run *componenttest.Run, content string) string {
	run.Enqueue(content)
	run.Drain()
	run.None("failure")
	return string(run.Next("success").Bytes)
}

func samePlainText(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: %d bytes came back that are not the %d sent", what, len(got), len(want))
	}
}

// plainText is half noise and half text, and spans several chunks of either format.
func plainText() string {
	noise := make([]byte, 100_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	return string(noise) + strings.Repeat("a line\n", 20_000)
}

func TestAgeBothWays(t *testing.T) {
	identity := filepath.Join(t.TempDir(), "identity")
	pipedThrough(t, "", "age-keygen", "-o", identity)
	recipient := strings.TrimSpace(pipedThrough(t, "", "age-keygen", "-y", identity))
	decrypt := componenttest.New(t, age.DecryptContentAge, "Private Key Source", "RESOURCES", "Private Key Identity Resources", identity)
	for encoding, option := range map[string]string{"BINARY": "--encrypt", "ASCII": "--armor"} {
		encrypt := componenttest.New(t, age.EncryptContentAge, "Public Key Recipients", recipient, "File Encoding", encoding)
		for _, content := range []string{"", plainText()} {
			samePlainText(t, "to age", pipedThrough(t, transformedBy(encrypt, content), "age", "--decrypt", "-i", identity), content)
			samePlainText(t, "from age", transformedBy(decrypt, pipedThrough(t, content, "age", option, "-r", recipient)), content)
		}
	}
}

// gnupg is gpg with a home of its own and no network.
type gnupg struct {
	t    *testing.T
	home string
}

func newGnuPG(t *testing.T) gnupg {
	home, err := os.MkdirTemp("", "gpg") //nolint:usetesting // The path of the agent's socket must be short.
	must(t, err)
	must(t, os.WriteFile(filepath.Join(home, "gpg-agent.conf"), []byte("s2k-count 65536\n"), 0o600))
	t.Cleanup(func() {
		must(t, exec.Command("gpgconf", "--homedir", home, "--kill", "gpg-agent").Run()) //nolint:noctx // The test's context has ended.
		_ = os.RemoveAll(home)
	})
	return gnupg{t, home}
}

func (g gnupg) run(input string, args ...string) string {
	g.t.Helper()
	return pipedThrough(g.t, input, "gpg", append([]string{
		"--homedir", g.home, "--batch", "--disable-dirmngr", "--trust-model", "always",
		"--pinentry-mode", "loopback", "--passphrase", throwawayPassphrase, "--s2k-count", "65536",
	}, args...)...)
}

// newKey makes a primary key that only certifies, with a subkey for each use, and returns its fingerprint.
func (g gnupg) newKey(address, signing, encrypting string) string {
	status := strings.Fields(g.run("", "--status-fd", "1", "--quick-gen-key", address, "ed25519", "cert", "never"))
	fingerprint := status[len(status)-1]
	g.run("", "--quick-add-key", fingerprint, signing, "sign", "never")
	g.run("", "--quick-add-key", fingerprint, encrypting, "encr", "never")
	return fingerprint
}

func (g gnupg) withPublic(key string, processor *component.Type, properties ...string) *componenttest.Run {
	return componenttest.New(g.t, processor, properties...).
		Service("Public Key Service", pgp.StandardPGPPublicKeyService, "Keyring", g.run("", "--armor", "--export", key))
}

func (g gnupg) withPrivate(key string, processor *component.Type, properties ...string) *componenttest.Run {
	return componenttest.New(g.t, processor, properties...).Service("Private Key Service", pgp.StandardPGPPrivateKeyService,
		"Keyring", g.run("", "--armor", "--export-secret-subkeys", key), "Key Password", throwawayPassphrase)
}

func TestGnuPGBothWays(t *testing.T) {
	content := plainText()
	for _, c := range []struct{ signing, encrypting, encoding, option string }{
		{"rsa2048", "rsa2048", "BINARY", "--no-armor"},
		{"ed25519", "cv25519", "ASCII", "--armor"},
		{"nistp256/ecdsa", "nistp256", "BINARY", "--throw-keyids"},
		{"dsa2048", "elg1024", "ASCII", "--compress-algo=bzip2"},
	} {
		t.Run(c.encrypting, func(t *testing.T) {
			g := newGnuPG(t)
			key := g.newKey("a@example.com", c.signing, c.encrypting)

			sealed := g.run(content, c.option, "--sign", "--encrypt", "--recipient", key)
			samePlainText(t, "decrypted", transformedBy(g.withPrivate(key, pgp.DecryptContentPGP), sealed), content)
			packaged := transformedBy(g.withPrivate(key, pgp.DecryptContentPGP, "Decryption Strategy", "PACKAGED"), sealed)
			samePlainText(t, "verified", transformedBy(g.withPublic(key, pgp.VerifyContentPGP), packaged), content)

			signed := transformedBy(g.withPrivate(key, pgp.SignContentPGP, "Private Key ID", key, "File Encoding", c.encoding), content)
			encrypt := g.withPublic(key, pgp.EncryptContentPGP, "Public Key Search", "a@example.com", "File Encoding", c.encoding)
			status := filepath.Join(g.home, "status")
			samePlainText(t, "to gpg", g.run(transformedBy(encrypt, signed), "--status-file", status, "--decrypt"), content)
			if said, err := os.ReadFile(status); !bytes.Contains(said, []byte("GOODSIG")) {
				t.Errorf("gpg found no good signature: %s %v", said, err)
			}
			samePlainText(t, "empty, to gpg", g.run(transformedBy(encrypt, ""), "--decrypt"), "")

			detach := g.withPrivate(key, pgp.SignContentPGP, "Private Key ID", key, "File Encoding", c.encoding, "Signing Strategy", "DETACHED")
			signature := filepath.Join(g.home, "signature")
			must(t, os.WriteFile(signature, []byte(transformedBy(detach, content)), 0o600))
			g.run(content, "--verify", signature, "-")
		})
	}
}

func TestGnuPGPassphrases(t *testing.T) {
	g, content := newGnuPG(t), plainText()
	decrypt := componenttest.New(t, pgp.DecryptContentPGP, "Passphrase", throwawayPassphrase)
	for _, cipher := range []string{"AES128", "AES192", "AES256", "CAST5", "3DES"} {
		samePlainText(t, cipher, transformedBy(decrypt, g.run(content, "--symmetric", "--cipher-algo", cipher)), content)
	}
	for _, cipher := range []string{"AES_128", "AES_192", "AES_256"} {
		encrypt := componenttest.New(t, pgp.EncryptContentPGP, "Passphrase", throwawayPassphrase, "Symmetric-Key Algorithm", cipher)
		samePlainText(t, cipher, g.run(transformedBy(encrypt, content), "--decrypt"), content)
	}
	decrypt.Enqueue(g.run("a", "--symmetric", "--cipher-algo", "TWOFISH"))
	decrypt.Drain()
	decrypt.Next("failure").Reason("cipher")
}

func TestGnuPGSignatures(t *testing.T) {
	g := newGnuPG(t)
	known, other := g.newKey("known@example.com", "ed25519", "cv25519"), g.newKey("other@example.com", "ed25519", "cv25519")
	verify := g.withPublic(known, pgp.VerifyContentPGP)
	samePlainText(t, "first of two", transformedBy(verify, g.run("a", "--sign", "-u", known, "-u", other)), "a")
	samePlainText(t, "second of two", transformedBy(verify, g.run("a", "--sign", "-u", other, "-u", known)), "a")
	samePlainText(t, "text", transformedBy(verify, g.run("a\nb\n", "--sign", "--textmode", "-u", known)), "a\r\nb\r\n")
	for option, reason := range map[string]string{"--detach-sign": "detached", "--clearsign": "PGP SIGNED MESSAGE"} {
		verify.Enqueue(g.run("a", option, "-u", known))
		verify.Drain()
		verify.Next("failure").Reason(reason)
	}
}
