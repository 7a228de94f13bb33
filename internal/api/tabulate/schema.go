package tabulate

import (
	"slices"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/record"
)

// The limits of a schema's listing.
const (
	maxFields  = 5000
	maxSymbols = 100
	maxDefault = 200
)

// Schema lists the fields of a schema. One that holds itself is listed once on each path.
func Schema(s *record.Schema) wire.RecordSchema {
	l := listing{RecordSchema: wire.RecordSchema{Name: s.Name, Fields: []wire.RecordField{}}}
	if s.Name != "" && s.Namespace != "" {
		l.Name = s.Namespace + "." + s.Name
	}
	l.addWithin(s.Type())
	return l.RecordSchema
}

type listing struct {
	wire.RecordSchema
	// open is the schemas whose fields are being listed.
	open []*record.Schema
}

func (l *listing) addWithin(t *record.Type) {
	if t == nil {
		return
	}
	l.addWithin(t.Elem)
	for _, choice := range t.Choices {
		l.addWithin(choice)
	}
	if t.Schema == nil || slices.ContainsFunc(l.open, sameAs(t.Schema)) {
		return
	}
	depth := len(l.open)
	l.open = append(l.open, t.Schema)
	for _, f := range t.Schema.Fields {
		if l.Truncated = len(l.Fields) == maxFields; l.Truncated {
			break
		}
		field := wire.RecordField{Name: f.Name, Depth: depth, Type: f.Type.String(), Nullable: f.Nullable, Symbols: f.Type.Symbols[:min(len(f.Type.Symbols), maxSymbols)]}
		if !f.Default.IsNull() {
			field.Default = new(Value(f.Default, maxDefault).Text)
		}
		l.Fields = append(l.Fields, field)
		l.addWithin(f.Type)
	}
	l.open = l.open[:depth]
}

// sameAs also knows a page's schema, which is a copy, by its name.
func sameAs(s *record.Schema) func(*record.Schema) bool {
	return func(other *record.Schema) bool {
		return s == other || s.Name != "" && s.Name == other.Name && s.Namespace == other.Namespace && s.Equal(other)
	}
}
