package lru

// memoSize is enough for the schemas of any usual input.
const memoSize = 256

// Memo remembers what one goroutine has worked out for the schemas that it meets. It takes no lock, is
// quickest for the key that it was last asked for, and starts afresh when full. The zero Memo is ready.
type Memo[K comparable, V any] struct {
	known   map[K]V
	lastKey K
	last    V
}

// Get returns the value of a key, which it has build make if it is not known.
func (m *Memo[K, V]) Get(key K, build func(K) V) V {
	if m.known != nil && key == m.lastKey {
		return m.last
	}
	value, found := m.known[key]
	if !found {
		if value = build(key); m.known == nil || len(m.known) == memoSize {
			m.known = map[K]V{}
		}
		m.known[key] = value
	}
	m.lastKey, m.last = key, value
	return value
}
