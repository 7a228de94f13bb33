// Package markup writes XML's tokens out again.
package markup

import (
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/xmltext"
)

// Declaration starts a document.
const Declaration = `<?xml version="1.0" encoding="UTF-8"?>`

// Escapes says which characters are written as references, in text and in attributes.
type Escapes struct{ text, attr ['>' + 1]string }

// The ways to escape. Strict also escapes quotes where they would do no harm.
var (
	Strict = &Escapes{
		text: [...]string{'\r': "&#13;", '"': "&quot;", '&': "&amp;", '\'': "&apos;", '<': "&lt;", '>': "&gt;"},
		attr: [...]string{'\t': "&#9;", '\n': "&#10;", '\r': "&#13;", '"': "&quot;", '&': "&amp;", '\'': "&apos;", '<': "&lt;", '>': "&gt;"},
	}
	Sparing = &Escapes{
		text: [...]string{'\r': "&#xD;", '&': "&amp;", '<': "&lt;", '>': "&gt;"},
		attr: [...]string{'\t': "&#x9;", '\n': "&#xA;", '\r': "&#xD;", '"': "&#34;", '&': "&amp;", '<': "&lt;", '>': "&gt;"},
	}
)

func appendEscaped(dst []byte, text string, references *['>' + 1]string) []byte {
	start := 0
	for i := range len(text) {
		if c := text[i]; c <= '>' && references[c] != "" {
			dst, start = append(append(dst, text[start:i]...), references[c]...), i+1
		}
	}
	return append(dst, text[start:]...)
}

// AppendText appends character data.
func (e *Escapes) AppendText(dst []byte, text string) []byte {
	return appendEscaped(dst, text, &e.text)
}

// AppendAttrs appends attributes, each after a blank.
func (e *Escapes) AppendAttrs(dst []byte, attrs []xmltext.Attr) []byte {
	for _, a := range attrs {
		dst = e.appendValue(AppendName(append(dst, ' '), a.Name), a.Value)
	}
	return dst
}

// AppendNamespaces appends declarations, each after a blank.
func (e *Escapes) AppendNamespaces(dst []byte, namespaces []xmltext.Namespace) []byte {
	for _, n := range namespaces {
		if dst = append(dst, " xmlns"...); n.Prefix != "" {
			dst = append(append(dst, ':'), n.Prefix...)
		}
		dst = e.appendValue(dst, n.Space)
	}
	return dst
}

func (e *Escapes) appendValue(dst []byte, value string) []byte {
	return append(appendEscaped(append(dst, '=', '"'), value, &e.attr), '"')
}

// AppendName appends a name with its prefix.
func AppendName(dst []byte, name xmltext.Name) []byte {
	if name.Prefix != "" {
		dst = append(append(dst, name.Prefix...), ':')
	}
	return append(dst, name.Local...)
}

// AppendEnd appends an end tag.
func AppendEnd(dst []byte, name xmltext.Name) []byte {
	return append(AppendName(append(dst, '<', '/'), name), '>')
}

// InScope returns the last declaration of each prefix, in the order of the prefixes.
func InScope(outermostFirst []xmltext.Namespace) []xmltext.Namespace {
	if len(outermostFirst) < 2 {
		return outermostFirst
	}
	all := slices.Clone(outermostFirst)
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b xmltext.Namespace) int { return strings.Compare(a.Prefix, b.Prefix) })
	return slices.CompactFunc(all, func(a, b xmltext.Namespace) bool { return a.Prefix == b.Prefix })
}
