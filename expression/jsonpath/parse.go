package jsonpath

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/expression/jsontext"
)

// failed is the offset that a parser's methods return after an error.
const failed = -1

// A parser validates JSON and appends its nodes. Each method takes the offset
// where something starts and returns the offset after it.
type parser struct {
	text      string
	nodes     []node
	maxString int
	loose     int // the last offset at which the text departs from compact form
	failedAt  int
	reason    string
}

// parser empties d and returns a parser for its next text.
func (d *Document) parser(text string) parser {
	d.reset(text)
	return parser{text: text, nodes: d.nodes, maxString: d.MaxStringLength, loose: -1}
}

func (p *parser) fail(at int, reason string) int {
	p.failedAt, p.reason = at, reason
	return failed
}

func (p *parser) expected(at int, what string) int {
	return p.fail(at, jsontext.Unexpected(p.text[at:], what))
}

// trailingContent explains content that follows the document's one value.
func trailingContent(first byte, onNewLine bool) string {
	if onNewLine && strings.IndexByte(`{["-0123456789tfn`, first) >= 0 {
		return "a second value starts here; the content looks like JSON lines, which must be split into lines first"
	}
	return "more content follows the end of the JSON value"
}

var tooDeep = fmt.Sprintf("arrays and objects nest deeper than %d levels", MaxDepth)

// at returns the byte at an offset, or 0 past the end.
func (p *parser) at(i int) byte {
	if uint(i) < uint(len(p.text)) {
		return p.text[i]
	}
	return 0
}

func (p *parser) space(i int) int {
	if p.at(i) > ' ' {
		return i
	}
	p.loose = i
	return jsontext.SkipSpace(p.text, i)
}

func (p *parser) scalar(kind Kind, start, end int, flags nodeFlags) int {
	if p.loose < start {
		flags |= compact
	}
	p.add(node{start: uint32(start), end: uint32(end), next: uint32(len(p.nodes) + 1), kind: kind, flags: flags})
	return end
}

func (p *parser) value(i, depth int) int {
	switch c := p.at(i); c {
	case '"':
		return p.string(i)
	case '{':
		return p.container(i, depth, Object, '}')
	case '[':
		return p.container(i, depth, Array, ']')
	case 't':
		return p.word(i, Bool, "true")
	case 'f':
		return p.word(i, Bool, "false")
	case 'n':
		return p.word(i, Null, "null")
	default:
		if c == '-' || isDigit(c) {
			return p.number(i)
		}
		return p.expected(i, "a value")
	}
}

func (p *parser) word(i int, kind Kind, word string) int {
	if !strings.HasPrefix(p.text[i:], word) {
		return p.expected(i, "a value")
	}
	return p.scalar(kind, i, i+len(word), 0)
}

func (p *parser) container(start, depth int, kind Kind, closer byte) int {
	if depth >= MaxDepth {
		return p.fail(start, tooDeep)
	}
	self := len(p.nodes)
	p.add(node{start: uint32(start), kind: kind})
	count := uint32(0)
	i := p.space(start + 1)
	for ; p.at(i) != closer; count++ {
		if count > 0 {
			if p.at(i) != ',' {
				return p.expected(i, "',' or '"+string(closer)+"'")
			}
			i = p.space(i + 1)
		}
		if kind == Object {
			if i = p.name(i); i == failed {
				return failed
			}
		}
		if i = p.value(i, depth+1); i == failed {
			return failed
		}
		i = p.space(i)
	}
	n := &p.nodes[self]
	n.end, n.next, n.count = uint32(i+1), uint32(len(p.nodes)), count
	if p.loose < start {
		n.flags = compact
	}
	return i + 1
}

// name reads a member's name and its colon.
func (p *parser) name(i int) int {
	if p.at(i) != '"' {
		return p.expected(i, "a name in double quotes")
	}
	if i = p.string(i); i == failed {
		return failed
	}
	if i = p.space(i); p.at(i) != ':' {
		return p.expected(i, "':'")
	}
	return p.space(i + 1)
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// digits reads one digit or more.
func (p *parser) digits(i int) int {
	if !isDigit(p.at(i)) {
		return p.expected(i, "a digit")
	}
	for isDigit(p.at(i)) {
		i++
	}
	return i
}

func (p *parser) number(start int) int {
	whole := start
	if p.at(whole) == '-' {
		whole++
	}
	i := p.digits(whole)
	if i == failed {
		return failed
	}
	zero := p.text[whole] == '0'
	if zero && i > whole+1 {
		return p.fail(whole, "a number has a leading zero")
	}
	asJavaWrites := !zero || whole == start
	if point := i; p.at(point) == '.' {
		if i = p.digits(point + 1); i == failed {
			return failed
		}
		asJavaWrites = jsontext.AsJavaWrites(p.text[whole:point], p.text[point+1:i])
	}
	if p.at(i)|0x20 == 'e' {
		if i++; p.at(i) == '+' || p.at(i) == '-' {
			i++
		}
		if i = p.digits(i); i == failed {
			return failed
		}
		asJavaWrites = false
	}
	if !asJavaWrites {
		p.loose = start
	}
	return p.scalar(Number, start, i, 0)
}

func (p *parser) string(start int) int {
	var flags nodeFlags
	spare := 0 // bytes beyond one for each character
	for i := start + 1; ; {
		i = jsontext.SkipPlain(p.text, i)
		size := 0
		switch c := p.at(i); {
		case c == '"':
			if p.maxString > 0 && i-start-1-spare > p.maxString {
				return p.fail(i, fmt.Sprintf("the string that ends here is longer than %d characters", p.maxString))
			}
			return p.scalar(String, start, i+1, flags)
		case c == '\\':
			flags = escaped
			if _, size = jsontext.Unescape(p.text[i:]); size == 0 {
				return p.fail(i, jsontext.BadEscape)
			}
			if size > 2 || p.text[i+1] == '/' {
				p.loose = i
			}
		case c >= utf8.RuneSelf:
			if _, size = utf8.DecodeRuneInString(p.text[i:]); size == 1 {
				return p.expected(i, "a character")
			}
		case c == 0:
			return p.expected(i, "the closing quote of a string")
		default:
			return p.fail(i, fmt.Sprintf("a string holds the control character %q, which must be escaped", c))
		}
		i += size
		spare += size - 1
	}
}

// add doubles the room when it is full. Append's smaller steps would copy a large index five times over.
func (p *parser) add(n node) {
	if len(p.nodes) == cap(p.nodes) {
		p.nodes = slices.Grow(p.nodes, len(p.nodes))
	}
	p.nodes = append(p.nodes, n)
}
