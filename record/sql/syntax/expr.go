package syntax

import (
	"encoding/hex"
	"strconv"
	"strings"
)

func (p *parser) expr() *Expr {
	defer p.restore(p.depth)
	p.deeper()
	return p.junction("OR", func() *Expr { return p.junction("AND", p.negation) })
}

// junction keeps a chain flat, since programs write very long ones.
func (p *parser) junction(op string, operand func() *Expr) *Expr {
	first := operand()
	if !p.sees(op) {
		return first
	}
	e := p.pos().Apply(op, first)
	for p.accept(op) {
		e.Args = append(e.Args, operand())
	}
	return e
}

func (p *parser) negation() *Expr {
	defer p.restore(p.depth)
	if p.sees("NOT") {
		p.deeper()
		return p.next().Apply("NOT", p.negation())
	}
	e := p.sum()
	for {
		at := p.pos()
		negated := p.accept("NOT")
		switch {
		case p.accept("BETWEEN"):
			op := "BETWEEN"
			if p.acceptAny("SYMMETRIC", "ASYMMETRIC") == "SYMMETRIC" {
				op = "BETWEEN SYMMETRIC"
			}
			e = at.Apply(op, e, p.sum())
			p.expect("AND")
			e.Args = append(e.Args, p.sum())
		case p.accept("IN"):
			e = p.quantified(at.Apply(Some, e), "=")
		case p.accept("LIKE"):
			e = p.pattern(at.Apply("LIKE", e))
		case p.accept("SIMILAR", "TO"):
			e = p.pattern(at.Apply("SIMILAR TO", e))
		case p.accept("MEMBER", "OF"):
			e = at.Apply("MEMBER OF", e, p.sum())
		case negated:
			p.expected("BETWEEN, IN, LIKE or SIMILAR TO")
		case p.accept("IS"):
			negated = p.accept("NOT")
			e = p.is(at, e)
		case p.seesAny("=", "<>", "<", "<=", ">", ">="):
			e = p.comparison(e)
		default:
			return e
		}
		if p.deeper(); negated {
			e = at.Apply("NOT", e)
		}
	}
}

func (p *parser) comparison(left *Expr) *Expr {
	op := p.next()
	switch p.acceptAny("ANY", "SOME", "ALL") {
	case "":
		return op.Apply(op.key, left, p.sum())
	case "ALL":
		return p.quantified(op.Apply(All, left), op.key)
	}
	return p.quantified(op.Apply(Some, left), op.key)
}

func (p *parser) quantified(e *Expr, op string) *Expr {
	if e.Text = op; !p.sees("(") {
		p.expected("(")
	}
	if list := p.inParentheses(); len(list) == 1 && list[0].Op == Subquery {
		e.Query = list[0].Query
	} else {
		e.Args = append(e.Args, list...)
	}
	return e
}

func (p *parser) pattern(e *Expr) *Expr {
	if e.Args = append(e.Args, p.sum()); p.accept("ESCAPE") {
		e.Args = append(e.Args, p.sum())
	}
	return e
}

func (p *parser) is(at Pos, e *Expr) *Expr {
	switch {
	case p.accept("DISTINCT", "FROM"):
		return at.Apply("IS DISTINCT FROM", e, p.sum())
	case p.accept("UNKNOWN"):
		return at.Apply("IS NULL", e)
	case p.accept("JSON"):
		return at.Apply("IS JSON", e, at.keyword(p.acceptAny("VALUE", "OBJECT", "ARRAY", "SCALAR")))
	case p.sees("A", "SET"):
		panic(at.NotSupported("IS A SET"))
	}
	return at.Apply("IS "+p.expectAny("NULL", "TRUE", "FALSE", "EMPTY"), e)
}

func (p *parser) chain(operand func() *Expr, ops ...string) *Expr {
	defer p.restore(p.depth)
	e := operand()
	for p.seesAny(ops...) {
		p.deeper()
		op := p.next()
		e = op.Apply(op.key, e, operand())
	}
	return e
}

// sum gives || the precedence of *, as Calcite does.
func (p *parser) sum() *Expr {
	return p.chain(func() *Expr { return p.chain(p.signed, "*", "/", "||") }, "+", "-")
}

func (p *parser) signed() *Expr {
	defer p.restore(p.depth)
	if p.seesAny("+", "-") {
		p.deeper()
		switch op := p.next(); {
		case op.key == "+":
			return p.signed()
		case p.peek(0).kind == number:
			return &Expr{Pos: op.Pos, Op: Number, Text: "-" + p.next().text}
		default:
			return op.Apply(Negate, p.signed())
		}
	}
	for e := p.primary(); ; p.deeper() {
		switch at := p.pos(); {
		case p.accept("["):
			e = at.Apply(Index, e, p.expr())
			p.expect("]")
		case p.accept("."):
			e = &Expr{Pos: at, Op: Field, Text: p.name(), Args: []*Expr{e}}
		default:
			return e
		}
	}
}

func (p Pos) keyword(word string) *Expr { return &Expr{Pos: p, Op: String, Text: word} }

func (p *parser) primary() *Expr {
	t := p.peek(0)
	switch {
	case t.kind == number:
		return &Expr{Pos: t.Pos, Op: Number, Text: p.next().text}
	case t.kind == text:
		return t.keyword(p.text())
	case p.sees("("):
		return p.parentheses()
	case p.seesAny("NULL", "TRUE", "FALSE"):
		return t.Apply(p.next().key)
	case p.accept("CASE"):
		return p.caseOf(t.Pos)
	case p.accept("EXISTS"):
		return &Expr{Pos: t.Pos, Op: "EXISTS", Query: p.queryInParentheses()}
	case t.kind == word:
		if e := p.introduced(t); e != nil {
			return e
		}
	}
	if !p.seesName() {
		p.expected("a value")
	}
	e := &Expr{Pos: t.Pos, Op: Name, Path: []string{p.name()}}
	for p.accept(".") {
		if p.accept("*") {
			e.Op = Star
			break
		}
		e.Path = append(e.Path, p.name())
	}
	return e
}

// introduced reads what a word and the token after it start, or returns nil if the word is a name.
func (p *parser) introduced(t token) *Expr {
	after := p.peek(1)
	switch {
	case after.key == "(" && (!reserved[t.key] || p.seesAny("CAST", "LEFT", "RIGHT", "SOME")):
		return p.call()
	case after.key == "[" && p.seesAny("ARRAY", "MAP", "MULTISET"):
		e := t.Apply(strings.Replace(p.next().key, "MULTISET", "ARRAY", 1))
		p.next()
		e.Args = listOf(p, p.expr)
		p.expect("]")
		return e
	case t.key == "INTERVAL" && (after.kind == text || after.kind == number || after.key == "-" && p.peek(2).kind == text):
		p.next()
		negative := p.accept("-")
		e := &Expr{Pos: t.Pos, Op: Typed, Text: p.next().text, Type: p.interval()}
		if negative {
			return t.Apply(Negate, e)
		}
		return e
	case after.kind != text:
	case p.seesAny("DATE", "TIME", "TIMESTAMP"):
		return &Expr{Pos: t.Pos, Op: Typed, Type: &TypeName{Name: p.next().key, Precision: -1}, Text: p.text()}
	case !after.glued:
	case p.accept("X"):
		bytes, err := hex.DecodeString(p.text())
		if err != nil {
			panic(t.Errorf("a binary literal takes pairs of hexadecimal digits"))
		}
		return &Expr{Pos: t.Pos, Op: Binary, Text: string(bytes)}
	case t.key == "N" || t.key[0] == '_':
		// A character set, which changes nothing: all text is Unicode.
		p.next()
		return t.keyword(p.text())
	}
	return nil
}

// text joins the parts of a literal that goes on in another line.
func (p *parser) text() string {
	var all strings.Builder
	for line := 0; p.peek(0).kind == text && p.pos().Line > line; {
		line = p.pos().Line
		all.WriteString(p.next().text)
	}
	return all.String()
}

func (p *parser) inParentheses() []*Expr {
	if at := p.pos(); p.seesQuery(1) {
		return []*Expr{{Pos: at, Op: Subquery, Query: p.queryInParentheses()}}
	}
	return parenthesized(p, func() *Expr {
		e := p.expr()
		if e.Op == Subquery && p.seesMoreOfQuery() {
			e.Query = p.restOfQuery(nested(e.Query))
		}
		return e
	})
}

func (p *parser) parentheses() *Expr {
	at, list := p.pos(), p.inParentheses()
	if len(list) > 1 {
		return at.Apply("ROW", list...)
	}
	if e := list[0]; e.Op == "-" && intervalUnits[strings.TrimSuffix(p.peek(0).key, "S")] {
		e.Op, e.Type = Between, p.interval()
	}
	return list[0]
}

func (p *parser) caseOf(at Pos) *Expr {
	e := at.Apply("CASE")
	if !p.sees("WHEN") {
		e.Op, e.Args = "CASE OF", []*Expr{p.expr()}
	}
	p.expect("WHEN")
	for more := true; more; more = p.accept("WHEN") {
		when := p.expr()
		if e.Op == "CASE OF" {
			when = when.Apply("WHEN", when)
			for p.accept(",") {
				when.Args = append(when.Args, p.expr())
			}
		}
		p.expect("THEN")
		e.Args = append(e.Args, when, p.expr())
	}
	otherwise := p.clause("ELSE")
	if otherwise == nil {
		otherwise = at.Apply("NULL")
	}
	e.Args = append(e.Args, otherwise)
	p.expect("END")
	return e
}

// Ordinal returns the value of a literal whole number.
func (e *Expr) Ordinal() (int, bool) {
	n, err := strconv.Atoi(e.Text)
	return n, e.Op == Number && err == nil
}
