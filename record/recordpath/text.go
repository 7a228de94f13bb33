package recordpath

import (
	"strings"

	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/expression/javastring"
	"runnel.example/runnel/record"
)

func rewrite(apply func(string) string) func(*call) node {
	return func(c *call) node {
		return c.eachOrNull(func(e *Evaluator, _ scope, v record.Value) (record.Value, error) {
			return record.String(apply(e.Text(v))), nil
		})
	}
}

func substring(c *call) node {
	return c.each(func(e *Evaluator, at scope, v record.Value) (record.Value, error) {
		start, hasStart := c.integer(e, at, 1)
		end, hasEnd := c.integer(e, at, 2)
		text := e.Text(v)
		length := javastring.Length(text)
		// -1 is the position after the last character.
		if start < 0 {
			start += length + 1
		}
		if end < 0 {
			end += length + 1
		}
		if end = min(end, length); !hasStart || !hasEnd || start < 0 || start >= end {
			return record.String(""), nil
		}
		return record.String(text[javastring.Offset(text, start):javastring.Offset(text, end)]), nil
	})
}

func cut(find func(text, marker string) int, after bool) func(*call) node {
	return func(c *call) node {
		return c.each(func(e *Evaluator, at scope, v record.Value) (record.Value, error) {
			marker, _ := c.text(e, at, 1)
			text := e.Text(v)
			switch i := find(text, marker); {
			case i < 0 || marker == "":
				return v, nil
			case after:
				return record.String(text[i+len(marker):]), nil
			default:
				return record.String(text[:i]), nil
			}
		})
	}
}

func replace(c *call) node {
	return c.each(func(e *Evaluator, at scope, v record.Value) (record.Value, error) {
		search, hasSearch := c.text(e, at, 1)
		replacement, hasReplacement := c.text(e, at, 2)
		if !hasSearch || !hasReplacement {
			return v, nil
		}
		text := e.Text(v)
		if growth := len(replacement) - len(search); growth > 0 && strings.Count(text, search) > (MaxText-min(len(text), MaxText))/growth {
			return v, errTooLarge
		}
		return record.String(strings.ReplaceAll(text, search, replacement)), nil
	})
}

// regex prepares the second argument. A literal must be right for the path to compile.
func (c *call) regex() (regex parsed[*javaregex.Regexp]) {
	regex, c.invalid = prepare(c, 1, func(pattern string) (*javaregex.Regexp, error) { return javaregex.Compile(pattern, 0) })
	return regex
}

func replaceRegex(c *call) node {
	regex := c.regex()
	var fixed *javaregex.Replacement
	if c.invalid == nil && !c.args[1].literal.IsNull() && !c.args[2].literal.IsNull() {
		re, _ := regex(nil, scope{})
		fixed, _ = re.Replacement(c.args[2].literal.String()) // as in Java, a bad one fails only once something matches
	}
	return c.each(func(e *Evaluator, at scope, v record.Value) (record.Value, error) {
		re, err := regex(e, at)
		with, ok := c.text(e, at, 2)
		if re == nil || !ok {
			return v, err
		}
		text := e.Text(v)
		m := re.Matcher(text)
		defer m.Release()
		found, err := m.Find()
		if !found {
			return record.String(text), err
		}
		replacement := fixed
		if replacement == nil {
			if replacement, err = re.Replacement(with); err != nil {
				return v, err
			}
		}
		out, whole, err := replacement.AppendWithin(e.scratch[:0], m, max(MaxText, len(text)))
		if !whole && err == nil {
			return v, errTooLarge
		}
		return e.built(out), err
	})
}

func pad(left bool) func(*call) node {
	return func(c *call) node {
		return c.eachOrNull(func(e *Evaluator, at scope, v record.Value) (record.Value, error) {
			length, ok := c.integer(e, at, 1)
			switch {
			case !ok:
				return record.String(""), nil
			case v.IsNull():
				return v, nil
			}
			padding, _ := c.text(e, at, 2)
			padded, ok := javastring.Pad(e.Text(v), length, padding, left, MaxText)
			if !ok {
				return v, errTooLarge
			}
			return record.String(padded), nil
		})
	}
}

// gather hands over the results of some arguments, and then gives the one value that is made of them.
func (c *call) gather(args []expr, combine func(e *Evaluator, at scope, fields []*Field) (record.Value, error)) node {
	return func(e *Evaluator, at scope) {
		before := e.mark()
		for _, arg := range args {
			arg.run(e, at)
		}
		v, err := combine(e, at, e.stack[before.stack:])
		if e.rewind(before); err != nil {
			c.fail(e, nil, err)
		} else if v.Kind() != record.KindMissing {
			e.give(c.name, v)
		}
	}
}

func concat(c *call) node {
	return c.gather(c.args, func(e *Evaluator, _ scope, fields []*Field) (record.Value, error) {
		out := e.scratch[:0]
		for _, f := range fields {
			if out = e.appendOrNull(out, f.Value); len(out) > MaxText {
				return record.Value{}, errTooLarge
			}
		}
		return e.built(out), nil
	})
}

func (e *Evaluator) appendOrNull(dst []byte, v record.Value) []byte {
	if v.IsNull() {
		return append(dst, "null"...)
	}
	return e.formats().AppendText(dst, v)
}

func join(c *call) node {
	return c.gather(c.args[1:], func(e *Evaluator, at scope, fields []*Field) (record.Value, error) {
		separator, _ := c.text(e, at, 0)
		out := e.scratch[:0]
		for _, f := range fields {
			out = e.appendEach(out, f.Value, separator)
		}
		if len(out) > MaxText {
			return record.Value{}, errTooLarge
		}
		e.scratch = out
		return record.String(e.keep(out[min(len(separator), len(out)):])), nil
	})
}

// appendEach puts the separator before a value, or before each element of an array.
func (e *Evaluator) appendEach(dst []byte, v record.Value, separator string) []byte {
	if v.Kind() != record.KindArray && len(dst) <= MaxText {
		return e.appendOrNull(append(dst, separator...), v)
	}
	for _, element := range v.Array() {
		dst = e.appendEach(dst, element, separator)
	}
	return dst
}
