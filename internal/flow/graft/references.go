package graft

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"runnel.example/runnel/internal/flow"
)

// serviceProperties yields the name and value of each property that is set and refers to a service.
func serviceProperties(c flow.Configurable, catalog flow.Catalog) iter.Seq2[string, string] {
	e := c.Config()
	var names []string
	if t := flow.FindType(catalog, c.Kind(), e.Type); t != nil {
		for i := range t.Properties {
			if p := &t.Properties[i]; p.Service {
				names = append(append(names, p.Name), p.Formerly...)
			}
		}
		for name := range e.Properties {
			if t.DynamicServices && t.Property(name) == nil {
				names = append(names, name)
			}
		}
	}
	for name, d := range e.Descriptors {
		if d.Service && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return func(yield func(string, string) bool) {
		for _, name := range names {
			if value, set := e.Properties.Get(name); set && !yield(name, value) {
				return
			}
		}
	}
}

// withServices returns c's configuration with its references to services rewritten.
// Those made through a parameter are left alone.
func withServices(c flow.Configurable, catalog flow.Catalog, rewrite func(name, ref string) string) flow.Extension {
	changes := flow.Properties{}
	for name, ref := range serviceProperties(c, catalog) {
		if _, indirect := flow.WholeReference(ref); indirect {
			continue
		}
		if next := rewrite(name, ref); next != ref {
			changes[name] = &next
		}
	}
	return c.Config().WithProperties(changes)
}

// parameterKey names one parameter of one context.
type parameterKey struct{ context, name string }

// use is a reference to a service from a group, and the parameter that holds it, if one does.
type use struct {
	groupID, ref string
	through      parameterKey
}

// uses finds the references to services in one document.
type uses struct {
	doc      *flow.Document
	catalog  flow.Catalog
	lineages map[string][]*flow.ParameterContext
}

func usesIn(doc *flow.Document, catalog flow.Catalog) uses {
	return uses{doc, catalog, map[string][]*flow.ParameterContext{}}
}

func (u uses) of(c flow.Component) (found []use) {
	configurable, ok := c.(flow.Configurable)
	if !ok {
		return nil
	}
	for _, ref := range serviceProperties(configurable, u.catalog) {
		each := use{groupID: c.Info().GroupID, ref: ref}
		// A parameter may stand for another, for one hop.
		for range 2 {
			if name, indirect := flow.WholeReference(each.ref); indirect {
				each = u.follow(each, name)
			}
		}
		found = append(found, each)
	}
	return found
}

func (u uses) follow(from use, name string) use {
	g := u.doc.Group(from.groupID)
	if g == nil {
		return from
	}
	if _, known := u.lineages[g.ParameterContext]; !known {
		u.lineages[g.ParameterContext] = Contexts(u.doc, g.ParameterContext)
	}
	for _, context := range u.lineages[g.ParameterContext] {
		if i, found := findParameter(context.Parameters, name); found {
			if value := context.Parameters[i].Value; value != nil {
				return use{from.groupID, *value, parameterKey{context.Name, name}}
			}
			break
		}
	}
	return from
}

// services returns the services that a component refers to directly.
func (u uses) services(c flow.Component) (services []*flow.Service) {
	for _, each := range u.of(c) {
		if s := u.doc.Service(each.groupID, each.ref); s != nil {
			services = append(services, s)
		}
	}
	return services
}

// parameterValues returns the new values of the parameters through which some components refer
// to services. It leaves out one that means different services in different groups.
func (u uses) parameterValues(components []flow.Component, rewrite func(use) string) map[parameterKey]string {
	values, ambiguous := map[parameterKey]string{}, map[parameterKey]bool{}
	for _, c := range components {
		for _, each := range u.of(c) {
			if key := each.through; key != (parameterKey{}) {
				value := rewrite(each)
				ambiguous[key] = ambiguous[key] || value != cmp.Or(values[key], value)
				values[key] = value
			}
		}
	}
	for key := range values {
		if ambiguous[key] {
			delete(values, key)
		}
	}
	return values
}

// withValues returns a copy of a context, with other values for some parameters.
func withValues(c *flow.ParameterContext, values map[parameterKey]string) *flow.ParameterContext {
	c = flow.Copy(c)
	c.Parameters = slices.Clone(c.Parameters)
	for i, p := range c.Parameters {
		if value, ok := values[parameterKey{c.Name, p.Name}]; ok {
			c.Parameters[i] = p.WithText(value)
		}
	}
	return c
}

func findParameter(sorted []flow.Parameter, name string) (int, bool) {
	return slices.BinarySearchFunc(sorted, name, func(p flow.Parameter, name string) int { return strings.Compare(p.Name, name) })
}

// Contexts returns the contexts of some names and all that they inherit, in order of precedence.
// It passes over names that the document lacks.
func Contexts(doc *flow.Document, names ...string) (contexts []*flow.ParameterContext) {
	seen := map[string]bool{}
	var visit func(names []string)
	visit = func(names []string) {
		for _, name := range names {
			if seen[name] {
				continue
			}
			seen[name] = true
			if c := doc.Context(name); c != nil {
				contexts = append(contexts, c)
				visit(c.Inherits)
			}
		}
	}
	visit(names)
	return contexts
}
