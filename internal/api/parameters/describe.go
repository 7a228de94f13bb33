package parameters

import (
	"slices"
	"strings"

	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/secret"
)

// describer describes contexts. It keeps what it looks up, so that listing all of them is linear.
type describer struct {
	resource.View
	// bound has, for each context, the groups of that context and of all that inherit from it.
	bound  map[*flow.ParameterContext][]*flow.Group
	group  GroupEntity
	groups map[*flow.Group]*wire.ProcessGroupEntity
	// lineages is by the name of a context. users is by that of a parameter, and then by the context that supplies it.
	lineages map[string][]*flow.ParameterContext
	users    map[string]map[*flow.ParameterContext][]user
}

// user is a component that refers to a parameter, and the context of its group.
type user struct{ id, context string }

func (h *handlers) describer(v resource.View) *describer {
	d := &describer{
		View: v, group: h.group, bound: map[*flow.ParameterContext][]*flow.Group{}, groups: map[*flow.Group]*wire.ProcessGroupEntity{},
		lineages: map[string][]*flow.ParameterContext{}, users: map[string]map[*flow.ParameterContext][]user{},
	}
	for planned := range v.Groups.All() {
		g := v.Document.Group(planned.ID)
		for _, c := range d.lineage(g.ParameterContext) {
			d.bound[c] = append(d.bound[c], g)
		}
	}
	return d
}

func (d *describer) boundGroup(g *flow.Group) *wire.ProcessGroupEntity {
	if d.groups[g] == nil {
		e := d.group(d.View, g)
		e.URI, e.Status, e.Bulletins, d.groups[g] = "", nil, nil, e
	}
	return d.groups[g]
}

// lineage is a context and all that it inherits, in order of precedence.
func (d *describer) lineage(context string) []*flow.ParameterContext {
	if _, known := d.lineages[context]; !known && context != "" {
		d.lineages[context], _ = d.Document.Inheritance(context) // the door has refused what makes it fail
	}
	return d.lineages[context]
}

// supplier returns the context whose parameter of a name a context sees, or nil.
func (d *describer) supplier(context, parameter string) *flow.ParameterContext {
	for _, c := range d.lineage(context) {
		if _, found := slices.BinarySearchFunc(c.Parameters, parameter, func(p flow.Parameter, name string) int { return strings.Compare(p.Name, name) }); found {
			return c
		}
	}
	return nil
}

// usersOf returns the components that get a parameter from its supplier by way of a context.
func (d *describer) usersOf(parameter string, supplier, through *flow.ParameterContext) (ids []string) {
	if d.users[parameter] == nil {
		d.users[parameter] = map[*flow.ParameterContext][]user{}
		for id := range d.ParameterUsers(parameter) {
			if g := d.Document.Group(d.Document.Get(id).Info().GroupID); g != nil {
				from := d.supplier(g.ParameterContext, parameter)
				d.users[parameter][from] = append(d.users[parameter][from], user{id, g.ParameterContext})
			}
		}
	}
	for _, u := range d.users[parameter][supplier] {
		if slices.Contains(d.lineage(u.context), through) {
			ids = append(ids, u.id)
		}
	}
	return ids
}

func (d *describer) entity(id string, withInherited bool) *wire.ParameterContextEntity {
	c := d.Document.Get(id).(*flow.ParameterContext)
	e := &wire.ParameterContextEntity{Entity: d.Entity(c)}
	if !e.Permissions.CanRead {
		return e
	}
	out := &wire.ParameterContext{
		ID: c.ID, Name: &c.Name, Description: unlessEmpty(c.Description), Parameters: []wire.ParameterEntity{},
		BoundProcessGroups: []*wire.ProcessGroupEntity{}, InheritedParameterContexts: []wire.ParameterContextReferenceEntity{},
	}
	for _, from := range d.lineage(c.Name) {
		if from != c && (!withInherited || !d.Allows(control.Component.Read(from.ID))) {
			continue
		}
		for _, p := range from.Parameters {
			if d.supplier(c.Name, p.Name) == from {
				out.Parameters = append(out.Parameters, d.parameter(p, from, c))
			}
		}
	}
	for _, g := range d.bound[c] {
		out.BoundProcessGroups = append(out.BoundProcessGroups, d.boundGroup(g))
	}
	for _, name := range c.Inherits {
		out.InheritedParameterContexts = append(out.InheritedParameterContexts, *Reference(d.View, name))
	}
	if c.Provider != "" {
		out.ParameterProviderConfiguration = &wire.ParameterProviderConfigurationEntity{
			ID: c.Provider, Permissions: d.Permissions(control.Component, c.Provider),
			Component: &wire.ParameterProviderConfiguration{ParameterProviderID: c.Provider, ParameterGroupName: c.ProviderGroup, Synchronized: c.Synchronized},
		}
	}
	e.Component = out
	return e
}

func (d *describer) parameter(p flow.Parameter, supplier, through *flow.ParameterContext) wire.ParameterEntity {
	out := &wire.Parameter{
		Name: p.Name, Description: unlessEmpty(p.Description), Sensitive: &p.Sensitive, Provided: p.Provided,
		ReferencedAssets: []wire.AssetReference{}, ReferencingComponents: affectedEntities(d.View, d.usersOf(p.Name, supplier, through)),
		ParameterContext: Reference(d.View, supplier.Name), Inherited: supplier != through,
	}
	if !p.Sensitive {
		out.Value = p.Value
	} else if p.Secret.IsSet() {
		out.Value = new(secret.Mask)
	}
	for _, name := range p.Assets {
		out.ReferencedAssets = append(out.ReferencedAssets, assetEntity(d.View, supplier, supplier.Asset(name)).Asset.AssetReference)
	}
	locked := slices.ContainsFunc(out.ReferencingComponents, func(e wire.AffectedComponentEntity) bool { return !e.Permissions.CanWrite })
	return wire.ParameterEntity{CanWrite: !locked, Parameter: out}
}

func affectedEntities(v resource.View, ids []string) []wire.AffectedComponentEntity {
	entities := make([]wire.AffectedComponentEntity, len(ids))
	for i, id := range ids {
		entities[i] = extension.Affected(v, id)
	}
	return entities
}

func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
