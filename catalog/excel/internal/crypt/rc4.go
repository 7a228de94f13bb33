package crypt

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"crypto/rc4"
	"crypto/sha1"
	"crypto/subtle"
	"hash"
	"slices"
)

// Keystream deciphers the records of an XLS workbook.
type Keystream struct {
	key func(block int64) []byte
	// pad is the keystream of one block, each of which has a key of its own.
	pad   [1024]byte
	block int64
}

// NewKeystream takes the content of the workbook's FilePass record.
func NewKeystream(filePass []byte, password string) (*Keystream, error) {
	const shortKey = 5
	if len(filePass) < 6 || le.Uint16(filePass) != 1 {
		return nil, errMethod // the XOR obfuscation of Excel 95
	}
	k, info := &Keystream{block: -1}, filePass[2:]
	var h hash.Hash
	var check []byte
	if le.Uint16(info) == 1 {
		if len(info) < 52 {
			return nil, errDamaged
		}
		h, check = md5.New(), slices.Clone(info[20:52])
		salted := slices.Concat(digest(h, passwordBytes(password))[:shortKey], info[4:20])
		base := digest(h, bytes.Repeat(salted, 16))[:shortKey]
		k.key = func(block int64) []byte { return digest(h, base, counter(block)) }
	} else {
		c, err := parseCryptoAPI(info, sha1.Size)
		if err != nil {
			return nil, err
		}
		size := cmp.Or(c.keyBytes, shortKey)
		if size > 16 {
			return nil, errMethod
		}
		h, check = sha1.New(), c.check
		base := digest(h, c.salt, passwordBytes(password))
		k.key = func(block int64) []byte {
			key := digest(h, base, counter(block))[:size]
			if size == shortKey {
				key = append(key, make([]byte, 16-shortKey)...)
			}
			return key
		}
	}
	if k.Decipher(check, 0); !bytes.Equal(digest(h, check[:verifierBytes]), check[verifierBytes:]) {
		return nil, ErrPassword
	}
	return k, nil
}

// Decipher changes bytes that are at an offset of the workbook's stream.
func (k *Keystream) Decipher(b []byte, offset int64) {
	const size = int64(len(k.pad))
	for len(b) > 0 {
		if block := offset / size; block != k.block {
			c, _ := rc4.NewCipher(k.key(block)) // the key's length has been checked
			clear(k.pad[:])
			c.XORKeyStream(k.pad[:], k.pad[:])
			k.block = block
		}
		n := subtle.XORBytes(b, b, k.pad[offset%size:])
		b, offset = b[n:], offset+int64(n)
	}
}
