package sqltable

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/sqlbind"
	"runnel.example/runnel/catalog/internal/sqldialect"
	"runnel.example/runnel/component/service"
)

// Statement changes a table, given rows of values. It is immutable.
type Statement struct {
	// Text is the SQL for one row.
	Text string
	// Columns are those that a row has values for.
	Columns []*Column
	// Args has, for each placeholder of Text, the place of its value in the row.
	Args []int
	// MaxRows is the most rows that [Statement.ForRows] takes.
	MaxRows int
	// Copy, unless it is empty, is a COPY FROM STDIN that has the same effect.
	Copy string

	vendor service.Vendor
	// head and tail are what comes before and after the rows of an INSERT.
	head, tail string
}

// maxRows is the limit of SQL Server, and more gains nothing elsewhere.
const maxRows = 1000

// maxArgs returns how many placeholders a statement of several rows may have.
func maxArgs(vendor service.Vendor) int {
	switch vendor {
	case service.Oracle:
		return 0
	case service.SQLServer:
		return 2098
	}
	return 32766
}

func (t *Table) statement(columns []*Column) *Statement {
	return &Statement{Columns: columns, MaxRows: 1, vendor: t.Vendor}
}

// ForRows returns the SQL for several rows, whose values are bound one row after another.
func (s *Statement) ForRows(rows int) string {
	if rows == 1 && s.Text != "" {
		return s.Text
	}
	var text strings.Builder
	text.WriteString(s.head)
	for i := range rows * len(s.Columns) {
		switch {
		case i == 0:
			text.WriteString("(")
		case i%len(s.Columns) == 0:
			text.WriteString("), (")
		default:
			text.WriteString(", ")
		}
		text.WriteString(sqlbind.Placeholder(s.vendor, i+1))
	}
	return text.String() + ")" + s.tail
}

// bind returns a placeholder for a column's value. Calls must come in the order of the text.
func (s *Statement) bind(c *Column) string {
	place := slices.Index(s.Columns, c)
	// PostgreSQL learns a parameter's type from where it stands, which "IS NULL" does not tell.
	if earlier := slices.Index(s.Args, place); earlier >= 0 && s.vendor == service.PostgreSQL {
		return sqlbind.Placeholder(s.vendor, earlier+1)
	}
	s.Args = append(s.Args, place)
	return sqlbind.Placeholder(s.vendor, len(s.Args))
}

func (c *Column) quoted() string { return sqldialect.Quote(c.vendor, c.Name) }

func list(columns []*Column, separator string, spell func(*Column) string) string {
	parts := make([]string, len(columns))
	for i, c := range columns {
		parts[i] = spell(c)
	}
	return strings.Join(parts, separator)
}

func names(columns []*Column) string { return list(columns, ", ", (*Column).quoted) }

func without(columns, keys []*Column) []*Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool { return slices.Contains(keys, c) })
}

func (t *Table) insert(columns []*Column, tail string) *Statement {
	s := t.statement(columns)
	s.head, s.tail = fmt.Sprintf("INSERT INTO %s (%s) VALUES ", t.Name.SQL(t.Vendor), names(columns)), tail
	s.Text = s.ForRows(1)
	for i := range columns {
		s.Args = append(s.Args, i)
	}
	// ClickHouse has no transactions, but suffers from small inserts. PostgreSQL
	// refuses an upsert that meets a key twice, and has quicker ways anyhow.
	if t.Plain && t.Vendor != service.PostgreSQL || t.Vendor == service.ClickHouse {
		s.MaxRows = max(1, min(maxRows, maxArgs(t.Vendor)/len(columns)))
	}
	return s
}

// Insert adds rows.
func (t *Table) Insert(columns []*Column) *Statement {
	s := t.insert(columns, "")
	if t.Vendor == service.PostgreSQL && t.Plain && !slices.ContainsFunc(columns, func(c *Column) bool { return c.generated }) {
		s.Copy = fmt.Sprintf("COPY %s (%s) FROM STDIN", t.Name.SQL(t.Vendor), names(columns))
	}
	return s
}

// Upsert adds rows, or changes those that have their keys already. The keys are among the columns.
func (t *Table) Upsert(columns, keys []*Column) (*Statement, error) {
	return t.insertOrSet(columns, keys, without(columns, keys))
}

// InsertNew adds the rows whose keys are not there yet. The keys are among the columns.
func (t *Table) InsertNew(columns, keys []*Column) (*Statement, error) {
	return t.insertOrSet(columns, keys, nil)
}

func (t *Table) insertOrSet(columns, keys, set []*Column) (*Statement, error) {
	assign := func(format string) string {
		return list(set, ", ", func(c *Column) string { return fmt.Sprintf(format, c.quoted()) })
	}
	switch t.Vendor {
	case service.PostgreSQL, service.SQLite:
		action := "NOTHING"
		if len(set) > 0 {
			action = "UPDATE SET " + assign("%[1]s = EXCLUDED.%[1]s")
		}
		return t.insert(columns, fmt.Sprintf(" ON CONFLICT (%s) DO %s", names(keys), action)), nil
	case service.MySQL:
		// INSERT IGNORE would also cut and round, without an error, any value that does not fit.
		action := keys[0].quoted() + " = " + keys[0].quoted()
		if len(set) > 0 {
			// The row may be found by another unique key than these.
			set = columns
			action = assign("%[1]s = VALUES(%[1]s)")
		}
		return t.insert(columns, " ON DUPLICATE KEY UPDATE "+action), nil
	case service.ClickHouse:
		return nil, errors.New("ClickHouse has no unique keys, so it takes neither UPSERT nor INSERT_IGNORE")
	}
	s := t.statement(columns)
	hint, from, end := " WITH (HOLDLOCK)", "", ";"
	if t.Vendor == service.Oracle {
		hint, from, end = "", " FROM DUAL", ""
	}
	s.Text = fmt.Sprintf("MERGE INTO %s%s t USING (SELECT %s%s) n ON (%s)", t.Name.SQL(t.Vendor), hint,
		list(columns, ", ", func(c *Column) string { return s.bind(c) + " AS " + c.quoted() }), from,
		list(keys, " AND ", func(c *Column) string { return "t." + c.Equals("n."+c.quoted()) }))
	if len(set) > 0 {
		s.Text += " WHEN MATCHED THEN UPDATE SET " + assign("t.%[1]s = n.%[1]s")
	}
	s.Text += fmt.Sprintf(" WHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)%s", names(columns),
		list(columns, ", ", func(c *Column) string { return "n." + c.quoted() }), end)
	return s, nil
}

// Update changes the rows that have some keys, which are among the columns.
func (t *Table) Update(columns, keys []*Column) (*Statement, error) {
	set := without(columns, keys)
	if len(set) == 0 {
		return nil, errors.New("the record has only keys, and so nothing to update")
	}
	s := t.statement(columns)
	s.Text = fmt.Sprintf("UPDATE %s SET %s WHERE %s", t.Name.SQL(t.Vendor),
		list(set, ", ", func(c *Column) string { return c.quoted() + " = " + s.bind(c) }),
		list(keys, " AND ", func(c *Column) string { return c.Equals(s.bind(c)) }))
	return s, nil
}

// Delete removes the rows that have some values. Here null equals null.
func (t *Table) Delete(keys []*Column) *Statement {
	s := t.statement(keys)
	s.Text = fmt.Sprintf("DELETE FROM %s WHERE %s", t.Name.SQL(t.Vendor), list(keys, " AND ", func(c *Column) string {
		equal := c.Equals(s.bind(c))
		if !c.Nullable {
			return equal
		}
		return fmt.Sprintf("(%s OR %s IS NULL AND %s IS NULL)", equal, c.quoted(), s.bind(c))
	}))
	return s
}
