package xpaths

import (
	"cmp"
	"slices"
)

// An expr is a compiled part of an expression.
type expr struct {
	// run pushes its items.
	run func(e *evaluation, f focus)
	// literal is its value, if it is one.
	literal item
	// last is the step that gives its nodes, if it is a path that ends in one.
	last *step
	// noNumber is set if it is sure to give no number, which in a predicate would be a position.
	noNumber bool
	// positional is set for a predicate that may depend on position() or last().
	positional bool
}

func constant(it item) *expr {
	return &expr{literal: it, noNumber: !it.isNumber(), run: func(e *evaluation, _ focus) { e.push(it) }}
}

// single is an expression that gives one item or nothing.
func single(noNumber bool, value func(e *evaluation, f focus) item) *expr {
	return &expr{noNumber: noNumber, run: func(e *evaluation, f focus) {
		if it := value(e, f); it.kind != nothing {
			e.push(it)
		}
	}}
}

func contextItem() *expr { return &expr{run: func(e *evaluation, f focus) { e.push(f.item) }} }

func stepping(s *step) *expr { return &expr{run: s.run, last: s, noNumber: true} }

// asCondition has a path stop at its first node, since only whether it has one counts.
func asCondition(x *expr) *expr {
	if x.last != nil && len(x.last.rest) == 0 {
		x.last.limit = 1
	}
	return x
}

func sequence(parts []*expr) *expr {
	return &expr{run: func(e *evaluation, f focus) {
		for _, part := range parts {
			part.run(e, f)
		}
		e.spend(len(parts))
	}}
}

func conditional(condition, then, otherwise *expr) *expr {
	return &expr{noNumber: then.noNumber && otherwise.noNumber, run: func(e *evaluation, f focus) {
		if e.holds(condition, f) {
			then.run(e, f)
		} else {
			otherwise.run(e, f)
		}
	}}
}

func logical(operator string, left, right *expr) *expr {
	left, right, decisive := asCondition(left), asCondition(right), operator == "or"
	return single(true, func(e *evaluation, f focus) item {
		if e.holds(left, f) == decisive {
			return ofBoolean(decisive)
		}
		return ofBoolean(e.holds(right, f))
	})
}

// Each of generalComparisons and valueComparisons asks for the relation at its place.
var (
	generalComparisons = []string{"=", "!=", "<", "<=", ">", ">="}
	valueComparisons   = []string{"eq", "ne", "lt", "le", "gt", "ge"}
	relations          = []relation{equal, less | greater | unordered, less, less | equal, greater, greater | equal}
)

// compareAny holds if any item on the left has the relation to any on the right.
func compareAny(wanted relation, left, right *expr) *expr {
	return single(true, func(e *evaluation, f focus) item {
		base := len(e.stack)
		left.run(e, f)
		others := e.atoms(e.all(right, f))
		items := e.stack[base:]
		e.stack = e.stack[:base]
		for _, it := range items {
			e.spend(len(others))
			it = e.atom(it)
			for _, other := range others {
				if order(it.like(other), other.like(it))&wanted != 0 {
					return ofBoolean(true)
				}
			}
		}
		return ofBoolean(false)
	})
}

// binary applies an operator to one value on each side, and gives nothing if a side has none.
func binary(operator string, left, right *expr, noNumber bool, apply func(a, b item) item) *expr {
	return single(noNumber, func(e *evaluation, f focus) item {
		a, b := e.atom(e.one(left, f, operator)), e.atom(e.one(right, f, operator))
		if a.kind == nothing || b.kind == nothing {
			return item{}
		}
		return apply(a, b)
	})
}

func compareValues(operator string, wanted relation, left, right *expr) *expr {
	return binary(operator, left, right, true, func(a, b item) item { return ofBoolean(order(a, b)&wanted != 0) })
}

func arithmetic(operator string, left, right *expr) *expr {
	return binary(operator, left, right, false, func(a, b item) item { return calculate(operator, a.number(operator), b.number(operator)) })
}

func union(_ string, left, right *expr) *expr {
	return &expr{noNumber: true, run: func(e *evaluation, f focus) {
		base := len(e.stack)
		left.run(e, f)
		right.run(e, f)
		if slices.ContainsFunc(e.stack[base:], item.isValue) {
			fail("a union takes only nodes")
		}
		e.arrange(base)
	}}
}

// joined is left/right.
func joined(left, right *expr) *expr {
	return &expr{last: right.last, noNumber: right.noNumber, run: func(e *evaluation, f focus) {
		base := len(e.stack)
		left.run(e, f)
		end := len(e.stack)
		// Many nodes may lead to the same ones, so repeats are dropped before they pile up.
		crowded := end + 2*(len(e.doc.nodes)+len(e.doc.attrs))
		for i := base; i < end; i++ {
			if e.spend(1); e.stack[i].isValue() {
				fail("a path cannot go on from %s", e.stack[i].describe())
			}
			if right.run(e, focus{e.stack[i], i - base + 1, end - base}); len(e.stack) > crowded && !e.stack[end].isValue() {
				e.arrange(end)
			}
		}
		e.stack = append(e.stack[:base], e.stack[end:]...)
		e.arrange(base)
	}}
}

// arrange puts the nodes from base on in document order, each once. Values stay as they are.
func (e *evaluation) arrange(base int) {
	items, inOrder := e.stack[base:], true
	for i := 1; i < len(items); i++ {
		if items[i].isValue() != items[0].isValue() {
			fail("a path gives both nodes and values")
		}
		inOrder = inOrder && items[i-1].bits < items[i].bits
	}
	if !inOrder && !items[0].isValue() {
		e.spend(len(items))
		slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.bits, b.bits) })
		e.stack = e.stack[:base+len(slices.Compact(items))]
	}
}

func filtered(x, predicate *expr) *expr {
	return &expr{noNumber: x.noNumber, run: func(e *evaluation, f focus) {
		base := len(e.stack)
		x.run(e, f)
		e.filter(base, predicate)
	}}
}

// filter keeps, of the items from base on, those that a predicate chooses.
func (e *evaluation) filter(base int, predicate *expr) {
	size, kept := len(e.stack)-base, base
	for position := 1; position <= size; position++ {
		e.spend(1)
		it := e.stack[base+position-1]
		verdict := e.all(predicate, focus{it, position, size})
		if len(verdict) == 1 && verdict[0].isNumber() {
			verdict[0] = ofBoolean(order(verdict[0], ofInteger(int64(position))) == equal)
		}
		if isTrue(verdict) {
			e.stack[kept] = it
			kept++
		}
	}
	e.stack = e.stack[:kept]
}
