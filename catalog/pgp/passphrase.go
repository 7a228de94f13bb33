package pgp

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"io"
	"slices"

	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/ProtonMail/go-crypto/openpgp/s2k"

	"runnel.example/runnel/record/lru"
)

// The library derives a key from the passphrase for each message, which at a safe count takes
// about a tenth of a second. So version 4 passphrase packets (RFC 9580, 5.3.1) with AES are
// written and opened here, with keys that are kept.
const (
	passphraseVersion = 4
	sha256ID          = 8
	saltSize          = 8
	// highestCount stands for 65,011,712 bytes.
	highestCount = 0xff
	keptKeys     = 1024
)

// wrappingKey is a key from a passphrase, which encrypts session keys.
type wrappingKey struct {
	// head is how a packet names the key: the version, the cipher, and the salt with its count.
	head  []byte
	block cipher.Block
}

// passphraseKeys is a passphrase, and the keys that were last derived from it.
type passphraseKeys struct {
	passphrase []byte
	derived    *lru.Cache[string, wrappingKey]
}

// newPassphraseKeys returns nil for no passphrase.
func newPassphraseKeys(passphrase string) *passphraseKeys {
	if passphrase == "" {
		return nil
	}
	return &passphraseKeys{[]byte(passphrase), lru.New[string, wrappingKey](keptKeys)}
}

// key returns the key kept under a name, or derives the one that newHead names.
func (k *passphraseKeys) key(name string, newHead func() []byte) (wrappingKey, error) {
	if key, found := k.derived.Get(name); found {
		return key, nil
	}
	head := newHead()
	stretch, err := s2k.Parse(bytes.NewReader(head[2:]))
	if err != nil {
		return wrappingKey{}, err
	}
	secret := make([]byte, packet.CipherFunction(head[1]).KeySize())
	stretch(secret, k.passphrase)
	block, err := aes.NewCipher(secret)
	if err != nil {
		return wrappingKey{}, err
	}
	k.derived.Put(name, wrappingKey{head, block}, len(head))
	return wrappingKey{head, block}, nil
}

// wrap writes the packet that gives the session key to whoever knows the passphrase.
//
// The format has no IV here, so one session key gives away the first 15 bytes of the others
// under the same salt. The holder of a private key learns session keys without knowing the
// passphrase, so each recipient, named by a fingerprint, has a salt of its own.
// Only AES-256 has enough bytes beyond those 15, so with a shorter key every message has one.
func (k *passphraseKeys) wrap(out io.Writer, with packet.CipherFunction, session, recipient []byte) error {
	salt := make([]byte, saltSize)
	rand.Read(salt)
	sharedBy := recipient
	if with != packet.CipherAES256 {
		sharedBy = salt
	}
	key, err := k.key(string(sharedBy), func() []byte {
		return slices.Concat([]byte{passphraseVersion, byte(with), byte(s2k.IteratedSaltedS2K), sha256ID}, salt, []byte{highestCount})
	})
	if err != nil {
		return err
	}
	body := slices.Concat(key.head, []byte{byte(with)}, session)
	wrapped := body[len(key.head):]
	cipher.NewCFBEncrypter(key.block, make([]byte, aes.BlockSize)).XORKeyStream(wrapped, wrapped) //nolint:staticcheck // the format's mode
	return (&packet.OpaquePacket{Tag: tagPassphraseSessionKey, Contents: body}).Serialize(out)
}

// passphrasePacket has its bytes at hand, since the library keeps the salt to itself.
type passphrasePacket struct {
	*packet.SymmetricKeyEncrypted
	body []byte
}

// unwrap returns a packet's session key. A wrong passphrase may give one too.
func (k *passphraseKeys) unwrap(p passphrasePacket) (session []byte, with packet.CipherFunction, err error) {
	if p.Version != passphraseVersion || p.CipherFunc < packet.CipherAES128 || p.CipherFunc > packet.CipherAES256 {
		return p.Decrypt(k.passphrase)
	}
	rest := bytes.NewBuffer(p.body[2:])
	if _, err := s2k.ParseIntoParams(rest); err != nil {
		return nil, 0, err
	}
	if rest.Len() == 0 { // the derived key is the session key, so its salt will not come again
		return p.Decrypt(k.passphrase)
	}
	head := p.body[:len(p.body)-rest.Len()]
	key, err := k.key(string(head), func() []byte { return bytes.Clone(head) })
	if err != nil {
		return nil, 0, err
	}
	plain := make([]byte, rest.Len())
	cipher.NewCFBDecrypter(key.block, make([]byte, aes.BlockSize)).XORKeyStream(plain, rest.Bytes()) //nolint:staticcheck // the format's mode
	if with, session = packet.CipherFunction(plain[0]), plain[1:]; !with.IsSupported() || len(session) != with.KeySize() {
		return nil, 0, errPassphrase
	}
	return session, with, nil
}
