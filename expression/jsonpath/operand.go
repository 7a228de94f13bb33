package jsonpath

import (
	"errors"
	"fmt"
	"strings"

	"runnel.example/runnel/expression/javaregex"
)

// An operand is a side of a comparison or an argument of a function: either a
// path or a literal.
type operand struct {
	path    *Path
	literal Value // in a document of its own, which nothing changes
}

// operand reads a literal, or a path up to one of enders.
func (c *compiler) operand(enders string) operand {
	if c.skipSpace(); c.sees("$@") {
		return operand{path: c.path(enders)}
	}
	start := c.pos
	json := c.appendLiteral(nil, false)
	var d Document
	if d.Parse(json) != nil {
		c.failAt(start, "expected a path, a number, a string in quotes, true, false, null, [...] or {...}")
	}
	return operand{literal: d.Root()}
}

// appendLiteral reads a literal and appends it as strict JSON. Strings may be
// in single quotes and, within an array or object, in none.
func (c *compiler) appendLiteral(dst []byte, nested bool) []byte {
	defer c.nest()()
	switch c.skipSpace(); {
	case c.sees(`'"`):
		return appendQuoted(dst, c.quoted())
	case c.cut("["):
		return c.appendContainer(dst, Array)
	case c.cut("{"):
		return c.appendContainer(dst, Object)
	}
	enders := blanks + ",)]=!<>&|"
	if nested {
		enders = ",:]}"
	}
	word := strings.TrimSpace(c.until(enders))
	number, isNumber := parseDecimal(word)
	switch {
	case word == "" || Valid(word):
		return append(dst, word...)
	case isNumber: // such as 007 or .5
		if number.negative {
			dst = append(dst, '-')
		}
		return fmt.Appendf(dst, "0.%s%s0e%d", number.left, number.right, number.exponent)
	case nested:
		return appendQuoted(dst, word)
	}
	return dst
}

func (c *compiler) appendContainer(dst []byte, kind Kind) []byte {
	opener, closer := brackets(kind)
	dst = append(dst, opener)
	for first := true; c.err == nil && !c.accept(string(closer)); first = false {
		if !first {
			c.expect(",")
			dst = append(dst, ',')
		}
		if dst = c.appendLiteral(dst, true); kind == Object {
			c.expect(":")
			dst = c.appendLiteral(append(dst, ':'), true)
		}
	}
	return append(dst, closer)
}

var patternFlags = map[byte]javaregex.Flags{
	'd': javaregex.UnixLines, 'i': javaregex.CaseInsensitive, 'x': javaregex.Comments, 'm': javaregex.Multiline,
	's': javaregex.DotAll, 'u': javaregex.UnicodeCase, 'U': javaregex.UnicodeCharacterClass,
}

// pattern reads /regex/flags.
func (c *compiler) pattern() *javaregex.Regexp {
	c.expect("/")
	start := c.pos
	for c.until(`/\`); c.cut(`\`); c.until(`/\`) {
		c.pos = min(c.pos+1, len(c.text))
	}
	source := c.text[start:c.pos]
	c.expect("/")
	var flags javaregex.Flags
	for ; c.pos < len(c.text) && patternFlags[c.text[c.pos]] != 0; c.pos++ {
		flags |= patternFlags[c.text[c.pos]]
	}
	re, err := javaregex.Compile(source, flags)
	if err != nil {
		c.failAt(start, "invalid regular expression (%v)", err)
	}
	return re
}

// A knownOperand is the outcome of a path that starts at the root, kept so
// that a filter does not evaluate it again for every element.
type knownOperand struct {
	path  *Path
	value Value
	err   error
}

// argument returns the operand's value, with any path starting at the root.
func (o operand) argument(d *Document) (Value, error) {
	if o.path == nil {
		return o.literal, nil
	}
	for _, known := range d.known {
		if known.path == o.path {
			return known.value, known.err
		}
	}
	v, err := search{doc: d, path: o.path}.result(d.Root())
	d.known = append(d.known, knownOperand{o.path, v, err})
	return v, err
}

// side returns the operand's value when a filter tests item, which is the zero
// Value for a path that is not found.
func (o operand) side(d *Document, item Value) (v Value, err error) {
	if o.path != nil && o.path.relative {
		v, err = search{doc: d, path: o.path}.result(item)
	} else {
		v, err = o.argument(d)
	}
	if err != nil && errors.Is(err, ErrNotFound) {
		return Value{}, nil
	}
	return v, err
}
