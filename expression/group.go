package expression

import (
	"errors"
	"slices"

	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/expression/javastring"
)

var groupFunctions = []*function{
	none.fn("anyAttribute", text.list("name")).gives(text, grouping(false, namedAttributes),
		"True if the test that follows holds for one of the named attributes."),
	none.fn("allAttributes", text.list("name")).gives(text, grouping(true, namedAttributes),
		"True if the test that follows holds for all of the named attributes. May also end in `count` or `join`."),
	none.fn("anyMatchingAttribute", text.list("regex")).gives(text, grouping(false, matchingAttributes),
		"True if the test that follows holds for one of the attributes whose whole names match."),
	none.fn("allMatchingAttributes", text.list("regex")).gives(text, grouping(true, matchingAttributes),
		"True if the test that follows holds for all attributes whose whole names match. May also end in `count` or `join`, in order of name."),
	none.fn("anyDelineatedValue", text.arg("list"), text.arg("delimiter")).gives(text, grouping(false, delineatedValues),
		"True if the test that follows holds for one part of a text. The delimiter is a regular expression."),
	none.fn("allDelineatedValues", text.arg("list"), text.arg("delimiter")).gives(text, grouping(true, delineatedValues),
		"True if the test that follows holds for all parts of a text. The delimiter is a regular expression. May also end in `count` or `join`."),
	anything.fn("count").gives(whole, count,
		"How many of the values are neither null nor false."),
	text.fn("join", text.arg("delimiter")).gives(text, join,
		"The values with the delimiter between them."),
}

// group is the several values that a subject such as allAttributes stands for.
// The functions after it are evaluated once for each, which they find in scope.
type group struct {
	name    string
	all     bool // or any
	members func(scope) ([]value, error)
}

func grouping(all bool, members func(*call) func(scope) ([]value, error)) func(*call) node {
	return func(c *call) node {
		return node{
			group: &group{name: c.function.name, all: all, members: blamed(c, members(c))},
			eval:  func(sc scope) (value, error) { return textOrNull(sc.member, sc.hasMember), nil },
		}
	}
}

func blamed(c *call, members func(scope) ([]value, error)) func(scope) ([]value, error) {
	return func(sc scope) ([]value, error) {
		values, err := members(sc)
		if err != nil {
			return nil, c.blame(err)
		}
		return values, nil
	}
}

func namedAttributes(c *call) func(scope) ([]value, error) {
	attributes := make([]node, len(c.args))
	for i, name := range c.args {
		if name.constant && javastring.IsBlank(name.value.s) {
			c.reject(c.argOffsets[i], errors.New("an attribute name cannot be empty"))
		}
		attributes[i] = c.attribute(name)
	}
	return func(sc scope) ([]value, error) {
		values := make([]value, len(attributes))
		return values, evalAll(sc, attributes, values)
	}
}

func matchingAttributes(c *call) func(scope) ([]value, error) {
	regexes := make([]func(scope) (*javaregex.Regexp, error), len(c.args))
	for i := range regexes {
		regexes[i] = prepared(c, i, compileRegex)
	}
	return func(sc scope) ([]value, error) {
		var values []value
		for _, regex := range regexes {
			re, err := regex(sc)
			if re == nil {
				return nil, c.orMissing(err, 0)
			}
			names, err := matchingNames(sc.attrs, re)
			if err != nil {
				return nil, err
			}
			for _, name := range names {
				values = append(values, textOrNull(sc.attrs.Lookup(name)))
			}
		}
		return values, nil
	}
}

func matchingNames(attrs Attributes, re *javaregex.Regexp) ([]string, error) {
	var names []string
	for name := range attrs.Names() {
		found, err := re.Matches(name)
		if err != nil {
			return nil, err
		}
		if found {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, nil
}

func delineatedValues(c *call) func(scope) ([]value, error) {
	delimiter := prepared(c, 1, compileRegex)
	return func(sc scope) ([]value, error) {
		list, err := c.args[0].eval(sc)
		if list.isNull() {
			return nil, err
		}
		re, err := delimiter(sc)
		if re == nil {
			return nil, err
		}
		parts, err := re.Split(list.s, 0)
		values := make([]value, len(parts))
		for i, part := range parts {
			values[i] = textValue(part)
		}
		return values, err
	}
}

// needs says how an expression that starts with the group has to end.
func (g *group) needs() string {
	if g.all {
		return g.name + " gives several values, so the expression must end in a test, count() or join()"
	}
	return g.name + " gives several values, so the expression must end in a test"
}

// each passes the chain's value for each member to visit, until that returns
// false. As in NiFi, an empty group counts as one null member. So does a nil
// one, which has count and join work on an ordinary subject.
func (g *group) each(sc scope, chain evalFunc, visit func(value) bool) error {
	var members []value
	if g != nil {
		var err error
		if members, err = g.members(sc); err != nil {
			return err
		}
	}
	if len(members) == 0 {
		members = oneNull
	}
	for _, m := range members {
		sc.member, sc.hasMember = m.s, !m.isNull()
		if v, err := chain(sc); err != nil || !visit(v) {
			return err
		}
	}
	return nil
}

var oneNull = []value{null}

// test evaluates a boolean chain until one member decides the result.
func (g *group) test(chain evalFunc) node {
	return node{kind: boolean, eval: func(sc scope) (value, error) {
		result := g.all
		if err := g.each(sc, chain, func(v value) bool { result = v.isTrue(); return result == g.all }); err != nil {
			return null, err
		}
		return boolValue(result), nil
	}}
}

// reduce makes the node of a function that turns a group into one value.
func (c *call) reduce(eval evalFunc) node {
	if g := c.subject.group; g != nil && !g.all {
		c.reject(c.offset, errors.New(g.needs()))
	}
	return node{eval: eval, reduced: true}
}

func count(c *call) node {
	return c.reduce(func(sc scope) (value, error) {
		var n int64
		err := c.subject.group.each(sc, c.subject.eval, func(v value) bool {
			if !v.isNull() && !v.isFalse() {
				n++
			}
			return true
		})
		if err != nil {
			return null, err
		}
		return wholeValue(n), nil
	})
}

func join(c *call) node {
	return c.reduce(func(sc scope) (value, error) {
		delimiter, err := c.args[0].eval(sc)
		if err != nil {
			return null, err
		}
		return build(func(dst []byte) ([]byte, error) {
			separator := ""
			err := c.subject.group.each(sc, c.subject.eval, func(v value) bool {
				dst, separator = append(append(dst, separator...), v.s...), delimiter.s
				return len(dst) <= maxResult
			})
			if len(dst) > maxResult {
				err = c.blame(errTooLarge)
			}
			return dst, err
		})
	})
}
