package age

import (
	"testing"

	"runnel.example/runnel/catalog/internal/sealtest"
	"runnel.example/runnel/component/componenttest"
	_ "runnel.example/runnel/internal/rapidseed"
)

func TestOnlyTheContentComesBack(t *testing.T) {
	identity := newIdentity(t)
	for encoding, slack := range map[string]sealtest.Slack{"BINARY": sealtest.NoSlack, "ASCII": sealtest.SomeSlack} {
		t.Run(encoding, func(t *testing.T) {
			sealtest.Check(t,
				componenttest.New(t, EncryptContentAge, "Public Key Recipients", identity.Recipient().String(), "File Encoding", encoding),
				componenttest.New(t, DecryptContentAge, "Private Key Identities", identity.String()), slack)
		})
	}
}
