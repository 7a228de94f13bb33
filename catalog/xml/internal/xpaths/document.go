// Package xpaths evaluates the commonly used part of XPath 3.1 over a document in memory.
package xpaths

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/xmltext"
)

// Document is a tree in document order, whose nodes know their siblings, as XPath's axes need.
// It may be parsed into again, and is for one goroutine at a time.
type Document struct {
	scanner    xmltext.Scanner
	nodes      []node
	attrs      []xmltext.Attr
	namespaces []xmltext.Namespace

	evaluation evaluation
}

// A node is the document (at 0), an element, a comment, or a run of text and CDATA.
type node struct {
	name xmltext.Name
	text string
	// previous is 0 for a first child. end is the first node that is not within this one.
	parent, previous, end int32
	attrs, namespaces     span
	kind                  xmltext.Kind
}

type span struct{ from, to int32 }

func spanOf[T any](all *[]T, more []T) span {
	*all = append(*all, more...)
	return span{int32(len(*all) - len(more)), int32(len(*all))} //nolint:gosec // MaxNodes bounds it
}

// Parse reads a document. Processing instructions are left out.
func (d *Document) Parse(in io.Reader, size int64) error {
	d.scanner.Reset(in, size)
	d.nodes, d.attrs, d.namespaces = append(d.nodes[:0], node{}), d.attrs[:0], d.namespaces[:0]
	var parent, previous int32
	var run []string // the pieces of the last text node, if it has several
	for {
		t, err := d.scanner.Next()
		next := int32(len(d.nodes)) //nolint:gosec // MaxNodes bounds it
		if errors.Is(err, io.EOF) {
			d.nodes[0].end = next
			return nil
		} else if err != nil {
			return err
		}
		isText := t.Kind == xmltext.Text || t.Kind == xmltext.CDATA
		if len(run) > 0 && !isText && t.Kind != xmltext.Instruction {
			d.nodes[previous].text += strings.Join(run, "")
			run = run[:0]
		}
		switch n := (node{kind: t.Kind, parent: parent, previous: previous, end: next + 1}); {
		case t.Kind == xmltext.Instruction || isText && t.Text == "":
		case t.Kind == xmltext.End:
			d.nodes[parent].end, parent, previous = next, d.nodes[parent].parent, parent
		case len(d.nodes)+len(d.attrs)+len(d.namespaces)+len(run) > xmltext.MaxNodes:
			return fmt.Errorf("the document has more nodes and attributes than the limit of %d", xmltext.MaxNodes)
		case t.Kind == xmltext.Start:
			n.name, n.attrs, n.namespaces = t.Name, spanOf(&d.attrs, t.Attrs), spanOf(&d.namespaces, t.Namespaces)
			slices.SortFunc(d.attrs[n.attrs.from:], byName)
			d.nodes, parent, previous = append(d.nodes, n), next, 0
		case isText && d.nodes[previous].kind == xmltext.Text:
			run = append(run, t.Text)
		default:
			if n.text = t.Text; isText {
				n.kind = xmltext.Text
			}
			d.nodes, previous = append(d.nodes, n), next
		}
	}
}

// byName is the order in which NiFi gives and writes an element's attributes.
func byName(a, b xmltext.Attr) int { return strings.Compare(qualified(a.Name), qualified(b.Name)) }

func qualified(name xmltext.Name) string {
	if name.Prefix == "" {
		return name.Local
	}
	return name.Prefix + ":" + name.Local
}

// HasDoctype reports whether the document has a DOCTYPE.
func (d *Document) HasDoctype() bool { return d.scanner.HasDoctype() }

// Clear lets go of the document's text.
func (d *Document) Clear() {
	d.scanner.Reset(nil, 0)
	clear(d.nodes)
	clear(d.attrs)
	clear(d.namespaces)
	d.evaluation.clear()
}
