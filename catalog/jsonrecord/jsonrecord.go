// Package jsonrecord holds the services that read records from JSON and YAML, and write them as JSON.
//
// There is one parser, of strict JSON. Lenient JSON and YAML are translated to that as a
// stream, line for line, so that errors name the lines of the original.
package jsonrecord

import "runnel.example/runnel/component"

const bundle = "nifi-record-serialization-services-nar"

// All lists the package's components.
var All = []*component.Type{JsonPathReader, JsonRecordSetWriter, JsonTreeReader, YamlTreeReader}
