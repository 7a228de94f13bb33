package jsonpath

import (
	"iter"
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/expression/jsontext"
)

// Kind is the type of a [Value].
type Kind uint8

// The kinds of JSON value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// String names the kind as JSON does.
func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "array", "object"}[k]
}

// A Value is part of a [Document] or the result of a path. It is valid until
// the document is parsed again. The zero Value stands for none, and has no
// usable methods.
type Value struct {
	doc   *Document
	index uint32
}

func (v Value) exists() bool { return v.doc != nil }

func (v Value) is(kind Kind) bool { return v.exists() && v.Kind() == kind }

func (v Value) node() *node { return &v.doc.nodes[v.index] }

// Kind returns the type of v.
func (v Value) Kind() Kind { return v.node().kind }

// IsScalar reports whether v is neither an array nor an object. As in NiFi,
// the result of keys() counts as a scalar, although its kind is [Array].
func (v Value) IsScalar() bool { return v.Kind() < Array || v.node().flags&keyList != 0 }

// Len returns the number of elements or members, and 0 for other kinds.
func (v Value) Len() int { return int(v.node().count) }

// Index returns element i of an array, in time proportional to i. It panics
// if there is no such element.
func (v Value) Index(i int) Value {
	if v.Kind() != Array || i < 0 || i >= v.Len() {
		panic("jsonpath: no such element")
	}
	c := v.cursor()
	for range i {
		c.next()
	}
	return c.next()
}

// Elements yields the elements of an array, and nothing for other kinds.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for c := v.cursor(); v.Kind() == Array && c.more(); {
			if !yield(c.next()) {
				return
			}
		}
	}
}

// Members yields the names and values of an object in the order written, and
// nothing for other kinds. A name may share the document's memory.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for c := v.cursor(); v.Kind() == Object && c.more(); {
			if !yield(c.next().text(), c.next()) {
				return
			}
		}
	}
}

// member returns the last member of an object with the given name, if any.
func (v Value) member(name string) (key, value Value) {
	for c := v.cursor(); c.more(); {
		if k, val := c.next(), c.next(); k.spells(name) {
			key, value = k, val
		}
	}
	return key, value
}

// spells reports whether the string v is s.
func (v Value) spells(s string) bool {
	n := v.node()
	if n.flags&escaped == 0 {
		return int(n.end-n.start) == len(s)+2 && v.text() == s
	}
	raw := v.raw()
	return unescapesTo(raw[1:len(raw)-1], s)
}

// A cursor steps through the elements of an array, or through the names and
// values of an object by turns.
type cursor struct {
	doc      *Document
	at, end  uint32
	computed bool
}

func (v Value) cursor() cursor {
	n := v.node()
	if n.flags&computed != 0 && n.kind >= Array {
		return cursor{v.doc, n.start, n.end, true}
	}
	return cursor{v.doc, v.index + 1, n.next, false}
}

func (c *cursor) more() bool { return c.at < c.end }

func (c *cursor) next() Value {
	at := c.at
	if c.computed {
		c.at++
		return c.doc.children[at]
	}
	c.at = c.doc.nodes[at].next
	return Value{c.doc, at}
}

// raw returns the JSON text of v, which must not be a computed array or object.
func (v Value) raw() string {
	n := v.node()
	if n.flags&computed != 0 {
		return view(v.doc.scratch[n.start:n.end])
	}
	return v.doc.text[n.start:n.end]
}

// text returns what AppendText appends, in the document's memory if it is there.
func (v Value) text() string {
	switch n := v.node(); {
	case n.kind == String && n.flags&escaped == 0:
		raw := v.raw()
		return raw[1 : len(raw)-1]
	case n.kind != String && n.flags&compact != 0:
		return v.raw()
	}
	return view(v.AppendText(nil))
}

// String returns what [Value.AppendText] appends, in memory of its own.
func (v Value) String() string { return strings.Clone(v.text()) }

// View is [Value.String] without the copy: it may share the memory of the input.
func (v Value) View() string { return v.text() }

// AppendText appends v as NiFi puts a result into an attribute or content: a
// string without quotes or escapes, and anything else, null too, as JSON.
func (v Value) AppendText(dst []byte) []byte {
	switch n := v.node(); {
	case n.kind == String:
		raw := v.raw()
		return appendRecoded(dst, raw[1:len(raw)-1], utf8.AppendRune)
	case n.flags&keyList != 0:
		// NiFi does not see a JSON array here, and prints a Java collection.
		dst = append(dst, '[')
		for c := v.cursor(); c.more(); {
			if dst = c.next().AppendText(dst); c.more() {
				dst = append(dst, ", "...)
			}
		}
		return append(dst, ']')
	}
	return v.AppendJSON(dst)
}

// AppendJSON appends v as compact JSON, the way Jackson writes it, except that
// no number loses a digit.
func (v Value) AppendJSON(dst []byte) []byte {
	n := v.node()
	switch {
	case n.flags&compact != 0:
		return append(dst, v.raw()...)
	case n.kind == Number:
		return appendNumber(dst, v.raw())
	case n.kind == String:
		return appendRecoded(dst, v.raw(), jsontext.AppendEscaped)
	}
	opener, closer := brackets(n.kind)
	dst = append(dst, opener)
	for c := v.cursor(); c.more(); {
		if n.kind == Object {
			dst = append(c.next().AppendJSON(dst), ':')
		}
		if dst = c.next().AppendJSON(dst); c.more() {
			dst = append(dst, ',')
		}
	}
	return append(dst, closer)
}

func brackets(kind Kind) (opener, closer byte) {
	if kind == Object {
		return '{', '}'
	}
	return '[', ']'
}

func (v Value) decimal() decimal {
	d, _ := parseDecimal(v.raw())
	return d
}
