// Package xml holds the services that read and write records as XML.
package xml

import "runnel.example/runnel/component"

// All lists the package's components.
var All = []*component.Type{Reader, RecordSetWriter}

const bundle = "nifi-record-serialization-services-nar"
