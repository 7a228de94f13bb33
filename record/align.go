package record

import (
	"errors"
	"slices"
)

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
// They are taken to be [Formats.Typed].
func (a *Aligner) Align(r Record) ([]Value, error) {
	f := a.Formats
	f.Typed = true
	return a.align(r, f)
}

// Place is Align with no conversion.
func (a *Aligner) Place(r Record) []Value {
	values := a.gather(r)
	for i := range values {
		if values[i].kind == KindMissing {
			values[i] = a.Schema.Fields[i].Default
		}
	}
	return values
}

func (a *Aligner) align(r Record, f Formats) ([]Value, error) {
	fields := a.Schema.Fields
	out, shared := r.Values, r.Schema == a.Schema
	if !shared {
		out = a.gather(r)
	}
	for i := range fields {
		v, field := out[i], &fields[i]
		if v.kind == field.Type.Kind && v.kind < KindRecord && v.kind != KindEnum || v.kind == KindNull {
			continue
		}
		if v.kind == KindMissing {
			v = field.Default
		}
		v, err := f.Convert(v, field.Type)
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
		a.from, a.sources = r.Schema, slices.Grow(a.sources[:0], len(a.Schema.Fields))
		a.values = slices.Grow(a.values[:0], len(a.Schema.Fields))
		for place, field := range a.Schema.Fields {
			at := place
			if at >= len(r.Schema.Fields) || r.Schema.Fields[at].Name != field.Name {
				at = r.Schema.Find(field.Name, field.Aliases)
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
