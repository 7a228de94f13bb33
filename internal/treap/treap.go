// Package treap is a persistent ordered map with string keys.
//
// A node's priority is a hash of its key, so a set of keys has one shape however it was built.
// Two versions of a map therefore share every subtree that an edit did not touch, and Diff can
// skip those by comparing pointers.
package treap

import (
	"hash/maphash"
	"iter"
	"maps"
	"slices"
	"strings"
)

// The seed is random so that no file can choose keys that make the tree deep.
var seed = maphash.MakeSeed()

// Map is immutable. The zero Map is empty.
type Map[V comparable] struct{ root *node[V] }

type node[V comparable] struct {
	key         string
	value       V
	priority    uint64
	left, right *node[V]
}

func (n *node[V]) above(other *node[V]) bool {
	return n.priority > other.priority || n.priority == other.priority && n.key < other.key
}

func (n *node[V]) with(left, right *node[V]) *node[V] {
	if left == n.left && right == n.right {
		return n
	}
	return &node[V]{n.key, n.value, n.priority, left, right}
}

// Get returns the value of key, or the zero value.
func (m Map[V]) Get(key string) (value V) {
	for n := m.root; n != nil; {
		switch order := strings.Compare(key, n.key); {
		case order < 0:
			n = n.left
		case order > 0:
			n = n.right
		default:
			return n.value
		}
	}
	return value
}

// With returns m with key set to value.
func (m Map[V]) With(key string, value V) Map[V] {
	return Map[V]{insert(m.root, &node[V]{key: key, value: value, priority: maphash.String(seed, key)})}
}

func insert[V comparable](n, fresh *node[V]) *node[V] {
	switch {
	case n == nil:
		return fresh
	case n.key == fresh.key || fresh.above(n):
		fresh.left, fresh.right = split(n, fresh.key)
		return fresh
	case fresh.key < n.key:
		return n.with(insert(n.left, fresh), n.right)
	default:
		return n.with(n.left, insert(n.right, fresh))
	}
}

// WithAll is With for many keys. It makes one node for each, where With would copy a path for each.
func (m Map[V]) WithAll(entries map[string]V) Map[V] {
	// In key order, each node goes on the right edge of the tree so far.
	var edge []*node[V]
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		n := &node[V]{key: key, value: entries[key], priority: maphash.String(seed, key)}
		for len(edge) > 0 && n.above(edge[len(edge)-1]) {
			n.left, edge = edge[len(edge)-1], edge[:len(edge)-1]
		}
		if len(edge) > 0 {
			edge[len(edge)-1].right = n
		}
		edge = append(edge, n)
	}
	if len(edge) == 0 {
		return m
	}
	return Map[V]{union(m.root, edge[0])}
}

// union prefers the values of fresh.
func union[V comparable](old, fresh *node[V]) *node[V] {
	switch {
	case old == nil:
		return fresh
	case fresh == nil:
		return old
	case old.above(fresh):
		// Were old's key in fresh, it would be fresh's root.
		before, after := split(fresh, old.key)
		return old.with(union(old.left, before), union(old.right, after))
	default:
		before, after := split(old, fresh.key)
		return fresh.with(union(before, fresh.left), union(after, fresh.right))
	}
}

// Without returns m lacking key.
func (m Map[V]) Without(key string) Map[V] { return Map[V]{remove(m.root, key)} }

func remove[V comparable](n *node[V], key string) *node[V] {
	switch {
	case n == nil:
		return nil
	case key == n.key:
		return join(n.left, n.right)
	case key < n.key:
		return n.with(remove(n.left, key), n.right)
	default:
		return n.with(n.left, remove(n.right, key))
	}
}

// split returns the entries before key and those after it.
func split[V comparable](n *node[V], key string) (before, after *node[V]) {
	switch {
	case n == nil:
		return nil, nil
	case key == n.key:
		return n.left, n.right
	case key < n.key:
		before, after = split(n.left, key)
		return before, n.with(after, n.right)
	default:
		before, after = split(n.right, key)
		return n.with(n.left, before), after
	}
}

func join[V comparable](before, after *node[V]) *node[V] {
	switch {
	case before == nil:
		return after
	case after == nil:
		return before
	case before.above(after):
		return before.with(before.left, join(before.right, after))
	default:
		return after.with(join(before, after.left), after.right)
	}
}

// All yields every value, in key order.
func (m Map[V]) All() iter.Seq[V] { return m.Values("") }

// Empty reports whether m has no keys.
func (m Map[V]) Empty() bool { return m.root == nil }

// Values yields the values whose keys start with prefix, in key order.
func (m Map[V]) Values(prefix string) iter.Seq[V] {
	return func(yield func(V) bool) { m.root.walk(prefix, yield) }
}

func (n *node[V]) walk(prefix string, yield func(V) bool) bool {
	switch {
	case n == nil:
		return true
	case strings.HasPrefix(n.key, prefix):
		return n.left.walk(prefix, yield) && yield(n.value) && n.right.walk(prefix, yield)
	case n.key < prefix:
		return n.right.walk(prefix, yield)
	default:
		return n.left.walk(prefix, yield)
	}
}

// Diff yields, in key order, both values of each key on which a and b disagree.
// The zero value stands for a missing key.
func Diff[V comparable](a, b Map[V]) iter.Seq2[V, V] {
	return func(yield func(V, V) bool) { diff(a.root, b.root, yield) }
}

func diff[V comparable](a, b *node[V], yield func(V, V) bool) bool {
	var none V
	switch {
	case a == b:
		return true
	case a != nil && b != nil && a.key == b.key:
		return diff(a.left, b.left, yield) &&
			(a.value == b.value || yield(a.value, b.value)) &&
			diff(a.right, b.right, yield)
	case b == nil || a != nil && a.above(b):
		// Were a's key in b, it would be b's root.
		before, after := split(b, a.key)
		return diff(a.left, before, yield) && yield(a.value, none) && diff(a.right, after, yield)
	default:
		before, after := split(a, b.key)
		return diff(before, b.left, yield) && yield(none, b.value) && diff(after, b.right, yield)
	}
}
