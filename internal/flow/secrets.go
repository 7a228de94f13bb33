package flow

import (
	"fmt"
	"maps"
	"slices"

	"runnel.example/runnel/internal/secret"
)

// Conceal returns c with the literal values of its sensitive properties moved to
// Secrets, where they cannot be printed. It returns c itself if there are none to move.
func Conceal(c Component, catalog Catalog) Component {
	configurable, ok := c.(Configurable)
	if !ok {
		return c
	}
	e, t := configurable.Config(), FindType(catalog, c.Kind(), configurable.Config().Type)
	literals := Properties{}
	for name, value := range e.Properties {
		declared := t.Property(name)
		sensitive := e.Descriptors[name].Sensitive || declared != nil && declared.Sensitive
		if (Setting{Value: value, Descriptor: Descriptor{Sensitive: sensitive}}).IsSecret() {
			literals[name] = nil
		}
	}
	if len(literals) == 0 {
		return c
	}
	concealed := e.WithProperties(literals)
	if concealed.Secrets == nil {
		concealed.Secrets = map[string]secret.Value{}
	}
	for name := range literals {
		concealed.Secrets[name] = secret.New(*e.Properties[name])
	}
	configurable = Copy(configurable)
	*configurable.Config() = concealed
	return configurable
}

// Omission is a secret that a writer left out.
type Omission struct {
	// ComponentID is the id of the component that holds it, and Component its kind and path.
	ComponentID, Component string
	// Name is the name of the property or parameter.
	Name string
}

func (o Omission) String() string {
	return fmt.Sprintf("%s: the sensitive value of %q is left out", o.Component, o.Name)
}

// WithoutSecrets returns d lacking the values of sensitive parameters, the literal values of
// sensitive properties and the proxy passwords of remote groups, and says which those were.
func (d *Document) WithoutSecrets(catalog Catalog) (*Document, []Omission) {
	clean := d
	var omissions []Omission
	for c := range d.Components() {
		stripped, names := stripSecrets(c, catalog)
		if len(names) > 0 {
			clean = clean.With(stripped)
		}
		for _, name := range names {
			omissions = append(omissions, Omission{ComponentID: c.Info().ID, Component: d.Describe(c), Name: name})
		}
	}
	return clean, omissions
}

func stripSecrets(c Component, catalog Catalog) (stripped Component, names []string) {
	switch c := c.(type) {
	case *Processor:
		p := *c
		return &p, p.stripSecrets(FindType(catalog, KindProcessor, p.Type))
	case *Service:
		s := *c
		return &s, s.stripSecrets(FindType(catalog, KindService, s.Type))
	case *RemoteGroup:
		if c.ProxyPassword.IsSet() {
			g := *c
			g.ProxyPassword = secret.Value{}
			return &g, []string{"proxyPassword"}
		}
	case *ParameterContext:
		context := *c
		context.Parameters = slices.Clone(c.Parameters)
		for i, p := range c.Parameters {
			if p.Sensitive && (p.Secret.IsSet() || p.Value != nil) {
				context.Parameters[i].Value, context.Parameters[i].Secret = nil, secret.Value{}
				names = append(names, p.Name)
			}
		}
		return &context, names
	}
	return c, nil
}

// stripSecrets changes e, which must be a copy, and leaves the original's maps alone.
func (e *Extension) stripSecrets(t *Type) (names []string) {
	for _, s := range e.Settings(t) {
		if s.IsSecret() {
			if names == nil {
				e.Properties = maps.Collect(maps.All(e.Properties))
			}
			e.Properties[s.Name] = nil
			names = append(names, s.Name)
		}
	}
	e.Secrets = nil
	return names
}
