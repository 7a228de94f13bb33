package record

import (
	"math"
	"strings"
)

// The short cuts for text that is spelled the usual way, which is nearly all that readers
// convert. They allocate nothing, and leave the rest to the general conversions.

// plainText converts text to a kind, or reports that it is not plain enough.
func (f Formats) plainText(text string, k Kind) (Value, bool) {
	switch k {
	case KindByte, KindShort, KindInt, KindLong:
		if n, scale, ok := plainNumber(text); ok && scale == 0 && fits(k, n) {
			return Integer(k, n), true
		}
	// The quotient of two numbers that a type holds exactly is correctly rounded.
	case KindFloat:
		if n, scale, ok := plainNumber(text); ok && n != 0 && max(n, -n) <= 1<<24 && scale <= 10 {
			return Float(float32(n) / float32(math.Pow10(scale))), true
		}
	case KindDouble:
		if n, scale, ok := plainNumber(text); ok && n != 0 && max(n, -n) <= 1<<53 {
			return Double(float64(n) / math.Pow10(scale)), true
		}
	case KindDecimal:
		if n, _, ok := plainNumber(text); ok && n != 0 && !padded(text) {
			return Textual(k, text), true
		}
	case KindBoolean:
		return Bool(len(text) == len("true")), text == "true" || text == "false"
	case KindTimestamp, KindDate, KindTime:
		if pattern := f.Pattern(k); pattern != nil {
			if t, zoned, ok := pattern.Match(text); ok {
				return temporalOf(k, t, zoned), true
			}
		}
	}
	return Value{}, false
}

// plainNumber reads up to 18 digits, with a minus before and a point between them, as n / 10^scale.
func plainNumber(text string) (n int64, scale int, ok bool) {
	digits, negative := text, text != "" && text[0] == '-'
	if negative {
		digits = text[1:]
	}
	if digits == "" || len(digits) > 18 {
		return 0, 0, false
	}
	for i := range len(digits) {
		switch c := digits[i] - '0'; {
		case c <= 9:
			n = n*10 + int64(c)
		case digits[i] == '.' && scale == 0 && i > 0 && i < len(digits)-1:
			scale = len(digits) - 1 - i
		default:
			return 0, 0, false
		}
	}
	if negative {
		n = -n
	}
	return n, scale, true
}

// padded reports whether a number has a zero in front that it does not need.
func padded(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return len(digits) > 1 && digits[0] == '0' && digits[1] != '.'
}

// choosePlainly is [Formats.Choose] for a scalar whose alternative is evident. Otherwise it gives nil.
func (f Formats) choosePlainly(v Value, choices []*Type) (*Type, Value) {
	var own *Type
	for _, each := range choices {
		if each.Kind == v.kind && v.kind < KindRecord && v.kind != KindEnum {
			own = each
			break
		}
	}
	if own == nil || v.kind != KindString {
		return own, v
	}
	text := v.Text()
	for _, each := range choices {
		switch k := each.Kind; {
		case k == KindString, k > KindBytes, f.Typed && k <= KindDecimal:
		case k.IsNumber() && (text == "" || text[0]-'0' > 9 && text[0] != '-' || padded(text)):
		case k == KindBoolean && len(text) != len("true") && len(text) != len("false"):
		case k.IsTemporal():
			var room [64]byte
			if out, ok := f.plainText(text, k); ok && string(f.appendScalar(room[:0], out)) == text {
				return each, out
			}
		default:
			// So few digits survive any type that takes them.
			if out, ok := f.plainText(text, k); ok && (len(text) <= 7 || k != KindFloat && len(text) <= 15 || k.IsInteger()) {
				return each, out
			}
			return nil, v
		}
	}
	return own, v
}
