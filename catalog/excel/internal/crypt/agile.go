package crypt

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"hash"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/internal/xmltext"
)

// maxRounds is ten times what Excel uses.
const maxRounds = 1_000_000

var hashes = map[string]func() hash.Hash{"MD5": md5.New, "SHA1": sha1.New, "SHA256": sha256.New, "SHA384": sha512.New384, "SHA512": sha512.New}

// The format's constants, from which the keys for the three enciphered values are derived.
const (
	forVerifier     = "\xfe\xa7\xd2\x76\x3b\x4b\x9e\x79"
	forVerifierHash = "\xd7\xaa\x0f\x6d\x30\x61\x34\x4e"
	forKey          = "\x14\x6e\x0b\xe7\xab\xac\xd0\xd6"
)

// suite is an element that names a cipher and a hash.
type suite struct {
	attrs    map[string]string
	hash     hash.Hash
	salt     []byte
	keyBytes int
}

// agile is the encryption of Excel 2010 and later.
func agile(description []byte, password string) (decipher, error) {
	document, err := xmltext.Parse(bytes.NewReader(bytes.TrimRight(description, "\x00")), int64(len(description)))
	if err != nil {
		return nil, errDamaged
	}
	data, err := findSuite(document, "keyData", "saltValue")
	if err != nil {
		return nil, err
	}
	lock, err := findSuite(document, "encryptedKey", "spinCount") // a certificate's has no count
	if err != nil {
		return nil, err
	}
	key, err := lock.unlock(password)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(fitted(key, data.keyBytes))
	if err != nil {
		return nil, errDamaged
	}
	return func(segment []byte, index int64) {
		iv := fitted(digest(data.hash, data.salt, counter(index)), aes.BlockSize)
		cipher.NewCBCDecrypter(block, iv).CryptBlocks(segment, segment)
	}, nil
}

func findSuite(n *xmltext.Node, element, with string) (*suite, error) {
	attrs := find(n, element, with)
	makeHash := hashes[strings.ReplaceAll(attrs["hashAlgorithm"], "-", "")]
	bits := attrs["keyBits"]
	if makeHash == nil || attrs["cipherAlgorithm"] != "AES" || attrs["cipherChaining"] != "ChainingModeCBC" || bits != "128" && bits != "192" && bits != "256" {
		return nil, errMethod
	}
	salt, err := base64.StdEncoding.DecodeString(attrs["saltValue"])
	if err != nil {
		return nil, errDamaged
	}
	size, _ := strconv.Atoi(bits)
	return &suite{attrs, makeHash(), salt, size / 8}, nil
}

// find returns the attributes of the first element that has a name and an attribute.
func find(n *xmltext.Node, element, with string) map[string]string {
	if n.Name.Local == element {
		attrs := map[string]string{}
		for _, a := range n.Attrs {
			attrs[a.Local] = a.Value
		}
		if attrs[with] != "" {
			return attrs
		}
	}
	for _, child := range n.Children {
		if attrs := find(child, element, with); attrs != nil {
			return attrs
		}
	}
	return nil
}

// unlock returns the key of the content.
func (s *suite) unlock(password string) ([]byte, error) {
	rounds, err := strconv.Atoi(s.attrs["spinCount"])
	if err != nil || rounds > maxRounds {
		return nil, fmt.Errorf("the password is to be hashed more than the limit of %d times", maxRounds)
	}
	base := stretch(s.hash, s.salt, password, rounds)
	open := func(attr, purpose string) []byte {
		b, undecoded := base64.StdEncoding.DecodeString(s.attrs[attr])
		if undecoded != nil || len(b) == 0 || len(b)%aes.BlockSize != 0 {
			err = errDamaged
			return nil
		}
		block, _ := aes.NewCipher(fitted(digest(s.hash, base, []byte(purpose)), s.keyBytes)) // the size has been checked
		cipher.NewCBCDecrypter(block, fitted(s.salt, aes.BlockSize)).CryptBlocks(b, b)
		return b
	}
	verifier, sum, key := open("encryptedVerifierHashInput", forVerifier), open("encryptedVerifierHashValue", forVerifierHash), open("encryptedKeyValue", forKey)
	if err == nil && !bytes.HasPrefix(sum, digest(s.hash, verifier[:min(len(verifier), len(s.salt))])) {
		err = ErrPassword
	}
	return key, err
}

// fitted cuts or pads bytes to a size.
func fitted(b []byte, size int) []byte {
	out := bytes.Repeat([]byte{0x36}, size)
	copy(out, b)
	return out
}
