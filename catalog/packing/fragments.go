package packing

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

// addFragment puts a FlowFile in the bin of the whole that it is part of.
func (s *binSet) addFragment(f component.FlowFile) (*component.Relationship, error) {
	var key group
	key.value, key.present = f.Attr(fragment.ID)
	index, badIndex := fragmentNumber(f, fragment.Index)
	count, badCount := fragmentNumber(f, fragment.Count)
	switch {
	case !key.present:
		return nil, errors.New("the attribute " + fragment.ID + " is missing")
	case badIndex != nil:
		return nil, badIndex
	case badCount != nil:
		return nil, badCount
	case index == absent:
		return nil, errors.New("the attribute " + fragment.Index + " is missing")
	}

	var b *bin
	if bins := s.groups[key]; len(bins) > 0 {
		b = bins[0]
	} else {
		b = s.start(key)
		b.fragments = &fragmentSet{count: absent, seen: map[int64]uint64{}}
	}
	set := b.fragments
	word, bit := set.seen[index/64], uint64(1)<<(index%64)
	if word&bit != 0 {
		return nil, fmt.Errorf("duplicate fragment: %q already has one with %s %d", key.value, fragment.Index, index)
	}
	set.seen[index/64] = word | bit
	if count != absent && count != set.count {
		if set.count != absent && set.conflict == nil {
			set.conflict = fmt.Errorf("the fragments of %q disagree on %s: %d and %d", key.value, fragment.Count, set.count, count)
		}
		set.count = count
	}
	route := s.hold(b, f, index)
	if set.count != absent && int64(b.Len()) >= set.count {
		s.seal(b, fullOfEntries)
	}
	return route, nil
}

// checkFragments says why a bin that is due is not the whole that it should be.
func (b *bin) checkFragments() error {
	set := b.fragments
	switch {
	case set == nil:
		return nil
	case set.conflict != nil:
		return set.conflict
	case set.count == int64(b.Len()):
		return nil
	}
	when := map[string]string{timedOut: " within Max Bin Age", pushedOut: " before Maximum Number of Bins was passed"}[b.reason]
	if set.count == absent {
		return fmt.Errorf("no fragment of %q came with %s%s", b.group.value, fragment.Count, when)
	}
	return fmt.Errorf("%q should have %d fragments, and %d came%s", b.group.value, set.count, b.Len(), when)
}
