package expression

import (
	"fmt"
	"strconv"
)

// parser compiles one ${...} by recursive descent:
//
//	expression = "${" subject { ":" call } "}"
//	subject    = name | string | parameter | call | expression
//	call       = name "(" [ argument { "," argument } ] ")"
//	argument   = string | number | "true" | "false" | "null" | parameter | expression
type parser struct {
	*compiler
	lexer
	depth int
}

// parse compiles text, which is one ${...} at the given offset of the value.
func (c *compiler) parse(text string, offset, depth int) (node, error) {
	if depth == 0 {
		c.calls = 0
	}
	p := parser{compiler: c, lexer: lexer{text: text, base: offset}, depth: depth}
	n, err := p.expression(p.next())
	if err != nil {
		return node{}, err
	}
	if t := p.next(); t.kind != tokenEnd {
		return node{}, p.unexpected(t, "nothing after the closing brace")
	}
	return n, nil
}

func (p *parser) errorAt(t token, format string, args ...any) error {
	return p.src.syntaxError(t.offset, format, args...)
}

func (p *parser) unexpected(t token, want string) error {
	if t.kind == tokenInvalid {
		return p.errorAt(t, "%s", t.text)
	}
	return p.errorAt(t, "expected %s, found %v", want, t)
}

// expression compiles the rest of an expression after its dollar sign.
func (p *parser) expression(dollar token) (node, error) {
	if !p.accept('{') {
		return node{}, p.errorAt(dollar, `expected "{" after "$"; a name with a dollar sign needs quotes, as in ${'$1'}`)
	}
	if p.depth++; p.depth > maxNesting {
		return node{}, p.errorAt(dollar, "expressions are nested more than %d deep", maxNesting)
	}
	defer func() { p.depth-- }()

	n, err := p.subject()
	for err == nil && p.accept(':') {
		name := p.next()
		switch {
		case name.kind != tokenName:
			err = p.unexpected(name, "a function name")
		case n.reduced:
			err = p.errorAt(name, "no function can follow count() or join(); write ${literal(${...}):%s(...)}", name.text)
		default:
			n, err = p.call(name, &n)
		}
	}
	if err != nil {
		return node{}, err
	}
	if t := p.next(); !t.is('}') {
		return node{}, p.unexpected(t, `":" or "}"`)
	}
	if n.group != nil {
		if n.kind != boolean {
			return node{}, p.errorAt(dollar, "%s", n.group.needs())
		}
		return n.group.test(n.eval), nil
	}
	n.reduced = false
	return n, nil
}

func (p *parser) subject() (node, error) {
	t := p.next()
	switch {
	case t.kind == tokenParameter:
		return p.parameter(t)
	case t.kind == tokenNumber:
		return node{}, p.errorAt(t, "a name that starts with a number needs quotes, and a number needs literal()")
	case t.kind == tokenName:
		if ahead := p.lexer; ahead.accept('(') {
			return p.call(t, nil)
		}
		if _, keyword := keywords[t.text]; keyword || p.functions.has(t.text) {
			return node{}, p.errorAt(t, "%s is a reserved word; write ${'%[1]s'} for the attribute of that name", t.text)
		}
		return p.attribute(constant(textValue(halveBackslashes(t.text)))), nil
	case t.kind == tokenString || t.is('$'):
		name, err := p.argument(t)
		if err != nil {
			return node{}, err
		}
		return p.attribute(p.asText(name)), nil
	}
	return node{}, p.unexpected(t, "an attribute name or a function")
}

var keywords = map[string]value{"true": boolValue(true), "false": boolValue(false), "null": {}}

func (p *parser) argument(t token) (node, error) {
	switch {
	case t.kind == tokenString:
		return p.quoted(t.text, t.offset+1, p.depth)
	case t.kind == tokenParameter:
		return p.parameter(t)
	case t.kind == tokenNumber:
		return p.number(t)
	case t.is('$'):
		return p.expression(t)
	case t.kind == tokenName:
		if v, ok := keywords[t.text]; ok {
			return constant(v), nil
		}
		return node{}, p.errorAt(t, "%v cannot be an argument: put text in quotes, and an attribute or function in ${...}", t)
	}
	return node{}, p.unexpected(t, "an argument")
}

func (p *parser) number(t token) (node, error) {
	if !allDigits(trimSign(t.text)) {
		f, _ := strconv.ParseFloat(t.text, 64) // out of range is infinite, as in Java
		return constant(decimalValue(f)), nil
	}
	n, err := strconv.ParseInt(t.text, 10, 64)
	if err != nil {
		return node{}, p.errorAt(t, "%v does not fit in 64 bits", t)
	}
	return constant(wholeValue(n)), nil
}

func (p *parser) parameter(t token) (node, error) {
	param, ok := findParameter(p.Parameters, t.text)
	switch {
	case !ok:
		return node{}, p.errorAt(t, undefinedParameter, t.text)
	case param.Sensitive:
		return node{}, p.errorAt(t, "sensitive parameter %q cannot be used inside ${...}", t.text)
	}
	return constant(textOrNull(param.Value, !param.Unset)), nil
}

// call compiles a function call. The subject is nil if it starts the expression.
func (p *parser) call(name token, subject *node) (node, error) {
	if p.calls++; p.calls > maxCalls {
		return node{}, p.errorAt(name, "the expression calls more than %d functions", maxCalls)
	}
	f, err := p.functions.find(name.text, subject != nil)
	if err != nil {
		return node{}, p.errorAt(name, "%v", err)
	}
	c := &call{compiler: p.compiler, function: f, offset: name.offset}
	if err := p.arguments(c); err != nil {
		return node{}, err
	}
	if subject != nil {
		c.subject = *subject
	}
	return c.compile()
}

func (p *parser) arguments(c *call) error {
	if t := p.next(); !t.is('(') {
		return p.unexpected(t, fmt.Sprintf(`"(" after %s`, c.function.name))
	}
	if p.accept(')') {
		return nil
	}
	for {
		t := p.next()
		arg, err := p.argument(t)
		if err != nil {
			return err
		}
		c.args, c.argOffsets = append(c.args, arg), append(c.argOffsets, t.offset)
		if t = p.next(); t.is(')') {
			return nil
		} else if !t.is(',') {
			return p.unexpected(t, `"," or ")"`)
		}
	}
}
