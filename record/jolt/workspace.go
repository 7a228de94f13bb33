package jolt

import (
	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/record"
)

const (
	// A transform may make room for maxGrowth values for each that it was given, and spareValues more.
	maxGrowth   = 64
	spareValues = 4 << 20
	// maxText is the most bytes of text that functions may make for one document.
	maxText = 256 << 20
	// maxChunk is the most items that a slab takes at once, unless one request needs more.
	maxChunk = 16 << 10
)

// Workspace is the memory of documents. The zero value is ready, for one goroutine at a time.
type Workspace struct {
	// MaxStringLength, if positive, is the most characters that a parsed string may have.
	MaxStringLength int
	// Context is what ^name reads in a modify specification.
	Context Value

	doc    jsonpath.Document
	boxes  slab[box]
	values slab[Value]
	names  slab[string]

	made, limit, textMade int

	levels  []level
	places  []place // the steps of the path being written
	scratch []byte
}

// Reset takes back the memory of all documents.
func (w *Workspace) Reset() {
	w.boxes.reset()
	w.values.reset()
	w.names.reset()
	w.made, w.textMade, w.places, w.Context = 0, 0, w.places[:0], Value{}
}

// A slab hands out zeroed pieces of larger allocations, and keeps the last of those for reuse.
type slab[T any] struct{ chunk []T }

// take returns an empty slice with room for n items.
func (s *slab[T]) take(n int) []T {
	if n > cap(s.chunk)-len(s.chunk) {
		if n > maxChunk/4 {
			return make([]T, 0, n)
		}
		s.chunk = make([]T, 0, max(n, 32, min(2*cap(s.chunk), maxChunk)))
	}
	start := len(s.chunk)
	s.chunk = s.chunk[:start+n]
	return s.chunk[start : start : start+n]
}

func (s *slab[T]) reset() {
	clear(s.chunk)
	s.chunk = s.chunk[:0]
}

func (w *Workspace) room(n int) []Value {
	if w.made += n; w.limit > 0 && w.made > w.limit {
		fail("the result would have more than %d values; look for a very large array index", w.limit)
	}
	return w.values.take(n)
}

func (w *Workspace) newBox(object bool, size int) Value {
	b := &w.boxes.take(1)[:1][0]
	if b.object, b.values = object, w.room(size); object {
		b.names = w.names.take(size)
	}
	return Value{box: b}
}

func (w *Workspace) array(elements ...Value) Value {
	a := w.newBox(false, len(elements))
	a.box.values = append(a.box.values, elements...)
	return a
}

// extend adds nulls until a box has n values.
func (w *Workspace) extend(b *box, n int) {
	if n > cap(b.values) {
		b.values = append(w.room(max(n, 2*cap(b.values), 4)), b.values...)
	}
	for len(b.values) < n {
		b.values = append(b.values, null)
	}
}

// at returns the place of an element, padding the array with nulls. It is valid until the array grows.
func (w *Workspace) at(b *box, i int) *Value {
	w.extend(b, i+1)
	return &b.values[i]
}

// slot returns the place of a member, which is added as null if it is new.
func (w *Workspace) slot(b *box, name string) *Value {
	if i := b.find(name); i >= 0 {
		return &b.values[i]
	}
	n := len(b.names)
	w.extend(b, n+1)
	if n == cap(b.names) {
		b.names = append(w.names.take(cap(b.values)), b.names...)
	}
	if b.names = append(b.names, name); b.index != nil {
		b.index[name] = n
	}
	return &b.values[n]
}

func (w *Workspace) copy(v Value) Value {
	if v.box == nil {
		return v
	}
	return w.copyBox(v.box, 1)
}

func (w *Workspace) copyBox(from *box, depth int) Value {
	if depth > record.MaxDepth {
		fail("the result would nest more than %d deep", record.MaxDepth)
	}
	v := w.newBox(from.object, len(from.values))
	to := v.box
	to.values, to.names = append(to.values, from.values...), append(to.names, from.names...)
	for i := range to.values {
		if inner := to.values[i].box; inner != nil {
			to.values[i] = w.copyBox(inner, depth+1)
		}
	}
	return v
}

// newText makes a string that a function or a key has built, within the document's allowance.
func (w *Workspace) newText(built []byte) Value {
	w.scratch = built[:0]
	return w.counted(string(built))
}

func (w *Workspace) counted(s string) Value {
	w.textMade += len(s)
	checkText(w.textMade)
	return text(s)
}

func checkText(size int) {
	if size > maxText {
		fail("the functions would make more than %d MB of text", maxText>>20)
	}
}
