package expression

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/expression/javanum"
	"runnel.example/runnel/expression/javastring"
)

// converter turns a value that is not null into one of another kind.
type converter func(value) (value, error)

// converter returns nil for kinds that do not convert.
func (c *compiler) converter(from, to kind) converter {
	switch {
	case to == text && from == date:
		return func(v value) (value, error) { return textValue(printDate(v.time().In(c.Location))), nil }
	case to == text:
		return func(v value) (value, error) { return textValue(v.String()), nil }
	case to == boolean && from == text:
		return func(v value) (value, error) { return boolValue(strings.EqualFold(javastring.Trim(v.s), "true")), nil }
	case to == boolean || from == boolean:
		return nil
	case to == date && from == text:
		return func(v value) (value, error) { return readDate(javastring.Trim(v.s), c.Location) }
	case to == instant && from == text:
		return func(v value) (value, error) { return readInstant(javastring.Trim(v.s)) }
	}
	return func(v value) (value, error) {
		v, err := toNumber(v)
		return fromNumber(v, to), err
	}
}

// converted applies a converter to the values of n. Its errors pass through blame.
func converted(n node, to kind, convert converter, blame func(error) error) node {
	if n.constant && n.value.isNull() {
		n.kind = to
		return n
	}
	if n.constant {
		if v, err := convert(n.value); err == nil {
			n = constant(v)
			n.kind = to
			return n
		}
	}
	eval := n.eval
	return node{kind: to, group: n.group, eval: func(sc scope) (value, error) {
		v, err := eval(sc)
		if v.isNull() {
			return null, err
		}
		if v, err = convert(v); err != nil {
			return null, blame(err)
		}
		return v, nil
	}}
}

// asText converts n to text, which cannot fail.
func (c *compiler) asText(n node) node {
	if n.kind == text {
		return n
	}
	return converted(n, text, c.converter(n.kind, text), nil)
}

// printable returns a node whose values print as their text would.
func (c *compiler) printable(n node) node {
	if n.kind == date {
		return c.asText(n)
	}
	return n
}

func toNumber(v value) (value, error) {
	switch v.kind {
	case text:
		return parseNumber(javastring.Trim(v.s))
	case date:
		return wholeValue(v.n), nil
	case instant:
		return wholeValue(v.time().UnixMilli()), nil
	default:
		return v, nil
	}
}

func fromNumber(v value, to kind) value {
	switch {
	case v.isNull() || to == number:
		return v
	case to == decimal:
		return decimalValue(v.float())
	case v.kind == decimal:
		v = wholeValue(javanum.Long(v.float()))
	}
	switch to {
	case date:
		return dateValue(v.n)
	case instant:
		return instantValue(time.UnixMilli(v.n))
	default:
		return v
	}
}

var hexNumber = regexp.MustCompile(`^0[xX](?:[[:xdigit:]]+|([[:xdigit:]]+\.?[[:xdigit:]]*|\.[[:xdigit:]]+)[pP][-+]?\d+)$`)

// parseNumber reads a whole or decimal number, in base 10 or after 0x in base
// 16. Anything else is null.
func parseNumber(s string) (value, error) {
	digits := trimSign(s)
	hex := len(digits) > 2 && digits[0] == '0' && hexNumber.MatchString(digits)
	switch {
	case allDigits(digits):
		return parseWhole(s, 10)
	case hex && !strings.ContainsAny(digits, "pP"):
		return parseWhole(s, 0)
	case digits == "NaN":
		s = digits
	case !hex && digits != "Infinity" && !isDecimal(digits):
		return null, nil
	}
	f, _ := strconv.ParseFloat(s, 64) // out of range is infinite, as in Java
	return decimalValue(f), nil
}

func parseWhole(s string, base int) (value, error) {
	n, err := strconv.ParseInt(s, base, 64)
	if err != nil {
		return null, fmt.Errorf("%s does not fit in 64 bits", excerpt(s))
	}
	return wholeValue(n), nil
}

// isDecimal accepts 1.5, .5 and 1.5e3. Like NiFi it wants digits after a
// point, so 1. and 1e3 are not numbers.
func isDecimal(s string) bool {
	if e := strings.IndexAny(s, "eE"); e >= 0 {
		if !allDigits(trimSign(s[e+1:])) {
			return false
		}
		s = s[:e]
	}
	before, after, _ := strings.Cut(s, ".")
	return (before == "" || allDigits(before)) && allDigits(after)
}

func trimSign(s string) string {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:]
	}
	return s
}

func allDigits(s string) bool {
	for i := range len(s) {
		if !isDigit(s[i]) {
			return false
		}
	}
	return s != ""
}
