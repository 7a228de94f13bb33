package flow

import (
	"cmp"
	"slices"
)

// Catalog tells the readers, the writers and Diff about component types.
// Wherever one is asked for, nil stands for a catalog that knows no type.
type Catalog interface {
	// FlowType finds a KindProcessor or KindService type by its full or short name, present or
	// former. It returns nil for an unknown type. It is called per component, so it should be cheap.
	FlowType(kind Kind, name string) *Type
}

// Type describes a processor or service type.
type Type struct {
	// Name is NiFi's full type name, and ShortName what YAML calls it.
	Name, ShortName string
	Bundle          Bundle
	Properties      []Property
	Scheduling      Scheduling
	// DynamicServices says that the value of each dynamic property is the id of a controller service.
	DynamicServices bool
}

// RefersToService reports whether a property, declared or dynamic, holds the id of a controller service. t may be nil.
func (t *Type) RefersToService(name string) bool {
	if p := t.Property(name); p != nil {
		return p.Service
	}
	return t != nil && t.DynamicServices
}

// Property describes a declared property.
type Property struct {
	Name     string
	Formerly []string
	// Default is nil if there is none.
	Default   *string
	Sensitive bool
	// Service says that the value is the id of a controller service.
	Service bool
}

// Scheduling holds a processor type's own defaults. A zero field leaves NiFi's general default.
type Scheduling struct {
	Strategy          Strategy
	Schedule          string
	ConcurrentTasks   int
	RunDurationMillis int64
	ExecutionNode     ExecutionNode
	Penalty, Yield    string
}

func (s Scheduling) applyTo(p *Processor) {
	p.Strategy = cmp.Or(s.Strategy, p.Strategy)
	p.Schedule = cmp.Or(s.Schedule, p.Schedule)
	p.ConcurrentTasks = cmp.Or(s.ConcurrentTasks, p.ConcurrentTasks)
	p.RunDurationMillis = cmp.Or(s.RunDurationMillis, p.RunDurationMillis)
	p.ExecutionNode = cmp.Or(s.ExecutionNode, p.ExecutionNode)
	p.Penalty = cmp.Or(s.Penalty, p.Penalty)
	p.Yield = cmp.Or(s.Yield, p.Yield)
}

// FindType asks catalog, which may be nil, for a type.
func FindType(catalog Catalog, kind Kind, name string) *Type {
	if catalog == nil {
		return nil
	}
	return catalog.FlowType(kind, name)
}

// Property finds a declared property by its present or a former name. It returns nil if there is
// none, or if t is nil.
func (t *Type) Property(name string) *Property {
	if t == nil {
		return nil
	}
	var former *Property
	for i := range t.Properties {
		p := &t.Properties[i]
		if p.Name == name {
			return p
		}
		if slices.Contains(p.Formerly, name) {
			former = p
		}
	}
	return former
}
