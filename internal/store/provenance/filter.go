package provenance

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Each block has a Bloom filter of its attributes, components and event types.
// The filters of a segment are cut into stripes by key, so that asking all of them
// about one key reads one stripe.
const (
	stripes    = 16
	bitsPerKey = 16
	wordSize   = 8
	golden     = 0x9e3779b97f4a7c15
)

// key is the hash of something that a block holds.
type key uint64

func attributeKey(name, value string) key {
	h, ascii := foldedHash(value)
	if !ascii {
		h, _ = foldedHash(strings.ToLower(strings.ToUpper(value)))
	}
	return key(xxh3.HashString(name)*golden + h)
}

// foldedHash is the same for a text in any case of its ASCII letters. It takes eight
// bytes at a time, since sealing hashes every attribute that is written.
func foldedHash(text string) (h uint64, ascii bool) {
	const ones = 0x0101010101010101
	var all uint64
	h = uint64(len(text))
	for rest := unsafe.Slice(unsafe.StringData(text), len(text)); len(rest) > 0; rest = rest[min(len(rest), wordSize):] {
		var word uint64
		if len(rest) >= wordSize {
			word = binary.LittleEndian.Uint64(rest)
		} else {
			for i, b := range rest {
				word |= uint64(b) << (8 * i)
			}
		}
		high, low := bits.Mul64(h^(word|0x20*ones), golden)
		h, all = high^low, all|word
	}
	return h, all&(0x80*ones) == 0
}

func componentKey(id string) key { return attributeKey("\x00component", id) }
func typeKey(name string) key    { return attributeKey("\x00type", name) }

func (k key) stripe() int { return int(k % stripes) }

// probe returns the n-th of a key's two words in a filter, and its four bits there.
func (k key) probe(filter []byte, n int) (word []byte, mask uint64) {
	h := uint64(k) * [2]uint64{0xbf58476d1ce4e5b9, 0x94d049bb133111eb}[n]
	at := (h >> 32) * uint64(len(filter)/wordSize) >> 32
	return filter[at*wordSize:], 1<<(h>>8&63) | 1<<(h>>14&63) | 1<<(h>>20&63) | 1<<(h>>26&63)
}

func (k key) addTo(filter []byte) {
	for n := range 2 {
		word, mask := k.probe(filter, n)
		binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)|mask)
	}
}

func (k key) mayBeIn(filter []byte) bool {
	for n := range 2 {
		if word, mask := k.probe(filter, n); binary.LittleEndian.Uint64(word)&mask != mask {
			return false
		}
	}
	return true
}

// filters builds the filters of one segment.
type filters struct {
	stripes [stripes][]byte
	keys    []key
	// recent drops most repeated keys, which would only make the filter larger.
	recent [1024]key
}

func (f *filters) reset() {
	for i := range f.stripes {
		f.stripes[i] = f.stripes[i][:0]
	}
	f.forget()
}

func (f *filters) forget() {
	f.keys = f.keys[:0]
	clear(f.recent[:])
}

func (f *filters) add(k key) {
	if slot := &f.recent[k>>32%key(len(f.recent))]; *slot != k || k == 0 {
		*slot, f.keys = k, append(f.keys, k)
	}
}

// endBlock appends the block's filter, and returns its words in each stripe.
func (f *filters) endBlock() int {
	words := len(f.keys)*bitsPerKey/(stripes*wordSize*8) + 1
	start := len(f.stripes[0])
	for i := range f.stripes {
		f.stripes[i] = append(f.stripes[i], make([]byte, words*wordSize)...)
	}
	for _, k := range f.keys {
		k.addTo(f.stripes[k.stripe()][start:])
	}
	f.forget()
	return words
}
