// Package signals has the processors that coordinate FlowFiles through a cache.
package signals

import "runnel.example/runnel/component"

// All is the family's components.
var All = []*component.Type{Wait, Notify, DetectDuplicate}

const (
	standard   = "org.apache.nifi.processors.standard."
	testedWith = "Tested with the MapCacheServer of Runnel and of NiFi 2.11."
)
