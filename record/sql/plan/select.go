package plan

import (
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/record/sql/exec"
	"runnel.example/runnel/record/sql/syntax"
)

// output is one column of a select list.
type output struct {
	expr
	name string
	// source is nil for what * gives.
	source *syntax.Expr
}

func (b *binder) selectQuery(q *syntax.Query, outer *scope) relation {
	sel, start := q.Select, outer.totalReads()
	from := b.from(sel.From, outer)
	fromIsCorrelated := outer.totalReads() > start
	rows := b.scope(from.columns, outer)
	var where expr
	if sel.Where != nil {
		where = b.condition(rows, sel.Where)
	}

	s := b.scope(from.columns, outer)
	width := b.group(s, rows, q)
	var having, qualify expr
	if sel.Having != nil {
		having = b.condition(s, sel.Having)
	}
	s.windows = &windows{named: sel.Windows, width: width}
	outputs := b.outputs(s, from, sel.Items)
	if sel.Qualify != nil {
		qualify = b.condition(s, withAliases(sel.Qualify, sel.Items))
	}
	r := relation{columns: mapped(outputs, func(o output) column { return column{name: o.name, typ: o.typ} })}
	columns := mapped(outputs, func(o output) expr { return o.expr })
	sort := sorted(q, nil, func(e *syntax.Expr) expr {
		i := selected(s, e, outputs)
		if i < 0 && sel.Distinct {
			panic(e.Errorf("with DISTINCT, what is ordered by must be in the select list"))
		} else if i < 0 {
			i, columns = len(columns), append(columns, b.expr(s, withAliases(e, sel.Items)))
		}
		return columnAt(i, columns[i].typ)
	})

	op := filtered(b.source(from, rows, sel.Where, !fromIsCorrelated && outer.totalReads() > start), where)
	if s.grouping != nil {
		s.grouping.op.Input = op
		op = filtered(s.grouping.op, having)
	}
	op = filtered(s.windows.apply(op), qualify)
	r.op = project(relation{op: op, columns: make([]column, s.windows.width)}, columns)
	if sel.Distinct {
		r.op = exec.Distinct{Input: r.op, Keys: mapped(r.exprs(), expr.key)}
	}
	if sort.Keys != nil {
		sort.Input = r.op
		r.op = project(relation{op: sort, columns: make([]column, len(columns))}, r.exprs())
	}
	return r
}

func filtered(op exec.Operator, condition expr) exec.Operator {
	if condition.eval == nil {
		return op
	}
	return exec.Filter{Input: op, Condition: condition.eval}
}

// source returns the rows that WHERE is to test, having used its equalities to make them fewer.
// Rows that are the same for each row of an outer query are repeated, and are read only once.
func (b *binder) source(from relation, rows *scope, where *syntax.Expr, repeated bool) exec.Operator {
	var equalities []equality
	if where != nil && (repeated || from.joins != nil) {
		equalities = b.equalities(rows, where)
	}
	lookup := &exec.Lookup{Input: from.op}
	for _, eq := range equalities {
		for _, j := range from.joins {
			eq.offerTo(j)
		}
		if len(eq.usesX.columns) > 0 && !eq.usesX.outer && len(eq.usesY.columns) == 0 {
			lookup.Keys, lookup.Probes = append(lookup.Keys, eq.x.key()), append(lookup.Probes, eq.y.key())
		}
	}
	if !repeated {
		return from.op
	}
	lookup.Slot = b.slot()
	return lookup
}

func (b *binder) outputs(s *scope, from relation, items []syntax.Item) (all []output) {
	taken := Names{}
	for i, item := range items {
		e := item.Expr
		if e.Op != syntax.Star {
			o := output{b.expr(s, e), item.Alias, e}
			if o.name == "" && e.Op == syntax.Name {
				o.name = e.Path[len(e.Path)-1]
			} else if o.name == "" {
				o.name = unnamed(i)
			}
			taken[o.name] = 0
			all = append(all, o)
			continue
		}
		b.spend(e.Pos, len(s.columns))
		for _, at := range starred(from, e) {
			all = append(all, output{expr: s.read(e.Pos, at), name: taken.Unique(s.columns[at].name)})
		}
	}
	return all
}

// Names has the names that are taken, each with the next number to try for it.
type Names map[string]int

// Unique takes a name, or if it is taken the first free one of name0, name1 and so on.
func (taken Names) Unique(name string) string {
	for unique := name; ; taken[name]++ {
		if _, is := taken[unique]; !is {
			taken[unique] = 0
			return unique
		}
		unique = name + strconv.Itoa(taken[name])
	}
}

func starred(from relation, star *syntax.Expr) (columns []int) {
	if len(star.Path) == 0 {
		return from.starred()
	}
	table := strings.Join(star.Path, ".")
	for i, c := range from.columns {
		if strings.EqualFold(c.table, table) {
			columns = append(columns, i)
		}
	}
	if columns == nil {
		panic(star.Errorf("there is no table %q", table))
	}
	return columns
}

// selected returns the output that a key of ORDER BY means, by its number, its name or its expression, or -1.
func selected(s *scope, e *syntax.Expr, outputs []output) int {
	if i := ordinal(e, len(outputs)); i >= 0 {
		return i
	}
	tests := []func(output) bool{
		func(o output) bool { return len(e.Path) == 1 && o.name == e.Path[0] },
		func(o output) bool { return len(e.Path) == 1 && strings.EqualFold(o.name, e.Path[0]) },
		func(o output) bool { return s.same(o.source, e) },
	}
	if e.Op == syntax.Name {
		tests = append(tests, func(o output) bool {
			ref, found := s.resolve(e)
			return found && ref.scope == s && len(ref.fields) == 0 && s.grouping == nil && o.column == ref.column
		})
	}
	for _, test := range tests {
		if i := slices.IndexFunc(outputs, test); i >= 0 {
			return i
		}
	}
	return -1
}

// withAliases returns an expression with the aliases of a select list replaced by what they stand for.
func withAliases(e *syntax.Expr, items []syntax.Item) *syntax.Expr {
	if e.Op == syntax.Name && len(e.Path) == 1 {
		if i := slices.IndexFunc(items, func(item syntax.Item) bool { return strings.EqualFold(item.Alias, e.Path[0]) }); i >= 0 {
			return items[i].Expr
		}
	}
	if len(e.Args) == 0 || isAggregate(e) || e.Over != nil {
		return e
	}
	replaced := *e
	replaced.Args = mapped(e.Args, func(arg *syntax.Expr) *syntax.Expr { return withAliases(arg, items) })
	return &replaced
}
