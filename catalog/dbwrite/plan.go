package dbwrite

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/sqltable"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// The types of statements.
const (
	insert       = "INSERT"
	update       = "UPDATE"
	upsert       = "UPSERT"
	insertIgnore = "INSERT_IGNORE"
	remove       = "DELETE"
	rawSQL       = "SQL"
)

const (
	failOnField  = "Fail on Unmatched Fields"
	warnOnColumn = "Warn on Unmatched Columns"
	failOnColumn = "Fail on Unmatched Columns"
)

// planner has the properties that say how fields meet columns.
type planner struct {
	log                             func() *slog.Logger
	translator                      translator
	unmatchedField, unmatchedColumn *component.Property[string]
	exactName                       *component.Property[bool]
}

func (p *planner) declareUnmatched(s *component.Spec, former string) {
	p.log = s.Log
	p.unmatchedField = component.Prop(s, "Unmatched Field Behavior", component.OneOf("Ignore Unmatched Fields", failOnField),
		"What to do about a field that matches no column.").Default("Ignore Unmatched Fields").Optional().Formerly(former + "unmatched-field-behavior")
	p.unmatchedColumn = component.Prop(s, "Unmatched Column Behavior", component.OneOf("Ignore Unmatched Columns", warnOnColumn, failOnColumn),
		"What to do if no field matches a column that is not nullable and has no default.").Default(failOnColumn).Optional().Formerly(former + "unmatched-column-behavior")
}

func (p *planner) declareQuoting(s *component.Spec, former string) {
	component.Prop(s, "Quote Column Identifiers", component.Bool, "Either value allows any name, since columns are always quoted as the table spells them.").
		Default("false").Formerly(former + "quoted-identifiers").Optional()
	p.exactName = component.Prop(s, "Quote Table Identifiers", component.Bool,
		"Takes the table's name exactly as it is. If false, it is first looked for in the case that the database gives to names without quotes.").
		Default("false").Formerly(former + "quoted-table-identifiers").Optional()
}

// plan is how the records of one schema become the rows of a statement.
type plan struct {
	*sqltable.Statement
	// fields has the place of the field for each of the statement's columns.
	fields []int
}

// keyLists are Update Keys and Delete Keys.
type keyLists struct{ update, remove string }

func fieldNames(schema *record.Schema) []string {
	names := make([]string, len(schema.Fields))
	for i := range schema.Fields {
		names[i] = schema.Fields[i].Name
	}
	return names
}

// plan takes the column of each field, or nil.
func (p *planner) plan(t *table, schema *record.Schema, matched []*sqltable.Column, kind string, lists keyLists) (*plan, error) {
	byKeysAlone := kind == remove && splitList(lists.remove) != nil
	if i := slices.Index(matched, nil); i >= 0 && p.unmatchedField.Get() == failOnField && !byKeysAlone {
		return nil, fmt.Errorf("the field %.100q matches no column of %s", schema.Fields[i].Name, t.about())
	}
	columns := slices.DeleteFunc(slices.Clone(matched), func(c *sqltable.Column) bool { return c == nil })
	if len(columns) == 0 {
		return nil, fmt.Errorf("no field matches a column of %s", t.about())
	}
	if kind != update && !byKeysAlone {
		if err := p.checkRequired(t, columns); err != nil {
			return nil, err
		}
	}
	statement, err := statementFor(t, columns, kind, lists)
	if err != nil {
		return nil, err
	}
	made := &plan{Statement: statement}
	for _, c := range statement.Columns {
		made.fields = append(made.fields, slices.Index(matched, c))
	}
	return made, nil
}

func (p *planner) checkRequired(t *table, columns []*sqltable.Column) error {
	for _, c := range t.Columns {
		if !c.Required || slices.Contains(columns, c) {
			continue
		}
		switch err := fmt.Errorf("no field matches the required column %q of %s", c.Name, t.Name); p.unmatchedColumn.Get() {
		case failOnColumn:
			return err
		case warnOnColumn:
			p.log().Warn(err.Error())
		}
	}
	return nil
}

func statementFor(t *table, columns []*sqltable.Column, kind string, lists keyLists) (*sqltable.Statement, error) {
	list := lists.update
	if kind == remove {
		list = lists.remove
	}
	switch {
	case kind == insert:
		return t.Insert(columns), nil
	case kind == remove && splitList(list) == nil:
		return t.Delete(columns), nil
	}
	keys, err := t.keys(list)
	if err != nil {
		return nil, err
	}
	// With a part of the key, the statement would reach other rows too.
	if i := slices.IndexFunc(keys, func(c *sqltable.Column) bool { return !slices.Contains(columns, c) }); i >= 0 {
		return nil, fmt.Errorf("no field matches the key column %q of %s", keys[i].Name, t.Name)
	}
	switch kind {
	case update:
		return t.Update(columns, keys)
	case upsert:
		return t.Upsert(columns, keys)
	case insertIgnore:
		return t.InsertNew(columns, keys)
	}
	return t.Delete(keys), nil
}

func (t *table) about() string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return fmt.Sprintf("%s, which has %.500s", t.Name, strings.Join(names, ", "))
}
