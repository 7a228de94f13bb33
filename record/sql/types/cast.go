package types

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"runnel.example/runnel/record"
)

// Converter changes the type of a value that is not null.
type Converter func(record.Value) (record.Value, error)

// Coercion returns the conversion that an operator applies unasked, or nil if the values
// can stay as they are. It drops no digit and no character.
func Coercion(from, to Type) (Converter, error) {
	switch {
	case from.Kind == record.KindNull, to.Kind == KindAny:
		return nil, nil
	case from.Kind == to.Kind && (to.Kind != record.KindDecimal || to.Scale <= from.Scale) && (!to.Padded || to.Precision <= from.Precision):
		return nil, nil
	case from.Kind.IsInteger() && to.Kind.IsInteger() && from.Kind < to.Kind:
		return func(v record.Value) (record.Value, error) { return record.Integer(to.Kind, v.Int()), nil }, nil
	}
	return conversion(from, to, false)
}

// Cast returns the conversion of CAST, which cuts a value to the type's length or scale.
func Cast(from, to Type) (Converter, error) { return conversion(from, to, true) }

func conversion(from, to Type, cut bool) (Converter, error) {
	f, t := from.Kind, to.Kind
	open := f == record.KindString || f == KindAny || f == record.KindNull
	var convert Converter
	switch {
	case t == KindAny, f == t && (t == record.KindRecord || t == record.KindMap):
		return nil, nil
	case t == record.KindString && (open || f < record.KindRecord || from.IsInterval()):
		convert = func(v record.Value) (record.Value, error) { return toText(v, from, to, cut) }
	case t.IsNumber() && from.IsInterval() && cut:
		convert = func(v record.Value) (record.Value, error) {
			return toNumber(record.Long(v.Int()/Units[from.Unit].Size), to, cut)
		}
	case t.IsNumber() && (open || f.IsNumber() || f == record.KindTimestamp && cut):
		convert = func(v record.Value) (record.Value, error) { return toNumber(v, to, cut) }
	case t == record.KindBoolean && (open || f == t || f.IsNumber()):
		convert = toBoolean
	case t.IsTemporal() && (open || f == t || f == record.KindTimestamp || t == record.KindTimestamp && (f.IsTemporal() || f.IsNumber() && cut)):
		convert = func(v record.Value) (record.Value, error) { return toTemporal(v, to, cut) }
	case to.IsInterval() && (open || f == t || f.IsNumber() && cut):
		convert = func(v record.Value) (record.Value, error) { return toInterval(v, from, to) }
	case t == record.KindBytes && (open || f == t):
		convert = func(v record.Value) (record.Value, error) {
			return record.Formats{}.Convert(v, record.KindBytes.Type())
		}
	case t == record.KindArray && (f == t || f == KindAny || f == record.KindNull):
		return arrayConversion(from, to, cut)
	default:
		return nil, fmt.Errorf("%s cannot be used as %s", from, to)
	}
	return func(v record.Value) (record.Value, error) {
		out, err := convert(v)
		if err != nil {
			return out, fmt.Errorf("%.100q cannot be read as %s: %w", Text(v), to, err)
		}
		return out, nil
	}, nil
}

func arrayConversion(from, to Type, cut bool) (Converter, error) {
	elem := Any
	if from.Kind == record.KindArray {
		elem = Of(from.Source.Elem)
	}
	convert, err := conversion(elem, Of(to.Source.Elem), cut)
	return func(v record.Value) (_ record.Value, err error) {
		if v.Kind() != record.KindArray {
			return v, fmt.Errorf("%.100q is not an array", Text(v))
		}
		elements := make([]record.Value, len(v.Array()))
		for i, element := range v.Array() {
			if elements[i] = element; !element.IsNull() && convert != nil {
				if elements[i], err = convert(element); err != nil {
					return v, err
				}
			}
		}
		return record.Array(elements), nil
	}, err
}

// Text returns a value as CAST to VARCHAR spells it.
func Text(v record.Value) string {
	switch v.Kind() {
	case record.KindBoolean:
		return strings.ToUpper(v.String())
	case record.KindDecimal:
		if fraction, ok := strings.CutPrefix(v.Text(), "-0."); ok {
			return "-." + fraction
		} else if strings.HasPrefix(v.Text(), "0.") {
			return v.Text()[1:]
		}
	case record.KindDate:
		return Wall(v).Format(time.DateOnly)
	case record.KindTime:
		return Wall(v).Format(time.TimeOnly)
	case record.KindTimestamp:
		return Wall(v).Format(time.DateTime)
	}
	return record.Formats{}.Text(v)
}

// Prefix returns the first n characters of a text.
func Prefix(text string, n int64) string {
	if int64(len(text)) > n {
		for i := range text {
			if n--; n < 0 {
				return text[:i]
			}
		}
	}
	return text
}

func toText(v record.Value, from, to Type, cut bool) (record.Value, error) {
	text := Text(v)
	switch {
	case from.IsInterval():
		text = formatInterval(v.Int(), from)
	case v.Kind() == record.KindBytes && !utf8.ValidString(text):
		return v, errors.New("it is not UTF-8")
	}
	if cut && to.Precision > 0 {
		if short := Prefix(text, int64(to.Precision)); len(short) == len(text) || !from.Kind.IsNumber() {
			text = short
		} else {
			return v, fmt.Errorf("it has more than %d characters", to.Precision)
		}
	}
	if to.Padded {
		text += strings.Repeat(" ", max(0, to.Precision-utf8.RuneCountInString(text)))
	}
	return record.String(text), nil
}

func toBoolean(v record.Value) (record.Value, error) {
	switch text := strings.TrimSpace(v.Text()); {
	case v.Kind() == record.KindBoolean:
		return v, nil
	case v.Kind().IsNumber():
		return record.Bool(v.Int() != 0 || v.Float() != 0 || strings.Trim(text, "-0.") != ""), nil
	case strings.EqualFold(text, "true"), strings.EqualFold(text, "false"):
		return record.Bool(len(text) == len("true")), nil
	}
	return v, errors.New("it is neither TRUE nor FALSE")
}

var errRange = errors.New("it is out of range")

// Fits reports whether a kind of integer holds a number.
func Fits(k record.Kind, n int64) bool {
	unused := 64 - 8<<(k-record.KindByte)
	return n<<unused>>unused == n
}

func toNumber(v record.Value, to Type, cut bool) (_ record.Value, err error) {
	wasText := v.Kind().IsText()
	switch {
	case v.Kind() == record.KindTimestamp:
		v = record.Long(v.Time(time.Local).UnixMilli())
	case wasText && strings.TrimSpace(v.Text()) == "":
		return v, errors.New("it is blank")
	case !wasText && !v.Kind().IsNumber():
		return v, errors.New("it is not a number")
	}
	switch {
	case to.IsApproximate():
		if v, err = (record.Formats{}).Convert(v, to.Kind.Type()); err != nil {
			return v, errors.Unwrap(err)
		}
		return v, nil
	case wasText:
		if v, err = record.ParseDecimal(strings.TrimSpace(v.Text())); err != nil {
			return v, err
		}
	}
	d, finite := Shortest(v)
	if !finite {
		return v, errRange
	}
	if to.Kind.IsInteger() {
		n, ok := d.Int()
		if !ok || !Fits(to.Kind, n) {
			return v, errRange
		}
		if (wasText || !cut) && d.Sub(Whole(n)).Sign() != 0 {
			return v, errors.New("it has a fraction")
		}
		return record.Integer(to.Kind, n), nil
	}
	if d = d.Pad(to.Scale); cut && !to.Loose {
		if d = d.Round(to.Scale, Down); d.magnitude() > to.Precision-to.Scale {
			return v, errRange
		}
	}
	return d.Value()
}
