package syntax

import (
	"cmp"
	"strings"
)

func (p *parser) call() *Expr {
	name := p.next()
	e := name.Apply(name.key)
	if p.seesQuery(1) && (e.Op == "ARRAY" || e.Op == "MULTISET") {
		e.Op, e.Query = "ARRAY", p.queryInParentheses()
		return e
	}
	p.Calls = append(p.Calls, e)
	p.expect("(")
	p.arguments(e)
	p.nullTreatment(e)
	p.expect(")")
	p.nullTreatment(e)
	if p.sees("WITHIN", "DISTINCT") {
		panic(p.pos().NotSupported("WITHIN DISTINCT"))
	}
	if p.accept("WITHIN", "GROUP", "(") {
		e.Within = p.orderBy()
		p.expect(")")
	}
	if p.accept("FILTER", "(", "WHERE") {
		e.Filter = p.expr()
		p.expect(")")
	}
	if p.accept("OVER") {
		e.Over = p.window()
	}
	return e
}

func (p *parser) nullTreatment(e *Expr) {
	if !p.accept("RESPECT", "NULLS") && p.accept("IGNORE", "NULLS") {
		e.IgnoreNulls = true
	}
}

// arguments reads a call's arguments, which for some functions are parted by keywords.
func (p *parser) arguments(e *Expr) {
	add := func(args ...*Expr) { e.Args = append(e.Args, args...) }
	after := func(keywords ...string) {
		if p.acceptAny(keywords...) != "" {
			add(p.expr())
		}
	}
	switch e.Op {
	case "CAST":
		add(p.expr())
		p.expect("AS")
		e.Type = p.typeName()
	case "EXTRACT":
		add(p.unit())
		p.expect("FROM")
		add(p.expr())
	case "TIMESTAMPADD", "TIMESTAMPDIFF":
		add(p.unit())
		after(",")
		after(",")
	case "FLOOR", "CEIL", "CEILING":
		if add(p.expr()); p.accept("TO") {
			add(p.unit())
		}
	case "POSITION":
		add(p.sum())
		p.expect("IN")
		add(p.expr())
		after("FROM")
	case "SUBSTRING", "OVERLAY":
		add(p.expr())
		after("PLACING")
		after("FROM", ",")
		after("FOR", ",")
	case "TRIM":
		side, character := e.keyword(cmp.Or(p.acceptAny("BOTH", "LEADING", "TRAILING"), "BOTH")), e.keyword(" ")
		if !p.sees("FROM") {
			character = p.expr()
		}
		if add(side, character); p.accept("FROM") {
			add(p.expr())
		} else {
			e.Args = []*Expr{side, e.keyword(" "), character}
		}
	case "JSON_VALUE", "JSON_QUERY", "JSON_EXISTS":
		if add(listOf(p, p.expr)...); p.peek(0).kind == word {
			panic(p.pos().NotSupported("a clause after the path of " + e.Op))
		}
	case "JSON_OBJECT", "JSON_ARRAY", "JSON_OBJECTAGG", "JSON_ARRAYAGG", "CONVERT", "TRANSLATE":
		panic(e.NotSupported("the function " + e.Op))
	default:
		switch {
		case p.sees(")"), e.Op == "COUNT" && p.accept("*"):
		case p.seesQuery(0):
			add(&Expr{Pos: p.pos(), Op: Subquery, Query: p.query()})
		default:
			e.Distinct = p.acceptAny("ALL", "DISTINCT") == "DISTINCT"
			add(listOf(p, p.expr)...)
		}
	}
}

var (
	intervalUnits = setOf("YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND")
	otherUnits    = setOf("MILLENNIUM CENTURY DECADE MILLISECOND MICROSECOND NANOSECOND EPOCH DOW DOY ISODOW ISOYEAR")
	unitAliases   = map[string]string{"DAYOFWEEK": "DOW", "DAYOFYEAR": "DOY", "FRAC_SECOND": "MICROSECOND"}
)

func (p *parser) unit() *Expr {
	unit := strings.TrimPrefix(p.peek(0).key, "SQL_TSI_")
	if unit = cmp.Or(unitAliases[unit], unit); !intervalUnits[unit] && !otherUnits[unit] {
		p.expected("a unit of time, such as DAY")
	}
	return p.next().keyword(unit)
}

func (p *parser) interval() *TypeName {
	unit := func() string {
		unit := strings.TrimSuffix(p.peek(0).key, "S")
		if !intervalUnits[unit] {
			p.expected("YEAR, MONTH, DAY, HOUR, MINUTE or SECOND")
		}
		if p.next(); p.sees("(") {
			parenthesized(p, p.count) // A precision only limits the digits.
		}
		return unit
	}
	t := &TypeName{Name: "INTERVAL", From: unit()}
	if t.To = t.From; p.accept("TO") {
		t.To = unit()
	}
	return t
}

var (
	typeNames   = setOf("BOOLEAN TINYINT SMALLINT INTEGER BIGINT REAL DOUBLE DECIMAL CHAR VARCHAR BINARY VARBINARY DATE TIME TIMESTAMP ANY")
	typeAliases = map[string]string{"INT": "INTEGER", "FLOAT": "DOUBLE", "DEC": "DECIMAL", "NUMERIC": "DECIMAL", "CHARACTER": "CHAR"}
)

func (p *parser) typeName() *TypeName {
	defer p.restore(p.depth)
	if p.accept("INTERVAL") {
		return p.interval()
	}
	if p.peek(0).kind != word {
		p.expected("a type")
	}
	name := p.next()
	t := &TypeName{Name: cmp.Or(typeAliases[name.key], name.key), Precision: -1, Scale: -1}
	if !typeNames[t.Name] {
		panic(name.NotSupported("the type " + name.key))
	}
	if p.accept("PRECISION"); (t.Name == "CHAR" || t.Name == "BINARY") && p.accept("VARYING") {
		t.Name = "VAR" + t.Name
	}
	if p.accept("(") {
		if t.Precision = int(min(p.count(), 1<<30)); p.accept(",") {
			t.Scale = int(min(p.count(), 1<<30))
		}
		p.expect(")")
	}
	if p.accept("CHARACTER", "SET") {
		p.name()
	}
	if p.accept("WITHOUT", "TIME", "ZONE"); p.seesAny("WITH", "UNSIGNED") {
		panic(p.pos().NotSupported("a type that has a time zone or no sign"))
	}
	for p.acceptAny("ARRAY", "MULTISET") != "" {
		p.deeper()
		t = &TypeName{Name: "ARRAY", Elem: t}
	}
	return t
}
