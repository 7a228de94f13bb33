package function

import (
	"errors"
	"slices"
	"strings"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/types"
)

// Aggregate is a function of many rows, for arguments of certain types.
type Aggregate struct {
	// Params are as for a [Call].
	Params []types.Type
	Result types.Type
	New    func() Accumulator
	// NewSliding, unless it is nil, serves a window whose start moves.
	NewSliding func() Sliding
	// TakesNulls is whether it also gets the rows in which an argument is null.
	TakesNulls bool
	// Collects is whether its memory grows with the rows.
	Collects bool
}

// Accumulator is an aggregate's state for one group. It copies what it keeps, and Result can be called at any time.
type Accumulator interface {
	Add(args []record.Value) error
	Result() (record.Value, error)
}

// Sliding is an accumulator that can forget the oldest row that it has.
type Sliding interface {
	Accumulator
	Remove(args []record.Value)
}

type aggregate = Definition[Aggregate]

// Aggregates has the functions of many rows by name.
var Aggregates = map[string]aggregate{
	"COUNT": {0, 100, count}, "APPROX_COUNT_DISTINCT": {1, 100, count}, "REGR_COUNT": {2, 2, count},
	"SUM": summing(false), "AVG": summing(true),
	"MIN": extreme(-1, 1), "MAX": extreme(1, 1), "ANY_VALUE": extreme(1, 1),
	"ARG_MIN": extreme(-1, 2), "ARG_MAX": extreme(1, 2),
	"EVERY": logical(-1), "SOME": logical(1),
	"BIT_AND": folding(and), "BIT_OR": folding(or), "BIT_XOR": folding(xor),

	"VAR_POP": spread(1, population, false), "VAR_SAMP": spread(1, sample, false), "VARIANCE": spread(1, sample, false),
	"STDDEV_POP": spread(1, population, true), "STDDEV_SAMP": spread(1, sample, true), "STDDEV": spread(1, sample, true),
	"COVAR_POP": spread(2, population, false), "COVAR_SAMP": spread(2, sample, false),

	"SINGLE_VALUE": {1, 1, func(args []Arg) (Aggregate, error) {
		return Aggregate{Result: args[0].Nullable(), TakesNulls: true, New: func() Accumulator { return new(single) }}, nil
	}},
	"LISTAGG": {1, 2, func([]Arg) (Aggregate, error) {
		return Aggregate{Params: repeated(types.Varchar, 2), Result: types.Varchar, Collects: true, New: func() Accumulator { return new(listing) }}, nil
	}},
	"COLLECT": {1, 1, func(args []Arg) (Aggregate, error) {
		return Aggregate{Result: types.ArrayOf(args[0].Type), Collects: true, New: func() Accumulator { return new(collection) }}, nil
	}},
	"MODE": {1, 1, func(args []Arg) (Aggregate, error) {
		return Aggregate{Result: args[0].Nullable(), Collects: true, New: func() Accumulator {
			return &mode{of: args[0].Type, places: map[string]int{}}
		}}, nil
	}},
}

type counter int64

func count([]Arg) (Aggregate, error) {
	return Aggregate{
		Result: types.BigInt.WithNotNull(true),
		New:    func() Accumulator { return new(counter) }, NewSliding: func() Sliding { return new(counter) },
	}, nil
}

func (c *counter) Add([]value) error      { *c++; return nil }
func (c *counter) Remove([]value)         { *c-- }
func (c *counter) Result() (value, error) { return record.Long(int64(*c)), nil }

// extreme gives the first argument of the row whose last one is the least, for a sign of -1, or the greatest.
func extreme(sign, count int) aggregate {
	return aggregate{count, count, func(args []Arg) (Aggregate, error) {
		compare := types.Comparer(args[count-1].Type)
		beats := func(a, b value) bool { return compare(a, b)*sign > 0 }
		a := Aggregate{Result: args[0].Nullable(), TakesNulls: count == 2, New: func() Accumulator { return &best{beats: beats} }}
		if count == 1 {
			a.NewSliding = func() Sliding { return &contenders{beats: beats} }
		}
		return a, nil
	}}
}

func logical(sign int) aggregate {
	return aggregate{1, 1, func([]Arg) (Aggregate, error) {
		a, err := extreme(sign, 1).Resolve([]Arg{{Type: types.Boolean}})
		a.Params = params(types.Boolean)
		return a, err
	}}
}

type best struct {
	beats      func(a, b value) bool
	by, result value
}

func (b *best) Add(v []value) error {
	if by := v[len(v)-1]; !by.IsNull() && (b.by.IsNull() || b.beats(by, b.by)) {
		if b.by = by.Clone(); len(v) == 1 {
			b.result = b.by
		} else {
			b.result = v[0].Clone()
		}
	}
	return nil
}

func (b *best) Result() (value, error) { return b.result, nil }

// contenders has the values that no later one beats, and so the best first.
type contenders struct {
	beats  func(a, b value) bool
	values []value
}

func (c *contenders) Add(v []value) error {
	for len(c.values) > 0 && c.beats(v[0], c.values[len(c.values)-1]) {
		c.values = c.values[:len(c.values)-1]
	}
	c.values = append(c.values, v[0].Clone())
	return nil
}

func (c *contenders) Remove(v []value) {
	if !c.beats(c.values[0], v[0]) {
		c.values = c.values[1:]
	}
}

func (c *contenders) Result() (value, error) {
	if len(c.values) == 0 {
		return record.Null(), nil
	}
	return c.values[0], nil
}

func folding(op func(a, b int64) int64) aggregate {
	return aggregate{1, 1, func(args []Arg) (Aggregate, error) {
		t, err := whole(args)
		return Aggregate{Result: t, New: func() Accumulator { return &fold{op: op} }}, err
	}}
}

type fold struct {
	op     func(a, b int64) int64
	result value
}

func (f *fold) Add(v []value) error {
	if f.result.IsNull() {
		f.result = v[0]
	} else {
		f.result = record.Integer(v[0].Kind(), f.op(f.result.Int(), v[0].Int()))
	}
	return nil
}

func (f *fold) Result() (value, error) { return f.result, nil }

type single struct {
	seen   bool
	result value
}

func (s *single) Add(v []value) error {
	if s.seen {
		return errors.New("there is more than one row")
	}
	s.seen, s.result = true, v[0].Clone()
	return nil
}

func (s *single) Result() (value, error) { return s.result, nil }

type listing struct {
	seen bool
	text strings.Builder
}

func (l *listing) Add(v []value) error {
	switch {
	case !l.seen:
		l.seen = true
	case len(v) == 2:
		l.text.WriteString(v[1].Text())
	default:
		l.text.WriteByte(',')
	}
	l.text.WriteString(v[0].Text())
	return nil
}

func (l *listing) Result() (value, error) {
	if !l.seen {
		return record.Null(), nil
	}
	return record.String(l.text.String()), nil
}

type collection []value

func (c *collection) Add(v []value) error    { *c = append(*c, v[0].Clone()); return nil }
func (c *collection) Result() (value, error) { return record.Array(slices.Clip(*c)), nil }

// mode gives the most frequent value, and of several the first that was seen.
type mode struct {
	of     types.Type
	places map[string]int
	values []value
	counts []int
}

func (m *mode) Add(v []value) error {
	key := types.AppendKey(nil, m.of, v[0])
	at, seen := m.places[string(key)]
	if !seen {
		at, m.places[string(key)] = len(m.values), len(m.values)
		m.values, m.counts = append(m.values, v[0].Clone()), append(m.counts, 0)
	}
	m.counts[at]++
	return nil
}

func (m *mode) Result() (value, error) {
	if len(m.values) == 0 {
		return record.Null(), nil
	}
	return m.values[slices.Index(m.counts, slices.Max(m.counts))], nil
}
