// Package cache has the cache servers, their clients, and the components that store and fetch values.
package cache

import "runnel.example/runnel/component"

// All is the family's components.
var All = []*component.Type{
	MapCacheServer, MapCacheClientService, SetCacheServer, SetCacheClientService,
	PutDistributedMapCache, FetchDistributedMapCache, DistributedMapCacheLookupService,
}

const (
	standard    = "org.apache.nifi.processors.standard."
	distributed = "org.apache.nifi.distributed.cache."
	servicesNAR = "nifi-distributed-cache-services-nar"
	defaultPort = "4557"
)
