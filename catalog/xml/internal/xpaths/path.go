package xpaths

import (
	"context"
	"slices"
)

// Path is a compiled expression. It is safe for concurrent use.
type Path struct{ expr }

// Result is what an expression gave.
type Result struct {
	// Text is that of the first item. It is empty if nodes were asked for.
	Text string
	// IsNodes says that all of the Count items are nodes.
	IsNodes bool
	Count   int

	doc   *Document
	first item
}

// Evaluate evaluates the expression. With asNodes, it does not gather the text of a node.
func (p *Path) Evaluate(ctx context.Context, d *Document, asNodes bool) (r Result, err error) {
	defer rescue(&err)
	e := &d.evaluation
	*e = evaluation{doc: d, ctx: ctx, due: stepsPerCheck, stack: e.stack[:0]}
	items := e.all(&p.expr, focus{nodeAt(0, 0), 1, 1})
	r = Result{IsNodes: !slices.ContainsFunc(items, item.isValue), Count: len(items), doc: d}
	if len(items) > 0 {
		if r.first = items[0]; !asNodes {
			r.Text = e.atom(r.first).String()
		}
	}
	return r, nil
}
