package record

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// Limits that every reader keeps.
const (
	MaxFields = 100_000
	// MaxDepth is how deep records, arrays and maps may nest.
	MaxDepth = 1000
	// MaxRecordBytes is the most input that one record may take.
	MaxRecordBytes = 256 << 20
)

// Field is a named place in a record.
type Field struct {
	Name     string
	Type     *Type
	Nullable bool
	// Default stands in for a value that is missing. It is itself missing if there is none.
	Default Value
	// Aliases are other names under which input may have the field.
	Aliases []string
}

// Identity is what a schema is known by. All of it is optional.
type Identity struct {
	Name, Namespace string
	// Avro is the text that the schema was read from.
	Avro string
	// SchemaID is its place in a registry.
	SchemaID
}

// Schema is the fields of a record. It is immutable, and safe for concurrent use.
type Schema struct {
	Identity
	Fields []Field

	self Type
	// index is made at the first look-up in a schema that is too wide to scan.
	index atomic.Pointer[map[string]int]
	// derived has schemas that differ from this by one field, so that records which are
	// edited alike share one.
	derived sync.Map
	family  atomic.Pointer[family]
	// latest is the last one that was made, which is quicker to check than the map.
	latest atomic.Pointer[derivation]
}

// NewSchema returns the schema of some fields, whose names must differ. It copies them.
func NewSchema(fields ...Field) *Schema {
	return Define(Identity{}, func(*Schema) []Field { return slices.Clone(fields) })
}

// Define returns a schema with an identity. Its fields may refer to the schema itself.
func Define(id Identity, fields func(self *Schema) []Field) *Schema {
	s := &Schema{Identity: id}
	s.self = Type{Kind: KindRecord, Schema: s}
	s.Fields = slices.Clip(fields(s)) // so that an append makes a copy
	return s
}

// Type returns the type of its records.
func (s *Schema) Type() *Type { return &s.self }

// widestScanned is the most fields that are quicker to scan than to hash.
const widestScanned = 8

// Index returns the place of the field with a name or an alias, or -1. A name wins over an alias.
func (s *Schema) Index(name string) int {
	if len(s.Fields) <= widestScanned {
		for i := range s.Fields {
			if s.Fields[i].Name == name {
				return i
			}
		}
		return slices.IndexFunc(s.Fields, func(f Field) bool { return slices.Contains(f.Aliases, name) })
	}
	index := s.index.Load()
	if index == nil {
		index = new(make(map[string]int, len(s.Fields)))
		for i, f := range slices.Backward(s.Fields) {
			for _, alias := range f.Aliases {
				(*index)[alias] = i
			}
		}
		for i, f := range s.Fields {
			(*index)[f.Name] = i
		}
		s.index.Store(index)
	}
	if i, found := (*index)[name]; found {
		return i
	}
	return -1
}

// Find is Index for a field of another schema, which may be here under one of its own aliases.
func (s *Schema) Find(name string, aliases []string) int {
	at := s.Index(name)
	for i := 0; at < 0 && i < len(aliases); i++ {
		at = s.Index(aliases[i])
	}
	return at
}

// Equal reports whether two schemas have the same fields in the same order.
func (s *Schema) Equal(other *Schema) bool { return s.equal(other, nil) }

func (s *Schema) equal(other *Schema, open comparing) bool {
	if s == other || s == nil || other == nil {
		return s == other
	}
	pair := [2]*Schema{s, other}
	if slices.Contains(open, pair) {
		return true
	}
	open = append(open, pair)
	return slices.EqualFunc(s.Fields, other.Fields, func(a, b Field) bool {
		return a.Name == b.Name && a.Nullable == b.Nullable && slices.Equal(a.Aliases, b.Aliases) &&
			a.Default.Equal(b.Default) && a.Type.equal(b.Type, open)
	})
}

// UniqueNames makes the names of a header differ, in place: qty, item, qty gives qty, item, qty_1.
func UniqueNames(names []string) {
	repeats := len(names) > 4*widestScanned
	for i := 0; !repeats && i < len(names); i++ {
		repeats = slices.Contains(names[:i], names[i])
	}
	if !repeats {
		return
	}
	taken, seen, next := map[string]bool{}, map[string]bool{}, map[string]int{}
	for _, name := range names {
		taken[name] = true
	}
	for i, name := range names {
		for seen[name] && taken[names[i]] {
			next[name]++
			names[i] = fmt.Sprintf("%s_%d", name, next[name])
		}
		taken[names[i]], seen[name] = true, true
	}
}
