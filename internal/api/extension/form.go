package extension

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// Stored is [Properties] for a form, which must tell a default from a value that is set, and a
// secret from a reference to a parameter. It also names the sensitive properties that are not declared.
func Stored(v resource.View, c flow.Configurable) (values map[string]*string, sensitive []string) {
	config := configurationOf(v.Snapshot, c)
	values = map[string]*string{}
	for _, name := range config.names() {
		declared := config.declared(name) != nil
		if declared && !config.isSet(name) {
			continue
		}
		values[name] = config.shown(name)
		if text := config.Properties[name]; text != nil {
			if _, whole := flow.WholeReference(*text); whole {
				values[name] = text
			}
		}
		if !declared && config.isSensitive(name) {
			sensitive = append(sensitive, name)
		}
	}
	slices.Sort(sensitive)
	return values, sensitive
}

// AttributesRead returns the attributes that a component's properties refer to.
func AttributesRead(v resource.View, c flow.Configurable) []string {
	return slices.Sorted(maps.Keys(configurationOf(v.Snapshot, c).attributes(readableParameters(v, c.Info().GroupID))))
}

// settingsByLabel maps the words that start a plan's problem to the field of a request.
var settingsByLabel = map[string]string{
	"run schedule": "schedulingPeriod", "penalty duration": "penaltyDuration",
	"yield duration": "yieldDuration", "maximum backoff period": "maxBackoffPeriod",
}

// Placed says which field of a form a problem belongs to.
func Placed(p plan.Problem) wire.FormProblem {
	if p.Property != "" {
		return wire.FormProblem{Property: p.Property, Message: strings.TrimPrefix(p.Message, fmt.Sprintf("property %q: ", p.Property))}
	}
	if match := aboutRelationship.FindStringSubmatch(p.Message); match != nil {
		if name, err := strconv.Unquote(`"` + match[1] + `"`); err == nil {
			return wire.FormProblem{Relationship: name, Message: p.Message}
		}
	}
	if label, reason, _ := strings.Cut(p.Message, ": "); settingsByLabel[label] != "" {
		return wire.FormProblem{Setting: settingsByLabel[label], Message: reason}
	}
	return wire.FormProblem{Message: p.Message}
}
