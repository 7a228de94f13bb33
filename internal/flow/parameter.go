package flow

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"runnel.example/runnel/internal/secret"
	"runnel.example/runnel/internal/suggest"
)

// ParameterContext is a named set of parameters. Groups and other contexts refer to it by name.
type ParameterContext struct {
	Meta
	Description string `key:"description" nifi:"description,omitempty"`
	// Inherits names other contexts. Own parameters win, then those of the first in this list.
	Inherits []string `key:"inherits" nifi:"inheritedParameterContexts"`
	// Provider is the id of the parameter provider that fills the context, if any.
	Provider      string `key:"provider" nifi:"parameterProvider,omitempty"`
	ProviderGroup string `key:"providerGroup" nifi:"parameterGroupName,omitempty"`
	Synchronized  bool   `key:"synchronized" nifi:"synchronized,omitempty"`
	// Parameters is sorted by name.
	Parameters []Parameter
	// Assets is sorted by name. Only a server has any: no flow file carries them.
	Assets []Asset `json:",omitempty"`
}

// Kind returns KindParameterContext.
func (*ParameterContext) Kind() Kind { return KindParameterContext }

// SortParameters puts Parameters in order, for whoever is building the context.
func (c *ParameterContext) SortParameters() {
	slices.SortStableFunc(c.Parameters, func(a, b Parameter) int { return strings.Compare(a.Name, b.Name) })
}

// Parameter is a named value. Use Text and WithText, which pick the right field.
type Parameter struct {
	Name string `nifi:"name"`
	// Value is nil if the parameter is unset or sensitive.
	Value *string
	// Secret is the value of a sensitive parameter.
	Secret      secret.Value `json:"-"`
	Sensitive   bool         `key:"sensitive" nifi:"sensitive"`
	Description string       `key:"description" nifi:"description"`
	// Provided says that the value comes from a parameter provider.
	Provided bool `key:"provided" nifi:"provided"`
	// Assets names assets of its own context. On a server, their paths are the value.
	Assets []string `key:"assets" json:",omitempty"`
	Extra  Extra
}

// Text returns the value, revealing it if it is sensitive, and whether it is set.
func (p Parameter) Text() (string, bool) {
	if p.Sensitive || p.Value == nil {
		return p.Secret.Reveal(), p.Secret.IsSet()
	}
	return *p.Value, true
}

// WithText returns p with another value, in place of any assets.
func (p Parameter) WithText(text string) Parameter {
	p.Assets = nil
	if p.Sensitive {
		p.Value, p.Secret = nil, secret.New(text)
	} else {
		p.Value, p.Secret = &text, secret.Value{}
	}
	return p
}

// Context returns the parameter context of that name, or nil.
func (d *Document) Context(name string) *ParameterContext {
	for c := range only[*ParameterContext](d.index.Values(indexPrefix(byContextName, name))) {
		return c
	}
	return nil
}

// Parameters returns the parameters that a group's members see, by name: none if the group has no
// context. It builds the map anew, so keep it per context rather than asking per component.
func (d *Document) Parameters(groupID string) (map[string]Parameter, error) {
	g := d.Group(groupID)
	if g == nil || g.ParameterContext == "" {
		return map[string]Parameter{}, nil
	}
	return d.ContextParameters(g.ParameterContext)
}

// ContextParameters returns a context's own and inherited parameters. As in NiFi, one whose whole
// value refers to another of the same sensitivity takes that one's value, for one hop only.
func (d *Document) ContextParameters(name string) (map[string]Parameter, error) {
	contexts, err := d.Inheritance(name)
	if err != nil {
		return nil, err
	}
	written := map[string]Parameter{}
	for _, c := range contexts {
		for _, p := range c.Parameters {
			winner, overridden := written[p.Name]
			if !overridden {
				written[p.Name] = p
			} else if winner.Sensitive != p.Sensitive {
				return nil, fmt.Errorf("parameter %q overrides the one in context %q, but only one of them is sensitive", p.Name, c.Name)
			}
		}
	}
	resolved := maps.Clone(written)
	for _, p := range written {
		text, _ := p.Text()
		ref, isRef := WholeReference(text)
		if target, found := written[ref]; isRef && found && target.Sensitive == p.Sensitive {
			p.Value, p.Secret = target.Value, target.Secret
			resolved[p.Name] = p
		}
	}
	return resolved, nil
}

// Inheritance lists a context and all that it inherits, in order of precedence.
func (d *Document) Inheritance(name string) ([]*ParameterContext, error) {
	var order []*ParameterContext
	done := map[string]bool{}
	var visit func(name string, trail []string) error
	visit = func(name string, trail []string) error {
		c := d.Context(name)
		switch {
		case done[name]:
			return nil
		case c == nil:
			return d.unknownContext(name)
		case slices.Contains(trail, name):
			return fmt.Errorf("parameter contexts inherit in a cycle: %s", strings.Join(append(trail, name), " -> "))
		case len(trail) > MaxDepth:
			return fmt.Errorf("parameter contexts inherit more than %d deep", MaxDepth)
		}
		order = append(order, c)
		for _, inherited := range c.Inherits {
			if err := visit(inherited, append(trail, name)); err != nil {
				return err
			}
		}
		done[name] = true
		return nil
	}
	err := visit(name, nil)
	return order, err
}

// Contexts returns the parameter contexts, in order of name.
func (d *Document) Contexts() []*ParameterContext {
	return slices.Collect(only[*ParameterContext](d.index.Values(byContextName)))
}

func (d *Document) unknownContext(name string) error {
	var names []string
	for _, c := range d.Contexts() {
		names = append(names, c.Name)
	}
	return fmt.Errorf("the flow has no parameter context %q%s", name, Hint(name, names))
}

// WithParameter returns d with the parameter of that name set to value, in every context that has
// one. It is an error if none does.
func (d *Document) WithParameter(name, value string) (*Document, error) {
	next := d
	var names []string
	for _, c := range d.Contexts() {
		for i, p := range c.Parameters {
			names = append(names, p.Name)
			if p.Name == name {
				changed := *c
				changed.Parameters = slices.Clone(c.Parameters)
				changed.Parameters[i] = p.WithText(value)
				next = next.With(&changed)
			}
		}
	}
	if next == d {
		return nil, fmt.Errorf("the flow has no parameter %q%s", name, Hint(name, names))
	}
	return next, nil
}

var wholeReference = regexp.MustCompile(`^#\{(?:'([^'}]+)'|([^'}]+))\}$`)

// WholeReference returns the parameter's name if value is exactly one reference, such as #{name}.
func WholeReference(value string) (name string, ok bool) {
	match := wholeReference.FindStringSubmatch(value)
	if match == nil {
		return "", false
	}
	return match[1] + match[2], true
}

// Hint ends a message about an unknown name with the nearest valid one, or is empty.
func Hint(name string, valid []string) string {
	if nearest, ok := suggest.Nearest(name, valid); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
