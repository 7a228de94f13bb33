// Package protobuf holds the services that read Protocol Buffers as records.
package protobuf

import "runnel.example/runnel/component"

// All lists the package's components.
var All = []*component.Type{StandardReader, ConfluentNameResolver}
