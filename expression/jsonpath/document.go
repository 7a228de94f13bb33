// Package jsonpath evaluates the path language of Jayway JsonPath over JSON
// documents, with the results that NiFi gives.
//
// A [Document] is a flat index over the bytes of its input: one node for each
// value and member name, in the order written. Nothing is decoded until it is
// asked for, and a part that is already compact is copied out as it stands.
package jsonpath

import (
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"runnel.example/runnel/expression/jsontext"
)

const (
	// MaxDepth is how deep arrays and objects may nest.
	MaxDepth = 1000

	// MaxSize is the most bytes in a parsed document, or in one element of a
	// document that is split as a stream.
	MaxSize = 1 << 30

	byteOrderMark = "\ufeff"
)

// A Document is a parsed JSON text. The zero value is ready, and reusing one
// allocates nothing. It is for one goroutine at a time, even when only read,
// because it also holds the results of paths until the next Parse.
type Document struct {
	// MaxStringLength, if positive, is the most characters a string may have.
	MaxStringLength int

	text  string
	nodes []node // those of the text, then those computed by paths

	children []Value // of computed arrays and objects
	scratch  []byte  // the text of computed strings and numbers
	matches  []Value // a stack: what the paths being evaluated have found
	known    []knownOperand

	window []byte // the part of a stream that is in memory
}

// A node locates one value, or one member's name.
type node struct {
	start, end uint32 // in text; for a computed node, in children or scratch
	next       uint32 // the first node after this one and all inside it
	count      uint32 // of elements or members
	kind       Kind
	flags      nodeFlags
}

type nodeFlags uint8

const (
	compact  nodeFlags = 1 << iota // the text is what AppendJSON would write
	escaped                        // a string with a backslash in it
	computed                       // made by a path
	keyList                        // the result of keys()
)

// A SyntaxError says where and why a document is not valid JSON.
type SyntaxError struct {
	Line, Column int64 // from 1; the column counts bytes
	Reason       string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("invalid JSON at line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

// A place is a number of whole lines, and of bytes after them.
type place struct{ lines, bytes int64 }

func (p place) after(text string) place {
	if lines := strings.Count(text, "\n"); lines > 0 {
		return place{p.lines + int64(lines), int64(len(text) - strings.LastIndexByte(text, '\n') - 1)}
	}
	return place{p.lines, p.bytes + int64(len(text))}
}

func (p place) syntaxError(reason string) error {
	return &SyntaxError{Line: p.lines + 1, Column: p.bytes + 1, Reason: reason}
}

// Parse indexes data, which must not change while d or its Values are in use.
// The data must be exactly one JSON value in UTF-8, with or without a byte
// order mark; anything else gives a [*SyntaxError].
func (d *Document) Parse(data []byte) error { return d.ParseString(view(data)) }

// ParseString is [Document.Parse] for a string.
func (d *Document) ParseString(text string) error {
	if len(text) > MaxSize {
		d.reset("")
		return fmt.Errorf("the JSON document has %d bytes; the limit is %d", len(text), MaxSize)
	}
	text = strings.TrimPrefix(text, byteOrderMark)
	p := d.parser(text)
	end := p.value(jsontext.SkipSpace(text, 0), 0)
	if end != failed {
		if rest := jsontext.SkipSpace(text, end); rest < len(text) {
			end = p.fail(rest, trailingContent(text[rest], strings.Contains(text[end:rest], "\n")))
		}
	}
	if d.nodes = p.nodes; end == failed {
		d.reset("")
		return place{}.after(text[:p.failedAt]).syntaxError(p.reason)
	}
	return nil
}

// Root returns the whole document, which is null unless Parse has succeeded.
func (d *Document) Root() Value {
	if len(d.nodes) == 0 {
		return d.computeNull()
	}
	return Value{d, 0}
}

var validators = sync.Pool{New: func() any { return new(Document) }}

// Valid reports whether [Document.ParseString] would accept text.
func Valid(text string) bool {
	d := validators.Get().(*Document)
	defer validators.Put(d)
	defer d.reset("")
	return d.ParseString(text) == nil
}

func (d *Document) reset(text string) {
	d.text = text
	d.release(mark{})
}

// A mark remembers how much has been computed, so that more can be dropped.
type mark struct{ nodes, children, scratch int }

func (d *Document) mark() mark { return mark{len(d.nodes), len(d.children), len(d.scratch)} }

func (d *Document) release(m mark) {
	d.nodes, d.children, d.scratch = d.nodes[:m.nodes], d.children[:m.children], d.scratch[:m.scratch]
}

func (d *Document) compute(n node) Value {
	n.flags |= computed
	d.nodes = append(d.nodes, n)
	return Value{d, uint32(len(d.nodes) - 1)}
}

// computeScalar makes a value of the JSON text that scratch holds from start on.
func (d *Document) computeScalar(kind Kind, start int, flags nodeFlags) Value {
	return d.compute(node{kind: kind, flags: flags, start: uint32(start), end: uint32(len(d.scratch))})
}

func (d *Document) computeNull() Value {
	start := len(d.scratch)
	d.scratch = append(d.scratch, "null"...)
	return d.computeScalar(Null, start, compact)
}

// collect pops the matches from base on into an array, or into an object if
// they are names and values by turns.
func (d *Document) collect(kind Kind, base int) Value {
	start := len(d.children)
	d.children = append(d.children, d.matches[base:]...)
	d.matches = d.matches[:base]
	count := len(d.children) - start
	if kind == Object {
		count /= 2
	}
	return d.compute(node{kind: kind, start: uint32(start), end: uint32(len(d.children)), count: uint32(count)})
}

// view returns b as a string without copying it.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
