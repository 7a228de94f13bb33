// Package lru is a cache that forgets what was used longest ago. Schemas, and what is
// compiled from them, are kept in one, since data can bring any number of them.
package lru

import (
	"container/list"
	"sync"
)

// maxBytes bounds the sizes that one cache's entries add up to.
const maxBytes = 32 << 20

// Cache is safe for concurrent use.
type Cache[K comparable, V any] struct {
	mu      sync.Mutex
	limit   int
	bytes   int
	entries map[K]*list.Element
	byUse   list.List
}

type entry[K, V any] struct {
	key   K
	value V
	size  int
}

// New returns a cache of at most so many entries.
func New[K comparable, V any](limit int) *Cache[K, V] {
	return &Cache[K, V]{limit: limit, entries: map[K]*list.Element{}}
}

// Get returns the value of a key, and whether it is kept.
func (c *Cache[K, V]) Get(key K) (value V, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[key]; e != nil {
		c.byUse.MoveToFront(e)
		return e.Value.(entry[K, V]).value, true
	}
	return value, false
}

// Put keeps a value. size is that of the text that it was made from: a cache holds 32 MB of them.
func (c *Cache[K, V]) Put(key K, value V, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[key]; e != nil {
		c.remove(e)
	}
	c.entries[key] = c.byUse.PushFront(entry[K, V]{key, value, size})
	for c.bytes += size; len(c.entries) > c.limit || c.bytes > maxBytes; {
		c.remove(c.byUse.Back())
	}
}

func (c *Cache[K, V]) remove(e *list.Element) {
	gone := c.byUse.Remove(e).(entry[K, V])
	delete(c.entries, gone.key)
	c.bytes -= gone.size
}
