package spill

import (
	"bytes"
	"sort"
)

const (
	// mapEntryBytes is about what a key costs in a map, besides its own bytes.
	mapEntryBytes = 64
	// maxMarkBytes bounds the memory that points into an index on disk. Past it, the marks are thinned out.
	maxMarkBytes = 8 << 20
	blockBytes   = 1 << 10
)

// Index finds rows by key. It is a hash table while that fits, and otherwise a sorted file.
// Rows are added, then it is sealed, and then it is read. Each row has a number below [Index.Len].
type Index struct {
	memory Account
	count  int

	rows []Row
	// chains has the first and last row of each key, and next the row after each, or 0.
	chains map[string]*[2]int32
	next   []int32

	sorter *Sorter
	file   *file
	marks  []mark
	idle   []*cursor
}

type mark struct {
	key    []byte
	offset int64
	number int
}

// NewIndex returns an empty index, which must be closed.
func (s *Space) NewIndex() *Index {
	return &Index{memory: Account{Space: s}, chains: map[string]*[2]int32{}}
}

// Close gives back the memory and the file.
func (x *Index) Close() {
	x.memory.Release()
	if x.file.close(); x.sorter != nil {
		x.sorter.Close()
	}
}

// Len returns how many rows there are.
func (x *Index) Len() int { return x.count }

// Add copies a key and a row.
func (x *Index) Add(key []byte, row Row) error {
	if x.count++; x.sorter != nil {
		return x.sorter.Add(key, row)
	}
	at := int32(len(x.rows))
	x.rows, x.next = append(x.rows, Clone(row)), append(x.next, 0)
	if chain := x.chains[string(key)]; chain != nil {
		x.next[chain[1]], chain[1] = at, at
	} else {
		x.chains[string(key)] = &[2]int32{at, at}
		x.memory.Add(len(key) + mapEntryBytes)
	}
	if x.memory.Add(Size(row)); !x.memory.Full() {
		return nil
	}
	x.memory.Release()
	x.sorter = x.memory.Space.NewSorter()
	for key, chain := range x.chains {
		if err := x.follow(chain, func(_ int, row Row) error { return x.sorter.Add([]byte(key), row) }); err != nil {
			return err
		}
	}
	x.rows, x.next, x.chains = nil, nil, nil
	return nil
}

func (x *Index) follow(chain *[2]int32, visit func(number int, row Row) error) error {
	for at := chain[0]; ; at = x.next[at] {
		if err := visit(int(at), x.rows[at]); err != nil || at == chain[1] {
			return err
		}
	}
}

// Seal ends the adding.
func (x *Index) Seal() (err error) {
	if x.sorter == nil {
		return nil
	}
	defer x.sorter.Close()
	if x.file, err = x.memory.Space.create(); err != nil {
		return err
	}
	number, stride, markBytes := 0, int64(blockBytes), 0
	err = x.sorter.eachEncoded(func(key, row []byte) error {
		if number == 0 || x.file.size-x.marks[len(x.marks)-1].offset >= stride {
			x.marks = append(x.marks, mark{bytes.Clone(key), x.file.size, number})
			if markBytes += len(key) + mapEntryBytes; markBytes > maxMarkBytes {
				x.thinMarks()
				stride, markBytes = stride*2, markBytes/2
			}
		}
		number++
		return x.file.add(key, row)
	})
	if err != nil {
		return err
	}
	return x.file.flush()
}

func (x *Index) thinMarks() {
	kept := make([]mark, 0, len(x.marks))
	for i := 0; i < len(x.marks); i += 2 {
		kept = append(kept, x.marks[i])
	}
	x.marks = kept
}

// Find visits the rows of a key in the order that they were added. A row is valid during its visit.
func (x *Index) Find(key []byte, visit func(number int, row Row) error) error {
	if x.file == nil {
		if chain := x.chains[string(key)]; chain != nil {
			return x.follow(chain, visit)
		}
		return nil
	}
	after := sort.Search(len(x.marks), func(i int) bool { return bytes.Compare(x.marks[i].key, key) >= 0 })
	return x.scan(x.marks[max(after-1, 0)], func(found []byte) int { return bytes.Compare(found, key) }, visit)
}

// Each visits every row.
func (x *Index) Each(visit func(number int, row Row) error) error {
	if x.file != nil {
		return x.scan(mark{}, func([]byte) int { return 0 }, visit)
	}
	for i, row := range x.rows {
		if err := visit(i, row); err != nil {
			return err
		}
	}
	return nil
}

func (x *Index) scan(from mark, compare func(key []byte) int, visit func(int, Row) error) error {
	// A visit may read the index again, so each scan has a cursor to itself.
	if len(x.idle) == 0 {
		x.idle = append(x.idle, new(cursor))
	}
	c := x.idle[len(x.idle)-1]
	x.idle = x.idle[:len(x.idle)-1]
	defer func() { x.idle = append(x.idle, c) }()
	c.seek(x.file, from.offset, x.file.size, 2*blockBytes)
	var row Row
	for number := from.number; ; number++ {
		if more, err := c.next(); !more {
			return err
		}
		if order := compare(c.key); order > 0 {
			return nil
		} else if order == 0 {
			row = x.memory.Space.codec.decode(row, c.row)
			if err := visit(number, row); err != nil {
				return err
			}
		}
	}
}
