package jsonpath

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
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
	return p.fail(at, unexpected(p.text[at:], what))
}

// unexpected describes finding rest in place of what.
func unexpected(rest, what string) string {
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		return "expected " + what + ", but the content ends"
	case r == 0, strings.HasPrefix(rest, "\xff\xfe"), strings.HasPrefix(rest, "\xfe\xff"):
		return "the content is not UTF-8; it looks like UTF-16 or binary data"
	case r == utf8.RuneError && size == 1:
		return fmt.Sprintf("the content is not UTF-8: found the byte 0x%02X", rest[0])
	}
	return fmt.Sprintf("expected %s, found %q", what, r)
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

func skipSpace(text string, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\n' || text[i] == '\t' || text[i] == '\r') {
		i++
	}
	return i
}

func (p *parser) space(i int) int {
	if p.at(i) > ' ' {
		return i
	}
	p.loose = i
	return skipSpace(p.text, i)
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
	// Java writes a fraction as it stands if it has no spare zero and lies
	// between 0.001 and 10,000,000.
	asJavaWrites := !zero || whole == start
	if point := i; p.at(point) == '.' {
		if i = p.digits(point + 1); i == failed {
			return failed
		}
		asJavaWrites = point-whole <= 7 && (p.text[i-1] != '0' || i == point+2) &&
			!strings.HasPrefix(p.text[whole:i], "0.000")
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

// skipPlain returns the offset of the first byte from i on that is a quote, a
// backslash, a control character or not ASCII. It looks at eight at a time.
func skipPlain(text string, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(text); i += 8 {
		b := text[i : i+8]
		w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		if stop := (w | (w - ones*' ') | ((w ^ ones*'"') - ones) | ((w ^ ones*'\\') - ones)) & highs; stop != 0 {
			return i + bits.TrailingZeros64(stop)/8
		}
	}
	for i < len(text) && text[i] >= ' ' && text[i] < utf8.RuneSelf && text[i] != '"' && text[i] != '\\' {
		i++
	}
	return i
}

func (p *parser) string(start int) int {
	var flags nodeFlags
	spare := 0 // bytes beyond one for each character
	for i := start + 1; ; {
		i = skipPlain(p.text, i)
		size := 0
		switch c := p.at(i); {
		case c == '"':
			if p.maxString > 0 && i-start-1-spare > p.maxString {
				return p.fail(i, fmt.Sprintf("the string that ends here is longer than %d characters", p.maxString))
			}
			return p.scalar(String, start, i+1, flags)
		case c == '\\':
			flags = escaped
			if _, size = unescape(p.text[i:]); size == 0 {
				return p.fail(i, `a backslash must be followed by one of "\/bfnrt, or by u and four hexadecimal digits`)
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
