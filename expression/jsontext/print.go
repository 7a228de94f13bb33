package jsontext

import (
	"unicode/utf16"
	"unicode/utf8"
)

// Printer writes JSON with the layout and the escapes that NiFi's has.
type Printer struct {
	Out    []byte
	Pretty bool
	// EscapePairs writes characters beyond U+FFFF as two escapes.
	EscapePairs bool

	depth int // of objects; arrays stay on their line
}

// OpenObject starts an object.
func (p *Printer) OpenObject() {
	p.Out = append(p.Out, '{')
	p.depth++
}

// Name starts a member. It reports whether the name is UTF-8.
func (p *Printer) Name(name string, first bool) bool {
	if !first {
		p.Out = append(p.Out, ',')
	}
	p.newLine()
	valid := p.String(name)
	p.space()
	p.Out = append(p.Out, ':')
	p.space()
	return valid
}

// CloseObject ends an object.
func (p *Printer) CloseObject(empty bool) {
	if p.depth--; empty {
		p.space()
	} else {
		p.newLine()
	}
	p.Out = append(p.Out, '}')
}

// OpenArray starts an array.
func (p *Printer) OpenArray() { p.Out = append(p.Out, '[') }

// Element starts an element.
func (p *Printer) Element(first bool) {
	if !first {
		p.Out = append(p.Out, ',')
	}
	p.space()
}

// CloseArray ends an array.
func (p *Printer) CloseArray() {
	p.space()
	p.Out = append(p.Out, ']')
}

func (p *Printer) space() {
	if p.Pretty {
		p.Out = append(p.Out, ' ')
	}
}

func (p *Printer) newLine() {
	if p.Pretty {
		p.Out = append(p.Out, '\n')
		for range p.depth {
			p.Out = append(p.Out, "  "...)
		}
	}
}

// String writes a string, and reports whether it is UTF-8. If not, the output is no JSON.
func (p *Printer) String(s string) bool {
	out, copied := p.Out, 0
	out = append(out, '"')
	for i := SkipPlain(s, 0); i < len(s); i = SkipPlain(s, i) {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r < utf8.RuneSelf:
			out, copied = AppendEscaped(append(out, s[copied:i]...), r), i+size
		case size == 1:
			return false
		case size == 4 && p.EscapePairs:
			high, low := utf16.EncodeRune(r)
			out, copied = AppendEscaped(AppendEscaped(append(out, s[copied:i]...), high), low), i+size
		}
		i += size
	}
	p.Out = append(append(out, s[copied:]...), '"')
	return true
}
