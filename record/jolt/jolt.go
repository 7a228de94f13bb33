// Package jolt reshapes JSON documents and records with Jolt specifications, and gives the
// results of Jolt Community Edition 1.2.
//
// A specification is compiled once to a [Transform]. A [Workspace] holds the documents that
// it reads and makes, in memory that is used again. A document is always a tree: what is
// written to two places is copied, so a later step cannot change both by changing one.
package jolt

import (
	"errors"
	"fmt"
	"strings"
)

// The operations, by their names in a chain.
const (
	Chain           = "chain"
	Shift           = "shift"
	Default         = "default"
	Remove          = "remove"
	Cardinality     = "cardinality"
	Sort            = "sort"
	ModifyDefault   = "modify-default"
	ModifyDefine    = "modify-define"
	ModifyOverwrite = "modify-overwrite"
)

// ErrCustom is wrapped by the error for a step that names a Java class.
var ErrCustom = errors.New("transforms written in Java are not supported")

// Transform is a compiled specification. It is safe for concurrent use.
type Transform struct{ steps []step }

// A step may change the document that it is given.
type step func(w *Workspace, doc Value) Value

// Compile reads the specification of an operation. Sort ignores it.
func Compile(operation, spec string) (*Transform, error) {
	if operation == Sort {
		return &Transform{[]step{sortKeys}}, nil
	}
	root, err := new(Workspace).Parse(spec)
	if err != nil {
		return nil, err
	}
	if operation == Chain {
		return compileChain(root)
	}
	s, err := compileStep(operation, root)
	if err != nil {
		return nil, err
	}
	return &Transform{[]step{s}}, nil
}

func compileChain(spec Value) (*Transform, error) {
	if !spec.isArray() || len(spec.box.values) == 0 {
		return nil, errors.New(`a chain must be an array of one or more steps, such as [{"operation": "shift", "spec": {...}}]`)
	}
	t := new(Transform)
	for i, entry := range spec.box.values {
		operation, ok := entry.member("operation").string()
		if !ok {
			return nil, fmt.Errorf(`step %d must be an object with an "operation"`, i+1)
		}
		s, err := compileStep(operation, entry.member("spec"))
		if err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
		t.steps = append(t.steps, s)
	}
	return t, nil
}

var compilers = map[string]func(spec *box) (step, error){
	Shift: compileShift, Default: compileDefault, Remove: compileRemove, Cardinality: compileCardinality,
	ModifyDefault: ifNull.compile, ModifyDefault + "-beta": ifNull.compile,
	ModifyDefine: ifAbsent.compile, ModifyDefine + "-beta": ifAbsent.compile,
	ModifyOverwrite: always.compile, ModifyOverwrite + "-beta": always.compile,
}

func compileStep(operation string, spec Value) (step, error) {
	switch compile := compilers[operation]; {
	case operation == Sort:
		return sortKeys, nil
	case compile == nil && strings.Contains(operation, "."):
		return nil, fmt.Errorf("%s: %w", operation, ErrCustom)
	case compile == nil:
		return nil, fmt.Errorf("there is no operation %q; use shift, default, remove, cardinality, sort, modify-default, modify-define or modify-overwrite", operation)
	case !spec.isObject():
		return nil, fmt.Errorf("the specification of %s must be an object", operation)
	default:
		return compile(spec.box)
	}
}

// abort is the panic with which a step gives up, from any depth. Apply makes it an error.
type abort struct{ error }

func fail(format string, args ...any) { panic(abort{fmt.Errorf(format, args...)}) }

// Apply transforms a document of the workspace, which must not be used afterwards.
func (t *Transform) Apply(w *Workspace, doc Value) (result Value, err error) {
	number := 0
	defer func() {
		w.limit = 0
		switch p := recover().(type) {
		case nil:
		case abort:
			if err = p.error; len(t.steps) > 1 {
				err = fmt.Errorf("step %d: %w", number, err)
			}
		default:
			panic(p)
		}
	}()
	w.limit = w.made*maxGrowth + spareValues
	for _, s := range t.steps {
		number++
		w.levels = w.levels[:0]
		doc = s(w, doc).orNull()
	}
	return doc, nil
}

// under says where in a specification an error lies.
func under(key string, err error) error { return fmt.Errorf("%q: %w", key, err) }
