package record

import (
	"slices"
	"strconv"
	"strings"
)

// same reports whether a conversion has left a value as it was, so that what holds it need not be copied.
func same(a, b Value) bool { return a.kind == b.kind && a.ptr == b.ptr && a.num == b.num }

func (f Formats) toArray(v Value, elem *Type) (Value, error) {
	if v.kind == KindBytes {
		elements := make([]Value, v.num)
		for i, b := range []byte(v.Text()) {
			elements[i] = Integer(KindByte, int64(int8(b)))
		}
		v = Array(elements)
	}
	if v.kind != KindArray {
		return v, errUnrelated
	}
	out := v
	for i, element := range v.Array() {
		converted, err := f.Convert(element, elem)
		if err != nil {
			return v, InField("["+strconv.Itoa(i)+"]", err)
		}
		if !same(converted, element) {
			if same(out, v) {
				out = Array(slices.Clone(v.Array()))
			}
			out.Array()[i] = converted
		}
	}
	return out, nil
}

func (f Formats) toMap(v Value, elem *Type) (Value, error) {
	if r := v.Record(); r != nil {
		var entries []Entry
		for i, value := range r.Values {
			if value.kind != KindMissing {
				entries = append(entries, Entry{r.Schema.Fields[i].Name, value})
			}
		}
		v = Map(entries)
	}
	if v.kind != KindMap {
		return v, errUnrelated
	}
	out := v
	for i, e := range v.Map() {
		converted, err := f.Convert(e.Value, elem)
		if err != nil {
			return v, InField(e.Key, err)
		}
		if !same(converted, e.Value) {
			if same(out, v) {
				out = Map(slices.Clone(v.Map()))
			}
			out.Map()[i].Value = converted
		}
	}
	return out, nil
}

func (f Formats) toRecord(v Value, s *Schema) (Value, error) {
	if v.kind == KindMap {
		fields, values := make([]Field, v.num), make([]Value, v.num)
		for i, e := range v.Map() {
			fields[i], values[i] = Field{Name: e.Key, Type: TypeOf(e.Value), Nullable: true}, e.Value
		}
		v = Nested(&Record{Schema: NewSchema(fields...), Values: values})
	}
	switch {
	case v.kind != KindRecord:
		return v, errUnrelated
	case s == nil:
		return v, nil
	}
	aligner := Aligner{Schema: s}
	values, err := aligner.align(*v.Record(), f)
	if err != nil || v.Record().Schema == s && (len(values) == 0 || &values[0] == &v.Record().Values[0]) {
		return v, err
	}
	return Nested(&Record{Schema: s, Values: values}), nil
}

// Choose returns the alternative of a type that suits a value best, and the value as that.
// It is for writers, and so takes the value to be [Formats.Typed].
func (f Formats) Choose(v Value, t *Type) (chosen *Type, out Value, err error) {
	f.Typed = true
	return f.choose(v, t)
}

// choose makes a number of text only if that would be written back the same: not of 007.
func (f Formats) choose(v Value, t *Type) (chosen *Type, out Value, err error) {
	if chosen, out = f.choosePlainly(v, t.Choices); chosen != nil {
		return chosen, out, nil
	}
	return f.chooseByFit(v, t.Alternatives())
}

func (f Formats) chooseByFit(v Value, choices []*Type) (chosen *Type, out Value, err error) {
	best := unfit
	for _, each := range choices {
		if best >= f.bestPossible(v, each) {
			continue
		}
		if v.kind >= KindRecord && each.Kind < KindUUID {
			continue // spares the making of an error
		}
		if converted, err := f.Convert(v, each); err == nil {
			if fit := f.fitOf(v, converted, each); fit > best {
				best, chosen, out = fit, each, converted
			}
		}
	}
	if chosen == nil {
		return nil, v, errUnrelated
	}
	return chosen, out, nil
}

// fit is how well a type suits a value. Among equals, the first wins.
type fit int

const (
	unfit fit = iota
	// altered rounds it, drops a part of it or forgets its spelling.
	altered
	asText
	faithful
	identical
)

func (f Formats) bestPossible(v Value, t *Type) fit {
	switch {
	case t.Kind == KindString:
		return asText
	case t.Kind == v.kind:
		return identical
	case f.Typed && v.kind == KindString && t.Kind <= KindDecimal:
		return altered
	}
	return faithful
}

func (f Formats) fitOf(v, converted Value, t *Type) fit {
	switch {
	case converted.IsNull() && !v.IsNull(), t.Kind == KindRecord && dropsFields(v, t.Schema):
		return altered
	case t.Kind == KindString || t.Kind == v.kind || f.bestPossible(v, t) == altered:
		return f.bestPossible(v, t)
	case t.Kind.IsNumber() && sameNumber(v, converted),
		t.Kind.IsTemporal() && v.kind.IsText() && f.Pattern(t.Kind) != nil && f.Text(converted) == v.Text(),
		t.Kind == KindBoolean,
		t.Kind.IsText() && v.kind.IsText() && converted.Text() == v.Text(),
		t.Kind > KindBytes:
		return faithful
	}
	return altered
}

func dropsFields(v Value, s *Schema) bool {
	if r := v.Record(); s != nil && r != nil && r.Schema != s {
		for i, value := range r.Values {
			if !value.IsNull() && s.Index(r.Schema.Fields[i].Name) < 0 {
				return true
			}
		}
	}
	return s != nil && slices.ContainsFunc(v.Map(), func(e Entry) bool { return s.Index(e.Key) < 0 })
}

func sameNumber(v, converted Value) bool {
	text := v.String()
	if digits := strings.TrimPrefix(text, "-"); !v.kind.IsNumber() && !v.kind.IsText() ||
		digits == "" || !allDigits(digits[:1]) || len(digits) > 1 && digits[0] == '0' && digits[1] != '.' {
		return false
	}
	if v.kind.IsText() && strings.ContainsAny(text, "eE") {
		return text == converted.String() // 12E3 is more often a code
	}
	before, err := ParseDecimal(text)
	after, _ := ParseDecimal(converted.String()) // what is no number is the empty text, and differs
	return err == nil && withoutEndingZeros(before.Text()) == withoutEndingZeros(after.Text())
}
