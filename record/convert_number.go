package record

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

var (
	errRange    = errors.New("it is out of range")
	errComma    = errors.New("a number must have a decimal point, not a comma, and nothing between its thousands")
	errFraction = errors.New("it has a fraction")
)

func (f Formats) toNumber(v Value, k Kind) (Value, error) {
	if v.kind.IsTemporal() {
		v = Long(v.Time(f.Location()).UnixMilli())
	}
	switch {
	case !v.kind.IsNumber() && !v.kind.IsText():
		return v, errUnrelated
	case strings.Contains(v.Text(), ","):
		return v, errComma
	case k == KindFloat || k == KindDouble:
		return toFloating(v, k)
	case k.IsInteger() && v.kind.IsInteger():
		return within(k, v.num)
	case k.IsInteger():
		if n, err := strconv.ParseInt(v.Text(), 10, 64); err == nil {
			return within(k, n)
		}
	}
	decimal, err := ParseDecimal(f.Text(v))
	if err != nil || k == KindDecimal {
		return decimal, err
	}
	whole := withoutEndingZeros(decimal.Text())
	if strings.Contains(whole, ".") {
		return v, errFraction
	}
	if k == KindBigInt {
		return Textual(k, whole), nil
	}
	n, err := strconv.ParseInt(whole, 10, 64)
	if err != nil {
		return v, errRange
	}
	return within(k, n)
}

func fits(k Kind, n int64) bool {
	unused := uint(64-8<<(k-KindByte)) % 64
	return n<<unused>>unused == n
}

func within(k Kind, n int64) (Value, error) {
	if !fits(k, n) {
		return Value{}, errRange
	}
	return Integer(k, n), nil
}

// toFloating goes by way of text, so that the float 0.1 is the double 0.1.
func toFloating(v Value, k Kind) (Value, error) {
	if v.kind.IsInteger() && k == KindDouble {
		return Double(float64(v.num)), nil
	}
	if v.kind.IsInteger() {
		return Float(float32(v.num)), nil
	}
	text, bits := v.String(), 32<<(k-KindFloat)
	x, err := strconv.ParseFloat(text, bits)
	special := math.IsNaN(x) || math.IsInf(x, 0)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return v, errRange
	// Go takes more spellings than data has: "inf", "nan", hex and underscores.
	case err != nil, special && text != "NaN" && !strings.HasSuffix(text, "Infinity"), strings.ContainsAny(text, "xX_"):
		return v, errNotANumber
	case k == KindFloat:
		return Float(float32(x)), nil
	}
	return Double(x), nil
}
