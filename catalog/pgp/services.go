package pgp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/ProtonMail/go-crypto/openpgp"

	"runnel.example/runnel/component"
)

// StandardPGPPublicKeyService provides the keys to encrypt to and to verify with.
var StandardPGPPublicKeyService = component.Service("org.apache.nifi.pgp.service.standard.StandardPGPPublicKeyService",
	"Provides OpenPGP public keys, from a file or from text.", declarePublicKeys).In(serviceArtifact)

// StandardPGPPrivateKeyService provides the keys to decrypt and to sign with.
var StandardPGPPrivateKeyService = component.Service("org.apache.nifi.pgp.service.standard.StandardPGPPrivateKeyService",
	"Provides OpenPGP private keys, from a file or from text.", declarePrivateKeys).In(serviceArtifact)

// Two types, so that neither service is taken for the other.
type (
	publicKeys  struct{ keyring }
	privateKeys struct{ keyring }
)

const (
	publicAPI  = "org.apache.nifi.pgp.service.api.PGPPublicKeyService"
	privateAPI = "org.apache.nifi.pgp.service.api.PGPPrivateKeyService"

	keyringDetails = " Several exports may follow one another, and the keys of both properties are used. " +
		"The file is read when the service is enabled, and may have 64 MB. No key server is asked.\n\nTested with RSA, DSA, ElGamal, NIST and Curve25519 keys from GnuPG 2.2."
	maxKeyring = 64 << 20
)

var (
	publicService  = component.ServiceOf[*publicKeys](publicAPI)
	privateService = component.ServiceOf[*privateKeys](privateAPI)
)

func declarePublicKeys(s *component.Spec) *publicKeys {
	keys := new(publicKeys)
	declareKeyring(s, &keys.keyring, func() error { return nil })
	s.Provides(publicAPI)
	s.Details("Give it what `gpg --export` writes. Every key in it is trusted." + keyringDetails)
	return keys
}

func declarePrivateKeys(s *component.Spec) *privateKeys {
	keys := new(privateKeys)
	var password *component.Property[string]
	text := declareKeyring(s, &keys.keyring, func() error {
		for _, entity := range keys.entities {
			if entity.DecryptPrivateKeys([]byte(password.Get())) != nil {
				return password.Invalidf("does not open the key %s", formatID(entity.PrimaryKey.KeyId))
			}
		}
		if !slices.ContainsFunc(keys.all(), hasSecret) {
			return errors.New("the keyring has only public keys; export it with gpg --export-secret-keys")
		}
		return nil
	})
	text.Sensitive()
	password = component.Prop(s, "Key Password", component.NonEmpty, "Opens every key that is protected.").Optional().Sensitive().Formerly("key-password")
	s.Provides(privateAPI)
	s.Details("Give it what `gpg --export-secret-keys` or `--export-secret-subkeys` writes." + keyringDetails)
	return keys
}

// declareKeyring fills ring and calls open in validation, so that a wrong password is known
// before any data moves, and again at the start, when the file may have been renewed.
func declareKeyring(s *component.Spec, ring *keyring, open func() error) (text *component.Property[string]) {
	file := component.Prop(s, "Keyring File", component.File, "A file of keys, binary or in ASCII armor.").Optional().Environment().Formerly("keyring-file")
	text = component.Prop(s, "Keyring", component.NonEmpty, "Keys in ASCII armor.").Optional().Formerly("keyring")
	s.Tags("gpg", "key", "openpgp", "pgp")
	load := func() error {
		*ring = keyring{}
		if !file.IsSet() && !text.IsSet() {
			return text.Invalidf("set this or %s", file.Name())
		}
		if file.IsSet() {
			entities, err := readKeyFile(file.Get())
			if err != nil {
				return file.Invalidf("%v", err)
			}
			ring.add(entities)
		}
		if text.IsSet() {
			entities, err := readKeys([]byte(text.Get()))
			if err != nil {
				return text.Invalidf("%v", err)
			}
			ring.add(entities)
		}
		return open()
	}
	s.Validate(load)
	s.OnStart(func(context.Context) error { return load() })
	return text
}

func readKeyFile(path string) (openpgp.EntityList, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxKeyring {
		return nil, fmt.Errorf("it is larger than %d MB", maxKeyring>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return readKeys(data)
}
