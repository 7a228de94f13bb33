package flow

import (
	"fmt"
	"maps"
	"slices"

	"runnel.example/runnel/internal/secret"
)

// Setting is a property with all that the file and the catalog say about it.
type Setting struct {
	Name string
	// Value is nil if the property is unset and has no default.
	Value *string
	Descriptor
	// Declared is nil for a dynamic property, and for every property of an unknown type.
	Declared *Property
}

// Settings returns the component's properties in the one form that the writers and Diff share,
// sorted by name: those that are written, and each declared one that is not set, at its default.
// So it does not matter whether a file spells out defaults or leaves them out. The type may be nil.
func (e *Extension) Settings(t *Type) []Setting {
	names := slices.AppendSeq(slices.Collect(maps.Keys(e.Properties)), maps.Keys(e.Descriptors))
	settings := map[string]Setting{}
	covered := map[*Property]bool{}
	for _, name := range names {
		s := Setting{Name: name, Value: e.Properties[name], Descriptor: e.Descriptors[name], Declared: t.Property(name)}
		if s.Declared != nil {
			s.Descriptor = s.Declared.describe(s.Descriptor)
			if s.Value == nil && len(s.Extra) == 0 {
				continue
			}
			covered[s.Declared] = true
		} else if t != nil {
			s.Dynamic = true
		}
		settings[name] = s
	}
	if t != nil {
		for i := range t.Properties {
			if p := &t.Properties[i]; !covered[p] {
				settings[p.Name] = p.unset()
			}
		}
	}
	sorted := make([]Setting, 0, len(settings))
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		sorted = append(sorted, settings[name])
	}
	return sorted
}

func (p *Property) unset() Setting {
	s := Setting{Name: p.Name, Descriptor: p.describe(Descriptor{}), Declared: p}
	if !p.Sensitive {
		s.Value = p.Default
	}
	return s
}

// describe replaces what a file says about the property by what the catalog does. It keeps the
// file's unknown fields, and its word that the value is a secret or a service.
func (p *Property) describe(written Descriptor) Descriptor {
	d := Descriptor{Sensitive: p.Sensitive || written.Sensitive, Service: p.Service || written.Service}
	for name, value := range written.Extra {
		if !slices.Contains(carried, name) {
			d.Extra = d.Extra.With(name, value)
		}
	}
	return d
}

// IsSecret reports whether the value is a sensitive literal, as opposed to a parameter reference.
func (s Setting) IsSecret() bool {
	if !s.Sensitive || s.Value == nil || *s.Value == "" {
		return false
	}
	_, isReference := WholeReference(*s.Value)
	return !isReference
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

// stripSecrets changes e, which must be a copy, and leaves the original's map alone.
func (e *Extension) stripSecrets(t *Type) (names []string) {
	for _, s := range e.Settings(t) {
		if s.IsSecret() {
			if names == nil {
				e.Properties = maps.Clone(e.Properties)
			}
			e.Properties[s.Name] = nil
			names = append(names, s.Name)
		}
	}
	return names
}
