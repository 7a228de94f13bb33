package xpaths

import (
	"context"
	"fmt"
	"strings"

	"runnel.example/runnel/catalog/internal/xmltext"
)

const (
	// maxSteps bounds the nodes that one evaluation visits and the bytes of text that it makes, together.
	maxSteps = 2_000_000_000
	// maxItems bounds what it holds at one time.
	maxItems      = 4 * xmltext.MaxNodes
	stepsPerCheck = 1 << 16
	// maxKeptItems is the largest stack that is worth clearing for the next document.
	maxKeptItems = 1024
)

// evaluation is one run of an expression. Each part of the expression pushes
// its items on the stack, so that a path allocates nothing for each node.
type evaluation struct {
	doc        *Document
	ctx        context.Context //nolint:containedctx // it lasts for one call
	steps, due int64
	stack      []item
}

// focus is what ., position() and last() give.
type focus struct {
	item
	position, size int
}

// A fault unwinds the parser or the evaluation, as a panic.
type fault struct{ error }

func fail(format string, args ...any) { panic(fault{fmt.Errorf(format, args...)}) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(fault{err})
	}
	return value
}

// rescue is deferred, and turns a fault into an error.
func rescue(err *error) {
	switch cause := recover().(type) {
	case nil:
	case fault:
		*err = cause.error
	default:
		panic(cause)
	}
}

func (e *evaluation) clear() {
	if cap(e.stack) > maxKeptItems {
		e.stack = nil
	}
	clear(e.stack[:cap(e.stack)])
	e.ctx = nil
}

func (e *evaluation) spend(steps int) {
	if e.steps += int64(steps); e.steps >= e.due {
		e.check()
	}
}

func (e *evaluation) check() {
	switch e.due = e.steps + stepsPerCheck; {
	case e.ctx.Err() != nil:
		panic(fault{e.ctx.Err()})
	case e.steps > maxSteps:
		fail("it visits more nodes and makes more bytes of text than the limit of %d", maxSteps)
	case len(e.stack) > maxItems:
		fail("it holds more items than the limit of %d", maxItems)
	}
}

func (e *evaluation) push(it item) { e.stack = append(e.stack, it) }

// all returns the items of an expression, which the next push overwrites.
func (e *evaluation) all(x *expr, f focus) []item {
	base := len(e.stack)
	x.run(e, f)
	items := e.stack[base:]
	e.stack = e.stack[:base]
	return items
}

// one returns the only item of an expression, or nothing. user names what needs it.
func (e *evaluation) one(x *expr, f focus, user string) item {
	if x.literal.kind != nothing {
		return x.literal
	}
	items := e.all(x, f)
	if len(items) > 1 {
		fail("%s takes one item, and is given %d; choose one, as in (…)[1]", user, len(items))
	}
	if len(items) == 0 {
		return item{}
	}
	return items[0]
}

func (e *evaluation) holds(x *expr, f focus) bool { return isTrue(e.all(x, f)) }

// atom gives a node's text, and any other item as it is.
func (e *evaluation) atom(it item) item {
	if it.kind != aNode {
		return it
	}
	at, attr := it.place()
	nodes := e.doc.nodes
	switch n := &nodes[at]; {
	case attr > 0:
		return item{kind: untyped, text: e.doc.attrs[attr-1].Value}
	case n.kind == xmltext.Comment:
		return ofString(n.text)
	case n.kind == xmltext.Text:
		return item{kind: untyped, text: n.text}
	case n.end == at+2 && nodes[at+1].kind == xmltext.Text:
		return item{kind: untyped, text: nodes[at+1].text}
	}
	var text strings.Builder
	for i := at + 1; i < nodes[at].end; i++ {
		if nodes[i].kind == xmltext.Text {
			text.WriteString(nodes[i].text)
		}
	}
	e.spend(int(nodes[at].end-at) + text.Len())
	return item{kind: untyped, text: text.String()}
}

// atoms replaces the nodes among items with their text.
func (e *evaluation) atoms(items []item) []item {
	for i, it := range items {
		items[i] = e.atom(it)
	}
	return items
}
