// Package plan binds a query's names to the columns of tables, checks its types, and chooses the operators that run it.
package plan

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"runnel.example/runnel/internal/suggest"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/exec"
	"runnel.example/runnel/record/sql/function"
	"runnel.example/runnel/record/sql/syntax"
	"runnel.example/runnel/record/sql/types"
)

// Table is what a query may name. Its number is its place in the list.
type Table struct {
	Name   string
	Schema *record.Schema
}

// Column is one column of a result.
type Column struct {
	Name string
	Type types.Type
}

// Plan is a query for tables of certain schemas.
type Plan struct {
	Root    exec.Operator
	Columns []Column
	// Slots is how many a run needs.
	Slots int
}

// maxSteps bounds a plan. A WITH query is planned at each use and BETWEEN repeats its operand, so a short text can stand for a huge one.
const maxSteps = 1_000_000

// binder gives up by panicking with a *syntax.Error, which Build recovers.
type binder struct {
	tables       []Table
	with         *named
	slots, steps int
	// recursing counts the steps of recursive queries that are being bound.
	recursing int
}

// Build plans a query. Its error is a [*syntax.Error].
func Build(q *syntax.Query, tables []Table) (p *Plan, err error) {
	defer syntax.Recover(&err)
	b := &binder{tables: tables}
	r := b.query(q, nil)
	p = &Plan{Root: r.op, Slots: b.slots}
	for _, c := range r.columns {
		p.Columns = append(p.Columns, Column{c.name, c.typ})
	}
	return p, nil
}

func (b *binder) slot() int {
	b.slots++
	return b.slots - 1
}

func (b *binder) spend(at syntax.Pos, steps int) {
	if b.steps += steps; b.steps > maxSteps {
		panic(at.Errorf("the query expands to more than %d parts", maxSteps))
	}
}

// check gives up at an error.
func check(at syntax.Pos, what string, err error) {
	if err != nil {
		panic(located(at, what, err))
	}
}

func located(at syntax.Pos, what string, err error) *syntax.Error {
	if what == "" || what[0] == '(' {
		return at.Errorf("%w", err)
	}
	return at.Errorf("%s: %w", what, err)
}

// specialForms are the calls that the binder handles itself, with the fewest and the most arguments of each.
var specialForms = map[string]function.Definition[struct{}]{
	"CAST": {Min: 1, Max: 1}, "COALESCE": {Min: 1, Max: 10_000}, "NULLIF": {Min: 2, Max: 2}, "ROW": {Min: 1, Max: record.MaxFields},
	"GROUPING": {Min: 1, Max: 62}, "GROUPING_ID": {Min: 1, Max: 62},
	"CURRENT_DATE": {}, "CURRENT_TIME": {Max: 1}, "CURRENT_TIMESTAMP": {Max: 1}, "LOCALTIME": {Max: 1}, "LOCALTIMESTAMP": {Max: 1},
}

// Callable returns the names of all functions and operators, in no order.
func Callable() (names []string) {
	for _, each := range []iter.Seq[string]{maps.Keys(function.Scalars), maps.Keys(function.Aggregates), maps.Keys(windowFunctions), maps.Keys(specialForms)} {
		names = slices.AppendSeq(names, each)
	}
	return names
}

// elsewhere has what to write for the functions that people know from other databases.
var elsewhere = map[string]string{
	"CONCAT": "a || b", "LENGTH": "CHAR_LENGTH", "LEN": "CHAR_LENGTH", "SUBSTR": "SUBSTRING", "LEFT": "SUBSTRING", "RIGHT": "SUBSTRING",
	"NVL": "COALESCE", "IFNULL": "COALESCE", "ISNULL": "COALESCE", "IF": "CASE", "NOW": "CURRENT_TIMESTAMP", "LTRIM": "TRIM", "RTRIM": "TRIM",
	"STRING_AGG": "LISTAGG", "GROUP_CONCAT": "LISTAGG", "ARRAY_AGG": "COLLECT", "DATEDIFF": "TIMESTAMPDIFF", "DATEADD": "TIMESTAMPADD",
	"TO_DATE": "CAST", "TO_CHAR": "CAST", "DATE_TRUNC": "FLOOR(time TO unit)",
}

// CheckCall finds what is wrong with a call whatever the types of its arguments are. Its error is a [*syntax.Error].
func CheckCall(e *syntax.Expr) error {
	aggregate, aggregates := function.Aggregates[e.Op]
	window, windows := windowFunctions[e.Op]
	scalar, isScalar := function.Scalars[e.Op]
	special, isSpecial := specialForms[e.Op]
	var err error
	switch {
	case isScalar:
		err = scalar.CheckCount(len(e.Args))
	case isSpecial:
		err = special.CheckCount(len(e.Args))
	case aggregates:
		err = aggregate.CheckCount(len(e.Args))
	case windows:
		err = window.CheckCount(len(e.Args))
	default:
		unknown := e.NotSupported("the function " + e.Op)
		hint := didYouMean(e.Op, slices.Concat(slices.Sorted(maps.Keys(function.Scalars)), slices.Sorted(maps.Keys(function.Aggregates))))
		if instead := elsewhere[e.Op]; instead != "" {
			hint = "; use " + instead
		}
		unknown.Err = fmt.Errorf("%w%s", unknown.Err, hint)
		return unknown
	}
	switch {
	case err != nil:
		return located(e.Pos, e.Op, err)
	case !aggregates && (e.Distinct || e.Filter != nil || e.Within != nil || e.Over != nil && !windows):
		return e.Errorf("%s is not an aggregate, and takes no such clause", e.Op)
	case windows && e.Over == nil:
		return e.Errorf("%s needs OVER", e.Op)
	case e.IgnoreNulls && (!windows || !takesValue(e.Op)):
		return e.Errorf("%s does not take IGNORE NULLS", e.Op)
	case e.Over != nil && e.Within != nil:
		return e.NotSupported("WITHIN GROUP together with OVER")
	}
	return nil
}

func didYouMean(name string, known []string) string {
	if nearest, ok := suggest.Nearest(name, known); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
