// Package lookup holds the processors that enrich data from a lookup service, and the services
// that look in properties, files and REST APIs.
package lookup

import (
	"errors"

	"runnel.example/runnel/component"
)

// All lists the family's components.
var All = []*component.Type{LookupAttribute, LookupRecord, CSVRecords, CSVValues, KeyValues, PropertiesFile, REST}

const (
	standard       = "org.apache.nifi.processors.standard."
	servicePackage = "org.apache.nifi.lookup."
	serviceBundle  = "nifi-lookup-services-nar"
)

var errNoKeys = errors.New("add at least one property, to say what to look up")
