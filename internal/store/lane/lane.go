// Package lane is an ordered collection of FlowFiles that spills to disk. A queue
// is two lanes, the ready and the penalized, and a merger's bin is another.
//
// A lane has three parts, and its head is the first of their heads:
//
//   - a sorted list, which takes each FlowFile that sorts after its last. In a
//     first in, first out queue that is nearly all of them;
//   - a heap, for the rest;
//   - runs: immutable sorted files, each with its next few FlowFiles in memory.
//
// When the first two grow too large they become a run. So order holds across all
// of a backlog, memory holds only a little of it, and a checkpoint needs only
// what is in memory and a position in each run. A run is synced when it is
// written, and deleted only after a checkpoint that no longer names it.
package lane

import (
	"errors"
	"io/fs"
	"slices"
	"unsafe"

	"runnel.example/runnel/internal/store/flowfile"
)

// Lane is an ordered collection of FlowFiles. It is not safe for concurrent use.
type Lane struct {
	spool *Spool
	order Order

	sorted []*flowfile.FlowFile // from first on
	first  int
	heap   []*flowfile.FlowFile
	runs   []*run // a heap, by the head of each

	count    int64
	weight   int   // roughly the bytes of attributes in sorted and heap
	lastBase *byte // so that siblings count their shared attributes once
	reported int   // what the spool believes that sorted and heap hold
	retryAt  int   // after a failed spill, the size at which to try again
	borrowed bool  // the runs belong to another lane
	detached bool  // that lane goes on changing, and may delete them
}

// Len is the number of FlowFiles.
func (l *Lane) Len() int64 { return l.count }

// Order is the order of the FlowFiles.
func (l *Lane) Order() Order { return l.order }

func (l *Lane) before(a, b *flowfile.FlowFile) bool { return l.order.Compare(a, b) < 0 }
func (l *Lane) runBefore(a, b *run) bool            { return l.before(a.next[0], b.next[0]) }
func (l *Lane) resident() int                       { return len(l.sorted) - l.first + len(l.heap) }

// Push adds a FlowFile. Call Settle after a series of them.
func (l *Lane) Push(f *flowfile.FlowFile) {
	l.count++
	l.weight += len(f.Attrs.Own)
	if base := unsafe.StringData(string(f.Attrs.Base)); base != l.lastBase {
		l.weight, l.lastBase = l.weight+len(f.Attrs.Base), base
	}
	if l.first < len(l.sorted) && l.before(f, l.sorted[len(l.sorted)-1]) {
		l.heap = append(l.heap, f)
		siftUp(l.heap, l.before)
		return
	}
	if len(l.sorted) == cap(l.sorted) && l.first >= len(l.sorted)/2 {
		kept := copy(l.sorted, l.sorted[l.first:])
		clear(l.sorted[kept:])
		l.sorted, l.first = l.sorted[:kept], 0
	}
	l.sorted = append(l.sorted, f)
}

// Peek returns the first FlowFile, or nil.
func (l *Lane) Peek() *flowfile.FlowFile {
	var head *flowfile.FlowFile
	if l.first < len(l.sorted) {
		head = l.sorted[l.first]
	}
	if len(l.heap) > 0 && (head == nil || l.before(l.heap[0], head)) {
		head = l.heap[0]
	}
	if len(l.runs) > 0 && (head == nil || l.before(l.runs[0].next[0], head)) {
		head = l.runs[0].next[0]
	}
	return head
}

// Pop removes and returns the first FlowFile, or nil. An error leaves the lane
// as it was.
func (l *Lane) Pop() (*flowfile.FlowFile, error) {
	head := l.Peek()
	switch {
	case head == nil:
		return nil, nil
	case l.first < len(l.sorted) && head == l.sorted[l.first]:
		l.sorted[l.first] = nil
		l.first++
	case len(l.heap) > 0 && head == l.heap[0]:
		l.heap = removeTop(l.heap, l.before)
	default:
		if err := l.advanceRun(); err != nil {
			return nil, err
		}
	}
	l.count--
	return head, nil
}

func (l *Lane) advanceRun() error {
	r := l.runs[0]
	switch {
	case len(r.next) > 1:
		r.next = r.next[1:]
	case r.unread > 0:
		if err := l.spool.readBlock(r); l.detached && errors.Is(err, fs.ErrNotExist) {
			l.count, r.unread = l.count-r.unread, 0
			return l.advanceRun()
		} else if err != nil {
			return err
		}
	default:
		l.runs = removeTop(l.runs, l.runBefore)
		if !l.borrowed {
			l.spool.retire(r.id)
		}
		return nil
	}
	siftDown(l.runs, l.runBefore)
	return nil
}

// Settle spills to disk if the lane, or all lanes together, hold too much in
// memory. If the disk refuses, the FlowFiles stay in memory.
func (l *Lane) Settle() {
	resident := l.resident()
	if resident < l.reported {
		l.weight = l.weight / l.reported * resident
	}
	l.spool.resident.Add(int64(resident - l.reported))
	l.reported = resident
	if resident >= l.retryAt && l.spool.mustSpill(resident, l.weight) {
		l.spill()
	}
}

func (l *Lane) spill() {
	files := l.takeResident()
	r, err := l.spool.write(files)
	if err != nil {
		l.sorted, l.retryAt = files, 2*len(files)
		return
	}
	l.addRun(r)
	l.weight, l.retryAt = 0, 0
	l.Settle()
}

// takeResident empties the list and the heap into one sorted slice.
func (l *Lane) takeResident() []*flowfile.FlowFile {
	files := l.sorted[l.first:]
	if len(l.heap) > 0 {
		files = append(files, l.heap...)
		slices.SortFunc(files, l.order.Compare)
	}
	l.sorted, l.first, l.heap = nil, 0, nil
	return files
}

func (l *Lane) addRun(r *run) {
	l.runs = append(l.runs, r)
	siftUp(l.runs, l.runBefore)
}

// TakeIf removes and returns the FlowFiles outside runs that match.
func (l *Lane) TakeIf(match func(*flowfile.FlowFile) bool) (taken []*flowfile.FlowFile) {
	l.sorted = slices.DeleteFunc(l.takeResident(), func(f *flowfile.FlowFile) bool {
		matches := match(f)
		if matches {
			taken = append(taken, f)
		}
		return matches
	})
	l.count -= int64(len(taken))
	return taken
}

// Absorb moves all of another lane into this one. That reads nothing from disk
// if they have the same order. An error leaves each FlowFile in one of the two.
func (l *Lane) Absorb(other *Lane) error {
	if other.order == l.order {
		for _, r := range other.runs {
			l.addRun(r)
			l.count, other.count = l.count+r.len(), other.count-r.len()
		}
		other.runs = nil
	}
	return other.Drain(l.pushAndSettle)
}

func (l *Lane) pushAndSettle(f *flowfile.FlowFile) {
	l.Push(f)
	l.Settle()
}

// Drain empties the lane in order.
func (l *Lane) Drain(take func(*flowfile.FlowFile)) error {
	defer l.Settle()
	for l.count > 0 {
		f, err := l.Pop()
		if err != nil {
			return err
		}
		take(f)
	}
	return nil
}

// Discard empties the lane without reading it.
func (l *Lane) Discard() {
	for _, r := range l.runs {
		l.spool.retire(r.id)
	}
	l.spool.resident.Add(int64(-l.reported))
	*l = Lane{spool: l.spool, order: l.order}
}

// Cursor returns a lane to Peek and Pop that leaves this one as it is. It is
// valid until this one changes.
func (l *Lane) Cursor() *Lane {
	c := &Lane{
		spool: l.spool, order: l.order, count: l.count, borrowed: true,
		sorted: slices.Clone(l.sorted[l.first:]), heap: slices.Clone(l.heap),
	}
	for _, r := range l.runs {
		copied := *r
		c.runs = append(c.runs, &copied)
	}
	return c
}
