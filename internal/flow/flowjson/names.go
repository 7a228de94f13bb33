package flowjson

import "runnel.example/runnel/internal/flow"

// The arrays in which a group lists its members.
const (
	listGroups       = "processGroups"
	listRemoteGroups = "remoteProcessGroups"
	listProcessors   = "processors"
	listServices     = "controllerServices"
	listInputPorts   = "inputPorts"
	listOutputPorts  = "outputPorts"
	listFunnels      = "funnels"
	listLabels       = "labels"
	listConnections  = "connections"
)

var groupLists = []string{
	listProcessors, listServices, listInputPorts, listOutputPorts, listFunnels, listLabels,
	listGroups, listRemoteGroups, listConnections,
}

var listOf = map[flow.Kind]string{
	flow.KindGroup:            listGroups,
	flow.KindRemoteGroup:      listRemoteGroups,
	flow.KindProcessor:        listProcessors,
	flow.KindService:          listServices,
	flow.KindInputPort:        listInputPorts,
	flow.KindOutputPort:       listOutputPorts,
	flow.KindRemoteInputPort:  listInputPorts,
	flow.KindRemoteOutputPort: listOutputPorts,
	flow.KindFunnel:           listFunnels,
	flow.KindLabel:            listLabels,
	flow.KindConnection:       listConnections,
}

var componentTypes = map[flow.Kind]string{
	flow.KindGroup:            "PROCESS_GROUP",
	flow.KindRemoteGroup:      "REMOTE_PROCESS_GROUP",
	flow.KindProcessor:        "PROCESSOR",
	flow.KindService:          "CONTROLLER_SERVICE",
	flow.KindInputPort:        "INPUT_PORT",
	flow.KindOutputPort:       "OUTPUT_PORT",
	flow.KindRemoteInputPort:  "REMOTE_INPUT_PORT",
	flow.KindRemoteOutputPort: "REMOTE_OUTPUT_PORT",
	flow.KindFunnel:           "FUNNEL",
	flow.KindLabel:            "LABEL",
	flow.KindConnection:       "CONNECTION",
	flow.KindParameterContext: "PARAMETER_CONTEXT",
}

// nifi1Scheduling is a field of Runnel's own. NiFi 2 refuses a file that has a scheduling strategy
// of 1.x, so a processor is written with the nearest that 2 has, and its true settings go here.
const nifi1Scheduling = "runnelNiFi1Scheduling"

// unknownBundle stands in for a missing bundle, which NiFi insists on. NiFi then looks the type up
// among those it has.
var unknownBundle = flow.Bundle{Group: "default", Artifact: "unknown", Version: "unversioned"}
