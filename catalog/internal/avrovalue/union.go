package avrovalue

import (
	"fmt"
	"slices"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// Branch picks the branch of a union for a value, and may convert the value to it.
func (f *Fitter) Branch(n *avroschema.Node, v record.Value) (int, record.Value, error) {
	null, last := -1, -1
	for i, b := range n.Branches {
		if b.Kind == avroschema.Null {
			null = i
		} else if last = i; v.Kind() == b.Type.Kind && belongs(v, b) {
			return i, v, nil
		}
	}
	var err error
	switch {
	case v.IsNull() || last < 0:
	case n.Type.Kind == record.KindChoice:
		last, v, err = f.choose(n, v)
	case v.Kind() != n.Type.Kind:
		v, err = convert(n.Branches[last], v)
	}
	switch {
	case err != nil:
		return 0, v, err
	case v.IsNull() && null >= 0: // blank text may have become null
		return null, v, nil
	case v.IsNull() || last < 0:
		return 0, v, nullFault(v)
	}
	return last, v, nil
}

// belongs reports whether a value that has a branch's kind is plainly of that branch.
// A union may have many records, enums and fixed types.
func belongs(v record.Value, b *avroschema.Node) bool {
	switch {
	case b.Kind == avroschema.Record:
		return v.Record().Schema.Name == b.Name && v.Record().Schema.Namespace == b.Namespace
	case b.Kind == avroschema.Enum:
		return slices.Contains(b.Symbols, v.Text())
	case v.Kind() == record.KindDecimal:
		precision, scale := v.Digits()
		return scale <= b.Type.Scale && precision-scale <= b.Type.Precision-b.Type.Scale
	case b.Kind == avroschema.Fixed && v.Kind() == record.KindBytes:
		return len(v.Text()) == b.Size
	}
	return true
}

func (f *Fitter) choose(n *avroschema.Node, v record.Value) (int, record.Value, error) {
	t := n.Type
	if r := v.Record(); r != nil {
		// Choosing by type alone would overlook required fields.
		var suited []*record.Type
		for _, b := range n.Branches {
			if b.Kind == avroschema.Record && f.suits(r, b) {
				suited = append(suited, b.Type)
			}
		}
		if len(suited) == 1 {
			return branchOf(n, suited[0]), v, nil
		} else if suited != nil {
			t = &record.Type{Kind: record.KindChoice, Choices: suited}
		}
	}
	formats := record.Formats{}
	if v.Kind().IsText() {
		formats = textFormats
	}
	chosen, converted, err := formats.Choose(v, t)
	switch {
	case err != nil:
		return 0, v, fmt.Errorf("the %s %.100s cannot be written as %s", v.Kind(), v, t)
	case v.Kind() >= record.KindRecord && chosen.Kind >= record.KindRecord:
		converted = v
	}
	return branchOf(n, chosen), converted, nil
}

func branchOf(n *avroschema.Node, t *record.Type) int {
	return slices.IndexFunc(n.Branches, func(b *avroschema.Node) bool { return b.Type == t && b.Kind != avroschema.Null })
}

// suits reports whether an Avro record has a place for each value of a record, and needs no other.
func (f *Fitter) suits(r *record.Record, n *avroschema.Node) bool {
	unplaced := 0
	for _, v := range r.Values {
		if !v.IsNull() {
			unplaced++
		}
	}
	for i, at := range f.Sources(n, r.Schema) {
		if field := &n.Type.Schema.Fields[i]; at >= 0 && !r.Values[at].IsNull() {
			unplaced--
		} else if !field.Nullable && field.Default.IsNull() {
			return false
		}
	}
	return unplaced <= 0
}
