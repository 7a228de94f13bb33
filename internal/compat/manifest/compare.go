package manifest

import (
	"cmp"
	"fmt"
	"slices"

	"runnel.example/runnel/component"
)

// Difference is one fact on which Runnel and NiFi disagree.
type Difference struct{ What, Runnel, NiFi string }

type differences []Difference

func (ds *differences) check(what string, ours, theirs any) {
	if a, b := show(ours), show(theirs); a != b {
		*ds = append(*ds, Difference{what, a, b})
	}
}

func show(value any) string {
	switch value := value.(type) {
	case bool:
		return fmt.Sprint(value)
	case *string:
		if value == nil {
			return "none"
		}
		return fmt.Sprintf("%q", *value)
	}
	return fmt.Sprintf("%q", value)
}

func sorted[T cmp.Ordered](values []T) []T { return slices.Sorted(slices.Values(values)) }

// Compare returns where a description departs from the manifest.
func (m Manifest) Compare(ours *component.Description) []Difference {
	var ds differences
	theirs := m[ours.Type]
	if ds.check("exists", true, theirs != nil); theirs == nil {
		return ds
	}
	ds.check("bundle", ours.Bundle.Artifact, theirs.Artifact)
	ds.properties(ours, theirs.PropertyDescriptors)
	ds.dynamic(ours.Dynamic, theirs)
	var scopes []component.Scope
	if ours.State != nil {
		scopes = ours.State.Scopes
	}
	ds.check("state", sorted(scopes), sorted(theirs.Stateful.Scopes))
	if ours.Shape == component.ShapeService {
		return ds
	}
	ds.relationships(ours, theirs)
	ds.check("input", ours.Input, cmp.Or(theirs.InputRequirement, component.InputAllowed))
	ds.check("default schedule", cmp.Or(ours.DefaultSchedule, "0 sec"), theirs.DefaultSchedulingPeriodBySchedulingStrategy["TIMER_DRIVEN"])
	ds.check("primary node only", ours.PrimaryNodeOnly, theirs.PrimaryNodeOnly)
	ds.check("runs when any destination has room", ours.AnyDestination, theirs.TriggerWhenAnyDestinationAvailable)
	if theirs.TriggerSerially { // to be serial where NiFi is not changes no result
		ds.check("serial", ours.Serial, true)
	}
	return ds
}

// relationships allows for the manifest showing only those of the default configuration.
func (ds *differences) relationships(ours *component.Description, theirs *definition) {
	var declared, listed []string
	for _, r := range theirs.SupportedRelationships {
		listed = append(listed, r.Name)
	}
	for _, r := range ours.Relationships {
		if !r.Conditional() || slices.Contains(listed, r.Name) {
			declared = append(declared, r.Name)
		}
	}
	ds.check("relationships", sorted(declared), sorted(listed))
}

func (ds *differences) dynamic(ours *component.Descriptor, theirs *definition) {
	ds.check("dynamic properties", ours != nil, theirs.SupportsDynamicProperties)
	ds.check("dynamic relationships", ours != nil && ours.Routes, theirs.SupportsDynamicRelationships && theirs.SupportsDynamicProperties)
	if ours == nil || len(theirs.DynamicProperties) == 0 {
		return
	}
	ds.check("dynamic properties sensitive", ours.MayBeSensitive, theirs.SupportsSensitiveDynamicProperties)
	ds.check("dynamic properties expressions", ours.Scope, theirs.DynamicProperties[0].ExpressionLanguageScope)
}

func (ds *differences) properties(ours *component.Description, theirs []property) {
	var ourOrder, theirOrder []string
	for _, p := range theirs {
		what, declared := fmt.Sprintf("property %q", p.Name), ours.Property(p.Name)
		if ds.check(what, declared != nil, true); declared != nil {
			theirOrder = append(theirOrder, p.Name)
			ds.property(what, declared, p)
		}
	}
	for _, p := range ours.Properties {
		shared := slices.Contains(theirOrder, p.Name)
		if ds.check(fmt.Sprintf("property %q", p.Name), true, shared); shared {
			ourOrder = append(ourOrder, p.Name)
		}
	}
	ds.check("order of properties", ourOrder, theirOrder)
}

func (ds *differences) property(what string, ours *component.Descriptor, theirs property) {
	ds.check(what+" default", ours.Default, theirs.DefaultValue)
	ds.check(what+" required", ours.Required, theirs.Required)
	ds.check(what+" sensitive", ours.Sensitive, theirs.Sensitive)
	ds.check(what+" expressions", ours.Scope, cmp.Or(theirs.ExpressionLanguageScope, component.NoExpressions))
	ds.check(what+" service", ours.Service, theirs.TypeProvidedByValue.Type)

	var ourValues, theirValues, ourConditions, theirConditions []string
	for _, choice := range ours.Choices {
		ourValues = append(ourValues, choice.Value)
	}
	for _, choice := range theirs.AllowableValues {
		theirValues = append(theirValues, choice.Value)
	}
	// NiFi lists no values where a validator takes only these two.
	if theirValues != nil || !slices.Equal(ourValues, []string{"true", "false"}) {
		ds.check(what+" values", sorted(ourValues), sorted(theirValues))
	}
	for _, d := range ours.DependsOn {
		ourConditions = append(ourConditions, fmt.Sprint(d.Property, " ", sorted(d.Values)))
	}
	for _, d := range theirs.Dependencies {
		theirConditions = append(theirConditions, fmt.Sprint(d.PropertyName, " ", sorted(d.DependentValues)))
	}
	ds.check(what+" dependencies", sorted(ourConditions), sorted(theirConditions))
}
