package packing

import (
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/component"
)

// Why a bin is merged, by NiFi's names.
const (
	fullOfBytes   = "MAX_BYTES_THRESHOLD_REACHED"
	fullOfEntries = "MAX_ENTRIES_THRESHOLD_REACHED"
	fullEnough    = "MIN_THRESHOLDS_REACHED"
	terminated    = "BIN_TERMINATION_SIGNAL"
	timedOut      = "TIMEOUT"
	pushedOut     = "BIN_MANAGER_FULL"
	oversized     = "UNSET"
)

// Where a FlowFile that ends a bin goes.
const (
	lastInBin     = "Last in Bin"
	firstInNewBin = "First in New Bin"
	isolated      = "Isolated"
)

const (
	// maxRefusals is how many FlowFiles in a row may not fit before a bin stops waiting for one that does.
	maxRefusals = 5
	// graceInputs is how much waiting input is binned before too many bins push
	// one out. NiFi bins this many at a time, and flows that interleave more
	// groups than they have bins rely on it.
	graceInputs = 1000
)

type limits struct {
	defragment                      bool
	minEntries, maxEntries, maxBins int
	minSize, maxSize                int64
	maxAge                          time.Duration // or 0
}

// group is what the FlowFiles of a bin have in common. An absent attribute is not an empty one.
type group struct {
	value   string
	present bool
}

type bin struct {
	component.Bin
	group    group
	started  time.Time
	refusals int
	// reason is why the bin is due. Once it is set, the bin takes no more.
	reason    string
	fragments *fragmentSet // with Defragment
}

// binSet decides which FlowFiles go together, and when.
type binSet struct {
	limits
	newBin func() component.Bin

	all    []*bin           // oldest first
	groups map[group][]*bin // those that take more, oldest first
	open   int              // how many of those there are
	excess int              // the inputs since there came to be too many
}

func (s *binSet) start(key group) *bin {
	key.value = strings.Clone(key.value)
	b := &bin{Bin: s.newBin(), group: key, started: time.Now()}
	s.all, s.groups[key], s.open = append(s.all, b), append(s.groups[key], b), s.open+1
	return b
}

// seal makes a bin due.
func (s *binSet) seal(b *bin, reason string) {
	b.reason, s.open = reason, s.open-1
	if rest := slices.DeleteFunc(s.groups[b.group], func(other *bin) bool { return other == b }); len(rest) > 0 {
		s.groups[b.group] = rest
	} else {
		delete(s.groups, b.group)
	}
}

func (s *binSet) hold(b *bin, f component.FlowFile, rank int64) *component.Relationship {
	if s.excess++; s.open <= s.maxBins {
		s.excess = 0
	}
	b.refusals = 0
	return b.Hold(f, rank)
}

// pack puts a FlowFile in the first bin of its group that has room.
func (s *binSet) pack(f component.FlowFile, key group, termination string) *component.Relationship {
	size, candidates := f.Size(), s.groups[key]
	if termination == firstInNewBin || termination == isolated {
		if len(candidates) > 0 {
			s.seal(candidates[0], terminated)
		}
		candidates = nil
	}
	var b *bin
	for _, candidate := range candidates {
		if size <= s.maxSize-candidate.Size() {
			b = candidate
			break
		}
		candidate.refusals++
	}
	if b == nil {
		b = s.start(key)
	}
	// The rank keeps the order of arrival, across queues and whatever their prioritizers.
	route := s.hold(b, f, int64(b.Len()))
	switch {
	case size > s.maxSize:
		s.seal(b, oversized)
	case termination == lastInBin || termination == isolated:
		s.seal(b, terminated)
	case b.Size() >= s.maxSize:
		s.seal(b, fullOfBytes)
	case b.Len() >= s.maxEntries:
		s.seal(b, fullOfEntries)
	}
	return route
}

// mergeDue hands the bins that are due to merge, and returns when the next one will be.
func (s *binSet) mergeDue(tick component.Tick, merge func(*bin, time.Time) error) (next time.Time, err error) {
	s.sealDue(tick, false)
	crowded := func() bool { return s.open > s.maxBins && (tick.Drained || s.excess >= graceInputs) }
	for _, b := range s.all {
		if b.reason == "" && crowded() {
			s.seal(b, pushedOut)
		}
	}
	s.sealDue(tick, tick.Drained)

	s.all = slices.DeleteFunc(s.all, func(b *bin) bool {
		if b.reason == "" || err != nil {
			return false
		}
		err = merge(b, tick.Now)
		return true
	})
	switch {
	case len(s.all) > s.open: // left by an error
		next = tick.Now
	case len(s.all) > 0 && s.maxAge > 0:
		next = s.all[0].started.Add(s.maxAge)
	}
	return next, err
}

// sealDue seals the bins that have waited long enough. With idle, no input is left to wait for.
func (s *binSet) sealDue(tick component.Tick, idle bool) {
	for _, b := range s.all {
		enough := !s.defragment && b.Len() >= s.minEntries && b.Size() >= s.minSize
		switch {
		case b.reason != "":
		case enough && (idle || b.refusals > maxRefusals):
			s.seal(b, fullEnough)
		case s.maxAge > 0 && tick.Now.Sub(b.started) >= s.maxAge, idle && tick.Flush && !s.defragment:
			s.seal(b, timedOut)
		}
	}
}
