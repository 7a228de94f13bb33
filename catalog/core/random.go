package core

import (
	"context"
	"encoding/binary"
	"io"
	"sync"
)

// textAlphabet is what random text is made of.
const textAlphabet = "\t\n !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ^_abcdefghijklmnopqrstuvwxyz"

const (
	pairBits = 13 // just enough to number every pair of the alphabet
	pairMask = 1<<pairBits - 1
)

// textPairs turns random bits into text two characters at a time.
var textPairs = func() (pairs [1 << pairBits]uint16) {
	const n = len(textAlphabet)
	for i := range pairs {
		pairs[i] = uint16(textAlphabet[i%n]) | uint16(textAlphabet[i/n%n])<<8
	}
	return pairs
}()

var chunks = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// noise is random content, the same for the same seed. It is SplitMix64, which
// unlike the generators of math/rand stays in a register, and is not for secrets.
type noise struct {
	seed uint64
	text bool
}

// fill writes whole words, so the length of p must be a multiple of 8.
func (n *noise) fill(p []byte) {
	state, text := n.seed, n.text
	for ; len(p) >= 8; p = p[8:] {
		state += 0x9e3779b97f4a7c15
		z := (state ^ state>>30) * 0xbf58476d1ce4e5b9
		z = (z ^ z>>27) * 0x94d049bb133111eb
		z ^= z >> 31
		if text {
			z = uint64(textPairs[z&pairMask]) | uint64(textPairs[z>>16&pairMask])<<16 |
				uint64(textPairs[z>>32&pairMask])<<32 | uint64(textPairs[z>>48&pairMask])<<48
		}
		binary.LittleEndian.PutUint64(p, z)
	}
	n.seed = state
}

// write writes the first size bytes.
func (n noise) write(ctx context.Context, w io.Writer, size int64) error {
	chunk := chunks.Get().(*[64 << 10]byte)
	defer chunks.Put(chunk)
	for {
		length := min(size, int64(len(chunk)))
		n.fill(chunk[:(length+7)&^7])
		if _, err := w.Write(chunk[:length]); err != nil {
			return err
		}
		if size -= length; size == 0 {
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}
