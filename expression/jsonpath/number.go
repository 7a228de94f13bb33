package jsonpath

import (
	"cmp"
	"strconv"
	"strings"

	"runnel.example/runnel/expression/javanum"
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

// digit returns significant digit i, or a zero after the last.
func (d decimal) digit(i int) byte {
	switch {
	case i >= d.numDigits():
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
	if isInteger(number) {
		return append(dst, number...)
	}
	f, err := strconv.ParseFloat(number, 64)
	out := javanum.AppendDouble(dst, f)
	written, _ := parseDecimal(number)
	if printed, _ := parseDecimal(view(out[len(dst):])); err != nil || printed.compare(written) != 0 {
		return append(dst, number...)
	}
	return out
}
