// Package attributes has the processors that choose among a FlowFile's attributes by name.
package attributes

import "runnel.example/runnel/component"

// All lists the family's types.
var All = []*component.Type{AttributesToCSV, FilterAttribute}

const (
	standard     = "org.apache.nifi.processors.standard."
	testedOnNiFi = "\n\nIts flow tests also run on Apache NiFi 2.11."
)
