package recordpath

import (
	"fmt"
	"strings"

	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/expression/javastring"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/lru"
)

// function declares one function.
type function struct {
	// params is the arguments as the manual writes them, and decides how many there may be.
	params string
	build  func(*call) node
	isTest bool
}

const pairs = "name, value, ..."

var functions = map[string]function{
	"substring":           {params: "text, start, end", build: substring},
	"substringBefore":     {params: "text, marker", build: cut(strings.Index, false)},
	"substringBeforeLast": {params: "text, marker", build: cut(strings.LastIndex, false)},
	"substringAfter":      {params: "text, marker", build: cut(strings.Index, true)},
	"substringAfterLast":  {params: "text, marker", build: cut(strings.LastIndex, true)},
	"replace":             {params: "text, search, replacement", build: replace},
	"replaceRegex":        {params: "text, regex, replacement", build: replaceRegex},
	"toLowerCase":         {params: "text", build: rewrite(javastring.Lower)},
	"toUpperCase":         {params: "text", build: rewrite(javastring.Upper)},
	"trim":                {params: "text", build: rewrite(javastring.Trim)},
	"padLeft":             {params: "text, length, [padding]", build: pad(true)},
	"padRight":            {params: "text, length, [padding]", build: pad(false)},
	"concat":              {params: "...", build: concat},
	"join":                {params: "separator, value, ...", build: join},

	"toString":     {params: "value, charset", build: toString},
	"toBytes":      {params: "text, charset", build: toBytes},
	"base64Encode": {params: "value", build: base64Encode},
	"base64Decode": {params: "value", build: base64Decode},
	"hash":         {params: "value, algorithm", build: hash},
	"uuid5":        {params: "value, [namespace]", build: uuid5},
	"escapeJson":   {params: "value", build: escapeJSON},
	"unescapeJson": {params: "text, [asRecord], [nestedToo]", build: unescapeJSON},
	"toDate":       {params: "text, pattern, [zone]", build: toDate},
	"format":       {params: "date, pattern, [zone]", build: formatDate},

	"toNumber": {params: "value", build: toNumber},
	"add":      {params: "a, b", build: addition.build},
	"subtract": {params: "a, b", build: subtraction.build},
	"multiply": {params: "a, b", build: multiplication.build},
	"divide":   {params: "a, b", build: division.build},

	"replaceNull": {params: "value, replacement", build: replaceNull},
	"coalesce":    {params: "...", build: coalesce},
	"count":       {params: "path", build: count},
	"fieldName":   {params: "path", build: fieldName},
	"anchored":    {params: "anchor, path", build: anchored},
	"arrayOf":     {params: "...", build: arrayOf},
	"mapOf":       {params: pairs, build: mapOf},
	"recordOf":    {params: pairs, build: recordOf},

	"contains":      {"text, search", textTest(strings.Contains), true},
	"startsWith":    {"text, prefix", textTest(strings.HasPrefix), true},
	"endsWith":      {"text, suffix", textTest(strings.HasSuffix), true},
	"containsRegex": {"text, regex", regexTest((*javaregex.Regexp).Find), true},
	"matchesRegex":  {"text, regex", regexTest((*javaregex.Regexp).Matches), true},
	"isEmpty":       {"text", emptyTest(func(s string) bool { return s == "" }), true},
	"isBlank":       {"text", emptyTest(javastring.IsBlank), true},
	"not":           {"test", not, true},
}

// Functions returns the parameters of each function, by its name. Optional ones are in brackets.
func Functions() map[string]string {
	all := make(map[string]string, len(functions))
	for name, f := range functions {
		all[name] = f.params
	}
	return all
}

func (f function) accepts(n int) bool {
	most := strings.Count(f.params, ",") + 1
	switch {
	case f.params == pairs:
		return n%2 == 0
	case strings.HasSuffix(f.params, "..."):
		return n >= most-1
	}
	return n <= most && n >= most-strings.Count(f.params, "[")
}

// call is a use of a function that is being compiled.
type call struct {
	name string
	args []expr
	// invalid is why the path must not compile.
	invalid error
}

var errTooLarge = fmt.Errorf("the result would be larger than the limit of %d MiB", MaxText>>20)

func (c *call) fail(e *Evaluator, f *Field, err error) {
	if err = fmt.Errorf("%s: %w", c.name, err); f != nil {
		err = f.Fault(err)
	}
	e.fail(err)
}

// mapping gives the result for one value of a function's first argument.
type mapping func(e *Evaluator, at scope, v record.Value) (record.Value, error)

// each applies a function to every value of the first argument, and leaves out those that are null.
func (c *call) each(apply mapping) node { return c.mapped(apply, false) }

// eachOrNull is each for a function that has a result for null.
func (c *call) eachOrNull(apply mapping) node { return c.mapped(apply, true) }

func (c *call) mapped(apply mapping, takesNull bool) node {
	return func(e *Evaluator, at scope) {
		kept := len(e.stack)
		c.args[0].run(e, at)
		for i, end := kept, len(e.stack); i < end && e.err == nil; i++ {
			if f := e.stack[i]; takesNull || !f.Value.IsNull() {
				v, err := apply(e, at, f.Value)
				if err != nil {
					c.fail(e, f, err)
				}
				e.stack[kept] = e.changed(f, v)
				kept++
			}
		}
		e.stack = e.stack[:kept]
	}
}

// text returns the first value of an argument, and false if that is null or was not given.
func (c *call) text(e *Evaluator, at scope, i int) (string, bool) {
	if i >= len(c.args) {
		return "", false
	}
	v := e.value(c.args[i], at)
	return e.Text(v), !v.IsNull()
}

// integer returns the first value of an argument, and false if that is no number.
func (c *call) integer(e *Evaluator, at scope, i int) (int64, bool) {
	v, ok := e.number(e.value(c.args[i], at))
	n := truncated(v)
	return n, ok && n == int64(int32(n))
}

// parsed is an argument such as a pattern. It gives the zero value for null.
type parsed[T any] func(e *Evaluator, at scope) (T, error)

// prepare parses an argument once if it is a literal, and else remembers what it has parsed.
// It also returns a literal's error.
func prepare[T any](c *call, i int, parse func(string) (T, error)) (parsed[T], error) {
	if i < len(c.args) && !c.args[i].literal.IsNull() {
		value, err := parse(c.args[i].literal.String())
		return func(*Evaluator, scope) (T, error) { return value, err }, err
	}
	known := lru.New[string, T](100)
	return func(e *Evaluator, at scope) (value T, err error) {
		if text, ok := c.text(e, at, i); ok {
			return cached(known, text, parse)
		}
		return value, nil
	}, nil
}

// lazily is prepare for an argument whose mistakes NiFi finds only when it is used.
func lazily[T any](c *call, i int, parse func(string) (T, error)) parsed[T] {
	get, _ := prepare(c, i, func(text string) (value T, err error) {
		if text == "" {
			return value, nil
		}
		return parse(text)
	})
	return get
}

func cached[T any](known *lru.Cache[string, T], text string, parse func(string) (T, error)) (T, error) {
	value, found := known.Get(text)
	if found {
		return value, nil
	}
	text = strings.Clone(text)
	value, err := parse(text)
	if err == nil {
		known.Put(text, value, len(text))
	}
	return value, err
}
