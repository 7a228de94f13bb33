package dbread

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"runnel.example/runnel/record"
)

// maxTies is how many rows with the highest value are remembered even past the window's capacity.
const maxTies = 100_000

// A window finds rows that commit late.
//
// A transaction takes its id or its timestamp before it commits, so a row may appear below a
// maximum that has been read already, or beside it. The window remembers a fingerprint of each
// row read from a floor up to the maximum. Before a run, a narrow query of that range shows
// whether it has rows that were not read. Only then does the run start at the floor, and skip
// the rows that it remembers.
//
// A fingerprint is of the primary key and the tracked value. Without a key it is of the whole row,
// which an update or a column such as now() changes. So there, a value is read again only when
// it has more rows than before.
//
// A transaction that the last run missed began no longer than the look-back before that run. Its
// value is therefore not below the maximum that was known by then, and the floor rises to that.
type window struct {
	mark     *mark
	capacity int
	// keepsTies is for reading in order, where a run may end among equal values.
	keepsTies bool
	// basis names the key's columns. It is empty without a key.
	basis string

	// floor is null if the window goes all the way down. It is inside unless excluded.
	floor    record.Value
	excluded bool
	buckets  map[string]*bucket
	size     int
	// pruneAt is the size at which to make room.
	pruneAt int
	// overflowed is set once rows with the highest value have been forgotten.
	overflowed bool

	// Of one run: the fingerprints that it has yet to meet again, and whether each value that the probe met has unread rows.
	unmet map[uint64]int
	late  map[string]bool
	buf   []byte
}

// bucket is the rows that have one value.
type bucket struct {
	value record.Value
	Text  string `json:"v"`
	// Seen is when the value was first stored, in seconds since 1970.
	Seen int64 `json:"t"`
	// Gone is how many of the rows are no longer there. Prints has 8 bytes for each row.
	Gone   int    `json:"g,omitempty"`
	Prints []byte `json:"p"`
}

func (b *bucket) rows() int { return len(b.Prints) / 8 }

type storedWindow struct {
	Max      string    `json:"max"`
	Basis    string    `json:"key"`
	Floor    *string   `json:"floor"`
	Excluded bool      `json:"excluded"`
	Buckets  []*bucket `json:"values"`
}

// load restores the window. If it was stored for another maximum or key, nothing is known of
// the rows up to the maximum, and it starts above them.
func (w *window) load(text string) {
	w.buckets, w.unmet, w.late, w.pruneAt = map[string]*bucket{}, map[uint64]int{}, map[string]bool{}, 2*w.capacity
	var stored storedWindow
	if json.Unmarshal([]byte(text), &stored) != nil || stored.Basis != w.basis || stored.Max != storedText(w.mark.max) {
		w.floor, w.excluded = w.mark.max, true
		return
	}
	if w.excluded = stored.Excluded; stored.Floor != nil {
		w.floor = w.mark.parse(*stored.Floor)
	}
	for _, b := range stored.Buckets {
		b.value, w.buckets[b.Text], w.size = w.mark.parse(b.Text), b, w.size+b.rows()
		for i := range b.rows() {
			w.unmet[binary.LittleEndian.Uint64(b.Prints[8*i:])]++
		}
	}
}

func (w *window) store(now time.Time) string {
	w.prune()
	stored := storedWindow{Max: storedText(w.mark.max), Basis: w.basis, Excluded: w.excluded}
	if !w.floor.IsNull() {
		stored.Floor = new(storedText(w.floor))
	}
	for _, text := range slices.Sorted(maps.Keys(w.buckets)) {
		b := w.buckets[text]
		if b.Seen == 0 {
			b.Seen = now.Unix() + 1
		}
		stored.Buckets = append(stored.Buckets, b)
	}
	text, _ := json.Marshal(stored) // it is all text and numbers
	return string(text)
}

// isEmpty reports whether no value lies between the floor and the maximum.
func (w *window) isEmpty() bool {
	return w.mark.max.IsNull() || w.excluded && !w.floor.IsNull() && w.floor.Equal(w.mark.max)
}

// fromFloor is the condition for the window's rows and those above it.
func (w *window) fromFloor() string {
	switch {
	case w.floor.IsNull():
		return w.mark.sql + " IS NOT NULL"
	case w.excluded:
		return w.mark.is(">", w.floor)
	}
	return w.mark.is(">=", w.floor)
}

func (w *window) holds(v record.Value) bool {
	if w.floor.IsNull() || w.mark.isOdd(v) {
		return true
	}
	order := compare(v, w.floor)
	return order > 0 || order == 0 && !w.excluded
}

// fingerprint is of the values at some places in a row, or of all.
func (w *window) fingerprint(row []record.Value, places []int) uint64 {
	w.buf = w.buf[:0]
	add := func(v record.Value) {
		start := len(w.buf)
		switch kind := v.Kind(); {
		case kind == record.KindTimestamp:
			t := v.Time(time.UTC)
			w.buf = binary.AppendVarint(binary.AppendVarint(w.buf, t.Unix()), int64(t.Nanosecond()))
		case kind.IsInteger() || kind.IsTemporal():
			w.buf = binary.AppendVarint(w.buf, v.Int())
		default:
			w.buf = record.Formats{Zone: time.UTC}.AppendText(w.buf, v)
		}
		w.buf = binary.AppendUvarint(append(w.buf, byte(v.Kind())), uint64(len(w.buf)-start))
	}
	for _, i := range places {
		add(row[i])
	}
	if places == nil {
		for _, v := range row {
			add(v)
		}
	}
	return xxh3.Hash(w.buf)
}

// probe reads the tracked value and the key of each row in the window, and reports whether any has not been read.
func (w *window) probe(each func(visit func(row []record.Value)) error) (late bool, err error) {
	counts := map[string]int{}
	err = each(func(row []record.Value) {
		// The database may order text in a way of its own, and so give what has been forgotten.
		text := storedText(row[0])
		if !w.holds(row[0]) {
			w.late[text] = false
			return
		}
		counts[text]++
		w.late[text] = w.late[text] || w.basis != "" && w.unmet[w.fingerprint(row, nil)] == 0
	})
	if err != nil {
		return false, err
	}
	if w.basis == "" {
		for text, count := range counts {
			b := w.buckets[text]
			w.late[text] = b == nil || count > b.rows()-b.Gone
		}
		for text, b := range w.buckets {
			if !w.late[text] && !w.mark.isOdd(b.value) {
				b.Gone = b.rows() - counts[text]
			}
		}
	}
	return slices.Contains(slices.Collect(maps.Values(w.late)), true), nil
}

// wasRead reports whether an earlier run has read a row. places are those of its fingerprint.
func (w *window) wasRead(v record.Value, row []record.Value, places []int) bool {
	if v.IsNull() || len(w.late)+len(w.unmet) == 0 {
		return false
	}
	if late, probed := w.late[storedText(v)]; probed && !late {
		return true
	}
	sum := w.fingerprint(row, places)
	if w.unmet[sum] == 0 {
		return false
	}
	w.unmet[sum]--
	return true
}

func (w *window) remember(v record.Value, row []record.Value, places []int) {
	if v.IsNull() || !w.holds(v) {
		return
	}
	text := storedText(v)
	b := w.buckets[text]
	if b == nil {
		b = &bucket{value: v, Text: strings.Clone(text)}
		w.buckets[b.Text] = b
	}
	b.Prints = binary.LittleEndian.AppendUint64(b.Prints, w.fingerprint(row, places))
	if w.size++; w.size > w.pruneAt {
		w.prune()
	}
}

// prune forgets the lowest values until the rest fit.
func (w *window) prune() {
	if w.size > w.capacity {
		kept := 0
		for i, b := range w.descending() {
			if kept += b.rows(); kept > w.capacity && (i > 0 || kept > maxTies && !w.keepsTies) {
				w.overflowed = w.overflowed || i == 0
				w.raiseFloor(b.value, true)
				break
			}
		}
	}
	w.pruneAt = 2 * max(w.size, w.capacity)
}

// age raises the floor to the highest value that was known at a time.
func (w *window) age(known time.Time) {
	for _, b := range w.descending() {
		if b.Seen != 0 && b.Seen <= known.Unix() {
			w.raiseFloor(b.value, false)
			return
		}
	}
}

func (w *window) descending() []*bucket {
	all := slices.DeleteFunc(slices.Collect(maps.Values(w.buckets)), func(b *bucket) bool { return w.mark.isOdd(b.value) })
	slices.SortFunc(all, func(a, b *bucket) int { return compare(b.value, a.value) })
	return all
}

func (w *window) raiseFloor(to record.Value, excluded bool) {
	w.floor, w.excluded = to, excluded
	for text, b := range w.buckets {
		if !w.holds(b.value) {
			w.size -= b.rows()
			delete(w.buckets, text)
		}
	}
}
