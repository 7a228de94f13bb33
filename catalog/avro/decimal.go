package avro

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/record"
)

// maxQuickDigits fit in an int64. Most decimals do, and then need no big numbers.
const maxQuickDigits = 18

// appendDecimalText appends unscaled / 10^scale in plain digits.
func appendDecimalText(dst []byte, unscaled int64, scale int) []byte {
	magnitude := uint64(unscaled)
	if unscaled < 0 {
		dst, magnitude = append(dst, '-'), -magnitude
	}
	start := len(dst)
	if dst = strconv.AppendUint(dst, magnitude, 10); scale == 0 {
		return dst
	}
	for len(dst)-start <= scale {
		dst = slices.Insert(dst, start, '0')
	}
	return slices.Insert(dst, len(dst)-scale, '.')
}

// quickUnscaled returns a decimal times 10^scale, if that is short and plainly suits the type.
func quickUnscaled(text string, t *record.Type) (unscaled int64, ok bool) {
	digits, negative := strings.CutPrefix(text, "-")
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(digits, "0"), ".")
	if len(fraction) > t.Scale || len(whole)+t.Scale > min(t.Precision, maxQuickDigits) {
		return 0, false
	}
	for _, digit := range []byte(whole) {
		unscaled = unscaled*10 + int64(digit-'0')
	}
	for i := range t.Scale {
		if unscaled *= 10; i < len(fraction) {
			unscaled += int64(fraction[i] - '0')
		}
	}
	if negative {
		unscaled = -unscaled
	}
	return unscaled, true
}

// signedSize is the number of bytes that x takes in two's complement.
func signedSize(x int64) int { return bits.Len64(uint64(x^x>>63))/8 + 1 }

func appendBigEndian(dst []byte, x int64, size int) []byte {
	for i := size - 1; i >= 0; i-- {
		dst = append(dst, byte(x>>(8*i)))
	}
	return dst
}
