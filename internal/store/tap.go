package store

import (
	"slices"
	"sync"

	"runnel.example/runnel/internal/store/flowfile"
)

// tapAttributes bounds the bytes of attributes that a tap keeps between two collections.
const tapAttributes = 4 << 20

// Tap copies some of the FlowFiles that enter a queue, and counts the rest. It keeps
// no content alive, and wakes nobody: a commit only fills the room that the last
// Collect left, so a tap that is not collected costs it one addition.
type Tap struct {
	store *Store
	queue *Queue

	mu     sync.Mutex
	files  []flowfile.FlowFile // its capacity is the room
	bytes  int
	missed int64
}

// Tap starts to watch a queue, with room for some FlowFiles. It must be closed.
func (s *Store) Tap(q *Queue, room int) *Tap {
	t := &Tap{store: s, queue: q, files: make([]flowfile.FlowFile, 0, room)}
	s.changeTaps(func(taps []*Tap) []*Tap { return append(taps, t) })
	return t
}

// Close ends the tap.
func (t *Tap) Close() {
	t.store.changeTaps(func(taps []*Tap) []*Tap {
		return slices.DeleteFunc(taps, func(other *Tap) bool { return other == t })
	})
}

func (s *Store) changeTaps(change func([]*Tap) []*Tap) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if taps := change(slices.Clone(s.openTaps())); len(taps) > 0 {
		s.taps.Store(&taps)
	} else {
		s.taps.Store(nil)
	}
}

func (s *Store) openTaps() []*Tap {
	if taps := s.taps.Load(); taps != nil {
		return *taps
	}
	return nil
}

// Collect returns the copies made since the last call, and how many FlowFiles there
// was no room for. The next copies go into spare, as far as its capacity reaches.
func (t *Tap) Collect(spare []flowfile.FlowFile) (files []flowfile.FlowFile, missed int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	files, missed = t.files, t.missed
	t.files, t.bytes, t.missed = spare[:0], 0, 0
	return files, missed
}

// showTaps must run while the commit still owns its FlowFiles.
func (s *Store) showTaps(e *effects) {
	for _, t := range s.openTaps() {
		for i := range e.flows {
			if f := &e.flows[i]; f.queue == t.queue && f.in.Count > 0 {
				t.offer(f)
			}
		}
	}
}

func (t *Tap) offer(f *flow) {
	t.mu.Lock()
	defer t.mu.Unlock()
	had := len(t.files)
	for i := 0; i < len(f.staged) && t.hasRoom(); i++ {
		t.keep(&f.staged[i])
	}
	for i := 0; i < len(f.arrivals) && t.hasRoom(); i++ {
		t.keep(f.arrivals[i])
	}
	t.missed += f.in.Count - int64(len(t.files)-had)
}

func (t *Tap) hasRoom() bool { return len(t.files) < cap(t.files) && t.bytes < tapAttributes }

func (t *Tap) keep(f *flowfile.FlowFile) {
	t.files, t.bytes = append(t.files, *f), t.bytes+f.Attrs.Size()
}

// stageForTaps copies the first arrivals of a large commit, which has put them on
// disk by the time that taps may see them.
func (s *Store) stageForTaps(f *flow) {
	const most = 1024
	if f.staged != nil || !slices.ContainsFunc(s.openTaps(), func(t *Tap) bool { return t.queue == f.queue }) {
		return
	}
	for _, arrival := range f.arrivals[:min(len(f.arrivals), most)] {
		f.staged = append(f.staged, *arrival)
	}
}
