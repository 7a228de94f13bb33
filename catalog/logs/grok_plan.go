package logs

import (
	"cmp"
	"slices"
	"sync"

	"runnel.example/runnel/catalog/internal/grok"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/record"
)

// A grokPlan says where in a schema the captures of each expression go.
type grokPlan struct {
	schema      *record.Schema
	keepUnknown bool
	// full is the schema with the names that it lacks, if those are kept.
	full  *record.Schema
	rules []rule
	// trace and raw are the places of those fields, or -1.
	trace, raw int
	// idle holds *grokFormat, with their matchers.
	idle sync.Pool
}

type rule struct {
	*grok.Expression
	// placed has the capture for each field of the full schema, or nil.
	placed []*grok.Capture
	// tails are the captures that may take appended lines, the last in the expressions' own schema first.
	tails []*grok.Capture
}

func newGrokPlan(g *grammar, schema *record.Schema, keepUnknown bool) (_ *grokPlan, err error) {
	p, expressions := &grokPlan{schema: schema, keepUnknown: keepUnknown, full: schema}, g.named
	if keepUnknown {
		for _, field := range g.schema.Fields[:max(0, len(g.schema.Fields)-2)] { // without the two that every record has
			if p.full.Index(field.Name) < 0 {
				p.full = p.full.With(field.Name, field.Type)
			}
		}
	}
	if slices.ContainsFunc(schema.Fields, func(f record.Field) bool { return g.defined[f.Name] != "" && g.schema.Index(f.Name) < 0 }) {
		if expressions, err = g.all(); err != nil {
			return nil, err
		}
	}
	p.trace, p.raw = p.full.Index(traceField), p.full.Index(rawField)
	for _, e := range expressions {
		r := rule{Expression: e, placed: make([]*grok.Capture, len(p.full.Fields))}
		for i := range e.Captures {
			c := &e.Captures[i]
			if place := p.full.Index(c.Name); place >= 0 && (r.placed[place] == nil || p.full.Fields[place].Name == c.Name) {
				r.placed[place] = c
			}
			if g.schema.Index(c.Name) >= 0 {
				r.tails = append(r.tails, c)
			}
		}
		slices.SortFunc(r.tails, func(a, b *grok.Capture) int { return cmp.Compare(g.schema.Index(b.Name), g.schema.Index(a.Name)) })
		p.rules = append(p.rules, r)
	}
	return p, nil
}

// open returns the format for one input.
func (p *grokPlan) open(noMatch string, opts record.ReadOptions) *grokFormat {
	f, ok := p.idle.Get().(*grokFormat)
	if !ok {
		f = &grokFormat{plan: p, this: p.newLine(), following: p.newLine()}
	}
	opts.Uncoerced = false
	f.noMatch, f.fit, f.wanted, f.waiting = noMatch, recordio.Fit{Options: opts}, f.wanted[:0], false
	for place, field := range p.full.Fields {
		if opts.Only == nil || opts.Only(field.Name) {
			f.wanted = append(f.wanted, place)
		}
	}
	return f
}

func (p *grokPlan) newLine() *grokLine {
	l := new(grokLine)
	for _, r := range p.rules {
		l.matchers = append(l.matchers, r.Regexp.Matcher(""))
	}
	return l
}
