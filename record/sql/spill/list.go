package spill

import (
	"slices"
	"sort"
)

const (
	pageBytes = 32 << 10
	// cachedPages is enough for the few places that a window's frame reads at once.
	cachedPages = 8
)

// List holds rows to be read by their place. Those that do not fit in memory are read a page at a time.
type List struct {
	memory Account
	rows   []Row
	count  int

	file    *file
	pages   []page
	cache   []page
	cursor  cursor
	scratch []byte
}

type page struct {
	first  int
	offset int64
	rows   []Row
}

// NewList returns an empty list, which must be cleared.
func (s *Space) NewList() *List { return &List{memory: Account{Space: s}} }

// Clear empties the list, and gives back the memory and the file.
func (l *List) Clear() {
	l.memory.Release()
	l.file.close()
	clear(l.rows)
	l.rows, l.count, l.file, l.pages, l.cache = l.rows[:0], 0, nil, nil, nil
}

// Len returns how many rows there are.
func (l *List) Len() int { return l.count }

// Add copies a row. It must not follow At.
func (l *List) Add(row Row) (err error) {
	if l.count++; !l.memory.Full() && l.file == nil {
		l.rows = append(l.rows, Clone(row))
		l.memory.Add(Size(row))
		return nil
	}
	if l.file == nil {
		if l.file, err = l.memory.Space.create(); err != nil {
			return err
		}
	}
	if len(l.pages) == 0 || l.file.size-l.pages[len(l.pages)-1].offset >= pageBytes {
		l.pages = append(l.pages, page{first: l.count - 1, offset: l.file.size})
	}
	l.scratch = l.memory.Space.Encode(l.scratch[:0], row)
	return l.file.add(nil, l.scratch)
}

// At returns a row, which stays valid and must not be changed.
func (l *List) At(i int) (Row, error) {
	if i < len(l.rows) {
		return l.rows[i], nil
	}
	for at, p := range l.cache {
		if i >= p.first && i < p.first+len(p.rows) {
			copy(l.cache[1:at+1], l.cache)
			l.cache[0] = p
			return p.rows[i-p.first], nil
		}
	}
	if err := l.file.flush(); err != nil {
		return nil, err
	}
	next, end := sort.Search(len(l.pages), func(at int) bool { return l.pages[at].first > i }), l.file.size
	if next < len(l.pages) {
		end = l.pages[next].offset
	}
	p := l.pages[next-1]
	for l.cursor.seek(l.file, p.offset, end, pageBytes); ; {
		if more, err := l.cursor.next(); err != nil {
			return nil, err
		} else if !more {
			break
		}
		p.rows = append(p.rows, l.memory.Space.codec.decode(nil, l.cursor.row))
	}
	l.cache = slices.Insert(l.cache[:min(len(l.cache), cachedPages-1)], 0, p)
	return p.rows[i-p.first], nil
}

// Each visits the rows in order.
func (l *List) Each(visit func(Row) error) error {
	for i := range l.count {
		row, err := l.At(i)
		if err == nil {
			err = visit(row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
