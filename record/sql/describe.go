package sql

import (
	"maps"
	"slices"
	"strings"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/plan"
)

// Functions returns the names of the functions, in order.
func Functions() []string {
	isOperator := func(name string) bool { return name[0] < 'A' || name[0] > 'Z' || strings.Contains(name, " ") }
	return slices.Compact(slices.DeleteFunc(slices.Sorted(slices.Values(plan.Callable())), isOperator))
}

// ResultSchema returns the schema that a query gives for tables of some schemas, without running it.
func (q *Query) ResultSchema(schemas map[string]*record.Schema) (*record.Schema, error) {
	var tables []plan.Table
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		tables = append(tables, plan.Table{Name: name, Schema: schemas[name]})
	}
	p, err := q.prepare(tables, Decimals{})
	if err != nil {
		return nil, err
	}
	return p.schema, nil
}
