package xpaths

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

type kind uint8

// The numbers come last, each before those that it is promoted to.
const (
	nothing kind = iota
	aNode
	untyped // a node's text, which becomes a string or a number as its use demands
	aString
	aBoolean
	anInteger
	aDecimal
	aDouble
)

// An item is a node or a value. A decimal is kept as its shortest text.
type item struct {
	kind kind
	bits uint64
	text string
}

// nodeAt is a node or, unless attr is 0, its attribute that has that number in the document. Their bits rise in document order.
func nodeAt(at, attr int32) item { return item{kind: aNode, bits: uint64(at)<<32 | uint64(attr)} }

func ofString(text string) item { return item{kind: aString, text: text} }
func ofInteger(n int64) item    { return item{kind: anInteger, bits: uint64(n)} }
func ofDouble(n float64) item   { return item{kind: aDouble, bits: math.Float64bits(n)} }

func ofBoolean(b bool) item {
	if b {
		return item{kind: aBoolean, bits: 1}
	}
	return item{kind: aBoolean}
}

func (it item) place() (at, attr int32) { return int32(it.bits >> 32), int32(it.bits) }

func (it item) isValue() bool  { return it.kind != aNode }
func (it item) isText() bool   { return it.kind == untyped || it.kind == aString }
func (it item) isNumber() bool { return it.kind >= anInteger }

// String is the text of a value.
func (it item) String() string {
	switch it.kind {
	case aBoolean:
		return strconv.FormatBool(it.bits != 0)
	case anInteger:
		return strconv.FormatInt(int64(it.bits), 10)
	case aDouble:
		return formatDouble(it.float())
	default:
		return it.text
	}
}

// describe names a value in a message.
func (it item) describe() string {
	switch {
	case it.kind == nothing:
		return "nothing"
	case it.isText():
		return fmt.Sprintf("the text %.40q", it.text)
	case it.isNumber():
		return "the number " + it.String()
	}
	return it.String() + "()"
}

// isTrue is what a sequence means as a condition.
func isTrue(items []item) bool {
	if len(items) == 0 {
		return false
	}
	switch it := items[0]; {
	case it.kind == aNode:
		return true
	case len(items) > 1:
		fail("%d values are neither true nor false; use exists()", len(items))
	case it.isText():
		return it.text != ""
	}
	n := items[0].float()
	return n != 0 && !math.IsNaN(n)
}

// A relation is a comparison, as the set of orders for which it holds.
type relation uint8

const (
	less relation = 1 << iota
	equal
	greater
	unordered // one side is NaN
)

// order compares two values of one family, in which a node's text is a string.
func order(a, b item) relation {
	var sign int
	switch {
	case a.isText() && b.isText():
		sign = strings.Compare(a.text, b.text)
	case a.kind == b.kind && (a.kind == aBoolean || a.kind == anInteger):
		sign = cmp.Compare(int64(a.bits), int64(b.bits))
	case !a.isNumber() || !b.isNumber():
		fail("%s cannot be compared with %s; use number() or string() on one", a.describe(), b.describe())
	case a.kind != aDouble && b.kind != aDouble:
		sign = a.exact().Cmp(b.exact())
	case math.IsNaN(a.float()) || math.IsNaN(b.float()):
		return unordered
	default:
		sign = cmp.Compare(a.float(), b.float())
	}
	return less << (sign + 1)
}

// like gives a node's text the type of the value that =, < or the like compares it with.
func (it item) like(other item) item {
	switch {
	case it.kind != untyped || other.isText():
		return it
	case other.isNumber():
		return it.number("a comparison with a number")
	}
	text := strings.TrimFunc(it.text, isSpace)
	if text != "true" && text != "1" && text != "false" && text != "0" {
		fail("%s is neither true nor false", it.describe())
	}
	return ofBoolean(text == "true" || text == "1")
}

func isSpace(r rune) bool { return r == ' ' || r == '\t' || r == '\n' || r == '\r' }
