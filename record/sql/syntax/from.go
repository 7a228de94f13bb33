package syntax

import "cmp"

func (f *From) hasTable() bool {
	return f.Table != "" || f.Join != "" && (f.Left.hasTable() || f.Right.hasTable())
}

// from reads tables from left to right. As in Calcite, a comma binds as tightly as JOIN.
func (p *parser) from() *From {
	defer p.restore(p.depth)
	p.deeper()
	left := p.table()
	for {
		j := &From{Pos: p.pos(), Join: "INNER", Left: left}
		switch {
		case p.accept(","), p.accept("CROSS", "JOIN"):
			j.Right = p.table()
		case p.seesAny("NATURAL", "INNER", "LEFT", "RIGHT", "FULL", "JOIN"):
			p.join(j)
		default:
			return left
		}
		p.deeper()
		left = j
	}
}

func (p *parser) join(j *From) {
	j.Natural = p.accept("NATURAL")
	if j.Join = cmp.Or(p.acceptAny("INNER", "LEFT", "RIGHT", "FULL"), "INNER"); j.Join != "INNER" {
		p.accept("OUTER")
	}
	p.expect("JOIN")
	j.Right = p.table()
	switch {
	case j.Natural:
		p.AllColumns = true
	case p.expectAny("ON", "USING") == "ON":
		j.On = p.expr()
	default:
		j.Using = parenthesized(p, p.name)
	}
}

func (p *parser) table() *From {
	f := &From{Pos: p.pos(), Lateral: p.accept("LATERAL")}
	switch {
	case p.sees("TABLE", "("):
		panic(f.NotSupported("a table function"))
	case p.accept("UNNEST"):
		f.Unnest, f.Lateral = parenthesized(p, p.expr), true
		f.Ordinality = p.accept("WITH", "ORDINALITY")
	case p.sees("(") && p.seesQuery(1):
		f.Query = p.queryInParentheses()
	case p.accept("("):
		if f = p.from(); f.Query != nil && f.Alias == "" && p.seesMoreOfQuery() {
			f.Query = p.restOfQuery(nested(f.Query))
		}
		p.expect(")")
	default:
		if f.Table = p.name(); p.sees("FOR") {
			panic(p.pos().NotSupported("FOR SYSTEM_TIME"))
		}
	}
	if alias := p.alias(); alias != "" {
		if f.Alias = alias; p.sees("(") {
			f.Columns = parenthesized(p, p.name)
			p.AllColumns = p.AllColumns || f.hasTable()
		}
	}
	return f
}
