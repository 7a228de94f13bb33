package jsonpath

import (
	"cmp"
	"strconv"
	"strings"
)

// A decimal is the exact value of a number's text: 0.digits times ten to the
// power of exponent. The digits have no zero at either end, and are held in
// the two pieces on each side of the decimal point so that none is copied.
type decimal struct {
	negative    bool
	left, right string
	exponent    int64
}

// parseDecimal accepts what Java's BigDecimal does, which includes all of JSON.
func parseDecimal(s string) (d decimal, ok bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		d.negative, s = s[0] == '-', s[1:]
	}
	d.left, s = cutDigits(s)
	if rest, found := strings.CutPrefix(s, "."); found {
		d.right, s = cutDigits(rest)
	}
	ok = d.left != "" || d.right != ""
	if s != "" {
		// An exponent out of range comes back as the nearest that fits.
		exponent, err := strconv.ParseInt(s[1:], 10, 60)
		d.exponent, ok = exponent, ok && s[0]|0x20 == 'e' && (err == nil || exponent != 0)
	}
	d.left = strings.TrimLeft(d.left, "0")
	d.exponent += int64(len(d.left))
	if d.left == "" {
		significant := strings.TrimLeft(d.right, "0")
		d.exponent -= int64(len(d.right) - len(significant))
		d.right = significant
	}
	if d.right = strings.TrimRight(d.right, "0"); d.right == "" {
		d.left = strings.TrimRight(d.left, "0")
	}
	return d, ok
}

func cutDigits(s string) (digits, rest string) {
	i := 0
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	return s[:i], s[i:]
}

func (d decimal) numDigits() int { return len(d.left) + len(d.right) }

// digit returns significant digit i, or a zero outside them.
func (d decimal) digit(i int) byte {
	switch {
	case i < 0 || i >= d.numDigits():
		return '0'
	case i < len(d.left):
		return d.left[i]
	}
	return d.right[i-len(d.left)]
}

func (d decimal) sign() int {
	switch {
	case d.numDigits() == 0:
		return 0
	case d.negative:
		return -1
	}
	return 1
}

func (d decimal) compare(e decimal) int {
	if d.sign() != e.sign() {
		return cmp.Compare(d.sign(), e.sign())
	}
	order := cmp.Compare(d.exponent, e.exponent)
	for i := 0; order == 0 && i < max(d.numDigits(), e.numDigits()); i++ {
		order = cmp.Compare(d.digit(i), e.digit(i))
	}
	return order * d.sign()
}

func isInteger(number string) bool { return !strings.ContainsAny(number, ".eE") }

// appendNumber appends a JSON number as NiFi prints it, which for all but
// integers is by way of a Java double, unless that would change its value.
func appendNumber(dst []byte, number string) []byte {
	if number == "-0" {
		return append(dst, '0')
	}
	d, _ := parseDecimal(number)
	if isInteger(number) || !survivesDouble(d, number) {
		return append(dst, number...)
	}
	if d.negative {
		dst = append(dst, '-')
	}
	if d.sign() == 0 {
		return append(dst, "0.0"...)
	}
	point := int(d.exponent)
	scientific := point < -2 || point > 7
	if scientific {
		point = 1
	}
	for i := min(point-1, 0); i < max(d.numDigits(), point+1); i++ {
		if i == point {
			dst = append(dst, '.')
		}
		dst = append(dst, d.digit(i))
	}
	if scientific {
		dst = strconv.AppendInt(append(dst, 'E'), d.exponent-1, 10)
	}
	return dst
}

// survivesDouble reports whether the nearest double prints with the same value.
func survivesDouble(d decimal, number string) bool {
	if d.numDigits() <= 15 && -300 < d.exponent && d.exponent < 300 {
		return true
	}
	f, err := strconv.ParseFloat(number, 64)
	printed, _ := parseDecimal(strconv.FormatFloat(f, 'e', -1, 64))
	return err == nil && printed.compare(d) == 0
}
