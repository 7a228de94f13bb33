package provenance

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// Each block has a Bloom filter of its attributes, components and event types.
// The filters of a segment are cut into stripes by key, so that asking all of them
// about one key reads one stripe.
const (
	stripes    = 16
	bitsPerKey = 16
	wordSize   = 8
)

// key is the hash of something that a block holds.
type key uint64

func attributeKey(name, value string) key {
	return key(xxh3.HashString(name)*0x9e3779b97f4a7c15 + xxh3.HashString(value))
}

func componentKey(id string) key { return attributeKey("\x00component", id) }
func typeKey(name string) key    { return attributeKey("\x00type", name) }

func (k key) stripe() int { return int(k % stripes) }

// probe returns the n-th of a key's two words in a filter, and its four bits there.
func (k key) probe(filter []byte, n int) (word []byte, bits uint64) {
	h := uint64(k) * [2]uint64{0xbf58476d1ce4e5b9, 0x94d049bb133111eb}[n]
	at := (h >> 32) * uint64(len(filter)/wordSize) >> 32
	return filter[at*wordSize:], 1<<(h>>8&63) | 1<<(h>>14&63) | 1<<(h>>20&63) | 1<<(h>>26&63)
}

func (k key) addTo(filter []byte) {
	for n := range 2 {
		word, bits := k.probe(filter, n)
		binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)|bits)
	}
}

func (k key) mayBeIn(filter []byte) bool {
	for n := range 2 {
		if word, bits := k.probe(filter, n); binary.LittleEndian.Uint64(word)&bits != bits {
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
