package infer

import (
	"strconv"
	"strings"

	"runnel.example/runnel/record"
)

// AddNumber notes what its format calls a number, spelled as in JSON. One with a point or an
// exponent is a double, or a decimal if a double would change it or its neighbours.
func (n *Node) AddNumber(literal string) error {
	s := &n.numbers
	if len(literal) > record.MaxDigits || strings.ContainsAny(literal, "eE") {
		decimal, err := record.ParseDecimal(literal)
		if err != nil {
			return err
		}
		literal, s.scale = decimal.Text(), max(s.scale, 1)
	}
	digits := strings.TrimPrefix(literal, "-")
	whole, fraction, _ := strings.Cut(digits, ".")
	if fraction == "" {
		s.integer = max(s.integer, integerKind(literal))
	}
	s.whole, s.scale, s.pastFloat = max(s.whole, len(whole)), max(s.scale, len(fraction)), true
	s.pastDouble = s.pastDouble || len(whole)+len(fraction) > doubleDigits && !survives(digits, 64)
	return nil
}

// AddShortNumber is AddNumber for an int, a long or a double of at most 15 significant digits,
// given how many digits it has before and after the point.
func (n *Node) AddShortNumber(k record.Kind, whole, scale int) {
	s := &n.numbers
	if scale == 0 {
		s.integer = max(s.integer, k)
	}
	s.whole, s.scale, s.pastFloat = max(s.whole, whole), max(s.scale, scale), true
}

func integerKind(literal string) record.Kind {
	switch n, err := strconv.ParseInt(literal, 10, 64); {
	case err != nil:
		return record.KindBigInt
	case int64(int32(n)) != n:
		return record.KindLong
	}
	return record.KindInt
}

// Number returns such a number as a value of the kind that AddNumber would give it alone.
func Number(literal string) (record.Value, error) {
	decimal, err := record.ParseDecimal(literal)
	if err != nil {
		return decimal, err
	}
	if !strings.ContainsAny(literal, ".eE") {
		return record.Formats{}.Convert(decimal, integerKind(literal).Type())
	}
	if digits := strings.TrimPrefix(decimal.Text(), "-"); len(digits) > doubleDigits && !survives(digits, 64) {
		return decimal, nil
	}
	x, err := strconv.ParseFloat(literal, 64)
	return record.Double(x), err
}
