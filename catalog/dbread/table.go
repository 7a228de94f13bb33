package dbread

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/sqldialect"
	"runnel.example/runnel/catalog/internal/sqlrows"
	"runnel.example/runnel/catalog/internal/sqltable"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

const (
	initialPrefix = "initial.maxvalue."
	// separator parts the names in a key of the state.
	separator = "@!@"
)

// tableProperties are those of the processors that read what is new in a table.
type tableProperties struct {
	pool                          *component.Property[service.ConnectionPool]
	dialect                       sqldialect.Choice
	name, columns, where, tracked *component.Expression[string]
	// custom is nil for GenerateTableFetch.
	custom  *component.Expression[string]
	maxWait *component.Expression[time.Duration]
	initial *component.Dynamic[*component.Expression[string]]
}

func declareTable(s *component.Spec) *tableProperties {
	s.Serial()
	s.Tags("table", "incremental")
	p := &tableProperties{pool: declarePool(s), dialect: sqldialect.Declare(s, "db-fetch-db-type")}
	p.name = component.Expr(s, "Table Name", component.NonEmpty, "The table or view, as SQL spells it.")
	p.columns = component.Expr(s, "Columns to Return", component.String, "The columns, as SQL lists them. Without it, all.").Optional()
	p.where = component.Expr(s, "Additional WHERE Clause", component.String, "A condition that rows must meet.").Optional().Formerly("db-fetch-where-clause")
	p.tracked = component.Expr(s, "Maximum-value Columns", component.String, "Columns, separated by commas, whose values rise as rows are added or changed. "+
		"A row is new if it is above the first one's maximum and not below the others'. Without it, each run reads all rows.").Optional()
	p.maxWait = declareMaxWait(s)
	p.initial = component.DynamicExpr(s, initialPrefix+"COLUMN", component.String, "The column's maximum while the state has none.")
	s.Validate(func() error {
		for _, each := range p.initial.All() {
			if !strings.HasPrefix(each.Name, initialPrefix) {
				return each.Value.Invalidf("the name of an added property must start with %s", initialPrefix)
			}
		}
		return nil
	})
	s.Verify("Read the table's columns", func(ctx context.Context, attributes expression.Attributes) (found string, err error) {
		t, err := p.eval(attributes)
		if err != nil {
			return "", err
		}
		err = using(ctx, p.pool.Get(), attributes, t.maxWait, func(d *database) error {
			t.choose(d)
			columns, err := t.describe(d, t.columns)
			found = fmt.Sprintf("%s gives %d columns.", t.name, len(columns))
			return errors.Join(err, t.typeMarks(d))
		})
		return found, err
	})
	return p
}

// table is the properties as they are for one run.
type table struct {
	properties                   *tableProperties
	name, columns, where, custom string
	maxWait                      time.Duration
	marks                        []*mark
	initial                      map[string]string
	// dialect and from are set by choose.
	dialect sqldialect.Dialect
	from    string
}

func (p *tableProperties) eval(attributes expression.Attributes) (*table, error) {
	t := &table{properties: p, initial: map[string]string{}}
	var problems error
	text := func(e *component.Expression[string]) string {
		value, err := e.Eval(attributes)
		problems = errors.Join(problems, err)
		return strings.TrimSpace(value)
	}
	t.name, t.columns, t.where = text(p.name), text(p.columns), text(p.where)
	if p.custom != nil {
		if t.custom = strings.TrimSuffix(text(p.custom), ";"); t.custom != "" {
			t.columns = ""
		}
	}
	for column := range strings.SplitSeq(text(p.tracked), ",") {
		if column = strings.TrimSpace(column); column != "" {
			t.marks = append(t.marks, &mark{sql: column, key: stateName(t.name) + separator + stateName(column)})
		}
	}
	for _, each := range p.initial.All() {
		t.initial[stateName(strings.TrimPrefix(each.Name, initialPrefix))] = text(each.Value)
	}
	var err error
	t.maxWait, err = p.maxWait.Eval(attributes)
	return t, errors.Join(problems, err)
}

func (t *table) choose(d *database) {
	if t.dialect, t.from = t.properties.dialect.For(d.Vendor), t.name; t.custom != "" {
		t.from = t.dialect.Derived(t.custom+"\n", t.name) // the line may end in a comment
	}
}

// selecting returns a query of the rows that meet some conditions and the user's.
func (t *table) selecting(columns string, conditions ...string) sqldialect.Select {
	if t.where != "" {
		conditions = append(slices.Clip(conditions), "("+t.where+")")
	}
	return sqldialect.Select{Columns: columns, From: t.from, Where: conditions}
}

// describe returns the columns that a list gives.
func (t *table) describe(d *database, list string) ([]sqlrows.Column, error) {
	return d.each(t.selecting(list, "1 = 0").String(), nil)
}

// markList returns the tracked columns, each through a format such as "MAX(%s)".
func (t *table) markList(format string) string {
	texts := make([]string, len(t.marks))
	for i, m := range t.marks {
		texts[i] = fmt.Sprintf(format, m.sql)
	}
	return strings.Join(texts, ", ")
}

func (t *table) typeMarks(d *database) error {
	if len(t.marks) == 0 {
		return nil
	}
	columns, err := t.describe(d, t.markList("%s"))
	if err != nil {
		return err
	} else if len(columns) != len(t.marks) {
		return errors.New("Maximum-value Columns must be names, separated by commas") //nolint:staticcheck // a property's name
	}
	for i, m := range t.marks {
		m.vendor = d.Vendor
		err = errors.Join(err, m.setColumn(columns[i]))
	}
	return err
}

// load learns the tracked columns' types, and their maxima from the state or the initial values.
func (t *table) load(d *database, state component.State) error {
	t.choose(d)
	if err := t.typeMarks(d); err != nil {
		return err
	}
	for _, m := range t.marks {
		text, stored := state.Get(m.key)
		if !stored {
			text = t.initial[stateName(m.sql)]
		}
		if stored || text != "" {
			m.max = m.parse(text)
		}
	}
	return nil
}

func saveMarks(state component.State, marks []*mark) {
	for _, m := range marks {
		if !m.max.IsNull() {
			setState(state, m.key, storedText(m.max))
		}
	}
}

// setState spares a run that changes nothing its write to disk.
func setState(state component.State, key, value string) {
	if old, known := state.Get(key); !known || old != value {
		state.Set(key, value)
	}
}

// above returns the conditions for new rows: first, unless it is empty, and the other columns' maxima.
func (t *table) above(first string) (conditions []string) {
	if first != "" {
		conditions = append(conditions, first)
	}
	for i, m := range t.marks {
		if i > 0 && !m.max.IsNull() {
			conditions = append(conditions, m.is(">=", m.max))
		}
	}
	return conditions
}

// beyondMax is the condition for values above the first column's maximum, or "".
func (t *table) beyondMax() string {
	if len(t.marks) == 0 || t.marks[0].max.IsNull() {
		return ""
	}
	return t.marks[0].is(">", t.marks[0].max)
}

// maxima returns the highest value of each tracked column among the rows that meet some conditions.
func (t *table) maxima(d *database, conditions ...string) ([]record.Value, error) {
	row, err := d.row(t.selecting("COUNT(*), "+t.markList("MAX(%s)"), conditions...).String())
	if err != nil {
		return nil, err
	}
	if row[0].String() == "0" { // ClickHouse gives zeros for no rows
		clear(row)
	}
	return row[1:], nil
}

// definition returns the table's columns, or nil if what is read is no plain table or view.
func (t *table) definition(d *database) ([]*sqltable.Column, error) {
	parts := sqldialect.SplitName(t.name)
	if t.custom != "" || len(parts) > 3 {
		return nil, nil
	}
	var names [3]string
	for i, part := range parts {
		names[3-len(parts)+i] = part.In(d.Vendor)
	}
	found, err := sqltable.Describe(d.ctx, d.Conn, d.Vendor, sqltable.Name{Catalog: names[0], Schema: names[1], Table: names[2]}, true)
	if err == nil {
		return found.Columns, nil
	} else if err = d.fault(err); isUnreachable(err) {
		return nil, err
	}
	return nil, nil // it may be a join, or the user may not see the catalog
}

// primaryKey returns the key's columns as SQL.
func primaryKey(vendor service.Vendor, columns []*sqltable.Column) (keys []string) {
	for _, column := range columns {
		if column.Key {
			keys = append(keys, sqldialect.Quote(vendor, column.Name))
		}
	}
	return keys
}

// findColumn returns the place of the column that SQL names, or -1.
func findColumn(columns []sqlrows.Column, vendor service.Vendor, sql string) int {
	parts := sqldialect.SplitName(sql)
	name := parts[len(parts)-1].In(vendor)
	if exact := slices.IndexFunc(columns, func(c sqlrows.Column) bool { return c.Name == name }); exact >= 0 {
		return exact
	}
	return slices.IndexFunc(columns, func(c sqlrows.Column) bool { return strings.EqualFold(c.Name, name) })
}
