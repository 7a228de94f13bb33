package jsonpath

import (
	"strconv"
	"strings"
)

// An operator compares two values. Either may be the zero Value, for a path
// that was not found.
type operator func(a, b Value) (bool, error)

var operators = map[string]operator{
	"==":       always(equal),
	"!=":       not(always(equal)),
	"===":      always(identical),
	"!==":      not(always(identical)),
	"<":        ordered(func(order int) bool { return order < 0 }),
	"<=":       ordered(func(order int) bool { return order <= 0 }),
	">":        ordered(func(order int) bool { return order > 0 }),
	">=":       ordered(func(order int) bool { return order >= 0 }),
	"in":       in,
	"nin":      not(in),
	"contains": always(contains),
	"size":     always(hasSize),
	"empty":    isEmpty,
	"subsetof": overlap(func(shared, all int) bool { return shared == all }),
	"anyof":    overlap(func(shared, _ int) bool { return shared > 0 }),
	"noneof":   overlap(func(shared, _ int) bool { return shared == 0 }),
}

// always makes an operator of a test that suits values of every kind.
func always(test func(a, b Value) bool) operator {
	return func(a, b Value) (bool, error) { return test(a, b), nil }
}

func not(test operator) operator {
	return func(a, b Value) (bool, error) {
		ok, err := test(a, b)
		return !ok, err
	}
}

// equal converts between a string and a number to the kind on the left.
func equal(a, b Value) bool {
	switch {
	case a.is(String) && b.is(Number):
		return a.text() == b.text()
	case a.is(Number) && b.is(String):
		number, ok := parseDecimal(b.text())
		return ok && a.decimal().compare(number) == 0
	}
	return identical(a, b)
}

func identical(a, b Value) bool {
	if !a.exists() || !b.is(a.Kind()) || a.Len() != b.Len() {
		return false
	}
	switch a.Kind() {
	case Number:
		return a.decimal().compare(b.decimal()) == 0
	case Array:
		for ca, cb := a.cursor(), b.cursor(); ca.more(); {
			if !identical(ca.next(), cb.next()) {
				return false
			}
		}
	case Object:
		for ca, cb := a.cursor(), b.cursor(); ca.more(); {
			name, value := ca.next().text(), ca.next()
			key, other := cb.next(), cb.next()
			if !key.spells(name) { // search only when the order differs
				_, other = b.member(name)
			}
			if !identical(value, other) {
				return false
			}
		}
	default:
		return a.text() == b.text()
	}
	return true
}

func ordered(holds func(order int) bool) operator {
	return always(func(a, b Value) bool {
		if a.is(Number) && b.is(Number) {
			return holds(a.decimal().compare(b.decimal()))
		}
		return a.is(String) && b.is(String) && holds(strings.Compare(a.text(), b.text()))
	})
}

func isElement(v, array Value) bool {
	for element := range array.Elements() {
		if equal(v, element) {
			return true
		}
	}
	return false
}

// isList tells an array from an object, and fails on anything else.
func isList(v Value) (bool, error) {
	if v.is(Array) || v.is(Object) {
		return v.is(Array), nil
	}
	return false, errMismatch
}

func in(a, b Value) (bool, error) {
	ok, err := isList(b)
	return ok && isElement(a, b), err
}

func contains(a, b Value) bool {
	if a.is(String) && b.is(String) {
		return strings.Contains(a.text(), b.text())
	}
	return a.is(Array) && isElement(b, a)
}

func hasSize(a, b Value) bool {
	if !b.is(Number) {
		return false
	}
	size := integerPart(b)
	return a.is(Array) && a.Len() == size || a.is(String) && javaLength(a.text()) == size
}

// integerPart truncates a number, and keeps it within what any length can be.
func integerPart(number Value) int {
	f, _ := strconv.ParseFloat(number.raw(), 64) // out of range gives an infinity
	return int(max(-MaxSize, min(f, MaxSize)))
}

func isEmpty(a, b Value) (bool, error) {
	if !a.exists() || a.Kind() < String {
		return false, nil
	}
	if !b.is(Bool) {
		return false, errMismatch
	}
	empty := a.Len() == 0 && (!a.is(String) || a.spells(""))
	return empty == (b.raw() == "true"), nil
}

// overlap compares two arrays by how many elements of the first are in the second.
func overlap(holds func(shared, all int) bool) operator {
	return func(a, b Value) (bool, error) {
		for _, v := range [...]Value{b, a} {
			if ok, err := isList(v); !ok {
				return false, err
			}
		}
		shared := 0
		for element := range a.Elements() {
			if isElement(element, b) {
				shared++
			}
		}
		return holds(shared, a.Len()), nil
	}
}
