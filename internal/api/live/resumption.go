package live

import (
	"slices"
	"strings"

	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/services"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// The states of a [wire.Resumption].
const (
	stateRunning  = "RUNNING"
	stateStarting = "STARTING"
	stateFailed   = "FAILED"
	stateValid    = "VALID"
	stateInvalid  = "INVALID"
)

// reached returns the components that an edit of one concerns and that are meant to run, that one first.
func reached(before, after *plan.Plan, edited string) (all []flow.Component) {
	others := slices.DeleteFunc(slices.Collect(after.Replanned(before)), func(id string) bool { return id == edited })
	for _, id := range append([]string{edited}, others...) {
		switch c := after.Document.Get(id); c.(type) {
		case *flow.Processor, *flow.Port:
			if flow.StateOf(c) == flow.Running {
				all = append(all, c)
			}
		case *flow.Service:
			if flow.StateOf(c) != flow.Disabled {
				all = append(all, c)
			}
		}
	}
	return all
}

func messages(problems []plan.Problem) (texts []string) {
	for _, p := range problems {
		texts = append(texts, p.Message)
	}
	return texts
}

// checkKeepsRunning refuses an edit that would halt what runs now. What is invalid
// already may stay so, or it could not be repaired a step at a time.
func checkKeepsRunning(before resource.View, after *plan.Plan, affected []flow.Component, allowInvalid bool) error {
	var faults []string
	for _, c := range affected {
		id := c.Info().ID
		name, readable := string(c.Kind())+" "+id, before.Allows(control.Component.Read(id))
		if readable {
			name = after.Document.Describe(c)
		}
		switch problems := before.Node.Engine.Problems(after, id); {
		case len(problems) == 0 && c.Kind() == flow.KindProcessor && before.HasInput(id) && !after.HasInput(id):
			return refusal.Conflict.Errorf("%s would lose its last incoming connection and go on by itself, as a source; stop it first", name)
		case len(problems) == 0 || allowInvalid || len(before.Node.Engine.Problems(before.Plan, id)) > 0:
		case readable:
			faults = append(faults, name+": "+strings.Join(messages(problems), "; "))
		default:
			faults = append(faults, name)
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return refusal.Conflict.Errorf("the change would halt what is running by making it invalid; to make it all the same, add allowInvalid=true\n%s",
		strings.Join(faults, "\n"))
}

func describeChange(v resource.View, id string, affected []flow.Component, dryRun bool) *wire.LiveChange {
	out := &wire.LiveChange{Affected: []wire.Resumption{}, Resumed: !dryRun}
	for _, c := range affected {
		r := resumption(v, c, dryRun)
		if !v.Allows(control.Component.Read(r.ID)) {
			r.Name, r.Reasons = "", nil
		}
		out.Affected, out.Resumed = append(out.Affected, r), out.Resumed && r.State == stateRunning
	}
	switch c := v.Document.Get(id).(type) {
	case *flow.Processor:
		out.Processor = components.ProcessorEntity(v, c)
	case *flow.Service:
		out.Service = services.Entity(v, c)
	case *flow.Connection:
		out.Connection = components.FlowOf(v, []flow.Component{c}).Connections[0]
	case *flow.Port:
		shown := components.FlowOf(v, []flow.Component{c})
		out.Port = slices.Concat(shown.InputPorts, shown.OutputPorts)[0]
	case *flow.Group:
		out.Group = components.FlowOf(v, []flow.Component{c}).ProcessGroups[0]
	}
	return out
}

func resumption(v resource.View, c flow.Component, dryRun bool) wire.Resumption {
	r := wire.Resumption{ID: c.Info().ID, Name: c.Info().Name}
	switch now, problems := v.Node.Engine.Condition(r.ID), v.Node.Engine.Problems(v.Plan, r.ID); {
	case len(problems) > 0:
		r.State, r.Reasons = stateInvalid, messages(problems)
	case dryRun:
		r.State = stateValid
	case now.Failure != nil:
		r.State, r.Reasons = stateFailed, []string{now.Failure.Error()}
	case now.Phase == engine.Running:
		r.State = stateRunning
	case now.Phase != engine.Starting:
		r.State, r.Reasons = stateInvalid, []string{"its stateless group runs only as a whole and cannot, or a later change has stopped it"}
	case now.Active > 0:
		r.State, r.Reasons = stateStarting, []string{"it is finishing the work that it had begun"}
	default:
		r.State, r.Reasons = stateStarting, []string{"it is starting, or waits for a controller service to"}
	}
	return r
}
