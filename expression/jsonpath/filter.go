package jsonpath

import (
	"errors"
	"strings"

	"runnel.example/runnel/expression/javaregex"
)

// A condition is a filter's test of one item.
type condition func(d *Document, item Value) (bool, error)

// errMismatch is an operator applied to the wrong kind of value. It makes the
// whole filter reject the item, whatever negation surrounds it.
var errMismatch = errors.New("a filter cannot be applied to a string, number, boolean or null")

// operandEnders end a path within a filter.
const operandEnders = ")<>=~!&|"

// accepts applies a filter, and drops whatever it computed on the way.
func (d *Document) accepts(filter condition, item Value) (bool, error) {
	before, known := d.mark(), len(d.known)
	ok, err := filter(d, item)
	if len(d.known) == known {
		d.release(before)
	}
	if err != nil && errors.Is(err, errMismatch) {
		return false, nil
	}
	return ok, err
}

// parenthesized reads a condition and its closing parenthesis.
func (c *compiler) parenthesized() condition {
	either := c.chain("||", true, func() condition { return c.chain("&&", false, c.term) })
	c.expect(")")
	return either
}

// chain reads conditions joined by an operator, for which the first to give
// the decisive answer settles the matter.
func (c *compiler) chain(operator string, decisive bool, read func() condition) condition {
	parts := []condition{read()}
	for c.accept(operator) {
		parts = append(parts, read())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return func(d *Document, item Value) (bool, error) {
		for _, part := range parts {
			if ok, err := part(d, item); ok == decisive || err != nil {
				return ok, err
			}
		}
		return !decisive, nil
	}
}

func (c *compiler) term() condition {
	defer c.nest()()
	switch {
	case c.accept("("):
		return c.parenthesized()
	case !c.accept("!"):
		return c.comparison()
	}
	var negated condition
	if c.skipSpace(); c.sees("$@") {
		negated = exists(c.path(operandEnders))
		if c.skipSpace(); !c.sees(")&|") {
			c.fail("to negate a comparison, put it in parentheses: !(...)")
		}
	} else {
		negated = c.term()
	}
	return func(d *Document, item Value) (bool, error) {
		ok, err := negated(d, item)
		return !ok, err
	}
}

func (c *compiler) comparison() condition {
	if c.sees("/") {
		re := c.pattern()
		c.expect("=~")
		return matches(c.operand(operandEnders), re)
	}
	left := c.operand(operandEnders)
	if c.skipSpace(); left.path != nil && c.sees(")&|") {
		return exists(left.path)
	}
	if c.cut("=~") {
		return matches(left, c.pattern())
	}
	test := c.operator()
	right := c.operand(operandEnders)
	return func(d *Document, item Value) (bool, error) {
		a, err := left.side(d, item)
		if err != nil {
			return false, err
		}
		b, err := right.side(d, item)
		if err != nil {
			return false, err
		}
		return test(a, b)
	}
}

func (c *compiler) operator() operator {
	start := c.pos
	for c.sees("<>=!") {
		c.pos++
	}
	if c.pos == start {
		c.until(blanks + `)['"$@`)
	}
	name := c.text[start:c.pos]
	test, ok := operators[strings.ToLower(name)]
	switch {
	case name == "":
		c.fail("expected an operator")
	case !ok:
		c.failAt(start, "unknown operator %s", name)
	}
	return test
}

// exists tests that a path meets no missing name. As in Jayway, it starts at
// the item even if written with $, and an indefinite path may match nothing.
func exists(p *Path) condition {
	return func(d *Document, item Value) (bool, error) {
		_, err := search{doc: d, path: p, needsNames: true}.result(item)
		if err != nil && errors.Is(err, ErrNotFound) {
			return false, nil
		}
		return err == nil, err
	}
}

// matches tests the whole text of a value, or of any element of an array.
func matches(subject operand, re *javaregex.Regexp) condition {
	test := func(v Value) (bool, error) {
		if v.is(String) || v.is(Number) || v.is(Bool) {
			return re.Matches(v.text())
		}
		return re.Matches("")
	}
	return func(d *Document, item Value) (bool, error) {
		v, err := subject.side(d, item)
		if err != nil {
			return false, err
		}
		if !v.is(Array) {
			return test(v)
		}
		for element := range v.Elements() {
			if ok, err := test(element); ok || err != nil {
				return ok, err
			}
		}
		return false, nil
	}
}
