package spill

import (
	"bytes"
	"cmp"
	"container/heap"
	"encoding/binary"
	"slices"
	"unsafe"
)

// fanIn is the most runs that are merged at once.
const fanIn = 64

// Sorter orders rows by their keys. Those with equal keys stay in the order that they came in.
type Sorter struct {
	memory Account
	// Keep, if it is positive, says that only so many of the first rows are wanted.
	Keep int64
	// cutoff is a key that Keep rows are known not to exceed.
	cutoff []byte

	chunks  [][]byte
	entries []entry
	scratch []byte
	file    *file
	runs    []run
}

// entry has no pointers, so the collector does not scan the millions of them.
type entry struct {
	// prefix is the start of the key, which settles most comparisons without a cache miss.
	prefix        [2]uint64
	chunk, offset uint32
}

type run struct{ from, to int64 }

// NewSorter returns an empty sorter, which must be closed.
func (s *Space) NewSorter() *Sorter { return &Sorter{memory: Account{Space: s}} }

// Close gives back the memory and the file.
func (s *Sorter) Close() {
	s.release()
	s.file.close()
	s.file, s.runs = nil, nil
}

func (s *Sorter) release() {
	s.memory.Release()
	s.chunks, s.entries = nil, nil
}

// Add copies a key and a row.
func (s *Sorter) Add(key []byte, row Row) error {
	if s.cutoff != nil && bytes.Compare(key, s.cutoff) >= 0 {
		return nil
	}
	s.scratch = s.memory.Space.Encode(s.scratch[:0], row)
	s.hold(key, s.scratch)
	if s.Keep > 0 && int64(len(s.entries))/2 > s.Keep+512 {
		s.prune()
	}
	if !s.memory.Full() {
		return nil
	}
	return s.spill()
}

func (s *Sorter) hold(key, row []byte) {
	size, last := headerBytes+len(key)+len(row), len(s.chunks)-1
	if last < 0 || cap(s.chunks[last])-len(s.chunks[last]) < size {
		s.chunks, last = append(s.chunks, make([]byte, 0, max(size, 512<<min(last+1, 9)))), last+1
	}
	var prefix [16]byte
	copy(prefix[:], key)
	words := [2]uint64{binary.BigEndian.Uint64(prefix[:]), binary.BigEndian.Uint64(prefix[8:])}
	s.entries = append(s.entries, entry{words, uint32(last), uint32(len(s.chunks[last]))})
	s.chunks[last] = appendEntry(s.chunks[last], key, row)
	s.memory.Add(size + int(unsafe.Sizeof(entry{})))
}

func (e entry) in(chunks [][]byte) (key, row []byte) {
	data := chunks[e.chunk][e.offset:]
	k, r := lengths(data)
	return data[headerBytes : headerBytes+k], data[headerBytes+k : headerBytes+k+r]
}

func (s *Sorter) sort() {
	slices.SortFunc(s.entries, func(a, b entry) int {
		if a.prefix != b.prefix {
			return cmp.Or(cmp.Compare(a.prefix[0], b.prefix[0]), cmp.Compare(a.prefix[1], b.prefix[1]))
		}
		x, _ := a.in(s.chunks)
		y, _ := b.in(s.chunks)
		return cmp.Or(bytes.Compare(x, y), cmp.Compare(a.chunk, b.chunk), cmp.Compare(a.offset, b.offset))
	})
}

func (s *Sorter) prune() {
	s.sort()
	chunks, kept := s.chunks, s.entries[:s.Keep]
	s.release()
	for _, e := range kept {
		s.hold(e.in(chunks))
	}
	key, _ := kept[len(kept)-1].in(chunks)
	s.cutoff = append([]byte{}, key...)
}

func (s *Sorter) spill() (err error) {
	if s.file == nil {
		if s.file, err = s.memory.Space.create(); err != nil {
			return err
		}
	}
	from := s.file.size
	if err := s.eachHeld(s.file.add); err != nil {
		return err
	}
	s.release()
	s.runs = append(s.runs, run{from, s.file.size})
	return s.file.flush()
}

func (s *Sorter) eachHeld(visit func(key, row []byte) error) error {
	s.sort()
	for _, e := range s.entries {
		if err := visit(e.in(s.chunks)); err != nil {
			return err
		}
	}
	return nil
}

// Each visits the rows in order. The key and the row's own slice are valid during the visit.
func (s *Sorter) Each(visit func(key []byte, row Row) error) error {
	var row Row
	return s.eachEncoded(func(key, encoded []byte) error {
		row = s.memory.Space.codec.decode(row, encoded)
		return visit(key, row)
	})
}

func (s *Sorter) eachEncoded(visit func(key, row []byte) error) error {
	if s.file == nil {
		return s.eachHeld(visit)
	}
	if err := s.spill(); err != nil {
		return err
	}
	for len(s.runs) > fanIn {
		if err := s.mergePass(); err != nil {
			return err
		}
	}
	return merge(s.file, s.runs, visit)
}

func (s *Sorter) mergePass() error {
	next, err := s.memory.Space.create()
	if err != nil {
		return err
	}
	old, runs := s.file, s.runs
	defer old.close()
	s.file, s.runs = next, nil
	for some := range slices.Chunk(runs, fanIn) {
		from := next.size
		if err := merge(old, some, next.add); err != nil {
			return err
		}
		s.runs = append(s.runs, run{from, next.size})
	}
	return next.flush()
}

type head struct {
	cursor
	rank int
}

type heads []*head

func (h heads) Len() int { return len(h) }
func (h heads) Less(i, j int) bool {
	return cmp.Or(bytes.Compare(h[i].key, h[j].key), h[i].rank-h[j].rank) < 0
}
func (h heads) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *heads) Push(x any)   { *h = append(*h, x.(*head)) }
func (h *heads) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

func merge(f *file, runs []run, visit func(key, row []byte) error) error {
	var open heads
	for rank, r := range runs {
		h := &head{rank: rank}
		h.seek(f, r.from, r.to, bufferBytes)
		if more, err := h.next(); err != nil {
			return err
		} else if more {
			heap.Push(&open, h)
		}
	}
	for len(open) > 0 {
		if err := visit(open[0].key, open[0].row); err != nil {
			return err
		}
		switch more, err := open[0].next(); {
		case err != nil:
			return err
		case more:
			heap.Fix(&open, 0)
		default:
			heap.Pop(&open)
		}
	}
	return nil
}
