// Package javanum prints and converts numbers the way Java does, so that a
// flow writes the same text on Runnel as on NiFi.
package javanum

import (
	"bytes"
	"math"
	"strconv"
)

// FormatDouble returns f as Java's Double.toString does: 1.0, 0.001, 1.0E7.
func FormatDouble(f float64) string {
	var buf [32]byte
	return string(AppendDouble(buf[:0], f))
}

// AppendDouble appends FormatDouble(f) to dst.
func AppendDouble(dst []byte, f float64) []byte { return appendNumber(dst, f, 64) }

// AppendFloat appends what Java's Float.toString gives.
func AppendFloat(dst []byte, f float32) []byte { return appendNumber(dst, float64(f), 32) }

func appendNumber(dst []byte, f float64, bits int) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size == 0 || size >= 1e-3 && size < 1e7:
		if out, ok := appendHundredths(dst, f, bits); ok {
			return out
		}
		dst = strconv.AppendFloat(dst, f, 'f', -1, bits)
		if f == math.Trunc(f) {
			dst = append(dst, ".0"...)
		}
		return dst
	}
	var buf [32]byte
	text := strconv.AppendFloat(buf[:0], f, 'E', -1, bits)
	if bytes.IndexByte(text, '.') < 0 {
		// Java always prints two digits, and the closest two: 4.9E-324, not 5.0E-324.
		text = strconv.AppendFloat(buf[:0], f, 'E', 1, bits)
	}
	sign := bytes.IndexByte(text, 'E') + 1
	dst = append(dst, text[:sign]...)
	if text[sign] == '-' {
		dst = append(dst, '-')
	}
	return append(dst, bytes.TrimLeft(text[sign+1:], "0")...)
}

// appendHundredths prints a number such as a price quickly. It is for sizes at which
// no two hundredths are the same number, so that these digits are the shortest.
func appendHundredths(dst []byte, f float64, bits int) ([]byte, bool) {
	size := math.Abs(f)
	n := int64(size*100 + 0.5)
	if back := float64(n) / 100; n == 0 || bits == 64 && back != size || bits == 32 && (size >= 1<<17 || float32(back) != float32(size)) {
		return dst, false
	}
	if f < 0 {
		dst = append(dst, '-')
	}
	dst = append(strconv.AppendInt(dst, n/100, 10), '.', byte('0'+n/10%10))
	if n%10 != 0 {
		dst = append(dst, byte('0'+n%10))
	}
	return dst, true
}

// Long converts f as Java's (long) cast does: toward zero, saturating at the
// ends of the range, and 0 for NaN.
func Long(f float64) int64 {
	switch {
	case math.IsNaN(f):
		return 0
	case f >= math.MaxInt64:
		return math.MaxInt64
	case f <= math.MinInt64:
		return math.MinInt64
	}
	return int64(f)
}

// Round is Java's Math.round: the nearest whole number, with halves going up.
func Round(f float64) int64 {
	floor := math.Floor(f)
	if f-floor >= 0.5 {
		floor++
	}
	return Long(floor)
}
