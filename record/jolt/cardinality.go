package jolt

import (
	"errors"
	"slices"
	"strings"
)

// A counter is one key of a cardinality specification.
type counter struct {
	key      term
	wanted   string // one, many, or nothing
	children []*counter
}

const one, many = "ONE", "MANY"

func compileCardinality(spec *box) (step, error) {
	root := new(counter)
	err := root.compile(Value{box: spec})
	return func(w *Workspace, doc Value) Value {
		doc, _ = root.adjust(w, doc)
		return doc
	}, err
}

func (c *counter) compile(value Value) error {
	if !value.isObject() {
		if c.wanted, _ = value.string(); c.wanted != one && c.wanted != many {
			return errors.New(`the value must be "ONE", "MANY" or an object`)
		}
		return nil
	}
	if len(value.box.names) == 0 {
		return errors.New("an object in a cardinality specification cannot be empty")
	}
	for i, name := range value.box.names {
		var err error
		if v := value.box.values[i]; name == "@" && !v.isObject() {
			err = c.compile(v)
		} else if strings.Contains(name, "@") {
			err = errors.New(`@ must be the whole key, with the value "ONE" or "MANY"`)
		} else {
			child := &counter{key: wildcard(strings.Split(name, "*"))}
			c.children, err = append(c.children, child), child.compile(v)
		}
		if err != nil {
			return under(name, err)
		}
	}
	slices.SortFunc(c.children, func(a, b *counter) int { return bySpecificity(&a.key, &b.key) })
	return nil
}

// adjust returns a value with the cardinality that is wanted, and whether it had to be put in an array.
func (c *counter) adjust(w *Workspace, v Value) (_ Value, wrapped bool) {
	switch {
	case c.wanted == one && !v.isArray():
		return v, false
	case c.wanted == one:
		v = v.element(0).orNull()
	case c.wanted == many && v.isNull():
		v = w.array()
	case c.wanted == many && !v.isArray():
		v, wrapped = w.array(v), true
	}
	if v.box != nil && len(c.children) > 0 {
		c.descend(w, v.box)
	}
	return v, wrapped
}

// descend moves each member that it puts in an array to the end of its object, as Jolt does.
func (c *counter) descend(w *Workspace, b *box) {
	moved := box{}
	b.deleteWhere(func(i int) (wrapped bool) {
		name := b.key(i)
		if k := slices.IndexFunc(c.children, func(child *counter) bool { return child.key.matches(name, nil) }); k >= 0 {
			b.values[i], wrapped = c.children[k].adjust(w, b.values[i])
		}
		if wrapped = wrapped && b.object; wrapped {
			moved.names, moved.values = append(moved.names, name), append(moved.values, b.values[i])
		}
		return wrapped
	})
	for i, name := range moved.names {
		*w.slot(b, name) = moved.values[i]
	}
}
