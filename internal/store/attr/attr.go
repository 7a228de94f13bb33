// Package attr holds FlowFile attributes as two immutable layers of packed
// bytes. The garbage collector has nothing to scan in them, copies share them,
// an edit costs one allocation, and they go to disk as they are.
//
// A layer is a series of entries with distinct names:
//
//	uvarint(len(name)) name uvarint(len(value)+1) value
//
// where a 0 in place of len(value)+1 removes the name from the layer below.
package attr

import (
	"encoding/binary"
	"iter"
	"unsafe"

	"runnel.example/runnel/internal/store/wire"
)

const (
	// foldSize is how large the upper layer gets before it is folded into the
	// lower, which bounds what each later edit copies.
	foldSize = 1024
	// scanSize is the layer size past which a merge indexes it instead of scanning.
	scanSize = 2048
)

// Layer is a series of packed entries.
type Layer string

// Entry is one name of a layer.
type Entry struct {
	Name, Value string
	Removed     bool
}

// Append appends an entry to a layer that is being built.
func Append(layer []byte, e Entry) []byte {
	layer = wire.AppendString(layer, e.Name)
	if e.Removed {
		return append(layer, 0)
	}
	return append(wire.AppendUint(layer, uint64(len(e.Value))+1), e.Value...)
}

// View returns built bytes as a layer without copying. They must not change
// while it is in use.
func View(layer []byte) Layer { return Layer(unsafe.String(unsafe.SliceData(layer), len(layer))) }

// length reads a uvarint at i, and returns it with the position after it.
func (l Layer) length(i int) (int, int) {
	n := 0
	for shift := 0; ; shift += 7 {
		b := l[i]
		i++
		n |= int(b&0x7f) << shift
		if b < 0x80 {
			return n, i
		}
	}
}

// name reads the name of the entry at i, and returns it with the position after the entry.
func (l Layer) name(i int) (string, int) {
	if end := i + 1 + int(l[i]); l[i] < 0x80 && l[end] < 0x80 {
		return string(l[i+1 : end]), end + max(int(l[end]), 1)
	}
	n, start := l.length(i)
	value, i := l.length(start + n)
	return string(l[start : start+n]), i + max(value-1, 0)
}

// entry reads the entry at i, and returns it with the position after it.
func (l Layer) entry(i int) (Entry, int) {
	n, i := l.length(i)
	name := string(l[i : i+n])
	n, i = l.length(i + n)
	if n == 0 {
		return Entry{Name: name, Removed: true}, i
	}
	return Entry{Name: name, Value: string(l[i : i+n-1])}, i + n - 1
}

// Valid reports whether bytes from outside are a layer. The other methods assume so.
func (l Layer) Valid() bool {
	data := unsafe.Slice(unsafe.StringData(string(l)), len(l))
	for isValue := uint64(0); len(data) > 0 || isValue == 1; isValue ^= 1 {
		length, n := binary.Uvarint(data)
		if length -= min(length, isValue); n <= 0 || length > uint64(len(data)-n) {
			return false
		}
		data = data[n+int(length):]
	}
	return true
}

// Entries yields the layer's entries.
func (l Layer) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for i := 0; i < len(l); {
			var e Entry
			if e, i = l.entry(i); !yield(e) {
				return
			}
		}
	}
}

// Find returns the layer's entry for a name.
func (l Layer) Find(name string) (Entry, bool) {
	for i := 0; i < len(l); {
		found, next := l.name(i)
		if found == name {
			e, _ := l.entry(i)
			return e, true
		}
		i = next
	}
	return Entry{}, false
}

// names answers whether a layer has a name, for many names in turn.
type names struct {
	layer Layer
	mask  uint64          // a bit for each name, which rules most others out
	index map[string]bool // if the layer is too large to scan for each
}

func nameBit(name string) uint64 {
	if name == "" {
		return 1
	}
	return 1 << ((uint(len(name))*7 + uint(name[0]) + 3*uint(name[len(name)-1])) % 64)
}

func (l Layer) names() names {
	n := names{layer: l}
	if len(l) > scanSize {
		n.index = map[string]bool{}
	}
	for i := 0; i < len(l); {
		var name string
		name, i = l.name(i)
		if n.mask |= nameBit(name); n.index != nil {
			n.index[name] = true
		}
	}
	return n
}

func (n *names) has(name string) bool {
	if n.mask&nameBit(name) == 0 {
		return false
	}
	if n.index != nil {
		return n.index[name]
	}
	_, ok := n.layer.Find(name)
	return ok
}

// over returns a new layer with the entries of l and those of below that it does
// not replace.
func (l Layer) over(below Layer) Layer {
	merged := append(make([]byte, 0, len(l)+len(below)), l...)
	if below == "" {
		return View(merged)
	}
	replaced, kept := l.names(), 0
	for i := 0; i < len(below); {
		name, next := below.name(i)
		if replaced.has(name) {
			merged, kept = append(merged, below[kept:i]...), next
		}
		i = next
	}
	return View(append(merged, below[kept:]...))
}

// Set is a FlowFile's attributes. Base is shared with its siblings and holds no
// removals; Own lies over it.
type Set struct{ Base, Own Layer }

// Get returns an attribute.
func (s Set) Get(name string) (string, bool) {
	e, ok := s.Own.Find(name)
	if !ok {
		e, ok = s.Base.Find(name)
	}
	return e.Value, ok && !e.Removed
}

// All yields the attributes.
func (s Set) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		own := s.Own.names()
		for e := range s.Base.Entries() {
			if !own.has(e.Name) && !yield(e.Name, e.Value) {
				return
			}
		}
		for e := range s.Own.Entries() {
			if !e.Removed && !yield(e.Name, e.Value) {
				return
			}
		}
	}
}

// With returns the set after edits. It keeps no reference to them.
func (s Set) With(edits Layer) Set {
	if edits == "" {
		return s
	}
	s.Own = edits.over(s.Own)
	if len(s.Own) > foldSize {
		return Set{Base: s.Flat()}
	}
	return s
}

// Flat returns the attributes as one layer without removals.
func (s Set) Flat() Layer {
	if s.Own == "" {
		return s.Base
	}
	flat := make([]byte, 0, s.Size())
	for name, value := range s.All() {
		flat = Append(flat, Entry{Name: name, Value: value})
	}
	return View(flat)
}

// Size is the bytes of both layers, a little more than those of the attributes.
func (s Set) Size() int { return len(s.Base) + len(s.Own) }
