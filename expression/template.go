package expression

import (
	"iter"
	"strings"
)

// This file tells ${...} from the text around it, both in a property value and
// inside a quoted string. The two treat $$ a little differently, and flows
// depend on the details, so each follows NiFi's rules as they are.

// span is the bytes from start up to end.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

// gaps yields each span together with the text before it, and last the rest of
// the text with an empty span.
func gaps(text string, spans []span) iter.Seq2[span, span] {
	return func(yield func(gap, next span) bool) {
		at := 0
		for _, s := range spans {
			if !yield(span{at, s.start}, s) {
				return
			}
			at = s.end
		}
		yield(span{at, len(text)}, span{})
	}
}

// findExpressions returns the outermost ${...} of text, and the offset of one
// that is never closed, or -1.
func findExpressions(text string) (spans []span, unclosed int) { return findBraces(text, false) }

// findBraces finds the braces that follow an odd number of dollar signs or,
// with escaped set, an even number. Then a span takes in all of the signs.
func findBraces(text string, escaped bool) (spans []span, unclosed int) {
	for at := 0; ; {
		before, _, found := strings.Cut(text[at:], "${")
		if !found {
			return spans, -1
		}
		start, brace := at+len(strings.TrimRight(before, "$")), at+len(before)+1
		if even := (brace-start)%2 == 0; even != escaped {
			at = brace
			continue
		}
		if !escaped {
			start = brace - 1
		}
		if at = closingBrace(text, brace) + 1; at == 0 {
			return spans, start
		}
		spans = append(spans, span{start, at})
	}
}

// closingBrace returns the offset of the brace that closes the one at open, or -1.
func closingBrace(text string, open int) int {
	depth, commentEnd, lineBreaks := 0, 0, true
	for i := open; i < len(text); i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		case '\\':
			if i+1 < len(text) && strings.IndexByte(`\'"`, text[i+1]) >= 0 {
				i++
			}
		case '#':
			if lineBreaks && i >= commentEnd && !isNameByte(text[i-1]) && !strings.HasPrefix(text[i:], "#{") {
				commentEnd = i + commentLength(text[i:])
				lineBreaks = commentEnd > i // without one there are no more comments to look for
			}
		case '\'', '"':
			if i < commentEnd {
				continue
			}
			if i = closingQuote(text, i); i < 0 {
				return -1
			}
		}
	}
	return -1
}

// closingQuote returns the offset of the quote that closes the one at open, or -1.
func closingQuote(text string, open int) int {
	for i := open + 1; i < len(text); i++ {
		switch text[i] {
		case text[open]:
			return i
		case '\\':
			i++
		}
	}
	return -1
}

// compiler holds what is fixed while one property value compiles.
type compiler struct {
	Options
	functions *functionIndex
	src       *source
	calls     int           // in the outermost expression being parsed
	nested    *cache[*Expr] // what evaluateELString has compiled, at any depth
	named     func(string)  // is told of each attribute whose name is written out, if set
	called    []*function   // each once
}

func (c *compiler) compile(typed string) (*Expr, error) {
	spans, _ := findExpressions(typed)
	text, src, err := substitute(typed, spans, c.Parameters)
	if err != nil {
		return nil, err
	}
	c.src = src
	spans, unclosed := findExpressions(text)
	if unclosed >= 0 && c.callsFunction(text[unclosed:]) {
		// Other text may hold a lone ${, but this is an expression with a slip in it.
		if _, err := c.parse(text[unclosed:], unclosed, 0); err != nil {
			return nil, err
		}
	}
	if len(spans) == 0 {
		return c.newExpr([]node{constant(textValue(unescapePlain(text)))}), nil
	}
	var parts []node
	for gap, s := range gaps(text, spans) {
		literal := halveLeadingDollars(gap.of(text))
		if s == (span{}) {
			parts = appendLiteral(parts, literal)
			break
		}
		n, err := c.parse(s.of(text), s.start, 0)
		if err != nil {
			return nil, err
		}
		if n.attribute && strings.Trim(literal, "$") != "" {
			literal = halveTrailingDollars(literal)
		}
		n = c.printable(n)
		n.expression = true
		parts = append(appendLiteral(parts, literal), n)
	}
	return c.newExpr(parts), nil
}

func (c *compiler) newExpr(parts []node) *Expr {
	if len(parts) == 1 {
		return &Expr{parts: parts, whole: parts[0], functions: c.called}
	}
	return &Expr{parts: parts, whole: c.concat(0, parts...), functions: c.called}
}

// callsFunction reports whether text, which starts with ${, goes on as an
// expression with a call in it would.
func (c *compiler) callsFunction(text string) bool {
	l := lexer{text: text[len("${"):]}
	t := l.next()
	if l.accept(':') {
		t = l.next()
	}
	return t.kind == tokenName && c.functions.has(t.text) && l.accept('(')
}

// quoted compiles the inside of a quoted string, which may hold expressions.
func (c *compiler) quoted(text string, offset, depth int) (node, error) {
	spans, _ := findExpressions(text)
	if len(spans) == 0 {
		return constant(textValue(unescapeQuoted(text))), nil
	}
	var parts []node
	for gap, s := range gaps(text, spans) {
		literal := gap.of(text)
		if s == (span{}) {
			parts = appendLiteral(parts, unescapeQuoted(literal))
			break
		}
		n, err := c.parse(s.of(text), offset+s.start, depth)
		if err != nil {
			return node{}, err
		}
		if n.attribute {
			literal = halveTrailingDollars(literal)
		}
		parts = append(appendLiteral(parts, unescapeQuoted(literal)), n)
	}
	if len(parts) == 1 {
		return c.asText(parts[0]), nil
	}
	return c.concat(offset, parts...), nil
}

func appendLiteral(parts []node, literal string) []node {
	if literal == "" {
		return parts
	}
	return append(parts, constant(textValue(literal)))
}

// unescapePlain turns $${...} into ${...} in a value that has no expression.
// A value without that escape keeps all of its dollar signs.
func unescapePlain(text string) string {
	spans, _ := findBraces(text, true)
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	for gap, s := range gaps(text, spans) {
		out.WriteString(halveLeadingDollars(gap.of(text)))
		out.WriteString(halveLeadingDollars(s.of(text)))
	}
	return out.String()
}

// unescapeQuoted resolves $${...} and \\ in the literal part of a quoted string.
func unescapeQuoted(text string) string {
	spans, _ := findBraces(text, true)
	var out strings.Builder
	for gap, s := range gaps(text, spans) {
		out.WriteString(halveBackslashes(gap.of(text)))
		out.WriteString(halveBackslashes(halveLeadingDollars(s.of(text))))
	}
	return out.String()
}

// halveLeadingDollars turns each $$ before the first opening brace into $.
func halveLeadingDollars(text string) string {
	before, _, _ := strings.Cut(text, "{")
	return strings.ReplaceAll(before, "$$", "$") + text[len(before):]
}

func halveTrailingDollars(text string) string {
	signs := len(text) - len(strings.TrimRight(text, "$"))
	return text[:len(text)-signs/2]
}

// halveBackslashes turns \\ into \, and drops a last backslash that escapes nothing.
func halveBackslashes(text string) string {
	if trailing := len(text) - len(strings.TrimRight(text, `\`)); trailing%2 == 1 {
		text = text[:len(text)-1]
	}
	return strings.ReplaceAll(text, `\\`, `\`)
}
