package expression

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"strings"

	"runnel.example/runnel/expression/javastring"
)

var logicFunctions = []*function{
	anything.fn("isNull").gives(boolean, unary(boolValue(true), always(false)),
		"Whether the subject is null, as a missing attribute is."),
	anything.fn("notNull").gives(boolean, unary(falseValue, always(true)),
		"Whether the subject has a value, even an empty one."),
	text.fn("isEmpty").gives(boolean, unary(boolValue(true), isEmpty),
		"Whether the subject is null, empty or only white space."),
	anything.fn("equals", anything.arg("other")).gives(boolean, binary(falseValue, equals),
		"Whether both are the same. Values of different types are compared as text; null equals nothing."),
	text.fn("equalsIgnoreCase", text.arg("other")).gives(boolean, textTest(strings.EqualFold),
		"Whether both are the same text, apart from case."),
	text.fn("in", text.list("value")).gives(boolean, in,
		"Whether the subject is one of the values."),
	number.fn("gt", number.arg("other")).gives(boolean, comparison(func(order int) bool { return order > 0 }),
		"Whether the subject is greater. False if either side is not a number."),
	number.fn("ge", number.arg("other")).gives(boolean, comparison(func(order int) bool { return order >= 0 }),
		"Whether the subject is greater or equal. False if either side is not a number."),
	number.fn("lt", number.arg("other")).gives(boolean, comparison(func(order int) bool { return order < 0 }),
		"Whether the subject is less. False if either side is not a number."),
	number.fn("le", number.arg("other")).gives(boolean, comparison(func(order int) bool { return order <= 0 }),
		"Whether the subject is less or equal. False if either side is not a number."),
	boolean.fn("and", boolean.arg("other")).gives(boolean, unless(value.isFalse),
		"False if the subject is false; otherwise the argument, which is evaluated only then."),
	boolean.fn("or", boolean.arg("other")).gives(boolean, unless(value.isTrue),
		"True if the subject is true; otherwise the argument, which is evaluated only then."),
	boolean.fn("not").gives(boolean, unary(passNull, not),
		"The opposite of the subject. Null is an error."),
	boolean.fn("ifElse", text.arg("then"), text.arg("else")).gives(text, ifElse,
		"The first argument if the subject is true, otherwise the second. Only that one is evaluated."),
	text.fn("replaceNull", text.arg("fallback")).gives(text, unless(func(s value) bool { return !s.isNull() }),
		"The subject, or the fallback if it is null."),
	text.fn("replaceEmpty", text.arg("fallback")).gives(text, unless(func(s value) bool { return !javastring.IsBlank(s.s) }),
		"The subject, or the fallback if it is null, empty or only white space."),
}

func always(b bool) func(value) (value, error) {
	return func(value) (value, error) { return boolValue(b), nil }
}

func isEmpty(s value) (value, error) { return boolValue(javastring.IsBlank(s.s)), nil }

func equals(a, b value) (value, error) {
	if a.kind == b.kind || b.isNull() {
		return boolValue(a == b), nil
	}
	if a.kind == text {
		a, b = b, a
	}
	var bufA, bufB [40]byte
	printed := a.appendTo(bufA[:0])
	if b.kind == text {
		return boolValue(string(printed) == b.s), nil
	}
	return boolValue(bytes.Equal(printed, b.appendTo(bufB[:0]))), nil
}

// textTest builds a test of two strings that is false if either is null.
func textTest(test func(s, arg string) bool) func(*call) node {
	return binary(falseValue, func(s, arg value) (value, error) {
		return boolValue(!arg.isNull() && test(s.s, arg.s)), nil
	})
}

func in(c *call) node {
	return c.apply(falseValue, func(sc scope, s value) (value, error) {
		for i := range c.args {
			if v, err := c.args[i].eval(sc); err != nil || v == s {
				return boolValue(true), err
			}
		}
		return falseValue, nil
	})
}

func comparison(holds func(order int) bool) func(*call) node {
	return binary(falseValue, func(a, b value) (value, error) {
		switch {
		case a.kind == whole && b.kind == whole:
			return boolValue(holds(cmp.Compare(a.n, b.n))), nil
		case b.isNull() || math.IsNaN(a.float()) || math.IsNaN(b.float()):
			return falseValue, nil
		}
		return boolValue(holds(cmp.Compare(a.float(), b.float()))), nil
	})
}

// unless builds a function that gives its argument unless the subject settles it.
func unless(settled func(subject value) bool) func(*call) node {
	return func(c *call) node {
		other := c.args[0].eval
		return c.apply(passNull, func(sc scope, s value) (value, error) {
			if settled(s) {
				return s, nil
			}
			return other(sc)
		})
	}
}

func not(s value) (value, error) {
	if s.isNull() {
		return null, errors.New("its subject is null")
	}
	return boolValue(!s.isTrue()), nil
}

func ifElse(c *call) node {
	return c.apply(passNull, func(sc scope, s value) (value, error) {
		if s.isTrue() {
			return c.args[0].eval(sc)
		}
		return c.args[1].eval(sc)
	})
}
