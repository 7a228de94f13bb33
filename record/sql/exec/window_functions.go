package exec

import (
	"errors"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/function"
	"runnel.example/runnel/record/sql/spill"
)

// windowState is what one call keeps from row to row of a partition.
type windowState struct {
	start, end int
	places     *places

	// accumulator has the rows from from up to to, and result is its result.
	accumulator function.Accumulator
	sliding     function.Sliding
	from, to    int
	result      record.Value
	seen        map[string]bool
	collected   int
	args        Row
}

func (p *partition) compute(c *WindowCall, s *windowState) record.Value {
	n := p.rows.Len()
	switch c.Name {
	case "ROW_NUMBER":
		return record.Long(int64(p.at + 1))
	case "RANK":
		return record.Long(int64(p.first + 1))
	case "DENSE_RANK":
		return record.Long(int64(p.rank))
	case "PERCENT_RANK":
		return record.Double(float64(p.first) / float64(max(n-1, 1)))
	case "CUME_DIST":
		return record.Double(float64(p.end) / float64(n))
	case "NTILE":
		// Calcite spreads the larger tiles out, where the standard puts them first.
		return record.Long(int64(p.at)*int64(p.positive(c, 0))/int64(n) + 1)
	case "LAG":
		return p.neighbour(c, s, -1)
	case "LEAD":
		return p.neighbour(c, s, 1)
	case "FIRST_VALUE":
		return p.nth(c, s, 1)
	case "LAST_VALUE":
		return p.nth(c, s, -1)
	case "NTH_VALUE":
		return p.nth(c, s, p.positive(c, 1))
	}
	return p.aggregate(c, s)
}

func (p *partition) positive(c *WindowCall, arg int) int {
	n := int(p.eval(c.Args[arg], p.at).Int())
	if n < 1 {
		p.fail(c.located(errors.New("the number must be above 0")))
	}
	return max(n, 1)
}

func (p *partition) neighbour(c *WindowCall, s *windowState, offset int) record.Value {
	if len(c.Args) > 1 {
		v := p.eval(c.Args[1], p.at)
		if offset *= int(v.Int()); v.IsNull() {
			return v
		}
	}
	places := p.places(c, s)
	place := places.before(p.at) + offset
	if offset > 0 {
		place = places.before(p.at+1) + offset - 1
	}
	switch {
	case offset == 0:
		return p.eval(c.Args[0], p.at)
	case place >= 0 && place < places.before(p.rows.Len()):
		return p.eval(c.Args[0], places.row(place))
	case len(c.Args) > 2:
		return p.eval(c.Args[2], p.at)
	}
	return record.Null()
}

// nth counts from the start of the frame, or for -1 takes the last.
func (p *partition) nth(c *WindowCall, s *windowState, n int) record.Value {
	start, end := p.frame(&c.Frame, s)
	places := p.places(c, s)
	first, past := places.before(start), places.before(end)
	place, step := first, 1
	if n < 0 {
		place, step, n = past-1, -1, 1
	} else if c.Frame.Exclude == "" {
		place, n = first+n-1, 1
	}
	for ; place >= first && place < past; place += step {
		if row := places.row(place); !p.excluded(&c.Frame, row) {
			if n--; n == 0 {
				return p.eval(c.Args[0], row)
			}
		}
	}
	return record.Null()
}

func (p *partition) aggregate(c *WindowCall, s *windowState) record.Value {
	start, end := p.frame(&c.Frame, s)
	switch {
	case s.accumulator == nil, c.Frame.Exclude != "", start > s.from && (s.sliding == nil || start >= s.to):
		s.restart(c, start)
	case start == s.from && end == s.to:
		return s.result
	}
	for ; s.from < start && p.err == nil; s.from++ {
		if p.takes(c, s, s.from) {
			s.sliding.Remove(s.args)
		}
	}
	for ; s.to < end && p.err == nil; s.to++ {
		if !p.excluded(&c.Frame, s.to) && p.takes(c, s, s.to) {
			p.fail(c.located(s.add(c)))
		}
	}
	var err error
	s.result, err = s.accumulator.Result()
	p.fail(c.located(err))
	return s.result
}

func (s *windowState) restart(c *WindowCall, start int) {
	s.from, s.to, s.collected = start, start, 0
	switch {
	case c.Distinct:
		s.accumulator, s.seen = c.New(), map[string]bool{}
	case c.NewSliding != nil && !c.Frame.Start.Unbounded:
		s.sliding = c.NewSliding()
		s.accumulator = s.sliding
	default:
		s.accumulator = c.New()
	}
}

func (s *windowState) add(c *WindowCall) error {
	if c.Distinct {
		key := c.appendKey(nil, s.args)
		if s.seen[string(key)] {
			return nil
		}
		s.seen[string(key)] = true
	}
	if c.Distinct || c.Collects {
		if s.collected += spill.Size(s.args); s.collected > record.MaxRecordBytes {
			return errTooMuchCollected
		}
	}
	return s.accumulator.Add(s.args)
}

func (p *partition) takes(c *WindowCall, s *windowState, i int) (taken bool) {
	var err error
	s.args, taken, err = c.arguments(p.e, s.args[:0], p.row(i))
	p.fail(err)
	return taken && p.err == nil
}
