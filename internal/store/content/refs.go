package content

import (
	"time"

	"runnel.example/runnel/internal/store/flowfile"
)

// Blocks grow with their offset, so that a huge file needs few counters:
// 64 KiB up to 32 MiB, 1 MiB up to 1 GiB, and 64 MiB beyond.
const (
	smallShift, mediumShift, largeShift = 16, 20, 26
	smallEnd, mediumEnd                 = 32 << 20, 1 << 30

	smallBlocks  = smallEnd >> smallShift
	mediumBlocks = (mediumEnd - smallEnd) >> mediumShift
)

func blockOf(offset int64) int {
	switch {
	case offset < smallEnd:
		return int(offset >> smallShift)
	case offset < mediumEnd:
		return smallBlocks + int((offset-smallEnd)>>mediumShift)
	}
	return smallBlocks + mediumBlocks + int((offset-mediumEnd)>>largeShift)
}

func blockStart(block int) int64 {
	switch {
	case block < smallBlocks:
		return int64(block) << smallShift
	case block < smallBlocks+mediumBlocks:
		return smallEnd + int64(block-smallBlocks)<<mediumShift
	}
	return mediumEnd + int64(block-smallBlocks-mediumBlocks)<<largeShift
}

// Tally is the references that a commit adds and removes.
type Tally struct{ added, removed []span }

// span is count claims that each touch the blocks from first to last.
type span struct {
	file        uint64
	first, last int32
	count       int32
}

func addSpan(spans []span, c flowfile.Claim) []span {
	if c.Length == 0 {
		return spans
	}
	first, last := int32(blockOf(c.Offset)), int32(blockOf(c.Offset+c.Length-1))
	if n := len(spans) - 1; n >= 0 && spans[n].file == c.File && spans[n].first == first && spans[n].last == last {
		spans[n].count++
		return spans
	}
	return append(spans, span{file: c.File, first: first, last: last, count: 1})
}

// Replace notes that a FlowFile's content changed. The zero Claim stands for a
// FlowFile that did not exist before, or does not after.
func (t *Tally) Replace(before, after flowfile.Claim) {
	if before != after {
		t.removed, t.added = addSpan(t.removed, before), addSpan(t.added, after)
	}
}

// Reset empties the tally.
func (t *Tally) Reset() { t.added, t.removed = t.added[:0], t.removed[:0] }

// Apply counts the references of the commit at a journal position.
func (s *Store) Apply(t *Tally, seq uint64, now time.Time) {
	if len(t.added) == 0 && len(t.removed) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, sp := range t.added {
		s.entry(sp.file).count(sp, sp.count)
	}
	for _, sp := range t.removed {
		f := s.entry(sp.file)
		f.count(sp, -sp.count)
		f.released, f.releasedAt = max(f.released, seq), now
	}
}

// entry makes a file without a path for one that is not on disk. Replay meets
// those when the archive has dropped them since; [Store.Verify] sorts them out.
func (s *Store) entry(id uint64) *file {
	f := s.files[id]
	if f == nil {
		f = &file{id: id}
		s.files[id] = f
	}
	return f
}

func (f *file) count(sp span, delta int32) {
	if missing := int(sp.last) + 1 - len(f.refs); missing > 0 {
		f.refs = append(f.refs, make([]int32, missing)...)
	}
	for block := sp.first; block <= sp.last; block++ {
		f.refs[block] += delta
	}
	f.used = true
}

// lastLive is the last block that has references, or -1.
func (f *file) lastLive() int {
	block := len(f.refs) - 1
	for block >= 0 && f.refs[block] == 0 {
		block--
	}
	return block
}
