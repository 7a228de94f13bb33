// Package binning decides which FlowFiles a merger puts together, and when.
package binning

import (
	"cmp"
	"container/list"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/component"
)

// Reason is why a bin is due.
type Reason string

// The reasons, by the names that NiFi's MergeContent has for them.
const (
	FullOfBytes   Reason = "MAX_BYTES_THRESHOLD_REACHED"
	FullOfEntries Reason = "MAX_ENTRIES_THRESHOLD_REACHED"
	FullEnough    Reason = "MIN_THRESHOLDS_REACHED"
	Terminated    Reason = "BIN_TERMINATION_SIGNAL"
	TimedOut      Reason = "TIMEOUT"
	PushedOut     Reason = "BIN_MANAGER_FULL"
	Oversized     Reason = "UNSET"
)

// graceInputs is how much waiting input is binned before too many bins push
// one out. NiFi bins this many at a time, and flows that interleave more
// groups than they have bins rely on it.
const graceInputs = 1000

// Limits say when a bin is due. An entry is a FlowFile, or whatever [Set.Fill] is told to count.
type Limits struct {
	// Whole is for bins that wait for particular members, and so are never full enough.
	Whole bool
	// OutlastFlush leaves the members of such a bin queued when the input ends, instead of timing it out.
	OutlastFlush           bool
	MinEntries, MaxEntries int64
	MinSize, MaxSize       int64
	MaxBins                int
	MaxAge                 time.Duration // or 0
}

// Group is what the FlowFiles of a bin have in common. An absent attribute is not an empty one.
type Group struct {
	Value   string
	Present bool
	// Content tells apart contents that must not be mixed.
	Content string
}

// Bin is FlowFiles that wait to be merged, and what their processor knows of them.
type Bin[T any] struct {
	component.Bin
	Group   Group
	Started time.Time
	// Reason is why the bin is due. Once it is set, the bin takes no more.
	Reason Reason
	Notes  T

	number, entries int64
	refusals        int
	place           *list.Element
	fragments       *fragmentSet
}

// Set is the bins of one processor.
type Set[T any] struct {
	Limits
	newBin func() component.Bin

	open    list.List           // those that take more, oldest first
	groups  map[Group][]*Bin[T] // the same
	due     []*Bin[T]
	started int64
	excess  int // the inputs since there came to be too many
}

// NewSet takes [component.Spec.NewBin]. Set the limits before the first input.
func NewSet[T any](newBin func() component.Bin) *Set[T] {
	return &Set[T]{newBin: newBin, groups: map[Group][]*Bin[T]{}}
}

// Waiting is how many bins take more.
func (s *Set[T]) Waiting() int { return s.open.Len() }

// Find returns the oldest bin of a group that takes more, or nil.
func (s *Set[T]) Find(key Group) *Bin[T] {
	if bins := s.groups[key]; len(bins) > 0 {
		return bins[0]
	}
	return nil
}

// Start returns a new bin, which must be given a member at once.
func (s *Set[T]) Start(key Group) *Bin[T] {
	key.Value = strings.Clone(key.Value)
	b := &Bin[T]{Bin: s.newBin(), Group: key, Started: time.Now(), number: s.started}
	b.place, s.groups[key], s.started = s.open.PushBack(b), append(s.groups[key], b), s.started+1
	return b
}

// Seal makes a bin due.
func (s *Set[T]) Seal(b *Bin[T], reason Reason) {
	b.Reason, s.due = reason, append(s.due, b)
	s.open.Remove(b.place)
	if rest := slices.DeleteFunc(s.groups[b.Group], func(other *Bin[T]) bool { return other == b }); len(rest) > 0 {
		s.groups[b.Group] = rest
	} else {
		delete(s.groups, b.Group)
	}
}

// Hold is [component.Bin.Hold] for a bin of the set.
func (s *Set[T]) Hold(b *Bin[T], f component.FlowFile, rank int64) *component.Relationship {
	if s.excess++; s.open.Len() <= s.MaxBins {
		s.excess = 0
	}
	b.refusals = 0
	return b.Hold(f, rank)
}

// MergeDue hands the bins that are due to merge, oldest first, and returns when the next one will be.
func (s *Set[T]) MergeDue(tick component.Tick, merge func(b *Bin[T], now time.Time) error) (next time.Time, err error) {
	s.sealDue(tick, false)
	for s.open.Len() > s.MaxBins && (tick.Drained || s.excess >= graceInputs) {
		s.Seal(s.oldest(), PushedOut)
	}
	s.sealDue(tick, tick.Drained)

	slices.SortFunc(s.due, func(a, b *Bin[T]) int { return cmp.Compare(a.number, b.number) })
	done := 0
	for ; done < len(s.due) && err == nil; done++ {
		err = merge(s.due[done], tick.Now)
	}
	switch s.due = slices.Delete(s.due, 0, done); {
	case len(s.due) > 0: // left by an error
		next = tick.Now
	case s.open.Len() > 0 && s.MaxAge > 0:
		next = s.oldest().Started.Add(s.MaxAge)
	}
	return next, err
}

func (s *Set[T]) oldest() *Bin[T] { return s.open.Front().Value.(*Bin[T]) }

func (s *Set[T]) hasEnough(b *Bin[T]) bool {
	return !s.Whole && b.entries >= s.MinEntries && b.Size() >= s.MinSize
}

// sealDue seals the bins that have waited long enough. With idle, no input is left to wait for.
func (s *Set[T]) sealDue(tick component.Tick, idle bool) {
	for place := s.open.Front(); place != nil; {
		b := place.Value.(*Bin[T])
		switch place = place.Next(); {
		case s.hasEnough(b) && (idle || b.refusals > maxRefusals):
			s.Seal(b, FullEnough)
		case s.MaxAge > 0 && tick.Now.Sub(b.Started) >= s.MaxAge, idle && tick.Flush && !s.OutlastFlush:
			s.Seal(b, TimedOut)
		case s.Whole: // only age counts, and the rest are younger
			return
		}
	}
}
