package pgp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strconv"
	"sync"

	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"runnel.example/runnel/catalog/internal/codec"
	"runnel.example/runnel/catalog/internal/pump"
	"runnel.example/runnel/component"
)

// DecryptContentPGP decrypts OpenPGP messages.
var DecryptContentPGP = component.Transform("org.apache.nifi.processors.pgp.DecryptContentPGP",
	"Decrypts an OpenPGP message, binary or in ASCII armor, with a private key or a passphrase.", func(s *component.Spec) component.TransformFunc {
		return declareDecrypt(s, codec.MaxExpansion)
	}).In(artifact)

const decryptDetails = `Nothing is passed on until the whole message has proved intact. One without integrity protection goes to failure, because anyone could have changed it.

Decrypting does not show who sent a message. To require a signature, choose PACKAGED and follow with VerifyContentPGP, as ` + "`examples/decrypt-partner-files`" + ` does.

The data comes out byte for byte as the message holds it. ` + "`gpg --textmode`" + ` stores lines with CRLF, so they keep it, as in NiFi; follow with ReplaceText to get LF.

The cipher may be AES, CAST5 or triple DES. Keys that have expired or are revoked still decrypt. A message may have 1,000 recipients and 8 passphrases, and Argon2 may ask for 2 GB.

The last 1,024 keys that were stretched from the passphrase are kept in memory, so messages from one run of EncryptContentPGP pay for that once. GnuPG takes a new salt for each message, and each pays again.` + limits + testedWith

func declareDecrypt(s *component.Spec, bound codec.Expansion) component.TransformFunc {
	strategy := component.Prop(s, "Decryption Strategy", component.Choices(
		component.Choice{Value: "DECRYPTED", Doc: "The data itself. Signatures are dropped unchecked."},
		component.Choice{Value: "PACKAGED", Doc: "The message inside, with its signatures, for VerifyContentPGP."},
	), "What the content becomes.").Default("DECRYPTED").Formerly("decryption-strategy")
	passphrase := component.Prop(s, "Passphrase", component.NonEmpty, "For messages that were encrypted with one.").Optional().Sensitive().Formerly("passphrase")
	keys := component.Prop(s, "Private Key Service", privateService, "For messages that were encrypted to a public key.").Optional().Formerly("private-key-service")
	success := s.Relationship("success", "Decrypted FlowFiles.")
	s.Failure("failure", "FlowFiles that are for another key, damaged, unprotected or not encrypted, unchanged.")
	declareLiteralAttributes(s)
	declareCipherAttributes(s)
	s.Tags("decryption", "encryption", "gpg", "openpgp", "pgp")
	s.Details(decryptDetails)
	s.Validate(func() error {
		if !keys.IsSet() && !passphrase.IsSet() {
			return passphrase.Invalidf("set this or %s", keys.Name())
		}
		return nil
	})

	derived := sync.OnceValue(func() *passphraseKeys { return newPassphraseKeys(passphrase.Get()) })
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		limit := bound.Limit(f.Size())
		read := func(plain io.Reader) error {
			if strategy.Get() == "PACKAGED" {
				return pump.Copy(ctx, f.Write(), plain)
			}
			m := message{limit: limit, open: func() (io.Writer, error) { return f.Write(), nil }}
			if err := buffered(plain, func(in *bufio.Reader) error { return m.read(ctx, in) }); err != nil {
				return err
			}
			m.describe(f.Set)
			return nil
		}
		cipher, err := decrypt(ctx, f.Open(), secrets{keys.Get(), derived()}, read)
		if err != nil {
			return nil, err
		}
		describeCipher(f, cipher)
		return success, nil
	}
}

// decrypt gives the inside of a message to read, and fails afterwards if that was not intact.
// A wrong passphrase shows only then, so read may be called again for the message's next one.
func decrypt(ctx context.Context, content io.ReadSeeker, with secrets, read func(io.Reader) error) (cipher packet.CipherFunction, err error) {
	for tried := 0; ; {
		var more bool
		err = unarmored(content, func(in *bufio.Reader) error {
			e, err := readEnvelope(in)
			if err != nil {
				return err
			}
			key, err := e.sessionKey(with, &tried)
			if err != nil {
				return err
			}
			cipher, more = key.cipher, key.guessed && tried < len(e.passphrases)
			if err := e.open(ctx, key, read); err != nil {
				return err
			}
			if p, err := nextPacket(in); p != nil || err != nil {
				return errFollowed
			}
			return nil
		})
		if !more || !errors.Is(err, errPassphrase) {
			return cipher, err
		}
		if _, err := content.Seek(0, io.SeekStart); err != nil {
			return 0, err
		}
	}
}

func declareCipherAttributes(s *component.Spec) {
	s.Writes(cipherAttr, "The family of the cipher, such as AES.")
	s.Writes(cipherIDAttr, "OpenPGP's number for the cipher.")
}

func describeCipher(f component.FlowFile, cipher packet.CipherFunction) {
	name := "AES"
	switch cipher {
	case packet.Cipher3DES:
		name = "DESEDE"
	case packet.CipherCAST5:
		name = "CAST5"
	}
	f.Set(cipherAttr, name)
	f.Set(cipherIDAttr, strconv.Itoa(int(cipher)))
}
