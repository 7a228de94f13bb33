package pgp

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"runnel.example/runnel/catalog/internal/pump"
)

const maxRecipients, maxPassphrases = 1000, 8

// These two never say where the damage is. That would let a sender who sees
// the reasons learn about the plain text of a message by changing it.
var (
	errPassphrase = errors.New("the passphrase is wrong, or the message is damaged or cut short")
	errIntegrity  = errors.New("the message fails its integrity check: it is damaged or cut short")
)

// envelope is an encrypted message, read up to its data.
type envelope struct {
	recipients  []*packet.EncryptedKey
	passphrases []passphrasePacket
	unsupported error
	data        packet.EncryptedDataPacket
}

// secrets are what a processor can open an envelope with. Either may be missing.
type secrets struct {
	keys       *privateKeys
	passphrase *passphraseKeys
}

type sessionKey struct {
	bytes  []byte
	cipher packet.CipherFunction
	// guessed is set if it comes from a passphrase, where a wrong one gives a key too.
	guessed bool
}

func readEnvelope(in *bufio.Reader) (*envelope, error) {
	e := new(envelope)
	for n := 0; n <= maxRecipients+maxPassphrases && len(e.passphrases) <= maxPassphrases; n++ {
		p, err := nextPacket(in)
		if err != nil {
			return nil, err
		}
		switch p := p.(type) {
		case nil:
			return nil, damaged(io.ErrUnexpectedEOF)
		case *packet.EncryptedKey:
			e.recipients = append(e.recipients, p)
		case passphrasePacket:
			e.passphrases = append(e.passphrases, p)
		case *packet.UnsupportedPacket:
			e.unsupported = p.Error
		case *packet.AEADEncrypted:
			e.data = p
			return e, nil
		case *packet.SymmetricallyEncrypted:
			if !p.IntegrityProtected {
				return nil, errors.New("the message has no integrity protection; the sender must turn that on (MDC)")
			}
			e.data = p
			return e, nil
		default:
			return nil, errors.New("the message is not encrypted")
		}
	}
	return nil, fmt.Errorf("the message has more than %d recipients or %d passphrases", maxRecipients, maxPassphrases)
}

// sessionKey tries the private keys, and then the passphrase packets that have not been tried.
func (e *envelope) sessionKey(with secrets, tried *int) (sessionKey, error) {
	var problem error
	if with.keys != nil {
		keys := with.keys.all()
		for _, r := range e.recipients {
			for _, key := range keys {
				hidden := r.KeyId == 0 && r.Algo == key.PublicKey.PubKeyAlgo
				if !hasSecret(key) || !hidden && r.KeyId != key.PublicKey.KeyId {
					continue
				}
				if r.Decrypt(key.PrivateKey, nil) == nil {
					return sessionKey{bytes: r.Key, cipher: cipherFor(r.CipherFunc, r.Key)}, nil
				}
				if !hidden {
					problem = errIntegrity
				}
			}
		}
	}
	for with.passphrase != nil && *tried < len(e.passphrases) {
		p := e.passphrases[*tried]
		*tried++
		if key, cipher, err := with.passphrase.unwrap(p); err == nil {
			return sessionKey{key, cipherFor(cipher, key), true}, nil
		}
		problem = errPassphrase
	}
	return sessionKey{}, cmp.Or(problem, e.missing())
}

// cipherFor fills in what newer session key packets leave out. Those are for AES only.
func cipherFor(stated packet.CipherFunction, key []byte) packet.CipherFunction {
	return cmp.Or(stated, ciphers[fmt.Sprint("AES_", 8*len(key))])
}

func (e *envelope) missing() error {
	var needs []string
	for _, r := range e.recipients[:min(len(e.recipients), 10)] {
		needs = append(needs, "the private key "+formatID(r.KeyId))
	}
	if len(e.passphrases) > 0 {
		needs = append(needs, "a passphrase")
	}
	if e.unsupported != nil {
		needs = append(needs, fmt.Sprintf("what is not supported (%v)", e.unsupported))
	}
	if len(needs) == 0 {
		return errors.New("the message has no session key")
	}
	return fmt.Errorf("there is no key for the message: it needs %s", strings.Join(needs, " or "))
}

// open gives the decrypted packets to read. Its error counts only if they prove intact.
func (e *envelope) open(ctx context.Context, key sessionKey, read func(io.Reader) error) error {
	notIntact := errIntegrity
	if key.guessed {
		notIntact = errPassphrase
	}
	if !key.cipher.IsSupported() {
		return fmt.Errorf("the message uses cipher %d, which is not supported; the sender must use AES", key.cipher)
	}
	decrypted, err := e.data.Decrypt(key.cipher, key.bytes)
	if err != nil {
		return notIntact
	}
	plain := &unforgiving{r: decrypted}
	err = read(plain)
	if pump.Copy(ctx, io.Discard, plain) != nil || decrypted.Close() != nil {
		return cmp.Or(ctx.Err(), notIntact)
	}
	return err
}

// unforgiving repeats its first error, so that a chunk which failed its check cannot be read past.
type unforgiving struct {
	r   io.Reader
	err error
}

func (u *unforgiving) Read(p []byte) (n int, err error) {
	if u.err == nil {
		n, u.err = u.r.Read(p)
	}
	return n, u.err
}
