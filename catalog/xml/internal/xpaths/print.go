package xpaths

import (
	"errors"
	"slices"

	"runnel.example/runnel/catalog/internal/xmltext"
	"runnel.example/runnel/catalog/xml/internal/markup"
)

// maxIndent keeps deep nesting from multiplying the size.
const maxIndent = 30

// XML returns the first node as an indented document.
func (r Result) XML() ([]byte, error) {
	top, attr := r.first.place()
	if attr > 0 {
		return nil, errors.New("it gives an attribute, which is no document; use the Return Type string")
	}
	p := printer{Document: r.doc, out: append(make([]byte, 0, 1024), markup.Declaration...), top: top}
	switch {
	case p.nodes[p.top].kind == xmltext.Text:
		p.print(p.top, 0, false)
		return p.out, nil
	case p.top == 0:
		p.children(0, 0, true)
	default:
		p.newLine(0)
		p.print(p.top, 0, true)
	}
	return append(p.out, '\n'), nil
}

type printer struct {
	*Document
	out []byte
	top int32
}

func (p *printer) newLine(level int) {
	p.out = append(p.out, '\n')
	for range min(level, maxIndent) {
		p.out = append(p.out, "   "...)
	}
}

func (p *printer) print(at int32, level int, indent bool) {
	n := &p.nodes[at]
	if n.kind == xmltext.Text {
		p.out = markup.Sparing.AppendText(p.out, n.text)
		return
	}
	if n.kind == xmltext.Comment {
		p.out = append(append(append(p.out, "<!--"...), n.text...), "-->"...)
		return
	}
	declared := p.namespaces[n.namespaces.from:n.namespaces.to]
	for outer := n; at == p.top && outer.parent > 0; {
		outer = &p.nodes[outer.parent]
		declared = slices.Concat(p.namespaces[outer.namespaces.from:outer.namespaces.to], declared)
	}
	p.out = markup.Sparing.AppendNamespaces(markup.AppendName(append(p.out, '<'), n.name), markup.InScope(declared))
	if p.out = markup.Sparing.AppendAttrs(p.out, p.attrs[n.attrs.from:n.attrs.to]); n.end == at+1 {
		p.out = append(p.out, "/>"...)
		return
	}
	p.out, indent = append(p.out, '>'), indent && p.mayIndent(at)
	if p.children(at, level+1, indent); indent {
		p.newLine(level)
	}
	p.out = markup.AppendEnd(p.out, n.name)
}

func (p *printer) children(at int32, level int, indent bool) {
	for child := at + 1; child < p.nodes[at].end; child = p.nodes[child].end {
		if !indent {
			p.print(child, level, false)
		} else if p.nodes[child].kind != xmltext.Text {
			p.newLine(level)
			p.print(child, level, true)
		}
	}
}

// mayIndent reports whether the white space in an element means nothing.
func (p *printer) mayIndent(at int32) (hasMarkup bool) {
	n := &p.nodes[at]
	for _, a := range p.attrs[n.attrs.from:n.attrs.to] {
		if a.Prefix == "xml" && a.Local == "space" && a.Value == "preserve" {
			return false
		}
	}
	for child := at + 1; child < n.end; child = p.nodes[child].end {
		if c := &p.nodes[child]; c.kind != xmltext.Text {
			hasMarkup = true
		} else if !xmltext.IsSpace(c.text) {
			return false
		}
	}
	return hasMarkup
}
