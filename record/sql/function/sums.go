package function

import (
	"math"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/types"
)

// summing defines SUM or AVG. Both keep the type of their argument, so the mean of integers
// is one too. Floats give a double.
func summing(mean bool) aggregate {
	return aggregate{1, 1, func(args []Arg) (Aggregate, error) {
		t, err := numeric(args[0].Type)
		a := Aggregate{Params: params(t), Result: t.Nullable()}
		if t.Kind == record.KindDecimal {
			a.Result.Precision = max(t.Precision, 19+t.Scale)
			a.Result.Loose = t.Loose || mean
		}
		spec := &sumSpec{t, mean}
		switch {
		case t.Kind == record.KindFloat || t.Widened:
			a.Params, a.Result = params(types.WideReal.WithNotNull(t.NotNull)), types.WideReal
			a.New = func() Accumulator { return &floatSum{doubleSum: doubleSum{sumSpec: spec}} }
		case t.Kind == record.KindDouble:
			a.New = func() Accumulator { return &doubleSum{sumSpec: spec} }
		default:
			a.New = func() Accumulator { return &exactSum{sumSpec: spec} }
			a.NewSliding = func() Sliding { return &exactSum{sumSpec: spec} }
		}
		return a, err
	}}
}

type sumSpec struct {
	of   types.Type
	mean bool
}

type doubleSum struct {
	*sumSpec
	total, count float64
}

func (s *doubleSum) Add(v []value) error {
	s.total, s.count = s.total+v[0].Float(), s.count+1
	return nil
}

func (s *doubleSum) Result() (value, error) {
	switch {
	case s.count == 0:
		return record.Null(), nil
	case s.mean:
		return record.Double(s.total / s.count), nil
	}
	return record.Double(s.total), nil
}

// floatSum is for floats, which is what a CSV's prices are inferred as. It carries along what
// each addition rounds away, so that their total is right to the cent and has no other digits.
type floatSum struct {
	doubleSum
	lost, largest float64
}

func (s *floatSum) Add(v []value) error {
	term := v[0].Float()
	total := s.total + term
	if taken := total - s.total; !math.IsInf(total, 0) {
		s.lost += (s.total - (total - taken)) + (term - taken)
	}
	s.total, s.count, s.largest = total, s.count+1, max(s.largest, math.Abs(term))
	return nil
}

func (s *floatSum) Result() (value, error) {
	if s.count == 0 {
		return record.Null(), nil
	}
	total := withoutNoise(s.total+s.lost, s.largest)
	if s.mean {
		return cleanQuotient(total.Float(), s.count), nil
	}
	return total, nil
}

type exactSum struct {
	*sumSpec
	total types.Decimal
	count int64
}

func (s *exactSum) Add(v []value) error {
	s.total, s.count = s.total.Add(types.DecimalFrom(v[0])), s.count+1
	return nil
}

func (s *exactSum) Remove(v []value) {
	s.total, s.count = s.total.Sub(types.DecimalFrom(v[0])), s.count-1
}

func (s *exactSum) Result() (value, error) {
	switch {
	case s.count == 0:
		return record.Null(), nil
	case s.mean:
		return quotient(s.of, s.total, types.Whole(s.count))
	}
	return exact(s.of, s.total)
}

// floatDigits are more than a double can tell apart.
const floatDigits = 25

func quotient(t types.Type, a, b types.Decimal) (value, error) {
	switch {
	case t.IsApproximate():
		return approximate(t, a.Div(b, floatDigits).Float()), nil
	case t.Kind.IsInteger():
		return exact(t, a.Quo(b, 0, types.Down))
	}
	return a.Div(b, types.QuotientDigits).Value()
}

// What a variance takes off the count of rows before dividing by it.
const (
	population = 0
	sample     = 1
)

// spread defines a variance, its root, or with two arguments a covariance.
func spread(count int, lost int64, root bool) aggregate {
	return aggregate{count, count, func(args []Arg) (Aggregate, error) {
		x, err := numeric(args[0].Type)
		if err != nil {
			return Aggregate{}, err
		}
		y, err := numeric(args[count-1].Type)
		t, _ := types.Common(x, y) // numbers always mix
		if t = t.Nullable(); t.Kind == record.KindDecimal {
			t.Precision, t.Loose = 2*t.Precision, true
		}
		return Aggregate{Params: params(x, y), Result: t, New: func() Accumulator { return &moments{of: t, lost: lost, root: root} }}, err
	}}
}

// moments are exact, since in doubles the difference of two large sums is mostly rounding.
type moments struct {
	of             types.Type
	lost, count    int64
	root, infinite bool
	x, y, xy       types.Decimal
}

func (m *moments) Add(v []value) error {
	x, finiteX := types.Shortest(v[0])
	y, finiteY := x, true
	if len(v) == 2 {
		y, finiteY = types.Shortest(v[1])
	}
	m.x, m.y, m.xy, m.count = m.x.Add(x), m.y.Add(y), m.xy.Add(x.Mul(y)), m.count+1
	m.infinite = m.infinite || !finiteX || !finiteY
	return nil
}

func (m *moments) Result() (value, error) {
	n := types.Whole(m.count)
	above, below := m.xy.Mul(n).Sub(m.x.Mul(m.y)), n.Mul(types.Whole(m.count-m.lost))
	switch {
	case m.count <= m.lost:
		return record.Null(), nil
	case m.infinite:
		return approximate(m.of, math.NaN()), nil
	case !m.root:
		return quotient(m.of, above, below)
	}
	root := math.Sqrt(above.Div(below, floatDigits).Float())
	if d, finite := types.Shortest(record.Double(root)); finite && !m.of.IsApproximate() {
		return exact(m.of, d)
	}
	return approximate(m.of, root), nil
}
