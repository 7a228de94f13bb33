// Package plan checks a flow document against a catalog and parses its settings.
// It starts nothing and touches no network.
package plan

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/flow"
)

// Problem is one reason why part of a flow will not run.
type Problem struct {
	Kind component.ProblemKind
	// ID is the component's id, and Component its kind and path.
	ID, Component string
	Message       string
	// Blocking is false for a part that the rest of the flow can run without: one
	// that is disabled, a service that nothing running uses, a port left unwired.
	Blocking bool
}

func (p Problem) String() string { return p.Component + ": " + p.Message }

// Plan is a document with its settings parsed. A component that has problems is
// in it too, with Valid unset.
type Plan struct {
	Document    *flow.Document
	Processors  map[string]*Processor
	Services    map[string]*Service
	Connections map[string]*Connection
	Groups      map[string]*Group
	// Problems is in order of component.
	Problems []Problem

	catalog *Catalog
	scopes  map[string]*scope // by parameter context
	invalid map[string]bool
}

// New plans a document that has passed [flow.Document.Check].
func New(doc *flow.Document, catalog *Catalog) *Plan {
	p := &Plan{
		Document: doc, catalog: catalog, scopes: map[string]*scope{}, invalid: map[string]bool{},
		Processors: map[string]*Processor{}, Services: map[string]*Service{},
		Connections: map[string]*Connection{}, Groups: map[string]*Group{},
	}
	for c := range doc.Components() {
		p.add(c)
	}
	p.markBlockingServices()
	slices.SortStableFunc(p.Problems, func(a, b Problem) int { return strings.Compare(a.Component, b.Component) })
	return p
}

func (p *Plan) add(c flow.Component) {
	switch c := c.(type) {
	case *flow.Processor:
		p.addProcessor(c)
	case *flow.Service:
		p.service(c)
	case *flow.Connection:
		p.addConnection(c)
	case *flow.Group:
		p.addGroup(c)
	case *flow.Port:
		p.checkPort(c)
	case *flow.RemoteGroup:
		p.report(c, component.Unsupported, "not supported: remote process groups")
	case *flow.ParameterContext:
		if c.Provider != "" {
			p.report(c, component.Unsupported, "not supported: parameter providers")
		}
	}
	if fields := flow.UnknownFields(c); len(fields) > 0 {
		p.report(c, component.Unsupported, "not supported: the unknown fields %s", strings.Join(fields, ", "))
	}
}

// Blocking returns the problems that stop the flow from running.
func (p *Plan) Blocking() []Problem {
	return slices.DeleteFunc(slices.Clone(p.Problems), func(problem Problem) bool { return !problem.Blocking })
}

// Valid reports whether a component has no problems.
func (p *Plan) Valid(id string) bool { return !p.invalid[id] }

func (p *Plan) report(c flow.Component, kind component.ProblemKind, format string, args ...any) {
	blocking := true
	switch c := c.(type) {
	case *flow.Processor:
		blocking = c.State != flow.Disabled
	case *flow.Port:
		blocking = c.State != flow.Disabled && kind != component.Invalid
	case *flow.Service:
		blocking = false // until markBlockingServices finds a use
	}
	p.invalid[c.Info().ID] = true
	p.Problems = append(p.Problems, Problem{
		Kind: kind, ID: c.Info().ID, Component: p.Document.Describe(c), Message: fmt.Sprintf(format, args...), Blocking: blocking,
	})
}

func (p *Plan) markBlockingServices() {
	used := map[string]bool{}
	for _, processor := range p.Processors {
		if processor.State != flow.Disabled {
			for _, service := range processor.AllServices() {
				used[service.ID] = true
			}
		}
	}
	for i, problem := range p.Problems {
		p.Problems[i].Blocking = problem.Blocking || used[problem.ID]
	}
}

// scope is the parameters of one context.
type scope struct {
	parameters map[string]expression.Parameter
	names      []string
}

func (p *Plan) scopeOf(groupID string) *scope {
	name := p.Document.Group(groupID).ParameterContext
	if s := p.scopes[name]; s != nil {
		return s
	}
	s := &scope{parameters: map[string]expression.Parameter{}}
	parameters, _ := p.Document.Parameters(groupID) // Check has refused what makes it fail
	for name, parameter := range parameters {
		value, set := parameter.Text()
		s.parameters[name] = expression.Parameter{Value: value, Sensitive: parameter.Sensitive, Unset: !set}
	}
	s.names, p.scopes[name] = slices.Sorted(maps.Keys(s.parameters)), s
	return s
}

// Environment lets expressions read the process's variables, but not Runnel's own,
// some of which are secrets.
func Environment(name string) (string, bool) {
	if strings.HasPrefix(name, "RUNNEL_") {
		return "", false
	}
	return os.LookupEnv(name)
}
