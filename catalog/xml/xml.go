// Package xml holds the services that read and write records as XML, and the processors for whole documents.
package xml

import "runnel.example/runnel/component"

// All lists the package's components.
var All = []*component.Type{EvaluateXPath, Reader, RecordSetWriter, Split}

const (
	bundle   = "nifi-record-serialization-services-nar"
	standard = "org.apache.nifi.processors.standard."
)
