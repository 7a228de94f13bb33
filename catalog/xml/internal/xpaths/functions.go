package xpaths

import (
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"runnel.example/runnel/catalog/internal/xmltext"
	"runnel.example/runnel/expression/javastring"
)

// A function gives one item or nothing. One that gives several pushes them itself.
type function struct {
	least, most int
	traits      trait
	apply       func(c call) item
}

type trait uint8

const (
	// numeric is for a function that may give a number.
	numeric trait = 1 << iota
	// ofContext is for one whose argument is . if it is left out.
	ofContext
	// ofCondition is for one that needs no more than the first node of its argument.
	ofCondition
	// ofPattern is for one whose second argument is a regular expression, with flags in the last that it may have.
	ofPattern
)

var functions = sync.OnceValue(func() map[string]*function {
	return map[string]*function{
		"true":    {0, 0, 0, func(call) item { return ofBoolean(true) }},
		"false":   {0, 0, 0, func(call) item { return ofBoolean(false) }},
		"boolean": {1, 1, ofCondition, func(c call) item { return ofBoolean(isTrue(c.items())) }},
		"not":     {1, 1, ofCondition, func(c call) item { return ofBoolean(!isTrue(c.items())) }},
		"exists":  {1, 1, ofCondition, func(c call) item { return ofBoolean(len(c.items()) > 0) }},
		"empty":   {1, 1, ofCondition, func(c call) item { return ofBoolean(len(c.items()) == 0) }},

		"position":        {0, 0, numeric, func(c call) item { return ofInteger(int64(c.focus.position)) }},
		"last":            {0, 0, numeric, func(c call) item { return ofInteger(int64(c.focus.size)) }},
		"count":           {1, 1, numeric, func(c call) item { return ofInteger(int64(len(c.items()))) }},
		"data":            {0, 1, numeric | ofContext, data},
		"distinct-values": {1, 1, numeric, distinctValues},

		"name":          {0, 1, ofContext, func(c call) item { return ofString(qualified(c.nodeName())) }},
		"local-name":    {0, 1, ofContext, func(c call) item { return ofString(c.nodeName().Local) }},
		"namespace-uri": {0, 1, ofContext, func(c call) item { return ofString(c.nodeName().Space) }},
		"lang":          {1, 1, 0, lang},

		"number":  {0, 1, numeric | ofContext, func(c call) item { return ofDouble(c.value(0).float()) }},
		"abs":     {1, 1, numeric, ofNumber(math.Abs, func(n *big.Rat) *big.Rat { return n.Abs(n) })},
		"floor":   {1, 1, numeric, ofNumber(math.Floor, floor)},
		"ceiling": {1, 1, numeric, ofNumber(math.Ceil, ceiling)},
		"round":   {1, 1, numeric, ofNumber(roundDouble, roundHalfUp)},
		"sum":     {1, 1, numeric, func(c call) item { return c.total(c.items()) }},
		"avg":     {1, 1, numeric, average},
		"min":     {1, 1, numeric, extreme(less)},
		"max":     {1, 1, numeric, extreme(greater)},

		"string":           {0, 1, ofContext, func(c call) item { return ofString(c.value(0).String()) }},
		"string-length":    {0, 1, numeric, func(c call) item { return ofInteger(int64(utf8.RuneCountInString(c.textOrContext()))) }},
		"normalize-space":  {0, 1, 0, normalizeSpace},
		"upper-case":       {1, 1, 0, func(c call) item { return c.made(javastring.Upper(c.text(0))) }},
		"lower-case":       {1, 1, 0, lowerCase},
		"contains":         {2, 2, 0, func(c call) item { return ofBoolean(strings.Contains(c.text(0), c.text(1))) }},
		"starts-with":      {2, 2, 0, func(c call) item { return ofBoolean(strings.HasPrefix(c.text(0), c.text(1))) }},
		"ends-with":        {2, 2, 0, func(c call) item { return ofBoolean(strings.HasSuffix(c.text(0), c.text(1))) }},
		"concat":           {2, maxLength, 0, concat},
		"string-join":      {1, 2, 0, stringJoin},
		"substring":        {2, 3, 0, substring},
		"substring-before": {2, 2, 0, substringBefore},
		"substring-after":  {2, 2, 0, substringAfter},
		"translate":        {3, 3, 0, translate},
		"matches":          {2, 3, ofPattern, func(c call) item { return ofBoolean(must(c.pattern.Find(c.text(0)))) }},
		"replace":          {3, 4, ofPattern, replace},
		"tokenize":         {1, 3, ofPattern, tokenize},
	}
})

// Functions returns the names of the functions, in order.
func Functions() []string { return slices.Sorted(maps.Keys(functions())) }

// callSite is a call as it is written.
type callSite struct {
	name      string
	arguments []*expr
	pattern   *pattern
}

// call is one in progress. Its arguments are evaluated as they are asked for.
type call struct {
	*evaluation
	*callSite
	focus focus
}

func calling(name string, arguments ...*expr) *expr {
	fn, site := functions()[name], &callSite{name: name + "()", arguments: arguments}
	switch n := len(arguments); {
	case n < fn.least || n > fn.most:
		refuse("%s with that number of arguments", site.name)
	case fn.traits&ofContext != 0 && n == 0:
		site.arguments = []*expr{contextItem()}
	case fn.traits&ofCondition != 0:
		asCondition(arguments[0])
	case fn.traits&ofPattern != 0 && n > 1:
		site.compilePattern(n == fn.most)
	}
	return single(fn.traits&numeric == 0, func(e *evaluation, f focus) item { return fn.apply(call{e, site, f}) })
}

// items returns the first argument, which the next push overwrites.
func (c call) items() []item { return c.all(c.arguments[0], c.focus) }

// value returns an argument that is one value or nothing.
func (c call) value(i int) item { return c.atom(c.one(c.arguments[i], c.focus, c.name)) }

// text returns an argument that is one string or nothing.
func (c call) text(i int) string {
	it := c.value(i)
	if it.kind == nothing {
		return ""
	}
	return c.textOf(it)
}

func (c call) requiredText(i int) string { return c.textOf(c.value(i)) }

func (c call) textOf(it item) string {
	if !it.isText() {
		fail("%s needs text, and is given %s; string() makes text of anything", c.name, it.describe())
	}
	return it.text
}

func (c call) textOrContext() string {
	if len(c.arguments) == 0 {
		return c.atom(c.focus.item).String()
	}
	return c.text(0)
}

func (c call) nodeName() xmltext.Name {
	it := c.one(c.arguments[0], c.focus, c.name)
	if it.kind == nothing {
		return xmltext.Name{}
	}
	at, attr := c.placeOf(it)
	if attr > 0 {
		return c.doc.attrs[attr-1].Name
	}
	return c.doc.nodes[at].name
}

func (c call) placeOf(it item) (at, attr int32) {
	if it.isValue() {
		fail("%s needs a node, and is given %s", c.name, it.describe())
	}
	return it.place()
}

func lang(c call) item {
	wanted := strings.ToLower(c.text(0)) + "-"
	for at, _ := c.placeOf(c.focus.item); at > 0; at = c.doc.nodes[at].parent {
		attrs := c.doc.nodes[at].attrs
		for _, a := range c.doc.attrs[attrs.from:attrs.to] {
			if a.Prefix == "xml" && a.Local == "lang" {
				return ofBoolean(strings.HasPrefix(strings.ToLower(a.Value)+"-", wanted))
			}
		}
	}
	return ofBoolean(false)
}

func data(c call) item {
	values := c.atoms(c.items())
	c.stack = append(c.stack, values...)
	return item{}
}

func distinctValues(c call) item {
	seen := map[item]bool{}
	for _, it := range c.atoms(c.items()) {
		key := it
		switch {
		case it.isText():
			key.kind = aString
		case it.isNumber() && (it.float() == 0 || math.IsNaN(it.float())): // which have several forms
			key = item{kind: aDouble, text: formatDouble(math.Abs(it.float()))}
		case it.isNumber():
			key = ofDouble(it.float())
		}
		if !seen[key] {
			seen[key] = true
			c.push(it) // over an item that has been read
		}
	}
	return item{}
}

// ofNumber makes a function that gives a number of the kind that it is given.
func ofNumber(double func(float64) float64, exact func(*big.Rat) *big.Rat) func(call) item {
	return func(c call) item {
		it := c.value(0)
		if it.kind == nothing {
			return it
		}
		if it = it.number(c.name); it.kind == aDouble {
			return ofDouble(double(it.float()))
		}
		return ofExact(exact(it.exact()), it.kind)
	}
}

func (c call) total(items []item) item {
	sum := ofInteger(0)
	for i, it := range items {
		if it = c.atom(it).number(c.name); i > 0 {
			it = calculate("+", sum, it)
		}
		sum = it
	}
	return sum
}

func average(c call) item {
	items := c.items()
	if len(items) == 0 {
		return item{}
	}
	return calculate("div", c.total(items), ofInteger(int64(len(items))))
}

func extreme(wanted relation) func(call) item {
	return func(c call) (best item) {
		var anyDouble bool
		for _, it := range c.atoms(c.items()) {
			if it.kind == untyped {
				it = it.number(c.name)
			}
			if it.kind == aDouble && math.IsNaN(it.float()) {
				return it
			}
			if anyDouble = anyDouble || it.kind == aDouble; best.kind == nothing || order(it, best) == wanted {
				best = it
			}
		}
		if anyDouble {
			return ofDouble(best.float())
		}
		return best
	}
}
