package ssl

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/des"
	"crypto/pbkdf2"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/x509/pkix"
	"encoding/asn1"
	"errors"
	"hash"
)

// The identifiers and structures are those of RFC 8018.
const (
	oidPBES2  = "1.2.840.113549.1.5.13"
	oidPBKDF2 = "1.2.840.113549.1.5.12"

	maxKeyRounds = 10_000_000
)

var (
	keyHashes = map[string]func() hash.Hash{
		"":                    sha1.New,
		"1.2.840.113549.2.7":  sha1.New,
		"1.2.840.113549.2.8":  sha256.New224,
		"1.2.840.113549.2.9":  sha256.New,
		"1.2.840.113549.2.10": sha512.New384,
		"1.2.840.113549.2.11": sha512.New,
	}
	keyCiphers = map[string]struct {
		keySize int
		new     func(key []byte) (cipher.Block, error)
	}{
		"2.16.840.1.101.3.4.1.2":  {16, aes.NewCipher},
		"2.16.840.1.101.3.4.1.22": {24, aes.NewCipher},
		"2.16.840.1.101.3.4.1.42": {32, aes.NewCipher},
		"1.2.840.113549.3.7":      {24, des.NewTripleDESCipher},
	}

	errKeyScheme  = errors.New("the key's encryption is not supported; convert it with openssl pkcs8 -topk8 -v2 aes256")
	errKeyDamaged = errors.New("the encrypted key is damaged")
)

// decryptPKCS8 opens an EncryptedPrivateKeyInfo, which Go's library cannot.
func decryptPKCS8(der []byte, password string) ([]byte, error) {
	var info struct {
		Scheme pkix.AlgorithmIdentifier
		Data   []byte
	}
	var scheme struct{ Derivation, Cipher pkix.AlgorithmIdentifier }
	var derivation struct {
		Salt    []byte
		Rounds  int
		KeySize int                      `asn1:"optional"`
		Hash    pkix.AlgorithmIdentifier `asn1:"optional"`
	}
	var iv []byte
	if _, err := asn1.Unmarshal(der, &info); err != nil {
		return nil, errKeyDamaged
	}
	if info.Scheme.Algorithm.String() != oidPBES2 || !readParameters(info.Scheme, &scheme) ||
		scheme.Derivation.Algorithm.String() != oidPBKDF2 || !readParameters(scheme.Derivation, &derivation) || !readParameters(scheme.Cipher, &iv) {
		return nil, errKeyScheme
	}
	newHash, chosen := keyHashes[derivation.Hash.Algorithm.String()], keyCiphers[scheme.Cipher.Algorithm.String()]
	if newHash == nil || chosen.new == nil || derivation.Rounds > maxKeyRounds {
		return nil, errKeyScheme
	}
	key, err := pbkdf2.Key(newHash, password, derivation.Salt, derivation.Rounds, chosen.keySize)
	if err != nil {
		return nil, err
	}
	block, err := chosen.new(key)
	if err != nil {
		return nil, err
	}
	data := info.Data
	if len(iv) != block.BlockSize() || len(data) == 0 || len(data)%len(iv) != 0 {
		return nil, errKeyDamaged
	}
	cipher.NewCBCDecrypter(block, iv).CryptBlocks(data, data)
	padding := int(data[len(data)-1])
	if padding == 0 || padding > len(iv) {
		return nil, errPEMPassword
	}
	return data[:len(data)-padding], nil
}

func readParameters(of pkix.AlgorithmIdentifier, into any) bool {
	_, err := asn1.Unmarshal(of.Parameters.FullBytes, into)
	return err == nil
}
