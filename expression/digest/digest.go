// Package digest has the hash functions that Java offers, by its names.
package digest

import (
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Func appends the hexadecimal digest of data, which may share memory with dst.
type Func func(dst, data []byte) []byte

var digests = map[string]Func{
	"MD2":         func(dst, data []byte) []byte { return hex.AppendEncode(dst, md2(data)) },
	"MD5":         func(dst, data []byte) []byte { sum := md5.Sum(data); return hex.AppendEncode(dst, sum[:]) },
	"SHA-1":       func(dst, data []byte) []byte { sum := sha1.Sum(data); return hex.AppendEncode(dst, sum[:]) },
	"SHA-224":     func(dst, data []byte) []byte { sum := sha256.Sum224(data); return hex.AppendEncode(dst, sum[:]) },
	"SHA-256":     func(dst, data []byte) []byte { sum := sha256.Sum256(data); return hex.AppendEncode(dst, sum[:]) },
	"SHA-384":     func(dst, data []byte) []byte { sum := sha512.Sum384(data); return hex.AppendEncode(dst, sum[:]) },
	"SHA-512":     func(dst, data []byte) []byte { sum := sha512.Sum512(data); return hex.AppendEncode(dst, sum[:]) },
	"SHA-512/224": func(dst, data []byte) []byte { sum := sha512.Sum512_224(data); return hex.AppendEncode(dst, sum[:]) },
	"SHA-512/256": func(dst, data []byte) []byte { sum := sha512.Sum512_256(data); return hex.AppendEncode(dst, sum[:]) },
	"SHA3-224":    func(dst, data []byte) []byte { sum := sha3.Sum224(data); return hex.AppendEncode(dst, sum[:]) },
	"SHA3-256":    func(dst, data []byte) []byte { sum := sha3.Sum256(data); return hex.AppendEncode(dst, sum[:]) },
	"SHA3-384":    func(dst, data []byte) []byte { sum := sha3.Sum384(data); return hex.AppendEncode(dst, sum[:]) },
	"SHA3-512":    func(dst, data []byte) []byte { sum := sha3.Sum512(data); return hex.AppendEncode(dst, sum[:]) },
}

// Find ignores case, and knows Java's other spellings: SHA, SHA1, SHA256.
func Find(algorithm string) (Func, error) {
	name := strings.ToUpper(algorithm)
	if name == "SHA" {
		name = "SHA-1"
	}
	for _, spelling := range []string{name, strings.Replace(name, "SHA", "SHA-", 1)} {
		if d, ok := digests[spelling]; ok {
			return d, nil
		}
	}
	return nil, fmt.Errorf("unknown algorithm %.80q; use one of %s", algorithm, strings.Join(slices.Sorted(maps.Keys(digests)), ", "))
}

// md2 is the digest of RFC 1319, which NiFi offers and Go's library lacks.
func md2(data []byte) []byte {
	const block = 16
	padding := block - len(data)%block
	message := slices.Concat(data, bytes.Repeat([]byte{byte(padding)}, padding))
	var checksum [block]byte
	var last byte
	for i, b := range message {
		checksum[i%block] ^= md2Substitution[b^last]
		last = checksum[i%block]
	}
	var state [3 * block]byte
	for chunk := range slices.Chunk(append(message, checksum[:]...), block) {
		for i, b := range chunk {
			state[block+i], state[2*block+i] = b, b^state[i]
		}
		var t byte
		for round := range byte(18) {
			for i := range state {
				state[i] ^= md2Substitution[t]
				t = state[i]
			}
			t += round
		}
	}
	return state[:block]
}

var md2Substitution = [256]byte{
	41, 46, 67, 201, 162, 216, 124, 1, 61, 54, 84, 161, 236, 240, 6, 19, 98, 167, 5, 243, 192, 199, 115, 140, 152, 147, 43, 217, 188, 76, 130, 202,
	30, 155, 87, 60, 253, 212, 224, 22, 103, 66, 111, 24, 138, 23, 229, 18, 190, 78, 196, 214, 218, 158, 222, 73, 160, 251, 245, 142, 187, 47, 238, 122,
	169, 104, 121, 145, 21, 178, 7, 63, 148, 194, 16, 137, 11, 34, 95, 33, 128, 127, 93, 154, 90, 144, 50, 39, 53, 62, 204, 231, 191, 247, 151, 3,
	255, 25, 48, 179, 72, 165, 181, 209, 215, 94, 146, 42, 172, 86, 170, 198, 79, 184, 56, 210, 150, 164, 125, 182, 118, 252, 107, 226, 156, 116, 4, 241,
	69, 157, 112, 89, 100, 113, 135, 32, 134, 91, 207, 101, 230, 45, 168, 2, 27, 96, 37, 173, 174, 176, 185, 246, 28, 70, 97, 105, 52, 64, 126, 15,
	85, 71, 163, 35, 221, 81, 175, 58, 195, 92, 249, 206, 186, 197, 234, 38, 44, 83, 13, 110, 133, 40, 132, 9, 211, 223, 205, 244, 65, 129, 77, 82,
	106, 220, 55, 200, 108, 193, 171, 250, 36, 225, 123, 8, 12, 189, 177, 74, 120, 136, 149, 139, 227, 99, 232, 109, 233, 203, 213, 254, 59, 0, 29, 57,
	242, 239, 183, 14, 102, 88, 208, 228, 166, 119, 114, 248, 235, 117, 75, 10, 49, 68, 80, 180, 143, 237, 31, 26, 219, 153, 141, 51, 159, 17, 131, 20,
}
