package extension

import (
	"maps"
	"slices"

	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/secret"
)

// Limits on one component's configuration.
const (
	MaxProperties   = 10_000
	MaxPropertyName = 1 << 10
	// MaxConfiguration is the bytes of all names and values, and of the annotation data.
	MaxConfiguration = 8 << 20
)

// Configure returns a component's configuration after a partial update, where null
// removes a property and the mask keeps a sensitive one. A dynamic property that is
// once marked sensitive stays so until it is removed.
//
// An update that changes something also brings older names up to date, since they
// would win over today's. One that changes nothing leaves the configuration as stored.
func Configure(s *control.Snapshot, c flow.Configurable, properties map[string]*string, sensitiveDynamic []string, annotationData *string) (flow.Extension, error) {
	if len(properties) > MaxProperties {
		return flow.Extension{}, tooManyProperties()
	}
	config := configurationOf(s, c)
	changes := config.changes(s.Catalog.FlowType(c.Kind(), config.Type), properties)
	marked, err := config.mark(changes, sensitiveDynamic)
	if err != nil {
		return flow.Extension{}, err
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if err := config.checkProperty(name, changes[name]); err != nil {
			return flow.Extension{}, err
		}
	}
	next, changed := *c.Config(), marked || len(changes) > 0
	if changed {
		next = config.WithProperties(changes)
	}
	if annotationData != nil && *annotationData != next.AnnotationData {
		next.AnnotationData, changed = *annotationData, true
	}
	if changed {
		err = checkSize(&next)
	}
	return next, err
}

// changes returns what a request would really change, under today's names.
func (c configuration) changes(t *flow.Type, requested map[string]*string) flow.Properties {
	changes := flow.Properties{}
	for name, value := range requested {
		if declared := t.Property(name); declared != nil && declared.Name != name {
			if _, both := requested[declared.Name]; both {
				continue
			}
			name = declared.Name
		}
		if !c.keeps(name, value) {
			changes[name] = value
		}
	}
	return changes
}

// keeps reports whether a requested value leaves a property as it is. Clients send back all that they read.
func (c configuration) keeps(name string, value *string) bool {
	if value == nil {
		return !c.isSet(name)
	}
	shown := c.shown(name)
	return shown != nil && *shown == *value || *value == secret.Mask && c.isSensitive(name)
}

// mark brings the descriptors in line with some changes, and reports whether that made a property sensitive.
func (c *configuration) mark(changes flow.Properties, sensitiveDynamic []string) (marked bool, err error) {
	descriptors := maps.Clone(c.Descriptors)
	makeSensitive := func(name string) {
		d := descriptors[name]
		d.Sensitive, d.Dynamic = true, d.Dynamic || c.description != nil
		descriptors = with(descriptors, name, d)
	}
	for _, name := range sensitiveDynamic {
		value, changing := changes[name]
		switch {
		case c.declared(name) != nil || c.isSensitive(name):
		case changing && value == nil || !changing && !c.isSet(name):
		case !c.takesSensitiveDynamic():
			return false, refusal.Invalid.Errorf("%s has no sensitive dynamic properties, so %q cannot be one", c.description.Name, name)
		default:
			makeSensitive(name)
			marked = true
		}
	}
	for name, value := range changes {
		switch {
		case value == nil && (c.description != nil || descriptors[name].Dynamic):
			delete(descriptors, name)
		case c.declared(name) == nil && c.Secrets[name].IsSet():
			makeSensitive(name) // nothing else may say that the new value is a secret too
		}
	}
	if c.Descriptors = descriptors; len(descriptors) == 0 {
		c.Descriptors = nil
	}
	return marked, nil
}

func (c configuration) checkProperty(name string, value *string) error {
	switch {
	case value == nil:
	case name == "":
		return refusal.Invalid.Errorf("a property needs a name")
	case len(name) > MaxPropertyName:
		return refusal.Invalid.Errorf("the name of the property %.40q... is longer than the limit of %d bytes", name, MaxPropertyName)
	case c.isSensitive(name) && len(expression.References(*value, false)) > 0:
		if _, whole := flow.WholeReference(*value); !whole {
			return refusal.Invalid.Errorf("%q is a sensitive property, so a parameter reference must be its whole value, as in #{name}; "+
				"for the text #{ write ##{", name)
		}
	}
	return nil
}

func checkSize(e *flow.Extension) error {
	values, size := e.Values(), len(e.AnnotationData)
	for name, value := range values {
		size += len(name) + len(value)
	}
	switch {
	case len(values) > MaxProperties:
		return tooManyProperties()
	case size > MaxConfiguration:
		return refusal.Invalid.Errorf("the configuration would be larger than the limit of %d MB", MaxConfiguration>>20)
	}
	return nil
}

func tooManyProperties() error {
	return refusal.Invalid.Errorf("a component can have at most %d properties", MaxProperties)
}
