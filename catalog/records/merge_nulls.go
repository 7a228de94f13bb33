package records

import (
	"cmp"
	"slices"

	"runnel.example/runnel/record"
)

// Inference calls a field a string if it has only nulls, as it often has in a small fragment.
// That must not turn the numbers of the other fragments into a choice of number and string, so
// such a field has no type until its set is complete.

func isInferred(s *record.Schema) bool { return s.Name == "" && s.Avro == "" }

// valuedFields says, by place, which fields have had a value.
type valuedFields []bool

func (v *valuedFields) note(batch []record.Record) {
	for _, r := range batch {
		if more := len(r.Values) - len(*v); more > 0 {
			*v = append(*v, make([]bool, more)...)
		}
		for i := range r.Values {
			(*v)[i] = (*v)[i] || !r.Values[i].IsNull()
		}
	}
}

// untypeOthers takes the type from the strings that have had no value.
func (v valuedFields) untypeOthers(s *record.Schema) *record.Schema {
	if len(v) == len(s.Fields) && !slices.Contains(v, false) {
		return s
	}
	fields := slices.Clone(s.Fields)
	for i, f := range fields {
		if f.Type.Kind == record.KindString && (i >= len(v) || !v[i]) {
			fields[i].Type = nil
		}
	}
	return record.NewSchema(fields...)
}

// typed makes strings of the fields that no fragment gave a type.
func typed(s *record.Schema) *record.Schema {
	if !slices.ContainsFunc(s.Fields, func(f record.Field) bool { return f.Type == nil }) {
		return s
	}
	fields := slices.Clone(s.Fields)
	for i, f := range fields {
		fields[i].Type = cmp.Or(f.Type, record.KindString.Type())
	}
	return record.NewSchema(fields...)
}
