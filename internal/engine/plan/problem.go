package plan

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/flow"
)

// Problem is one reason why part of a flow will not run.
type Problem struct {
	Kind component.ProblemKind
	// ID is the component's id. Component is its kind and path, which only [Plan.Problems] fills in.
	ID, Component string
	// Property is the one at fault, if any. The message names it too.
	Property string
	Message  string
	// Blocking is false for a part that the rest of the flow can run without: one
	// that is disabled, a service that nothing running uses, a port left unwired.
	Blocking bool
}

func (p Problem) String() string { return p.Component + ": " + p.Message }

// Valid reports whether a component has no problems.
func (p *Plan) Valid(id string) bool { return p.invalid.Get(id) == nil }

// ProblemsOf returns one component's problems. Callers must not change them.
func (p *Plan) ProblemsOf(id string) []Problem {
	if v := p.invalid.Get(id); v != nil {
		return v.problems
	}
	return nil
}

// Invalid yields the ids of the components that have problems.
func (p *Plan) Invalid() iter.Seq[string] {
	return func(yield func(string) bool) {
		for v := range p.invalid.All() {
			if !yield(v.id) {
				return
			}
		}
	}
}

// Problems returns all problems, in order of component.
func (p *Plan) Problems() (all []Problem) {
	doc, used := p.Document, map[string]bool{}
	for processor := range p.Processors.All() {
		for _, service := range processor.AllServices() {
			used[service.ID] = used[service.ID] || processor.State != flow.Disabled
		}
	}
	for v := range p.invalid.All() {
		for _, problem := range v.problems {
			problem.Component, problem.Blocking = doc.Describe(doc.Get(v.id)), problem.Blocking || used[v.id]
			all = append(all, problem)
		}
	}
	slices.SortStableFunc(all, func(a, b Problem) int { return strings.Compare(a.Component, b.Component) })
	if fields := doc.Header().Extra.Unknown(); len(fields) > 0 {
		all = append(all, Problem{
			Kind: component.Unsupported, ID: doc.Root().ID, Component: doc.Describe(doc.Root()),
			Message: "not supported: the file's unknown fields " + strings.Join(fields, ", "),
		})
	}
	return all
}

// Blocking returns the problems that stop the flow from running.
func (p *Plan) Blocking() []Problem {
	return slices.DeleteFunc(p.Problems(), func(problem Problem) bool { return !problem.Blocking })
}

func (p *Plan) report(c flow.Component, kind component.ProblemKind, format string, args ...any) {
	p.record(c, Problem{Kind: kind, Message: fmt.Sprintf(format, args...)})
}

func (p *Plan) record(c flow.Component, problem Problem) {
	problem.ID, problem.Blocking = c.Info().ID, true
	switch c := c.(type) {
	case *flow.Processor:
		problem.Blocking = c.State != flow.Disabled
	case *flow.Port:
		problem.Blocking = c.State != flow.Disabled && problem.Kind != component.Invalid
	case *flow.Service:
		problem.Blocking = false // until Problems finds a use
	}
	v := p.verdict(problem.ID)
	v.problems, p.invalid = append(v.problems, problem), p.invalid.With(v.id, v)
}
