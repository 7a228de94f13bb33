package pgp

import (
	"bufio"
	"bytes"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"runnel.example/runnel/component/componenttest"
)

// headSize covers the version, the cipher, the mode, the hash, the salt and the count.
const headSize = 13

func passphrasePacketOf(t *testing.T, message []byte) passphrasePacket {
	e, err := readEnvelope(bufio.NewReader(bytes.NewReader(message)))
	must(t, err)
	return e.passphrases[0]
}

func TestOneStrongKeyWrapsFreshSessionKeys(t *testing.T) {
	run := componenttest.New(t, EncryptContentPGP, "Passphrase", passphrase)
	next := func() passphrasePacket { return passphrasePacketOf(t, through(run, "a", "success").Bytes) }
	first, second := next(), next()
	if head := string(first.body[:headSize]); !strings.HasPrefix(head, "\x04\x09\x03\x08") || !strings.HasSuffix(head, "\xff") {
		t.Errorf("%x is not AES-256 with SHA-256 at the highest count", head)
	}
	if !bytes.Equal(first.body[:headSize], second.body[:headSize]) || bytes.Equal(first.body, second.body) {
		t.Errorf("%x and %x must have one salt and two session keys", first.body, second.body)
	}
	run.Restart()
	if bytes.Equal(first.body[:headSize], next().body[:headSize]) {
		t.Error("the salt outlived a restart")
	}

	keys := newPassphraseKeys(passphrase)
	_, _, err := keys.unwrap(first)
	must(t, err)
	keys.passphrase = nil // only the kept key can open the second
	got, _, err := keys.unwrap(second)
	must(t, err)
	want, _, err := second.Decrypt([]byte(passphrase))
	must(t, err)
	if !bytes.Equal(got, want) {
		t.Error("the library finds another session key")
	}
}

func TestShortKeysShareNoSalt(t *testing.T) {
	run := componenttest.New(t, EncryptContentPGP, "Passphrase", passphrase, "Symmetric-Key Algorithm", "AES_128")
	head := func() []byte { return passphrasePacketOf(t, through(run, "a", "success").Bytes).body[:headSize] }
	if first, second := head(), head(); bytes.Equal(first, second) {
		t.Errorf("two messages have the salt in %x", first)
	}
}

func TestRecipientsShareNoSalt(t *testing.T) {
	owners := fixture(t, "ann.pub.asc") + exported(t, newOwner(t, packet.Config{}))
	run := encrypter(t, owners, "${to}", "Passphrase", passphrase)
	headFor := func(to string) string {
		run.Enqueue("a", "to", to)
		run.Drain()
		return string(passphrasePacketOf(t, run.Next("success").Bytes).body[:headSize])
	}
	if first := headFor("ann@example.com"); first == headFor("a@example.com") || first != headFor("ann@example.com") {
		t.Error("each recipient must have one salt of its own")
	}
}
