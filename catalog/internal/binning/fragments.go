package binning

import (
	"errors"
	"fmt"
	"strconv"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component"
)

// absent is a fragment number that has not been given.
const absent = -1

// fragmentSet is what a bin knows of the whole that it is gathering.
type fragmentSet struct {
	count int64
	// seen has a bit for each index, in words of 64.
	seen     map[int64]uint64
	conflict error
}

func fragmentNumber(f component.FlowFile, name string) (int64, error) {
	text, ok := f.Attr(name)
	if !ok {
		return absent, nil
	}
	n, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return absent, fmt.Errorf("the attribute %s is %.40q, not a whole number from 0 up", name, text)
	}
	return int64(n), nil
}

// unindexed ranks the fragments that have no index after those that have.
const unindexed = 1 << 62

// AddFragment puts a FlowFile in the bin of the whole that it is part of.
func (s *Set[T]) AddFragment(f component.FlowFile, needsIndex bool) (*Bin[T], *component.Relationship, error) {
	var key Group
	key.Value, key.Present = f.Attr(fragment.ID)
	index, badIndex := fragmentNumber(f, fragment.Index)
	count, badCount := fragmentNumber(f, fragment.Count)
	switch {
	case !key.Present:
		return nil, nil, errors.New("the attribute " + fragment.ID + " is missing")
	case badIndex != nil:
		return nil, nil, badIndex
	case badCount != nil:
		return nil, nil, badCount
	case index == absent && needsIndex:
		return nil, nil, errors.New("the attribute " + fragment.Index + " is missing")
	}

	b := s.Find(key)
	if b == nil {
		b = s.Start(key)
		b.fragments = &fragmentSet{count: absent, seen: map[int64]uint64{}}
	}
	set := b.fragments
	if index == absent {
		index = unindexed + int64(b.Len())
	} else if !set.take(index) {
		return nil, nil, fmt.Errorf("duplicate fragment: %q already has one with %s %d", key.Value, fragment.Index, index)
	}
	if count != absent && count != set.count {
		if set.count != absent && set.conflict == nil {
			set.conflict = fmt.Errorf("the fragments of %q disagree on %s: %d and %d", key.Value, fragment.Count, set.count, count)
		}
		set.count = count
	}
	route := s.Hold(b, f, index)
	if set.count != absent && int64(b.Len()) >= set.count {
		s.Seal(b, FullOfEntries)
	}
	return b, route, nil
}

// take reports whether an index was free.
func (set *fragmentSet) take(index int64) bool {
	word, bit := set.seen[index/64], uint64(1)<<(index%64)
	set.seen[index/64] = word | bit
	return word&bit == 0
}

// checkFragments says why a bin that is due is not the whole that it should be.
func (b *Bin[T]) checkFragments() error {
	set := b.fragments
	switch {
	case set == nil:
		return nil
	case set.conflict != nil:
		return set.conflict
	case set.count == int64(b.Len()):
		return nil
	}
	when := map[Reason]string{TimedOut: " within Max Bin Age", PushedOut: " before Maximum Number of Bins was passed"}[b.Reason]
	if set.count == absent {
		return fmt.Errorf("no fragment of %q came with %s%s", b.Group.Value, fragment.Count, when)
	}
	return fmt.Errorf("%q should have %d fragments, and %d came%s", b.Group.Value, set.count, b.Len(), when)
}
