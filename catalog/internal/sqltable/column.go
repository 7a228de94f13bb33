package sqltable

import (
	"database/sql"
	"fmt"
	"strings"

	"runnel.example/runnel/catalog/internal/sqlrows"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// Column is one of a table's.
type Column struct {
	Name string
	// Type is that of its values.
	Type *record.Type
	// Required says that an INSERT must give it a value.
	Required      bool
	Nullable, Key bool

	vendor    service.Vendor
	typeName  string // in upper case
	byDefault string // as SQL
	zoned     bool
	generated bool
}

// definition is what the database says of a column's type.
type definition struct {
	name, typeName   string
	precision, scale int
	byDefault        sql.NullString
}

func newColumn(vendor service.Vendor, d definition) *Column {
	c := &Column{Name: d.name, vendor: vendor, typeName: strings.ToUpper(d.typeName), byDefault: d.byDefault.String}
	c.zoned = sqlrows.IsZoned(vendor, d.typeName)
	c.Type = sqlrows.TypeOf(vendor, d.typeName, d.precision, d.scale)
	if c.Type.Kind.IsTemporal() {
		const microseconds = 6
		c.Type = sqlrows.TypeOf(vendor, d.typeName, 0, max(d.scale, microseconds))
	}
	return c
}

// Equals returns the condition that the column has a value, which is SQL such as a placeholder.
func (c *Column) Equals(value string) string {
	switch {
	case c.vendor == service.MySQL && c.Type.Kind == record.KindDecimal:
		// A decimal is bound as text, which MySQL would compare as a double.
		value = fmt.Sprintf("CAST(%s AS DECIMAL(65, %d))", value, c.Type.Scale)
	case c.Type.Kind != record.KindTimestamp || c.zoned:
	// These two bind an instant, and would read the column on another clock than the machine's.
	case c.vendor == service.SQLServer:
		value = fmt.Sprintf("CAST(%s AS %s)", value, c.typeName)
	case c.vendor == service.Oracle:
		value = fmt.Sprintf("CAST(%s AS TIMESTAMP(9))", value)
	}
	return c.quoted() + " = " + value
}

// Field returns the column as a field, with its default if that is a constant.
func (c *Column) Field() record.Field {
	field := record.Field{Name: c.Name, Type: c.Type, Nullable: c.Nullable}
	text, isConstant := constant(c.byDefault)
	if !isConstant || c.Type.Kind >= record.KindBytes {
		return field
	}
	value := sqlrows.Parse(text, c.Type)
	if c.Type.Kind == record.KindBoolean {
		value, _ = c.Fit(record.String(text), UTF8) // the kind is checked below
	}
	if value.Kind() == c.Type.Kind {
		field.Default = value
	}
	return field
}

// constant returns the value of SQL that is one literal, in any brackets and with any cast.
func constant(text string) (value string, ok bool) {
	for strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		text = text[1 : len(text)-1]
	}
	quoted, isText := strings.CutPrefix(strings.TrimPrefix(text, "N"), "'")
	if !isText {
		_, err := record.ParseDecimal(text)
		return text, err == nil || strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
	}
	end := strings.LastIndexByte(quoted, '\'')
	cast := quoted[end+1:]
	if end < 0 || cast != "" && !strings.HasPrefix(cast, "::") || strings.ContainsAny(cast, "|+-*/") {
		return "", false
	}
	// A lone quote means several literals, and what a backslash means depends on the server.
	value = quoted[:end]
	return strings.ReplaceAll(value, "''", "'"), !strings.ContainsAny(strings.ReplaceAll(value, "''", ""), `'\`)
}
