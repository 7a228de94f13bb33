package csv

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"runnel.example/runnel/record"
)

// column says where a field's value is.
type column struct {
	field *record.Field
	// place is that of the value in a record, and cell that in a row, or else absent.
	place, cell int
	// text says that the cell is the value as it stands.
	text bool
}

const absent = record.MaxFields

// asText reads the cells of a row into a record that has no schema.
func (r *reader) asText(width int) {
	for i := range width {
		r.columns = append(r.columns, column{field: &anyText, place: i, cell: i, text: true})
	}
	r.values, r.width = width, absent
}

var anyText = record.Field{Type: record.KindString.Type(), Nullable: true}

// byPlace reads the columns into the fields in order.
func (r *reader) byPlace(s *record.Schema) {
	r.schema, r.full, r.values, r.width = s, s, len(s.Fields), len(s.Fields)
	for i := range s.Fields {
		r.read(i, i)
	}
}

func (r *reader) read(place, cell int) {
	field := &r.full.Fields[place]
	if only := r.fit.Options.Only; only == nil || only(field.Name) {
		r.columns = append(r.columns, column{field, place, cell, field.Type.Kind == record.KindString})
	}
}

// byName reads each column into the field that the header names.
func (r *reader) byName(s *record.Schema) error {
	names, err := r.rows.Header()
	if err != nil {
		return err
	}
	cells := slices.Repeat([]int{absent}, len(s.Fields))
	var unknown []record.Field
	for cell, name := range names {
		place := s.Index(name)
		if place < 0 {
			place = s.Index(strings.TrimSpace(name))
		}
		if place < 0 {
			unknown, cells = append(unknown, record.Field{Name: name, Type: anyText.Type, Nullable: true}), append(cells, cell)
		} else if cells[place] == absent || s.Fields[place].Name == name {
			cells[place] = cell
		}
	}
	r.schema, r.full, r.width = s, s, len(names)
	if err := checkNames(s, cells, unknown, len(names)); err != nil && !r.fit.Options.KeepUnfit {
		return &record.Malformed{Line: r.rows.Line(), Err: err}
	}
	if r.fit.Options.KeepUnknown {
		r.full = withAll(s, unknown)
	}
	r.values = len(r.full.Fields)
	for place := range r.full.Fields {
		r.read(place, cells[place])
	}
	return nil
}

// checkNames reports a header under which data would become null without anyone having meant it.
func checkNames(s *record.Schema, cells []int, unknown []record.Field, columns int) error {
	const advice = "give the field an alias, or set Ignore CSV Header Column Names to read the columns in order"
	if len(unknown) == 0 || !slices.Contains(cells, absent) {
		return nil
	}
	spellings := make(map[string]string, len(unknown))
	for _, field := range unknown {
		spellings[letters(field.Name)] = field.Name
	}
	for place, field := range s.Fields {
		if name, found := spellings[letters(field.Name)]; found && cells[place] == absent {
			return fmt.Errorf("the header has %.100q where the schema has %.100q; %s", name, field.Name, advice)
		}
	}
	if len(unknown) == columns {
		return fmt.Errorf("the header, which starts with %.100q, names no field of the schema; remove any title above the header, "+
			"set Treat First Line as Header to false if there is no header, or set Ignore CSV Header Column Names to read the columns in order", unknown[0].Name)
	}
	return nil
}

// letters returns what is left of a name without case and punctuation.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// withAll adds fields to a schema. A few are added one by one, which gives files that are alike one schema.
func withAll(s *record.Schema, added []record.Field) *record.Schema {
	const few = 16
	if len(added) > few {
		return record.NewSchema(slices.Concat(s.Fields, added)...)
	}
	for _, field := range added {
		s = s.With(field.Name, field.Type)
	}
	return s
}
