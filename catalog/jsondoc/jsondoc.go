// Package jsondoc holds the processors that read and write JSON documents whole,
// as opposed to record by record.
package jsondoc

import "runnel.example/runnel/component"

const standard = "org.apache.nifi.processors.standard."

// The values of the Destination properties.
const (
	toContent   = "flowfile-content"
	toAttribute = "flowfile-attribute"
)

// All lists the package's components.
var All = []*component.Type{AttributesToJSON, EvaluateJsonPath, FlattenJson, SplitJson, ValidateJson}
