package extension

import (
	"cmp"
	"slices"
	"sync"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/secret"
)

// Properties returns a component's properties under today's names, with defaults
// filled in and sensitive values masked, and the descriptor of each.
func Properties(v resource.View, c flow.Configurable) (map[string]*string, map[string]wire.PropertyDescriptor) {
	config := configurationOf(v.Snapshot, c)
	names := config.names()
	values, descriptors := make(map[string]*string, len(names)), make(map[string]wire.PropertyDescriptor, len(names))
	for _, name := range names {
		values[name], descriptors[name] = config.shown(name), config.descriptor(v, name)
	}
	return values, descriptors
}

// names lists the declared properties, and the others that are set.
func (c configuration) names() (names []string) {
	if c.description == nil {
		for _, s := range c.Settings(nil) {
			names = append(names, s.Name)
		}
		return names
	}
	for _, d := range c.description.Properties {
		names = append(names, d.Name)
	}
	for name := range c.Values() {
		if c.declared(name) == nil {
			names = append(names, name)
		}
	}
	return names
}

// shown is a property's value in a reply.
func (c configuration) shown(name string) *string {
	switch d := c.declared(name); {
	case c.isSet(name) && c.isSensitive(name):
		return new(secret.Mask)
	case c.isSet(name) || d == nil:
		return c.Properties[name]
	default:
		return d.Default
	}
}

// descriptor describes a property of any name.
func (c configuration) descriptor(v resource.View, name string) (described wire.PropertyDescriptor) {
	switch d := c.declared(name); {
	case d != nil:
		described = declaredDescriptor(d)
	case c.description != nil && c.description.Dynamic != nil:
		described = declaredDescriptor(c.description.Dynamic)
		described.Name, described.DisplayName, described.Dynamic = name, name, true
	default:
		stored := c.Descriptors[name]
		described = newDescriptor(&component.Descriptor{Name: name, Scope: component.NoExpressions})
		described.DisplayName, described.Dynamic = cmp.Or(stored.DisplayName, name), c.description != nil || stored.Dynamic
	}
	if described.Sensitive = c.isSensitive(name); described.IdentifiesControllerService != "" {
		described.AllowableValues = c.servicesFor(v, name, described.IdentifiesControllerService)
	}
	return described
}

// servicesFor lists the services that a property can refer to.
func (c configuration) servicesFor(v resource.View, property, api string) []wire.AllowableValueEntity {
	choices := []wire.AllowableValueEntity{}
	ref, _ := c.Properties.Get(property)
	chosen := v.Document.Service(c.groupID, ref)
	for s := range v.Document.VisibleServices(c.groupID) {
		if d := Describe(v.Snapshot, s); d == nil || !slices.Contains(d.Provides, api) {
			continue
		}
		choice := wire.AllowableValueEntity{AllowableValue: wire.AllowableValue{Value: s.ID, DisplayName: s.ID}}
		if choice.CanRead = v.Allows(control.Component.Read(s.ID)); choice.CanRead {
			choice.AllowableValue.DisplayName = s.Name
		}
		if s == chosen {
			choice.AllowableValue.Value = ref // a file may have called it by another of its ids
		}
		choices = append(choices, choice)
	}
	slices.SortStableFunc(choices, func(a, b wire.AllowableValueEntity) int {
		return cmp.Compare(a.AllowableValue.DisplayName, b.AllowableValue.DisplayName)
	})
	return choices
}

// declaredDescriptors maps a *component.Descriptor to its wire form, since the view of a
// group repeats the same few for each of its processors.
var declaredDescriptors sync.Map

func declaredDescriptor(d *component.Descriptor) wire.PropertyDescriptor {
	known, ok := declaredDescriptors.Load(d)
	if !ok {
		known, _ = declaredDescriptors.LoadOrStore(d, newDescriptor(d))
	}
	return known.(wire.PropertyDescriptor)
}

func newDescriptor(d *component.Descriptor) wire.PropertyDescriptor {
	described := wire.PropertyDescriptor{
		Name: d.Name, DisplayName: d.Name, Description: PropertyDoc(d), DefaultValue: d.Default, Required: d.Required,
		SupportsEl: d.Scope != component.NoExpressions, ExpressionLanguageScope: ScopeText(d.Scope),
		IdentifiesControllerService: d.Service, Dependencies: []wire.PropertyDependency{},
	}
	if d.Service != "" {
		described.IdentifiesControllerServiceBundle = new(APIBundle(d.Service))
	}
	for _, choice := range Choices(d) {
		described.AllowableValues = append(described.AllowableValues, wire.AllowableValueEntity{AllowableValue: choice, CanRead: true})
	}
	for _, dependency := range d.DependsOn {
		described.Dependencies = append(described.Dependencies, wire.PropertyDependency{PropertyName: dependency.Property, DependentValues: dependency.Values})
	}
	return described
}

// PropertyDoc is a property's description, which says so if it cannot be set.
func PropertyDoc(d *component.Descriptor) string {
	if d.Unsupported != "" {
		return d.Doc + " Not supported: " + d.Unsupported + "."
	}
	return d.Doc
}

// Choices returns a property's fixed choices.
func Choices(d *component.Descriptor) (choices []wire.AllowableValue) {
	for _, choice := range d.Choices {
		choices = append(choices, wire.AllowableValue{Value: choice.Value, DisplayName: cmp.Or(choice.Label, choice.Value), Description: choice.Doc})
	}
	return choices
}

// ScopeText is the name that NiFi's clients show for a scope.
func ScopeText(scope component.ExpressionScope) string {
	switch scope {
	case component.FlowFileExpressions:
		return "Environment variables and FlowFile Attributes"
	case component.EnvironmentExpressions:
		return "Environment variables defined at JVM level and system properties"
	default:
		return "Not Supported"
	}
}
