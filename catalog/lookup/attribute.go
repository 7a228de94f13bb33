package lookup

import (
	"context"
	"fmt"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// LookupAttribute sets attributes to what a service finds.
var LookupAttribute = component.Transform(standard+"LookupAttribute", "Sets attributes to the values that a lookup service has for some keys.", declareLookupAttribute)

func declareLookupAttribute(s *component.Spec) component.TransformFunc {
	finder := component.Prop(s, "Lookup Service", service.StringLookup, "A service that finds text by one key.").Formerly("lookup-service")
	includeEmpty := component.Prop(s, "Include Empty Values", component.Bool,
		"Sets the attribute to `null` for a key that is not found, and to nothing for a blank value. Both then count as matches, so set this to false to use unmatched.").
		Default("true").Formerly("include-empty-values")
	keys := component.DynamicExpr(s, "Attribute name", component.String, "The key whose value the attribute gets.")
	matched := s.Relationship("matched", "FlowFiles on which at least one attribute was set.")
	unmatched := s.Relationship("unmatched", "FlowFiles on which none was.")
	s.Failure("failure", "FlowFiles whose lookup failed, unchanged.")
	s.Tags("lookup", "enrich", "join", "attributes")
	s.Details("Every key is worked out from the attributes as they arrived, so one property does not see the result of another.")
	s.PerRun(50)

	var coordinate string
	s.Validate(func() error {
		required := finder.Get().RequiredKeys()
		switch {
		case len(keys.All()) == 0:
			return errNoKeys
		case len(required) != 1:
			return finder.Invalidf("must need exactly one key, and it needs %d", len(required))
		}
		coordinate = required[0]
		return nil
	})
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		at, results := service.Coordinates{{Key: coordinate}}, make([]record.Value, 0, 8)
		for _, property := range keys.All() {
			key, err := property.Value.Eval(f)
			if err != nil {
				return nil, err
			}
			at[0].Value = record.String(key)
			found, err := finder.Get().Find(ctx, at, f)
			if err != nil {
				return nil, fmt.Errorf("looking up %q: %w", property.Name, err)
			}
			results = append(results, found)
		}
		route := unmatched
		for i, found := range results {
			text := found.Text()
			switch {
			case strings.TrimSpace(text) != "":
			case !includeEmpty.Get():
				continue
			case found.IsNull():
				text = "null"
			default:
				text = ""
			}
			f.Set(keys.All()[i].Name, text)
			route = matched
		}
		return route, nil
	}
}
