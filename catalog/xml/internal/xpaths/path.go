package xpaths

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/antchfx/xpath"

	"runnel.example/runnel/component"
)

// Path is a compiled expression. It is safe for concurrent use.
type Path struct {
	// compiled has copies, because one keeps state while it is evaluated.
	compiled sync.Pool
}

// Compile compiles an expression. What only later versions of XPath have is not supported.
func Compile(text string) (*Path, error) {
	source, err := vet(text)
	if err != nil {
		return nil, err
	}
	// The parser stops silently at what it does not know, unless it must find a closing parenthesis.
	if _, err = xpath.CompileWithNS("("+source+")", prefixes); err == nil {
		_, err = xpath.CompileWithNS(source, prefixes)
	}
	if err != nil {
		return nil, component.NotSupported("is not XPath 1.0: %.300v", err)
	}
	return &Path{compiled: sync.Pool{New: func() any {
		e, _ := xpath.CompileWithNS(source, prefixes) // it has just compiled
		return e
	}}}, nil
}

// Result is what an expression gave.
type Result struct {
	// Text is the value, or that of the first node. It is empty if AsNodes was asked for and there are nodes.
	Text string
	// IsNodes tells a set of Count nodes from a string, number or boolean.
	IsNodes bool
	Count   int
	first   navigator
}

// Evaluate evaluates the expression. With asNodes, it does not gather the text of a node.
func (p *Path) Evaluate(ctx context.Context, d *Document, asNodes bool) (r Result, err error) {
	d.ctx, d.steps = ctx, 0
	defer func() {
		if cause := recover(); cause != nil {
			if err, _ = cause.(error); err == nil {
				err = fmt.Errorf("%v", cause)
			}
		}
	}()
	e := p.compiled.Get().(*xpath.Expr)
	switch value := e.Evaluate(&navigator{doc: d}).(type) {
	case *xpath.NodeIterator:
		for r.IsNodes = true; value.MoveNext(); {
			n := value.Current().(*navigator)
			if r.Count == 0 || n.Identity() != r.first.Identity() {
				if r.Count++; r.Count == 1 || n.Identity() < r.first.Identity() {
					r.first = *n
				}
			}
		}
		if r.Count > 0 && !asNodes {
			r.Text = r.first.Value()
		}
	case float64:
		r.Text = formatNumber(value)
	default:
		r.Text = fmt.Sprint(value)
	}
	p.compiled.Put(e)
	return r, nil
}

func formatNumber(n float64) string {
	if math.IsInf(n, 0) {
		return strings.TrimPrefix(strings.ToUpper(fmt.Sprint(n)), "+")
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}
