package binary

import (
	"context"

	"runnel.example/runnel/component"
)

// ModifyBytes removes bytes from the ends of the content.
var ModifyBytes = component.Transform(standard+"ModifyBytes", "Removes bytes from the start and the end of the content, or all of it.", declareModifyBytes)

func declareModifyBytes(s *component.Spec) component.TransformFunc {
	s.Tags("binary", "trim", "truncate", "discard", "empty")
	s.FreeOfEffects()
	s.Details("Nothing is read or copied, so the time does not depend on the size. Content that is shorter than the two offsets becomes empty. " +
		"If an offset is not a size, the FlowFile stays in its queue with a penalty." + testedOnNiFi)
	startOffset := component.Expr(s, "Start Offset", component.DataSize, "How much to remove from the start, such as 3 B.").Default("0 B")
	endOffset := component.Expr(s, "End Offset", component.DataSize, "How much to remove from the end.").Default("0 B")
	removeAll := component.Prop(s, "Remove All Content", component.Bool, "Whether to leave the content empty, whatever the offsets.").Default("false")
	success := s.Relationship("success", "The shortened FlowFiles.")

	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		if removeAll.Get() {
			f.Write()
			return success, nil
		}
		start, err := startOffset.Eval(f)
		if err != nil {
			return nil, err
		}
		end, err := endOffset.Eval(f)
		if err != nil {
			return nil, err
		}
		if rest := f.Size() - start; rest > end {
			f.Slice(start, rest-end)
		} else {
			f.Write() // unlike an empty slice, this lets go of the old content
		}
		return success, nil
	}
}
