package jolt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A defaulter is one key of a default specification.
type defaulter struct {
	spelled string
	// names has one name for a literal, several for a|b, and none for *. In an array, indexes has them as numbers.
	names   []string
	indexes []int
	// value is the default, unless it is an object: that has children, for an array if the key ends in [].
	value    Value
	array    bool
	children []*defaulter
}

func compileDefault(spec *box) (step, error) {
	forObject, forArray := &defaulter{}, &defaulter{array: true}
	if err := forObject.compileChildren(spec); err != nil {
		return nil, err
	}
	notForArray := forArray.compileChildren(spec)
	return func(w *Workspace, doc Value) Value {
		root := forObject
		if doc.isNull() {
			doc = w.newBox(true, 0)
		} else if doc.isArray() {
			if root = forArray; notForArray != nil {
				fail("the document is an array: %w", notForArray)
			}
		}
		root.descend(w, doc.box)
		return doc
	}, nil
}

func (d *defaulter) compileChildren(spec *box) error {
	for i, key := range spec.names {
		child := &defaulter{value: spec.values[i]}
		err := child.parseKey(key, d.array)
		if err == nil && child.value.isObject() {
			err = child.compileChildren(child.value.box)
		}
		if err != nil {
			return under(key, err)
		}
		d.children = append(d.children, child)
	}
	// Literals go first, since they make the keys that the others may then match.
	slices.SortStableFunc(d.children, func(a, b *defaulter) int {
		switch m, n := len(a.names), len(b.names); {
		case m == 0 || n == 0:
			return n - m
		case m == 1 && n == 1:
			return 0
		default:
			return cmp.Or(m-n, strings.Compare(a.spelled, b.spelled))
		}
	})
	return nil
}

func (d *defaulter) parseKey(key string, inArray bool) error {
	if d.spelled, d.array = strings.CutSuffix(key, "[]"); d.spelled == "*" {
		return nil
	}
	if strings.Contains(d.spelled, "*") {
		return errors.New("in a default specification, * must be the whole key")
	}
	if d.names = alternatives(d.spelled); !inArray {
		return nil
	}
	for _, name := range d.names {
		i, ok := parseIndex(name)
		if !ok {
			return fmt.Errorf("%q is not an index of an array", name)
		}
		d.indexes = append(d.indexes, i)
	}
	return nil
}

func (d *defaulter) descend(w *Workspace, b *box) {
	if b == nil || b.object == d.array {
		return
	}
	for _, child := range d.children {
		switch {
		case len(child.indexes) == 1:
			child.fill(w, w.at(b, child.indexes[0]))
		case len(child.names) == 1:
			child.fill(w, w.slot(b, child.names[0]))
		default:
			for i := range b.values {
				if child.names == nil || slices.Contains(child.indexes, i) || b.object && slices.Contains(child.names, b.names[i]) {
					child.fill(w, &b.values[i])
				}
			}
		}
	}
}

func (d *defaulter) fill(w *Workspace, v *Value) {
	if !d.value.isObject() {
		if v.isNull() {
			*v = w.copy(d.value)
		}
		return
	}
	if v.isNull() {
		*v = w.newBox(!d.array, len(d.children))
	}
	d.descend(w, v.box)
}
