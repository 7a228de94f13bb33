package wire

import (
	"bytes"
	"context"

	"runnel.example/runnel/component/service"
)

// MapClient implements [service.AtomicMapCacheClient].
type MapClient struct{ Pool }

// Version connects, and returns the version of NiFi's protocol that the server agrees to.
func (m *MapClient) Version(ctx context.Context) (version int, err error) {
	err = m.with(ctx, ownVersion, func(c *conn) { version = min(c.version, newestVersion) })
	return version, err
}

// Get implements [service.MapCacheClient].
func (m *MapClient) Get(ctx context.Context, key string) ([]byte, bool, error) {
	return only(m.GetAll(ctx, []string{key}))
}

// Put implements [service.MapCacheClient].
func (m *MapClient) Put(ctx context.Context, key string, value []byte) error {
	return m.PutAll(ctx, []service.CacheEntry{{Key: key, Value: value}})
}

// PutIfAbsent implements [service.MapCacheClient].
func (m *MapClient) PutIfAbsent(ctx context.Context, key string, value []byte) ([]byte, bool, error) {
	return only(m.PutAllIfAbsent(ctx, []service.CacheEntry{{Key: key, Value: value}}))
}

// Remove implements [service.MapCacheClient].
func (m *MapClient) Remove(ctx context.Context, key string) error {
	return m.RemoveAll(ctx, []string{key})
}

func only(values [][]byte, err error) ([]byte, bool, error) {
	if err != nil {
		return nil, false, err
	}
	return values[0], values[0] != nil, nil
}

// GetAll implements [service.MapCacheClient].
func (m *MapClient) GetAll(ctx context.Context, keys []string) ([][]byte, error) {
	values := make([][]byte, len(keys))
	return values, m.with(ctx, ownVersion, func(c *conn) {
		c.exchange(len(keys), func(i int) { c.ask(opGet, keys[i]) }, func(i int) { values[i] = c.value() })
	})
}

// PutAll implements [service.MapCacheClient].
func (m *MapClient) PutAll(ctx context.Context, entries []service.CacheEntry) error {
	return m.with(ctx, ownVersion, func(c *conn) {
		c.exchange(len(entries), func(i int) { c.ask(opPut, entries[i].Key).putValue(entries[i].Value) }, func(int) {
			if !c.bool() {
				c.fail("it did not store a value")
			}
		})
	})
}

// PutAllIfAbsent implements [service.MapCacheClient].
func (m *MapClient) PutAllIfAbsent(ctx context.Context, entries []service.CacheEntry) ([][]byte, error) {
	present := make([][]byte, len(entries))
	return present, m.with(ctx, ownVersion, func(c *conn) {
		c.exchange(len(entries),
			func(i int) { c.ask(opGetAndPutIfAbsent, entries[i].Key).putValue(entries[i].Value) },
			func(i int) { present[i] = c.value() })
	})
}

// RemoveAll implements [service.MapCacheClient].
func (m *MapClient) RemoveAll(ctx context.Context, keys []string) error {
	_, err := m.askEach(ctx, ownVersion, opRemove, keys)
	return err
}

// Fetch implements [service.AtomicMapCacheClient].
func (m *MapClient) Fetch(ctx context.Context, keys []string) ([]service.CacheEntry, error) {
	entries := make([]service.CacheEntry, len(keys))
	return entries, m.atomically(ctx, func(c *conn) {
		c.exchange(len(keys), func(i int) { c.ask(opFetch, keys[i]) }, func(i int) { entries[i] = c.fetched(keys[i]) })
	})
}

// Replace implements [service.AtomicMapCacheClient].
func (m *MapClient) Replace(ctx context.Context, swaps []service.CacheSwap) ([]bool, error) {
	made := make([]bool, len(swaps))
	return made, m.atomically(ctx, func(c *conn) {
		emulated := func(i int) bool { return len(swaps[i].New) == 0 && c.version != ownVersion }
		c.exchange(len(swaps), func(i int) {
			if !emulated(i) {
				c.askSwap(swaps[i])
			}
		}, func(i int) { made[i] = !emulated(i) && c.bool() })
		for i := range swaps {
			if emulated(i) && c.err == nil {
				made[i] = c.removeUnchanged(swaps[i].Old)
			}
		}
	})
}

func (m *MapClient) atomically(ctx context.Context, use func(*conn)) error {
	return m.with(ctx, ownVersion, func(c *conn) {
		if c.version < atomicVersion {
			c.fail("it speaks version %d of the protocol, which cannot fetch and replace; it may be a set server", c.version)
			return
		}
		use(c)
	})
}

func (c *conn) ask(op, key string) *message {
	c.request.putName(op)
	c.request.putKey(key)
	return &c.request
}

func (c *conn) fetched(key string) service.CacheEntry {
	return service.CacheEntry{Key: key, Revision: c.long(), Value: c.value()}
}

func (c *conn) askSwap(swap service.CacheSwap) {
	switch old := swap.Old; {
	case len(swap.New) == 0:
		c.ask(opRemoveRevision, old.Key).putLong(old.Revision)
	case old.Revision < 0:
		// To NiFi's replace, an absent key and a first value have the same revision.
		c.ask(opPutIfAbsent, old.Key).putValue(swap.New)
	default:
		c.ask(opReplace, old.Key).putLong(old.Revision)
		c.request.putValue(swap.New)
	}
}

// removeUnchanged stands in for the request that NiFi's server lacks. A value that
// is stored between its look and its removal is put back.
func (c *conn) removeUnchanged(old service.CacheEntry) (removed bool) {
	var now service.CacheEntry
	c.exchange(1, func(int) { c.ask(opFetch, old.Key) }, func(int) { now = c.fetched(old.Key) })
	if c.err != nil || now.Revision != old.Revision || !bytes.Equal(now.Value, old.Value) {
		return false
	}
	if c.version < newestVersion {
		c.exchange(1, func(int) { c.ask(opRemove, old.Key) }, func(int) { removed = c.bool() })
		return removed
	}
	c.exchange(1, func(int) { c.ask(opRemoveAndGet, old.Key) }, func(int) { now.Value = c.value() })
	if removed = bytes.Equal(now.Value, old.Value); !removed && now.Value != nil {
		c.exchange(1, func(int) { c.ask(opPutIfAbsent, old.Key).putValue(now.Value) }, func(int) { c.bool() })
	}
	return removed
}

func (p *Pool) askEach(ctx context.Context, version int, op string, keys []string) ([]bool, error) {
	answers := make([]bool, len(keys))
	return answers, p.with(ctx, version, func(c *conn) {
		c.exchange(len(keys), func(i int) { c.ask(op, keys[i]) }, func(i int) { answers[i] = c.bool() })
	})
}

// SetClient implements [service.SetCacheClient].
type SetClient struct{ Pool }

// Add implements [service.SetCacheClient].
func (s *SetClient) Add(ctx context.Context, members ...string) ([]bool, error) {
	return s.askEach(ctx, firstVersion, opAdd, members)
}

// Contains implements [service.SetCacheClient].
func (s *SetClient) Contains(ctx context.Context, members ...string) ([]bool, error) {
	return s.askEach(ctx, firstVersion, opContains, members)
}

// Remove implements [service.SetCacheClient].
func (s *SetClient) Remove(ctx context.Context, members ...string) ([]bool, error) {
	return s.askEach(ctx, firstVersion, opRemove, members)
}
