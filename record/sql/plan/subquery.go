package plan

import (
	"slices"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/exec"
	"runnel.example/runnel/record/sql/syntax"
	"runnel.example/runnel/record/sql/types"
)

// exposing lets a subquery read the row of a scope.
func (s *scope) exposing(subquery exec.Eval) exec.Eval {
	slot := s.slot
	return func(e *exec.Env, row exec.Row) (record.Value, error) {
		e.Slots[slot].Row = row
		return subquery(e, row)
	}
}

// subquery is EXISTS, ARRAY, or a query that stands for its value.
func (b *binder) subquery(s *scope, e *syntax.Expr) expr {
	var r relation
	used := s.track(func() { r = b.query(e.Query, s) })
	var x expr
	switch {
	case e.Op == "EXISTS":
		x = computed(types.Boolean.WithNotNull(true), exec.Exists(r.op))
	case len(r.columns) != 1:
		panic(e.Errorf("the subquery must give one column, not %d", len(r.columns)))
	case e.Op == "ARRAY":
		x = computed(types.ArrayOf(r.columns[0].typ), exec.Collect(e.Pos, r.op))
	default:
		x = computed(r.columns[0].typ.Nullable(), exec.Scalar(e.Pos, r.op))
	}
	if x.eval = s.exposing(x.eval); !used.outer {
		slices.Sort(used.columns)
		read := mapped(slices.Compact(used.columns), func(i int) exec.Eval { return columnAt(i, types.Any).eval })
		x.eval = exec.Remembered(b.slot(), read, x.eval)
	}
	return x
}

var opposites = map[string]string{"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}

// quantified is IN, SOME or ALL.
func (b *binder) quantified(s *scope, e *syntax.Expr) expr {
	switch {
	case e.Query == nil:
		return b.inList(s, e)
	case e.Op == syntax.All:
		return not(b.some(s, e, opposites[e.Text]))
	}
	return b.some(s, e, e.Text)
}

func (b *binder) some(s *scope, e *syntax.Expr, op string) expr {
	values := b.exprs(s, e.Args[0].Members())
	var r relation
	used := s.track(func() { r = b.query(e.Query, s) })
	switch {
	case len(r.columns) != len(values):
		panic(e.Errorf("the subquery must give %d columns, not %d", len(values), len(r.columns)))
	case len(values) > 1 && op != "=":
		panic(e.NotSupported("comparing several values with a subquery, other than by IN,"))
	}
	columns := r.exprs()
	var keys []exec.Key
	for i := range values {
		values[i], columns[i] = toCompare(e.Pos, values[i], columns[i])
		keys = append(keys, columnAt(i, values[i].typ).key())
	}
	orders, outcome := mapped(keys, func(k exec.Key) func(a, b record.Value) int { return types.Comparer(k.Type) }), outcomes[op]
	some := exec.Some{Values: evalsOf(values), Query: project(r, columns), Test: func(values, row exec.Row) record.Value {
		result := record.Bool(true)
		for i, order := range orders {
			if values[i].IsNull() || row[i].IsNull() {
				result = record.Null()
			} else if !outcome[order(values[i], row[i])+1] {
				return record.Bool(false)
			}
		}
		return result
	}}
	switch {
	case used.outer || len(used.columns) > 0:
	case op == "=":
		some.Lookup = &exec.Lookup{Input: some.Query, Slot: b.slot(), Keys: keys, Probes: keys}
	default:
		some.Query = &exec.Lookup{Input: exec.Extremes{Input: some.Query, Compare: orders[0]}, Slot: b.slot()}
	}
	return computed(types.Boolean, s.exposing(some.Eval))
}
