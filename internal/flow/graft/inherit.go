package graft

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/secret"
)

// inherit gives c, a fresh copy, what it keeps of the component whose place it takes. That
// includes old's way of writing whatever means the same in both, so that it is not restarted.
func (g *grafting) inherit(c, old flow.Component) {
	m, was := c.Info(), old.Info()
	if m.Position == nil || was.Position == nil && *m.Position == (flow.Point{}) {
		m.Position = was.Position
	}
	if m.ID != was.ID {
		return
	}
	if m.InstanceID = was.InstanceID; m.VersionedID == was.ID {
		m.VersionedID = was.VersionedID
	}
	if maps.Equal(telling(m.Extra), telling(was.Extra)) {
		m.Extra = was.Extra
	}
	g.keepSecrets(c, old)
	if c, ok := c.(flow.Configurable); ok {
		old, _ := old.(flow.Configurable)
		g.keepSpelling(c, old)
	}
	keepEmpty(reflect.ValueOf(c).Elem(), reflect.ValueOf(old).Elem())
}

// telling leaves out the fields that follow from a component's type or place.
func telling(extra flow.Extra) flow.Extra {
	extra = portable(extra)
	delete(extra, "controllerServiceApis")
	return extra
}

// keepEmpty makes a nil list or map of an empty one, or the reverse, as old has it.
func keepEmpty(c, old reflect.Value) {
	for i := range c.NumField() {
		switch f := c.Field(i); {
		case !f.CanSet():
		case f.Kind() == reflect.Struct:
			keepEmpty(f, old.Field(i))
		case (f.Kind() == reflect.Slice || f.Kind() == reflect.Map) && f.Len() == 0 && old.Field(i).Len() == 0:
			f.Set(old.Field(i))
		}
	}
}

func (g *grafting) sameType(a, b flow.Component) bool {
	x, configurable := a.(flow.Configurable)
	if a.Kind() != b.Kind() || !configurable {
		return a.Kind() == b.Kind()
	}
	y, _ := b.(flow.Configurable)
	t := flow.FindType(g.Catalog, a.Kind(), x.Config().Type)
	return x.Config().Type == y.Config().Type || t != nil && t == flow.FindType(g.Catalog, b.Kind(), y.Config().Type)
}

// keepSecrets gives c, a fresh copy, those of old's secrets that it has no value for.
func (g *grafting) keepSecrets(c, old flow.Component) {
	if old == nil || !g.sameType(c, old) {
		return
	}
	switch old := flow.Conceal(old, g.Catalog).(type) {
	case *flow.RemoteGroup:
		if remote, ok := c.(*flow.RemoteGroup); ok && !remote.ProxyPassword.IsSet() {
			remote.ProxyPassword = old.ProxyPassword
		}
	case flow.Configurable:
		configurable, _ := c.(flow.Configurable)
		e, t := configurable.Config(), flow.FindType(g.Catalog, c.Kind(), old.Config().Type)
		for name, value := range old.Config().Secrets {
			if spellings, wanted := lacksSecret(e, name, t.Property(name)); wanted {
				*e = e.WithProperties(spellings)
				secrets := map[string]secret.Value{name: value}
				maps.Copy(secrets, e.Secrets)
				e.Secrets = secrets
			}
		}
	}
}

// lacksSecret reports whether e has a property and no value for it, and by which names it might.
// A dynamic property that it does not mention has been removed.
func lacksSecret(e *flow.Extension, name string, declared *flow.Property) (spellings flow.Properties, lacks bool) {
	_, listed := e.Properties[name]
	_, described := e.Descriptors[name]
	names := []string{name}
	if declared != nil {
		names = slices.Concat([]string{declared.Name}, declared.Formerly)
	}
	spellings, values := flow.Properties{}, e.Values()
	for _, name := range names {
		// The writers put the default in place of a secret in a property that is not declared sensitive.
		value, set := values[name]
		isDefault := declared != nil && !declared.Sensitive && declared.Default != nil && value == *declared.Default
		if set && value != secret.Mask && !isDefault {
			return nil, false
		}
		spellings[name] = nil
	}
	return spellings, declared != nil || listed || described
}

func (g *grafting) keepSpelling(c, old flow.Configurable) {
	e, was := c.Config(), old.Config()
	t := flow.FindType(g.Catalog, c.Kind(), e.Type)
	if t != nil && cmp.Or(e.Bundle, t.Bundle) == cmp.Or(was.Bundle, t.Bundle) {
		e.Bundle = was.Bundle
	}
	resolved := withServices(old, g.Catalog, func(_, ref string) string {
		if s := g.live.Service(c.Info().GroupID, ref); s != nil && !g.relabelled[s.ID] {
			return s.ID
		}
		return ref
	})
	if maps.Equal(meanings(e, t), meanings(&resolved, t)) {
		e.Properties, e.Secrets, e.Descriptors = was.Properties, was.Secrets, was.Descriptors
	}
}

// meaning is all of a property that bears on how its component runs.
type meaning struct {
	value                  string
	set, sensitive, locked bool
	unknownFields          int
}

func meanings(e *flow.Extension, t *flow.Type) map[string]meaning {
	all := map[string]meaning{}
	for _, s := range e.Settings(t) {
		m := meaning{locked: e.Secrets[s.Name].Locked(), unknownFields: len(s.Extra.Unknown())}
		if s.Value != nil {
			m.value, m.set, m.sensitive = *s.Value, true, s.Sensitive
		}
		name := s.Name
		if s.Declared != nil && e.Properties[s.Declared.Name] == nil && !e.Secrets[s.Declared.Name].IsSet() {
			name = s.Declared.Name
		}
		if m != (meaning{}) {
			all[name] = m
		}
	}
	return all
}
