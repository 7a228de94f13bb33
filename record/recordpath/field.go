package recordpath

import (
	"strconv"

	"runnel.example/runnel/record"
)

// Field is a value that a path has selected, and where it is. It is valid until its
// [Evaluator] is reset.
type Field struct {
	// Value is missing for a field that the record lacks.
	Value record.Value
	// Name is the field's. An element or an entry has that of its array or map, a function's
	// result that of its first argument or of the function, and a literal has none.
	Name string
	// Type is what the schema declares, and nil for what it does not.
	Type *record.Type

	parent *Field
	// index is the position in the parent when the field was selected, or -1.
	index int
	key   string
	place place
	// found marks what a wildcard or // came upon, and descended what // went through.
	found, descended bool
}

// place is how a field hangs on its parent.
type place uint8

const (
	nowhere place = iota
	atRoot
	inRecord
	inArray
	inMap
)

// Parent returns the record, array or map that holds the field, or nil.
func (f *Field) Parent() *Field { return f.parent }

// IsRoot reports whether the field is the whole record.
func (f *Field) IsRoot() bool { return f.place == atRoot }

// Location returns the way to the field from the root, such as "address/lines[2]".
func (f *Field) Location() string {
	switch {
	case f.parent == nil || f.parent.place == atRoot:
		return f.Name
	case f.place == inArray:
		return f.parent.Location() + "[" + strconv.Itoa(f.index) + "]"
	case f.place == inMap:
		return f.parent.Location() + "['" + f.key + "']"
	}
	return f.parent.Location() + "/" + f.Name
}

// Fault says that an error lies in the field.
func (f *Field) Fault(err error) error {
	if f.parent == nil {
		return err
	}
	return &record.FieldError{Path: f.Location(), Err: err}
}

// alternative returns the type of a kind that t allows, or nil.
func alternative(t *record.Type, k record.Kind) *record.Type {
	if t == nil || t.Kind == k {
		return t
	}
	for _, each := range t.Choices {
		if each.Kind == k {
			return each
		}
	}
	return nil
}

// elemOf returns the type that t declares for the members of an array or a map, or nil.
func elemOf(t *record.Type, k record.Kind) *record.Type {
	if t = alternative(t, k); t != nil {
		return t.Elem
	}
	return nil
}

// schema returns the schema of the field's record, or the declared one if the field is null.
func (f *Field) schema() *record.Schema {
	if r := f.Value.Record(); r != nil {
		return r.Schema
	}
	if t := alternative(f.Type, record.KindRecord); t != nil && f.Value.IsNull() {
		return t.Schema
	}
	return nil
}
