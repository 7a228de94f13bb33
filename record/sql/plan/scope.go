package plan

import (
	"slices"
	"strings"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/exec"
	"runnel.example/runnel/record/sql/syntax"
	"runnel.example/runnel/record/sql/types"
)

type column struct {
	table, name string
	typ         types.Type
	// shadowed marks a column of USING, which only its table's name reaches.
	shadowed bool
}

// relation is rows and what their columns are called.
type relation struct {
	op      exec.Operator
	columns []column
	// order, unless it is nil, is the columns that * gives.
	order []int
	// joins are those that a WHERE may give keys to. The columns of each are the first of this relation.
	joins []*exec.Join
}

// starred returns the columns that * gives.
func (r relation) starred() []int {
	if r.order != nil {
		return r.order
	}
	all := make([]int, len(r.columns))
	for i := range all {
		all[i] = i
	}
	return all
}

// scope is what the names in an expression may mean.
type scope struct {
	columns []column
	parent  *scope
	// slot is where subqueries find the row.
	slot int
	// reads lists each use of a column so far, so that what an expression depends on is what it adds.
	reads []int

	// grouping is set where the rows are groups, and windows where window functions may stand.
	grouping *grouping
	windows  *windows
}

func (b *binder) scope(columns []column, parent *scope) *scope {
	return &scope{columns: columns, parent: parent, slot: b.slot()}
}

// totalReads counts the uses of this scope and of those around it. It takes nil.
func (s *scope) totalReads() (n int) {
	for ; s != nil; s = s.parent {
		n += len(s.reads)
	}
	return n
}

// usage is what something reads: which of a scope's columns, and whether any from further out.
type usage struct {
	columns []int
	outer   bool
}

func (s *scope) track(bind func()) usage {
	own, outer := len(s.reads), s.parent.totalReads()
	bind()
	return usage{slices.Clone(s.reads[own:]), s.parent.totalReads() > outer}
}

// within reports whether it reads some column, and only those from one up to another.
func (u usage) within(from, to int) bool {
	return len(u.columns) > 0 && slices.Min(u.columns) >= from && slices.Max(u.columns) < to
}

// find returns the column of a name, or -1. Case matters only between columns that differ in nothing else.
func (s *scope) find(at syntax.Pos, table, name string) int {
	var folded, exact []int
	for i := range s.columns {
		if c := &s.columns[i]; strings.EqualFold(c.name, name) && (table == "" && !c.shadowed || table != "" && strings.EqualFold(c.table, table)) {
			if folded = append(folded, i); c.name == name {
				exact = append(exact, i)
			}
		}
	}
	switch {
	case len(folded) == 0:
		return -1
	case len(folded) == 1:
		return folded[0]
	case len(exact) != 1 || slices.ContainsFunc(folded, func(i int) bool { return s.columns[i].table != s.columns[exact[0]].table }):
		panic(at.Errorf("%q could be any of %d columns; put a table's name before it, or rename the others", name, len(folded)))
	}
	return exact[0]
}

// reference is what a name means: a column, and then fields within it.
type reference struct {
	scope  *scope
	column int
	fields []string
}

func (s *scope) resolve(e *syntax.Expr) (reference, bool) {
	for ; s != nil; s = s.parent {
		if len(e.Path) > 1 {
			if i := s.find(e.Pos, e.Path[0], e.Path[1]); i >= 0 {
				return reference{s, i, e.Path[2:]}, true
			}
		}
		if i := s.find(e.Pos, "", e.Path[0]); i >= 0 {
			return reference{s, i, e.Path[1:]}, true
		}
	}
	return reference{}, false
}

func (b *binder) name(s *scope, e *syntax.Expr) expr {
	b.spend(e.Pos, len(s.columns)/100)
	ref, found := s.resolve(e)
	if !found {
		return b.notAColumn(s, e)
	}
	x := ref.scope.read(e.Pos, ref.column)
	if slot, i := ref.scope.slot, x.column; ref.scope != s {
		x = computed(x.typ, func(e *exec.Env, _ exec.Row) (record.Value, error) { return e.Slots[slot].Row[i], nil })
	}
	for _, field := range ref.fields {
		x = b.field(e.Pos, x, field)
	}
	return x
}

func (b *binder) notAColumn(s *scope, e *syntax.Expr) expr {
	name := strings.Join(e.Path, ".")
	if word := syntax.Fold(name); word == "PI" || clocks[word].Kind != 0 {
		return b.expr(s, e.Apply(word))
	}
	var known []string
	for ; s != nil; s = s.parent {
		for _, c := range s.columns {
			if len(e.Path) > 1 {
				c.name = c.table + "." + c.name
			}
			known = append(known, c.name)
		}
	}
	hint := didYouMean(name, known)
	if hint == "" && len(known) > 0 {
		hint = "; there are " + types.Prefix(strings.Join(known, ", "), 300)
	}
	panic(e.Errorf("there is no column %q%s", name, hint))
}

// read returns a column. Where the rows are groups, it must be one of their keys.
func (s *scope) read(at syntax.Pos, i int) expr {
	if s.grouping == nil {
		return s.readAt(i, s.columns[i].typ)
	}
	key := slices.IndexFunc(s.grouping.keys, func(k expr) bool { return k.column == i })
	if key < 0 {
		panic(at.Errorf("the column %q must be in GROUP BY, or within an aggregate", s.columns[i].name))
	}
	return s.readAt(key, s.grouping.keys[key].typ)
}

func (s *scope) readAt(i int, t types.Type) expr {
	s.reads = append(s.reads, i)
	return columnAt(i, t)
}

// same reports whether two expressions, either of which may be nil, are written alike but for how they name columns.
func (s *scope) same(a, b *syntax.Expr) bool {
	switch {
	case a == b || a == nil || b == nil:
		return a == b
	case a.Op != b.Op || a.Text != b.Text || a.Query != b.Query || a.Distinct != b.Distinct || a.IgnoreNulls != b.IgnoreNulls:
		return false
	case a.Op == syntax.Name:
		x, foundX := s.resolve(a)
		y, foundY := s.resolve(b)
		if !foundX || !foundY {
			return slices.EqualFunc(a.Path, b.Path, strings.EqualFold)
		}
		return x.scope == y.scope && x.column == y.column && slices.EqualFunc(x.fields, y.fields, strings.EqualFold)
	}
	return sameType(a.Type, b.Type) && slices.EqualFunc(a.Args, b.Args, s.same) && s.same(a.Filter, b.Filter) &&
		s.sameOrder(a.Within, b.Within) && s.sameWindow(a.Over, b.Over)
}

func sameType(a, b *syntax.TypeName) bool {
	if a == nil || b == nil {
		return a == b
	}
	return *a == *b || a.Elem != nil && sameType(a.Elem, b.Elem)
}

func (s *scope) sameOrder(a, b []syntax.Order) bool {
	return slices.EqualFunc(a, b, func(a, b syntax.Order) bool {
		return a.Descending == b.Descending && a.NullsFirst == b.NullsFirst && s.same(a.Expr, b.Expr)
	})
}

func (s *scope) sameWindow(a, b *syntax.Window) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Base == b.Base && a.Frame == b.Frame && slices.EqualFunc(a.PartitionBy, b.PartitionBy, s.same) && s.sameOrder(a.OrderBy, b.OrderBy)
}
