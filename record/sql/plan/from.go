package plan

import (
	"cmp"
	"slices"
	"strings"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/exec"
	"runnel.example/runnel/record/sql/function"
	"runnel.example/runnel/record/sql/syntax"
	"runnel.example/runnel/record/sql/types"
)

func (b *binder) from(f *syntax.From, outer *scope) (r relation) {
	switch {
	case f == nil:
		return relation{op: exec.Values{nil}}
	case f.Join != "":
		if r = b.join(f, outer); f.Alias == "" {
			return r
		}
	case f.Query != nil:
		r = b.query(f.Query, outer)
	case f.Unnest != nil:
		r = b.unnest(f, outer)
	default:
		r = b.table(f)
	}
	b.spend(f.Pos, len(r.columns))
	r.columns = mapped(r.columns, func(c column) column {
		c.table = cmp.Or(f.Alias, f.Table)
		return c
	})
	return renamed(f.Pos, r, f.Columns)
}

func (b *binder) table(f *syntax.From) relation {
	if r, ok := b.withQuery(f.Table); ok {
		return r
	}
	number := slices.IndexFunc(b.tables, func(t Table) bool { return strings.EqualFold(t.Name, f.Table) })
	if number < 0 {
		names := mapped(b.tables, func(t Table) string { return t.Name })
		panic(f.Errorf("there is no table %q; select from %s", f.Table, strings.Join(names, " or ")))
	}
	r := relation{op: exec.Scan{Table: number}, columns: mapped(b.tables[number].Schema.Fields, columnOf)}
	if b.recursing > 0 {
		r.op = &exec.Lookup{Input: r.op, Slot: b.slot()}
	}
	return r
}

func columnOf(f record.Field) column {
	return column{name: f.Name, typ: types.Of(f.Type).WithNotNull(!f.Nullable)}
}

func (b *binder) unnest(f *syntax.From, outer *scope) (r relation) {
	op := exec.Unnest{Ordinality: f.Ordinality}
	all := b.exprs(b.scope(nil, outer), f.Unnest)
	for _, x := range all {
		elem, err := function.Element(x.typ)
		check(f.Pos, "UNNEST", err)
		c := exec.Collection{Eval: x.eval, IsMap: x.typ.Kind == record.KindMap}
		// A record is spread over columns, unless the names that are given leave it just one.
		whole := len(f.Columns) == len(all) && !f.Ordinality || len(f.Columns) == len(all)+1 && f.Ordinality
		switch {
		case c.IsMap:
			r.columns = append(r.columns, column{name: "KEY", typ: types.Varchar}, column{name: "VALUE", typ: elem})
		case elem.Kind == record.KindRecord && elem.Source.Schema != nil && len(elem.Source.Schema.Fields) > 0 && !whole:
			for _, field := range elem.Source.Schema.Fields {
				field.Nullable = true
				c.Fields, r.columns = append(c.Fields, field.Name), append(r.columns, columnOf(field))
			}
		case len(all) == 1 && f.Alias != "" && !f.Ordinality:
			r.columns = append(r.columns, column{name: f.Alias, typ: elem})
		default:
			r.columns = append(r.columns, column{name: unnamed(len(r.columns)), typ: elem})
		}
		op.Collections = append(op.Collections, c)
	}
	if f.Ordinality {
		r.columns = append(r.columns, column{name: "ORDINALITY", typ: types.Integer.WithNotNull(true)})
	}
	r.op = op
	return r
}

func (b *binder) join(f *syntax.From, outer *scope) relation {
	left := b.from(f.Left, outer)
	lateral, beside := b.scope(left.columns, outer), outer
	if f.Right.Lateral {
		beside = lateral
	}
	right := b.from(f.Right, beside)
	j := &exec.Join{
		Left: left.op, Right: right.op, LeftWidth: len(left.columns), RightWidth: len(right.columns),
		KeepLeft: f.Join == "LEFT" || f.Join == "FULL", KeepRight: f.Join == "RIGHT" || f.Join == "FULL",
		Lateral: len(lateral.reads) > 0, Slot: lateral.slot,
	}
	if j.Lateral && j.KeepRight {
		panic(f.Errorf("the right side of a %s JOIN cannot read the left", f.Join))
	}
	r := relation{op: j, columns: slices.Concat(left.columns, right.columns)}
	for i := range r.columns {
		if i < j.LeftWidth && j.KeepRight || i >= j.LeftWidth && j.KeepLeft {
			r.columns[i].typ.NotNull = false
		}
	}
	if !j.KeepRight {
		if r.joins = left.joins; !j.KeepLeft {
			r.joins = append(r.joins, j)
		}
	}
	r.order = append(slices.Clone(left.starred()), mapped(right.starred(), func(i int) int { return i + j.LeftWidth })...)
	if f.Natural || f.Using != nil {
		return b.using(f, r, j)
	}
	if f.On != nil {
		s := b.scope(r.columns, outer)
		j.Condition = b.condition(s, f.On).eval
		for _, eq := range b.equalities(s, f.On) {
			eq.offerTo(j)
		}
	}
	return r
}

// using joins on the columns that both sides have. One more column for each has the value of either side, and comes first in *.
func (b *binder) using(f *syntax.From, r relation, j *exec.Join) relation {
	left, right, names := &scope{columns: r.columns[:j.LeftWidth]}, &scope{columns: r.columns[j.LeftWidth:]}, f.Using
	for _, i := range r.order {
		if f.Natural && i < j.LeftWidth && right.find(f.Pos, "", r.columns[i].name) >= 0 {
			names = append(names, r.columns[i].name)
		}
	}
	all := r.exprs()
	var merged []column
	var first []int
	var conditions []expr
	for _, name := range names {
		l, k := left.find(f.Pos, "", name), right.find(f.Pos, "", name)
		if l < 0 || k < 0 {
			panic(f.Errorf("both sides of the join must have the column %q", name))
		}
		k += j.LeftWidth
		x, y := toCompare(f.Pos, all[l], all[k])
		j.LeftKeys, j.RightKeys = append(j.LeftKeys, x.key()), append(j.RightKeys, y.key())
		conditions = append(conditions, compare(f.Pos, "=", x, y))
		either := coalesce(f.Pos, []expr{all[l], all[k]})
		first, all, merged = append(first, len(all)), append(all, either), append(merged, column{name: r.columns[l].name, typ: either.typ})
		r.columns[l].shadowed, r.columns[k].shadowed = true, true
	}
	j.Condition = junction(false, conditions).eval
	r.order = append(first, slices.DeleteFunc(r.order, func(i int) bool { return r.columns[i].shadowed })...) //nolint:gocritic // the merged go first
	r.op, r.columns = project(r, all), append(r.columns, merged...)
	return r
}

// equality is one of the conditions that must all hold, with its sides as they are compared.
type equality struct {
	x, y         expr
	usesX, usesY usage
}

// equalities returns each both ways round.
func (b *binder) equalities(s *scope, e *syntax.Expr) (all []equality) {
	switch {
	case e.Op == "AND":
		for _, arg := range e.Args {
			all = append(all, b.equalities(s, arg)...)
		}
	case e.Op == "=" && e.Args[0].Op != "ROW":
		var eq equality
		eq.usesX = s.track(func() { eq.x = b.expr(s, e.Args[0]) })
		eq.usesY = s.track(func() { eq.y = b.expr(s, e.Args[1]) })
		eq.x, eq.y = toCompare(e.Pos, eq.x, eq.y)
		all = []equality{eq, {eq.y, eq.x, eq.usesY, eq.usesX}}
	}
	return all
}

// offerTo makes the equality a key of a join, if each of its sides reads one side of that.
func (eq equality) offerTo(j *exec.Join) {
	if !j.Lateral && !eq.usesX.outer && !eq.usesY.outer && eq.usesX.within(0, j.LeftWidth) && eq.usesY.within(j.LeftWidth, j.LeftWidth+j.RightWidth) {
		j.LeftKeys, j.RightKeys = append(j.LeftKeys, eq.x.key()), append(j.RightKeys, eq.y.key())
	}
}
