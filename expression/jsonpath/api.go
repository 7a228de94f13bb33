// Package jsonpath evaluates Jayway JsonPath expressions over JSON documents.
// This file fixes the exported API; the implementation follows.
package jsonpath

import (
	"errors"
	"io"
	"iter"
)

// ErrNotFound is Jayway's PathNotFoundException. Test with errors.Is.
var ErrNotFound = errors.New("path not found")

// ErrNotArray is returned by Split when the path leads to something else.
var ErrNotArray = errors.New("the path does not lead to an array")

// A Document is a parsed JSON text. The zero value is ready, and reusing one
// allocates nothing. It is for one goroutine at a time.
type Document struct {
	// MaxStringLength, if positive, is the most characters a string may have.
	MaxStringLength int
}

// Parse indexes data, which must not change while d or its Values are in use.
func (d *Document) Parse(data []byte) error { return errors.ErrUnsupported }

// ParseString is Parse for a string.
func (d *Document) ParseString(text string) error { return errors.ErrUnsupported }

// Root returns the whole document.
func (d *Document) Root() Value { return Value{} }

// Valid reports whether text is one JSON value.
func Valid(text string) bool { return false }

// Kind is the type of a Value.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// A Value is part of a Document or the result of a path, valid until the next Parse.
type Value struct{}

// Kind returns the type of v.
func (v Value) Kind() Kind { return Null }

// IsScalar reports whether v is neither an array nor an object.
func (v Value) IsScalar() bool { return true }

// Len returns the number of elements or members.
func (v Value) Len() int { return 0 }

// Index returns element i of an array.
func (v Value) Index(i int) Value { return v }

// Elements yields the elements of an array.
func (v Value) Elements() iter.Seq[Value] { return nil }

// Members yields the names and values of an object.
func (v Value) Members() iter.Seq2[string, Value] { return nil }

// AppendJSON appends v as compact JSON.
func (v Value) AppendJSON(dst []byte) []byte { return dst }

// AppendText appends a string unquoted, and anything else (null too) as JSON.
func (v Value) AppendText(dst []byte) []byte { return dst }

// String returns what AppendText appends, in memory of its own.
func (v Value) String() string { return "" }

// A Path is a compiled expression. It is safe for concurrent use.
type Path struct{}

// Compile parses a path.
func Compile(text string) (*Path, error) { return &Path{}, nil }

// MustCompile is Compile that panics on an error.
func MustCompile(text string) *Path { return &Path{} }

// String returns the path as it was given.
func (p *Path) String() string { return "" }

// Definite reports whether the path names at most one value.
func (p *Path) Definite() bool { return true }

// Read evaluates the path. An indefinite path gives an Array of its matches.
func (p *Path) Read(d *Document) (Value, error) { return Value{}, errors.ErrUnsupported }

// Set appends the document to dst with every match replaced by value, which is
// nil, a bool, string, int, int64, float64 or Value. No match is ErrNotFound.
// The Document itself never changes.
func (p *Path) Set(dst []byte, d *Document, value any) ([]byte, error) {
	return dst, errors.ErrUnsupported
}

// Add is like Set, but adds value to the end of every matched array.
func (p *Path) Add(dst []byte, d *Document, value any) ([]byte, error) {
	return dst, errors.ErrUnsupported
}

// Put is like Set, but sets the member key of every matched object.
func (p *Path) Put(dst []byte, d *Document, key string, value any) ([]byte, error) {
	return dst, errors.ErrUnsupported
}

// Delete is like Set, but removes every match.
func (p *Path) Delete(dst []byte, d *Document) ([]byte, error) { return dst, errors.ErrUnsupported }

// An Element is one result of Split, valid during the call that receives it.
type Element struct {
	Value
	Raw     []byte // the element as written in the input
	Offset  int64  // where Raw starts in the input
	Compact bool   // Raw is exactly what AppendText gives
}

// Streamable reports whether Split can evaluate the path.
func (p *Path) Streamable() bool { return false }

// Split reads a document from r in bounded memory and calls yield for each
// element of the path's result. d is working space and supplies the limits.
func (p *Path) Split(r io.Reader, d *Document, yield func(Element) error) error {
	return errors.ErrUnsupported
}
