package function

import (
	"errors"
	"fmt"
	"math"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/syntax"
	"runnel.example/runnel/record/sql/types"
)

var operators = map[string]scalar{
	"+": plus.definition(), "-": minus.definition(), "*": times.definition(), "/": divided.definition(), "MOD": modulo.definition(),
	syntax.Negate: {1, 1, func(args []Arg) (Call, error) {
		return signed(args[0].Type, func(int) int64 { return -1 }, func(f float64) float64 { return -f })
	}},
}

// arithmetic is one operator, for each class of number.
type arithmetic struct {
	sign    byte
	whole   func(a, b int64) (result int64, fits bool)
	float   func(a, b float64) float64
	decimal func(a, b types.Decimal) types.Decimal
	digits  func(a, b types.Type) types.Type
}

func sumDigits(a, b types.Type) types.Type {
	scale := max(a.Scale, b.Scale)
	return types.DecimalOf(max(a.Precision-a.Scale, b.Precision-b.Scale)+1+scale, scale)
}

var (
	plus  = arithmetic{'+', types.AddInts, func(a, b float64) float64 { return a + b }, types.Decimal.Add, sumDigits}
	minus = arithmetic{
		'-', func(a, b int64) (int64, bool) { return a - b, (a-b < a) == (b > 0) },
		func(a, b float64) float64 { return a - b }, types.Decimal.Sub, sumDigits,
	}
	times = arithmetic{
		'*', types.MulInts, func(a, b float64) float64 { return a * b }, types.Decimal.Mul,
		func(a, b types.Type) types.Type { return types.DecimalOf(a.Precision+b.Precision, a.Scale+b.Scale) },
	}
	divided = arithmetic{
		'/', func(a, b int64) (int64, bool) { return a / b, a != math.MinInt64 || b != -1 },
		func(a, b float64) float64 { return a / b },
		func(a, b types.Decimal) types.Decimal { return a.Div(b, types.QuotientDigits) },
		func(a, b types.Type) types.Type {
			scale := max(6, a.Scale)
			return types.Type{Kind: record.KindDecimal, Precision: a.Precision - a.Scale + b.Scale + scale, Scale: scale, Loose: true}
		},
	}
	modulo = arithmetic{'%', func(a, b int64) (int64, bool) { return a % b, true }, math.Mod, types.Decimal.Mod, sumDigits}
)

func (op arithmetic) definition() scalar { return scalar{2, 2, op.resolve} }

func (op arithmetic) resolve(args []Arg) (Call, error) {
	a, b := args[0].Type, args[1].Type
	if a.IsInterval() || b.IsInterval() || a.Kind.IsTemporal() || b.Kind.IsTemporal() {
		return op.ofTime(a, b)
	}
	a, errA := operand(a, b)
	b, errB := operand(b, args[0].Type)
	if errA != nil || errB != nil {
		return Call{}, op.mismatch(args[0].Type, args[1].Type)
	}
	t, err := types.Common(a, b)
	divides := op.sign == '/' || op.sign == '%'
	call := Call{Params: params(t, t), Result: t}
	switch {
	case t.Kind == record.KindFloat || t.Widened:
		// A float holds each operand, but seldom the result: 1200.55 * 1001 would lose its cents.
		call.Result = types.WideReal.WithNotNull(t.NotNull)
		call.Params = params(call.Result, call.Result)
		call.Apply = func(v []value) (value, error) {
			x, y := v[0].Float(), v[1].Float()
			switch op.sign {
			case '*':
				return withoutNoise(x*y, 0), nil
			case '/':
				return cleanQuotient(x, y), nil
			}
			return withoutNoise(op.float(x, y), max(math.Abs(x), math.Abs(y))), nil
		}
	case t.IsApproximate():
		call.Apply = func(v []value) (value, error) { return record.Double(op.float(v[0].Float(), v[1].Float())), nil }
	case t.Kind.IsInteger():
		call.Params = params(a, b)
		call.Apply = func(v []value) (value, error) {
			if divides && v[1].Int() == 0 {
				return value{}, types.ErrDivisionByZero
			}
			n, fits := op.whole(v[0].Int(), v[1].Int())
			return integer(t, n, fits)
		}
	default:
		call.Params, call.Result = params(a, b), op.digits(a.AsDecimal(), b.AsDecimal())
		call.Result.Loose = call.Result.Loose || t.Loose
		call.Apply = func(v []value) (value, error) {
			divisor := types.DecimalFrom(v[1])
			if divides && divisor.Sign() == 0 {
				return value{}, types.ErrDivisionByZero
			}
			return op.decimal(types.DecimalFrom(v[0]), divisor).Value()
		}
	}
	return call, err
}

// operand gives text the type of the number that it meets.
func operand(t, other types.Type) (types.Type, error) {
	if t.Kind == record.KindString && (other.Kind.IsInteger() || other.IsApproximate()) {
		return other.Computed(), nil
	}
	return numeric(t)
}

func (op arithmetic) mismatch(a, b types.Type) error {
	if op.sign == '-' && a.Kind.IsTemporal() && b.Kind.IsTemporal() {
		return errors.New("the time between two others needs a unit: write (a - b) DAY, or TIMESTAMPDIFF(DAY, b, a)")
	}
	return fmt.Errorf("it does not apply to %s and %s", a, b)
}

func approximate(t types.Type, f float64) value {
	if t.Kind == record.KindFloat {
		return record.Float(float32(f))
	}
	return record.Double(f)
}

// withoutNoise rounds what was computed from floats to the 15 digits that a double is sure of,
// so that 19.99 * 3 is 59.97. They count from the largest term, if that is larger than the result.
func withoutNoise(f, largest float64) value {
	const sureDigits, exactPowers = 15, 22
	places := sureDigits - math.Ceil(math.Log10(max(math.Abs(f), largest)))
	if places >= 0 && places <= exactPowers {
		scale := math.Pow10(int(places))
		f = math.Round(f*scale) / scale
	}
	return record.Double(f)
}

// cleanQuotient leaves all the digits to a quotient that does not end, so that 1 / 3 * 3 is 1.
func cleanQuotient(x, y float64) value {
	const noise = 3e-16
	if short := withoutNoise(x/y, 0); math.Abs(short.Float()-x/y) <= noise*math.Abs(x/y) {
		return short
	}
	return record.Double(x / y)
}

// integer returns a value of a type of integers or intervals. Where Java would wrap around, it fails.
func integer(t types.Type, n int64, fits bool) (value, error) {
	switch {
	case t.IsInterval() && fits:
		return record.Long(n), nil
	case t.IsInterval():
		return value{}, errors.New("the interval is too long")
	case fits && types.Fits(t.Kind, n):
		return record.Integer(t.Kind, n), nil
	case t.Kind == record.KindLong:
		return value{}, errors.New("the result is too large for BIGINT; cast an operand to DECIMAL(38)")
	}
	return value{}, fmt.Errorf("the result is too large for %s; cast an operand to BIGINT", t)
}

// signed returns the call that multiplies a number by a factor, which depends on its sign.
func signed(t types.Type, factor func(sign int) int64, float func(float64) float64) (_ Call, err error) {
	if !t.IsInterval() {
		t, err = numeric(t)
	}
	return Call{Params: params(t), Result: t, Apply: func(v []value) (value, error) {
		if t.IsApproximate() {
			return approximate(t, float(v[0].Float())), nil
		}
		d := types.DecimalFrom(v[0])
		return exact(t, d.Mul(types.Whole(factor(d.Sign()))))
	}}, err
}

// exact returns a number as a value of a type that is not approximate.
func exact(t types.Type, d types.Decimal) (value, error) {
	if t.Kind == record.KindDecimal {
		return d.Value()
	}
	n, fits := d.Int()
	return integer(t, n, fits)
}

func (op arithmetic) ofTime(a, b types.Type) (Call, error) {
	if (op.sign == '+' && b.Kind.IsTemporal() || op.sign == '*' && b.IsInterval()) && a.Kind != b.Kind && !a.Kind.IsTemporal() {
		call, err := op.ofTime(b, a)
		if apply := call.Apply; err == nil {
			call.Params = params(call.Params[1], call.Params[0])
			call.Apply = func(v []value) (value, error) {
				v[0], v[1] = v[1], v[0]
				return apply(v)
			}
		}
		return call, err
	}
	adds := op.sign == '+' || op.sign == '-'
	switch {
	case adds && a.IsInterval() && a.Kind == b.Kind:
		if types.Units[b.Unit].Size < types.Units[a.Unit].Size {
			a = b
		}
		return Call{Params: params(a, a), Result: a, Apply: func(v []value) (value, error) {
			n, fits := op.whole(v[0].Int(), v[1].Int())
			return integer(a, n, fits)
		}}, nil
	case adds && b.IsInterval() && !a.IsInterval():
		t, err := temporal(a)
		return Call{Params: params(t, b), Result: t, Apply: func(v []value) (value, error) {
			n, _ := op.whole(0, v[1].Int()) // the one that does not fit is out of range anyway
			return shift(t.Kind, v[0], b.Kind, n)
		}}, err
	case (op.sign == '*' || op.sign == '/') && a.IsInterval() && b.Kind.IsNumber():
		return Call{Params: params(a, types.Exact), Result: a, Apply: func(v []value) (value, error) {
			factor := types.DecimalFrom(v[1])
			if op.sign == '/' && factor.Sign() == 0 {
				return value{}, types.ErrDivisionByZero
			}
			return exact(a, op.decimal(types.DecimalFrom(v[0]), factor))
		}}, nil
	}
	return Call{}, op.mismatch(a, b)
}
