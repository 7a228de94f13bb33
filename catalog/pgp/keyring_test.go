package pgp

import (
	"io"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"golang.org/x/text/encoding/unicode"

	"runnel.example/runnel/component"
)

func TestSearchNeverGuesses(t *testing.T) {
	// Joann's address holds Ann's, and comes first.
	keys := fixture(t, "joann.pub.asc") + fixture(t, "ann.pub.asc") + fixture(t, "ann.pub.asc")
	joann := decrypter(t, fixture(t, "joann.key.asc"))
	through(joann, result(encrypter(t, keys, "ann@example.com"), "a"), "failure").Reason("it needs the private key")
	through(joann, result(encrypter(t, keys, "Joann"), "a"), "success").Content("a")
	through(encrypter(t, keys, "Throwaway"), "a", "failure").Content("a").Reason("matches 2 keys")
	through(encrypter(t, keys, "${missing}", "Passphrase", passphrase), "a", "failure").Reason("must not be empty")
}

func TestExpiredAndRevokedKeys(t *testing.T) {
	expired, revoked := newOwner(t, packet.Config{KeyLifetimeSecs: 3600}), newOwner(t, packet.Config{})
	then := &packet.Config{Time: in2020}
	signedBy := func(owner *openpgp.Entity) string {
		return written(t, func(out io.Writer) (io.WriteCloser, error) {
			return openpgp.Sign(out, owner, &openpgp.FileHints{IsBinary: true}, then)
		}, "a")
	}
	byExpired, byRevoked, beforeRevoking := signedBy(expired), signedBy(revoked), exported(t, revoked)
	sealed := result(encrypter(t, beforeRevoking, "a@"), "a")
	must(t, revoked.RevokeKey(packet.KeyCompromised, "", nil))
	for reason, owner := range map[string]*openpgp.Entity{"has expired": expired, "is revoked": revoked} {
		through(encrypter(t, exported(t, owner), "a@"), "a", "failure").Reason(reason)
		through(signerOf(t, owner), "a", "failure").Reason(reason)
	}
	keys := exported(t, expired) + exported(t, revoked) + beforeRevoking
	through(decrypter(t, keys), sealed, "success").Content("a")
	through(verifierOf(t, keys), byExpired, "success").Content("a")
	through(verifierOf(t, keys), byRevoked, "failure").Reason("is revoked")

	current := exported(t, newOwner(t, packet.Config{}))
	through(decrypter(t, current), result(encrypter(t, keys+current, "a@example.com"), "a"), "success").Content("a")
}

func TestKeysAsPeopleSaveThem(t *testing.T) {
	key := fixture(t, "ann.pub.asc")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(key)
	must(t, err)
	for name, text := range map[string]string{
		"BOM and CRLF":       "\ufeff" + strings.ReplaceAll(key, "\n", "\r\n"),
		"indented":           "Here is my key:\n\n  " + strings.ReplaceAll(key, "\n", "\n  "),
		"UTF-16":             wide,
		"no last line break": strings.TrimSpace(key),
	} {
		if keys, err := readKeys([]byte(text)); len(keys) != 1 {
			t.Errorf("%s: %d keys, %v", name, len(keys), err)
		}
	}
}

func TestUnusableKeyringsAreRefused(t *testing.T) {
	for want, properties := range map[string]map[string]string{
		"set this or":           nil,
		"does not open the key": {"Keyring File": "testdata/ann.key.gpg", "Key Password": "another"},
		"only public keys":      {"Keyring File": "testdata/ann.pub.asc"},
		"with its line breaks":  {"Keyring": strings.ReplaceAll(fixture(t, "joann.key.asc"), "\n", " ")},
		"cannot read its keys":  {"Keyring File": "testdata/to-both.asc"},
	} {
		_, problems := StandardPGPPrivateKeyService.Configure(component.Config{Properties: properties})
		if len(problems) != 1 || !strings.Contains(problems[0].Message, want) {
			t.Errorf("got %v, want %q", problems, want)
		}
	}
}
