// Package digest has the hash functions that Java offers, by its names.
package digest

import (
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
	"MD2":         func(dst, data []byte) []byte { h := NewMD2(); h.Write(data); return hex.AppendEncode(dst, h.Sum(nil)) },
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
