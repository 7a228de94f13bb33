package core

import (
	"context"

	"runnel.example/runnel/component"
)

// UpdateCounter adds to a counter for each FlowFile.
var UpdateCounter = component.Transform(standard+"UpdateCounter", "Adds to a counter for each FlowFile.",
	func(s *component.Spec) component.TransformFunc {
		name := component.Expr(s, "Counter Name", component.String, "The counter to add to.").Formerly("counter-name")
		delta := component.Expr(s, "Delta", component.Int, "What to add. It may be negative.").Default("1").Formerly("delta")
		success := s.Relationship("success", "FlowFiles that were counted, unchanged.")
		s.Tags("counter", "debug", "instrumentation")
		s.Details("A FlowFile whose delta is not a whole number stays in its queue with a penalty, and is not counted.")
		s.FreeOfEffects()
		s.Validate(func() error {
			// Only the configuration must have a name: a missing attribute must not hold a FlowFile up.
			if text, literal := name.Literal(); literal && text == "" {
				return name.Invalidf("must not be empty")
			}
			return nil
		})
		return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
			counter, err := name.Eval(f)
			if err != nil {
				return nil, err
			}
			n, err := delta.Eval(f)
			if err != nil {
				return nil, err
			}
			f.Session().Count(counter, int64(n))
			return success, nil
		}
	})
