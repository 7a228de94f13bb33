// Package crypt deciphers password-protected workbooks (MS-OFFCRYPTO). The formats choose the algorithms.
package crypt

import (
	"encoding/binary"
	"errors"
	"hash"
	"unicode/utf16"
)

// DefaultPassword is what Excel uses for a workbook that anyone may open, and that is only protected from changes.
const DefaultPassword = "VelvetSweatshop"

var (
	// ErrPassword is for a password that does not fit.
	ErrPassword = errors.New("the password is wrong")

	errDamaged = errors.New("the description of the workbook's encryption is damaged")
	errMethod  = errors.New("the workbook is encrypted by a method that is not supported; save it again in a current version of Excel")

	le = binary.LittleEndian
)

func passwordBytes(password string) (b []byte) {
	for _, unit := range utf16.Encode([]rune(password)) {
		b = le.AppendUint16(b, unit)
	}
	return b
}

func digest(h hash.Hash, parts ...[]byte) []byte {
	h.Reset()
	for _, part := range parts {
		h.Write(part)
	}
	return h.Sum(nil)
}

func counter(n int64) []byte { return le.AppendUint32(nil, uint32(n)) }

// stretch hashes a password over and over.
func stretch(h hash.Hash, salt []byte, password string, rounds int) []byte {
	b := append(counter(0), digest(h, salt, passwordBytes(password))...)
	for i := range rounds {
		le.PutUint32(b, uint32(i))
		h.Reset()
		h.Write(b)
		h.Sum(b[4:4])
	}
	return b[4:]
}

// cryptoAPI is the description that XLS and the first XLSX files share.
type cryptoAPI struct {
	algorithm uint32
	keyBytes  int
	// check is an enciphered random block, and then its hash.
	salt, check []byte
}

const verifierBytes = 16

// parseCryptoAPI takes the description from its version on.
func parseCryptoAPI(info []byte, hashBytes int) (c cryptoAPI, err error) {
	const headerAt, leastHeader = 12, 32
	if len(info) < headerAt+leastHeader {
		return c, errDamaged
	}
	verifierAt := headerAt + int64(le.Uint32(info[8:]))
	if int64(len(info)) < verifierAt+40+int64(hashBytes) {
		return c, errDamaged
	}
	v := info[verifierAt:]
	return cryptoAPI{
		algorithm: le.Uint32(info[headerAt+8:]), keyBytes: int(le.Uint32(info[headerAt+16:]) / 8),
		salt: v[4:20], check: append(v[20:36:36], v[40:40+hashBytes]...),
	}, nil
}
