package recordpath

import (
	"cmp"
	"errors"
	"slices"

	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/record"
)

// operator compares each value on its left with the first on its right that is not null.
type operator struct {
	sign  string
	holds func(e *Evaluator, a, b record.Value) bool
}

// operators has the longer signs first.
var operators = []operator{
	{"!=", func(e *Evaluator, a, b record.Value) bool { return !e.equal(a, b) }},
	{"=", (*Evaluator).equal},
	{"<=", ordered(-1, 0)},
	{">=", ordered(0, 1)},
	{"<", ordered(-1, -1)},
	{">", ordered(1, 1)},
}

func (op operator) compare(left, right expr) node {
	return func(e *Evaluator, at scope) {
		before := e.mark()
		var other record.Value
		for _, f := range e.run(right, at) {
			if other = f.Value; !other.IsNull() {
				break
			}
		}
		if e.rewind(before); other.IsNull() {
			return
		}
		results := e.run(left, at)
		for i, f := range results {
			results[i] = e.field()
			*results[i] = Field{Name: op.sign, Value: record.Bool(!f.Value.IsNull() && op.holds(e, f.Value, other))}
		}
	}
}

// equal compares numbers by value. The only literals are text and whole numbers, so other
// kinds equal those by their text.
func (e *Evaluator) equal(a, b record.Value) bool {
	switch x, y := a.Kind(), b.Kind(); {
	case x.IsNumber() && y.IsNumber():
		order, ok := compareNumbers(a, b)
		return ok && order == 0
	case x == record.KindTimestamp && y == record.KindTimestamp:
		zone := e.formats().Location()
		return a.Time(zone).Equal(b.Time(zone))
	case x == y || holdsOthers(a) || holdsOthers(b):
		return a.Equal(b)
	}
	return e.Text(a) == e.Text(b)
}

// ordered is true of two numbers whose comparison gives one of two results.
func ordered(one, other int) func(*Evaluator, record.Value, record.Value) bool {
	return func(e *Evaluator, a, b record.Value) bool {
		x, isNumber := e.numberBeside(a, b)
		y, isNumberToo := e.numberBeside(b, a)
		if !isNumber || !isNumberToo {
			return false
		}
		order, ok := compareNumbers(x, y)
		return ok && slices.Contains([]int{one, other}, order)
	}
}

// compareNumbers reports false for NaN.
func compareNumbers(a, b record.Value) (int, bool) {
	switch {
	case a.Kind().IsInteger() && b.Kind().IsInteger():
		return cmp.Compare(a.Int(), b.Int()), true
	case isExact(a) && isExact(b):
		return rational(a).Cmp(rational(b)), true
	}
	x, y := floating(a), floating(b)
	return cmp.Compare(x, y), x <= y || x > y
}

// test is eachOrNull for a filter function, whose results have no place.
func (c *call) test(holds func(e *Evaluator, at scope, v record.Value) (bool, error)) node {
	apply := c.eachOrNull(func(e *Evaluator, at scope, v record.Value) (record.Value, error) {
		truth, err := holds(e, at, v)
		return record.Bool(truth), err
	})
	return func(e *Evaluator, at scope) {
		for _, f := range e.run(expr{run: apply}, at) {
			*f = Field{Name: c.name, Value: f.Value}
		}
	}
}

func textTest(holds func(text, search string) bool) func(*call) node {
	return func(c *call) node {
		return c.test(func(e *Evaluator, at scope, v record.Value) (bool, error) {
			search, ok := c.text(e, at, 1)
			return ok && !v.IsNull() && holds(e.Text(v), search), nil
		})
	}
}

func regexTest(holds func(*javaregex.Regexp, string) (bool, error)) func(*call) node {
	return func(c *call) node {
		regex := c.regex()
		return c.test(func(e *Evaluator, at scope, v record.Value) (bool, error) {
			re, err := regex(e, at)
			if re == nil || v.IsNull() {
				return false, err
			}
			return holds(re, e.Text(v))
		})
	}
}

func emptyTest(holds func(string) bool) func(*call) node {
	return func(c *call) node {
		return c.test(func(e *Evaluator, _ scope, v record.Value) (bool, error) { return holds(e.Text(v)), nil })
	}
}

func not(c *call) node {
	if !c.args[0].isTest {
		c.invalid = errors.New("its argument must be a comparison or a filter function")
	}
	return c.test(func(_ *Evaluator, _ scope, v record.Value) (bool, error) { return !v.Bool(), nil })
}
