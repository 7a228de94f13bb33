// Package core holds the processors that most flows start with: they make
// FlowFiles, and set, route on, count and log their attributes.
package core

import "runnel.example/runnel/component"

const standard = "org.apache.nifi.processors.standard."

// All lists the package's components.
var All = []*component.Type{GenerateFlowFile, LogAttribute, LogMessage, RouteOnAttribute, UpdateAttribute, UpdateCounter}
