package sqltable

import (
	"fmt"
	"strings"

	"runnel.example/runnel/catalog/internal/sqldialect"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// Wanted is a column to make.
type Wanted struct {
	Name string
	Type *record.Type
	// Inferred says that the type comes from some values, so that later ones may have more digits.
	Inferred      bool
	Nullable, Key bool
}

// Create returns the statement that makes a table.
func Create(vendor service.Vendor, name Name, columns []Wanted) string {
	var parts, keys []string
	for _, c := range columns {
		if c.Key {
			c.Nullable, keys = false, append(keys, sqldialect.Quote(vendor, c.Name))
		}
		parts = append(parts, c.definition(vendor))
	}
	engine := ""
	if vendor == service.ClickHouse {
		engine = " ENGINE = MergeTree ORDER BY tuple(" + strings.Join(keys, ", ") + ")"
	} else if keys != nil {
		parts = append(parts, "PRIMARY KEY ("+strings.Join(keys, ", ")+")")
	}
	return fmt.Sprintf("CREATE TABLE %s (%s)%s", name.SQL(vendor), strings.Join(parts, ", "), engine)
}

// Add returns the statements that add columns. These are nullable, for the rows that are there.
func (t *Table) Add(columns []Wanted) (statements []string) {
	parts := make([]string, len(columns))
	for i, c := range columns {
		c.Nullable, c.Key = true, false
		parts[i] = c.definition(t.Vendor)
	}
	alter := "ALTER TABLE " + t.Name.SQL(t.Vendor) + " ADD "
	switch t.Vendor {
	case service.SQLServer:
		return []string{alter + strings.Join(parts, ", ")}
	case service.Oracle:
		return []string{alter + "(" + strings.Join(parts, ", ") + ")"}
	case service.SQLite:
		for _, part := range parts {
			statements = append(statements, alter+"COLUMN "+part)
		}
		return statements
	}
	return []string{alter + "COLUMN " + strings.Join(parts, ", ADD COLUMN ")}
}

func (c Wanted) definition(vendor service.Vendor) string {
	name, typeName := sqldialect.Quote(vendor, c.Name), c.typeName(vendor)
	switch {
	case vendor == service.ClickHouse && c.Nullable:
		return name + " Nullable(" + typeName + ")"
	case vendor == service.ClickHouse || c.Nullable:
		return name + " " + typeName
	}
	return name + " " + typeName + " NOT NULL"
}

// typeNames are one vendor's. Text and bytes have a second form, which can be indexed.
type typeNames struct {
	boolean, short, integer, long, double, date, time, timestamp, text, textKey, bytes, bytesKey string
	// digits and scale are those of the widest decimal.
	digits, scale int
}

func typeNamesOf(vendor service.Vendor) typeNames {
	switch vendor {
	case service.PostgreSQL:
		return typeNames{"BOOLEAN", "SMALLINT", "INTEGER", "BIGINT", "DOUBLE PRECISION", "DATE", "TIME", "TIMESTAMP", "TEXT", "TEXT", "BYTEA", "BYTEA", 0, 0}
	case service.MySQL:
		return typeNames{"BOOLEAN", "SMALLINT", "INTEGER", "BIGINT", "DOUBLE", "DATE", "TIME(6)", "DATETIME(6)", "LONGTEXT", "VARCHAR(255)", "LONGBLOB", "VARBINARY(255)", 65, 30}
	case service.SQLServer:
		return typeNames{"BIT", "SMALLINT", "INT", "BIGINT", "FLOAT", "DATE", "TIME", "DATETIME2", "NVARCHAR(MAX)", "NVARCHAR(255)", "VARBINARY(MAX)", "VARBINARY(255)", 38, 18}
	case service.Oracle:
		return typeNames{"NUMBER(1)", "NUMBER(5)", "NUMBER(10)", "NUMBER(19)", "BINARY_DOUBLE", "DATE", "VARCHAR2(18)", "TIMESTAMP(9)", "VARCHAR2(4000)", "VARCHAR2(255)", "BLOB", "RAW(255)", 0, 0}
	case service.SQLite:
		// It keeps 15 digits of a decimal, and all of a text.
		return typeNames{"BOOLEAN", "SMALLINT", "INT", "BIGINT", "DOUBLE", "DATE", "TIME", "TIMESTAMP", "TEXT", "TEXT", "BLOB", "BLOB", 15, 0}
	}
	return typeNames{"Bool", "Int16", "Int32", "Int64", "Float64", "Date32", "String", "DateTime64(6)", "String", "String", "String", "String", 76, 30}
}

func (c Wanted) typeName(vendor service.Vendor) string {
	types := typeNamesOf(vendor)
	if c.Key {
		types.text, types.bytes = types.textKey, types.bytesKey
	}
	switch t := holding(c.Type); t.Kind {
	case record.KindBoolean:
		return types.boolean
	case record.KindByte, record.KindShort:
		return types.short
	case record.KindInt:
		return types.integer
	case record.KindLong:
		return types.long
	case record.KindFloat, record.KindDouble:
		return types.double
	case record.KindBigInt, record.KindDecimal:
		return c.decimalName(vendor, types, t)
	case record.KindDate:
		return types.date
	case record.KindTime:
		return types.time
	case record.KindTimestamp:
		return types.timestamp
	case record.KindBytes:
		return types.bytes
	}
	return types.text
}

func (c Wanted) decimalName(vendor service.Vendor, types typeNames, t *record.Type) string {
	precision, scale, sized := t.Precision, t.Scale, !c.Inferred && t.Precision > 0
	switch {
	case vendor == service.PostgreSQL:
		return "NUMERIC"
	case vendor == service.Oracle:
		return "NUMBER"
	case vendor == service.SQLite && !sized:
		return types.text
	case t.Kind == record.KindBigInt:
		precision, scale = types.digits, 0
	case !sized && scale <= types.scale && precision-scale <= types.digits-types.scale:
		precision, scale = types.digits, types.scale
	}
	if precision > types.digits {
		return types.text
	}
	return fmt.Sprintf("DECIMAL(%d, %d)", precision, scale)
}

// holding returns one type for the values of a choice: the widest of some numbers, or else text.
func holding(t *record.Type) *record.Type {
	if t.Kind != record.KindChoice {
		return t
	}
	widest, whole, floating := record.KindByte, record.KindMissing, false
	for _, each := range t.Choices {
		if !each.Kind.IsNumber() {
			return record.KindString.Type()
		}
		if widest = max(widest, each.Kind); each.Kind <= record.KindBigInt {
			whole = max(whole, each.Kind)
		}
		floating = floating || each.Kind == record.KindFloat || each.Kind == record.KindDouble
	}
	if widest == record.KindDecimal || floating && whole >= record.KindLong {
		return record.DecimalOf(0, 0)
	}
	return widest.Type()
}
