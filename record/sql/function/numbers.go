package function

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/types"
)

var numberFunctions = map[string]scalar{
	"ABS": {1, 1, func(args []Arg) (Call, error) {
		return signed(args[0].Type, func(sign int) int64 { return int64(sign) }, math.Abs)
	}},
	"SIGN":     {1, 1, sign},
	"ROUND":    rounding(types.HalfUp),
	"TRUNCATE": rounding(types.Down),
	"FLOOR":    toWhole(types.Floor, math.Floor),
	"CEIL":     toWhole(types.Ceiling, math.Ceil),
	"CEILING":  toWhole(types.Ceiling, math.Ceil),

	"SQRT": ofDouble(math.Sqrt), "CBRT": ofDouble(math.Cbrt), "EXP": ofDouble(math.Exp),
	"LN": logarithm(math.Log), "LOG10": logarithm(log10),
	"SIN": ofDouble(math.Sin), "COS": ofDouble(math.Cos), "TAN": ofDouble(math.Tan),
	"COT":  ofDouble(func(x float64) float64 { return 1 / math.Tan(x) }),
	"ASIN": ofDouble(math.Asin), "ACOS": ofDouble(math.Acos), "ATAN": ofDouble(math.Atan),
	"DEGREES": ofDouble(func(x float64) float64 { return x * (180 / math.Pi) }),
	"RADIANS": ofDouble(func(x float64) float64 { return x * (math.Pi / 180) }),
	"ATAN2":   ofDoubles(math.Atan2), "POWER": ofDoubles(math.Pow),
	"PI": fixed(types.Double, 0, nil, func([]value) (value, error) { return record.Double(math.Pi), nil }),

	"BITAND": bitwise(and), "BITOR": bitwise(or), "BITXOR": bitwise(xor),
	"BITNOT": {1, 1, func(args []Arg) (Call, error) {
		t, err := whole(args)
		return Call{Params: params(t), Result: t, Apply: func(v []value) (value, error) { return record.Integer(t.Kind, ^v[0].Int()), nil }}, err
	}},
	"BITCOUNT": fixed(types.BigInt, 1, params(types.BigInt), func(v []value) (value, error) {
		return record.Long(int64(bits.OnesCount64(uint64(v[0].Int())))), nil
	}),

	"RAND": {0, 0, func([]Arg) (Call, error) {
		return Call{Result: types.Double, Volatile: true, Apply: func([]value) (value, error) { return record.Double(rand.Float64()), nil }}, nil
	}},
	"RAND_INTEGER": {1, 1, func([]Arg) (Call, error) {
		return Call{Params: params(types.Integer), Result: types.Integer, Volatile: true, Apply: func(v []value) (value, error) {
			if v[0].Int() <= 0 {
				return value{}, errors.New("the bound must be above 0")
			}
			return record.Int(rand.Int32N(int32(v[0].Int()))), nil
		}}, nil
	}},
}

func ofDouble(f func(float64) float64) scalar {
	return fixed(types.Double, 1, params(types.Double), func(v []value) (value, error) { return record.Double(f(v[0].Float())), nil })
}

func ofDoubles(f func(a, b float64) float64) scalar {
	return fixed(types.Double, 2, repeated(types.Double, 2), func(v []value) (value, error) {
		return record.Double(f(v[0].Float(), v[1].Float())), nil
	})
}

func logarithm(f func(float64) float64) scalar {
	return fixed(types.Double, 1, params(types.Double), func(v []value) (value, error) {
		if v[0].Float() <= 0 {
			return value{}, fmt.Errorf("%s has no logarithm", v[0])
		}
		return record.Double(f(v[0].Float())), nil
	})
}

// log10 is exact for the powers of ten, which Go's is not.
func log10(x float64) float64 {
	if power := math.Round(math.Log10(x)); math.Pow10(int(power)) == x {
		return power
	}
	return math.Log(x) / math.Ln10
}

func sign(args []Arg) (Call, error) {
	t, err := numeric(args[0].Type)
	return Call{Params: params(t), Result: t, Apply: func(v []value) (value, error) {
		if f := v[0].Float(); t.IsApproximate() && (f == 0 || math.IsNaN(f)) {
			return v[0], nil
		} else if t.IsApproximate() {
			return approximate(t, math.Copysign(1, f)), nil
		}
		return exact(t, types.Whole(int64(types.DecimalFrom(v[0]).Sign())))
	}}, err
}

func rounding(mode types.Rounding) scalar {
	return scalar{1, 2, func(args []Arg) (Call, error) {
		t, err := numeric(args[0].Type)
		result := t
		if places := args[len(args)-1].Constant; t.Kind == record.KindDecimal {
			scale := 0
			if len(args) == 2 {
				scale = int(min(max(places.Int(), 0), record.MaxDigits))
			}
			result = types.DecimalOf(max(t.Precision-t.Scale+1, 18)+scale, scale)
			result.Loose = len(args) == 2 && !places.Kind().IsInteger()
		}
		return Call{Params: params(t, types.Integer), Result: result, Apply: func(v []value) (value, error) {
			places := 0
			if len(v) == 2 {
				places = int(v[1].Int())
			}
			if max(places, -places) > record.MaxDigits {
				return value{}, fmt.Errorf("%d is too many places", places)
			}
			if !t.IsApproximate() {
				return exact(t, types.DecimalFrom(v[0]).Round(places, mode))
			}
			// It rounds the digits that people see: 2.675 goes up, though the double is just below.
			if d, finite := types.Shortest(v[0]); finite {
				return approximate(t, d.Round(min(places, d.Scale()), mode).Float()), nil
			}
			return v[0], nil
		}}, err
	}}
}

func toWhole(mode types.Rounding, float func(float64) float64) scalar {
	return scalar{1, 2, func(args []Arg) (Call, error) {
		if len(args) == 2 {
			return toUnit(args[0].Type, args[1].Constant.Text(), mode == types.Ceiling)
		}
		t, err := numeric(args[0].Type)
		result := t
		if t.Kind == record.KindDecimal {
			result = types.DecimalOf(max(t.Precision, 19), 0)
		}
		return Call{Params: params(t), Result: result, Apply: func(v []value) (value, error) {
			if t.IsApproximate() {
				return approximate(t, float(v[0].Float())), nil
			}
			return exact(t, types.DecimalFrom(v[0]).Round(0, mode))
		}}, err
	}}
}

func and(a, b int64) int64 { return a & b }
func or(a, b int64) int64  { return a | b }
func xor(a, b int64) int64 { return a ^ b }

// whole returns the widest type of some integers.
func whole(args []Arg) (types.Type, error) {
	t := types.Type{Kind: record.KindByte}
	for _, arg := range args {
		if !arg.Kind.IsInteger() && arg.Kind != record.KindNull {
			return t, fmt.Errorf("it takes whole numbers, not %s", arg.Type)
		}
		t.Kind = max(t.Kind, arg.Kind)
	}
	return t, nil
}

func bitwise(op func(a, b int64) int64) scalar {
	return scalar{2, 2, func(args []Arg) (Call, error) {
		t, err := whole(args)
		return Call{Result: t, Apply: func(v []value) (value, error) { return record.Integer(t.Kind, op(v[0].Int(), v[1].Int())), nil }}, err
	}}
}
