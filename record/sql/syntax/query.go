package syntax

import "slices"

// maxGroupingSets is what a CUBE of twelve keys gives.
const maxGroupingSets = 4096

func (p *parser) seesQuery(at int) bool {
	return slices.Contains([]string{"SELECT", "WITH", "VALUES", "TABLE"}, p.peek(at).key)
}

// seesMoreOfQuery tells, after "((SELECT ...)", that the outer parentheses hold a query too.
func (p *parser) seesMoreOfQuery() bool {
	return p.seesAny("UNION", "INTERSECT", "EXCEPT", "ORDER", "LIMIT", "OFFSET", "FETCH")
}

func (p *parser) query() *Query {
	defer p.restore(p.depth)
	p.deeper()
	var with []Named
	if p.accept("WITH") {
		recursive := p.accept("RECURSIVE")
		with = listOf(p, func() Named {
			n := Named{Name: p.name(), Recursive: recursive}
			if p.sees("(") {
				n.Columns = parenthesized(p, p.name)
			}
			p.expect("AS")
			n.Query = p.queryInParentheses()
			return n
		})
	}
	q := p.restOfQuery(p.simpleQuery())
	q.With = with
	return q
}

func (p *parser) queryInParentheses() *Query {
	p.expect("(")
	q := p.query()
	p.expect(")")
	return q
}

func nested(q *Query) *Query { return &Query{Pos: q.Pos, Left: q, Limit: -1} }

func (p *parser) restOfQuery(first *Query) *Query {
	intersections := func(first *Query) *Query { return p.setOps(first, p.simpleQuery, "INTERSECT") }
	q := p.setOps(intersections(first), func() *Query { return intersections(p.simpleQuery()) }, "UNION", "EXCEPT")
	q.OrderBy = p.orderBy()
	limited := p.accept("LIMIT")
	if limited && !p.accept("ALL") {
		q.Limit = p.count()
	}
	if p.accept("OFFSET") {
		q.Offset = p.count()
		p.acceptAny("ROW", "ROWS")
	}
	if !limited && p.accept("FETCH") {
		p.expectAny("FIRST", "NEXT")
		if q.Limit = 1; !p.seesAny("ROW", "ROWS") {
			q.Limit = p.count()
		}
		p.expectAny("ROW", "ROWS")
		p.expect("ONLY")
	}
	return q
}

func (p *parser) setOps(q *Query, operand func() *Query, ops ...string) *Query {
	defer p.restore(p.depth)
	for p.seesAny(ops...) {
		p.deeper()
		op := p.next()
		q = &Query{Pos: op.Pos, SetOp: op.key, All: p.acceptAny("ALL", "DISTINCT") == "ALL", Left: q, Limit: -1}
		q.Right = operand()
	}
	return q
}

func (p *parser) simpleQuery() *Query {
	q := &Query{Pos: p.pos(), Limit: -1}
	switch {
	case p.sees("("):
		q.Left = p.queryInParentheses()
	case p.accept("VALUES"):
		q.Values = listOf(p, func() []*Expr { return p.expr().Members() })
	case p.accept("TABLE"):
		q.Select = &Select{Items: []Item{{Expr: q.Apply(Star)}}, From: &From{Pos: p.pos(), Table: p.name()}}
		p.AllColumns = true
	default:
		q.Select = p.selectClauses()
	}
	return q
}

// Members returns the members of a ROW, or else the expression alone.
func (e *Expr) Members() []*Expr {
	if e.Op == "ROW" {
		return e.Args
	}
	return []*Expr{e}
}

func (p *parser) selectClauses() *Select {
	p.expect("SELECT")
	s := &Select{Distinct: p.acceptAny("ALL", "DISTINCT") == "DISTINCT"}
	s.Items = listOf(p, func() Item {
		if p.sees("*") {
			return Item{Expr: p.next().Apply(Star)}
		}
		return Item{p.expr(), p.alias()}
	})
	if p.accept("FROM") {
		s.From = p.from()
		if s.From.hasTable() && slices.ContainsFunc(s.Items, func(i Item) bool { return i.Expr.Op == Star }) {
			p.AllColumns = true
		}
	}
	s.Where = p.clause("WHERE")
	if p.accept("GROUP", "BY") {
		s.GroupBy = p.groupBy()
	}
	s.Having = p.clause("HAVING")
	if p.accept("WINDOW") {
		s.Windows = map[string]*Window{}
		for more := true; more; more = p.accept(",") {
			name := Fold(p.name())
			p.expect("AS")
			s.Windows[name] = p.window()
		}
	}
	s.Qualify = p.clause("QUALIFY")
	return s
}

func (p *parser) clause(keyword string) *Expr {
	if p.accept(keyword) {
		return p.expr()
	}
	return nil
}

func (p *parser) groupBy() [][]*Expr {
	if p.sees("DISTINCT") {
		panic(p.pos().NotSupported("GROUP BY DISTINCT"))
	}
	p.accept("ALL")
	sets := [][]*Expr{nil}
	for _, element := range listOf(p, p.groupingSets) {
		sets = p.product(sets, element)
	}
	return sets
}

func (p *parser) product(left, right [][]*Expr) (sets [][]*Expr) {
	if len(left)*len(right) > maxGroupingSets || len(left[0]) > MaxDepth {
		panic(p.pos().Errorf("GROUP BY has more than %d grouping sets or %d keys", maxGroupingSets, MaxDepth))
	}
	for _, l := range left {
		for _, r := range right {
			sets = append(sets, slices.Concat(l, r))
		}
	}
	return sets
}

func (p *parser) groupingSets() [][]*Expr {
	defer p.restore(p.depth)
	p.deeper()
	sets := [][]*Expr{nil}
	switch {
	case p.accept("(", ")"):
	case p.accept("GROUPING", "SETS"):
		p.expect("(")
		for sets = p.groupingSets(); p.accept(",") && len(sets) <= maxGroupingSets; {
			sets = append(sets, p.groupingSets()...)
		}
		sets = p.product(sets, [][]*Expr{nil})
		p.expect(")")
	case p.sees("ROLLUP", "("):
		p.next()
		for _, key := range parenthesized(p, p.expr) {
			sets = append(p.product(sets[:1], [][]*Expr{key.Members()}), sets...)
		}
	case p.sees("CUBE", "("):
		p.next()
		for _, key := range parenthesized(p, p.expr) {
			sets = p.product(sets, [][]*Expr{key.Members(), nil})
		}
	default:
		sets[0] = p.expr().Members()
	}
	return sets
}

func (p *parser) orderBy() []Order {
	if !p.accept("ORDER", "BY") {
		return nil
	}
	return listOf(p, func() Order {
		o := Order{Expr: p.expr(), Descending: p.acceptAny("ASC", "DESC") == "DESC"}
		// Null is greater than every value.
		if o.NullsFirst = o.Descending; p.accept("NULLS") {
			o.NullsFirst = p.expectAny("FIRST", "LAST") == "FIRST"
		}
		return o
	})
}

func (p *parser) window() *Window {
	w := &Window{Pos: p.pos()}
	if !p.accept("(") {
		w.Base = p.name()
		return w
	}
	if p.seesName() && !p.seesAny("PARTITION", "ROWS", "RANGE", "GROUPS") {
		w.Base = p.name()
	}
	if p.accept("PARTITION", "BY") {
		w.PartitionBy = listOf(p, p.expr)
	}
	w.OrderBy = p.orderBy()
	if unit := p.acceptAny("ROWS", "RANGE"); unit != "" {
		w.Frame = p.frame(unit == "ROWS")
	}
	p.expect(")")
	return w
}

func (p *parser) frame(rows bool) *Frame {
	at, f := p.pos(), &Frame{Rows: rows}
	between := p.accept("BETWEEN")
	if f.Start = p.bound(); between {
		p.expect("AND")
		f.End = p.bound()
	}
	if f.Start.Side > f.End.Side || f.Start == (Bound{Side: 1}) || f.End == (Bound{Side: -1}) {
		panic(at.Errorf("the frame ends before it starts"))
	}
	if p.accept("EXCLUDE") && !p.accept("NO", "OTHERS") {
		if f.Exclude = "ROW"; !p.accept("CURRENT", "ROW") {
			f.Exclude = p.expectAny("GROUP", "TIES")
		}
	}
	return f
}

func (p *parser) bound() (b Bound) {
	if p.accept("CURRENT", "ROW") {
		return b
	}
	if !p.accept("UNBOUNDED") {
		b.Offset = p.sum()
	}
	if b.Side = 1; p.expectAny("PRECEDING", "FOLLOWING") == "PRECEDING" {
		b.Side = -1
	}
	return b
}
