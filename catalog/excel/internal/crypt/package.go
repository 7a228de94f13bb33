package crypt

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha1"
	"crypto/subtle"
	"io"
	"slices"
)

const (
	segmentBytes = 4096
	// The enciphered content starts with the size of the plain.
	sizeBytes = 8
)

// decipher changes one segment in place.
type decipher func(segment []byte, index int64)

// Package returns the zip archive of an XLSX workbook, given the streams EncryptionInfo and
// EncryptedPackage. It is deciphered as it is read, and is not safe for concurrent use.
func Package(info, content *io.SectionReader, password string) (*io.SectionReader, error) {
	const maxInfo = 1 << 20
	description, err := io.ReadAll(io.LimitReader(info, maxInfo))
	if err != nil {
		return nil, err
	}
	if len(description) < 8 || content.Size() < sizeBytes {
		return nil, errDamaged
	}
	p := &plain{content: content, index: -1}
	switch minorVersion := le.Uint16(description[2:]); minorVersion {
	case 2:
		p.decipher, err = standard(description, password)
	case 4:
		p.decipher, err = agile(description[8:], password)
	default:
		err = errMethod
	}
	if err != nil {
		return nil, err
	}
	if _, err := content.ReadAt(p.buffer[:sizeBytes], 0); err != nil {
		return nil, err
	}
	size := le.Uint64(p.buffer[:])
	if size > uint64(content.Size()-sizeBytes)&^(aes.BlockSize-1) {
		return nil, errDamaged
	}
	return io.NewSectionReader(p, 0, int64(size)), nil
}

type plain struct {
	content  *io.SectionReader
	decipher decipher
	buffer   [segmentBytes]byte
	index    int64
}

// ReadAt is asked for nothing beyond the size.
func (p *plain) ReadAt(b []byte, offset int64) (n int, err error) {
	for n < len(b) {
		if index := offset / segmentBytes; index != p.index {
			start := sizeBytes + index*segmentBytes
			segment := p.buffer[:min(segmentBytes, p.content.Size()-start)&^(aes.BlockSize-1)]
			p.index = -1
			if got, err := p.content.ReadAt(segment, start); got < len(segment) {
				return n, err
			}
			p.decipher(segment, index)
			p.index = index
		}
		copied := copy(b[n:], p.buffer[offset%segmentBytes:])
		n, offset = n+copied, offset+int64(copied)
	}
	return n, nil
}

// standard is the encryption of Excel 2007 and of LibreOffice.
func standard(info []byte, password string) (decipher, error) {
	const aes128, aes256, rounds = 0x660e, 0x6610, 50_000
	c, err := parseCryptoAPI(info, 2*aes.BlockSize)
	if err != nil {
		return nil, err
	}
	if c.algorithm < aes128 || c.algorithm > aes256 || c.keyBytes > 32 {
		return nil, errMethod
	}
	h := sha1.New()
	base := digest(h, stretch(h, c.salt, password, rounds), counter(0))
	half := func(filler byte) []byte {
		b := bytes.Repeat([]byte{filler}, sha1.BlockSize)
		subtle.XORBytes(b, b, base)
		return digest(h, b)
	}
	block, err := aes.NewCipher(slices.Concat(half(0x36), half(0x5c))[:c.keyBytes])
	if err != nil {
		return nil, errMethod
	}
	each := eachBlock(block)
	if each(c.check, 0); !bytes.HasPrefix(c.check[verifierBytes:], digest(h, c.check[:verifierBytes])) {
		return nil, ErrPassword
	}
	return each, nil
}

func eachBlock(block cipher.Block) decipher {
	return func(b []byte, _ int64) {
		for ; len(b) > 0; b = b[aes.BlockSize:] {
			block.Decrypt(b, b)
		}
	}
}
