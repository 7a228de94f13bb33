package jolt

import (
	"errors"
	"strings"
)

// A remover is one key of a remove specification.
type remover struct {
	key      term
	leaf     bool
	children []remover
}

func compileRemove(spec *box) (step, error) {
	keys, err := compileRemovers(spec)
	return func(_ *Workspace, doc Value) Value {
		remove(keys, doc.box)
		return doc
	}, err
}

func compileRemovers(spec *box) (keys []remover, err error) {
	for i, name := range spec.names {
		var r remover
		if value := spec.values[i]; value.isObject() {
			r.children, err = compileRemovers(value.box)
		} else if s, ok := value.string(); ok && strings.TrimSpace(s) == "" {
			r.leaf = true
		} else {
			err = errors.New(`the value must be "" or an object`)
		}
		if err != nil {
			return nil, under(name, err)
		}
		for _, spelled := range alternatives(name) {
			r.key = wildcard(strings.Split(spelled, "*"))
			keys = append(keys, r)
		}
	}
	return keys, nil
}

func remove(keys []remover, b *box) {
	if b == nil {
		return
	}
	b.deleteWhere(func(i int) bool {
		name := b.key(i)
		for k := range keys {
			switch r := &keys[k]; {
			case !b.object && r.key.kind == pattern || !r.key.matches(name, nil):
			case r.leaf:
				return true
			default:
				remove(r.children, b.values[i].box)
			}
		}
		return false
	})
}
