package record

import "slices"

// Record has one value for each field of its schema. Records of one reader may have
// different schemas, as when the input has fields that were not declared.
type Record struct {
	Schema *Schema
	Values []Value

	source *Source
}

// New returns a record whose values are all missing.
func New(s *Schema) Record { return Record{Schema: s, Values: make([]Value, len(s.Fields))} }

// Get returns the value of a field, which is missing if there is no such field.
func (r Record) Get(name string) Value {
	if i := r.Schema.Index(name); i >= 0 {
		return r.Values[i]
	}
	return Value{}
}

// Set sets a field, and adds it if it is new. It leaves the type of an existing one alone.
func (r *Record) Set(name string, v Value) {
	if i := r.Schema.Index(name); i >= 0 {
		r.Values[i] = v
		return
	}
	r.Schema, r.Values = r.Schema.With(name, TypeOf(v)), append(slices.Clip(r.Values), v)
}

// Remove takes a field out of the record and its schema.
func (r *Record) Remove(i int) {
	r.Schema, r.Values = r.Schema.Without(i), slices.Delete(r.Values, i, i+1)
}

// Equal reports whether two records have the same names and values in the same order.
func (r Record) Equal(other Record) bool {
	sameNames := r.Schema == other.Schema || slices.EqualFunc(r.Schema.Fields, other.Schema.Fields, func(a, b Field) bool { return a.Name == b.Name })
	return sameNames && slices.EqualFunc(r.Values, other.Values, Value.Equal)
}

// Clone returns a copy that shares only its schema with the record.
func (r Record) Clone() Record { return Record{Schema: r.Schema, Values: cloneValues(r.Values)} }
