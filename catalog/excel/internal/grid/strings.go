package grid

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"sort"
	"strings"
)

const (
	// stringsInMemory is how many bytes of a table are held, counting 16 for each string.
	stringsInMemory = 32 << 20
	// A block of the file ends at so many bytes or strings.
	blockBytes, blockStrings = 4 << 10, 256
	cachedBlocks             = 1024
	chunkBytes               = 64 << 10
)

// Strings is a workbook's table of shared strings. Programs list them in order of first use,
// so the common ones are early, and stay in memory. The rest go to a temporary file, from which
// a sheet then reads them mostly in order. The zero value is an empty table.
type Strings struct {
	// Dir is where the file goes.
	Dir string

	held  []string
	chunk strings.Builder
	bytes int
	spill *spill
}

// ScratchError is a failure of the temporary file.
type ScratchError struct{ Err error }

func (e *ScratchError) Error() string {
	return "the temporary file of the workbook's strings: " + e.Err.Error()
}
func (e *ScratchError) Unwrap() error { return e.Err }

// Add appends a copy of a string.
func (s *Strings) Add(text string) error {
	if s.bytes += len(text) + 16; s.bytes > stringsInMemory {
		if s.spill == nil {
			var err error
			if s.spill, err = newSpill(s.Dir); err != nil {
				return &ScratchError{err}
			}
		}
		if err := s.spill.add(text); err != nil {
			return &ScratchError{err}
		}
		return nil
	}
	if s.chunk.Cap()-s.chunk.Len() < len(text) {
		s.chunk.Reset()
		s.chunk.Grow(max(len(text), min(s.bytes, chunkBytes)))
	}
	start := s.chunk.Len()
	s.chunk.WriteString(text)
	s.held = append(s.held, s.chunk.String()[start:])
	return nil
}

// Get returns a string by its index.
func (s *Strings) Get(i int) (string, error) {
	switch {
	case uint(i) < uint(len(s.held)):
		return s.held[i], nil
	case i < 0 || s.spill == nil || i-len(s.held) >= s.spill.count:
		return "", fmt.Errorf("the workbook has no shared string %d", i)
	}
	text, err := s.spill.get(i - len(s.held))
	if err != nil {
		return "", &ScratchError{err}
	}
	return text, nil
}

// Close removes the file.
func (s *Strings) Close() {
	if s.spill != nil {
		s.spill.file.Close()
		if s.spill.linked {
			os.Remove(s.spill.file.Name())
		}
	}
	*s = Strings{}
}

// spill is enciphered with a key of its own, since the workbook may have been.
type spill struct {
	file   *os.File
	linked bool
	cipher cipher.Block
	// ends has, for each block, how many strings and bytes there are up to its end.
	ends    []blockEnd
	pending []byte
	count   int
	cache   [cachedBlocks]cachedBlock
	latest  *cachedBlock
}

type blockEnd struct {
	count  int
	offset int64
}

type cachedBlock struct {
	first   int
	strings []string
}

func newSpill(dir string) (*spill, error) {
	key := make([]byte, aes.BlockSize)
	_, _ = rand.Read(key) // it cannot fail
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, "runnel-excel-*")
	if err != nil {
		return nil, err
	}
	// Where an open file can lose its name, a crash leaves nothing behind.
	return &spill{file: file, linked: os.Remove(file.Name()) != nil, cipher: block, ends: []blockEnd{{}}, latest: new(cachedBlock)}, nil
}

func (s *spill) add(text string) error {
	s.pending = append(binary.LittleEndian.AppendUint32(s.pending, uint32(len(text))), text...)
	if s.count++; len(s.pending) < blockBytes && s.count-s.ends[len(s.ends)-1].count < blockStrings {
		return nil
	}
	return s.flush()
}

func (s *spill) flush() error {
	s.encipher(s.pending, len(s.ends))
	_, err := s.file.Write(s.pending)
	s.ends = append(s.ends, blockEnd{s.count, s.ends[len(s.ends)-1].offset + int64(len(s.pending))})
	s.pending = s.pending[:0]
	return err
}

func (s *spill) encipher(b []byte, block int) {
	var iv [aes.BlockSize]byte
	binary.BigEndian.PutUint64(iv[:], uint64(block))
	cipher.NewCTR(s.cipher, iv[:]).XORKeyStream(b, b)
}

func (s *spill) get(i int) (string, error) {
	if at := i - s.latest.first; uint(at) < uint(len(s.latest.strings)) {
		return s.latest.strings[at], nil
	}
	if len(s.pending) > 0 {
		if err := s.flush(); err != nil {
			return "", err
		}
	}
	block := sort.Search(len(s.ends), func(b int) bool { return s.ends[b].count > i })
	start, end := s.ends[block-1], s.ends[block]
	// Blocks that long strings have made large share a few places, to bound the cache's memory.
	if s.latest = &s.cache[block%cachedBlocks]; end.offset-start.offset > 8*blockBytes {
		s.latest = &s.cache[block%8]
	}
	if s.latest.first != start.count || len(s.latest.strings) == 0 {
		if err := s.load(block, start, end); err != nil {
			return "", err
		}
	}
	return s.latest.strings[i-start.count], nil
}

func (s *spill) load(block int, start, end blockEnd) error {
	b := make([]byte, end.offset-start.offset)
	if _, err := s.file.ReadAt(b, start.offset); err != nil {
		return err
	}
	s.encipher(b, block)
	all, text := make([]string, 0, end.count-start.count), string(b)
	for at := 0; at+4 <= len(b); {
		next := at + 4 + int(binary.LittleEndian.Uint32(b[at:]))
		if next > len(b) {
			break
		}
		all, at = append(all, text[at+4:next]), next
	}
	if len(all) != end.count-start.count {
		return errors.New("it was changed")
	}
	*s.latest = cachedBlock{start.count, all}
	return nil
}
