package control

import (
	"context"
	"strconv"

	"runnel.example/runnel/component"
)

const maxCopies = 10_000_000

// DuplicateFlowFile multiplies FlowFiles.
var DuplicateFlowFile = component.Transform(standard+"DuplicateFlowFile", "Makes copies of each FlowFile, as for a load test.",
	func(s *component.Spec) component.TransformFunc {
		s.Tags("test", "load", "duplicate", "clone")
		s.Details("The copies share the original's content on disk, and go on before it. They all come at once, whatever room their connection has.\n\n" +
			"A FlowFile whose number is not from 0 to 10,000,000 stays in its queue with a penalty." + testedWith)
		s.FreeOfEffects()
		copies := component.Expr(s, "Number of Copies", component.IntBetween(0, maxCopies), "How many copies to make, besides the original.").Default("100")
		index := s.Writes("copy.index", "The number of the copy, from 1. The original has 0.")
		success := s.Relationship("success", "The copies and the original.")
		return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
			n, err := copies.Eval(f)
			session := f.Session()
			for i := 1; i <= n && err == nil; i++ {
				clone := session.Clone(f)
				clone.Set(index, strconv.Itoa(i))
				if err = session.Transfer(clone, success); err == nil {
					err = ctx.Err()
				}
			}
			f.Set(index, "0")
			return success, err
		}
	})
