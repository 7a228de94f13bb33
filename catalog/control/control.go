// Package control has the processors that steer FlowFiles by count, time and order, whatever they hold.
package control

import "runnel.example/runnel/component"

// All is the family's components.
var All = []*component.Type{
	RetryFlowFile, ControlRate, DuplicateFlowFile, DistributeLoad, MonitorActivity,
	EnforceOrder, AttributeRollingWindow, UpdateGauge, DebugFlow,
}

const (
	standard   = "org.apache.nifi.processors.standard."
	testedWith = "\n\nTested against NiFi 2.11."
)
