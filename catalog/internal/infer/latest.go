package infer

import (
	"slices"
	"strings"
	"sync/atomic"

	"runnel.example/runnel/record"
)

// Latest is the last schema that a reader made from a file. Files that are alike share it, and so
// also what writers and queries have prepared for it. It is safe for concurrent use.
type Latest struct{ schema atomic.Pointer[record.Schema] }

// Of returns the schema of some fields, which have only a name and a type and are nullable. It keeps none of their memory.
func (l *Latest) Of(fields []record.Field) *record.Schema {
	alike := func(a, b record.Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }
	if s := l.schema.Load(); s != nil && slices.EqualFunc(s.Fields, fields, alike) {
		return s
	}
	own := slices.Clone(fields)
	for i := range own {
		own[i].Name = strings.Clone(own[i].Name)
	}
	s := record.Define(record.Identity{}, func(*record.Schema) []record.Field { return own })
	l.schema.Store(s)
	return s
}
