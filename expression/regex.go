package expression

import (
	"fmt"
	"strings"

	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/expression/javastring"
)

var regexFunctions = []*function{
	text.fn("matches", text.arg("regex")).gives(boolean, regexTest((*javaregex.Regexp).Matches),
		"Whether the regular expression matches the whole subject."),
	text.fn("find", text.arg("regex")).gives(boolean, regexTest((*javaregex.Regexp).Find),
		"Whether the regular expression matches any part of the subject."),
	text.fn("replaceAll", text.arg("regex"), text.arg("replacement")).gives(text, regexReplace(true),
		"The subject with every match replaced. `$1` in the replacement is the first group."),
	text.fn("replaceFirst", text.arg("regex"), text.arg("replacement")).gives(text, regexReplace(false),
		"The subject with the first match replaced."),
	text.fn("replaceByPattern", text.arg("mappings")).gives(text, replaceByPattern,
		"Given `regex:text` pairs separated by commas, the text of the first regex that matches the whole subject, or else the subject."),
}

func compileRegex(pattern string) (*javaregex.Regexp, error) { return javaregex.Compile(pattern, 0) }

func regexTest(test func(*javaregex.Regexp, string) (bool, error)) func(*call) node {
	return func(c *call) node {
		regex := prepared(c, 0, compileRegex)
		return c.apply(falseValue, func(sc scope, s value) (value, error) {
			re, err := regex(sc)
			if re == nil {
				return falseValue, err
			}
			found, err := test(re, s.s)
			return boolValue(found), err
		})
	}
}

func regexReplace(all bool) func(*call) node {
	return func(c *call) node {
		regex := prepared(c, 0, compileRegex)
		replacement := c.replacement(regex)
		return c.apply(null, func(sc scope, s value) (value, error) {
			re, err := regex(sc)
			if re == nil {
				return null, c.orMissing(err, 0)
			}
			m := re.Matcher(s.s)
			defer m.Release()
			if found, err := m.Find(); !found {
				return s, err
			}
			r, err := replacement(sc, re)
			if r == nil {
				return null, c.orMissing(err, 1)
			}
			return build(func(dst []byte) ([]byte, error) { return appendReplaced(dst, s.s, m, r, all) })
		})
	}
}

// replacement prepares the second argument, which can only be parsed together
// with its regular expression.
func (c *call) replacement(regex func(scope) (*javaregex.Regexp, error)) func(scope, *javaregex.Regexp) (*javaregex.Replacement, error) {
	if c.args[0].constant {
		if re, _ := regex(scope{}); re != nil {
			parsed := prepared(c, 1, re.Replacement)
			return func(sc scope, _ *javaregex.Regexp) (*javaregex.Replacement, error) { return parsed(sc) }
		}
	}
	return func(sc scope, re *javaregex.Regexp) (*javaregex.Replacement, error) {
		v, err := c.args[1].eval(sc)
		if v.isNull() {
			return nil, err
		}
		return re.Replacement(v.s)
	}
}

// appendReplaced starts at the match that m is on.
func appendReplaced(dst []byte, s string, m *javaregex.Matcher, r *javaregex.Replacement, all bool) ([]byte, error) {
	if !all {
		start, end := m.Span(0)
		return append(r.Expand(append(dst, s[:start]...), m), s[end:]...), nil
	}
	dst, whole, err := r.AppendWithin(dst, m, max(maxResult, len(s)))
	if !whole && err == nil {
		err = errTooLarge
	}
	return dst, err
}

type mapping struct {
	regex *javaregex.Regexp
	text  string
}

func parseMappings(list string) ([]mapping, error) {
	var mappings []mapping
	for pair := range strings.SplitSeq(list, ",") {
		pattern, replacement, found := strings.Cut(javastring.Trim(pair), ":")
		if !found && !javastring.IsBlank(pair) {
			return nil, fmt.Errorf("%s is not a pair of the form regex:text", excerpt(pair))
		}
		if javastring.IsBlank(pattern) || javastring.IsBlank(replacement) {
			continue
		}
		re, err := compileRegex(pattern)
		if err != nil {
			return nil, err
		}
		mappings = append(mappings, mapping{re, replacement})
	}
	return mappings, nil
}

func replaceByPattern(c *call) node {
	list := prepared(c, 0, parseMappings)
	return c.apply(null, func(sc scope, s value) (value, error) {
		mappings, err := list(sc)
		for _, m := range mappings {
			if found, err := m.regex.Matches(s.s); found || err != nil {
				return textValue(m.text), err
			}
		}
		return s, err
	})
}
