package archive

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha1"
	"crypto/subtle"
	"errors"
	"hash"
	"hash/crc32"
	"io"
)

var errPassword = errors.New("the Password is wrong")

// zipCryptoReader undoes the format's first cipher, that of zip -e.
type zipCryptoReader struct {
	in         io.Reader
	k0, k1, k2 uint32
}

func newZipCryptoReader(in io.Reader, r *record, password string) (io.Reader, error) {
	z := &zipCryptoReader{in, 0x12345678, 0x23456789, 0x34567890}
	for _, b := range []byte(password) {
		z.update(b)
	}
	var header [12]byte
	if _, err := io.ReadFull(z, header[:]); err != nil {
		return nil, cutShort(err)
	}
	// A writer that streams does not know the checksum yet, and may use the time.
	if check := header[11]; check != byte(r.crc>>24) && (r.flags&flagDescriptor == 0 || check != byte(r.dosTime>>8)) {
		return nil, errPassword
	}
	return z, nil
}

func (z *zipCryptoReader) update(plain byte) {
	z.k0 = crc32.IEEETable[byte(z.k0)^plain] ^ z.k0>>8
	z.k1 = (z.k1+z.k0&0xff)*134775813 + 1
	z.k2 = crc32.IEEETable[byte(z.k2)^byte(z.k1>>24)] ^ z.k2>>8
}

func (z *zipCryptoReader) Read(p []byte) (int, error) {
	n, err := z.in.Read(p)
	for i := range p[:n] {
		key := z.k2 | 2
		p[i] ^= byte(key * (key ^ 1) >> 8)
		z.update(p[i])
	}
	return n, err
}

const verifierSize, macSize, keyRounds = 2, 10, 1000

// aesReader undoes WinZip's AES. Its counter is little-endian, so cipher.NewCTR does not fit.
type aesReader struct {
	in      io.Reader
	left    int64
	block   cipher.Block
	mac     hash.Hash
	counter uint64
	stream  [32 * aes.BlockSize]byte
	unused  []byte // of stream
	end     error
}

func newAESReader(in io.Reader, r *record, password string) (io.Reader, error) {
	strength := int(r.aes[4])
	if strength < 1 || strength > 3 {
		return nil, errors.New("its AES key has an unknown length")
	}
	keySize := 8 + 8*strength
	header := make([]byte, keySize/2+verifierSize)
	a := &aesReader{in: in, left: r.stored - int64(len(header)) - macSize}
	if _, err := io.ReadFull(in, header); err != nil || a.left < 0 {
		return nil, errCutShort
	}
	keys, err := pbkdf2.Key(sha1.New, password, header[:keySize/2], keyRounds, 2*keySize+verifierSize)
	if err != nil {
		return nil, err
	}
	if !hmac.Equal(keys[2*keySize:], header[keySize/2:]) {
		return nil, errPassword
	}
	a.mac = hmac.New(sha1.New, keys[keySize:2*keySize])
	a.block, err = aes.NewCipher(keys[:keySize])
	return a, err
}

func (a *aesReader) Read(p []byte) (int, error) {
	if a.left == 0 {
		if a.end == nil {
			a.end = a.authenticate()
		}
		return 0, a.end
	}
	n, err := a.in.Read(p[:min(int64(len(p)), a.left)])
	a.left -= int64(n)
	a.mac.Write(p[:n])
	for rest := p[:n]; len(rest) > 0; {
		if len(a.unused) == 0 {
			a.refill()
		}
		done := subtle.XORBytes(rest, rest, a.unused)
		rest, a.unused = rest[done:], a.unused[done:]
	}
	return n, cutShort(err)
}

func (a *aesReader) refill() {
	a.unused = a.stream[:]
	clear(a.unused)
	for b := a.unused; len(b) > 0; b = b[aes.BlockSize:] {
		a.counter++
		le.PutUint64(b, a.counter)
		a.block.Encrypt(b, b)
	}
}

func (a *aesReader) authenticate() error {
	var code [macSize]byte
	if _, err := io.ReadFull(a.in, code[:]); err != nil {
		return cutShort(err)
	}
	if !hmac.Equal(code[:], a.mac.Sum(nil)[:macSize]) {
		return errors.New("its authentication code is wrong")
	}
	return io.EOF
}
