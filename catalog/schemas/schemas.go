// Package schemas holds the services that keep schemas, and those that refer to them.
package schemas

import "runnel.example/runnel/component"

const (
	registryPackage  = "org.apache.nifi.schemaregistry.services."
	registryBundle   = "nifi-registry-nar"
	confluentPackage = "org.apache.nifi.confluent.schemaregistry."
	confluentBundle  = "nifi-confluent-platform-nar"
)

// All lists the package's components.
var All = []*component.Type{
	AvroRegistry, JSONRegistry, VolatileCache, ConfluentRegistry, ConfluentReferenceReader, ConfluentReferenceWriter,
}
