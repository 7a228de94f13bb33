package recordpath

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"runnel.example/runnel/expression/javanum"
	"runnel.example/runnel/record"
)

// number reads text as a whole or a floating-point number, and a date as its milliseconds.
func (e *Evaluator) number(v record.Value) (record.Value, bool) {
	switch k := v.Kind(); {
	case k.IsNumber():
		return v, true
	case k.IsTemporal():
		return record.Long(v.Time(e.formats().Location()).UnixMilli()), true
	case !k.IsText() || v.Text() == "" || strings.IndexByte("+-.NI"+digits, v.Text()[0]) < 0:
		return v, false
	case strings.TrimLeft(v.Text()[1:], digits) == "":
		if n, err := strconv.ParseInt(v.Text(), 10, 64); err == nil {
			return record.Long(n), true
		}
		if n, err := e.formats().Convert(v, record.KindBigInt.Type()); err == nil {
			return n, true
		}
	}
	n, err := e.formats().Convert(v, record.KindDouble.Type())
	return n, err == nil
}

// numberBeside is number, except that text beside a decimal is a decimal too, and so loses no digit.
func (e *Evaluator) numberBeside(v, other record.Value) (record.Value, bool) {
	if v.Kind().IsText() && other.Kind() == record.KindDecimal {
		if n, err := record.ParseDecimal(v.Text()); err == nil {
			return n, true
		}
	}
	return e.number(v)
}

func isExact(n record.Value) bool {
	return n.Kind() != record.KindFloat && n.Kind() != record.KindDouble
}

func floating(n record.Value) float64 {
	switch {
	case n.Kind().IsInteger():
		return float64(n.Int())
	case !isExact(n):
		return n.Float()
	}
	x, _ := strconv.ParseFloat(n.Text(), 64) // what is too large is infinite, as in Java
	return x
}

func truncated(n record.Value) int64 {
	if n.Kind().IsInteger() {
		return n.Int()
	}
	return javanum.Long(floating(n))
}

func rational(n record.Value) *big.Rat {
	r := new(big.Rat).SetInt64(n.Int())
	if !n.Kind().IsInteger() {
		r.SetString(n.Text()) // it is plain digits
	}
	return r
}

// operands returns the first values of a function's arguments as numbers, or false if one is null.
func (c *call) operands(e *Evaluator, at scope) (numbers [2]record.Value, ok bool) {
	defer e.rewind(e.mark())
	var fields [2]*Field
	for i, arg := range c.args {
		if fields[i] = e.first(arg, at); fields[i] == nil {
			c.fail(e, nil, fmt.Errorf("argument %d selects nothing", i+1))
			return numbers, false
		}
	}
	a, b := fields[0], fields[len(c.args)-1]
	if a.Value.IsNull() || b.Value.IsNull() {
		return numbers, false
	}
	for i, pair := range [2][2]*Field{{a, b}, {b, a}} {
		if numbers[i], ok = e.numberBeside(pair[0].Value, pair[1].Value); !ok {
			c.fail(e, pair[0], fmt.Errorf("%.100q is not a number", e.Text(pair[0].Value)))
			break
		}
	}
	return numbers, ok
}

func toNumber(c *call) node {
	return func(e *Evaluator, at scope) {
		if numbers, ok := c.operands(e, at); ok {
			e.give(c.name, numbers[0])
		} else {
			e.give(c.name, record.Null())
		}
	}
}

// arithmetic is one operation for each way that numbers are held.
type arithmetic struct {
	whole    func(a, b int64) int64
	floating func(a, b float64) float64
	exact    func(result, a, b *big.Rat) *big.Rat
	divides  bool
}

var (
	addition       = arithmetic{sum[int64], sum[float64], (*big.Rat).Add, false}
	subtraction    = arithmetic{difference[int64], difference[float64], (*big.Rat).Sub, false}
	multiplication = arithmetic{product[int64], product[float64], (*big.Rat).Mul, false}
	division       = arithmetic{quotient[int64], quotient[float64], (*big.Rat).Quo, true}
)

func sum[T int64 | float64](a, b T) T        { return a + b }
func difference[T int64 | float64](a, b T) T { return a - b }
func product[T int64 | float64](a, b T) T    { return a * b }
func quotient[T int64 | float64](a, b T) T   { return a / b }

func (op arithmetic) build(c *call) node {
	return func(e *Evaluator, at scope) {
		if numbers, ok := c.operands(e, at); ok {
			v, err := op.apply(numbers[0], numbers[1])
			if err != nil {
				c.fail(e, nil, err)
			}
			e.give(c.name, v)
		}
	}
}

func (op arithmetic) apply(a, b record.Value) (record.Value, error) {
	switch {
	case op.divides && floating(b) == 0:
		return a, errors.New("the divisor is zero")
	case a.Kind().IsInteger() && b.Kind().IsInteger():
		return record.Long(op.whole(a.Int(), b.Int())), nil
	case isExact(a) && isExact(b):
		result := op.exact(new(big.Rat), rational(a), rational(b))
		if scale, ends := result.FloatPrec(); ends {
			_, left := a.Digits()
			_, right := b.Digits()
			return record.ParseDecimal(result.FloatString(max(scale, left, right)))
		}
	}
	return record.Double(op.floating(floating(a), floating(b))), nil
}
