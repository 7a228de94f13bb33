package extension

import (
	"maps"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/secret"
)

// configuration is a component's, under today's names. It may share its maps with the document.
type configuration struct {
	flow.Extension
	groupID string
	// description is nil for a ghost.
	description *component.Description
}

// secretMark and a stored name stand in for a secret during a migration. So the secret
// stays one under whatever name it ends up, even if no key opens it.
const secretMark = "\x00secret\x00"

func configurationOf(s *control.Snapshot, c flow.Configurable) configuration {
	stored := c.Config()
	config := configuration{Extension: *stored, groupID: c.Info().GroupID}
	t := typeOf(s, c)
	if t == nil {
		return config
	}
	config.description = t.Describe()
	marked := stored.Values()
	for name := range stored.Secrets {
		marked[name] = secretMark + name
	}
	current := t.CurrentProperties(marked)
	if maps.Equal(marked, current) {
		return config
	}
	config.Properties, config.Secrets, config.Descriptors = flow.Properties{}, nil, nil
	for name, value := range current {
		if was, isMark := strings.CutPrefix(value, secretMark); isMark && stored.Secrets[was].IsSet() {
			config.Secrets = with(config.Secrets, name, stored.Secrets[was])
		} else {
			config.Properties[name] = &value
		}
		if d, ok := stored.Descriptors[name]; ok {
			config.Descriptors = with(config.Descriptors, name, d)
		}
	}
	return config
}

func with[V flow.Descriptor | secret.Value](m map[string]V, name string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[name] = value
	return m
}

func (c configuration) declared(name string) *component.Descriptor {
	if c.description == nil {
		return nil
	}
	return c.description.Property(name)
}

func (c configuration) isSet(name string) bool {
	return c.Properties[name] != nil || c.Secrets[name].IsSet()
}

func (c configuration) isSensitive(name string) bool {
	d := c.declared(name)
	return d != nil && d.Sensitive || c.Descriptors[name].Sensitive || c.Secrets[name].IsSet()
}

// takesSensitiveDynamic reports whether a user may mark a dynamic property sensitive.
func (c configuration) takesSensitiveDynamic() bool {
	return c.description == nil || c.description.Dynamic != nil && c.description.Dynamic.MayBeSensitive
}
