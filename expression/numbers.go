package expression

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
)

var numberFunctions = []*function{
	whole.fn("toNumber").gives(whole, subjectItself,
		"The subject as a whole number, without any fraction. A date gives its milliseconds; other text gives null."),
	decimal.fn("toDecimal").gives(decimal, subjectItself,
		"The subject as a decimal, or null if it is not a number."),
	number.fn("plus", number.arg("other")).gives(number, arithmetic(addWhole, func(a, b float64) float64 { return a + b }),
		"The sum. A decimal if either side is one, and null if either is not a number."),
	number.fn("minus", number.arg("other")).gives(number, arithmetic(subtractWhole, func(a, b float64) float64 { return a - b }),
		"The difference. A decimal if either side is one, and null if either is not a number."),
	number.fn("multiply", number.arg("other")).gives(number, arithmetic(multiplyWhole, func(a, b float64) float64 { return a * b }),
		"The product. A decimal if either side is one, and null if either is not a number."),
	number.fn("divide", number.arg("other")).gives(number, arithmetic(divideWhole, func(a, b float64) float64 { return a / b }),
		"The quotient, or null if either side is not a number. Between whole numbers the fraction is dropped, and dividing by zero is an error."),
	number.fn("mod", number.arg("other")).gives(number, arithmetic(remainderWhole, math.Mod),
		"The remainder, with the sign of the subject. A decimal if either side is one, and null if either is not a number."),
	number.fn("math", text.arg("method"), number.opt("other")).gives(number, ternary(null, mathMethod),
		"A method of Java's `Math` class, such as `abs`, `round`, `sqrt` or `pow`, applied to the subject."),
	none.fn("math", text.arg("method")).gives(number, ofArgument(null, mathWithoutSubject),
		"`math('random')` is a random decimal from 0 up to 1."),
	none.fn("random").gives(whole, generator(func() value { return wholeValue(rand.Int64()) }),
		"A random whole number from 0 to 2^63-1."),
	whole.fn("toRadix", whole.arg("radix"), whole.opt("width")).gives(text, ternary(null, toRadix),
		"The number in a base from 2 to 36, with zeros before it up to a width."),
	text.fn("fromRadix", whole.arg("radix")).gives(whole, binary(null, fromRadix),
		"The subject read as a whole number in a base from 2 to 36."),
}

var (
	errOverflow     = errors.New("the result does not fit in 64 bits; use toDecimal() first")
	errDivideByZero = errors.New("division by zero")
)

func arithmetic(onWholes func(a, b int64) (int64, error), onDecimals func(a, b float64) float64) func(*call) node {
	return binary(null, func(a, b value) (value, error) {
		switch {
		case b.isNull():
			return null, nil
		case a.kind == whole && b.kind == whole:
			n, err := onWholes(a.n, b.n)
			return wholeValue(n), err
		}
		return decimalValue(onDecimals(a.float(), b.float())), nil
	})
}

func addWhole(a, b int64) (int64, error) {
	if (a+b > a) != (b > 0) {
		return 0, errOverflow
	}
	return a + b, nil
}

func subtractWhole(a, b int64) (int64, error) {
	if (a-b < a) != (b > 0) {
		return 0, errOverflow
	}
	return a - b, nil
}

func multiplyWhole(a, b int64) (int64, error) {
	if a != 0 && (a*b/a != b || a == -1 && b == math.MinInt64) {
		return 0, errOverflow
	}
	return a * b, nil
}

func divideWhole(a, b int64) (int64, error) {
	switch {
	case b == 0:
		return 0, errDivideByZero
	case b == -1 && a == math.MinInt64:
		return 0, errOverflow
	}
	return a / b, nil
}

func remainderWhole(a, b int64) (int64, error) {
	if b == 0 {
		return 0, errDivideByZero
	}
	return a % b, nil
}

func checkRadix(radix int64) error {
	if radix < 2 || radix > 36 {
		return fmt.Errorf("the radix must be from 2 to 36, not %d", radix)
	}
	return nil
}

func toRadix(_ *call, s, radix, width value) (value, error) {
	if radix.isNull() {
		return null, nil
	}
	if err := checkRadix(radix.n); err != nil {
		return null, err
	}
	printed := strconv.FormatInt(s.n, int(radix.n))
	if width.n <= int64(len(printed)) {
		return textValue(printed), nil
	}
	digits := strings.TrimPrefix(printed, "-")
	zeros, err := repeated("0", width.n-int64(len(printed)))
	return textValue(printed[:len(printed)-len(digits)] + zeros + digits), err
}

func fromRadix(s, radix value) (value, error) {
	if radix.isNull() {
		return null, nil
	}
	if err := checkRadix(radix.n); err != nil {
		return null, err
	}
	n, err := strconv.ParseInt(s.s, int(radix.n), 64)
	if err != nil {
		return null, fmt.Errorf("%s is not a 64-bit number in base %d", excerpt(s.s), radix.n)
	}
	return wholeValue(n), nil
}
