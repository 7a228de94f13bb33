package plan

import (
	"slices"
	"strings"

	"runnel.example/runnel/record/sql/exec"
	"runnel.example/runnel/record/sql/syntax"
)

func (r relation) exprs() []expr {
	all := make([]expr, len(r.columns))
	for i, c := range r.columns {
		all[i] = columnAt(i, c.typ)
	}
	return all
}

// project computes some columns, unless they are those that there are.
func project(r relation, columns []expr) exec.Operator {
	if slices.EqualFunc(columns, r.exprs(), func(a, b expr) bool { return a.column == b.column }) {
		return r.op
	}
	return exec.Project{Input: r.op, Columns: evalsOf(columns)}
}

// named is a query of a WITH, and those that were named before it.
type named struct {
	syntax.Named
	earlier *named
	outer   *scope
	// previous is set while the step of a recursive query is bound. A use of it counts as a read of rounds.
	previous *relation
	rounds   *scope
}

func (b *binder) query(q *syntax.Query, outer *scope) relation {
	b.spend(q.Pos, 10)
	defer func(with *named) { b.with = with }(b.with)
	for _, each := range q.With {
		b.with = &named{Named: each, earlier: b.with, outer: outer}
	}
	var r relation
	switch {
	case q.Select != nil:
		return limited(q, b.selectQuery(q, outer))
	case q.Values != nil:
		r = b.values(q, outer)
	case q.SetOp != "":
		r = setOp(q, b.query(q.Left, outer), b.query(q.Right, outer))
	default:
		r = b.query(q.Left, outer)
	}
	if q.OrderBy != nil {
		s := b.scope(r.columns, outer)
		r.op = sorted(q, r.op, func(e *syntax.Expr) expr {
			if i := ordinal(e, len(r.columns)); i >= 0 {
				return s.read(e.Pos, i)
			}
			return b.expr(s, e)
		})
	}
	return limited(q, r)
}

// ordinal returns the column that a number in ORDER BY means, or -1 if it is something else.
func ordinal(e *syntax.Expr, columns int) int {
	n, ok := e.Ordinal()
	if !ok {
		return -1
	} else if n < 1 || n > columns {
		panic(e.Errorf("there is no column %d to order by", n))
	}
	return n - 1
}

func sortKeys(order []syntax.Order, bind func(*syntax.Expr) expr) (keys []exec.Key) {
	for _, o := range order {
		x := bind(o.Expr)
		keys = append(keys, exec.Key{Eval: x.eval, Type: x.typ, Descending: o.Descending, NullsFirst: o.NullsFirst})
	}
	return keys
}

func sorted(q *syntax.Query, input exec.Operator, bind func(*syntax.Expr) expr) exec.Sort {
	sort := exec.Sort{Input: input, Keys: sortKeys(q.OrderBy, bind)}
	if q.Limit > 0 {
		sort.Keep = min(q.Offset+q.Limit, 1<<60)
	}
	return sort
}

func limited(q *syntax.Query, r relation) relation {
	if q.Offset > 0 || q.Limit >= 0 {
		r.op = exec.Limit{Input: r.op, Offset: q.Offset, Count: q.Limit}
	}
	return r
}

func (b *binder) values(q *syntax.Query, outer *scope) (r relation) {
	s, columns := b.scope(nil, outer), make([][]expr, len(q.Values[0]))
	for _, row := range q.Values {
		if len(row) != len(columns) {
			panic(row[0].Errorf("this row has %d values, and the first has %d", len(row), len(columns)))
		}
		for i, e := range row {
			columns[i] = append(columns[i], b.expr(s, e))
		}
	}
	rows := make(exec.Values, len(q.Values))
	for i, all := range columns {
		r.columns = append(r.columns, column{name: unnamed(i), typ: unify(q.Pos, all)})
		for j, x := range all {
			rows[j] = append(rows[j], x.eval)
		}
	}
	r.op = rows
	return r
}

// aligned converts the sides of a set operation to the same types, and returns their columns.
func aligned(q *syntax.Query, left, right *relation) []column {
	if len(left.columns) != len(right.columns) {
		panic(q.Errorf("the sides of %s have %d and %d columns", q.SetOp, len(left.columns), len(right.columns)))
	}
	l, r := left.exprs(), right.exprs()
	columns := slices.Clone(left.columns)
	for i := range columns {
		pair := []expr{l[i], r[i]}
		columns[i].typ = unify(q.Pos, pair)
		l[i], r[i] = pair[0], pair[1]
	}
	left.op, right.op = project(*left, l), project(*right, r)
	return columns
}

func setOp(q *syntax.Query, left, right relation) relation {
	r := relation{columns: aligned(q, &left, &right)}
	keys := mapped(r.exprs(), expr.key)
	distinct := func(input exec.Operator) exec.Operator {
		if q.All {
			return input
		}
		return exec.Distinct{Input: input, Keys: keys}
	}
	if q.SetOp == "UNION" {
		r.op = distinct(exec.Concat{left.op, right.op})
	} else {
		r.op = exec.Match{Left: distinct(left.op), Right: right.op, Keys: keys, Except: q.SetOp == "EXCEPT"}
	}
	return r
}

// withQuery plans the query of a WITH that has a name, if there is one.
func (b *binder) withQuery(name string) (relation, bool) {
	n := b.with
	for n != nil && !strings.EqualFold(n.Name, name) {
		n = n.earlier
	}
	switch {
	case n == nil:
		return relation{}, false
	case n.previous != nil:
		n.rounds.reads = append(n.rounds.reads, 0)
		return *n.previous, true
	}
	defer func(with *named) { b.with = with }(b.with)
	b.with = n.earlier
	if q := n.Query; n.Recursive && q.SetOp == "UNION" && q.With == nil && q.OrderBy == nil {
		return limited(q, b.recursive(*n)), true
	}
	return renamed(n.Query.Pos, b.query(n.Query, n.outer), n.Columns), true
}

func (b *binder) recursive(n named) relation {
	q, slot := n.Query, b.slot()
	seed := renamed(q.Pos, b.query(q.Left, n.outer), n.Columns)
	n.previous = &relation{op: exec.Previous{Slot: slot}, columns: seed.columns}
	b.with = &n
	b.recursing++
	defer func() { b.recursing-- }()
	// The step's types depend on those of the rounds before it, so it is bound until they settle.
	for range maxWidenings {
		n.rounds = b.scope(nil, n.outer)
		first, step := seed, b.query(q.Right, n.rounds)
		if len(n.rounds.reads) == 0 {
			return setOp(q, seed, step)
		}
		r := relation{columns: aligned(q, &first, &step)}
		if !slices.EqualFunc(r.columns, n.previous.columns, heldAlike) {
			n.previous.columns = r.columns
			continue
		}
		op := exec.Recursive{Seed: first.op, Step: step.op, Slot: slot}
		if !q.All {
			op.Distinct = mapped(r.exprs(), expr.key)
		}
		for i := range r.columns {
			r.columns[i].typ.Loose = r.columns[i].typ.Loose || r.columns[i].typ.Scale != n.previous.columns[i].typ.Scale
		}
		r.op = op
		return r
	}
	panic(q.Errorf("the types of the recursive query do not settle; CAST its columns"))
}

const maxWidenings = 5

func heldAlike(a, b column) bool { return a.typ.Kind == b.typ.Kind && a.typ.NotNull == b.typ.NotNull }

// renamed gives the columns other names, if there are any.
func renamed(at syntax.Pos, r relation, names []string) relation {
	if names == nil {
		return r
	} else if len(names) != len(r.columns) {
		panic(at.Errorf("there are %d names for %d columns", len(names), len(r.columns)))
	}
	r.columns = slices.Clone(r.columns)
	for i, name := range names {
		r.columns[i].name = name
	}
	return r
}
