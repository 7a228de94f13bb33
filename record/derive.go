package record

import (
	"slices"
	"strings"
	"sync/atomic"
)

// edit replaces the field at a place, which may be just past the end. With no type, it removes it.
type edit struct {
	at   int
	name string
	typ  *Type
}

type derivation struct {
	edit
	result *Schema
}

// family counts the fields of the schemas that are kept as derived from one, in any number of steps.
type family struct {
	root   *Schema
	fields atomic.Int64
}

// disband has the root start afresh. Otherwise one odd input would leave a registry's schema
// with no room for good, and every later record would get a schema of its own.
func (f *family) disband() {
	if f.root.family.CompareAndSwap(f, nil) {
		f.root.latest.Store(nil)
		f.root.derived.Clear()
	}
}

// maxKeptFields bounds what a family of derived schemas holds, whatever names the data brings.
const maxKeptFields = 200_000

// With returns the schema with one more field, which is nullable.
func (s *Schema) With(name string, t *Type) *Schema { return s.derive(edit{len(s.Fields), name, t}) }

// Without returns the schema with one field less.
func (s *Schema) Without(i int) *Schema { return s.derive(edit{at: i}) }

// Replacing returns the schema with another name or type for one field.
func (s *Schema) Replacing(i int, name string, t *Type) *Schema { return s.derive(edit{i, name, t}) }

func (s *Schema) derive(e edit) *Schema {
	// A type such as an array of records is made anew for each value, so its address says too little.
	if d := s.latest.Load(); d != nil && d.at == e.at && d.name == e.name && d.typ.interchangeable(e.typ) {
		return d.result
	}
	if known, ok := s.derived.Load(e); ok {
		return known.(*Schema)
	}
	e.name = strings.Clone(e.name)
	fields := slices.Clone(s.Fields)
	switch {
	case e.typ == nil:
		fields = slices.Delete(fields, e.at, e.at+1)
	case e.at == len(fields):
		fields = append(fields, Field{Name: e.name, Type: e.typ, Nullable: true})
	default:
		fields[e.at].Name, fields[e.at].Type = e.name, e.typ
	}
	// It is no longer what its text or its registry says.
	next := Define(Identity{Name: s.Name, Namespace: s.Namespace}, func(*Schema) []Field { return fields })
	kin := s.family.Load()
	for ; kin == nil; kin = s.family.Load() {
		s.family.CompareAndSwap(nil, &family{root: s})
	}
	if next.family.Store(kin); kin.fields.Add(int64(len(fields))+1) > maxKeptFields {
		kin.disband()
		return next
	}
	known, _ := s.derived.LoadOrStore(e, next)
	s.latest.Store(&derivation{e, known.(*Schema)})
	return known.(*Schema)
}

// interchangeable is a quick [Type.Equal], to which records are equal only if they share a schema.
func (t *Type) interchangeable(other *Type) bool {
	return t == other || t != nil && other != nil && t.Kind == other.Kind && t.Precision == other.Precision && t.Scale == other.Scale &&
		t.Unit == other.Unit && t.NullElems == other.NullElems && t.Schema == other.Schema && t.Elem.interchangeable(other.Elem) &&
		slices.Equal(t.Symbols, other.Symbols) && slices.EqualFunc(t.Choices, other.Choices, (*Type).interchangeable)
}
