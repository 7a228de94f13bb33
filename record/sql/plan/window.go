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

// windowFunctions are those that are no aggregates too.
var windowFunctions = map[string]function.Definition[struct{}]{
	"ROW_NUMBER": {}, "RANK": {}, "DENSE_RANK": {}, "PERCENT_RANK": {}, "CUME_DIST": {}, "NTILE": {Min: 1, Max: 1},
	"LAG": {Min: 1, Max: 3}, "LEAD": {Min: 1, Max: 3},
	"FIRST_VALUE": {Min: 1, Max: 1}, "LAST_VALUE": {Min: 1, Max: 1}, "NTH_VALUE": {Min: 2, Max: 2},
}

// takesValue reports whether a window function gives the value of its argument in some row.
func takesValue(name string) bool {
	return name == "LAG" || name == "LEAD" || strings.HasSuffix(name, "_VALUE")
}

// windows is the window functions of a query. Each adds a column, and those that sort alike share an operator.
type windows struct {
	named map[string]*syntax.Window
	width int
	specs []syntax.Window
	ops   []*exec.Window
}

func (ws *windows) apply(input exec.Operator) exec.Operator {
	for _, op := range ws.ops {
		op.Input, op.Width, input = input, ws.width, op
	}
	return input
}

// complete returns a window with what it has from those that it names.
func (ws *windows) complete(w syntax.Window) syntax.Window {
	for followed := 0; w.Base != ""; followed++ {
		base := ws.named[syntax.Fold(w.Base)]
		if base == nil || followed > len(ws.named) {
			panic(w.Errorf("the window %q is not defined", w.Base))
		}
		if w.PartitionBy != nil && base.PartitionBy != nil || w.OrderBy != nil && base.OrderBy != nil {
			panic(w.Errorf("the window %q has that clause already", w.Base))
		}
		w.Base, w.Frame = base.Base, cmp.Or(w.Frame, base.Frame)
		w.PartitionBy, w.OrderBy = slices.Concat(w.PartitionBy, base.PartitionBy), slices.Concat(w.OrderBy, base.OrderBy)
	}
	return w
}

func (b *binder) window(s *scope, e *syntax.Expr) expr {
	ws := s.windows
	if ws == nil {
		panic(e.Errorf("a window function belongs in the select list, QUALIFY or ORDER BY, and not within another or an aggregate"))
	}
	s.windows = nil
	defer func() { s.windows = ws }()
	w := ws.complete(*e.Over)
	at := slices.IndexFunc(ws.specs, func(known syntax.Window) bool {
		return slices.EqualFunc(known.PartitionBy, w.PartitionBy, s.same) && s.sameOrder(known.OrderBy, w.OrderBy)
	})
	if at < 0 {
		at, ws.specs = len(ws.ops), append(ws.specs, w)
		ws.ops = append(ws.ops, &exec.Window{
			Partition: mapped(b.exprs(s, w.PartitionBy), expr.key),
			Order:     sortKeys(w.OrderBy, func(e *syntax.Expr) expr { return b.expr(s, e) }),
		})
	}
	c := exec.WindowCall{Call: b.windowCall(s, e), Column: ws.width, Frame: b.frame(s, w), IgnoreNulls: e.IgnoreNulls}
	ws.ops[at].Calls, ws.width = append(ws.ops[at].Calls, c), ws.width+1
	return s.readAt(c.Column, c.Result)
}

func (b *binder) windowCall(s *scope, e *syntax.Expr) exec.Call {
	if _, aggregates := function.Aggregates[e.Op]; aggregates {
		return b.aggregate(s, e)
	}
	args, c := b.exprs(s, e.Args), exec.Call{At: e.Pos, Name: e.Op}
	switch c.Result = types.BigInt.WithNotNull(true); {
	case takesValue(e.Op):
		if c.Result = args[0].typ; len(args) == 3 {
			pair := []expr{args[0], args[2]}
			c.Result = unify(e.Pos, pair)
			args[0], args[2] = pair[0], pair[1]
		}
		c.Result.NotNull = false
		coerceAll(e.Pos, args[1:], []types.Type{types.Integer})
	case e.Op == "PERCENT_RANK" || e.Op == "CUME_DIST":
		c.Result.Kind = record.KindDouble
	default:
		coerceAll(e.Pos, args, []types.Type{types.Integer})
	}
	c.Args = evalsOf(args)
	return c
}

func (b *binder) frame(s *scope, w syntax.Window) exec.Frame {
	f := cmp.Or(w.Frame, &syntax.Frame{Start: syntax.Bound{Side: -1}})
	return exec.Frame{Rows: f.Rows, Start: b.bound(s, w, f.Start), End: b.bound(s, w, f.End), Exclude: f.Exclude}
}

func (b *binder) bound(s *scope, w syntax.Window, written syntax.Bound) exec.Bound {
	bound := exec.Bound{Side: written.Side, Unbounded: written.Side != 0 && written.Offset == nil}
	if written.Offset == nil {
		return bound
	}
	at, offset := written.Offset.Pos, b.expr(s, written.Offset)
	if d, _ := types.Shortest(offset.value); offset.value.IsNull() || !offset.value.Kind().IsNumber() || d.Sign() < 0 {
		panic(at.Errorf("the offset of a frame must be a constant number or interval, and not negative"))
	}
	if w.Frame.Rows {
		if !offset.typ.Kind.IsInteger() {
			panic(at.Errorf("ROWS takes a whole number"))
		}
		bound.Rows = int(min(offset.value.Int(), 1<<60))
		return bound
	}
	if len(w.OrderBy) != 1 {
		panic(at.Errorf("RANGE with an offset needs an ORDER BY of one key"))
	}
	// The edge is computed in a type that neither overflows nor rounds it.
	x := b.expr(s, w.OrderBy[0].Expr)
	switch k := x.typ.Kind; {
	case k.IsTemporal():
		x = coerce(at, x, types.Timestamp)
	case k == record.KindString:
		panic(at.Errorf("RANGE with an offset needs an ORDER BY of a number or a time"))
	case x.typ.IsApproximate():
		x = coerce(at, x, types.Double)
	default:
		x = coerce(at, x, types.Exact)
	}
	op := "+"
	if written.Side < 0 != w.OrderBy[0].Descending {
		op = "-"
	}
	edge, x := toCompare(at, call(at, op, x, offset), x)
	bound.Edge = sortKeys(w.OrderBy, func(*syntax.Expr) expr { return edge })
	bound.Value = sortKeys(w.OrderBy, func(*syntax.Expr) expr { return x })
	return bound
}
