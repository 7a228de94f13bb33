package xpaths

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// quotientDigits is how many places the quotient of two integers has.
const quotientDigits = 18

// parseDouble gives NaN and false for text that is no number.
func parseDouble(text string) (float64, bool) {
	switch text = strings.TrimFunc(text, isSpace); text {
	case "INF", "+INF":
		return math.Inf(1), true
	case "-INF":
		return math.Inf(-1), true
	case "NaN":
		return math.NaN(), true
	}
	if strings.Trim(text, "0123456789+-.eE") == "" {
		if n, err := strconv.ParseFloat(text, 64); !errors.Is(err, strconv.ErrSyntax) {
			return n, true
		}
	}
	return math.NaN(), false
}

func formatDouble(n float64) string {
	switch size := math.Abs(n); {
	case math.IsInf(n, 0):
		return strings.TrimPrefix(strings.ToUpper(strconv.FormatFloat(n, 'f', -1, 64)), "+")
	case n == 0 || math.IsNaN(n) || size >= 1e-6 && size < 1e6:
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	digits, power, _ := strings.Cut(strconv.FormatFloat(n, 'e', -1, 64), "e")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	exponent, _ := strconv.Atoi(power)
	return digits + "E" + strconv.Itoa(exponent)
}

func numberLiteral(text string) item {
	if strings.ContainsAny(text, "eE") {
		n, _ := parseDouble(text)
		return ofDouble(n)
	}
	if strings.Contains(text, ".") {
		return ofExact(item{text: text}.exact(), aDecimal)
	}
	return ofExact(item{text: text}.exact(), anInteger)
}

// ofExact makes an integer or a decimal of a fraction whose digits end. An integer beyond 64 bits becomes a decimal.
func ofExact(n *big.Rat, k kind) item {
	if k == anInteger && n.Num().IsInt64() {
		return ofInteger(n.Num().Int64())
	}
	places, _ := n.FloatPrec()
	return item{kind: aDecimal, text: n.FloatString(places)}
}

// exact is the value of an integer or a decimal.
func (it item) exact() *big.Rat {
	if it.kind == anInteger {
		return big.NewRat(int64(it.bits), 1)
	}
	n, _ := new(big.Rat).SetString(it.text)
	return n
}

// float is what number() gives.
func (it item) float() float64 {
	switch it.kind {
	case aDouble:
		return math.Float64frombits(it.bits)
	case anInteger, aBoolean:
		return float64(int64(it.bits))
	default:
		n, _ := parseDouble(it.text)
		return n
	}
}

// number returns a number as it is, and a node's text as a double. user names what needs it.
func (it item) number(user string) item {
	if it.kind == untyped {
		if n, ok := parseDouble(it.text); ok {
			return ofDouble(n)
		}
	}
	if !it.isNumber() {
		fail("%s needs a number, and is given %s; number() makes one, or NaN, of anything", user, it.describe())
	}
	return it
}

// calculate applies +, -, *, div, idiv or mod to two numbers.
func calculate(operator string, a, b item) item {
	switch k := max(a.kind, b.kind); {
	case k == aDouble:
		return calculateDoubles(operator, a.float(), b.float())
	case (operator == "div" || operator == "idiv" || operator == "mod") && b.String() == "0":
		fail("%s is divided by zero", a.describe())
	case k == anInteger && operator != "div" && math.Abs(a.float()) < 1<<26 && math.Abs(b.float()) < 1<<26:
		// Doubles are exact this far, and spare position() mod 2 its allocations.
		return ofInteger(int64(calculateDoubles(operator, a.float(), b.float()).float()))
	}
	x, y := a.exact(), b.exact()
	switch operator {
	case "+":
		x.Add(x, y)
	case "-":
		x.Sub(x, y)
	case "*":
		x.Mul(x, y)
	case "mod":
		x.Sub(x, y.Mul(y, truncate(new(big.Rat).Quo(x, y))))
	case "idiv":
		return ofExact(truncate(x.Quo(x, y)), anInteger)
	default:
		return ofExact(roundHalfDown(x.Quo(x, y), quotientDigits+max(a.scale()-b.scale(), 0)), aDecimal)
	}
	return ofExact(x, max(a.kind, b.kind))
}

func calculateDoubles(operator string, x, y float64) item {
	switch operator {
	case "+":
		return ofDouble(x + y)
	case "-":
		return ofDouble(x - y)
	case "*":
		return ofDouble(x * y)
	case "div":
		return ofDouble(x / y)
	case "mod":
		return ofDouble(math.Mod(x, y))
	}
	whole := math.Trunc(x / y)
	if math.Abs(whole) < 1<<63 {
		return ofInteger(int64(whole))
	}
	if math.IsInf(whole, 0) || math.IsNaN(whole) {
		fail("%s idiv %s is no whole number", formatDouble(x), formatDouble(y))
	}
	return ofExact(new(big.Rat).SetFloat64(whole), anInteger)
}

// scale is the place of a decimal's last digit that is not 0, counted to the right from the point.
func (it item) scale() int {
	if _, fraction, ok := strings.Cut(it.text, "."); ok {
		return len(fraction)
	}
	return len(strings.TrimRight(it.text, "0")) - len(it.text)
}

func truncate(n *big.Rat) *big.Rat { return n.SetInt(new(big.Int).Quo(n.Num(), n.Denom())) }

func floor(n *big.Rat) *big.Rat { return n.SetInt(new(big.Int).Div(n.Num(), n.Denom())) }

func ceiling(n *big.Rat) *big.Rat { return n.Neg(floor(n.Neg(n))) }

func roundHalfUp(n *big.Rat) *big.Rat { return floor(n.Add(n, big.NewRat(1, 2))) }

// roundHalfDown rounds to some places, and a half toward zero.
func roundHalfDown(n *big.Rat, places int) *big.Rat {
	unit := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil))
	if n.Sign() < 0 {
		unit.Neg(unit)
	}
	return n.Quo(ceiling(n.Sub(n.Mul(n, unit), big.NewRat(1, 2))), unit)
}

// roundDouble rounds a half upward.
func roundDouble(n float64) float64 {
	whole := math.Floor(n)
	if n-whole >= 0.5 {
		whole++
	}
	return math.Copysign(whole, n)
}
