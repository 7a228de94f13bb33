package plan

import (
	"maps"
	"slices"

	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/flow"
)

// scope is the parameters of one context.
type scope struct {
	parameters map[string]expression.Parameter
	names      []string
	locked     map[string]bool
}

func newScope(doc *flow.Document, context string) *scope {
	s := &scope{parameters: map[string]expression.Parameter{}, locked: map[string]bool{}}
	if doc.Context(context) == nil {
		return s
	}
	parameters, _ := doc.ContextParameters(context) // Check has refused what makes it fail
	for name, parameter := range parameters {
		value, set := parameter.Text()
		s.parameters[name] = expression.Parameter{Value: value, Sensitive: parameter.Sensitive, Unset: !set}
		if parameter.Secret.Locked() {
			s.locked[name] = true
		}
	}
	s.names = slices.Sorted(maps.Keys(s.parameters))
	return s
}

func (s *scope) lookup(name string) (expression.Parameter, bool) {
	parameter, ok := s.parameters[name]
	return parameter, ok
}

func contextOf(doc *flow.Document, groupID string) string {
	if g := doc.Group(groupID); g != nil {
		return g.ParameterContext
	}
	return ""
}

func (p *Plan) scopeOf(groupID string) *scope {
	name := contextOf(p.Document, groupID)
	if p.scopes[name] == nil {
		p.scopes[name] = newScope(p.Document, name)
	}
	return p.scopes[name]
}

// Expressions returns what an expression in a group may refer to.
func (p *Plan) Expressions(groupID string) expression.Options {
	return expression.Options{Environment: Environment, Parameters: newScope(p.Document, contextOf(p.Document, groupID)).lookup}
}
