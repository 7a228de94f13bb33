package jsonrecord

import (
	"slices"

	"runnel.example/runnel/expression/jsontext"
	"runnel.example/runnel/record"
)

// layout is how records of one schema are written in another, or in the same.
type layout struct {
	from, to *record.Schema
	columns  []column
	// copies says that a record's source may stand for it.
	copies bool
}

type column struct {
	// key is a comma, the name in quotes and a colon. It is empty if the name is not UTF-8.
	key string
	// source is where the records have the field, or -1.
	source int
	field  *record.Field
}

// maxColumns bounds what the layouts hold, since each input may bring schemas of its own.
const maxColumns = 1 << 10

func (e *encoder) layoutOf(from, to *record.Schema) *layout {
	pair := [2]*record.Schema{from, to}
	if l := e.layouts[pair]; l != nil {
		return l
	}
	if e.columns += len(to.Fields) + 1; e.columns > maxColumns && len(e.layouts) > 64 {
		clear(e.layouts)
		e.columns = 0
	}
	l := &layout{from: from, to: to, columns: make([]column, len(to.Fields))}
	l.copies = e.copies && from.Equal(to) && !e.formatsAny(to.Type(), nil)
	keys := jsontext.Printer{EscapePairs: true}
	for i := range to.Fields {
		c := &l.columns[i]
		if c.field, c.source = &to.Fields[i], i; from != to {
			c.source = from.Find(c.field.Name, c.field.Aliases)
		}
		if keys.Out = keys.Out[:0]; keys.Name(c.field.Name, false) {
			c.key = string(keys.Out)
		}
	}
	e.layouts[pair] = l
	return l
}

// formatsAny reports whether a type has a date or a time for which the writer has a pattern.
func (e *encoder) formatsAny(t *record.Type, seen map[*record.Schema]bool) bool {
	if f := e.formats; t == nil || seen[t.Schema] || f.Date == nil && f.Time == nil && f.Timestamp == nil {
		return false
	}
	if t.Schema != nil {
		if seen == nil {
			seen = map[*record.Schema]bool{}
		}
		seen[t.Schema] = true
		return slices.ContainsFunc(t.Schema.Fields, func(f record.Field) bool { return e.formatsAny(f.Type, seen) })
	}
	return e.formats.Pattern(t.Kind) != nil || e.formatsAny(t.Elem, seen) ||
		slices.ContainsFunc(t.Choices, func(each *record.Type) bool { return e.formatsAny(each, seen) })
}
