// Package query is the language in which RouteHL7 asks about a message.
package query

import (
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/hl7/internal/message"
)

const (
	maxDepth  = 200
	maxTokens = 100_000
	// maxSteps is a field, a component, a subcomponent, and that again.
	maxSteps = 4
)

var (
	keywords    = []string{"DECLARE", "AS", "REQUIRED", "OPTIONAL", "SELECT", "MESSAGE", "WHERE", "AND", "OR", "NOT", "IS", "NULL"}
	comparisons = []string{"=", "!=", "<", "<=", ">", ">="}
)

// parser keeps its first error, and from then on is at the end.
type parser struct {
	source string
	tokens []token
	query  Query
	depth  int
	err    error
}

// Compile reads a query that selects the message.
func Compile(source string) (*Query, error) {
	tokens, err := lex(source)
	if err != nil {
		return nil, err
	}
	p := &parser{source: source, tokens: tokens}
	if len(tokens) > maxTokens {
		p.fail("the query has more than %d words", maxTokens)
	}
	for more := p.accept("DECLARE"); more; more = p.accept(",") {
		p.declaration()
	}
	p.expect("SELECT")
	if p.expect("MESSAGE"); p.accept("AS") {
		p.name()
	}
	if p.accept("WHERE") {
		p.query.where = p.conditions()
	}
	if p.tokens[0].kind != end {
		p.expected("the end of the query")
	}
	return &p.query, p.err
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = problem(p.source, p.tokens[0].at, format, args...)
	}
	p.tokens = p.tokens[len(p.tokens)-1:]
}

func (p *parser) expected(what string) {
	if p.tokens[0].kind == end {
		p.fail("expected %s, but the query ends", what)
	}
	p.fail("expected %s, not %.40q", what, p.tokens[0].text)
}

func (p *parser) next() token {
	t := p.tokens[0]
	if t.kind != end {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) accept(keywordOrSymbol string) bool {
	found := p.tokens[0].kind != text && strings.EqualFold(p.tokens[0].text, keywordOrSymbol)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(keywordOrSymbol string) {
	if !p.accept(keywordOrSymbol) {
		p.expected(keywordOrSymbol)
	}
}

func (p *parser) name() string {
	if t := p.tokens[0]; t.kind != word || message.IsSegmentName(t.text) || slices.Contains(keywords, t.text) {
		p.expected("a name that is not a segment's or a keyword")
	}
	return p.next().text
}

func (p *parser) declared(name string) int {
	return slices.IndexFunc(p.query.declarations, func(d declaration) bool { return d.name == name })
}

func (p *parser) declaration() {
	if p.declared(p.tokens[0].text) >= 0 {
		p.fail("%q is declared twice", p.tokens[0].text)
	} else if len(p.query.declarations) == maxDepth {
		p.fail("more than %d names are declared", maxDepth)
	}
	d := declaration{name: p.name()}
	p.expect("AS")
	if d.optional = p.accept("OPTIONAL"); !d.optional && !p.accept("REQUIRED") {
		p.expected("REQUIRED or OPTIONAL")
	}
	if p.tokens[0].kind != word || !message.IsSegmentName(p.tokens[0].text) {
		p.expected("a segment, such as OBX")
	}
	d.segment = p.next().text
	p.query.declarations = append(p.query.declarations, d)
}

// conditions joins from left to right: AND does not bind more tightly than OR.
func (p *parser) conditions() condition {
	for all := p.condition(); ; {
		left := all
		switch {
		case p.accept("AND"):
			right := p.condition()
			all = func(e *evaluation) bool { return left(e) && right(e) }
		case p.accept("OR"):
			right := p.condition()
			all = func(e *evaluation) bool { return left(e) || right(e) }
		default:
			return all
		}
	}
}

func (p *parser) condition() condition {
	if p.depth++; p.depth > maxDepth {
		p.fail("conditions nest more than %d deep", maxDepth)
	}
	defer func() { p.depth-- }()
	if p.accept("NOT") {
		inner := p.condition()
		return func(e *evaluation) bool { return !inner(e) }
	}
	if !p.atBracketedOperand() && p.accept("(") {
		inner := p.conditions()
		p.expect(")")
		return inner
	}
	left := p.operand()
	if is := p.accept("IS"); is || p.accept("NOT") {
		wantNull := is && !p.accept("NOT")
		p.expect("NULL")
		return func(e *evaluation) bool { return e.isNull(left) == wantNull }
	}
	if p.tokens[0].kind != symbol || !slices.Contains(comparisons, p.tokens[0].text) {
		p.expected("a comparison, IS NULL or NOT NULL")
	}
	operator := p.next().text
	return compare(left, operator, p.operand())
}

// atBracketedOperand tells (PID.8) = 'F' from (PID.8 = 'F').
func (p *parser) atBracketedOperand() bool {
	if p.tokens[0].text != "(" {
		return false
	}
	for i, t := range p.tokens[1:] {
		if t.kind == symbol && t.text != "." && t.text != "-" || t.kind == word && i > 0 {
			return t.text == ")"
		}
	}
	return false
}

func (p *parser) operand() *operand {
	if p.accept("(") {
		defer p.expect(")")
	}
	o := &operand{declared: -1}
	switch t := p.tokens[0]; {
	case t.kind == text:
		o.literal = []string{p.next().text}
	case t.kind == number || t.text == "-":
		o.literal = []string{p.number()}
	case t.kind != word:
		p.expected("a field, a number or text in quotes")
	case message.IsSegmentName(t.text):
		o.segment = p.next().text
	default:
		if o.declared = p.declared(t.text); o.declared < 0 {
			p.fail("%q is neither a segment nor declared; text needs quotes", t.text)
		}
		p.next()
	}
	for o.literal == nil && len(o.steps) < maxSteps && p.accept(".") {
		n, err := strconv.ParseUint(p.tokens[0].text, 10, 30)
		if err != nil || n == 0 || p.tokens[0].kind != number {
			p.expected("a number from 1")
		}
		p.next()
		o.steps = append(o.steps, int(n))
	}
	return o
}

func (p *parser) number() (spelled string) {
	digits := func() string {
		if p.tokens[0].kind != number {
			p.expected("digits")
		}
		return p.next().text
	}
	if p.accept("-") {
		spelled = "-"
	}
	whole := strings.TrimLeft(digits(), "0")
	if spelled += whole; whole == "" {
		spelled += "0"
	}
	if p.accept(".") {
		spelled += "." + digits()
	}
	return spelled
}
