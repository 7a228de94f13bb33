package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MinKeyLength is the fewest characters of a key. Keys are not stretched, so they must be random.
const MinKeyLength = 26

// Keys encrypt values for storage. The first one seals, and any of them opens.
type Keys struct{ ciphers []cipher.AEAD }

// NewKey returns a random key.
func NewKey() string { return rand.Text() + rand.Text() }

// ParseKeys reads one key from each line that is not empty.
func ParseKeys(text string) (*Keys, error) {
	k := &Keys{}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if len(line) < MinKeyLength {
			return nil, fmt.Errorf("key %d has %d characters, and needs at least %d random ones", len(k.ciphers)+1, len(line), MinKeyLength)
		}
		aead, err := newCipher(line)
		if err != nil {
			return nil, err
		}
		k.ciphers = append(k.ciphers, aead)
	}
	if len(k.ciphers) == 0 {
		return nil, errors.New("it holds no key")
	}
	return k, nil
}

func newCipher(key string) (cipher.AEAD, error) {
	derived, err := hkdf.Key(sha256.New, []byte(key), nil, "runnel sensitive values 1", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// Seal encrypts a value that is set.
func (k *Keys) Seal(v Value) []byte {
	if v.Locked() {
		return *v.locked
	}
	return k.ciphers[0].Seal(nil, nil, []byte(v.Reveal()), nil)
}

// Open is the inverse of Seal. If no key fits, the value is [Value.Locked].
func (k *Keys) Open(sealed []byte) Value {
	for _, aead := range k.ciphers {
		if text, err := aead.Open(nil, nil, sealed, nil); err == nil {
			return New(string(text))
		}
	}
	return Value{locked: new(slices.Clone(sealed))}
}
