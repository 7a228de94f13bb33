package record

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// MaxDigits is the most digits that a decimal or a bigint may have.
const MaxDigits = 10_000

var errNotANumber = errors.New("it is not a number")

func allDigits(s string) bool {
	for i := range len(s) {
		if s[i]-'0' > 9 {
			return false
		}
	}
	return true
}

// ParseDecimal reads a number, which may have a sign and an exponent. A decimal is held
// in plain digits, with as many after the point as it was given: "1.50E1" is 15.0.
func ParseDecimal(text string) (Value, error) {
	rest, negative := strings.CutPrefix(text, "-")
	if !negative {
		rest = strings.TrimPrefix(rest, "+")
	}
	mantissa, exponent := rest, 0
	if at := strings.IndexAny(rest, "eE"); at >= 0 {
		e, err := strconv.ParseInt(rest[at+1:], 10, 32)
		if err != nil {
			return Value{}, errNotANumber
		}
		mantissa, exponent = rest[:at], int(e)
	}
	whole, fraction, pointed := strings.Cut(mantissa, ".")
	switch {
	case len(whole)+len(fraction) == 0 || !allDigits(whole) || !allDigits(fraction):
		return Value{}, errNotANumber
	case len(whole)+len(fraction)+max(exponent, -exponent) > MaxDigits:
		return Value{}, fmt.Errorf("it has more than %d digits", MaxDigits)
	case len(mantissa) == len(rest) && text[0] != '+' && whole != "" && (whole[0] != '0' || len(whole) == 1 && !negative) && pointed == (fraction != ""):
		return Textual(KindDecimal, text), nil
	}
	return plainDecimal(negative, whole+fraction, len(fraction)-exponent), nil
}

// DecimalFrom returns unscaled / 10^scale.
func DecimalFrom(unscaled *big.Int, scale int) Value {
	digits, negative := strings.CutPrefix(unscaled.String(), "-")
	return plainDecimal(negative, digits, scale)
}

func plainDecimal(negative bool, digits string, scale int) Value {
	if scale < 0 {
		digits, scale = digits+strings.Repeat("0", -scale), 0
	}
	digits = strings.TrimLeft(digits, "0")
	text := strings.Repeat("0", max(0, scale+1-len(digits))) + digits
	if scale > 0 {
		text = text[:len(text)-scale] + "." + text[len(text)-scale:]
	}
	if negative && digits != "" {
		text = "-" + text
	}
	return Textual(KindDecimal, text)
}

// Digits returns the precision and scale that a decimal or a bigint needs.
func (v Value) Digits() (precision, scale int) {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(v.Text(), "-0"), ".")
	return max(1, len(whole)+len(fraction)), len(fraction)
}

// Unscaled returns a decimal or a bigint times 10^scale. It fails if that would drop a digit.
func (v Value) Unscaled(scale int) (*big.Int, error) {
	whole, fraction, _ := strings.Cut(v.Text(), ".")
	if fraction = strings.TrimRight(fraction, "0"); len(fraction) > scale {
		return nil, fmt.Errorf("%.100s has more than %d digits after the point", v.Text(), scale)
	}
	n, ok := new(big.Int).SetString(whole+fraction+strings.Repeat("0", scale-len(fraction)), 10)
	if !ok {
		return nil, errNotANumber
	}
	return n, nil
}

// withoutEndingZeros gives equal decimals the same text.
func withoutEndingZeros(decimal string) string {
	if strings.Contains(decimal, ".") {
		return strings.TrimSuffix(strings.TrimRight(decimal, "0"), ".")
	}
	return decimal
}
