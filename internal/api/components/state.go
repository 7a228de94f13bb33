package components

import (
	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// NiFi's run states. A request cannot ask for starting or stopping, and only that for a group can ask for enabled.
const (
	running  = "RUNNING"
	stopped  = "STOPPED"
	disabled = "DISABLED"
	enabled  = "ENABLED"
	runOnce  = "RUN_ONCE"
	starting = "STARTING"
	stopping = "STOPPING"
)

// physicalState is what a processor, a port or a service is doing. One that is meant to
// run is starting for as long as it is invalid, or its start keeps failing.
func physicalState(v resource.View, c flow.Component) string {
	saved, now := flow.StateOf(c), v.Node.Engine.Condition(c.Info().ID)
	switch {
	case now.Once:
		return runOnce
	case saved == flow.Running && now.Phase == engine.Running:
		return running
	case saved == flow.Running:
		return starting
	case now.Phase != engine.Stopped || now.Active > 0:
		return stopping
	case saved == flow.Disabled:
		return disabled
	}
	return stopped
}

// shownState is a physical state without the steps between. As in NiFi, what waits to become valid shows as stopped.
func shownState(c flow.Component, physical string, valid bool) string {
	switch {
	case flow.StateOf(c) == flow.Disabled:
		return disabled
	case physical == starting && valid:
		return running
	case physical == starting || physical == stopping:
		return stopped
	}
	return physical
}

func atRest(physical string) bool { return physical == stopped || physical == disabled }

// schedulable reports whether a user starts and stops a component by itself.
func schedulable(c flow.Component) bool {
	_, isPort := c.(*flow.Port)
	return isPort || c.Kind() == flow.KindProcessor
}

// active reports whether a component is a processor or a port that has not come to rest.
func active(v resource.View, c flow.Component) bool {
	return schedulable(c) && !atRest(physicalState(v, c))
}

// problemsOf returns why a component cannot run.
func problemsOf(v resource.View, c flow.Component) (messages []string) {
	if c.Kind() == flow.KindProcessor {
		_, messages = extension.Validation(v, c.Info().ID)
		return messages
	}
	for _, problem := range v.ProblemsOf(c.Info().ID) {
		messages = append(messages, problem.Message)
	}
	return messages
}

// checkAtRest refuses to do something while a processor or a port is active, or a service is enabled.
func checkAtRest(v resource.View, c flow.Component, to string) error {
	var why string
	switch isService := c.Kind() == flow.KindService; {
	case isService && flow.StateOf(c) != flow.Disabled:
		why = "is enabled; disable it first"
	case !isService && !schedulable(c):
	default:
		why = whyActive[physicalState(v, c)]
	}
	if why == "" {
		return nil
	}
	return refusal.Conflict.Errorf("cannot %s: %s %s", to, v.NameOf(c), why)
}

var whyActive = map[string]string{
	running:  "is running; stop it first",
	starting: "is starting, or will start once it is valid; stop it first",
	stopping: "is still stopping; wait for its work to end, or terminate it",
	runOnce:  "is running once; wait for its work to end, or terminate it",
}

// statelessAround returns the stateless group that a group is or lies in, or nil.
func statelessAround(v resource.View, groupID string) *flow.Group {
	if g := v.Groups.Get(groupID); g != nil {
		return g.Stateless
	}
	return nil
}

// statelessRuns reports whether a group is the outermost stateless one, and has been started.
func statelessRuns(v resource.View, g *flow.Group) bool {
	if outer := statelessAround(v, g.ID); outer == nil || outer.ID != g.ID {
		return false
	}
	phase := v.Node.Engine.Condition(g.ID).Phase
	return g.State == flow.Running || phase == engine.Running || phase == engine.Starting
}

func checkRunsAlone(v resource.View, c flow.Component) error {
	if g := statelessAround(v, c.Info().GroupID); g != nil {
		return refusal.Conflict.Errorf("%s starts and stops only with the stateless %s", v.NameOf(c), v.NameOf(g))
	}
	return nil
}

// transition returns the saved state that a request to one processor or port leads to.
func transition(v resource.View, c flow.Component, to string) (flow.State, error) {
	switch saved := flow.StateOf(c); {
	case to == running && saved == flow.Running:
		return saved, nil
	case to == running:
		return flow.Running, checkCanStart(v, c)
	case to == runOnce && c.Kind() == flow.KindProcessor:
		return saved, checkCanStart(v, c)
	case to == stopped && saved == flow.Running:
		return flow.Enabled, checkRunsAlone(v, c)
	case to == stopped:
		return flow.Enabled, nil
	case to == disabled:
		return flow.Disabled, checkAtRest(v, c, "disable")
	}
	choices := "RUNNING, STOPPED, DISABLED"
	if c.Kind() == flow.KindProcessor {
		choices += ", RUN_ONCE"
	}
	return "", refusal.Invalid.Errorf("state must be one of %s, not %.100q", choices, to)
}

// checkCanStart lets an invalid processor pass, as NiFi does. It starts once it is valid.
func checkCanStart(v resource.View, c flow.Component) error {
	if err := checkRunsAlone(v, c); err != nil {
		return err
	}
	if flow.StateOf(c) == flow.Disabled {
		return refusal.Conflict.Errorf("cannot start: %s is disabled; enable it first", v.NameOf(c))
	}
	if problems := v.ProblemsOf(c.Info().ID); c.Kind() != flow.KindProcessor && len(problems) > 0 {
		return refusal.Conflict.Errorf("cannot start %s: %s", v.NameOf(c), problems[0].Message)
	}
	return checkAtRest(v, c, "start")
}
