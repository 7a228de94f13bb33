package spill

import "bytes"

// Set tells the first row of each key from the later ones. Once it is full, it puts off its answers until the end.
type Set struct {
	memory Account
	seen   map[string]struct{}
	later  *Sorter
}

// NewSet returns an empty set, which must be closed.
func (s *Space) NewSet() *Set { return &Set{memory: Account{Space: s}, seen: map[string]struct{}{}} }

// Close gives back the memory and the file.
func (s *Set) Close() {
	if s.memory.Release(); s.later != nil {
		s.later.Close()
	}
}

// Add reports whether a row is known now to be the first of its key.
func (s *Set) Add(key []byte, row Row) (bool, error) {
	if _, seen := s.seen[string(key)]; seen {
		return false, nil
	}
	if s.later == nil && s.memory.Full() {
		s.later = s.memory.Space.NewSorter()
	}
	if s.later != nil {
		return false, s.later.Add(key, row)
	}
	s.seen[string(key)] = struct{}{}
	s.memory.Add(len(key) + mapEntryBytes)
	return true, nil
}

// Rest visits the first rows that Add did not report. Nothing can be added afterwards.
func (s *Set) Rest(visit func(Row) error) error {
	s.memory.Release()
	if s.seen = nil; s.later == nil {
		return nil
	}
	var last []byte
	return s.later.Each(func(key []byte, row Row) error {
		if last != nil && bytes.Equal(key, last) {
			return nil
		}
		last = append(last[:0], key...)
		return visit(row)
	})
}

// PutOff reports whether there are rows for Rest to decide on.
func (s *Set) PutOff() bool { return s.later != nil }
