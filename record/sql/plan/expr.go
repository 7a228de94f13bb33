package plan

import (
	"slices"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/exec"
	"runnel.example/runnel/record/sql/function"
	"runnel.example/runnel/record/sql/syntax"
	"runnel.example/runnel/record/sql/types"
)

// expr is an expression that is ready to run.
type expr struct {
	typ  types.Type
	eval exec.Eval
	// value is missing unless the expression is constant.
	value record.Value
	// column is the one that the expression merely reads, or -1.
	column int
}

func computed(t types.Type, eval exec.Eval) expr { return expr{typ: t, eval: eval, column: -1} }

func columnAt(i int, t types.Type) expr {
	return expr{typ: t, column: i, eval: func(_ *exec.Env, row exec.Row) (record.Value, error) { return row[i], nil }}
}

func constant(t types.Type, v record.Value) expr {
	if v.IsNull() {
		v = record.Null()
	}
	x := computed(t.WithNotNull(!v.IsNull()), func(*exec.Env, exec.Row) (record.Value, error) { return v, nil })
	x.value = v
	return x
}

func (x expr) isConstant() bool { return x.value.Kind() != record.KindMissing }

// folded computes an expression now if its operands are constant. If that fails, it is left to fail when it is reached.
func (x expr) folded(operands ...expr) expr {
	if !slices.ContainsFunc(operands, func(o expr) bool { return !o.isConstant() }) {
		if v, err := x.eval(new(exec.Env), nil); err == nil {
			return constant(x.typ, v)
		}
	}
	return x
}

func (x expr) key() exec.Key { return exec.Key{Eval: x.eval, Type: x.typ} }

func mapped[T, U any](all []T, f func(T) U) []U {
	out := make([]U, len(all))
	for i, each := range all {
		out[i] = f(each)
	}
	return out
}

func evalsOf(all []expr) []exec.Eval { return mapped(all, func(x expr) exec.Eval { return x.eval }) }

func argsOf(all []expr) []function.Arg {
	return mapped(all, func(x expr) function.Arg { return function.Arg{Type: x.typ, Constant: x.value} })
}

func allNotNull(all ...expr) bool {
	return !slices.ContainsFunc(all, func(x expr) bool { return !x.typ.NotNull })
}

func (b *binder) exprs(s *scope, all []*syntax.Expr) []expr {
	return mapped(all, func(e *syntax.Expr) expr { return b.expr(s, e) })
}

func (b *binder) expr(s *scope, e *syntax.Expr) expr {
	b.spend(e.Pos, 1)
	if x, ok := b.grouped(s, e); ok {
		return x
	}
	switch e.Op {
	case syntax.Name:
		return b.name(s, e)
	case syntax.Star:
		panic(e.Errorf("* stands only by itself in a select list"))
	case syntax.Number, syntax.String, syntax.Binary, syntax.Typed, "NULL", "TRUE", "FALSE":
		return literal(e)
	case syntax.Field:
		return b.field(e.Pos, b.expr(s, e.Args[0]), e.Text)
	case syntax.Between:
		return call(e.Pos, e.Op, append(b.exprs(s, e.Args), constant(typeOf(e.Pos, e.Type), record.Long(0)))...)
	case "CAST":
		return cast(e.Pos, b.expr(s, e.Args[0]), e.Type)
	case "AND", "OR":
		return junction(e.Op == "OR", mapped(e.Args, func(arg *syntax.Expr) expr { return b.condition(s, arg) }))
	case "NOT":
		return not(b.condition(s, e.Args[0]))
	case "IS NULL":
		return is(b.expr(s, e.Args[0]), record.Value.IsNull)
	case "IS TRUE":
		return is(b.condition(s, e.Args[0]), record.Value.Bool)
	case "IS FALSE":
		return is(not(b.condition(s, e.Args[0])), record.Value.Bool)
	case "=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM":
		return b.comparison(s, e)
	case "BETWEEN", "BETWEEN SYMMETRIC", "CASE OF", "NULLIF":
		return b.expr(s, spelledOut(e))
	case "CASE":
		return b.choice(s, e)
	case "COALESCE":
		return coalesce(e.Pos, b.exprs(s, e.Args))
	case syntax.Some, syntax.All:
		return b.quantified(s, e)
	}
	switch {
	case e.Query != nil:
		return b.subquery(s, e)
	case e.Op == "ARRAY" || e.Op == "MAP" || e.Op == "ROW":
		return constructor(e, b.exprs(s, e.Args))
	case clocks[e.Op].Kind != 0:
		return clock(clocks[e.Op])
	case e.Over != nil:
		return b.window(s, e)
	case isAggregate(e):
		panic(e.Errorf("%s cannot stand here: it belongs in the select list, HAVING or ORDER BY, and not within another aggregate", e.Op))
	}
	return call(e.Pos, e.Op, b.exprs(s, e.Args)...)
}

func (b *binder) condition(s *scope, e *syntax.Expr) expr {
	x := b.expr(s, e)
	if k := x.typ.Kind; k != record.KindBoolean && k != record.KindNull && k != types.KindAny {
		panic(e.Errorf("expected a condition, but this is %s", x.typ))
	}
	return coerce(e.Pos, x, types.Boolean)
}

func (b *binder) field(at syntax.Pos, of expr, name string) expr {
	if k := of.typ.Kind; k != record.KindRecord && k != record.KindMap && k != types.KindAny {
		panic(at.Errorf("%s has no field %q", of.typ, name))
	}
	return call(at, syntax.Index, of, constant(types.Varchar, record.String(name)))
}

func call(at syntax.Pos, name string, args ...expr) expr {
	c, err := function.Scalars[name].Resolve(argsOf(args))
	check(at, name, err)
	coerceAll(at, args, c.Params)
	evals, apply := evalsOf(args), c.Apply
	x := computed(c.Result.WithNotNull(!c.MayBeNull && allNotNull(args...)), func(e *exec.Env, row exec.Row) (v record.Value, err error) {
		base := len(e.Stack)
		for _, eval := range evals {
			if v, err = eval(e, row); err != nil || v.IsNull() {
				e.Stack = e.Stack[:base]
				return v, err
			}
			e.Stack = append(e.Stack, v)
		}
		v, err = apply(e.Stack[base:])
		if e.Stack = e.Stack[:base]; err != nil {
			return v, located(at, name, err)
		}
		return v, nil
	})
	if c.Volatile {
		return x
	}
	return x.folded(args...)
}

func coerceAll(at syntax.Pos, args []expr, params []types.Type) {
	for i := range min(len(args), len(params)) {
		args[i] = coerce(at, args[i], params[i])
	}
}

func coerce(at syntax.Pos, x expr, to types.Type) expr {
	convert, err := types.Coercion(x.typ, to)
	check(at, "", err)
	return converted(at, x, to, convert)
}

func converted(at syntax.Pos, x expr, to types.Type, convert types.Converter) expr {
	if to.NotNull = x.typ.NotNull; convert == nil {
		x.typ = to
		return x
	}
	return computed(to, func(e *exec.Env, row exec.Row) (record.Value, error) {
		v, err := x.eval(e, row)
		if err != nil || v.IsNull() {
			return v, err
		}
		if v, err = convert(v); err != nil {
			return v, located(at, "", err)
		}
		return v, nil
	}).folded(x)
}

// unify converts some expressions, in place, to their common type, and returns that.
func unify(at syntax.Pos, all []expr) types.Type {
	t := all[0].typ
	for _, x := range all[1:] {
		var err error
		t, err = types.Common(t, x.typ)
		check(at, "", err)
	}
	for i, x := range all {
		all[i] = coerce(at, x, t)
	}
	return t
}
