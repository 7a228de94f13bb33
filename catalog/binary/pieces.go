package binary

import (
	"context"
	"strconv"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component"
)

func declareFragments(s *component.Spec) {
	s.Writes(fragment.ID, "A UUID that the original and all its pieces share.")
	s.Writes(fragment.Index, "The number of the piece, from 1.")
	s.Writes(fragment.Count, "How many pieces there are. It is set on the original too.")
	s.Writes(fragment.OriginalName, "The filename of the original.")
}

// cutter sends ranges of one FlowFile on as numbered pieces, which share its content.
type cutter struct {
	ctx   context.Context
	from  component.FlowFile
	to    *component.Relationship
	count int
}

func (c *cutter) cut(offset, length int64) error {
	if c.count++; c.count%1024 == 0 && c.ctx.Err() != nil {
		return c.ctx.Err()
	}
	piece := c.from.Session().Clone(c.from)
	piece.Slice(offset, length)
	piece.Set(fragment.Index, strconv.Itoa(c.count))
	return c.from.Session().Transfer(piece, c.to)
}
