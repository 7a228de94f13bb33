// Package sql runs SQL queries over streams of records, with the behaviour of Calcite as NiFi sets it up.
//
// [Parse] gives a [Query], and [Run] runs any number of those over some named tables. A query is
// planned once for each set of schemas that it meets. docs/sql.md describes the language.
package sql

import (
	"slices"
	"sync"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/plan"
	"runnel.example/runnel/record/sql/syntax"
)

// Error is a fault at a line and a column of a query.
type Error = syntax.Error

// Query is a query that has been parsed. It is safe for concurrent use.
type Query struct {
	statement *syntax.Statement

	mu sync.Mutex
	// plans has the one that was used last first.
	plans []*prepared
}

// Parse reads a query and checks all that does not depend on a schema. Its error is an [*Error].
func Parse(text string) (*Query, error) {
	statement, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	for _, call := range statement.Calls {
		if err := plan.CheckCall(call); err != nil {
			return nil, err
		}
	}
	return &Query{statement: statement}, nil
}

// prepared is a plan with what it was made for.
type prepared struct {
	*plan.Plan
	tables   []plan.Table
	decimals Decimals
	schema   *record.Schema
}

// keptPlans is how many schemas a query remembers.
const keptPlans = 32

func (q *Query) prepare(tables []plan.Table, decimals Decimals) (*prepared, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for i, p := range q.plans {
		if p.decimals == decimals && slices.EqualFunc(p.tables, tables, sameTable) {
			copy(q.plans[1:i+1], q.plans)
			q.plans[0] = p
			return p, nil
		}
	}
	built, err := plan.Build(q.statement.Query, tables)
	if err != nil {
		return nil, err
	}
	p := &prepared{built, slices.Clone(tables), decimals, resultSchema(built.Columns, tables, decimals)}
	q.plans = slices.Insert(q.plans[:min(len(q.plans), keptPlans-1)], 0, p)
	return p, nil
}

func sameTable(a, b plan.Table) bool { return a.Name == b.Name && a.Schema.Equal(b.Schema) }

// fieldsRead returns [record.ReadOptions.Only] for some queries.
func fieldsRead(jobs []Job) func(field string) bool {
	if slices.ContainsFunc(jobs, func(j Job) bool { return j.Query.statement.AllColumns }) {
		return nil
	}
	return func(field string) bool {
		name := syntax.Fold(field)
		return slices.ContainsFunc(jobs, func(j Job) bool { return j.Query.statement.Names[name] })
	}
}
