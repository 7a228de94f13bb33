package attributes

import (
	"context"
	"strings"

	"runnel.example/runnel/catalog/internal/attrname"
	"runnel.example/runnel/component"
)

// FilterAttribute keeps or removes attributes by name.
var FilterAttribute = component.Transform(standard+"FilterAttribute", "Keeps only some of a FlowFile's attributes, or removes some.", declareFilterAttribute)

const (
	retain    = "Retain"
	byList    = "Enumerate attributes"
	byPattern = "Use regular expression"
)

var nameSet = component.Convert(component.String, func(text string) (map[string]bool, error) {
	names := map[string]bool{}
	for name := range strings.SplitSeq(text, ",") {
		if name = strings.TrimSpace(name); name != "" {
			names[name] = true
		}
	}
	return names, nil
})

func declareFilterAttribute(s *component.Spec) component.TransformFunc {
	s.Tags("attributes", "filter", "retain", "remove", "delete", "regex")
	s.FreeOfEffects()
	s.Details("`uuid`, `filename` and `path` are never removed. If an expression fails, or gives a pattern that is not valid, the FlowFile stays in its queue with a penalty." + testedOnNiFi)
	mode := component.Prop(s, "Filter Mode", component.Choices(
		component.Choice{Value: retain, Doc: "Keeps the attributes that are named, and removes the others."},
		component.Choice{Value: "Remove", Doc: "Removes the attributes that are named."},
	), "What becomes of the attributes that are named.").Default(retain)
	strategy := component.Prop(s, "Attribute Matching Strategy", component.OneOf(byList, byPattern), "How the attributes are named.").Default(byList)
	list := component.Expr(s, "Filtered Attributes", nameSet, "Names, with commas between them.").When(strategy, byList)
	patterns := component.Expr(s, "Filtered Attributes Pattern", attrname.Regex, "A regular expression for whole names.").When(strategy, byPattern)
	success := s.Relationship("success", "All FlowFiles.")
	s.Validate(func() error {
		if names, fixed := list.Literal(); list.IsSet() && fixed && len(names) == 0 {
			return list.Invalidf("names no attribute")
		}
		return nil
	})

	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		listed, err := list.Eval(f)
		if err != nil {
			return nil, err
		}
		pattern, err := patterns.Eval(f)
		if err != nil {
			return nil, err
		}
		var unwanted []string
		for name := range f.All() {
			named := listed[name]
			if pattern != nil {
				if named, err = pattern.Matches(name); err != nil {
					return nil, err
				}
			}
			if named != (mode.Get() == retain) {
				unwanted = append(unwanted, name)
			}
		}
		for _, name := range unwanted {
			f.Remove(name)
		}
		return success, nil
	}
}
