// Package sqltable knows tables: what columns they have, which values those take, and
// each vendor's statements to fill and to make them.
package sqltable

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/sqlbind"
	"runnel.example/runnel/catalog/internal/sqldialect"
	"runnel.example/runnel/catalog/internal/sqlrows"
	"runnel.example/runnel/component/service"
)

// ErrNoTable is wrapped by the error of [Describe] for a table that is not there.
var ErrNoTable = errors.New("there is no such table, or the user may not see it")

// Name says where a table is. Each part is a bare name, and the first two may be empty.
type Name struct{ Catalog, Schema, Table string }

func (n Name) String() string { return n.join(func(part string) string { return part }) }

func (n Name) join(spell func(string) string) string {
	var parts []string
	for _, part := range []string{n.Catalog, n.Schema, n.Table} {
		if part != "" {
			parts = append(parts, spell(part))
		}
	}
	return strings.Join(parts, ".")
}

// Folded is the name as a database reads it when it has no quotes.
func (n Name) Folded(vendor service.Vendor) Name {
	return Name{sqldialect.Fold(vendor, n.Catalog), sqldialect.Fold(vendor, n.Schema), sqldialect.Fold(vendor, n.Table)}
}

// within is the name in as many parts as a vendor has. With two, either of the first does.
func (n Name) within(vendor service.Vendor) Name {
	if vendor == service.PostgreSQL || vendor == service.SQLServer {
		return n
	}
	if n.Schema == "" {
		n.Schema = n.Catalog
	}
	return Name{Schema: n.Schema, Table: n.Table}
}

// SQL is the name for a statement.
func (n Name) SQL(vendor service.Vendor) string {
	quote := func(part string) string { return sqldialect.Quote(vendor, part) }
	switch n = n.within(vendor); {
	case n.Catalog == "" || n.Schema != "":
		return n.join(quote)
	case vendor == service.SQLServer:
		return quote(n.Catalog) + ".." + quote(n.Table)
	}
	// On PostgreSQL, the first of two parts would be a schema. Describe checks the catalog.
	return quote(n.Table)
}

// Table is what the database says of a table or a view. It is immutable.
type Table struct {
	Vendor  service.Vendor
	Name    Name
	Columns []*Column
	// Plain says that a rollback undoes all that a statement did, and that one statement
	// for many rows does what one for each would.
	Plain bool
}

// Column returns the column of exactly that name, or nil.
func (t *Table) Column(name string) *Column {
	if i := slices.IndexFunc(t.Columns, func(c *Column) bool { return c.Name == name }); i >= 0 {
		return t.Columns[i]
	}
	return nil
}

// Describe reads a table's definition. Unless exact is set, the name is first
// looked for in the case that the database gives to a name without quotes.
func Describe(ctx context.Context, q sqlrows.Queryer, vendor service.Vendor, name Name, exact bool) (*Table, error) {
	spellings := []Name{name}
	if folded := name.Folded(vendor); !exact && folded != name {
		spellings = []Name{folded, name}
	}
	for _, spelling := range spellings {
		t, err := describe(ctx, q, vendor, spelling)
		if err != nil {
			return nil, fmt.Errorf("reading the columns of %s: %w", name, err)
		}
		if t.Columns != nil {
			return t, nil
		}
	}
	return nil, fmt.Errorf("%.200s: %w", name, ErrNoTable)
}

func describe(ctx context.Context, q sqlrows.Queryer, vendor service.Vendor, name Name) (*Table, error) {
	query, args := columnsQuery(vendor, name)
	query, _ = sqlbind.Placeholders(vendor, query)
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	t := &Table{Vendor: vendor, Name: name}
	for rows.Next() {
		var d definition
		var nullable, filled, key, plain int
		if err := rows.Scan(&d.name, &d.typeName, &d.precision, &d.scale, &d.byDefault, &nullable, &filled, &key, &plain); err != nil {
			return nil, err
		}
		c := newColumn(vendor, d)
		c.Nullable, c.Key, c.generated, t.Plain = nullable != 0, key != 0, filled == alwaysGenerated, plain != 0
		c.Required = !c.Nullable && filled == 0 && !d.byDefault.Valid
		t.Columns = append(t.Columns, c)
	}
	return t, rows.Err()
}
