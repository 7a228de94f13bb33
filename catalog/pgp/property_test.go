package pgp

import (
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"runnel.example/runnel/catalog/internal/sealtest"
	"runnel.example/runnel/component/componenttest"
	_ "runnel.example/runnel/internal/rapidseed"
)

func TestOnlyTheContentComesBack(t *testing.T) {
	owner := newOwner(t, packet.Config{})
	keys := exported(t, owner)
	for _, encoding := range []string{"BINARY", "ASCII"} {
		t.Run("encrypted "+encoding, func(t *testing.T) {
			sealtest.Check(t, encrypter(t, keys, "a@example", "File Encoding", encoding), decrypter(t, keys), sealtest.SomeSlack)
		})
	}
	t.Run("signed", func(t *testing.T) {
		sealtest.Check(t, signerOf(t, owner), verifierOf(t, keys), sealtest.SomeSlack)
	})
	t.Run("passphrase", func(t *testing.T) {
		// Each change to the salt costs a derivation, which a long passphrase makes quicker.
		long := strings.Repeat(passphrase, 100)
		sealtest.Check(t, componenttest.New(t, EncryptContentPGP, "Passphrase", long),
			componenttest.New(t, DecryptContentPGP, "Passphrase", long), sealtest.SomeSlack)
	})
}
