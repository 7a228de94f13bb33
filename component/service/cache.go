package service

import (
	"context"

	"runnel.example/runnel/component"
)

// MapCacheAPI is NiFi's name for [MapCacheClient].
const MapCacheAPI = "org.apache.nifi.distributed.cache.client.DistributedMapCacheClient"

// MapCache is the kind of a property that refers to a [MapCacheClient].
var MapCache = component.ServiceOf[MapCacheClient](MapCacheAPI)

// MapCacheClient is a controller service for a map that components and nodes share. It is safe for concurrent use.
//
// A change is not part of the unit of work, and stays if that is undone or the node is killed.
type MapCacheClient interface {
	Get(ctx context.Context, key string) (value []byte, found bool, err error)
	Put(ctx context.Context, key string, value []byte) error
	// PutIfAbsent stores the value unless the key has one, which it then returns.
	PutIfAbsent(ctx context.Context, key string, value []byte) (present []byte, found bool, err error)
	Remove(ctx context.Context, key string) error
}
