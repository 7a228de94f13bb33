package record

import "errors"

// ErrRequired is for a field that is not nullable and has no value.
var ErrRequired = errors.New("it has no value, and the schema requires one")

// Aligner fits records of any schema to one: it finds fields by name or alias, fills in
// defaults and converts values. Whether null is allowed is left to the caller.
type Aligner struct {
	Schema  *Schema
	Formats Formats

	// from is the schema of the last record, and sources where it has each field, or -1.
	from    *Schema
	sources []int
	values  []Value
}

// Align returns a record's values for the aligner's schema. They are valid until the next
// call, must not be changed, and are the record's own if it fits as it is.
func (a *Aligner) Align(r Record) ([]Value, error) {
	fields := a.Schema.Fields
	out, shared := r.Values, r.Schema == a.Schema
	if !shared {
		out = a.gather(r)
	}
	for i := range fields {
		v, field := out[i], &fields[i]
		if v.kind == field.Type.Kind && v.kind < KindRecord && v.kind != KindEnum {
			continue
		}
		if v.kind == KindMissing {
			v = field.Default
		}
		v, err := a.Formats.Convert(v, field.Type)
		if err != nil {
			return nil, InField(field.Name, err)
		}
		if same(v, out[i]) {
			continue
		}
		if shared {
			a.values = append(a.values[:0], out...)
			out, shared = a.values, false
		}
		out[i] = v
	}
	return out, nil
}

func (a *Aligner) gather(r Record) []Value {
	if a.from != r.Schema {
		a.from, a.sources = r.Schema, a.sources[:0]
		for _, field := range a.Schema.Fields {
			at := r.Schema.Index(field.Name)
			for i := 0; at < 0 && i < len(field.Aliases); i++ {
				at = r.Schema.Index(field.Aliases[i])
			}
			a.sources = append(a.sources, at)
		}
	}
	a.values = a.values[:0]
	for _, at := range a.sources {
		var v Value
		if at >= 0 {
			v = r.Values[at]
		}
		a.values = append(a.values, v)
	}
	return a.values
}
