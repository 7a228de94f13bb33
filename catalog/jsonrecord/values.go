package jsonrecord

import (
	"math"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/internal/infer"
	"runnel.example/runnel/record"
)

// value reads a value as one of a type. With no type, it has the kind that JSON gives it.
func (d *decoder) value(start, depth int, t *record.Type) (v record.Value, end int) {
	switch d.at(start) {
	case '"':
		var text string
		if text, end = d.string(start); t == nil || t.Kind == record.KindString || end == failed {
			return record.String(text), end
		}
		if v = record.String(text); t.Kind == record.KindChoice && only(t, record.KindString) != nil {
			return d.chooseText(v, t), end
		}
	case '{':
		return d.object(start, depth, t)
	case '[':
		if as := only(t, record.KindArray); as != nil {
			return d.array(start, depth, as.Elem)
		}
		v, end = d.array(start, depth, nil)
	case 't':
		v, end = record.Bool(true), d.word(start, "true")
	case 'f':
		v, end = record.Bool(false), d.word(start, "false")
	case 'n':
		d.reshaped = start // NiFi copies no record that has a null, and so writes its absent fields too
		return record.Null(), d.word(start, "null")
	default:
		v, end = d.numeric(start, t)
	}
	if t == nil || v.Kind() == t.Kind && t.Kind < record.KindUUID {
		return v, end
	}
	return d.convert(v, start, end, t)
}

// only returns the type itself, or its one alternative, that is of a kind. Otherwise it returns nil.
func only(t *record.Type, k record.Kind) (found *record.Type) {
	if t == nil || t.Kind == k {
		return t
	}
	for _, each := range t.Choices {
		if each.Kind == k {
			if found != nil {
				return nil
			}
			found = each
		}
	}
	return found
}

// chooseText keeps "7" a string even if the choice has numbers. Only dates have no other spelling in JSON.
func (d *decoder) chooseText(v record.Value, choice *record.Type) record.Value {
	for _, each := range choice.Choices {
		if each.Kind.IsTemporal() {
			if moment, ok := d.fit.Formats.Recognize(v.Text()); ok && moment.Kind() == each.Kind {
				return moment
			}
		}
	}
	return v
}

func (d *decoder) object(start, depth int, t *record.Type) (record.Value, int) {
	asRecord, asMap := only(t, record.KindRecord), only(t, record.KindMap)
	switch {
	case asRecord != nil && asRecord.Schema != nil && asMap == nil:
		r, end := d.record(start, depth, asRecord.Schema, nil)
		return d.arena.Nest(r), end
	case asMap != nil && asRecord == nil:
		return d.entries(start, depth, asMap.Elem)
	}
	v, end := d.entries(start, depth, nil)
	v, _ = d.fit.Formats.Convert(v, record.KindRecord.Type()) // any map is a record
	return d.convert(v, start, end, t)
}

// convert makes a value, which lies between two offsets, one of a type.
func (d *decoder) convert(raw record.Value, start, end int, t *record.Type) (record.Value, int) {
	from := raw.Kind()
	switch {
	case end == failed || t == nil || from < record.KindRecord && t.Kind == record.KindChoice && only(t, from) != nil:
		return raw, end
	case from >= record.KindRecord && t.Kind == record.KindString && !d.fit.Options.Uncoerced && strings.Contains(d.text[start:end], "{"):
		if d.reshaped = start; d.doc.ParseString(d.text[start:end]) == nil {
			return record.String(d.doc.Root().String()), end
		}
	}
	v, err := d.fit.Value(raw, t)
	if err != nil {
		return v, d.fail(start, err)
	}
	to := v.Kind()
	if alike := from == to && to < record.KindRecord || from.IsNumber() && to.IsNumber() || from.IsText() && to.IsText() ||
		to.IsTemporal() || from == record.KindArray && to == record.KindBytes; !alike {
		d.reshaped = max(d.reshaped, start)
	}
	return v, end
}

// numeric reads a number, straight into its type where that is simple.
func (d *decoder) numeric(start int, t *record.Type) (record.Value, int) {
	var n number
	end := d.number(start, &n)
	if end == failed {
		return record.Value{}, failed
	}
	want := record.KindMissing
	if t != nil && !d.fit.Options.Uncoerced {
		want = t.Kind
	}
	if v := n.value(want); v.Kind() != record.KindMissing {
		return v, end
	}
	v, err := exactNumber(d.text[start:end], want)
	if err != nil {
		return v, d.fail(start, err)
	}
	if want == record.KindString {
		d.reshaped = start
	}
	return v, end
}

// value returns the number as a kind, or as its own if that is a whole one. It is missing where
// more than one exact division would be needed.
func (n *number) value(want record.Kind) record.Value {
	const exactInFloat, floatPowers, exactInDouble = 1 << 24, 10, 1e15
	whole, sign := int64(n.digits), 1.0
	if n.negative {
		whole, sign = -whole, -1
	}
	switch {
	case n.complex || want == record.KindString:
	case want == record.KindFloat && n.digits <= exactInFloat && n.scale <= floatPowers:
		return record.Float(float32(sign) * float32(n.digits) / float32(math.Pow10(n.scale)))
	case n.digits < exactInDouble && (want == record.KindDouble || n.scale > 0 && (want == record.KindMissing || want == record.KindChoice)):
		return record.Double(sign * float64(n.digits) / math.Pow10(n.scale))
	case n.scale > 0:
	case want == record.KindLong || int64(int32(whole)) != whole:
		return record.Long(whole)
	default:
		return record.Int(int32(whole))
	}
	return record.Value{}
}

// exactNumber returns a value that loses nothing on its way to a kind.
func exactNumber(literal string, want record.Kind) (record.Value, error) {
	switch {
	case want == record.KindString:
		return record.String(literal), nil
	case want == record.KindDouble:
		if x, err := strconv.ParseFloat(literal, 64); err == nil {
			return record.Double(x), nil
		}
	case want == record.KindFloat:
		if x, err := strconv.ParseFloat(literal, 32); err == nil {
			return record.Float(float32(x)), nil
		}
	case !want.IsNumber():
		return infer.Number(literal)
	}
	return record.ParseDecimal(literal)
}
