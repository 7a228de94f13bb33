package records

import (
	"math"
	"strings"

	"runnel.example/runnel/record"
)

// alwaysFits has a bit for each kind whose values need no check against a type of that kind.
const alwaysFits uint32 = (1<<record.KindRecord - 1) &^ (1<<record.KindDecimal | 1<<record.KindEnum)

// fits reports whether a type allows a value, where the two do not both hold others.
func fits(v record.Value, t *record.Type, strict bool) bool {
	k := v.Kind()
	switch {
	case k == t.Kind && alwaysFits>>k&1 != 0, k.IsInteger() && t.Kind.IsInteger() && k < t.Kind:
		return true
	case strict && !isOfType(v, t):
		return false
	case k == record.KindDouble && t.Kind == record.KindFloat:
		return math.Abs(v.Float()) <= math.MaxFloat32 || math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)
	}
	converted, err := record.Formats{}.Convert(v, t)
	if err != nil || converted.IsNull() { // as blank text becomes
		return false
	}
	if t.Kind != record.KindDecimal || t.Precision == 0 {
		return true
	}
	whole, fraction, _ := strings.Cut(strings.TrimLeft(converted.Text(), "-0"), ".")
	return len(whole) <= t.Precision-t.Scale && len(strings.TrimRight(fraction, "0")) <= max(t.Scale, 0)
}

// isOfType is the strict check of kinds. It allows for formats that have only one kind of text, and one of fraction.
func isOfType(v record.Value, t *record.Type) bool {
	const exactInFloat, exactInDouble = 1 << 24, 1 << 53
	switch k := v.Kind(); {
	case t.Kind.IsText():
		return k.IsText()
	case t.Kind == record.KindBytes:
		return k == record.KindArray
	case t.Kind == record.KindArray:
		return k == record.KindBytes
	case !t.Kind.IsNumber() || !k.IsNumber():
		return false
	case t.Kind <= record.KindBigInt:
		return k <= t.Kind
	case t.Kind == record.KindDecimal || k > record.KindBigInt:
		return true
	case t.Kind == record.KindFloat:
		return k.IsInteger() && -exactInFloat <= v.Int() && v.Int() <= exactInFloat
	default:
		return k.IsInteger() && -exactInDouble <= v.Int() && v.Int() <= exactInDouble
	}
}
