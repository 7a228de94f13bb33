package history

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/secret"
)

// sourceTypes has NiFi's word for each kind.
var sourceTypes = map[flow.Kind]string{
	"":                        "Controller",
	flow.KindGroup:            "ProcessGroup",
	flow.KindProcessor:        "Processor",
	flow.KindInputPort:        "InputPort",
	flow.KindOutputPort:       "OutputPort",
	flow.KindFunnel:           "Funnel",
	flow.KindLabel:            "Label",
	flow.KindConnection:       "Connection",
	flow.KindService:          "ControllerService",
	flow.KindRemoteGroup:      "RemoteProcessGroup",
	flow.KindRemoteInputPort:  "RemoteProcessGroup",
	flow.KindRemoteOutputPort: "RemoteProcessGroup",
	flow.KindParameterContext: "ParameterContext",
}

// fieldNames has NiFi's names for the fields that it audits. The others keep Runnel's.
var fieldNames = map[string]string{
	"name": "Name", "comments": "Comments", "description": "Description", "bundle": "Extension Version",
	"annotationData": "Annotation Data", "bulletinLevel": "Bulletin Level", "concurrentTasks": "Concurrent Tasks",
	"strategy": "Scheduling Strategy", "schedule": "Run Schedule", "executionNode": "Execution Node",
	"penalty": "Penalty Duration", "yield": "Yield Duration", "terminate": "Auto Terminated Relationships",
	"retry": "Retried Relationships", "retryCount": "Retry Count", "backoff": "Backoff Mechanism", "maxBackoff": "Max Backoff Period",
	"expiration": "File Expiration", "backPressureCount": "Back Pressure Object Threshold",
	"backPressureSize": "Back Pressure Data Size Threshold", "prioritizers": "Prioritizers",
	"parameterContext": "Parameter Context", "inherits": "Inherited Parameter Contexts",
}

// controller is NiFi's id and name for the node as a whole.
const controller = "Flow Controller"

func sourceID(a *control.Action) string { return cmp.Or(a.Source.ID, controller) }

func sourceName(a *control.Action) string {
	switch {
	case a.Operation == control.Purge:
		return "History"
	case a.Source.ID == "":
		return controller
	}
	return a.Source.Name
}

func actionEntity(v resource.View, a *control.Action) wire.ActionEntity {
	e := wire.ActionEntity{ID: a.ID, Timestamp: wire.DateTime(a.Time), SourceID: sourceID(a), CanRead: v.Allows(control.Component.Read(a.Source.ID))}
	if !e.CanRead {
		return e
	}
	e.Action = &wire.Action{
		ID: a.ID, UserIdentity: a.User, Timestamp: e.Timestamp, Operation: a.Operation, ActionDetails: details(v, a),
		SourceID: e.SourceID, SourceName: sourceName(a), SourceType: sourceTypes[a.Source.Kind],
	}
	if a.Source.Kind == flow.KindRemoteGroup {
		e.Action.ComponentDetails = &wire.ComponentDetails{URI: a.Type}
	} else if a.Type != "" {
		e.Action.ComponentDetails = &wire.ComponentDetails{Type: component.ShortName(a.Type)}
	}
	return e
}

func details(v resource.View, a *control.Action) *wire.ActionDetails {
	switch {
	case a.Field != nil:
		f := masked(v, a.Source.ID, *a.Field)
		name, isSetting := settingName(f.Field)
		if !isSetting {
			name = cmp.Or(fieldNames[f.Field], f.Field)
		}
		return &wire.ActionDetails{Name: name, PreviousValue: f.Before, Value: f.After}
	case a.Operation == control.Purge:
		return &wire.ActionDetails{EndDate: wire.DateTime(a.End)}
	case a.From == nil || a.To == nil:
		return nil
	case a.Operation == control.Move:
		return &wire.ActionDetails{PreviousGroupID: a.From.ID, PreviousGroup: a.From.Name, GroupID: a.To.ID, Group: a.To.Name}
	}
	return &wire.ActionDetails{
		SourceID: a.From.ID, SourceName: &a.From.Name, SourceType: sourceTypes[a.From.Kind], Relationship: new(strings.Join(a.Relationships, ", ")),
		DestinationID: a.To.ID, DestinationName: &a.To.Name, DestinationType: sourceTypes[a.To.Kind],
	}
}

// settingName returns the name in a field such as `property "Batch Size"` or `parameter "host"`.
func settingName(field string) (string, bool) {
	kind, quoted, _ := strings.Cut(field, " ")
	name, err := strconv.Unquote(quoted)
	return name, err == nil && (kind == "property" || kind == "parameter")
}

// masked also hides the values that a setting had before it was made sensitive, which
// are likely the same secret.
func masked(v resource.View, id string, f flow.FieldChange) wire.EditField {
	name, sensitive := settingName(f.Field)
	switch c := v.Document.Get(id).(type) {
	case flow.Configurable:
		sensitive = sensitive && c.Config().Descriptors[name].Sensitive
	case *flow.ParameterContext:
		sensitive = sensitive && slices.ContainsFunc(c.Parameters, func(p flow.Parameter) bool { return p.Sensitive && p.Name == name })
	default:
		sensitive = false
	}
	hide := func(value *string) *string {
		if !sensitive || value == nil {
			return value
		}
		if _, isReference := flow.WholeReference(*value); isReference {
			return value
		}
		return new(secret.Mask)
	}
	return wire.EditField{Field: f.Field, Before: hide(f.Before), After: hide(f.After)}
}
