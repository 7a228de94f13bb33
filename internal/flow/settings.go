package flow

import (
	"maps"
	"slices"
)

// Setting is a property with all that the file and the catalog say about it.
type Setting struct {
	Name string
	// Value is nil if the property is unset and has no default.
	Value *string
	Descriptor
	// Declared is nil for a dynamic property, and for every property of an unknown type.
	Declared *Property

	concealed bool
}

// Settings returns the component's properties in the one form that the writers and Diff share,
// sorted by name: those that are written, and each declared one that is not set, at its default.
// So it does not matter whether a file spells out defaults or leaves them out. The type may be nil.
func (e *Extension) Settings(t *Type) []Setting {
	names := slices.AppendSeq(slices.Collect(maps.Keys(e.Properties)), maps.Keys(e.Descriptors))
	names = slices.AppendSeq(names, maps.Keys(e.Secrets))
	settings := map[string]Setting{}
	covered := map[*Property]bool{}
	for _, name := range names {
		s := Setting{Name: name, Value: e.Properties[name], Descriptor: e.Descriptors[name], Declared: t.Property(name)}
		if concealed, ok := e.Secrets[name]; ok {
			s.Value, s.Sensitive, s.concealed = new(concealed.Reveal()), true, true
		}
		if s.Declared != nil {
			s.Descriptor = s.Declared.describe(s.Descriptor)
			if s.Value == nil && len(s.Extra) == 0 {
				continue
			}
			covered[s.Declared] = true
		} else if t != nil {
			s.Dynamic, s.Service = true, s.Service || t.DynamicServices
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
		return s.concealed
	}
	_, isReference := WholeReference(*s.Value)
	return !isReference
}

// Values returns the properties that are set, with secrets revealed.
func (e *Extension) Values() map[string]string {
	values := make(map[string]string, len(e.Properties)+len(e.Secrets))
	for name, value := range e.Properties {
		if value != nil {
			values[name] = *value
		}
	}
	for name, value := range e.Secrets {
		values[name] = value.Reveal()
	}
	return values
}

// WithProperties returns e with some properties changed. A nil value removes one.
func (e Extension) WithProperties(changes Properties) Extension {
	if len(changes) == 0 {
		return e
	}
	properties, secrets := Properties{}, maps.Clone(e.Secrets)
	maps.Copy(properties, e.Properties)
	for name, value := range changes {
		delete(secrets, name)
		if properties[name] = value; value == nil {
			delete(properties, name)
		}
	}
	if e.Properties, e.Secrets = properties, secrets; len(secrets) == 0 {
		e.Secrets = nil
	}
	return e
}
