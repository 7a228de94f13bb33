package engine

import (
	"fmt"
	"maps"
	"slices"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// ServiceState is a controller service's saved state, and how far it has come towards it.
type ServiceState string

// The states, by NiFi's names.
const (
	ServiceDisabled ServiceState = "DISABLED"
	// ServiceEnabling lasts while it is invalid, waits for another service or fails to start.
	ServiceEnabling ServiceState = "ENABLING"
	ServiceEnabled  ServiceState = "ENABLED"
	// ServiceDisabling lasts until its users have stopped.
	ServiceDisabling ServiceState = "DISABLING"
)

// ServiceState returns that of a service.
func (e *Engine) ServiceState(s *flow.Service) ServiceState {
	switch phase := e.Condition(s.ID).Phase; {
	case s.State == flow.Disabled && phase == Stopped:
		return ServiceDisabled
	case s.State == flow.Disabled:
		return ServiceDisabling
	case phase == Running:
		return ServiceEnabled
	}
	return ServiceEnabling
}

// ServiceProblems returns what a plan cannot know: which of the services that a
// component refers to are of no use to it now. One that is merely on its way up is not among them.
func (e *Engine) ServiceProblems(p *plan.Plan, id string) (problems []plan.Problem) {
	x := p.Extension(id)
	if x == nil || len(x.Services) == 0 {
		return nil
	}
	for _, ref := range slices.Sorted(maps.Keys(x.Services)) {
		why := e.whyUnready(p, x.Services[ref])
		if why == "" {
			continue
		}
		property := propertyWith(x, p.Document.Get(id).(flow.Configurable), ref)
		problem := component.Problem{Property: property, Message: fmt.Sprintf("the controller service %q %s", x.Services[ref].Name, why)}
		problems = append(problems, plan.Problem{Kind: component.Invalid, ID: id, Property: property, Message: problem.Error()})
	}
	return problems
}

func (e *Engine) whyUnready(p *plan.Plan, s *plan.Service) string {
	switch {
	case s.State == flow.Disabled:
		return "is disabled"
	case !p.Valid(s.ID):
		return "" // the plan says so itself
	case slices.ContainsFunc(s.AllServices(), func(used *plan.Service) bool { return used.State == flow.Disabled }):
		return "is still enabling, since a service that it uses is disabled"
	case e.Condition(s.ID).Failure != nil:
		return "is still enabling, since it failed to start"
	}
	return ""
}

// propertyWith finds the property that holds a reference to a service.
func propertyWith(x *plan.Extension, c flow.Configurable, ref string) string {
	parameters := func(name string) (expression.Parameter, bool) { return x.Parameters[name], true }
	properties, description := x.Type.CurrentProperties(c.Config().Values()), x.Type.Describe()
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if d := description.Property(name); d == nil || d.Service != "" {
			if value, _ := expression.Substitute(properties[name], parameters); value == ref {
				return name
			}
		}
	}
	return ""
}

// Problems is all that keeps a component from running now: its own problems, and then its [Engine.ServiceProblems].
func (e *Engine) Problems(p *plan.Plan, id string) []plan.Problem {
	return slices.Concat(p.ProblemsOf(id), e.ServiceProblems(p, id))
}
