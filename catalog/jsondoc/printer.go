package jsondoc

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"runnel.example/runnel/expression/jsonpath"
)

// printer writes JSON with the layout and the escapes that NiFi's has.
type printer struct {
	out    []byte
	pretty bool
	// escapePairs writes characters beyond U+FFFF as two escapes.
	escapePairs bool
	depth       int // of objects; arrays stay on their line
}

func (p *printer) open() {
	p.out = append(p.out, '{')
	p.depth++
}

func (p *printer) name(name string, first bool) {
	if !first {
		p.out = append(p.out, ',')
	}
	p.newLine()
	p.string(name)
	p.space()
	p.out = append(p.out, ':')
	p.space()
}

func (p *printer) close(empty bool) {
	if p.depth--; empty {
		p.space()
	} else {
		p.newLine()
	}
	p.out = append(p.out, '}')
}

func (p *printer) space() {
	if p.pretty {
		p.out = append(p.out, ' ')
	}
}

func (p *printer) newLine() {
	if p.pretty {
		p.out = append(p.out, '\n')
		for range p.depth {
			p.out = append(p.out, "  "...)
		}
	}
}

func (p *printer) value(v jsonpath.Value) {
	first := true
	switch v.Kind() {
	case jsonpath.Object:
		p.open()
		for name, member := range v.Members() {
			p.name(name, first)
			p.value(member)
			first = false
		}
		p.close(first)
	case jsonpath.Array:
		p.out = append(p.out, '[')
		for element := range v.Elements() {
			if !first {
				p.out = append(p.out, ',')
			}
			p.space()
			p.value(element)
			first = false
		}
		p.space()
		p.out = append(p.out, ']')
	case jsonpath.String:
		p.string(v.String())
	default:
		p.out = v.AppendJSON(p.out)
	}
}

// string writes s, which must be valid UTF-8.
func (p *printer) string(s string) {
	out, plain := p.out, 0
	out = append(out, '"')
	for i, r := range s {
		if r >= ' ' && r != '"' && r != '\\' && (r <= 0xFFFF || !p.escapePairs) {
			continue
		}
		out, plain = append(out, s[plain:i]...), i+1
		if short := strings.IndexRune("\"\\\b\f\n\r\t", r); short >= 0 {
			out = append(out, '\\', `"\bfnrt`[short])
		} else if r < ' ' {
			out = fmt.Appendf(out, `\u%04X`, r)
		} else {
			high, low := utf16.EncodeRune(r)
			out, plain = fmt.Appendf(out, `\u%04X\u%04X`, high, low), i+4
		}
	}
	out = append(out, s[plain:]...)
	out = append(out, '"')
	p.out = out
}
