package record

import (
	"cmp"
	"slices"
	"time"
)

// TypeOf returns the narrowest type of a value's own kind. Null, of which nothing is known, is a string.
func TypeOf(v Value) *Type { return cmp.Or(typeOf(v), KindString.Type()) }

var finerTypes = map[Kind][2]*Type{
	KindTimestamp: {{Kind: KindTimestamp, Unit: time.Microsecond}, {Kind: KindTimestamp, Unit: time.Nanosecond}},
	KindTime:      {{Kind: KindTime, Unit: time.Microsecond}, {Kind: KindTime, Unit: time.Nanosecond}},
}

func typeOf(v Value) *Type {
	var elem *Type
	var nulls bool
	switch v.kind {
	case KindMissing, KindNull:
		return nil
	case KindEnum:
		return KindString.Type()
	case KindDecimal:
		return DecimalOf(v.Digits())
	case KindTimestamp, KindTime:
		if nanos := cmp.Or(int64(v.nanos), v.Int()); nanos%1e3 != 0 {
			return finerTypes[v.kind][1]
		} else if nanos%1e6 != 0 {
			return finerTypes[v.kind][0]
		}
	case KindRecord:
		return v.Record().Schema.Type()
	case KindArray:
		for _, element := range v.Array() {
			elem, nulls = Merge(elem, typeOf(element)), nulls || element.IsNull()
		}
		return ArrayOf(elem).WithNullElems(nulls)
	case KindMap:
		for _, e := range v.Map() {
			elem, nulls = Merge(elem, typeOf(e.Value)), nulls || e.Value.IsNull()
		}
		return MapOf(elem).WithNullElems(nulls)
	}
	return v.kind.Type()
}

// Merge returns a type that holds the values of two others exactly. Either may be nil. It
// returns a itself if that will do.
func Merge(a, b *Type) *Type { return merger{}.types(a, b) }

// MergeSchemas returns a schema with the fields of two others. It returns a itself if that will do.
func MergeSchemas(a, b *Schema) *Schema { return merger{}.schemas(a, b) }

type merger struct{ open comparing }

func (m merger) types(a, b *Type) *Type {
	if a == b || a == nil || b == nil {
		return cmp.Or(a, b)
	}
	if one := m.widen(a, b); one != nil {
		return one
	}
	choices := slices.Clone(a.Alternatives())
next:
	for _, added := range b.Alternatives() {
		// Several numeric types may do. One that need not be widened comes first.
		if added.Kind.IsNumber() && slices.ContainsFunc(choices, func(choice *Type) bool { return m.widen(choice, added) == choice }) {
			continue
		}
		for i, choice := range choices {
			if one := m.widen(choice, added); one != nil {
				choices[i] = one
				continue next
			}
		}
		choices = append(choices, added)
	}
	if slices.Equal(choices, a.Choices) {
		return a
	}
	slices.SortStableFunc(choices, func(x, y *Type) int { return cmp.Compare(x.Kind, y.Kind) })
	return ChoiceOf(choices...)
}

// widen returns one type that is no choice, or nil.
func (m merger) widen(a, b *Type) *Type {
	switch {
	case a.Kind.IsNumber() && b.Kind.IsNumber():
		return widenNumbers(a, b)
	case a.Kind.IsText() && b.Kind.IsText() && !a.Equal(b):
		return KindString.Type()
	case a.Kind != b.Kind || a.Kind == KindChoice:
		return nil
	case a.Kind == KindRecord:
		if a.Schema == nil || b.Schema == nil {
			return KindRecord.Type()
		}
		return m.schemas(a.Schema, b.Schema).Type()
	case cmp.Or(b.Unit, time.Millisecond) < cmp.Or(a.Unit, time.Millisecond):
		return b
	}
	if elem := m.types(a.Elem, b.Elem); elem != a.Elem {
		return &Type{Kind: a.Kind, Elem: elem, NullElems: a.NullElems || b.NullElems}
	}
	return a.WithNullElems(b.NullElems)
}

var integerDigits = map[Kind]int{KindByte: 3, KindShort: 5, KindInt: 10, KindLong: 19}

func widenNumbers(a, b *Type) *Type {
	narrow, wide := a, b
	if a.Kind >= b.Kind {
		narrow, wide = b, a
	}
	switch {
	case wide.Kind == KindDecimal && (narrow.Kind == KindDecimal || narrow.Kind.IsInteger()):
		scale := max(narrow.Scale, wide.Scale)
		precision := scale + max(cmp.Or(integerDigits[narrow.Kind], narrow.Precision-narrow.Scale), wide.Precision-wide.Scale)
		if precision == wide.Precision && scale == wide.Scale {
			return wide
		}
		return DecimalOf(precision, scale)
	case narrow.Kind == wide.Kind || wide.Kind <= KindBigInt, narrow.Kind <= KindShort:
		return wide
	case wide.Kind != KindDecimal && (narrow.Kind == KindInt || narrow.Kind == KindFloat):
		return KindDouble.Type()
	}
	return nil // no floating-point type holds every long, and no decimal every double
}

func (m merger) schemas(a, b *Schema) *Schema {
	pair := [2]*Schema{a, b}
	if a == b || slices.Contains(m.open, pair) {
		return a
	}
	m.open = append(m.open, pair)
	fields, changed := slices.Clone(a.Fields), false
	shared := make([]bool, len(fields))
	for _, added := range b.Fields {
		i := a.Index(added.Name)
		if i < 0 {
			added.Nullable = true
			fields, changed = append(fields, added), true
			continue
		}
		was := fields[i]
		fields[i].Type, fields[i].Nullable = m.types(was.Type, added.Type), was.Nullable || added.Nullable
		shared[i], changed = true, changed || fields[i].Type != was.Type || fields[i].Nullable != was.Nullable
	}
	for i, inBoth := range shared {
		if !inBoth && !fields[i].Nullable {
			fields[i].Nullable, changed = true, true
		}
	}
	if !changed {
		return a
	}
	return Define(Identity{Name: a.Name, Namespace: a.Namespace}, func(*Schema) []Field { return fields })
}
