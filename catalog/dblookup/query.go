package dblookup

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgconn"

	"runnel.example/runnel/catalog/internal/sqlbind"
	"runnel.example/runnel/catalog/internal/sqldialect"
	"runnel.example/runnel/catalog/internal/sqlrows"
	"runnel.example/runnel/catalog/internal/sqltable"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// query finds a row of one source.
type query struct {
	text    string
	options sqlrows.Options
	// key is nil if the source is not simply a column of a table.
	key *sqltable.Column
	// schema is that of the last row, which the next shares if it can: callers keep a plan for each schema.
	schema atomic.Pointer[record.Schema]
}

func (f *finder) compile(ctx context.Context, conn service.Connection, from source) (*query, error) {
	q := &query{options: sqlrows.Options{Precision: from.precision, Scale: from.scale}}
	var columns []string
	for column := range strings.SplitSeq(from.columns, ",") {
		if strings.TrimSpace(column) != "" {
			columns = append(columns, asSQL(conn.Vendor, f.columns, column))
		}
	}
	var err error
	if q.key, err = keyColumn(ctx, conn, from); err != nil {
		return nil, err
	}
	condition := from.keyColumn + " = " + sqlbind.Placeholder(conn.Vendor, 1)
	if q.key != nil {
		condition = q.key.Equals(sqlbind.Placeholder(conn.Vendor, 1))
	}
	selection := sqldialect.Select{Columns: strings.Join(columns, ","), From: asSQL(conn.Vendor, f.table, from.table), Where: []string{condition}}
	if q.text = selection.String(); conn.Vendor != service.SQLServer && conn.Vendor != service.Oracle {
		q.text += " LIMIT 1"
	}
	return q, nil
}

// asSQL returns what the flow's author wrote as it is, and what an expression gave as a quoted name.
func asSQL(vendor service.Vendor, property *component.Expression[string], text string) string {
	if _, written := property.Literal(); written || strings.TrimSpace(text) == "*" {
		return text
	}
	var parts []string
	for _, part := range sqldialect.SplitName(text) {
		parts = append(parts, sqldialect.Quote(vendor, part.In(vendor)))
	}
	return strings.Join(parts, ".")
}

// keyColumn returns nil where the properties hold other SQL than the names of a table and its column.
func keyColumn(ctx context.Context, conn service.Connection, from source) (*sqltable.Column, error) {
	var name sqltable.Name
	parts, key := sqldialect.SplitName(from.table), sqldialect.SplitName(from.keyColumn)
	isSQL := func(n sqldialect.Name) bool { return !n.Quoted && strings.ContainsAny(n.Text, " \t\n(") }
	if len(parts) > 3 || len(key) > 1 || slices.ContainsFunc(parts, isSQL) {
		return nil, nil
	}
	for _, part := range parts {
		name = sqltable.Name{Catalog: name.Schema, Schema: name.Table, Table: part.In(conn.Vendor)}
	}
	t, err := sqltable.Describe(ctx, conn, conn.Vendor, name, true)
	if errors.Is(err, sqltable.ErrNoTable) { // it may be a synonym, and else the query will say
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var alike *sqltable.Column
	for _, c := range t.Columns {
		if conn.Vendor != service.PostgreSQL && strings.EqualFold(c.Name, key[0].Text) {
			alike = c
		}
	}
	return cmp.Or(t.Column(key[0].In(conn.Vendor)), alike), nil
}

// run returns a record, or a missing value.
func (q *query) run(ctx context.Context, conn service.Connection, key record.Value) (row record.Value, err error) {
	if q.key != nil {
		// MySQL would take "12ab" for 12, and find the text "ab" by the number 0.
		if key, err = q.key.Fit(key, sqltable.UTF8); err != nil {
			return row, nil // no row has such a key
		}
	}
	arg, err := sqlbind.Value(conn.Vendor, key)
	if err != nil {
		return row, err
	}
	rows, err := sqlrows.Query(ctx, conn, conn.Vendor, q.options, q.text, arg)
	if isUnreadable(err) {
		return row, nil
	} else if err != nil {
		return row, err
	}
	defer rows.Close()
	batch, err := rows.Take(1)
	if len(batch) == 0 {
		if record.AtEnd(err) {
			err = nil
		}
		return row, err
	}
	found := batch[0].Clone()
	if last := q.schema.Load(); last != nil && last.Equal(found.Schema) {
		found.Schema = last
	} else {
		q.schema.Store(found.Schema)
	}
	return record.Nested(&found), nil
}

// isUnreadable reports whether PostgreSQL could not take a parameter as a value of its type.
func isUnreadable(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && strings.HasPrefix(refusal.Code, "22") && strings.Contains(refusal.Where, "$1")
}
