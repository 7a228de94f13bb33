package core

import (
	"context"
	"errors"
	"fmt"

	"runnel.example/runnel/component"
)

const (
	routeByName    = "Route to Property name"
	routeIfAll     = "Route to 'match' if all match"
	routeIfAny     = "Route to 'match' if any matches"
	routeAttribute = "RouteOnAttribute.Route"

	needsCondition = "must be one expression that gives true or false, such as ${type:equals('order')}, with nothing around it"
)

// RouteOnAttribute routes FlowFiles by conditions on their attributes.
var RouteOnAttribute = component.Transform(standard+"RouteOnAttribute", "Routes FlowFiles by conditions on their attributes.", declareRouteOnAttribute)

func declareRouteOnAttribute(s *component.Spec) component.TransformFunc {
	strategy := component.Prop(s, "Routing Strategy", component.Choices(
		component.Choice{Value: routeByName, Doc: "Each condition has a relationship, which gets a copy of every FlowFile that meets it."},
		component.Choice{Value: routeIfAll, Label: "Route to 'matched' if all match", Doc: "A FlowFile that meets every condition goes to matched."},
		component.Choice{Value: routeIfAny, Label: "Route to 'matched' if any matches", Doc: "A FlowFile that meets a condition goes to matched."},
	), "How the conditions decide where a FlowFile goes.").Default(routeByName)
	byName := func() bool { return strategy.Get() != routeIfAll && strategy.Get() != routeIfAny }
	conditions := component.DynamicExpr(s, "Route name", component.String, "A condition: one expression that gives true or false.").Routes(byName)
	matched := s.Relationship("matched", "FlowFiles that meet all conditions, or any, as the strategy asks.").When(func() bool { return !byName() })
	unmatched := s.Relationship("unmatched", "FlowFiles that go nowhere else.")
	s.Writes(routeAttribute, "The name of the relationship that the FlowFile took.")
	s.Tags("attributes", "filter", "routing", "Expression Language")
	s.Details("A property `large` with the value `${fileSize:gt(1048576)}` adds the relationship `large`.\n\n" +
		"Of several routes that match, the first by name gets the FlowFile itself and the others get clones. " +
		"If a condition cannot be evaluated, the FlowFile stays in its queue with a penalty.")
	s.FreeOfEffects()
	s.Validate(func() (err error) {
		for _, c := range conditions.All() {
			if !c.Value.Compiled().IsBoolean() {
				err = errors.Join(err, c.Value.Invalidf(needsCondition))
			}
		}
		return err
	})

	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		to, met := unmatched, 0
		for _, c := range conditions.All() {
			ok, err := c.Value.Compiled().Test(f)
			if err != nil {
				return nil, fmt.Errorf("property %q: %w", c.Name, err)
			}
			if !ok {
				continue
			}
			switch met++; {
			case c.Route == nil:
			case met == 1:
				to = c.Route
			default:
				clone := f.Session().Clone(f)
				if err := f.Session().Transfer(clone, route(clone, c.Route)); err != nil {
					return nil, err
				}
			}
		}
		if how := strategy.Get(); how == routeIfAny && met > 0 || how == routeIfAll && met == len(conditions.All()) {
			to = matched
		}
		return route(f, to), nil
	}
}

// route records the decision on the FlowFile and in provenance.
func route(f component.FlowFile, to *component.Relationship) *component.Relationship {
	f.Set(routeAttribute, to.Name)
	f.Report(component.Event{Type: component.Route})
	return to
}
