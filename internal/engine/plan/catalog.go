package plan

import (
	"slices"
	"strings"
	"sync"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/flow"
)

// ReferenceVersion is the NiFi release whose components Runnel's follow.
const ReferenceVersion = "2.11.0"

// Catalog is the component types of one build. It implements [flow.Catalog].
type Catalog struct {
	types  []*component.Type
	byName map[string]*entry // by full, former and short name
}

type entry struct {
	*component.Type
	forFlow func() *flow.Type
}

// NewCatalog indexes types. It declares none of them until it is used.
func NewCatalog(types ...*component.Type) *Catalog {
	c := &Catalog{types: slices.Clone(types), byName: map[string]*entry{}}
	slices.SortFunc(c.types, func(a, b *component.Type) int { return strings.Compare(a.Name(), b.Name()) })
	for _, t := range c.types {
		e := &entry{Type: t, forFlow: sync.OnceValue(func() *flow.Type { return describeForFlow(t.Describe()) })}
		for _, name := range append([]string{t.FullName()}, t.FormerNames()...) {
			c.byName[name] = e
			if short := component.ShortName(name); c.byName[short] == nil || short == t.Name() {
				c.byName[short] = e
			}
		}
	}
	return c
}

// Types returns the types in order of name. Callers must not change it.
func (c *Catalog) Types() []*component.Type { return c.types }

// Type finds a type by its full or short name, present or former. It returns nil
// if there is none.
func (c *Catalog) Type(name string) *component.Type {
	if e := c.byName[name]; e != nil {
		return e.Type
	}
	return nil
}

func (c *Catalog) find(kind flow.Kind, name string) *entry {
	if e := c.byName[name]; e != nil && kindOf(e.Type) == kind {
		return e
	}
	return nil
}

// FlowType implements [flow.Catalog].
func (c *Catalog) FlowType(kind flow.Kind, name string) *flow.Type {
	if e := c.find(kind, name); e != nil {
		return e.forFlow()
	}
	return nil
}

// hint suggests a type for an unknown name. A full name comes from NiFi and has no
// typing mistake, so only one of the same short name can be meant.
func (c *Catalog) hint(kind flow.Kind, name string) string {
	if short := component.ShortName(name); short != name {
		if e := c.find(kind, short); e != nil {
			return `; did you mean "` + e.FullName() + `"?`
		}
		return ""
	}
	var names []string
	for _, t := range c.types {
		if kindOf(t) == kind {
			names = append(names, t.Name())
		}
	}
	return flow.Hint(name, names)
}

func kindOf(t *component.Type) flow.Kind {
	if t.Describe().Shape == component.ShapeService {
		return flow.KindService
	}
	return flow.KindProcessor
}

func describeForFlow(d *component.Description) *flow.Type {
	t := &flow.Type{
		Name: d.Type, ShortName: d.Name,
		Bundle:     flow.Bundle{Group: d.Bundle.Group, Artifact: d.Bundle.Artifact, Version: ReferenceVersion},
		Scheduling: flow.Scheduling{Schedule: d.DefaultSchedule},
	}
	t.DynamicServices = d.Dynamic != nil && d.Dynamic.Service != ""
	if d.PrimaryNodeOnly {
		t.Scheduling.ExecutionNode = flow.PrimaryNode
	}
	for _, p := range d.Properties {
		t.Properties = append(t.Properties, flow.Property{
			Name: p.Name, Formerly: p.Formerly, Default: p.Default, Sensitive: p.Sensitive, Service: p.Service != "",
		})
	}
	return t
}
