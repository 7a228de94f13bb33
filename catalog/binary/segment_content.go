package binary

import (
	"context"
	"errors"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component"
)

// SegmentContent cuts content into pieces of one size.
var SegmentContent = component.Transform(standard+"SegmentContent", "Cuts the content into FlowFiles of a fixed number of bytes.", declareSegmentContent)

var segmentSize = component.Convert(component.DataSize, func(size int64) (int64, error) {
	if size < 1 {
		return 0, errors.New("must be at least 1 B")
	}
	return size, nil
})

func declareSegmentContent(s *component.Spec) component.TransformFunc {
	s.Tags("segment", "split", "chunk", "binary")
	s.FreeOfEffects()
	s.Details("Nothing is read or copied, and memory use does not depend on the number of segments. MergeContent with the Defragment strategy undoes the split. " +
		"If the size cannot be evaluated, the FlowFile stays in its queue with a penalty." + testedOnNiFi)
	sizes := component.Expr(s, "Segment Size", segmentSize, "The size of each segment but the last.")
	segments := s.Relationship("segments", "The pieces, in order. Content that fits in one, even if it is empty, gives one.")
	original := s.Relationship("original", "The input, once it has been cut.")
	declareFragments(s)

	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		size, err := sizes.Eval(f)
		if err != nil {
			return nil, err
		}
		total, pieces := f.Size(), cutter{ctx: ctx, from: f, to: segments}
		count := max(total-1, 0)/size + 1
		if split := fragment.Begin(f, int(count)); count > 1 {
			defer split.End()
		} else { // as in NiFi, the original then has all the attributes of its one segment
			f.Set(fragment.Index, "1")
		}
		for i := range count {
			if err := pieces.cut(i*size, min(size, total-i*size)); err != nil {
				return nil, err
			}
		}
		return original, nil
	}
}
