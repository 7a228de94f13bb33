package recordpath

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"runnel.example/runnel/internal/suggest"
	"runnel.example/runnel/record"
)

// expr is a compiled part of a path.
type expr struct {
	run node
	// isTest marks a comparison or a filter function, which gives booleans.
	isTest   bool
	absolute bool
	// literal is missing unless the part is one.
	literal record.Value
	// plain is the names of a walk from the root that has no other steps, and else nil.
	plain []*member
}

type parser struct {
	scanner
	path                *Path
	nesting, predicates int
}

// Compile parses a path. A malformed one gives a [*SyntaxError].
func Compile(text string) (*Path, error) {
	if len(text) > MaxLength {
		return nil, &SyntaxError{1, fmt.Sprintf("it is longer than %d bytes", MaxLength)}
	}
	p := parser{scanner: scanner{text: text}, path: &Path{text: text}}
	p.path.expr = p.comparison()
	if p.rest() != "" {
		p.expected("the end")
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.path, nil
}

func (p *parser) comparison() expr {
	left := p.operand()
	for _, op := range operators {
		if p.take(op.sign) {
			return expr{run: op.compare(left, p.operand()), isTest: true}
		}
	}
	return left
}

func (p *parser) operand() expr {
	if p.nesting++; p.nesting > MaxNesting {
		p.failAt(p.at, "it nests deeper than %d levels", MaxNesting)
	}
	defer func() { p.nesting-- }()
	switch {
	case p.atAny(quotes):
		return literal(record.String(p.quoted()))
	case p.atAny(numberStarts):
		return literal(whole(p.number()))
	case p.atAny("/.["):
		return p.walk()
	}
	return p.call()
}

func whole(n int64) record.Value {
	if n == int64(int32(n)) {
		return record.Int(int32(n))
	}
	return record.Long(n)
}

func literal(v record.Value) expr {
	field := &Field{Value: v}
	return expr{literal: v, run: func(e *Evaluator, _ scope) { e.push(field) }}
}

func (p *parser) call() expr {
	start := p.at
	name := p.name()
	f, known := functions[name]
	switch {
	case name == "":
		p.expected("a path, a function or a literal")
	case !p.take("("):
		p.failAt(start, "%.80q is no path: a field is written as /name, and text as 'text'", name)
	case !known:
		hint := ""
		if nearest, ok := suggest.Nearest(name, slices.Sorted(maps.Keys(functions))); ok {
			hint = fmt.Sprintf("; did you mean %q?", nearest)
		}
		p.failAt(start, "unknown function %.80q%s", name, hint)
	}
	c := &call{name: name}
	for p.err == nil && !p.take(")") {
		if len(c.args) > 0 && !p.take(",") {
			p.expected("a comma or )")
		}
		c.args = append(c.args, p.comparison())
	}
	if p.err == nil && !f.accepts(len(c.args)) {
		p.failAt(start, "the arguments do not fit %s(%s)", name, f.params)
	}
	if p.err != nil {
		return expr{}
	}
	run := f.build(c)
	if c.invalid != nil {
		p.failAt(start, "%s: %v", name, c.invalid)
	}
	return expr{run: run, isTest: f.isTest}
}

func (p *parser) walk() expr {
	out := expr{absolute: !p.atAny(".")}
	var steps []step
	var names []*member
	switch start := p.at; {
	case p.take(".."):
		steps, p.path.readsAll = append(steps, parentStep), true
	case p.take("."):
		p.path.readsAll = p.path.readsAll || p.predicates == 0
	case p.take("/") && (p.rest() == "" || p.atAny(",)]=<>") || strings.HasPrefix(p.rest(), "!=")):
		// The root alone.
	default:
		p.at = start
	}
	for p.atAny("/[") {
		next, name := p.step()
		if name != nil && len(names) == len(steps) {
			names = append(names, name)
		}
		if next != nil {
			steps = append(steps, next)
		}
	}
	if out.absolute && len(names) == len(steps) {
		out.plain = append([]*member{}, names...)
	}
	switch {
	case !out.absolute:
	case len(names) == 0:
		p.path.readsAll = true
	case !slices.Contains(p.path.reads, names[0].name):
		p.path.reads = append(p.path.reads, names[0].name)
	}
	out.run = walk(out.absolute, steps)
	return out
}

// step also returns the name of a step to a child. "/." is no step at all.
func (p *parser) step() (step, *member) {
	switch {
	case p.take("["):
		defer p.need("]")
		return p.bracket(), nil
	case p.take("//"):
		if p.take("*") {
			return descendants(nil), nil
		}
		return descendants(p.member()), nil
	}
	p.need("/")
	switch {
	case p.take(".."):
		p.path.readsAll = true
		return parentStep, nil
	case p.take("."):
		return nil, nil
	case p.take("*"):
		return childrenStep, nil
	}
	m := p.member()
	return m.step, m
}

func (p *parser) member() *member {
	if p.atAny(quotes) {
		return &member{name: p.quoted()}
	}
	name := p.name()
	if name == "" {
		p.expected("a field's name, which needs quotes if it starts with a digit or has a sign in it")
	}
	return &member{name: name}
}

func (p *parser) bracket() step {
	if p.take("*") {
		return everyElementStep
	}
	// A literal starts a list of keys or indexes, unless it is compared with something.
	start := p.at
	if p.atAny(quotes) {
		keys := []string{p.quoted()}
		for p.take(",") {
			keys = append(keys, p.quoted())
		}
		if len(keys) > 1 || !p.atAny("=!<>") {
			return keysStep(keys)
		}
	} else if p.atAny(numberStarts) {
		spans := []span{p.span()}
		for p.take(",") {
			spans = append(spans, p.span())
		}
		if len(spans) > 1 || !p.atAny("=!<>") {
			return spansStep(spans)
		}
	}
	p.at = start
	p.predicates++
	test := p.comparison()
	p.predicates--
	if !test.isTest {
		p.failAt(start, "a predicate must be a comparison or a filter function")
	}
	return predicateStep(test)
}

func (p *parser) span() span {
	first := p.number()
	if p.take("..") {
		return span{first, p.number()}
	}
	return span{first, first}
}
