package jsonpath

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/expression/jsontext"
)

const (
	// MaxPathLength is the most bytes in a path.
	MaxPathLength = 64 << 10

	// MaxPathDepth is how deep a path's filters, arguments and literals may nest.
	MaxPathDepth = 100
)

// A Path is a compiled expression. It is safe for concurrent use.
type Path struct {
	text     string
	steps    []step
	relative bool // it starts with @
	certain  int  // how many leading steps each lead to one value at most
}

// A step leads from one value to any number of others.
type step struct {
	kind     stepKind
	names    []string
	indexes  []int // for a slice, its start and end
	filter   condition
	function *function
	args     []operand
	subject  *Path // what a function applies to, in place of the value reached
}

type stepKind uint8

const (
	byName stepKind = iota
	byIndex
	bySlice
	byWildcard
	byScan
	byFilter
	byFunction
)

// A PathError says where and why a path is malformed.
type PathError struct {
	Path   string
	Column int // in characters, from 1
	Reason string
}

func (e *PathError) Error() string {
	return fmt.Sprintf("%s at column %d of `%s`", e.Reason, e.Column, e.Path)
}

// Compile parses a path. One that starts with neither $ nor @ is read as if
// "$." came first. A malformed path gives a [*PathError].
func Compile(text string) (*Path, error) {
	if len(text) > MaxPathLength {
		return nil, fmt.Errorf("the path has %d bytes; the limit is %d", len(text), MaxPathLength)
	}
	c := compiler{text: text}
	c.skipSpace()
	p := c.path("")
	if c.skipSpace(); c.pos < len(text) {
		c.fail("expected . or [ (a name with blanks is written ['like this'])")
	}
	if c.err != nil {
		return nil, c.err
	}
	p.text = text
	return p, nil
}

// MustCompile is [Compile] for paths known to be right. It panics on an error.
func MustCompile(text string) *Path {
	p, err := Compile(text)
	if err != nil {
		panic("jsonpath: " + err.Error())
	}
	return p
}

// String returns the path as it was given.
func (p *Path) String() string { return p.text }

// Definite reports whether the path names at most one value.
func (p *Path) Definite() bool { return p.certain == len(p.steps) }

// Member returns the name in a path that only takes one member of the root, such as $.name.
func (p *Path) Member() (name string, ok bool) {
	if len(p.steps) != 1 || p.steps[0].kind != byName || len(p.steps[0].names) != 1 {
		return "", false
	}
	return p.steps[0].names[0], true
}

func newPath(steps []step, relative bool) *Path {
	// A function at the end of a path that starts with a scan applies once, to
	// all that the scan finds. Anywhere else it applies to each match.
	isCall := func(s step) bool { return s.kind == byFunction }
	if call := slices.IndexFunc(steps, isCall); call > 1 && steps[0].kind == byScan && isCall(steps[len(steps)-1]) {
		steps[call].subject = newPath(steps[:call], relative)
		steps = steps[call:]
	}
	p := &Path{steps: steps, relative: relative}
	for i, s := range steps {
		merges := s.kind == byName && i == len(steps)-1 // several names at the end give one object
		if !merges && !isCall(s) && len(s.names)+len(s.indexes) != 1 {
			break
		}
		p.certain++
	}
	return p
}

// A compiler reads a path. After the first error it is at the end of the text,
// which stops every loop.
type compiler struct {
	text  string
	pos   int
	depth int
	err   *PathError
}

func (c *compiler) fail(format string, args ...any) {
	if c.err == nil {
		c.err = &PathError{Path: c.text, Column: utf8.RuneCountInString(c.text[:c.pos]) + 1, Reason: fmt.Sprintf(format, args...)}
	}
	c.pos = len(c.text)
}

func (c *compiler) failAt(pos int, format string, args ...any) {
	c.pos = pos
	c.fail(format, args...)
}

// nest counts one level of nesting until the returned function is called.
func (c *compiler) nest() func() {
	if c.depth++; c.depth > MaxPathDepth {
		c.fail("the path nests deeper than %d levels", MaxPathDepth)
	}
	return func() { c.depth-- }
}

func (c *compiler) skipSpace() { c.pos = jsontext.SkipSpace(c.text, c.pos) }

// sees reports whether the next byte is one of chars.
func (c *compiler) sees(chars string) bool {
	return c.pos < len(c.text) && strings.IndexByte(chars, c.text[c.pos]) >= 0
}

// cut moves past token if it is the very next thing.
func (c *compiler) cut(token string) bool {
	if !strings.HasPrefix(c.text[c.pos:], token) {
		return false
	}
	c.pos += len(token)
	return true
}

// accept is cut after any blanks.
func (c *compiler) accept(token string) bool {
	c.skipSpace()
	return c.cut(token)
}

func (c *compiler) expect(token string) {
	if !c.accept(token) {
		c.fail("expected %s", token)
	}
}

// until reads up to the first of chars, or to the end.
func (c *compiler) until(chars string) string {
	start := c.pos
	for c.pos < len(c.text) && !c.sees(chars) {
		c.pos++
	}
	return c.text[start:c.pos]
}

const blanks = " \t\r\n"

// path reads a path, which ends at a blank or at one of enders.
func (c *compiler) path(enders string) *Path {
	defer c.nest()()
	var steps []step
	relative := c.cut("@")
	if !relative && !c.cut("$") {
		if c.cut(".") {
			steps = append(steps, step{kind: byScan})
		}
		steps = append(steps, c.step(enders))
	}
	for c.pos < len(c.text) && !c.endsPath(enders) {
		switch {
		case c.cut(".."):
			steps = append(steps, step{kind: byScan})
		case c.cut("."), c.sees("["):
		case len(steps) == 0 || c.sees("])"):
			c.fail("expected . or [")
		}
		steps = append(steps, c.step(enders))
	}
	return newPath(steps, relative)
}

// endsPath treats & and | as enders only when doubled: names may contain them.
func (c *compiler) endsPath(enders string) bool {
	if c.sees("&|") && !strings.HasPrefix(c.text[c.pos+1:], c.text[c.pos:c.pos+1]) {
		return false
	}
	return c.sees(blanks) || c.sees(enders)
}

func (c *compiler) step(enders string) step {
	switch {
	case c.cut("*"):
		return step{kind: byWildcard}
	case c.cut("["):
		s := c.bracketed()
		c.expect("]")
		return s
	}
	start := c.pos
	for c.pos < len(c.text) && !c.sees(".[(") && !c.endsPath(enders) {
		c.pos++
	}
	name := c.text[start:c.pos]
	if name == "" {
		c.fail("expected a name, * or [")
	}
	if c.cut("(") {
		return c.call(name, start)
	}
	return step{kind: byName, names: []string{name}}
}

func (c *compiler) bracketed() step {
	switch c.skipSpace(); {
	case c.cut("*"):
		return step{kind: byWildcard}
	case c.cut("?"):
		c.expect("(")
		return step{kind: byFilter, filter: c.parenthesized()}
	case c.sees(`'"`):
		s := step{kind: byName}
		for more := true; more; more = c.accept(",") {
			s.names = append(s.names, c.quoted())
		}
		return s
	case c.sees("-0123456789:"):
		return c.indexesOrSlice()
	}
	c.fail("expected a name in quotes, an index, * or ?(")
	return step{}
}

func (c *compiler) indexesOrSlice() step {
	first := 0
	if !c.sees(":") {
		first = c.integer()
	}
	if !c.accept(":") {
		s := step{kind: byIndex, indexes: []int{first}}
		for c.accept(",") {
			s.indexes = append(s.indexes, c.integer())
		}
		return s
	}
	end := math.MaxInt32
	if c.skipSpace(); !c.sees(":]") {
		if end = c.integer(); end == 0 && first < 0 {
			end = math.MaxInt32 // Jayway counts from -2 up to 0 through the last two
		}
	}
	if c.accept(":") && !c.sees("]") {
		if start := c.pos; c.integer() != 1 {
			c.failAt(start, "a slice with a step is not supported")
		}
	}
	return step{kind: bySlice, indexes: []int{first, end}}
}

func (c *compiler) integer() int {
	c.skipSpace()
	start := c.pos
	n, err := strconv.ParseInt(c.until(blanks+",:]"), 10, 32)
	if err != nil {
		c.failAt(start, "expected an index")
	}
	return int(n)
}

// quoted reads a string in single or double quotes, with JSON's escapes. A
// backslash before any other character stands for that character.
func (c *compiler) quoted() string {
	if c.skipSpace(); !c.sees(`'"`) {
		c.fail("expected a name in quotes")
		return ""
	}
	start, quote := c.pos, c.text[c.pos:c.pos+1]
	c.pos++
	var s []byte
	for {
		s = append(s, c.until(quote+`\`)...)
		switch r, size := jsontext.Unescape(c.text[c.pos:]); {
		case c.cut(quote):
			return string(s)
		case c.pos+1 >= len(c.text):
			c.failAt(start, "the string has no closing quote")
			return ""
		case size > 0:
			s = utf8.AppendRune(s, r)
			c.pos += size
		case c.text[c.pos+1] == 'u':
			c.fail(`\u needs four hexadecimal digits`)
		default:
			s = append(s, c.text[c.pos+1])
			c.pos += 2
		}
	}
}

// call reads the arguments of a function whose name is at start.
func (c *compiler) call(name string, start int) step {
	s := step{kind: byFunction, function: functionNamed(name)}
	if s.function == nil {
		c.failAt(start, "unknown function %s()", name)
	}
	if !c.accept(")") {
		for more := true; more; more = c.accept(",") {
			s.args = append(s.args, c.operand(",)"))
		}
		c.expect(")")
	}
	return s
}
