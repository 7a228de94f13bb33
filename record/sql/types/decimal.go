package types

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

	"runnel.example/runnel/record"
)

// ErrDivisionByZero is for exact numbers. Approximate ones give an infinity.
var ErrDivisionByZero = errors.New("division by zero")

// Decimal is an exact number to calculate with. The zero Decimal is 0.
type Decimal struct {
	// The digits are in small unless large is set, which is never changed.
	small int64
	large *big.Int
	scale int
}

// smallDigits is how many digits always fit in an int64.
const smallDigits = 18

// Whole returns a whole number.
func Whole(n int64) Decimal { return Decimal{small: n} }

// DecimalFrom returns an integer, a bigint or a decimal.
func DecimalFrom(v record.Value) Decimal {
	if v.Kind().IsInteger() {
		return Whole(v.Int())
	}
	text, d := v.Text(), Decimal{}
	if point := strings.IndexByte(text, '.'); point >= 0 {
		d.scale = len(text) - point - 1
	}
	if len(text) > smallDigits {
		d.large, _ = new(big.Int).SetString(strings.Replace(text, ".", "", 1), 10) // a decimal is plain digits
		return d.shrunk()
	}
	for i := range len(text) {
		if digit := text[i] - '0'; digit <= 9 {
			d.small = d.small*10 + int64(digit)
		}
	}
	if strings.HasPrefix(text, "-") {
		d.small = -d.small
	}
	return d
}

func (d Decimal) shrunk() Decimal {
	if d.large != nil && d.large.IsInt64() {
		return Decimal{small: d.large.Int64(), scale: d.scale}
	}
	return d
}

func (d Decimal) big() *big.Int {
	if d.large != nil {
		return d.large
	}
	return big.NewInt(d.small)
}

// Value returns the number as a value. It fails past [record.MaxDigits].
func (d Decimal) Value() (record.Value, error) {
	if d.scale > record.MaxDigits || d.large != nil && d.large.BitLen() > record.MaxDigits*10/3 {
		return record.Value{}, fmt.Errorf("the number has more than %d digits", record.MaxDigits)
	}
	if d.large == nil && d.scale >= 0 && d.scale <= smallDigits {
		var room [24]byte
		if text := strconv.AppendInt(room[:0], d.small, 10); d.scale == 0 {
			return record.Textual(record.KindDecimal, string(text)), nil
		} else if point := len(text) - d.scale; point > 1 || point == 1 && d.small > 0 {
			return record.Textual(record.KindDecimal, string(text[:point])+"."+string(text[point:])), nil
		}
	}
	return record.DecimalFrom(d.big(), d.scale), nil
}

// Int returns the whole part, if it fits.
func (d Decimal) Int() (int64, bool) {
	d = d.Round(0, Down)
	return d.small, d.large == nil
}

// Float returns the nearest double.
func (d Decimal) Float() float64 {
	f, _ := strconv.ParseFloat(d.big().String()+"e"+strconv.Itoa(-d.scale), 64) // out of range is an infinity
	return f
}

// Scale returns how many digits follow the point.
func (d Decimal) Scale() int { return d.scale }

// Sign returns -1, 0 or 1.
func (d Decimal) Sign() int {
	if d.large != nil {
		return d.large.Sign()
	}
	return int(d.small>>63 | int64(uint64(-d.small)>>63))
}

func powerOfTen(n int) Decimal {
	if n <= smallDigits {
		return Whole(int64(math.Pow10(n)))
	}
	return Decimal{large: new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)}
}

// Pad returns the number with at least so many digits after the point.
func (d Decimal) Pad(scale int) Decimal {
	if scale > d.scale {
		d = d.Mul(powerOfTen(scale - d.scale))
		d.scale = scale
	}
	return d
}

// Add returns d + e.
func (d Decimal) Add(e Decimal) Decimal {
	d, e = d.Pad(e.scale), e.Pad(d.scale)
	if sum, ok := AddInts(d.small, e.small); ok && d.large == nil && e.large == nil {
		return Decimal{small: sum, scale: d.scale}
	}
	return Decimal{large: new(big.Int).Add(d.big(), e.big()), scale: d.scale}.shrunk()
}

// Sub returns d - e.
func (d Decimal) Sub(e Decimal) Decimal { return d.Add(e.Mul(Whole(-1))) }

// Mul returns d * e.
func (d Decimal) Mul(e Decimal) Decimal {
	if product, ok := MulInts(d.small, e.small); ok && d.large == nil && e.large == nil {
		return Decimal{small: product, scale: d.scale + e.scale}
	}
	return Decimal{large: new(big.Int).Mul(d.big(), e.big()), scale: d.scale + e.scale}.shrunk()
}

// AddInts returns a + b, if it fits.
func AddInts(a, b int64) (int64, bool) { return a + b, (a+b > a) == (b > 0) }

// MulInts returns a * b, if it fits.
func MulInts(a, b int64) (int64, bool) {
	high, _ := bits.Mul64(uint64(a), uint64(b))
	return a * b, int64(high)-(a>>63&b)-(b>>63&a) == a*b>>63
}

// Rounding is where a number goes that has too many digits.
type Rounding uint8

// The roundings, as Java names them.
const (
	Down Rounding = iota
	HalfUp
	HalfEven
	Floor
	Ceiling
)

// quoRem divides the digits, whatever the scales.
func quoRem(d, e Decimal) (quotient, remainder Decimal) {
	if d.large == nil && e.large == nil && e.small != -1 {
		return Whole(d.small / e.small), Whole(d.small % e.small)
	}
	q, r := new(big.Int).QuoRem(d.big(), e.big(), new(big.Int))
	return Decimal{large: q}.shrunk(), Decimal{large: r}.shrunk()
}

// Quo returns d / e with so many digits after the point. e must not be zero.
func (d Decimal) Quo(e Decimal, scale int, mode Rounding) Decimal {
	d, e = d.Pad(e.scale+scale), e.Pad(d.scale-scale)
	e.scale = 0
	q, r := quoRem(d, e)
	sign, away := r.Sign()*e.Sign(), false
	switch mode {
	case Floor, Ceiling:
		away = (sign > 0) == (mode == Ceiling)
	case HalfUp, HalfEven:
		half := r.Mul(Whole(2*int64(sign))).Sub(e).Sign() * e.Sign()
		away = half > 0 || half == 0 && (mode == HalfUp || q.big().Bit(0) == 1)
	}
	if away {
		q = q.Add(Whole(int64(sign)))
	}
	q.scale = scale
	return q.Pad(0)
}

// Round returns the number with just so many digits after the point, which may be fewer than none.
func (d Decimal) Round(scale int, mode Rounding) Decimal {
	if scale >= d.scale {
		return d.Pad(scale)
	}
	return d.Quo(Whole(1), scale, mode)
}

// Mod returns what is left of d after dividing by e, which must not be zero.
func (d Decimal) Mod(e Decimal) Decimal {
	_, r := quoRem(d.Pad(e.scale), e.Pad(d.scale))
	r.scale = max(d.scale, e.scale)
	return r.trimmed(d.scale)
}

// magnitude is the digits before the point, less the zeros just after it.
func (d Decimal) magnitude() int {
	if d.large != nil {
		return len(strings.TrimPrefix(d.large.String(), "-")) - d.scale
	}
	digits := 0
	for n := d.small; n != 0; n /= 10 {
		digits++
	}
	return digits - d.scale
}

// QuotientDigits is how many significant digits Calcite gives a quotient.
const QuotientDigits = 16

// Div returns d / e to so many significant digits, but never with fewer after the point than
// d has more than e: a large amount keeps its cents. e must not be zero.
func (d Decimal) Div(e Decimal, digits int) Decimal {
	least := max(d.scale-e.scale, 0)
	scale := digits - (d.magnitude() - e.magnitude())
	if d.Quo(e, scale, Down).magnitude()+scale > digits {
		scale--
	}
	return d.Quo(e, max(scale, least), HalfEven).trimmed(least)
}

// trimmed drops ending zeros, down to a scale.
func (d Decimal) trimmed(scale int) Decimal {
	for d.scale > scale {
		q, r := quoRem(d, Whole(10))
		if r.Sign() != 0 {
			break
		}
		q.scale = d.scale - 1
		d = q
	}
	return d
}

// Shortest returns any number, and a float or a double in the fewest digits that give it back. It fails for what is not finite.
func Shortest(v record.Value) (Decimal, bool) {
	if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
		return Decimal{}, false
	} else if v.Kind() == record.KindFloat || v.Kind() == record.KindDouble {
		v = record.Textual(record.KindDecimal, plainFloat(v))
	}
	return DecimalFrom(v), true
}
