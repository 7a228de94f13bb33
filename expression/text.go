package expression

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"runnel.example/runnel/expression/javastring"
)

var textFunctions = []*function{
	text.fn("toString").gives(text, subjectItself,
		"The subject as text."),
	text.fn("toUpper").gives(text, rewrite(null, javastring.Upper),
		"The subject in upper case."),
	text.fn("toLower").gives(text, rewrite(null, javastring.Lower),
		"The subject in lower case."),
	text.fn("trim").gives(text, rewrite(null, javastring.Trim),
		"The subject without spaces and control characters at either end."),
	text.fn("length").gives(whole, unary(wholeValue(0), length),
		"The number of UTF-16 code units, which all positions count too; 0 for null."),
	text.fn("append", text.arg("suffix")).gives(text, appendText,
		"The subject followed by the suffix."),
	text.fn("prepend", text.arg("prefix")).gives(text, prependText,
		"The prefix followed by the subject."),
	text.fn("substring", whole.arg("start"), whole.opt("end")).gives(text, ternary(emptyText, substring),
		"The part from start (counted from 0) up to end. Empty if a position is out of range."),
	text.fn("substringBefore", text.arg("marker")).gives(text, before(strings.Index),
		"What comes before the first marker, or the whole subject if there is none."),
	text.fn("substringBeforeLast", text.arg("marker")).gives(text, before(strings.LastIndex),
		"What comes before the last marker, or the whole subject if there is none."),
	text.fn("substringAfter", text.arg("marker")).gives(text, after(strings.Index),
		"What comes after the first marker, or the whole subject if there is none."),
	text.fn("substringAfterLast", text.arg("marker")).gives(text, after(strings.LastIndex),
		"What comes after the last marker, or the whole subject if there is none."),
	text.fn("replace", text.arg("search"), text.arg("replacement")).gives(text, ternary(null, replace),
		"The subject with every occurrence of a literal text replaced."),
	text.fn("padLeft", whole.arg("length"), text.opt("padding")).gives(text, pad(true),
		"The subject filled up to a length from the left, with underscores by default."),
	text.fn("padRight", whole.arg("length"), text.opt("padding")).gives(text, pad(false),
		"The subject filled up to a length from the right, with underscores by default."),
	text.fn("repeat", whole.arg("times"), whole.opt("maximum")).gives(text, ternary(emptyText, repeat),
		"The subject repeated. With a maximum, a random number of times from the first argument to that."),
	text.fn("startsWith", text.arg("prefix")).gives(boolean, textTest(strings.HasPrefix),
		"Whether the subject begins with the prefix."),
	text.fn("endsWith", text.arg("suffix")).gives(boolean, textTest(strings.HasSuffix),
		"Whether the subject ends with the suffix."),
	text.fn("contains", text.arg("search")).gives(boolean, textTest(strings.Contains),
		"Whether the text occurs in the subject."),
	text.fn("indexOf", text.arg("search")).gives(whole, position(strings.Index),
		"The position of the first occurrence, from 0, or -1."),
	text.fn("lastIndexOf", text.arg("search")).gives(whole, position(strings.LastIndex),
		"The position of the last occurrence, or -1."),
}

// subjectItself builds a function whose whole work is the conversion of its subject.
func subjectItself(c *call) node { return c.subject }

// rewrite builds a function from text to text.
func rewrite(ifNull value, f func(string) string) func(*call) node {
	return unary(ifNull, func(s value) (value, error) { return textValue(f(s.s)), nil })
}

func length(s value) (value, error) { return wholeValue(javastring.Length(s.s)), nil }

func appendText(c *call) node  { return c.concat(c.offset, c.subject, c.args[0]) }
func prependText(c *call) node { return c.concat(c.offset, c.args[0], c.subject) }

func substring(c *call, s, start, end value) (value, error) {
	from, to := javastring.Offset(s.s, start.n), len(s.s)
	switch {
	case start.isNull():
		return null, c.missing(0)
	case c.given(1) && end.isNull():
		return null, c.missing(1)
	case c.given(1):
		to = javastring.Offset(s.s, end.n)
	}
	if from < 0 || to < from {
		return emptyText, nil
	}
	return textValue(s.s[from:to]), nil
}

func before(find func(s, marker string) int) func(*call) node {
	return binary(emptyText, func(s, marker value) (value, error) {
		if i := find(s.s, marker.s); i >= 0 && marker.s != "" {
			s.s = s.s[:i]
		}
		return s, nil
	})
}

func after(find func(s, marker string) int) func(*call) node {
	return binary(emptyText, func(s, marker value) (value, error) {
		if i := find(s.s, marker.s); i >= 0 && marker.s != "" {
			s.s = s.s[i+len(marker.s):]
		}
		return s, nil
	})
}

func position(find func(s, search string) int) func(*call) node {
	return binary(wholeValue(-1), func(s, search value) (value, error) {
		if search.isNull() {
			return null, errors.New("its search is null")
		}
		i := find(s.s, search.s)
		if i < 0 {
			return wholeValue(-1), nil
		}
		return wholeValue(javastring.Length(s.s[:i])), nil
	})
}

func replace(c *call, s, search, replacement value) (value, error) {
	growth := len(replacement.s) - len(search.s)
	switch {
	case search.isNull():
		return null, c.missing(0)
	case replacement.isNull():
		return null, c.missing(1)
	case growth > 0 && strings.Count(s.s, search.s) > maxResult/growth:
		return null, errTooLarge
	}
	return textValue(strings.ReplaceAll(s.s, search.s, replacement.s)), nil
}

func pad(left bool) func(*call) node {
	return ternary(null, func(_ *call, s, width, padding value) (value, error) {
		if width.n > math.MaxInt32 {
			return s, nil // NiFi takes a length beyond 32 bits as no request at all
		}
		padded, ok := javastring.Pad(s.s, width.n, padding.s, left, maxResult)
		if !ok {
			return null, errTooLarge
		}
		return textValue(padded), nil
	})
}

func repeat(c *call, s, times, maximum value) (value, error) {
	switch {
	case times.isNull():
		return null, c.missing(0)
	case times.n <= 0:
		return null, fmt.Errorf("cannot repeat %d times; the least is 1", times.n)
	case !c.given(1):
	case maximum.isNull():
		return null, c.missing(1)
	case maximum.n < times.n:
		return null, fmt.Errorf("the maximum %d is below the minimum %d", maximum.n, times.n)
	default:
		times.n += rand.Int64N(maximum.n - times.n + 1)
	}
	out, err := repeated(s.s, times.n)
	return textValue(out), err
}

// repeated is strings.Repeat within the limit on results.
func repeated(s string, times int64) (string, error) {
	if s == "" {
		return "", nil
	}
	if times > int64(maxResult/len(s)) {
		return "", errTooLarge
	}
	return strings.Repeat(s, int(times)), nil
}
