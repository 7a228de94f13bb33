package plan

import (
	"slices"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/exec"
	"runnel.example/runnel/record/sql/function"
	"runnel.example/runnel/record/sql/syntax"
	"runnel.example/runnel/record/sql/types"
)

// grouping is the keys and the aggregates of a query, as they are written and as they run.
type grouping struct {
	op                    *exec.Group
	keys                  []expr
	keyExprs, aggregateOf []*syntax.Expr
}

func isGrouping(e *syntax.Expr) bool { return e.Op == "GROUPING" || e.Op == "GROUPING_ID" }

func isAggregate(e *syntax.Expr) bool {
	_, aggregates := function.Aggregates[e.Op]
	return aggregates && e.Over == nil || isGrouping(e)
}

// group finds out whether a query has groups, and then makes s see those in place of the rows.
// It returns the width of what s sees.
func (b *binder) group(s, rows *scope, q *syntax.Query) int {
	sel, g := q.Select, &grouping{op: new(exec.Group)}
	add := func(list *[]*syntax.Expr, e *syntax.Expr) int {
		b.spend(e.Pos, len(*list)/10)
		i := slices.IndexFunc(*list, func(known *syntax.Expr) bool { return rows.same(known, e) })
		if i < 0 {
			i, *list = len(*list), append(*list, e)
		}
		return i
	}
	eachAggregate(q, func(e *syntax.Expr) { add(&g.aggregateOf, e) })
	if sel.GroupBy == nil && sel.Having == nil && g.aggregateOf == nil {
		return len(s.columns)
	}
	sets := mapped(sel.GroupBy, func(set []*syntax.Expr) []int {
		return mapped(set, func(e *syntax.Expr) int { return add(&g.keyExprs, e) })
	})
	if len(sets) == 0 {
		sets = [][]int{nil}
	}
	g.keys = b.exprs(rows, g.keyExprs)
	for _, set := range sets {
		has := make([]bool, len(g.keys))
		for i := range g.keys {
			if has[i] = slices.Contains(set, i); !has[i] {
				g.keys[i].typ.NotNull = false
			}
		}
		g.op.Sets = append(g.op.Sets, has)
	}
	g.op.Keys = mapped(g.keys, expr.key)
	g.op.Calls = mapped(g.aggregateOf, func(e *syntax.Expr) exec.Call { return b.aggregate(rows, e) })
	s.grouping = g
	return len(g.keys) + 1 + len(g.op.Calls)
}

// eachAggregate visits those that belong to a query, and not to its subqueries.
func eachAggregate(q *syntax.Query, visit func(*syntax.Expr)) {
	var walk func(all ...*syntax.Expr)
	walkWindow := func(w *syntax.Window) {
		walk(w.PartitionBy...)
		for _, o := range w.OrderBy {
			walk(o.Expr)
		}
	}
	walk = func(all ...*syntax.Expr) {
		for _, e := range all {
			switch {
			case e == nil || isGrouping(e):
			case isAggregate(e):
				visit(e)
			case e.Over != nil:
				walkWindow(e.Over)
				walk(e.Filter)
				fallthrough
			default:
				walk(e.Args...)
			}
		}
	}
	for _, item := range q.Select.Items {
		walk(item.Expr)
	}
	for _, w := range q.Select.Windows {
		walkWindow(w)
	}
	walk(q.Select.Having, q.Select.Qualify)
	walkWindow(&syntax.Window{OrderBy: q.OrderBy})
}

func (b *binder) aggregate(s *scope, e *syntax.Expr) exec.Call {
	var args []expr
	if used := s.track(func() { args = b.exprs(s, e.Args) }); used.outer && len(used.columns) == 0 && e.Over == nil {
		// The standard makes it an aggregate of the outer query.
		panic(e.NotSupported("an aggregate of nothing but an outer query's columns"))
	}
	a, err := function.Aggregates[e.Op].Resolve(argsOf(args))
	check(e.Pos, e.Op, err)
	coerceAll(e.Pos, args, a.Params)
	c := exec.Call{
		Aggregate: a, At: e.Pos, Name: e.Op, Args: evalsOf(args), ArgTypes: mapped(args, func(x expr) types.Type { return x.typ }),
		Distinct: e.Distinct || e.Op == "APPROX_COUNT_DISTINCT",
		Within:   sortKeys(e.Within, func(e *syntax.Expr) expr { return b.expr(s, e) }),
	}
	if e.Filter != nil {
		c.Filter = b.condition(s, e.Filter).eval
	}
	return c
}

// grouped returns an expression that a group has a value for, if e is one.
func (b *binder) grouped(s *scope, e *syntax.Expr) (expr, bool) {
	g := s.grouping
	if g == nil {
		return expr{}, false
	}
	b.spend(e.Pos, (len(g.keys)+len(g.aggregateOf))/10)
	place := func(list []*syntax.Expr, e *syntax.Expr) int {
		return slices.IndexFunc(list, func(known *syntax.Expr) bool { return s.same(known, e) })
	}
	if i := place(g.keyExprs, e); i >= 0 && !g.keys[i].isConstant() {
		return s.readAt(i, g.keys[i].typ), true
	}
	if i := place(g.aggregateOf, e); i >= 0 {
		return s.readAt(len(g.keys)+1+i, g.op.Calls[i].Result), true
	}
	if !isGrouping(e) {
		return expr{}, false
	}
	bySet := make([]int64, len(g.op.Sets))
	for _, arg := range e.Args {
		key := place(g.keyExprs, arg)
		if key < 0 {
			panic(arg.Errorf("%s takes only keys of GROUP BY", e.Op))
		}
		for set, has := range g.op.Sets {
			if bySet[set] <<= 1; !has[key] {
				bySet[set] |= 1
			}
		}
	}
	set := s.readAt(len(g.keys), types.BigInt).column
	return computed(types.BigInt.WithNotNull(true), func(_ *exec.Env, row exec.Row) (record.Value, error) {
		return record.Long(bySet[row[set].Int()]), nil
	}), true
}
