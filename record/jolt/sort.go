package jolt

import (
	"sort"
	"strings"
)

// sortKeys orders the members of every object by name, with those that start with ~ first.
func sortKeys(w *Workspace, doc Value) Value {
	if doc.box == nil {
		return doc
	}
	if doc.box.object {
		sort.Sort((*byName)(doc.box))
		doc.box.index = nil
	}
	for _, v := range doc.box.values {
		sortKeys(w, v)
	}
	return doc
}

type byName box

func (b *byName) Len() int { return len(b.names) }

func (b *byName) Less(i, j int) bool {
	if first := strings.HasPrefix(b.names[i], "~"); first != strings.HasPrefix(b.names[j], "~") {
		return first
	}
	return b.names[i] < b.names[j]
}

func (b *byName) Swap(i, j int) {
	b.names[i], b.names[j] = b.names[j], b.names[i]
	b.values[i], b.values[j] = b.values[j], b.values[i]
}
