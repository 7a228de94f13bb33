package jolt

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

	"runnel.example/runnel/expression/javastring"
	"runnel.example/runnel/record"
)

// toNumber gives a number as it is, and a string as Java would read it.
func toNumber(v Value) Value {
	if v.kind().IsNumber() {
		return v
	}
	s, ok := v.string()
	if !ok || len(s) > record.MaxDigits {
		return Value{}
	}
	if n, err := strconv.ParseInt(s, 10, 64); err == nil {
		return integer(n)
	}
	s = javastring.Trim(s)
	if unsigned := strings.TrimLeft(s, "+-"); unsigned != "NaN" && unsigned != "Infinity" {
		if s != "" && strings.ContainsAny(s[len(s)-1:], "dDfF") {
			s = s[:len(s)-1]
		}
		if strings.Trim(s, "0123456789+-.eE") != "" {
			return Value{}
		}
	}
	if f, err := strconv.ParseFloat(s, 64); err == nil {
		return double(f)
	}
	return Value{}
}

func isWhole(v Value) bool { return v.kind().IsInteger() || v.kind() == record.KindBigInt }

func floatOf(number Value) float64 {
	switch k := number.kind(); {
	case k.IsInteger():
		return float64(number.scalar.Int())
	case k == record.KindFloat || k == record.KindDouble:
		return number.scalar.Float()
	}
	f, _ := strconv.ParseFloat(number.scalar.Text(), 64)
	return f
}

// exactly returns the number that a value prints as, or nil if it is not finite.
func exactly(number Value) *big.Rat {
	r, _ := new(big.Rat).SetString(number.asText())
	return r
}

// whole is a long if that holds n. Nothing wraps around.
func whole(n *big.Int) Value {
	if n.IsInt64() {
		return long(n.Int64())
	}
	if n.BitLen() > record.MaxDigits*3 {
		fail("a number would have about %d digits or more", record.MaxDigits)
	}
	return Value{scalar: record.Textual(record.KindBigInt, n.String())}
}

func toDouble(v Value) Value {
	if v = toNumber(v); v.present() {
		return double(floatOf(v))
	}
	return v
}

func toLong(v Value) Value {
	if v = toNumber(v); !v.present() {
		return v
	}
	if v.kind().IsInteger() {
		return long(v.scalar.Int())
	}
	if r := exactly(v); r != nil {
		return whole(new(big.Int).Quo(r.Num(), r.Denom()))
	}
	return Value{}
}

func toInteger(v Value) Value {
	if v = toLong(v); v.kind() == record.KindLong {
		return integer(v.scalar.Int())
	}
	return v
}

func compareNumbers(a, b Value) int {
	if a.kind().IsInteger() && b.kind().IsInteger() {
		return cmp.Compare(a.scalar.Int(), b.scalar.Int())
	}
	order := cmp.Compare(floatOf(a), floatOf(b))
	if order == 0 && (a.kind() != record.KindDouble || b.kind() != record.KindDouble) {
		if x, y := exactly(a), exactly(b); x != nil && y != nil {
			return x.Cmp(y)
		}
	}
	return order
}

// extreme makes min or max. Of two that are equal, a whole number wins.
func extreme(sign int) function {
	return func(_ *Workspace, args []Value) (best Value) {
		list, single := spread(args)
		if single.kind().IsNumber() {
			return single
		}
		for _, v := range list {
			if v = toNumber(v); !v.present() {
				continue
			}
			if !best.present() {
				best = v
			} else if order := sign * compareNumbers(v, best); order > 0 || order == 0 && isWhole(v) {
				best = v
			}
		}
		return best
	}
}

func abs(v Value) Value {
	switch v = toNumber(v); {
	case !v.present() || !math.Signbit(floatOf(v)):
		return v
	case v.kind() == record.KindLong:
		return whole(new(big.Int).Neg(big.NewInt(v.scalar.Int())))
	case v.kind().IsInteger():
		return integer(-v.scalar.Int())
	case v.kind() == record.KindFloat:
		return Value{scalar: record.Float(float32(-v.scalar.Float()))}
	case v.kind() == record.KindDouble:
		return double(-v.scalar.Float())
	}
	return Value{scalar: record.Textual(v.kind(), strings.TrimPrefix(v.scalar.Text(), "-"))}
}

func total(list []Value) (sum float64, n int) {
	for _, v := range list {
		if v = toNumber(v); v.present() {
			sum, n = sum+floatOf(v), n+1
		}
	}
	return sum, n
}

func doubleSum(_ *Workspace, list []Value) Value {
	sum, _ := total(list)
	return double(sum)
}

func average(_ *Workspace, list []Value) Value {
	if sum, n := total(list); n > 0 {
		return double(sum / float64(n))
	}
	return Value{}
}

// small reports whether a value is a whole number below 2 to the power of bits.
func small(v Value, bits int) bool {
	return v.kind().IsInteger() && -1<<bits < v.scalar.Int() && v.scalar.Int() < 1<<bits
}

func wholeSum(narrow func(Value) Value) function {
	return func(_ *Workspace, list []Value) Value {
		sum := long(0)
		for _, v := range list {
			if v = toLong(v); small(v, 62) && small(sum, 62) {
				sum = long(sum.scalar.Int() + v.scalar.Int())
			} else if v.present() {
				sum = whole(new(big.Int).Add(exactly(sum).Num(), exactly(v).Num()))
			}
		}
		return narrow(sum)
	}
}

// wholeSubtract takes only two numbers of its own kind, as in Jolt.
func wholeSubtract(k record.Kind, narrow func(Value) Value) function {
	return func(_ *Workspace, list []Value) Value {
		if len(list) != 2 || list[0].kind() != k || list[1].kind() != k {
			return Value{}
		}
		return narrow(whole(new(big.Int).Sub(big.NewInt(list[0].scalar.Int()), big.NewInt(list[1].scalar.Int()))))
	}
}

func doubleSubtract(_ *Workspace, list []Value) Value {
	if a, b, ok := twoNumbers(list); ok && list[0].kind().IsNumber() && list[1].kind().IsNumber() && !isWhole(a) && !isWhole(b) {
		return double(floatOf(a) - floatOf(b))
	}
	return Value{}
}

func twoNumbers(list []Value) (a, b Value, ok bool) {
	if len(list) == 2 {
		a, b = toNumber(list[0]), toNumber(list[1])
	}
	return a, b, a.present() && b.present()
}

func multiply(_ *Workspace, list []Value) Value {
	a, b, ok := twoNumbers(list)
	held := func(v Value) bool { return v.kind() == record.KindDecimal || v.kind() == record.KindBigInt }
	switch {
	case !ok:
		return Value{}
	case small(a, 31) && small(b, 31):
		return long(a.scalar.Int() * b.scalar.Int())
	case isWhole(a) && isWhole(b):
		return whole(new(big.Int).Mul(exactly(a).Num(), exactly(b).Num()))
	case !held(a) && !held(b):
		return double(floatOf(a) * floatOf(b))
	}
	x, y := exactly(a), exactly(b)
	if x == nil || y == nil {
		return Value{}
	}
	places, _ := x.Mul(x, y).FloatPrec()
	product, err := record.ParseDecimal(x.FloatString(places))
	if err != nil {
		fail("multiply: %w", err)
	}
	return Value{scalar: product}
}

func divide(_ *Workspace, list []Value) Value {
	if a, b, ok := twoNumbers(list); ok && floatOf(b) != 0 {
		return double(floatOf(a) / floatOf(b))
	}
	return Value{}
}

// rounded makes a function of (places, a, b) or (places, mode, a, b). Jolt rounds a product as
// it prints, and a quotient as the binary fraction that it is.
func rounded(operate function, asPrinted bool) function {
	const mostPlaces = 1100 // No double has more.
	return func(w *Workspace, list []Value) Value {
		places, ok := list[0].int()
		if !ok || len(list) < 3 || places < -mostPlaces || places > mostPlaces {
			return Value{}
		}
		mode, operands := "HALF_UP", list[1:]
		if len(list) > 3 {
			mode, operands = strings.ToUpper(list[1].asText()), list[2:]
		}
		result := operate(w, operands)
		if !result.present() || isWhole(result) {
			return result
		}
		r := exactly(result)
		if !asPrinted {
			r = new(big.Rat).SetFloat64(floatOf(result))
		}
		if r == nil || !round(r, places, mode) {
			return Value{}
		}
		if result.kind() == record.KindDecimal {
			return Value{scalar: record.Textual(record.KindDecimal, r.FloatString(max(places, 0)))}
		}
		f, _ := r.Float64()
		return double(f)
	}
}

// round rounds in place, by the name of one of Java's modes.
func round(r *big.Rat, places int, mode string) (ok bool) {
	scale := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(places, -places))), nil))
	if places < 0 {
		scale.Inv(scale)
	}
	r.Mul(r, scale)
	kept, rest := new(big.Int).QuoRem(r.Num(), r.Denom(), new(big.Int))
	sign := rest.Sign()
	half := rest.Lsh(rest, 1).CmpAbs(r.Denom())
	var away bool
	switch mode {
	case "UP":
		away = true
	case "DOWN":
	case "CEILING":
		away = sign > 0
	case "FLOOR":
		away = sign < 0
	case "HALF_UP":
		away = half >= 0
	case "HALF_DOWN":
		away = half > 0
	case "HALF_EVEN":
		away = half > 0 || half == 0 && kept.Bit(0) == 1
	default:
		if mode != "UNNECESSARY" || sign != 0 {
			return false
		}
	}
	if away {
		kept.Add(kept, big.NewInt(int64(sign)))
	}
	r.Quo(r.SetInt(kept), scale)
	return true
}
