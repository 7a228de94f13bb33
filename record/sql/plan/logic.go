package plan

import (
	"slices"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/exec"
	"runnel.example/runnel/record/sql/syntax"
	"runnel.example/runnel/record/sql/types"
)

// junction is OR, which one true operand settles, or AND, which one false one does.
func junction(settledBy bool, operands []expr) expr {
	if len(operands) == 1 {
		return operands[0]
	}
	evals := evalsOf(operands)
	return computed(types.Boolean.WithNotNull(allNotNull(operands...)), func(e *exec.Env, row exec.Row) (record.Value, error) {
		unknown := false
		for _, eval := range evals {
			if v, err := eval(e, row); err == nil && v.IsNull() {
				unknown = true
			} else if err != nil || v.Bool() == settledBy {
				return v, err
			}
		}
		if unknown {
			return record.Null(), nil
		}
		return record.Bool(!settledBy), nil
	})
}

func not(x expr) expr {
	return computed(x.typ, func(e *exec.Env, row exec.Row) (record.Value, error) {
		v, err := x.eval(e, row)
		if v.IsNull() {
			return v, err
		}
		return record.Bool(!v.Bool()), err
	})
}

func is(x expr, test func(record.Value) bool) expr {
	return computed(types.Boolean.WithNotNull(true), func(e *exec.Env, row exec.Row) (record.Value, error) {
		v, err := x.eval(e, row)
		return record.Bool(test(v)), err
	})
}

// spelledOut returns what a shorthand stands for.
func spelledOut(e *syntax.Expr) *syntax.Expr {
	x := e.Args[0]
	between := func(low, high *syntax.Expr) *syntax.Expr {
		return e.Apply("AND", e.Apply(">=", x, low), e.Apply("<=", x, high))
	}
	switch e.Op {
	case "BETWEEN":
		return between(e.Args[1], e.Args[2])
	case "BETWEEN SYMMETRIC":
		return e.Apply("OR", between(e.Args[1], e.Args[2]), between(e.Args[2], e.Args[1]))
	case "NULLIF":
		return e.Apply("CASE", e.Apply("=", e.Args...), e.Apply("NULL"), x)
	}
	args := slices.Clone(e.Args[1:])
	for i := 0; i+1 < len(args); i += 2 {
		args[i] = &syntax.Expr{Pos: args[i].Pos, Op: syntax.Some, Text: "=", Args: append([]*syntax.Expr{x}, args[i].Args...)}
	}
	return e.Apply("CASE", args...)
}

func (b *binder) choice(s *scope, e *syntax.Expr) expr {
	var conditions, results []expr
	for i, arg := range e.Args {
		if i%2 == 0 && i+1 < len(e.Args) {
			conditions = append(conditions, b.condition(s, arg))
		} else {
			results = append(results, b.expr(s, arg))
		}
	}
	t := unify(e.Pos, results)
	whens, thens := evalsOf(conditions), evalsOf(results)
	return computed(t, func(e *exec.Env, row exec.Row) (record.Value, error) {
		for i, when := range whens {
			if v, err := when(e, row); err != nil {
				return v, err
			} else if v.Bool() {
				return thens[i](e, row)
			}
		}
		return thens[len(whens)](e, row)
	})
}

func coalesce(at syntax.Pos, args []expr) expr {
	t := unify(at, args)
	t.NotNull = slices.ContainsFunc(args, func(x expr) bool { return x.typ.NotNull })
	evals := evalsOf(args)
	return computed(t, func(e *exec.Env, row exec.Row) (v record.Value, err error) {
		for i := 0; i < len(evals) && v.IsNull() && err == nil; i++ {
			v, err = evals[i](e, row)
		}
		return v, err
	})
}

// outcomes says whether each operator holds if its left side is less than the right, equal or greater.
var outcomes = map[string][3]bool{
	"=": {false, true, false}, "<>": {true, false, true}, "IS DISTINCT FROM": {true, false, true},
	"<": {true, false, false}, "<=": {true, true, false}, ">": {false, false, true}, ">=": {false, true, true},
}

// toCompare converts two operands to the type that they are compared as.
func toCompare(at syntax.Pos, x, y expr) (_, _ expr) {
	t, err := types.Comparing(x.typ, y.typ)
	check(at, "", err)
	return coerce(at, x, t), coerce(at, y, t)
}

func (b *binder) comparison(s *scope, e *syntax.Expr) expr {
	left, right := e.Args[0].Members(), e.Args[1].Members()
	if len(left) != len(right) {
		panic(e.Errorf("%d values cannot be compared with %d", len(left), len(right)))
	}
	if len(left) == 1 {
		return compare(e.Pos, e.Op, b.expr(s, left[0]), b.expr(s, right[0]))
	}
	pairs := make([]*syntax.Expr, len(left))
	for i := range left {
		pairs[i] = e.Apply(e.Op, left[i], right[i])
	}
	switch e.Op {
	case "=":
		return b.expr(s, e.Apply("AND", pairs...))
	case "<>", "IS DISTINCT FROM":
		return b.expr(s, e.Apply("OR", pairs...))
	}
	// The first pair that differs decides.
	rest := e.Apply(e.Op, e.Apply("ROW", left[1:]...), e.Apply("ROW", right[1:]...))
	b.spend(e.Pos, len(left))
	return b.expr(s, e.Apply("OR", e.Apply(e.Op[:1], left[0], right[0]), e.Apply("AND", e.Apply("=", left[0], right[0]), rest)))
}

func compare(at syntax.Pos, op string, x, y expr) expr {
	x, y = toCompare(at, x, y)
	order, outcome, nullsCompare := types.Comparer(x.typ), outcomes[op], op == "IS DISTINCT FROM"
	t := types.Boolean.WithNotNull(nullsCompare || allNotNull(x, y))
	if i, c := x.column, y.value; i >= 0 && !c.IsNull() && !nullsCompare {
		return computed(t, func(_ *exec.Env, row exec.Row) (record.Value, error) {
			if row[i].IsNull() {
				return row[i], nil
			}
			return record.Bool(outcome[order(row[i], c)+1]), nil
		})
	}
	left, right := x.eval, y.eval
	return computed(t, func(e *exec.Env, row exec.Row) (record.Value, error) {
		a, err := left(e, row)
		if err != nil {
			return a, err
		}
		switch b, err := right(e, row); {
		case err != nil:
			return b, err
		case !a.IsNull() && !b.IsNull():
			return record.Bool(outcome[order(a, b)+1]), nil
		case nullsCompare:
			return record.Bool(a.IsNull() != b.IsNull()), nil
		}
		return record.Null(), nil
	})
}

// inList is a comparison with some or all of a list.
func (b *binder) inList(s *scope, e *syntax.Expr) expr {
	left, list := e.Args[0], e.Args[1:]
	isLiteral := func(e *syntax.Expr) bool {
		return e.Op == list[0].Op && (e.Op == syntax.Number || e.Op == syntax.String || e.Op == syntax.Typed)
	}
	if e.Op == syntax.Some && e.Text == "=" && !slices.ContainsFunc(list, func(e *syntax.Expr) bool { return !isLiteral(e) }) {
		if x, ok := inConstants(e.Pos, b.expr(s, left), b.exprs(s, list)); ok {
			return x
		}
	}
	return junction(e.Op == syntax.Some, mapped(list, func(right *syntax.Expr) expr { return b.expr(s, e.Apply(e.Text, left, right)) }))
}

// shortList is the most constants that are quicker to scan than to search.
const shortList = 8

func inConstants(at syntax.Pos, x expr, list []expr) (expr, bool) {
	common := list[0].typ
	for _, c := range list {
		var err error
		common, err = types.Common(common, c.typ)
		check(at, "", err)
	}
	x, _ = toCompare(at, x, constant(common, record.Null()))
	values := mapped(list, func(c expr) record.Value { return coerce(at, c, x.typ).value })
	if slices.ContainsFunc(values, record.Value.IsNull) {
		return x, false
	}
	order := types.Comparer(x.typ)
	slices.SortFunc(values, order)
	contains := func(v record.Value) bool {
		_, found := slices.BinarySearchFunc(values, v, order)
		return found
	}
	if x.typ.Kind == record.KindString && !x.typ.Padded && len(values) <= shortList {
		texts := mapped(values, record.Value.Text)
		contains = func(v record.Value) bool { return slices.Contains(texts, v.Text()) }
	}
	eval := x.eval
	return computed(types.Boolean.WithNotNull(x.typ.NotNull), func(e *exec.Env, row exec.Row) (record.Value, error) {
		v, err := eval(e, row)
		if err != nil || v.IsNull() {
			return v, err
		}
		return record.Bool(contains(v)), nil
	}), true
}
