package recordio

import (
	"strconv"

	"runnel.example/runnel/record"
)

// Fit makes what a reader has parsed fit its schema, as far as the caller's options ask.
// A format whose values are all text, such as CSV, clears Options.Uncoerced.
type Fit struct {
	Formats record.Formats
	Options record.ReadOptions
}

// Field returns the value of a field, given what the input has for it, which may be missing.
// The default stands in for a missing value, and for null where that is not allowed. An error
// names the field. An array or a map is changed in place.
func (f *Fit) Field(raw record.Value, field *record.Field) (record.Value, error) {
	if k := raw.Kind(); k == field.Type.Kind && k < record.KindRecord && k != record.KindEnum {
		return raw, nil
	}
	v, err := f.Value(raw, field.Type)
	switch {
	case err != nil:
		return v, record.InField(field.Name, err)
	case !v.IsNull() || v.Kind() == record.KindNull && field.Nullable:
	case field.Default.Kind() >= record.KindRecord: // the caller may edit what it is given
		return field.Default.Clone(), nil
	case !field.Default.IsNull():
		return field.Default, nil
	case !field.Nullable && !f.Options.KeepUnfit:
		return v, record.InField(field.Name, record.ErrRequired)
	}
	return v, nil
}

// Value is Field for what has only a type, such as an array's element.
func (f *Fit) Value(raw record.Value, t *record.Type) (record.Value, error) {
	if raw.IsNull() || t == nil {
		return raw, nil
	}
	v, err := f.convert(raw, t)
	if err != nil && f.Options.KeepUnfit {
		return raw, nil
	}
	return v, err
}

func (f *Fit) convert(raw record.Value, t *record.Type) (v record.Value, err error) {
	switch k := raw.Kind(); {
	case k >= record.KindRecord && t.Kind == record.KindChoice:
		if chosen, _, err := f.Formats.Choose(raw, t); err == nil {
			return f.convert(raw, chosen)
		}
	case k == record.KindArray && t.Kind == record.KindArray:
		for i, element := range raw.Array() {
			if raw.Array()[i], err = f.Value(element, t.Elem); err != nil {
				return raw, record.InField("["+strconv.Itoa(i)+"]", err)
			}
		}
		return raw, nil
	case (k == record.KindMap || k == record.KindRecord) && t.Kind == record.KindMap:
		if raw, err = f.Formats.Convert(raw, record.KindMap.Type()); err != nil {
			return raw, err
		}
		for i, e := range raw.Map() {
			if raw.Map()[i].Value, err = f.Value(e.Value, t.Elem); err != nil {
				return raw, record.InField(e.Key, err)
			}
		}
		return raw, nil
	case (k == record.KindMap || k == record.KindRecord) && t.Kind == record.KindRecord && t.Schema != nil:
		if raw, err = f.Formats.Convert(raw, record.KindRecord.Type()); err != nil {
			return raw, err
		}
		nested, err := f.record(*raw.Record(), record.New(t.Schema), nil)
		return record.Nested(&nested), err
	case f.Options.Uncoerced && !t.Kind.IsTemporal(): // a format that has kinds may still have none for dates
		return raw, nil
	}
	return f.Formats.Convert(raw, t)
}

// Record returns a record of a schema, made in an arena from one of any other. Fields are found
// by name or alias. A reader that knows where its fields belong is quicker with Field.
func (f *Fit) Record(raw record.Record, s *record.Schema, arena *record.Arena) (record.Record, error) {
	return f.record(raw, arena.Record(s), f.Options.Only)
}

func (f *Fit) record(raw, out record.Record, only func(string) bool) (_ record.Record, err error) {
	s := out.Schema
	for i, v := range raw.Values {
		name, at := raw.Schema.Fields[i].Name, i
		if i >= len(s.Fields) || s.Fields[i].Name != name {
			at = s.Index(name)
		}
		switch {
		case v.Kind() == record.KindMissing:
		case at < 0 && f.Options.KeepUnknown:
			out.Set(name, v)
		case at >= 0 && (s.Fields[at].Name == name || out.Values[at].Kind() == record.KindMissing):
			out.Values[at] = v
		}
	}
	for i := range s.Fields {
		if only != nil && !only(s.Fields[i].Name) {
			out.Values[i] = record.Value{}
		} else if out.Values[i], err = f.Field(out.Values[i], &s.Fields[i]); err != nil {
			return out, err
		}
	}
	return out, nil
}
