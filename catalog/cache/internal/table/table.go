// Package table holds the entries of a cache server, in memory and optionally on disk.
package table

import (
	"container/heap"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"
)

// Eviction says which entry makes room for a new one. Storing a value makes its entry new again.
type Eviction int

// The strategies. Ties go against the older entry.
const (
	LeastFrequentlyUsed Eviction = iota
	LeastRecentlyUsed
	FirstInFirstOut
)

// Options configure a table.
type Options struct {
	MaxEntries int
	Eviction   Eviction
	// Dir is where the entries are kept, or "" for nowhere.
	Dir string
	Log *slog.Logger
}

type entry struct {
	key      string
	value    []byte // never changed, so readers need no copy
	revision int64
	// hits and then age give its turn to be evicted.
	hits, age int64
	place     int
}

// Table is a map of bounded size. It is safe for concurrent use. Nothing that its
// methods return may be told to anyone before a later [Table.Commit] has succeeded.
type Table struct {
	Options

	mu      sync.Mutex
	entries map[string]*entry
	turns   evictionHeap
	// clock starts at the time in nanoseconds, so no revision comes twice, even across restarts.
	clock   int64
	bytes   int64
	evicted bool
	// pending is the records that are not written yet, and changes counts all that were made.
	pending []byte
	changes int64

	disk *disk // or nil
}

// Open returns a table with the entries that its directory has.
func Open(options Options) (*Table, error) {
	t := &Table{Options: options, entries: map[string]*entry{}, clock: time.Now().UnixNano()}
	if t.Dir == "" {
		return t, nil
	}
	return t, t.load()
}

// Get returns a value and its revision, which is never 0, or -1 if there is none.
func (t *Table) Get(key string) (value []byte, revision int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.use(key); e != nil {
		return e.value, e.revision
	}
	return nil, -1
}

// Put stores a value, which nobody may change afterwards.
func (t *Table) Put(key string, value []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.put(key, value)
}

// PutIfAbsent stores a value unless the key has one, which it then returns.
func (t *Table) PutIfAbsent(key string, value []byte) (present []byte, found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.use(key); e != nil {
		return e.value, true
	}
	t.put(key, value)
	return nil, false
}

// Replace stores a value if the key has that revision, where 0 stands for an absent key.
func (t *Table) Replace(key string, revision int64, value []byte) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.entries[key]; e == nil && revision != 0 || e != nil && e.revision != revision {
		return false
	}
	t.put(key, value)
	return true
}

// Remove returns the value that it removed.
func (t *Table) Remove(key string) (value []byte, found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.entries[key]
	if e == nil {
		return nil, false
	}
	t.remove(e)
	return e.value, true
}

// RemoveRevision removes a key if it has that revision.
func (t *Table) RemoveRevision(key string, revision int64) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.entries[key]
	if e == nil || e.revision != revision {
		return false
	}
	t.remove(e)
	return true
}

// Keys returns the keys, in no order.
func (t *Table) Keys() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Keys(t.entries))
}

func (t *Table) use(key string) *entry {
	e := t.entries[key]
	switch {
	case e == nil || t.Eviction == FirstInFirstOut:
		return e
	case t.Eviction == LeastFrequentlyUsed:
		e.hits++
	default:
		t.clock++
		e.age = t.clock
	}
	heap.Fix(&t.turns, e.place)
	return e
}

func (t *Table) put(key string, value []byte) {
	if t.entries[key] == nil {
		t.trim(t.MaxEntries - 1)
	}
	t.note(record{key: key, value: value})
}

func (t *Table) remove(e *entry) { t.note(record{removes: true, key: e.key}) }

// trim evicts entries until at most some are left.
func (t *Table) trim(most int) {
	for len(t.entries) > most {
		if t.remove(t.turns[0]); !t.evicted {
			t.evicted = true
			t.Log.Warn("The cache is full, so new entries push others out. If it holds signals or the keys of duplicates, raise Maximum Cache Entries.", "entries", t.MaxEntries)
		}
	}
}

func (t *Table) note(r record) {
	if t.apply(r); t.Dir != "" {
		t.pending, t.changes = r.appendTo(t.pending), t.changes+1
	}
}

func (t *Table) apply(r record) {
	if old := t.entries[r.key]; old != nil {
		heap.Remove(&t.turns, old.place)
		delete(t.entries, r.key)
		t.bytes -= int64(len(old.key) + len(old.value))
	}
	if r.removes {
		return
	}
	t.clock++
	e := &entry{key: r.key, value: r.value, revision: t.clock, age: t.clock}
	if t.Eviction == LeastFrequentlyUsed {
		e.hits = r.hits
	}
	heap.Push(&t.turns, e)
	t.entries[r.key] = e
	t.bytes += int64(len(r.key) + len(r.value))
}

// evictionHeap has the next entry to evict first.
type evictionHeap []*entry

func (h evictionHeap) Len() int { return len(h) }

func (h evictionHeap) Less(i, j int) bool {
	return h[i].hits < h[j].hits || h[i].hits == h[j].hits && h[i].age < h[j].age
}

func (h evictionHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].place, h[j].place = i, j
}

func (h *evictionHeap) Push(x any) {
	e := x.(*entry)
	e.place, *h = len(*h), append(*h, e)
}

func (h *evictionHeap) Pop() any {
	last := len(*h) - 1
	e := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return e
}
