package components

import (
	"math"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
)

// Redraw returns a copy of a component that is drawn as a request says.
func Redraw(c flow.Component, req wire.Placement) (flow.Component, error) {
	var set patch
	c = flow.Copy(c)
	place(c, req.Position)
	// Each case takes from rest the fields that its kind has.
	rest := req
	switch c := c.(type) {
	case *flow.Connection:
		set.drawing(c, &wire.Connection{Bends: req.Bends, LabelIndex: req.LabelIndex, ZIndex: req.ZIndex})
		rest.Bends, rest.LabelIndex, rest.ZIndex = nil, nil, nil
	case *flow.Label:
		if req.Size != nil {
			number(&set, "width", &c.Width, &req.Size.Width, 0, math.MaxFloat32)
			number(&set, "height", &c.Height, &req.Size.Height, 0, math.MaxFloat32)
		}
		number(&set, "zIndex", &c.ZIndex, req.ZIndex, math.MinInt64, math.MaxInt64)
		set.style(&c.Style, c.Style, req.Style)
		rest.Position, rest.Size, rest.ZIndex, rest.Style = nil, nil, nil, nil
	case *flow.Processor:
		set.style(&c.Style, c.Style, req.Style)
		rest.Position, rest.Style = nil, nil
	default:
		rest.Position = nil
	}
	for _, field := range []struct {
		name  string
		given bool
	}{
		{"position", rest.Position != nil}, {"size", rest.Size != nil}, {"bends", rest.Bends != nil},
		{"labelIndex", rest.LabelIndex != nil}, {"zIndex", rest.ZIndex != nil}, {"style", rest.Style != nil},
	} {
		if field.given {
			set.refuse("the %s %s has no %s", c.Kind(), req.ID, field.name)
		}
	}
	return c, set.err
}
