package service

import (
	"context"
	"errors"

	"runnel.example/runnel/component"
)

// NiFi's names for the cache clients. A service that provides the second provides the first too.
const (
	MapCacheAPI       = "org.apache.nifi.distributed.cache.client.DistributedMapCacheClient"
	AtomicMapCacheAPI = "org.apache.nifi.distributed.cache.client.AtomicDistributedMapCacheClient"
	SetCacheAPI       = "org.apache.nifi.distributed.cache.client.DistributedSetCacheClient"
)

// The kinds of the properties that refer to them.
var (
	MapCache       = component.ServiceOf[MapCacheClient](MapCacheAPI)
	AtomicMapCache = component.ServiceOf[AtomicMapCacheClient](AtomicMapCacheAPI)
	SetCache       = component.ServiceOf[SetCacheClient](SetCacheAPI)
)

// ErrCacheRefused is in an error that one entry of a batch may have caused, as by its size.
var ErrCacheRefused = errors.New("the cache server ended the request")

// CacheEntry is a key and its value. An empty value stands for none, and cannot be stored.
type CacheEntry struct {
	Key   string
	Value []byte
	// Revision tells one value of a key from the next. Only the client that fetched
	// it knows what it means; one that compares values leaves it at 0.
	Revision int64
}

// CacheSwap gives a key a new value, or with an empty one removes it.
type CacheSwap struct {
	// Old is the entry as it was fetched.
	Old CacheEntry
	New []byte
}

// MapCacheClient is a controller service for a map that components and nodes share. It is safe for concurrent use.
//
// A change is not part of the unit of work, and stays if that is undone or the node is killed.
// After an error, it may have been made or not.
type MapCacheClient interface {
	Get(ctx context.Context, key string) (value []byte, found bool, err error)
	Put(ctx context.Context, key string, value []byte) error
	// PutIfAbsent stores the value unless the key has one, which it then returns.
	PutIfAbsent(ctx context.Context, key string, value []byte) (present []byte, found bool, err error)
	Remove(ctx context.Context, key string) error

	// These do the same for each of a batch, in order and in one round trip. A batch is
	// no transaction. A result is in the place of its key, and nil if there is none.
	GetAll(ctx context.Context, keys []string) (values [][]byte, err error)
	PutAll(ctx context.Context, entries []CacheEntry) error
	PutAllIfAbsent(ctx context.Context, entries []CacheEntry) (present [][]byte, err error)
	RemoveAll(ctx context.Context, keys []string) error
}

// AtomicMapCacheClient is a [MapCacheClient] that can change a value without losing another's change.
type AtomicMapCacheClient interface {
	MapCacheClient
	// Fetch returns an entry for each key, with no value if it is absent.
	Fetch(ctx context.Context, keys []string) ([]CacheEntry, error)
	// Replace makes each swap whose key is still as it was fetched, and reports which it made.
	Replace(ctx context.Context, swaps []CacheSwap) (made []bool, err error)
}

// SetCacheClient is a controller service for a shared set. What [MapCacheClient] says of
// changes and batches holds here too.
type SetCacheClient interface {
	// Add reports which of the members were new.
	Add(ctx context.Context, members ...string) (added []bool, err error)
	Contains(ctx context.Context, members ...string) ([]bool, error)
	// Remove reports which of the members were there.
	Remove(ctx context.Context, members ...string) (removed []bool, err error)
}
