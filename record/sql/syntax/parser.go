package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Parse reads one query. Its error is an [*Error].
func Parse(sql string) (statement *Statement, err error) {
	defer Recover(&err)
	start := Pos{1, 1}
	if len(sql) > MaxLength {
		return nil, start.Errorf("it is longer than %d bytes", MaxLength)
	}
	p := &parser{lexer: lexer{strings.TrimPrefix(sql, "\uFEFF"), start}, Statement: Statement{Names: map[string]bool{}}}
	p.Query = p.query()
	if p.peek(0).kind != end {
		p.expected("the end of the query")
	}
	return &Statement{p.Query, p.Calls, p.Names, p.AllColumns}, nil
}

// Recover is deferred by a walk of the tree that gives up by panicking with an [*Error].
func Recover(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}

type parser struct {
	Statement
	lexer lexer
	ahead []token
	depth int
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		set[w] = true
	}
	return set
}

// reserved has the words that would be ambiguous as names. Calcite reserves many more, such as VALUE and COUNT.
var reserved = setOf(`ALL AND ANY AS ASC BETWEEN BY CASE CAST CROSS DESC DISTINCT ELSE END ESCAPE EXCEPT EXISTS
	FALSE FETCH FOR FROM FULL GROUP HAVING IN INNER INTERSECT INTO IS JOIN LATERAL LEFT LIKE LIMIT NATURAL NOT NULL
	OFFSET ON OR ORDER OUTER OVER QUALIFY RIGHT SELECT SIMILAR SOME TABLE THEN TO TRUE UNION UNNEST USING VALUES WHEN
	WHERE WINDOW WITH`)

// unsupported has the words that start a feature of Calcite's which is not here.
var unsupported = setOf(`ASOF COLLATE CONTAINS DELETE DESCRIBE EQUALS EXPLAIN EXTEND FORMAT IMMEDIATELY INSERT MATCH_RECOGNIZE
	MERGE MULTISET OVERLAPS PIVOT PRECEDES STREAM SUBMULTISET SUCCEEDS TABLESAMPLE UESCAPE UNPIVOT UPDATE`)

func (p *parser) peek(n int) token {
	for len(p.ahead) <= n {
		p.ahead = append(p.ahead, p.lexer.next())
	}
	return p.ahead[n]
}

func (p *parser) pos() Pos { return p.peek(0).Pos }

func (p *parser) next() token {
	t := p.peek(0)
	p.ahead = slices.Delete(p.ahead, 0, 1)
	return t
}

// sees reports whether some words or signs come next, in a row.
func (p *parser) sees(keys ...string) bool {
	for i, key := range keys {
		if p.peek(i).key != key {
			return false
		}
	}
	return true
}

func (p *parser) seesAny(keys ...string) bool { return slices.Contains(keys, p.peek(0).key) }

func (p *parser) accept(keys ...string) bool {
	if !p.sees(keys...) {
		return false
	}
	p.ahead = slices.Delete(p.ahead, 0, len(keys))
	return true
}

// acceptAny returns the one of some words or signs that comes next, or "".
func (p *parser) acceptAny(keys ...string) string {
	if p.seesAny(keys...) {
		return p.next().key
	}
	return ""
}

func (p *parser) expect(keys ...string) {
	for _, key := range keys {
		if !p.accept(key) {
			p.expected(key)
		}
	}
}

func (p *parser) expectAny(keys ...string) string {
	if !p.seesAny(keys...) {
		p.expected(strings.Join(keys, " or "))
	}
	return p.next().key
}

func (p *parser) expected(what string) {
	t := p.peek(0)
	found := fmt.Sprintf("%.60q", t.text)
	switch {
	case unsupported[t.key]:
		panic(t.NotSupported(t.key))
	case t.kind == end:
		found = "the end"
	case reserved[t.key]:
		found = "the keyword " + t.key
	}
	panic(t.Errorf("expected %s, but found %s", what, found))
}

// deeper counts one more level of the tree. The caller defers restore.
func (p *parser) deeper() {
	if p.depth++; p.depth > MaxDepth {
		panic(p.pos().Errorf("it nests more than %d deep", MaxDepth))
	}
}

func (p *parser) restore(depth int) { p.depth = depth }

func (p *parser) seesName() bool {
	t := p.peek(0)
	return t.kind == quotedName || t.kind == word && !reserved[t.key]
}

func (p *parser) name() string {
	if !p.seesName() {
		p.expected("a name")
	}
	name := p.next().text
	p.Names[Fold(name)] = true
	return name
}

func (p *parser) alias() string {
	if p.accept("AS") || p.seesName() && !unsupported[p.peek(0).key] {
		return p.name()
	}
	return ""
}

func (p *parser) count() int64 {
	n, err := strconv.ParseInt(p.peek(0).text, 10, 63)
	if p.peek(0).kind != number || err != nil {
		p.expected("a whole number")
	}
	p.next()
	return n
}

func listOf[T any](p *parser, item func() T) []T {
	list := []T{item()}
	for p.accept(",") {
		list = append(list, item())
	}
	return list
}

func parenthesized[T any](p *parser, item func() T) []T {
	p.expect("(")
	list := listOf(p, item)
	p.expect(")")
	return list
}
