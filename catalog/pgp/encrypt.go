package pgp

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"runnel.example/runnel/catalog/internal/codec"
	"runnel.example/runnel/catalog/internal/pump"
	"runnel.example/runnel/component"
)

// EncryptContentPGP encrypts content to a public key, a passphrase or both.
var EncryptContentPGP = component.Transform("org.apache.nifi.processors.pgp.EncryptContentPGP",
	"Encrypts content with OpenPGP, to a public key, a passphrase or both.", declareEncrypt).In(artifact)

const encryptDetails = `The message has integrity protection and no compression. To sign as well, put SignContentPGP first: content that is a whole binary OpenPGP message, or a signed one in armor, is encrypted as that message, so the recipient decrypts and verifies in one step.

A search prefers a whole user ID, name or address to a part of one. If it fits several usable keys, or only ones that are revoked or expired, the FlowFile goes to failure. A primary key stands for its newest encryption subkey.

A passphrase is stretched with SHA-256 over 65,011,712 bytes, the most that the format allows. With AES_256 that is done once after each start, and once for each recipient if there is a public key too. With a shorter key it is done for each message, and takes about 50 ms. Every message has a new session key.

Messages that share a stretched passphrase can be seen to belong together, and whoever is given the session key of one still lacks 136 of the 256 bits of each other's.` + testedWith

var ciphers = map[string]packet.CipherFunction{"AES_128": packet.CipherAES128, "AES_192": packet.CipherAES192, "AES_256": packet.CipherAES256}

func declareEncrypt(s *component.Spec) component.TransformFunc {
	algorithm := component.Prop(s, "Symmetric-Key Algorithm", component.OneOf("AES_128", "AES_192", "AES_256"), "The cipher for the content.").
		Default("AES_256").Formerly("symmetric-key-algorithm")
	out := declareOutput(s)
	passphrase := component.Prop(s, "Passphrase", component.NonEmpty, "Whoever knows it can decrypt.").Optional().Sensitive().Formerly("passphrase")
	keys := component.Prop(s, "Public Key Service", publicService, "Has the recipient's key.").Optional().Formerly("public-key-service")
	search := component.Expr(s, "Public Key Search", component.NonEmpty, "The recipient: a key ID of 16 hexadecimal digits, a fingerprint, or a part of a user ID.").
		Optional().When(keys).Formerly("public-key-search")
	success := s.Relationship("success", "Encrypted FlowFiles.")
	s.Failure("failure", "FlowFiles for which there is no usable key, unchanged.")
	algorithmAttr := s.Writes("pgp.symmetric.key.algorithm", "The cipher, such as AES_256.")
	sizeAttr := s.Writes("pgp.symmetric.key.algorithm.key.size", "The size of its key, in bits.")
	declareCipherAttributes(s)
	s.Tags("encryption", "gpg", "openpgp", "pgp")
	s.Details(encryptDetails)
	s.Validate(func() error {
		switch {
		case !keys.IsSet() && !passphrase.IsSet():
			return passphrase.Invalidf("set this or %s", keys.Name())
		case keys.IsSet() && !search.IsSet():
			return search.Invalidf("is needed with a %s", keys.Name())
		}
		return nil
	})

	derived := sync.OnceValue(func() *passphraseKeys { return newPassphraseKeys(passphrase.Get()) })
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		to := audience{cipher: ciphers[algorithm.Get()], passphrase: derived()}
		if keys.IsSet() {
			text, err := search.Eval(f)
			if err != nil {
				return nil, err
			}
			key, err := keys.Get().recipient(text, time.Now())
			if err != nil {
				return nil, err
			}
			to.key = key.PublicKey
		}
		f.Set(algorithmAttr, algorithm.Get())
		f.Set(sizeAttr, strconv.Itoa(8*to.cipher.KeySize()))
		describeCipher(f, to.cipher)

		packaged, content := isMessage(ctx, f), f.Open()
		return success, out.replace(f, messageType, func(w io.Writer) error {
			plain, err := to.encrypt(w)
			if err != nil {
				return err
			}
			if packaged {
				err = unarmored(content, func(in *bufio.Reader) error { return pump.Copy(ctx, plain, in) })
			} else {
				err = writeLiteral(ctx, plain, content, f.Get("filename"))
			}
			if err != nil {
				return err
			}
			return plain.Close()
		})
	}
}

// audience is who can read a message.
type audience struct {
	cipher     packet.CipherFunction
	key        *packet.PublicKey
	passphrase *passphraseKeys
}

// encrypt begins a message under a new session key.
func (a audience) encrypt(out io.Writer) (io.WriteCloser, error) {
	config := &packet.Config{DefaultCipher: a.cipher}
	session := make([]byte, a.cipher.KeySize())
	rand.Read(session)
	var recipient []byte
	if a.key != nil {
		recipient = a.key.Fingerprint
		if err := packet.SerializeEncryptedKeyAEAD(out, a.key, a.cipher, false, session, config); err != nil {
			return nil, err
		}
	}
	if a.passphrase != nil {
		if err := a.passphrase.wrap(out, a.cipher, session, recipient); err != nil {
			return nil, err
		}
	}
	return packet.SerializeSymmetricallyEncrypted(out, a.cipher, false, packet.CipherSuite{}, session, config)
}

// isMessage reports whether the content is packets already. It reads all of it to be sure:
// many binary files begin like a packet, and passing one on as such would ruin it.
func isMessage(ctx context.Context, f component.FlowFile) bool {
	const firstLine = "-----BEGIN " + messageType
	var start [len(firstLine)]byte
	content := f.Open()
	n, _ := content.ReadAt(start[:], 0) // an error comes again when the content is copied
	armored := bytes.Equal(start[:n], []byte(firstLine))
	tag := tagOf(start[0])
	binary := isPacketStart(start[0]) && start[0] != endlessLiteral && (tag == tagOnePass || tag == tagCompressed || tag == tagLiteral)
	if !armored && !binary {
		return false
	}
	m := message{limit: codec.MaxExpansion.Limit(f.Size()), open: func() (io.Writer, error) { return io.Discard, nil }}
	if unarmored(content, func(in *bufio.Reader) error { return m.read(ctx, in) }) != nil {
		return false
	}
	return bytes.IndexByte([]byte("btum"), m.literal.Format) >= 0 && (binary || len(m.signatures) > 0)
}
