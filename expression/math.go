package expression

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"

	"runnel.example/runnel/expression/javanum"
)

// method is a method of Java's Math class. It may exist for whole numbers, for
// decimals or for both. With one operand it ignores the second.
type method struct {
	operands   int
	onWholes   func(a, b int64) (int64, error)
	onDecimals func(a, b float64) value
}

func oneDecimal(f func(float64) float64) method {
	return method{operands: 1, onDecimals: func(a, _ float64) value { return decimalValue(f(a)) }}
}

func twoDecimals(f func(a, b float64) float64) method {
	return method{operands: 2, onDecimals: func(a, b float64) value { return decimalValue(f(a, b)) }}
}

func oneWhole(f func(a, b int64) (int64, error)) method  { return method{operands: 1, onWholes: f} }
func twoWholes(f func(a, b int64) (int64, error)) method { return method{operands: 2, onWholes: f} }

func (m method) orWholes(f func(a, b int64) (int64, error)) method {
	m.onWholes = f
	return m
}

var methods = map[string]method{
	"sin": oneDecimal(math.Sin), "cos": oneDecimal(math.Cos), "tan": oneDecimal(math.Tan),
	"asin": oneDecimal(math.Asin), "acos": oneDecimal(math.Acos), "atan": oneDecimal(math.Atan),
	"sinh": oneDecimal(math.Sinh), "cosh": oneDecimal(math.Cosh), "tanh": oneDecimal(math.Tanh),
	"exp": oneDecimal(math.Exp), "expm1": oneDecimal(math.Expm1), "sqrt": oneDecimal(math.Sqrt), "cbrt": oneDecimal(math.Cbrt),
	"log": oneDecimal(math.Log), "log10": oneDecimal(log10), "log1p": oneDecimal(math.Log1p),
	"ceil": oneDecimal(math.Ceil), "floor": oneDecimal(math.Floor), "rint": oneDecimal(math.RoundToEven),
	"signum": oneDecimal(signum), "ulp": oneDecimal(ulp),
	"toDegrees": oneDecimal(func(a float64) float64 { return a * (180 / math.Pi) }),
	"toRadians": oneDecimal(func(a float64) float64 { return a * (math.Pi / 180) }),
	"nextUp":    oneDecimal(func(a float64) float64 { return math.Nextafter(a, math.Inf(1)) }),
	"nextDown":  oneDecimal(func(a float64) float64 { return math.Nextafter(a, math.Inf(-1)) }),

	"round":       {1, func(a, _ int64) (int64, error) { return a, nil }, func(a, _ float64) value { return wholeValue(javanum.Round(a)) }},
	"getExponent": {1, nil, func(a, _ float64) value { return wholeValue(int64(math.Float64bits(a)>>52&0x7ff) - 1023) }},

	"pow": twoDecimals(pow), "atan2": twoDecimals(math.Atan2), "hypot": twoDecimals(math.Hypot),
	"copySign": twoDecimals(math.Copysign), "nextAfter": twoDecimals(math.Nextafter), "IEEEremainder": twoDecimals(math.Remainder),
	"scalb": twoDecimals(func(a, b float64) float64 { return math.Ldexp(a, int(min(max(b, -4096), 4096))) }),

	"abs": oneDecimal(math.Abs).orWholes(absWhole),
	"max": twoDecimals(math.Max).orWholes(func(a, b int64) (int64, error) { return max(a, b), nil }),
	"min": twoDecimals(math.Min).orWholes(func(a, b int64) (int64, error) { return min(a, b), nil }),

	"absExact": oneWhole(absWhole), "toIntExact": oneWhole(toInt),
	"negateExact":    oneWhole(func(a, _ int64) (int64, error) { return subtractWhole(0, a) }),
	"incrementExact": oneWhole(func(a, _ int64) (int64, error) { return addWhole(a, 1) }),
	"decrementExact": oneWhole(func(a, _ int64) (int64, error) { return subtractWhole(a, 1) }),

	"addExact": twoWholes(addWhole), "subtractExact": twoWholes(subtractWhole),
	"multiplyExact": twoWholes(multiplyWhole), "divideExact": twoWholes(divideWhole),
	"floorDiv": twoWholes(roundedQuotient(-1)), "floorDivExact": twoWholes(roundedQuotient(-1)), "floorMod": twoWholes(roundedRemainder(-1)),
	"ceilDiv": twoWholes(roundedQuotient(1)), "ceilDivExact": twoWholes(roundedQuotient(1)), "ceilMod": twoWholes(roundedRemainder(1)),
	"unsignedMultiplyHigh": twoWholes(func(a, b int64) (int64, error) { return highProduct(a, b), nil }),
	"multiplyHigh":         twoWholes(func(a, b int64) (int64, error) { return highProduct(a, b) - a>>63&b - b>>63&a, nil }),
}

func mathMethod(c *call, a, name, b value) (value, error) {
	m, known := methods[name.s]
	switch {
	case name.isNull() || c.given(1) && b.isNull():
		return null, nil
	case !known:
		return null, fmt.Errorf("unknown method %s%s", excerpt(name.s), didYouMean(name.s, slices.Sorted(maps.Keys(methods))))
	case m.operands == 1 && c.given(1):
		return null, fmt.Errorf("%s takes no second number", name.s)
	case m.operands == 2 && !c.given(1):
		return null, fmt.Errorf("%s needs a second number", name.s)
	case m.onWholes != nil && a.kind == whole && b.kind != decimal:
		n, err := m.onWholes(a.n, b.n)
		return wholeValue(n), err
	case m.onDecimals == nil:
		return null, fmt.Errorf("%s needs whole numbers", name.s)
	}
	return m.onDecimals(a.float(), b.float()), nil
}

func mathWithoutSubject(_ scope, name value) (value, error) {
	if name.s != "random" {
		return null, fmt.Errorf("the only method without a subject is random, not %s", excerpt(name.s))
	}
	return decimalValue(rand.Float64()), nil
}

// log10 is exact for powers of ten, as Java's is and Go's is not.
func log10(a float64) float64 {
	result := math.Log10(a)
	if nearest := math.Round(result); math.Abs(nearest) <= 308 && math.Pow10(int(nearest)) == a {
		return nearest
	}
	return result
}

// pow rounds a whole power once, as Java does. Go rounds at each
// multiplication, which shows in results as ordinary as 1.05^12.
func pow(base, exponent float64) float64 {
	result := math.Pow(base, exponent)
	if exponent != math.Trunc(exponent) || math.Abs(exponent) > 1<<20 || result == 0 || math.IsInf(result, 0) || math.IsNaN(base) {
		return result
	}
	const precision = 128
	product, square := big.NewFloat(1).SetPrec(precision), big.NewFloat(base).SetPrec(precision)
	for n := int(math.Abs(exponent)); n > 0; n /= 2 {
		if n%2 == 1 {
			product.Mul(product, square)
		}
		square.Mul(square, square)
	}
	if exponent < 0 {
		product.Quo(big.NewFloat(1), product)
	}
	result, _ = product.Float64()
	return result
}

func signum(a float64) float64 {
	if a == 0 || math.IsNaN(a) {
		return a
	}
	return math.Copysign(1, a)
}

func ulp(a float64) float64 {
	if math.IsInf(a, 0) || math.IsNaN(a) {
		return math.Abs(a)
	}
	return math.Ldexp(1, max(math.Ilogb(a), -1022)-52)
}

func absWhole(a, _ int64) (int64, error) {
	if a < 0 {
		return subtractWhole(0, a)
	}
	return a, nil
}

func toInt(a, _ int64) (int64, error) {
	if a != int64(int32(a)) {
		return 0, errors.New("the number does not fit in 32 bits")
	}
	return a, nil
}

// roundedQuotient divides, rounding down for a direction of -1 and up for 1.
func roundedQuotient(direction int64) func(a, b int64) (int64, error) {
	return func(a, b int64) (int64, error) {
		q, err := divideWhole(a, b)
		if positive := a < 0 == (b < 0); err == nil && q*b != a && positive == (direction > 0) {
			q += direction
		}
		return q, err
	}
}

func roundedRemainder(direction int64) func(a, b int64) (int64, error) {
	quotient := roundedQuotient(direction)
	return func(a, b int64) (int64, error) {
		q, err := quotient(a, b)
		return a - q*b, err
	}
}

func highProduct(a, b int64) int64 {
	high, _ := bits.Mul64(uint64(a), uint64(b))
	return int64(high)
}
