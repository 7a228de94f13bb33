//go:build integration

package integration

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The kinds of component, as the API's paths have them.
const (
	processors  = "processors"
	connections = "connections"
	funnels     = "funnels"
	inputPorts  = "input-ports"
	outputPorts = "output-ports"
	groups      = "process-groups"
	services    = "controller-services"
	contexts    = "parameter-contexts"
)

type fields = map[string]any

// picture is a whole flow by name, so that an edit's effect can be told before the server has chosen ids.
type picture map[string]part

// part is all that the edits change of a component.
type part struct {
	kind, group string
	x           float64
	running     bool
	// dial is the property that edits turn, and setting its value. A context's setting is its parameter.
	dial, setting string

	source, destination, prioritizers string
	backPressure                      int
}

// handle is what the server has chosen for a component.
type handle struct {
	id, physicalState string
	version, queued   int
}

// dials has a property for each type that takes a number from 8 up, or for the service a protocol.
var dials = map[string]string{
	"ListenHTTP": "Maximum Thread Pool Size", "UpdateAttribute": "mark", "InvokeHTTP": "X-Mark",
	"MergeContent": "Minimum Number of Entries", "PEMEncodedSSLContextProvider": "TLS Protocol",
}

func dialOf(typ string) string { return dials[typ[strings.LastIndex(typ, ".")+1:]] }

func (p picture) change(name string, change func(*part)) {
	changed := p[name]
	change(&changed)
	p[name] = changed
}

func (p picture) unlike(want picture) string {
	all := maps.Clone(p)
	maps.Copy(all, want)
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if p[name] != want[name] {
			fmt.Fprintf(&text, "%s\n  is   %+v\n  want %+v\n", name, p[name], want[name])
		}
	}
	return text.String()
}

type seenEntity struct {
	ID        string
	Revision  struct{ Version int }
	Status    struct{ AggregateSnapshot struct{ FlowFilesQueued int } }
	Component struct {
		Name, Type, State, PhysicalState string
		Position                         struct{ X, Y float64 }
		Properties                       map[string]string
		Config                           struct{ Properties map[string]string }
		Parameters                       []struct{ Parameter struct{ Value string } }
		Source, Destination              struct{ ID string }
		Prioritizers                     []string
		BackPressureObjectThreshold      int
	}
}

// look reads the whole flow.
func (e *editor) look() picture {
	seen, names := picture{}, map[string]string{}
	e.handles = map[string]handle{}
	note := func(kind, group string, entities []seenEntity) {
		for _, entity := range entities {
			c := entity.Component
			name := cmp.Or(c.Name, fmt.Sprint("funnel", c.Position.Y)) // a funnel has no name, and keeps its row
			p := part{
				kind: kind, group: group, x: c.Position.X, dial: dialOf(c.Type),
				running: slices.Contains([]string{"RUNNING", "STARTING", "ENABLED", "ENABLING"}, cmp.Or(c.PhysicalState, c.State)),
				source:  c.Source.ID, destination: c.Destination.ID, prioritizers: strings.Join(c.Prioritizers, ","), backPressure: c.BackPressureObjectThreshold,
			}
			p.setting = c.Properties[p.dial] + c.Config.Properties[p.dial]
			for _, parameter := range c.Parameters {
				p.setting += parameter.Parameter.Value
			}
			if _, twice := seen[name]; twice || strings.HasPrefix(name, "Recovered") {
				e.t.Fatalf("no edit made %q: it is there twice, or is part of a queue that a start had to recover", name)
			}
			seen[name], names[entity.ID] = p, name
			e.handles[name] = handle{entity.ID, c.PhysicalState, entity.Revision.Version, entity.Status.AggregateSnapshot.FlowFilesQueued}
		}
	}
	var walk func(id, name string)
	walk = func(id, name string) {
		var reply struct {
			ProcessGroupFlow struct {
				ID   string
				Flow struct{ Processors, Connections, Funnels, InputPorts, OutputPorts, ProcessGroups []seenEntity }
			}
		}
		e.server.call(e.t, "GET", "/nifi-api/flow/process-groups/"+id, nil, &reply)
		if id == "root" {
			e.handles[name] = handle{id: reply.ProcessGroupFlow.ID}
		}
		f := reply.ProcessGroupFlow.Flow
		for kind, entities := range map[string][]seenEntity{
			processors: f.Processors, connections: f.Connections, funnels: f.Funnels, inputPorts: f.InputPorts, outputPorts: f.OutputPorts, groups: f.ProcessGroups,
		} {
			note(kind, name, entities)
		}
		for _, group := range f.ProcessGroups {
			walk(group.ID, group.Component.Name)
		}
	}
	walk("root", "root")
	var lists struct{ ControllerServices, ParameterContexts []seenEntity }
	e.server.call(e.t, "GET", "/nifi-api/flow/process-groups/root/controller-services?includeReferencingComponents=false", nil, &lists)
	e.server.call(e.t, "GET", "/nifi-api/flow/parameter-contexts", nil, &lists)
	note(services, "root", lists.ControllerServices)
	note(contexts, "", lists.ParameterContexts)
	for name := range seen {
		seen.change(name, func(p *part) { p.source, p.destination = names[p.source], names[p.destination] })
	}
	return seen
}
