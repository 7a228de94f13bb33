package xpaths

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"runnel.example/runnel/catalog/internal/xmltext"
	"runnel.example/runnel/component"
)

const (
	maxLength = 64 << 10
	xmlSpace  = "http://www.w3.org/XML/1998/namespace"
)

var tokenSyntax = sync.OnceValue(func() *regexp.Regexp {
	const name = `[\pL_][\pL\pN\pM_.-]*`
	return regexp.MustCompile(`(?:"[^"]*")+|(?:'[^']*')+|(?:\*|` + name + `)(?::(?:\*|` + name + `))?|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|::|//|\.\.|[!<>]=|\|\||=>|<<|>>|\(:|\S`)
})

// beyond has the tokens of XPath 3.1 that the parser has no use for.
var beyond = []string{"!", "=>", "<<", ">>", "is", "to", "intersect", "except", "instance", "treat", "cast", "castable", "$", "?", "#", "{", "[", "(:"}

// Compile compiles an expression. What XPath 3.1 has beyond this package is not supported.
func Compile(text string) (_ *Path, err error) {
	if len(text) > maxLength {
		return nil, errors.New("is longer than 64 KB")
	}
	defer rescue(&err)
	p := parser{tokens: tokenSyntax().FindAllString(text, -1)}
	x := p.list()
	if len(p.tokens) > 0 {
		p.unexpected("an operator or the end")
	}
	return &Path{*x}, nil
}

type parser struct {
	tokens []string
	// positional says that the predicate in hand calls position() or last().
	positional bool
}

func refuse(format string, args ...any) { panic(fault{component.NotSupported(format, args...)}) }

// peek returns the token that is some way ahead, or "" past the end.
func (p *parser) peek(ahead int) string {
	if ahead >= len(p.tokens) {
		return ""
	}
	return p.tokens[ahead]
}

func (p *parser) next() string {
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

// take passes over some tokens, if they come next.
func (p *parser) take(tokens ...string) bool {
	found := slices.Equal(p.tokens[:min(len(tokens), len(p.tokens))], tokens)
	if found {
		p.tokens = p.tokens[len(tokens):]
	}
	return found
}

func (p *parser) expect(token string) {
	if !p.take(token) {
		p.unexpected(token)
	}
}

func (p *parser) unexpected(wanted string) {
	switch token := p.peek(0); {
	case token == "":
		fail("ends where %s should be", wanted)
	case slices.Contains(beyond, token):
		refuse("%q in an XPath", token)
	case token == `"` || token == "'":
		fail("has a %s that is not closed", token)
	default:
		fail("has %.40q where %s should be", token, wanted)
	}
}

func (p *parser) list() *expr {
	parts := p.parts()
	if len(parts) == 1 {
		return parts[0]
	}
	return sequence(parts)
}

func (p *parser) parts() []*expr {
	parts := []*expr{p.expression()}
	for p.take(",") {
		parts = append(parts, p.expression())
	}
	return parts
}

func (p *parser) expression() *expr {
	if p.peek(1) == "$" && slices.Contains([]string{"for", "let", "some", "every"}, p.peek(0)) {
		refuse("%q in an XPath", p.peek(0))
	}
	if !p.take("if", "(") {
		return p.chain(p.conjunction, logical, "or")
	}
	condition := asCondition(p.list())
	p.expect(")")
	p.expect("then")
	then := p.expression()
	p.expect("else")
	return conditional(condition, then, p.expression())
}

// chain parses operands with operators of one rank between them.
func (p *parser) chain(operand func() *expr, combine func(operator string, left, right *expr) *expr, operators ...string) *expr {
	x := operand()
	for slices.Contains(operators, p.peek(0)) {
		x = combine(p.next(), x, operand())
	}
	return x
}

func (p *parser) conjunction() *expr { return p.chain(p.comparison, logical, "and") }

func (p *parser) comparison() *expr {
	left := p.concatenation()
	if i := slices.Index(generalComparisons, p.peek(0)); i >= 0 {
		p.next()
		return compareAny(relations[i], left, p.concatenation())
	}
	if i := slices.Index(valueComparisons, p.peek(0)); i >= 0 {
		return compareValues(p.next(), relations[i], left, p.concatenation())
	}
	return left
}

func (p *parser) concatenation() *expr {
	return p.chain(p.sum, func(_ string, left, right *expr) *expr { return calling("concat", left, right) }, "||")
}

func (p *parser) sum() *expr     { return p.chain(p.product, arithmetic, "+", "-") }
func (p *parser) product() *expr { return p.chain(p.union, arithmetic, "*", "div", "idiv", "mod") }
func (p *parser) union() *expr   { return p.chain(p.signed, union, "|", "union") }

func (p *parser) signed() *expr {
	switch {
	case p.take("-"):
		return arithmetic("*", constant(ofInteger(-1)), p.signed())
	case p.take("+"):
		return arithmetic("*", constant(ofInteger(1)), p.signed())
	}
	return p.path()
}

func (p *parser) path() (x *expr) {
	switch token, second := p.peek(0), p.peek(1); {
	case token == "/" && !isName(second) && !isLiteral(second) && !slices.Contains([]string{"@", ".", "..", "("}, second):
		p.next()
		return root()
	case token == "/" || token == "//":
		x = root()
	default:
		x, _ = p.step()
	}
	for p.peek(0) == "/" || p.peek(0) == "//" {
		deep := p.next() == "//"
		right, s := p.step()
		if deep && s != nil && s.axis == child && len(s.rest) == 0 {
			s.axis = descendant
		} else if deep {
			x = joined(x, stepping(&step{axis: descendantOrSelf}))
		}
		x = joined(x, right)
	}
	return x
}

func root() *expr { return constant(nodeAt(0, 0)) }

// isName reports whether a token is a name, or has a * in place of one.
func isName(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return first == '*' || first == '_' || unicode.IsLetter(first)
}

func isString(token string) bool { return len(token) > 1 && (token[0] == '"' || token[0] == '\'') }

func isLiteral(token string) bool {
	digits := strings.TrimPrefix(token, ".")
	return isString(token) || digits != "" && digits[0] >= '0' && digits[0] <= '9'
}

// step parses what stands between two slashes. It returns the step too, if that is along an axis.
func (p *parser) step() (*expr, *step) {
	if x := p.primary(); x != nil {
		for p.take("[") {
			x = filtered(x, p.predicate())
		}
		return x, nil
	}
	s := &step{axis: parent}
	if !p.take("..") {
		s.axis = p.axis()
		s.test = p.nodeTest()
	}
	for p.take("[") {
		s.add(p.predicate())
	}
	return stepping(s), s
}

func (p *parser) predicate() *expr {
	outer := p.positional
	p.positional = false
	x := asCondition(p.list())
	p.expect("]")
	x.positional, p.positional = p.positional || !x.noNumber, outer
	return x
}

func (p *parser) axis() axis {
	if p.take("@") {
		return attribute
	}
	if p.peek(1) != "::" {
		return child
	}
	if p.peek(0) == "namespace" {
		refuse("the namespace axis")
	}
	i := slices.Index(axisNames, p.peek(0))
	if i < 0 {
		p.unexpected("an axis")
	}
	p.tokens = p.tokens[2:]
	return axis(i)
}

func (p *parser) nodeTest() nodeTest {
	switch {
	case p.take("node", "(", ")"):
		return nodeTest{}
	case p.take("text", "(", ")"):
		return nodeTest{kind: xmltext.Text}
	case p.take("comment", "(", ")"):
		return nodeTest{kind: xmltext.Comment}
	case !isName(p.peek(0)):
		p.unexpected("a name or a value")
	case p.peek(1) == "(":
		refuse("%.100s() in an XPath", p.peek(0))
	}
	name := p.next()
	t := nodeTest{kind: xmltext.Start, local: name, anySpace: name[0] == '*'}
	if prefix, local, ok := strings.Cut(name, ":"); ok {
		if t.local = local; prefix == "xml" {
			t.space = xmlSpace
		} else if prefix != "*" {
			fail("has a prefix, and none can be declared: write %s for %s", strings.TrimSuffix("*:"+local, ":*"), name)
		}
	}
	t.local = strings.TrimPrefix(t.local, "*")
	return t
}

// primary returns nil if a step along an axis comes next.
func (p *parser) primary() *expr {
	switch token := p.peek(0); {
	case isString(token):
		quote := p.next()[:1]
		return constant(ofString(strings.ReplaceAll(token[1:len(token)-1], quote+quote, quote)))
	case isLiteral(token):
		return constant(numberLiteral(p.next()))
	case p.take("."):
		return contextItem()
	case p.take("(", ")"):
		return sequence(nil)
	case p.take("("):
		x := p.list()
		p.expect(")")
		return x
	case functions()[token] != nil && p.take(token, "("):
		p.positional = p.positional || token == "position" || token == "last"
		if p.take(")") {
			return calling(token)
		}
		arguments := p.parts()
		p.expect(")")
		return calling(token, arguments...)
	}
	return nil
}
