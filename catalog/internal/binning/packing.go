package binning

import "runnel.example/runnel/component"

// Where a FlowFile that ends a bin goes.
const (
	LastInBin     = "Last in Bin"
	FirstInNewBin = "First in New Bin"
	Isolated      = "Isolated"
)

// maxRefusals is how many FlowFiles in a row may not fit before a bin stops waiting for one that does.
const maxRefusals = 5

// Pack puts a FlowFile in the first bin of its group that has room. termination is "" unless it ends a bin.
func (s *Set[T]) Pack(f component.FlowFile, key Group, termination string) *component.Relationship {
	size, candidates := f.Size(), s.groups[key]
	if termination == FirstInNewBin || termination == Isolated {
		if len(candidates) > 0 {
			s.Seal(candidates[0], Terminated)
		}
		candidates = nil
	}
	var b *Bin[T]
	for _, candidate := range candidates {
		if size <= s.MaxSize-candidate.Size() {
			b = candidate
			break
		}
		candidate.refusals++
	}
	if b == nil {
		b = s.Start(key)
	}
	route := s.append(b, f, 1)
	switch {
	case size > s.MaxSize:
		s.Seal(b, Oversized)
	case termination == LastInBin || termination == Isolated:
		s.Seal(b, Terminated)
	default:
		s.sealIfFull(b)
	}
	return route
}

// Fill puts a FlowFile of so many entries in its group's bin, even if that then passes a
// maximum. The minimums come first: a bin that lacks one is never full.
func (s *Set[T]) Fill(f component.FlowFile, key Group, entries int64) (*Bin[T], *component.Relationship) {
	b := s.Find(key)
	if b == nil {
		b = s.Start(key)
	}
	route := s.append(b, f, entries)
	if s.hasEnough(b) {
		s.sealIfFull(b)
	}
	return b, route
}

func (s *Set[T]) append(b *Bin[T], f component.FlowFile, entries int64) *component.Relationship {
	b.entries += entries
	// The rank keeps the order of arrival, across queues and whatever their prioritizers.
	return s.Hold(b, f, int64(b.Len()))
}

func (s *Set[T]) sealIfFull(b *Bin[T]) {
	switch {
	case b.Size() >= s.MaxSize:
		s.Seal(b, FullOfBytes)
	case b.entries >= s.MaxEntries:
		s.Seal(b, FullOfEntries)
	}
}
